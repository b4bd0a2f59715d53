"""Whatever fails, the game goes on."""

import numpy as np
import pytest
from s2clientprotocol import raw_pb2

from bot.strategy import Strategy
from combat.squads import Commander
from macro.mining import Mining
from maps.board import read_parts
from tests.bot.test_captures import Still, our_frame
from tests.real import FOLDER, needs_real
from tests.stage import FIELD, PLATEAU, Sandbox, play
from world.archive import Archive
from world.frame import Frame
from world.match import Match
from world.orders import ATTACK, MOVE
from world.outbox import Outbox


@pytest.mark.parametrize(("part", "method"), [(Commander, "orders"), (Strategy, "decide"), (Frame, "read")])
def test_the_units_of_a_failing_manager_still_fight_and_its_first_error_is_tagged(monkeypatch, part, method):
    def prepare(game):
        game.spawn("Marine", 1, PLATEAU, 8)
        game.dummy("Roach", (12.0, 28.0), 2)

    monkeypatch.setattr(part, method, lambda *_: 1 / 0)
    summary = play(session := Sandbox(prepare), 0.4)
    assert summary.errors > 60 and not session.all("Roach", 2)
    assert sum(line.startswith("Tag:error_") for _, line, _ in session.room.chat) == 1


def test_the_workers_of_a_failing_manager_still_mine(monkeypatch):
    monkeypatch.setattr(Mining, "step", lambda *_: 1 / 0)
    play(session := Sandbox(lambda game: game.spawn("SCV", 1, PLATEAU, 3)), 0.05)
    assert all(worker["orders"] for worker in session.all("SCV"))


def test_hundreds_of_orders_go_as_a_few_with_the_first_in_front():
    outbox = Outbox()
    for tag in range(1, 400):
        outbox.give(tag, MOVE if tag % 2 else ATTACK, place=(5, 5))
    commands = [action.action_raw.unit_command for action in outbox.request().actions]
    assert [(one.ability_id, len(one.unit_tags)) for one in commands] == [(MOVE, 200), (ATTACK, 199)]


def mutate(rng, info, frame, wild):
    """Plausibly: as another build, map or moment might have it. Wildly: as no game should."""
    raw, (width, height) = frame.observation.raw_data, (info.start_raw.map_size.x, info.start_raw.map_size.y)
    for _ in range(rng.integers(1, 40)):
        unit, roll = raw.units[rng.integers(len(raw.units))], rng.integers(14 if wild else 9)
        if roll == 0:
            unit.unit_type = rng.integers(2100)
        elif roll == 1:
            unit.alliance = rng.choice([raw_pb2.Self, raw_pb2.Enemy, raw_pb2.Ally, raw_pb2.Neutral])
        elif roll == 2:
            unit.pos.x, unit.pos.y = rng.random(2) * (width, height)
        elif roll == 3:
            unit.ClearField(rng.choice([field.name for field, _ in unit.ListFields()]))
        elif roll == 4:
            unit.orders.add(ability_id=rng.integers(4200), target_unit_tag=rng.integers(1 << 33), progress=rng.random())
        elif roll == 5:
            unit.buff_ids.append(rng.integers(320))
            raw.player.upgrade_ids.append(rng.integers(320))
        elif roll == 6:
            unit.display_type, unit.cloak, unit.build_progress = rng.integers(1, 5), rng.integers(5), rng.random()
        elif roll == 7:
            raw.effects.add(effect_id=rng.integers(20), pos=[{"x": unit.pos.x, "y": unit.pos.y}], alliance=4)
        elif roll == 8:
            raw.event.dead_units.append(unit.tag)
            raw.units.remove(unit)
        elif roll == 9:
            unit.pos.x = unit.health = unit.radius = rng.choice([np.nan, np.inf, -1e9])
        elif roll == 10:
            raw.units.append(unit)
        elif roll == 11:
            raw.player.power_sources.add(radius=0)
        elif roll == 12 and rng.random() < 0.3:
            rng.choice([raw.map_state.creep, raw.map_state.visibility, info.start_raw.pathing_grid]).data = b"cut"
        elif roll == 13 and rng.random() < 0.3:
            info.ClearField(rng.choice(["player_info", "map_name"]))


def survives(parts, seed, tmp_path):
    (data, info, frame), wild = parts, seed % 2
    mutate(np.random.default_rng(seed), info, frame, wild)
    summary = play(None, None, socket=Still(data, info, frame), archive=(archive := Archive(tmp_path)))
    assert Match.load(archive.match_paths()[-1]).about.result == summary.result == "Victory"
    assert wild or summary.errors == 0


@needs_real
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", range(24))
def test_it_plays_on_through_mutations_of_real_frames(seed, tmp_path):
    files = sorted((FOLDER / ("armies" if seed % 3 else "captures")).glob("*.zip"))
    survives(read_parts(files[seed * 7 % len(files)]), seed, tmp_path)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", range(6))
def test_it_plays_on_through_mutations_of_our_own(seed, tmp_path):
    parts = our_frame(lambda game: (game.spawn("Marine", 1, FIELD, 9), game.spawn("Roach", 2, (59.0, 30.0), 3)))
    survives(parts, seed, tmp_path)


def test_debug_draws_logs_refusals_and_stops_at_the_first_exception(monkeypatch, logs):
    class Watched(Sandbox):
        def on_debug(self, request, _):
            drawn.append(request.debug[0].draw)

    def prepare(game):
        game.spawn("Marine", 1, FIELD, 4)
        game.spawn("Roach", 2, (59.0, 30.0))

    drawn = []
    monkeypatch.setattr(Mining, "step", lambda _, outbox: outbox.give(5, MOVE, place=(5, 5)))
    play(Watched(prepare), 0.02, debug=True)
    texts = "".join(one.text for one in drawn[0].text)
    assert "next: SupplyDepot at 14" in texts and "> attack" in texts and drawn[0].spheres
    assert any("MOVE was refused" in line for line in logs)
    monkeypatch.setattr(Mining, "step", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play(Sandbox(), 0.02, debug=True)
