"""Walls at the main's ramp, judged by the engine's own ground."""

import pytest
from scipy.ndimage import label

from gamedata.units import name_of
from maps.board import read_board
from maps.practice import build
from sim.ground import NARROW, OPEN
from tests.macro.test_placement import placement_for
from tests.real import FOLDER, needs_real
from tests.stage import Sandbox, play, stage

REAL = ("PylonAIE", "AcropolisLE", "AbiogenesisLE", "CactusValleyLE")


def is_open(game, room):
    parts = label(game.game.ground.room >= room)[0]
    (x, y), (far_x, far_y) = game.game.starts[1], game.game.starts[2]
    return parts[int(y), int(x) + 4] == parts[int(far_y), int(far_x) + 4]


@pytest.mark.parametrize("race", ["Terran", "Protoss"])
@pytest.mark.parametrize("name", ["Terraces", *(pytest.param(name, marks=needs_real) for name in REAL)])
def test_the_wall_is_legal_shuts_the_ramp_and_lets_our_army_out(name, race):
    game = stage(race, board=read_board(FOLDER / "captures" / f"{name}.zip") if name in REAL else build(name))
    wall, parts = placement_for(game).wall, []
    assert is_open(game, OPEN)
    for kind, place in reversed(wall.sites):
        assert game.game.sites.check(1, kind, *place) == 1
        parts.append(game.spawn(name_of(kind), 1, place))
    if wall.door:
        assert is_open(game, NARROW)
        game.game.ground.room[int(wall.door[1]), int(wall.door[0])] = 0
    assert not is_open(game, NARROW)
    if not wall.door:
        game.do([parts[0], parts[2]], "MORPH_SUPPLYDEPOT_LOWER", loops=40)
        assert is_open(game, OPEN)


@needs_real
def test_a_ramp_of_unusual_shape_gets_no_wall():
    assert not placement_for(stage(board=read_board(FOLDER / "captures" / "HonorgroundsLE.zip"))).wall.sites


def test_the_depots_rise_against_zerglings_and_workers_repair_them():
    def prepare(game):
        wall = placement_for(game).wall
        game.parts = [
            game.spawn(name_of(kind).replace("Depot", "DepotLowered"), 1, place) for kind, place in wall.sites
        ]
        lings = game.spawn("Zergling", 2, _below(wall), 4)
        game.game.tell([unit["slot"] for unit in lings], 3674, 0, *game.game.starts[1])
        game.fund(300, 0)

    session, states = Sandbox(prepare, build("Terraces")), []
    play(session, 0.7, lambda bot: states.append((is_open(session, NARROW), len(bot.managers.repairs.jobs))))
    assert (False, 4) in states and len(session.all("SCV")) >= 12


def _below(wall):
    return wall.knowledge.atlas.walk(wall.ramp.top, wall.knowledge.atlas.nearest(wall.knowledge.enemy_home), 16)
