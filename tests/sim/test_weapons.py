import numpy as np
import pytest
from s2clientprotocol import error_pb2 as error

from tests.stage import FIELD, stage

X, Y = FIELD


def first_hit(attacker, victim, upgrades=(), gap=1.5):
    """What the first shot takes from shields and from life."""
    game = stage()
    for upgrade, owner in upgrades:
        game.grant(upgrade, owner)
    target, shooter = game.spawn(victim, 2, (X + gap, Y)), game.spawn(attacker, 1, FIELD)
    target["cooldown"] = 1000
    game.order(shooter, "ATTACK", target)
    before = target["shield"], target["life"]
    while (target["shield"], target["life"]) == before:
        game.step(1)
    return before[0] - target["shield"], before[1] - target["life"]


@pytest.mark.parametrize(
    ("attacker", "victim", "upgrades", "damage"),
    [
        ("Marine", "Marine", (), (0, 6)),
        ("Marine", "Marauder", (), (0, 5)),
        ("Marauder", "Marauder", (), (0, 19)),
        ("Marauder", "Stalker", (), (20, 0)),
        ("Zealot", "Marauder", (), (0, 14)),
        ("DarkTemplar", "Zealot", (), (45, 0)),
        ("Marauder", "Marauder", [("TerranInfantryWeaponsLevel1", 1)], (0, 21)),
        ("Marine", "Marine", [("TerranInfantryArmorsLevel1", 2)], (0, 5)),
        ("Baneling", "Marine", (), (0, 35)),
    ],
)
def test_armour_shields_bonuses_and_upgrades(attacker, victim, upgrades, damage):
    assert first_hit(attacker, victim, upgrades) == pytest.approx(damage)


def test_a_tank_splashes_friend_and_foe_in_rings():
    game = stage()
    tank = game.spawn("SiegeTankSieged", 1, FIELD)
    units = [game.spawn("SCV", owner, (X + 9, Y + dy)) for owner, dy in ((2, 0), (2, 0.8), (1, -1.1), (2, 1.6), (2, 3))]
    game.order(tank, "ATTACK", units[0])
    tank["cooldown"] = 2
    game.step(12)
    assert [45 - unit["life"] for unit in units] == [40, 40, 20, 10, 0]


def test_a_move_during_the_wind_up_cancels_the_shot():
    game = stage()
    thor, depot = game.spawn("Thor", 1, FIELD), game.spawn("SupplyDepot", 2, (X, Y - 5))
    game.step(8)
    assert thor["windup"] > 0
    game.order(thor, "MOVE", (X, Y + 9))
    game.step(30)
    assert depot["life"] == 400


def test_missiles_take_time_to_land():
    game = stage()
    marauder, depot = game.spawn("Marauder", 1, FIELD), game.spawn("SupplyDepot", 2, (X, Y - 7))
    game.step(2)
    assert marauder["cooldown"] > 0 and depot["life"] == 400
    game.step(6)
    assert depot["life"] == 381


@pytest.mark.parametrize(("stim", "period"), [(False, 13.8), (True, 9.2)])
def test_the_period_varies_by_minus_one_to_two_loops(stim, period):
    game = stage()
    game.grant("Stimpack")
    marine, depot = game.spawn("Marine", 1, FIELD), game.spawn("SupplyDepot", 2, (X, Y - 4))
    if stim:
        game.order(marine, "EFFECT_STIM")
    shots = np.flatnonzero(np.diff([game.step(1) and float(depot["life"]) for _ in range(235)]))
    periods = np.diff(shots)[1:]
    assert len(set(periods)) > 1
    assert periods.mean() == pytest.approx(period + 0.5, abs=0.6)
    assert marine["life"] == 45 - 10 * stim


def test_weapons_keep_to_their_layer_and_stim_needs_its_research():
    game = stage()
    marauder = game.spawn("Marauder", 1, FIELD)
    assert game.order(marauder, "ATTACK", game.spawn("Medivac", 2, FIELD)) == error.CantTargetAirUnits
    assert game.order(marauder, "EFFECT_STIM") == error.NotSupported
    assert (
        game.order(game.spawn("VikingFighter", 1, FIELD), "ATTACK", game.spawn("Colossus", 2, (X + 5, Y)))
        == error.Success
    )


def test_a_medivac_turns_energy_into_life():
    game = stage()
    marauder, medivac = game.spawn("Marauder", 1, FIELD), game.spawn("Medivac", 1, FIELD)
    marauder["life"] = 20
    game.step(64)
    assert marauder["life"] == pytest.approx(20 + 36)
    assert medivac["energy"] == pytest.approx(50 - 12 + 2.25)


def test_sieging_takes_its_time_keeps_the_tag_and_cannot_be_interrupted():
    game = stage()
    tank = game.spawn("SiegeTank", 1, FIELD)
    game.order(tank, "SIEGEMODE_SIEGEMODE")
    game.step(30)
    game.order(tank, "MOVE", (X + 5, Y))
    game.step(30)
    assert game.seen("SiegeTank")
    game.step(30)
    assert [(unit.tag, unit.pos.x) for unit in game.seen("SiegeTankSieged")] == [(tank["tag"], X)]


@pytest.mark.parametrize(("attacker", "damage"), [("Tempest", 52), ("Thor", 60)])
def test_a_colossus_gets_the_heavier_of_two_weapons(attacker, damage):
    assert first_hit(attacker, "Colossus", ()) == (damage, 0)
