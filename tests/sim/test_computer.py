import numpy as np
import pytest
from s2clientprotocol import sc2api_pb2 as api
from sc2.ids.ability_id import AbilityId

from benchmarks.truth.computer import compare, watch_computer
from gamedata import traits
from gamedata.recipes import How
from gamedata.tables import type_id
from gamedata.units import RACES, TYPES, WEAPONS
from sim.computer.builds import BUILDS
from sim.computer.levels import LEVELS
from sim.computer.player import THINK_EVERY, Computer
from tests.stage import at, stage


@pytest.mark.parametrize("race", RACES)
def test_hard_follows_the_real_hard(race):
    assert [figure for figure in compare(api.Hard, race) if not figure.holds] == []


def skirmish(level, theirs, ours, loops):
    """The abilities that the computer uses."""
    game = stage()
    computer, used, tell = Computer(game.game, 2, level, api.Rush, np.random.default_rng(0)), set(), game.game.tell
    game.game.players["upgrades"][2] = True
    for name in theirs:
        game.spawn(name, 2, at(7))["energy"] = TYPES["energy"][type_id(name)]
    for name in ours:
        game.spawn(name, 1, at(0), 6)

    def spy(slots, ability, *rest):
        results = tell(slots, ability, *rest)
        used.update([AbilityId(ability).name] * int((results == 1).any()))
        return results

    game.game.tell = spy
    for _ in range(loops // THINK_EVERY):
        computer.think()
        game.game.advance(THINK_EVERY)
    return used


@pytest.mark.parametrize(
    ("caster", "prey", "ability"),
    [
        ("HighTemplar", "Marauder", "PSISTORM_PSISTORM"),
        ("Ghost", "Stalker", "EMP_EMP"),
        ("Ravager", "Marine", "EFFECT_CORROSIVEBILE"),
        ("Infestor", "Marine", "FUNGALGROWTH_FUNGALGROWTH"),
        ("LurkerMP", "Marine", "BURROWDOWN_LURKER"),
        ("Liberator", "Marauder", "MORPH_LIBERATORAGMODE"),
        ("Viper", "SiegeTank", "EFFECT_ABDUCT"),
    ],
)
def test_it_uses_its_abilities(caster, prey, ability):
    assert ability in skirmish(api.Hard, [caster], [prey], 48)


def test_it_scans_for_what_is_cloaked():
    assert "SCANNERSWEEP_SCAN" in skirmish(api.Hard, ["OrbitalCommand", "Thor"], ["DarkTemplar", "Zealot"], 100)


def test_it_kites_from_harder():
    kites = ["MOVE" in skirmish(level, ["Immortal"], ["Probe"], 64) for level in (api.Hard, api.Harder)]
    assert kites == [False, True]


def test_the_cheats_are_sight_and_income():
    game = stage().game
    for level, (sees_all, income) in {7: (False, 1), 8: (True, 1), 9: (True, 1.5), 10: (True, 2)}.items():
        game.clock["loop"] = 19_200
        Computer(game, 2, level, api.Macro, np.random.default_rng(0)).think()
        assert (game.players["sees_all"][2], game.players["income"][2]) == (sees_all, income)


@pytest.mark.parametrize("race", RACES.values())
def test_every_build_gets_a_mobile_detector(race):
    for build in BUILDS[race].values():
        bought = [*build.mix, *(recipe for _, recipe in build.steps if recipe.how is not How.RESEARCH)]
        assert any(TYPES["traits"][one.product] & traits.DETECTOR and TYPES["speed"][one.product] for one in bought)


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
