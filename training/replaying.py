"""Plays logged fights again on the practice engine, to see how far its outcomes are from the recorded ones."""

from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from combat.fight import DECISION_LOOPS
from combat.policies import Policy
from gamedata.tables import Array
from gamedata.units import TYPES, name_of
from sim import state
from training.arena import Arena
from training.evaluation import LONGEST_BATTLE, UNITS_AT_ONCE, batches_of
from training.logged import LoggedFight
from training.scenarios import Scenario


@dataclass(frozen=True)
class Gap:
    """For one unit type on one side, or for a whole side. Shares are of the value that began."""

    side: str
    unit: str
    fights: int
    units: int
    recorded_lost: float
    replayed_lost: float
    mean_error: float  # between the two, fight by fight


def _deaths(policy: Policy, scenarios: list[Scenario], seeds: list[int], durations: Array) -> list[Array]:
    """For each battle: which of the units that began it are dead when its time is up."""
    arena = Arena.start(scenarios, seeds)
    tags, playing = arena.battles.worlds.units["tag"].copy(), np.arange(len(arena))
    dead, ends = np.zeros(tags.shape, bool), np.minimum(durations // DECISION_LOOPS, LONGEST_BATTLE)
    for step in range(1, LONGEST_BATTLE + 1):
        views = arena.views()
        arena.step(views, policy(views[0]))
        if (over := ~arena.running | (step >= ends[playing])).any():
            units = arena.battles.worlds.units
            dead[playing] = (units["tag"] != tags[playing]) | np.isin(units["state"], (state.FREE, state.DEAD))
            playing, arena = playing[~over], arena.take(~over)
        if not len(playing):
            break
    return [row[: scenario.size] for row, scenario in zip(dead, scenarios, strict=True)]


def replay(policy: Policy, fights: list[LoggedFight], repeats: int, seed: int, jobs: int) -> list[Gap]:
    """Each side as a whole, and then its types, the commonest first."""
    scenarios = [scenario for fight in fights for scenario in [fight.scenario()] * repeats]
    durations = np.repeat([fight.duration for fight in fights], repeats)
    seeds = np.random.default_rng(seed).integers(1 << 62, size=len(scenarios))
    batches = list(batches_of(scenarios, UNITS_AT_ONCE))
    tasks = (
        delayed(_deaths)(policy, [scenarios[n] for n in one], seeds[one].tolist(), durations[one]) for one in batches
    )
    units = [fight.units(fight.opening) for fight in fights]
    replayed = [np.zeros(len(one)) for one in units]
    for batch, deaths in zip(batches, Parallel(jobs if len(batches) > 2 else 1)(tasks), strict=True):
        for index, dead in zip(batch, deaths, strict=True):
            replayed[index // repeats] += dead / repeats
    recorded = np.concatenate([fight.died_after(fight.opening) <= fight.duration for fight in fights])
    number, everyone = np.repeat(np.arange(len(fights)), list(map(len, units))), np.concatenate(units)
    kinds, value, again = TYPES["base"][everyone["type"]], TYPES["value"][everyone["type"]], np.concatenate(replayed)

    def gap(side: str, unit: str, among: Array) -> Gap:
        began, then, now = (np.bincount(number[among], (value * lost)[among]) for lost in (1, recorded, again))
        shares = (float(amounts.sum() / began.sum()) for amounts in (then, now, abs(now - then)))
        return Gap(side, unit, int((began > 0).sum()), int(among.sum()), *shares)

    gaps = []
    for index, side in enumerate(("own", "enemy")):
        ours = everyone["side"] == index
        types = [gap(side, name_of(kind), ours & (kinds == kind)) for kind in np.unique(kinds[ours]).tolist()]
        gaps += [gap(side, "all", ours), *sorted(types, key=lambda one: -one.units)]
    return gaps
