"""The bot in whole games, and in the situations that have stalled or crashed other bots."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import sc2api_pb2 as api

from gamedata import traits
from gamedata.recipes import RECIPES
from gamedata.tables import type_id
from gamedata.units import TYPES
from macro.plan import built_in
from macro.scout_base import ScoutBase
from maps.board import THING
from maps.practice import build
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket
from tests.stage import FIELD, Sandbox, play

EAGER = (replace(built_in("terran-standard"), attack_value=2500),)


@pytest.mark.parametrize(
    ("race", "enemy", "name", "expected"),
    [
        ("Terran", "Protoss", "Longvale", "Marine Medivac SiegeTank OrbitalCommand MULE SupplyDepotLowered"),
        ("Protoss", "Terran", "Terraces", "Stalker Colossus WarpGate"),
        ("Zerg", "Terran", "Sandbox", "Queen Roach Hydralisk Lair CreepTumor"),
    ],
)
def test_it_beats_hard_with_a_sound_economy_and_hardly_a_refused_order(race, enemy, name, expected):
    session, results, made, workers = Session(lambda _: build(name)), Counter(), set(), {}
    act = session.on_action
    session.on_action = lambda request, response: act(request, response) or results.update(response.result)

    def watch(bot):
        made.update(bot.managers.knowledge.frame.own["type"].tolist())
        workers[int(bot.time)] = bot.supply_workers

    summary = play(session, 20, watch, enemy=enemy, race=race)
    assert (summary.result, summary.errors, summary.plan) == ("Victory", 0, f"{race.lower()}-standard")
    assert summary.killed_value > summary.lost_value
    assert results[error.Success] > 0.98 * results.total()
    assert workers[300] >= 38
    assert made >= set(map(type_id, expected.split()))


def test_the_same_seed_gives_the_same_game():
    def final_units():
        play(session := Session(lambda _: build("Sandbox")), 3, seed=5)
        return session.game.units[["tag", "type", "x", "y", "life"]].tolist()

    assert final_units() == final_units()


def test_a_failing_manager_is_logged_and_counted_and_the_rest_play_on(monkeypatch, logs):
    monkeypatch.setattr(ScoutBase, "step", lambda *_: 1 / 0)
    summary = play(session := Sandbox(), 1.5)
    assert summary.errors > summary.game_loops // 16
    assert len(session.all("SCV")) > 16
    assert 1 < sum("ZeroDivisionError" in line for line in logs) < 10


@pytest.mark.parametrize(
    ("last", "place"), [("BarracksFlying", (44.0, 44.0)), ("BarracksFlying", (83.0, 5.0)), ("SupplyDepot", (6.0, 82.0))]
)
def test_it_hunts_down_the_last_building(last, place):
    def prepare(game):
        game.spawn(last, 2, place)
        game.kill(game.all("Drone", 2) + game.all("Hatchery", 2))
        game.grant("Stimpack")
        game.spawn("Marine", 1, FIELD, 30)
        game.spawn("VikingFighter", 1, FIELD, 8)

    assert play(Sandbox(prepare), 4, plans=EAGER).result == "Victory"


def test_vikings_land_to_finish_a_building_on_an_island():
    board = build("Sandbox")
    board.terrain.walkable[70:73, :19] = board.terrain.walkable[70:, 16:19] = False

    def prepare(game):
        game.spawn("SupplyDepot", 2, (6.0, 82.0))
        game.kill(game.all("Drone", 2) + game.all("Hatchery", 2))
        game.spawn("VikingFighter", 1, FIELD, 20)
        game.grant("Stimpack")

    assert play(Sandbox(prepare, board), 4, plans=EAGER).result == "Victory"


def test_a_blocked_natural_and_a_killed_builder_do_not_stall_it():
    def prepare(game):
        game.fund(3000, 0)
        game.spawn("Egg", 2, (68.5, 17.5))["life"] = 1e6

    session, killed = Sandbox(prepare), []

    def watch(_):
        if not killed and (sites := [one for one in session.all("Barracks") if one["built"] > 0.2]):
            killed.append(
                min(session.all("SCV"), key=lambda one: abs(one["x"] - sites[0]["x"]) + abs(one["y"] - sites[0]["y"]))
            )
            session.kill(killed)
            killed.append(sites[0])

    assert play(session, 3.5, watch).errors == 0
    assert killed[1]["built"] == 1
    assert len(session.all("CommandCenter") + session.all("OrbitalCommand")) >= 2


def test_it_counts_rich_refineries_and_survives_a_lone_mineral_field():
    board = build("Sandbox")
    neutrals = np.concatenate([board.neutrals, np.array([(type_id("MineralField"), 5, 60.5, 900)], THING)])
    neutrals["type"][TYPES["traits"][neutrals["type"]] & traits.GEYSER != 0] = type_id("RichVespeneGeyser")
    assert play(session := Sandbox(board=replace(board, neutrals=neutrals)), 2.6).errors == 0
    assert len(session.all("RefineryRich")) == 1
    assert session.game.players["collected_gas"][1] > 100


@pytest.mark.parametrize("name", ["Sandbox", "Terraces"])
@pytest.mark.parametrize(("race", "worker"), [("Terran", "SCV"), ("Protoss", "Probe"), ("Zerg", "Drone")])
def test_workers_hold_off_a_worker_rush(race, worker, name):
    def prepare(game):
        game.game.tell([unit["slot"] for unit in game.all("Probe", 2)], 3674, 0, *game.game.starts[1])

    play(session := Sandbox(prepare, build(name)), 2, race=race, enemy="Protoss")
    assert not session.all("Probe", 2) and len(session.all(worker)) >= 6


def test_a_cloaked_raider_is_scanned_and_shot():
    def prepare(game):
        game.spawn("OrbitalCommand", 1, (28.5, 30.5))
        game.spawn("Marine", 1, (26.0, 20.0), 10)
        game.spawn("DarkTemplar", 2, (31.0, 20.0))

    play(session := Sandbox(prepare), 0.4, enemy="Protoss")
    assert not session.all("DarkTemplar", 2)


def test_workers_fill_gas_and_move_to_a_new_base():
    def prepare(game):
        game.spawn("CommandCenter", 1, (68.5, 17.5))
        game.spawn("Refinery", 1, (10.5, 22.5))
        field = game.game.orders["target"][game.all("SCV")[0]["slot"], 0]
        game.game.tell([unit["slot"] for unit in game.spawn("SCV", 1, (22.0, 14.0), 18)], 3666, field)
        game.game.advance(8)

    play(session := Sandbox(prepare), 0.7, plans=(replace(EAGER[0], steps=(), scout_supply=99),))
    assert session.seen("Refinery")[0].assigned_harvesters == 3
    assert 7 <= sum(worker["x"] > 50 for worker in session.all("SCV")) <= 16


def test_orders_that_show_up_late_are_given_once():
    def prepare(game):
        game.game.clock["delay"] = 20
        game.fund(400)

    session, longest = Sandbox(prepare), []
    play(session, 0.5, lambda _: longest.append(Counter(session.game.pending(1)[1]["ability"].tolist())))
    assert max(one[RECIPES["SCV"].ability] for one in longest) <= 2
    assert max(one[RECIPES["SupplyDepot"].ability] for one in longest) == 1


@pytest.mark.parametrize("kind", ["action", "step", "game_info", "query"])
def test_a_game_that_ends_unannounced_still_gives_its_result(kind):
    class Abrupt(Sandbox):
        def take(self, message):
            if self.status == api.in_game and self.game.loop > 50 and api.Request.FromString(message).HasField(kind):
                self.kill(self.all("Hatchery", 2))
                self._stage = api.ended
            super().take(message)

    summary = play(Abrupt(), 2)
    assert (summary.result, summary.errors) == ("Victory", 0)


@pytest.mark.parametrize("requests", range(30, 34))
def test_a_socket_that_closes_without_a_result_is_a_tie(requests):
    class Closing(LocalSocket):
        sent = 0

        async def send_bytes(self, request):
            self.sent += 1
            if self.sent > requests:
                raise ConnectionResetError
            await super().send_bytes(request)

    summary = play(None, 2, socket=Closing(Sandbox()))
    assert (summary.result, summary.errors) == ("Tie", 0)
