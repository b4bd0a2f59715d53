"""How the real game behaves, as far as a client can tell."""

import pytest
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from maps.terrain import unpack
from sim.protocol.session import Session
from tests.stage import FIELD, HOME, PLATEAU, stage


def test_an_order_acts_after_one_loop_and_shows_under_its_specific_id():
    game = stage()
    marine = game.spawn("Marine", 1, FIELD)
    assert game.order(marine, "ATTACK", (60.0, 30.0)) == error.Success
    assert not game.seen("Marine")[0].orders
    game.step(1)
    assert (game.seen("Marine")[0].orders[0].ability_id, marine["x"]) == (23, FIELD[0])
    assert {worker.orders[0].ability_id for worker in game.seen("SCV")} == {295}


def test_a_train_order_to_several_buildings_runs_once():
    game = stage()
    game.fund(500)
    assert (
        game.order([game.spawn("Barracks", 1, (x, 28.5)) for x in (22.5, 28.5)], "BARRACKSTRAIN_MARINE")
        == error.Success
    )
    game.step(410)
    assert len(game.seen("Marine")) == 1


def test_a_snapshot_has_no_contents_and_another_tag():
    game = stage()
    (before,) = [unit for unit in game.seen("MineralField", raw_pb2.Neutral) if (unit.pos.x, unit.pos.y) == (75, 17.5)]
    assert (before.display_type, before.mineral_contents, before.health) == (raw_pb2.Snapshot, 0, 0)
    worker = game.spawn("SCV", 1, (70.0, 18.0))
    (after,) = [unit for unit in game.seen("MineralField", raw_pb2.Neutral) if unit.pos == before.pos]
    assert (after.display_type, after.mineral_contents) == (raw_pb2.Visible, 1800)
    assert game.order(worker, "HARVEST_GATHER", before.tag) == error.Error
    assert game.order(worker, "HARVEST_GATHER", after.tag) == error.Success


def test_a_building_that_dies_in_the_fog_stays_a_snapshot_until_its_ground_is_seen():
    game = stage()
    depot, scout = game.spawn("SupplyDepot", 2, FIELD), game.spawn("Marine", 1, (50.0, 30.0))
    game.observe()
    game.kill([scout])
    game.observe()
    game.kill([depot])
    assert not game.observe().observation.raw_data.event.dead_units
    assert [unit.display_type for unit in game.seen("SupplyDepot", raw_pb2.Enemy)] == [raw_pb2.Snapshot]
    game.spawn("Marine", 1, (50.0, 30.0))
    assert not game.seen("SupplyDepot", raw_pb2.Enemy)


def test_a_worker_inside_a_refinery_vanishes():
    game = stage()
    game.order(game.all("SCV")[0], "HARVEST_GATHER", game.spawn("Refinery", 1, (10.5, 22.5)))
    assert {game.step(8) and len(game.seen("SCV")) for _ in range(30)} == {11, 12}
    assert game.observe().observation.player_common.vespene > 0


def test_enemies_hide_orders_and_cooldown_and_cannot_be_commanded():
    game = stage()
    enemy = game.spawn("Marauder", 2, FIELD)
    game.spawn("Marauder", 1, (58.0, 30.0))
    game.step(8)
    (theirs,), (ours,) = game.seen("Marauder", raw_pb2.Enemy), game.seen("Marauder")
    assert ours.weapon_cooldown > 0
    assert not theirs.weapon_cooldown and not theirs.orders and not theirs.engaged_target_tag
    assert game.order(enemy, "MOVE", HOME) == error.YouCantControlThatUnit


def test_an_undetected_enemy_is_listed_without_health_until_it_is_scanned():
    game = stage(enemy="Protoss")
    observer, marine = game.spawn("Observer", 2, FIELD), game.spawn("Marine", 1, FIELD)
    assert [(unit.health, unit.cloak) for unit in game.seen("Observer", raw_pb2.Enemy)] == [(0, raw_pb2.Cloaked)]
    assert game.order(marine, "ATTACK", observer) == error.MustTargetVisibleUnit
    assert game.order(game.spawn("OrbitalCommand", 1, (28.5, 28.5)), "SCANNERSWEEP_SCAN", FIELD) == error.Success
    game.step(180)
    assert not game.seen("Observer", raw_pb2.Enemy)


def test_high_ground_is_not_seen_from_below_without_a_spotter():
    game = stage()
    marine, enemy = game.spawn("Marauder", 1, (47.0, 60.0)), game.spawn("Marine", 2, (52.0, 60.0))
    game.step(24)
    assert marine["life"] < 125
    assert [(unit.display_type, unit.health) for unit in game.seen("Marine", raw_pb2.Enemy)] == [(raw_pb2.Snapshot, 0)]
    assert game.order(marine, "ATTACK", enemy) == error.Error
    game.spawn("Medivac", 1, (47.0, 60.0))
    assert [unit.display_type for unit in game.seen("Marine", raw_pb2.Enemy)] == [raw_pb2.Visible]


