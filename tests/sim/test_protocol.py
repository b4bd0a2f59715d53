"""Requests, their errors, queries and debug commands."""

import asyncio
import random
import time
from collections.abc import MutableSequence

import pytest
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from sim.protocol.room import GUEST
from sim.protocol.session import Session
from sim.protocol.sockets import converse
from tests.stage import FIELD, HOME, PLATEAU, Sandbox, duel, stage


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


def test_a_guest_may_join_first_and_steps_of_different_sizes_wait_for_each_other():
    host = Sandbox()
    guest, loops = Session(None, host.room, GUEST), {1: [], 2: []}

    async def client(session, size, *first):
        for request in (*first, {"join_game": {"race": "Terran"}}, *[{"step": {"count": size}}] * (24 // size)):
            response = api.Response.FromString(await converse(session, api.Request(**request).SerializeToString()))
            assert not response.error
            loops[session.seat] += [response.step.simulation_loop] * ("step" in request)

    async def both():
        create = {"create_game": {"player_setup": [{"type": api.Participant}] * 2}}
        await asyncio.wait_for(asyncio.gather(client(guest, 8), client(host, 6, create)), 10)

    asyncio.run(both())
    assert loops == {1: [6, 12, 18, 24], 2: [8, 16, 24]}


def test_each_bot_has_its_own_fog_both_hear_chat_and_one_who_leaves_loses():
    host, guest = duel()
    assert guest.seen("Drone") and not guest.seen("SCV", raw_pb2.Enemy)
    guest.ask(action={"actions": [{"action_chat": {"message": "gg"}}]})
    assert guest.ask(leave_game={}).status == api.launched
    assert host.step(1).status == api.ended
    last = host.observe()
    assert (last.chat[0].player_id, last.chat[0].message, last.player_result[0].result) == (2, "gg", api.Victory)


def test_a_realtime_observation_waits_for_its_loop_and_a_step_is_refused():
    game = Sandbox()
    game.ask(create_game={"player_setup": [{"type": api.Participant}], "realtime": True})
    game.ask(join_game={"race": "Terran"})
    assert game.ask(observation={"game_loop": 6}).observation.observation.game_loop >= 6
    assert time.monotonic() - game.room.began >= 6 / 22.4
    assert game.step(1).error


@pytest.mark.parametrize(
    "request_", [{"join_game": {}}, {"create_game": {}}, {"save_replay": {}}, {"restart_game": {}}]
)
def test_a_request_that_has_no_place_in_a_game_is_refused_and_the_game_goes_on(request_):
    game = stage()
    assert game.ask(**request_).error
    assert game.step(4).step.simulation_loop == 4


def test_a_second_game_can_follow_the_first():
    game = stage()
    game.step(50)
    game.ask(leave_game={})
    assert game.start("Zerg").observe().observation.game_loop == 0 and game.seen("Drone")


def test_an_order_on_a_snapshot_does_not_tell_that_its_building_is_gone():
    game = stage()
    depot, scout = game.spawn("SupplyDepot", 2, FIELD), game.spawn("Marine", 1, (50.0, 30.0))
    game.observe()
    game.kill([scout])
    (snapshot,) = game.seen("SupplyDepot", raw_pb2.Enemy)
    game.kill([depot])
    assert game.order(game.all("SCV")[0], "ATTACK", snapshot.tag) == error.Success


def test_a_patrol_goes_to_and_fro():
    game = stage()
    marine = game.spawn("Marine", 1, FIELD)
    game.do(marine, "PATROL", (59.0, 30.0), 100)
    places = [game.step(4) and float(marine["x"]) for _ in range(40)]
    assert (min(places), max(places)) == pytest.approx((55, 59), abs=0.4)


def test_a_crowd_outgrows_the_first_page_of_an_observation():
    game = stage()
    marines = {"unit_type": 48, "owner": 1, "pos": {"x": 55, "y": 30}, "quantity": 1200}
    game.ask(debug={"debug": [{"create_unit": marines}]})
    assert len(game.seen("Marine")) == 1200
    assert "no room" in game.ask(debug={"debug": [{"create_unit": marines}]}).error[0]


def nonsense(rng, message, tags, depth=0):
    """Fills some fields with plausible and with absurd values."""
    for field in message.DESCRIPTOR.fields:
        if rng.random() < 0.3 or depth > 5 or field.name in ("count", "quantity", "game_loop"):
            continue
        repeated = isinstance(getattr(message, field.name), MutableSequence)
        for _ in range(2 if repeated else 1):
            if field.message_type:
                inner = getattr(message, field.name)
                nonsense(rng, inner.add() if repeated else inner, tags, depth + 1)
                continue
            choices = {
                field.TYPE_FLOAT: [30.0, 30.5, 0.0, -1.0, 87.99, 88.0, 1e30, float("nan"), float("inf")],
                field.TYPE_UINT64: [*tags, 0, 2**64 - 1],
                field.TYPE_UINT32: [0, 18, 20, 48, 341, 2**32 - 1],
                field.TYPE_INT32: [1, 2, 16, 23, 319, 320, 417, 419, 421, 524, 1413, 3659, 3678, -1, 2**31 - 1],
                field.TYPE_BOOL: [True, False],
                field.TYPE_STRING: ["", "gg"],
                field.TYPE_BYTES: [b""],
            }
            value = rng.choice([*field.enum_type.values_by_number] if field.enum_type else choices.get(field.type, [0]))
            getattr(message, field.name).append(value) if repeated else setattr(message, field.name, value)


@pytest.mark.parametrize("seed", range(4))
def test_nonsense_gets_an_answer_and_never_brings_the_engine_down(seed):
    game, rng, answered = stage(), random.Random(seed), 0
    game.fund()
    game.spawn("BarracksFlying", 1, PLATEAU)
    for _ in range(150):
        tags = rng.sample([unit.tag for unit in game.observe().observation.raw_data.units if unit.alliance == 1], 3)
        request = api.Request()
        kind = rng.choice(["action", "query", "debug"])
        nonsense(rng, getattr(request, kind), tags)
        for action in request.action.actions:
            nonsense(rng, action.action_raw.unit_command, tags)
        for command in request.debug.debug:
            command.Clear()
            nonsense(rng, getattr(command, rng.choice(["create_unit", "unit_value"])), tags[:0])
            command.create_unit.quantity = 1
        answered += not api.Response.FromString(game.handle(request.SerializeToString())).error
        game.step(3)
    assert answered > 50 and game.status == api.in_game


def test_chat_that_is_not_utf8_is_passed_on_as_text():
    game = stage()
    game.handle(
        api.Request(action={"actions": [{"action_chat": {"message": "g#"}}]}).SerializeToString().replace(b"#", b"\xff")
    )
    assert game.observe().chat[0].message == "g\ufffd"
