import numpy as np
import pytest
from s2clientprotocol import sc2api_pb2 as api

from benchmarks.computer import REAL, watch_computer
from gamedata import traits
from gamedata.units import RACES, TYPES, WEAPONS
from sim.computer.builds import BUILDS
from sim.computer.levels import LEVELS, WAVES


def test_hard_follows_the_real_hard():
    runs = [watch_computer(api.Hard, race, build, seed=build) for race in RACES.values() for build in WAVES]
    curve, first_attack = REAL[api.Hard]
    assert np.median([run.curve for run in runs], axis=0) == pytest.approx(np.array(curve), rel=0.15)
    assert np.median([run.first_attack for run in runs]) == pytest.approx(first_attack, abs=60)
    assert min(run.first_attack for run in runs) == pytest.approx(285, abs=30)


def test_every_level_plays_and_higher_ones_have_more():
    armies = [
        watch_computer(level, 1 + level % 3, api.Macro, seed=level, minutes=9).curve[-1][2]
        for level in api.Difficulty.values()
    ]
    assert len(LEVELS) == 10
    assert armies[0] < armies[2] < armies[4] < armies[6] < armies[9]


@pytest.mark.parametrize("race", RACES.values())
def test_each_race_fields_eight_combat_units_air_included(race):
    kinds = {
        recipe.product
        for build in BUILDS[race].values()
        for recipe in build.mix
        if WEAPONS["damage"][recipe.product].any()
    }
    assert len(kinds) >= 8
    assert any(TYPES["traits"][kind] & traits.FLYING for kind in kinds)
