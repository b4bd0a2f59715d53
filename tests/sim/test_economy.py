import pytest
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import raw_pb2

from benchmarks.truth.mining import MINUTE, REAL, income
from maps.practice import build
from sim import economy
from tests.stage import PLATEAU, stage


@pytest.mark.parametrize("workers", REAL)
def test_minerals_come_in_at_about_the_real_rate(workers):
    assert income(build("Sandbox"), workers) == pytest.approx(REAL[workers], rel=0.05)


def test_three_workers_pump_about_160_gas_a_minute():
    game = stage()
    game.order(game.all("SCV")[:3], "HARVEST_GATHER", game.spawn("Refinery", 1, (10.5, 22.5)))
    game.step(2 * MINUTE)
    assert game.game.players["gas"][1] / 2 == pytest.approx(160, rel=0.05)


def test_a_terran_building_stops_without_its_worker_and_can_be_resumed():
    game = stage()
    game.fund()
    builder, other = game.all("SCV")[:2]
    game.order(builder, "TERRANBUILD_SUPPLYDEPOT", PLATEAU)
    game.step(300)
    game.kill([builder])
    game.step(600)
    (depot,) = game.all("SupplyDepot")
    assert 0 < depot["built"] < 1
    assert game.order(other, "SMART", depot) == error.Success
    game.step(600)
    assert (depot["life"], game.observe().observation.player_common.food_cap) == (400, 23)


def test_training_needs_money_supply_and_room_in_the_queue():
    game = stage()
    (hall,) = game.all("CommandCenter")
    assert [game.order(hall, "COMMANDCENTERTRAIN_SCV") for _ in range(2)] == [error.Success, error.NotEnoughMinerals]
    game.fund()
    assert [game.order(hall, "COMMANDCENTERTRAIN_SCV") for _ in range(3)][1:] == [error.Success, error.NotEnoughFood]
    game.spawn("SupplyDepot", 1, PLATEAU)
    assert [game.order(hall, "COMMANDCENTERTRAIN_SCV") for _ in range(3)][1:] == [error.Success, error.QueueIsFull]
    game.step(272)
    assert len(game.all("SCV")) == 12
    game.step(1)
    assert len(game.all("SCV")) == 13


def test_add_ons_need_room_and_unlock_or_double_production():
    game = stage()
    game.fund()
    first, second, cramped = (game.spawn("Barracks", 1, (24.5, y)) for y in (25.5, 29.5, 33.5))
    game.spawn("SupplyDepot", 1, (27.0, 33.0))
    assert game.order(cramped, "BUILD_TECHLAB") == error.CantBuildLocationInvalid
    assert game.order(first, "BARRACKSTRAIN_MARAUDER") == error.NotSupported
    assert game.order(first, "BUILD_TECHLAB") == game.order(second, "BUILD_REACTOR") == error.Success
    game.step(810)
    (lab,) = game.all("BarracksTechLab")
    assert (lab["x"], lab["y"]) == (27, 25)
    game.order(first, "BARRACKSTRAIN_MARAUDER")
    for _ in range(2):
        game.order(second, "BARRACKSTRAIN_MARINE")
    assert [game.order(lab, "RESEARCH_COMBATSHIELD") for _ in range(2)] == [error.Success, error.NotSupported]
    game.step(490)
    assert (len(game.all("Marauder")), len(game.all("Marine"))) == (1, 2)
    game.step(1300)
    assert {marine.health for marine in game.seen("Marine")} == {55}
    game.kill([first])
    assert game.order(game.all("TechLab")[0], "BARRACKSTECHLABRESEARCH_STIMPACK") == error.NotSupported


def test_a_mule_brings_about_225_minerals_and_expires():
    game = stage()
    game.kill(game.all("SCV"))
    game.fund(150)
    (hall,) = game.all("CommandCenter")
    game.spawn("Barracks", 1, (28.5, 28.5))
    game.order(hall, "UPGRADETOORBITAL_ORBITALCOMMAND")
    game.step(562)
    game.order(hall, "CALLDOWNMULE_CALLDOWNMULE", game.game.units[economy.patches_near(game.game, hall)[0]])
    game.step(1520)
    assert game.game.players["minerals"][1] in (200, 225)
    assert not game.all("MULE")


def test_a_drone_becomes_a_new_unit_and_larvae_become_eggs_and_come_back():
    game = stage("Zerg")
    game.fund()
    drone = int(game.all("Drone")[0]["tag"])
    game.order(game.all("Drone")[0], "ZERGBUILD_SPAWNINGPOOL", (24.5, 22.5))
    game.step(1200)
    assert game.seen("SpawningPool")[0].tag != drone
    assert len(game.all("Drone")) == 11
    game.order(game.all("Larva")[0], "LARVATRAIN_ZERGLING")
    game.step(8)
    assert (len(game.all("Larva")), len(game.all("Egg")), game.observe().observation.player_common.food_used) == (
        2,
        1,
        12,
    )
    game.step(400)
    assert (len(game.all("Larva")), len(game.all("Egg")), len(game.all("Zergling"))) == (3, 0, 2)
    game.order(game.spawn("Queen", 1, (22.0, 18.0)), "EFFECT_INJECTLARVA", game.all("Hatchery")[0])
    game.step(720)
    assert len(game.all("Larva")) == 6


def test_a_gateway_stops_when_its_pylon_falls():
    game = stage("Protoss")
    game.fund()
    pylon, gateway = game.spawn("Pylon", 1, PLATEAU), game.spawn("Gateway", 1, (31.5, 28.5))
    game.order(gateway, "GATEWAYTRAIN_ZEALOT")
    game.step(100)
    assert game.seen("Gateway")[0].is_powered
    game.kill([pylon])
    game.step(700)
    assert not game.seen("Gateway")[0].is_powered and not game.all("Zealot")


def test_a_mined_out_field_goes_and_its_workers_move_on():
    game = stage()
    for slot in economy.patches_near(game.game, game.all("CommandCenter")[0])[:4]:
        game.game.units["contents"][slot] = 10
    game.step(600)
    fields = [unit for name in ("MineralField", "MineralField750") for unit in game.seen(name, raw_pb2.Neutral)]
    assert sum(unit.display_type == raw_pb2.Visible for unit in fields) == 4
    assert game.observe().observation.player_common.idle_worker_count == 0


def test_a_right_click_on_a_town_hall_returns_cargo():
    game = stage()
    worker = game.spawn("SCV", 1, (24.0, 18.5))
    worker["cargo"] = 5
    game.do(worker, "SMART", game.all("CommandCenter")[0], 45)
    assert game.game.players["collected_minerals"][1] == 5
