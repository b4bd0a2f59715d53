import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from s2clientprotocol import error_pb2 as error
from scipy.ndimage import label

from gamedata.catalog import Catalog
from gamedata.tables import type_id
from macro.placement import Placement
from macro.wall import Wall
from maps.board import read_board
from maps.practice import build
from maps.terrain import fits
from sim.ground import OPEN
from tests.real import FOLDER, needs_real
from tests.stage import stage
from world.frame import Frame
from world.knowledge import Knowledge


def look(game):
    return Frame.read(game.observe().observation, 93333)


def placement_for(game):
    knowledge = Knowledge(game.ask(game_info={}).game_info, Catalog(), 1, look(game))
    return Placement(knowledge, Wall(knowledge))


@given(st.integers(0, 1000), st.integers(1, 4), st.integers(1, 3), st.integers(0, 2))
def test_fits_agrees_with_looking(seed, width, height, margin):
    free = np.random.default_rng(seed).random((12, 14)) < 0.95
    padded = np.pad(free, 8)
    for (row, column), answer in np.ndenumerate(fits(free, width, height, margin)):
        assert (
            answer
            == padded[
                row + 8 - margin : row + 8 + height + margin, column + 8 - margin : column + 8 + width + margin
            ].all()
        )


@pytest.mark.parametrize(
    "name", ["Sandbox", "Terraces", *(pytest.param(name, marks=needs_real) for name in ("HonorgroundsLE", "PylonAIE"))]
)
def test_a_full_base_is_legal_has_room_for_add_ons_and_walls_nothing_in(name):
    game = stage(
        board=build(name) if name in ("Sandbox", "Terraces") else read_board(FOLDER / "captures" / f"{name}.zip")
    )
    placement, room = placement_for(game), game.game.ground.room
    placement.wall.sites = []
    regions = label(room == OPEN)[1]
    for building in ["SupplyDepot", "Barracks", "SupplyDepot", "EngineeringBay", "SupplyDepot", "Factory"] * 6:
        x, y = placement.site_for(type_id(building), [])
        assert game.game.sites.check(1, type_id(building), x, y) == error.Success
        game.spawn(building, 1, (x, y))
        placement.knowledge.update(look(game))
    for producer in game.all("Barracks") + game.all("Factory"):
        place = producer["x"] + 2.5, producer["y"] - 0.5
        assert game.game.sites.check(1, type_id("BarracksReactor"), *place) == error.Success
        game.spawn("BarracksReactor", 1, place)
    assert label(room == OPEN)[1] == regions


def test_minerals_on_a_site_send_the_expansion_elsewhere_until_they_are_gone():
    game = stage()
    natural = placement_for(game).site_for(type_id("CommandCenter"), [])
    game.spawn("Medivac", 1, natural)
    blocker = game.spawn("MineralField450", 0, (natural[0] + 0.5, natural[1]))
    placement = placement_for(game)
    assert placement.site_for(type_id("CommandCenter"), []) not in (natural, None)
    game.kill([blocker])
    placement.knowledge.update(look(game))
    assert placement.site_for(type_id("CommandCenter"), []) == natural
