"""Policies by name, with the practice engine as the forward model of those that search."""

from combat import policies
from combat.fight import Fight
from combat.policies import Policy
from combat.search import Imagined
from gamedata.tables import Array


def _imagine(fight: Fight, which: Array, seeds: Array) -> Imagined:
    """Numba takes a while to import, and a game on the real engine needs it only if it searches."""
    from training.imagining import imagine

    return imagine(fight, which, seeds)


def load_policy(name: str) -> Policy:
    return policies.load_policy(name, _imagine)