def test_the_pathing_grid_respects_fog_and_the_placement_grid_ignores_buildings():
    raw = stage().ask(game_info={}).game_info.start_raw
    pathing, placement = unpack(raw.pathing_grid), unpack(raw.placement_grid)
    assert (pathing[18, 17], pathing[69, 70], placement[18, 17]) == (False, True, True)
    assert [(start.x, start.y) for start in raw.start_locations] == [(70.5, 69.5)]


def test_a_planned_building_is_a_paid_placeholder_and_is_refunded_if_its_site_proves_blocked():
    game = stage()
    game.kill(game.all("SCV")[1:])
    game.fund(100)
    game.spawn("Overlord", 2, HOME)
    game.spawn("SupplyDepot", 2, FIELD)
    assert game.order(game.all("SCV")[0], "TERRANBUILD_SUPPLYDEPOT", FIELD) == error.Success
    game.step(2)
    assert [unit.display_type for unit in game.seen("SupplyDepot")] == [raw_pb2.Placeholder]
    assert game.game.players["minerals"][1] == 0
    game.step(400)
    observed = game.observe()
    assert [one.result for one in observed.action_errors] == [error.CantBuildLocationInvalid]
    assert observed.observation.player_common.minerals == 100


@pytest.mark.parametrize(
    ("race", "worker", "ability", "place", "result"),
    [
        ("Terran", "SCV", "TERRANBUILD_BARRACKS", PLATEAU, error.NotSupported),
        ("Terran", "SCV", "TERRANBUILD_SUPPLYDEPOT", HOME, error.CantBuildLocationInvalid),
        ("Terran", "SCV", "TERRANBUILD_SUPPLYDEPOT", (38.0, 22.0), error.CantBuildLocationInvalid),
        ("Terran", "SCV", "TERRANBUILD_COMMANDCENTER", (69.5, 17.5), error.CantBuildTooCloseToResources),
        ("Terran", "SCV", "TERRANBUILD_COMMANDCENTER", (68.5, 17.5), error.Success),
        ("Terran", "SCV", "EFFECT_SPRAY", PLATEAU, error.NotSupported),
        ("Terran", "SCV", "MOVE", (float("nan"), 1.0), error.Error),
        ("Terran", "SCV", "MOVE", None, error.Error),
        ("Zerg", "Drone", "ZERGBUILD_SPAWNINGPOOL", FIELD, error.CantBuildTooFarFromCreepSource),
        ("Protoss", "Probe", "PROTOSSBUILD_GATEWAY", PLATEAU, error.CantBuildTooFarFromBuildPowerSource),
    ],
)
def test_orders_are_refused_with_the_games_errors(race, worker, ability, place, result):
    game = stage(race)
    game.fund()
    assert game.order(game.all(worker)[0], ability, place) == result


def test_the_end_comes_with_the_step_and_the_result_with_the_next_observation():
    game = stage()
    game.kill(game.all("CommandCenter", 2))
    assert game.step(1).status == api.ended
    assert [(one.player_id, one.result) for one in game.observe().player_result] == [(1, api.Victory), (2, api.Defeat)]
    assert list(game.step(1).error) == ["Game has already ended"]


@pytest.mark.parametrize("message", [b"\xff\xff\xff", b"", api.Request(step={}).SerializeToString()])
def test_a_malformed_or_untimely_request_gets_an_error(message):
    response = api.Response.FromString(Session(None).handle(message))
    assert response.error and response.status == api.launched


def test_queries_answer_paths_sites_and_abilities():
    game = stage()
    ends = [{"x": 45, "y": 35}, {"x": 44, "y": 44}]
    answer = game.ask(
        query={
            "pathing": [{"start_pos": {"x": 30, "y": 35}, "end_pos": end} for end in ends],
            "placements": [{"ability_id": 319, "target_pos": {"x": x, "y": 18}} for x in (17, 28)],
            "abilities": [{"unit_tag": int(game.all("CommandCenter")[0]["tag"])}],
        }
    ).query
    assert answer.pathing[0].distance > 25 and answer.pathing[1].distance == 0
    assert [site.result for site in answer.placements] == [error.CantBuildLocationInvalid, error.Success]
    assert {one.ability_id for one in answer.abilities[0].abilities} == {1, 203, 416, 417, 524}


def test_debug_requests_are_obeyed_or_refused():
    game = stage()
    assert not game.ask(debug={"debug": [{"game_state": "show_map"}]}).error
    doomed, hurt = (unit.tag for unit in game.seen("SCV", raw_pb2.Enemy)[:2])
    wound = {"unit_value": {"unit_value": "Life", "value": 7, "unit_tag": hurt}}
    assert not game.ask(debug={"debug": [{"kill_unit": {"tag": [doomed]}}, wound]}).error
    assert sorted(unit.health for unit in game.seen("SCV", raw_pb2.Enemy)) == [7] + [45] * 10
    infested = {"create_unit": {"unit_type": 7, "owner": 1, "pos": {"x": 30, "y": 30}, "quantity": 1}}
    for command in (infested, {"game_state": "god"}):
        assert "practice engine does not" in game.ask(debug={"debug": [command]}).error[0]
