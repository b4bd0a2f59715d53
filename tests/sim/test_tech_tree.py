"""Every unit, building, morph and upgrade can be had, for its price and in its time."""

import pytest
from s2clientprotocol import error_pb2 as error
from sc2.ids.ability_id import AbilityId

from gamedata import traits
from gamedata.recipes import BOOSTS, RECIPES, RESEARCHES, How, generic
from gamedata.units import KITS, RACES, TYPES, name_of
from sim.economy import FAST_WARP
from tests.stage import at, health, stage

SITE = (55.5, 36.5)


def ready_for(recipe):
    """A game with all that the recipe needs but its required buildings, its maker, and the target of the order."""
    race = int(TYPES["race"][recipe.maker])
    session = stage(next(name for name, number in RACES.items() if number == race))
    game = session.game
    session.kill(session.all(name_of(KITS[race].worker)))
    session.fund(1000, 1000)
    game.creep.spread = lambda _: None
    game.ground.creep[:] = race == RACES["Zerg"]
    session.spawn(name_of(KITS[race].supply), 1, (52.0, 33.0))
    if recipe.after:
        game.players["upgrades"][1, [recipe.after, RESEARCHES[recipe.after].after]] = True
    maker = session.spawn(name_of(recipe.maker), 1, (55.5, 30.5))
    if recipe.needs_tech_lab:
        maker["partner"] = session.spawn(f"{name_of(recipe.maker)}TechLab", 1, (58.0, 30.0))["tag"]
    if recipe.how is How.BUILD and TYPES["traits"][recipe.product] & traits.REFINERY:
        return session, maker, session.spawn("VespeneGeyser", 0, SITE)
    return session, maker, SITE if recipe.how in (How.BUILD, How.PLACE, How.WARP) else None


def count(session, recipe):
    game = session.game
    if recipe.how is How.RESEARCH:
        return game.players["upgrades"][1, recipe.product]
    return (
        game.units["stock"].sum()
        if recipe.how is How.STOCK
        else sum(one["built"] >= 1 for one in session.all(name_of(recipe.product)))
    )


@pytest.mark.parametrize("name", RECIPES)
def test_it_is_made_once_its_requirements_stand(name):
    recipe = RECIPES[name]
    session, maker, target = ready_for(recipe)
    ability = AbilityId(generic(recipe.ability)).name
    if missing := set(recipe.requires) - session.game.finished_types(1):
        assert session.order(maker, ability, target) == error.NotSupported
    for index, kind in enumerate(missing):
        session.spawn(name_of(kind), 1, (66.5, 30.5 + 6 * index))
    session.observe()
    before, loops = count(session, recipe), FAST_WARP if recipe.how is How.WARP else recipe.loops
    session.do(maker, ability, target, loops - 2)
    assert count(session, recipe) == before
    session.step(60)
    assert count(session, recipe) == before + recipe.count
    player = session.game.players[1]
    assert (player["spent_minerals"] - 15 * (name == "Carrier"), player["spent_gas"]) == (recipe.minerals, recipe.gas)


def test_every_boost_names_a_type():
    assert all(boost.types for boost in BOOSTS)


@pytest.mark.parametrize(
    ("name", "upgrade", "stat", "value"),
    [
        ("Zergling", "zerglingmovementspeed", "top_speed", 4.6991 / 16),
        ("ZerglingBurrowed", "zerglingmovementspeed", "top_speed", 0),
        ("ZerglingBurrowed", "ZergGroundArmorsLevel1", "armor_level", 1),
        ("Marine", "ShieldWall", "life", 55),
        ("Bunker", "TerranBuildingArmor", "armor", 3),
        ("Pylon", "ProtossShieldsLevel1", "shield_level", 1),
        ("MissileTurret", "HiSecAutoTracking", "extra_range", 1),
        ("Adept", "AdeptPiercingAttack", "attack_rate", 1.45),
    ],
)
def test_an_upgrade_changes_the_units_that_are_there(name, upgrade, stat, value):
    game = stage()
    unit = game.spawn(name, 1, at(0))
    game.grant(upgrade)
    assert unit[stat] == pytest.approx(value)


def test_blue_flame_adds_twelve_to_a_hellbat_against_light_units():
    game = stage()
    game.grant("HighCapacityBarrels")
    game.spawn("HellionTank", 1, at(0))
    marine = game.dummy("Marine", at(0, -2))
    game.step(12)
    assert health(marine) == 15
