"""Hatcheries spawn larvae, on a timer and when an injection ends. Larvae die with their hatchery."""

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from gamedata.abilities.buffs import INJECTED
from gamedata.units import RACES, TYPES
from sim import state
from sim.match import Match
from sim.state import Record

LARVA = UnitTypeId.LARVA.value
LARVA_LOOPS = 240
NATURAL_LARVAE, INJECTED_LARVAE, MOST_LARVAE = 3, 3, 19


def breed(match: Match, loops: int) -> None:
    """`loops` have passed. A hatchery's `contents` count towards its next larva, and its `brood` is an injection."""
    units = match.units
    alive = units["state"] == state.ALIVE
    zerg = TYPES["race"][units["type"]] == RACES["Zerg"]
    larvae = np.flatnonzero(alive & (units["type"] == LARVA))
    hatcheries = np.flatnonzero(alive & zerg & (units["traits"] & traits.HALL != 0) & (units["built"] >= 1))
    parents = units["partner"][larvae]
    orphans = (parents != 0) & (parents[:, None] != units["tag"][hatcheries]).all(axis=1)
    units["state"][larvae[orphans]] = state.DEAD
    for slot in hatcheries:
        hatchery = match.units[slot]
        count, injected = int((parents == hatchery["tag"]).sum()), bool(hatchery["buffs"] & INJECTED.bit)
        hatchery["contents"] += loops * (count < NATURAL_LARVAE and hatchery["work_rate"] > 0)
        new, hatchery["contents"] = divmod(int(hatchery["contents"]), LARVA_LOOPS)
        new += INJECTED_LARVAE * (hatchery["brood"] and not injected)
        hatchery["brood"] = injected
        spawn_larvae(match, hatchery, min(new, MOST_LARVAE - count))


def spawn_larvae(match: Match, hatchery: Record, count: int) -> None:
    for _ in range(count):
        if not match.is_full:
            larva = match.spawn(LARVA, hatchery["owner"], hatchery["x"] + match.rng.uniform(-2, 2), hatchery["y"] - 2.8)
            larva["partner"] = hatchery["tag"]
