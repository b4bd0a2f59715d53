import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamedata import traits
from gamedata.tables import type_id
from gamedata.units import TYPES
from maps.board import THING, read_board
from maps.points import WALL_FIELD, find_points, thesis_point
from maps.practice import LAYOUTS, build
from maps.terrain import Terrain
from tests.real import FOLDER, each_capture, needs_real

FLAT = Terrain(np.ones((80, 80), bool), np.ones((80, 80), bool), np.zeros((80, 80), np.uint8), (0, 0, 80, 80))


def things(name, places):
    return np.array([(type_id(name), x, y, 0) for x, y in places], THING)


def one_base(dx=0, dy=0):
    """Its town hall belongs at (37.5 + dx, 38.5 + dy)."""
    base = build("Sandbox").resources[:10].copy()
    base["x"] += 20 + dx
    base["y"] += 20 + dy
    return base


def summary(points):
    return [(point.position, point.minerals.tolist(), point.geysers.tolist()) for point in points]


def check(board):
    resources = board.resources[board.resources["type"] != WALL_FIELD]
    points = find_points(board.terrain, board.resources)
    assert set(board.starts) <= {point.position for point in points}
    least = np.where(TYPES["traits"][resources["type"]] & traits.GEYSER, 7, 6)
    for x, y in (point.position for point in points):
        assert board.terrain.buildable[int(y) - 2 : int(y) + 3, int(x) - 2 : int(x) + 3].sum() == 25
        assert (np.hypot(resources["x"] - x, resources["y"] - y) >= least).all()
    counted = [tuple(place) for point in points for place in (*point.minerals, *point.geysers)]
    assert len(counted) == len(set(counted))
    assert sum(len(point.geysers) for point in points) == (least == 7).sum()
    shuffled = np.random.default_rng(0).permutation(board.resources)
    assert summary(find_points(board.terrain, shuffled)) == summary(points)


@each_capture("captures", "armies")
def test_real_starts_are_points_and_every_point_is_legal_in_any_order(capture):
    check(read_board(capture))


@pytest.mark.parametrize("name", LAYOUTS)
def test_our_own_maps_likewise(name):
    check(build(name))


def test_the_thesis_point_mirrors_the_median_in_the_ends():
    assert thesis_point(np.array([[0, 6], [-4, 4], [-6, 0], [-4, -4], [0, -6]])).tolist() == [4, 0]


@given(st.integers(-20, 30), st.integers(-20, 30))
def test_a_point_moves_with_its_resources(dx, dy):
    assert [point.position for point in find_points(FLAT, one_base(dx, dy))] == [(37.5 + dx, 38.5 + dy)]


@pytest.mark.parametrize("places", [[], [(1, 0.5)], [(79, 79.5)], [(40, 30.5 + n) for n in range(8)]])
def test_lone_fields_and_walls_are_no_base(places):
    assert find_points(FLAT, things("MineralField", places)) == []


def test_a_wall_beside_a_base_does_not_move_it():
    wall = things("MineralField", [(25 - 2 * n, 30.5 + row) for n in range(6) for row in (0, 1)])
    (point,) = find_points(FLAT, np.concatenate([one_base(), wall]))
    assert (point.position, len(point.minerals)) == ((37.5, 38.5), 8)


def test_resources_on_two_heights_are_two_bases():
    low = one_base()
    high = low.copy()
    high["x"] = 54 - high["x"]
    height = FLAT.height.copy()
    height[:, :27] = 32
    points = find_points(Terrain(FLAT.walkable, FLAT.buildable, height, FLAT.area), np.concatenate([low, high]))
    assert sorted(point.position for point in points) == [(16.5, 38.5), (37.5, 38.5)]


@needs_real
def test_a_mineral_line_with_a_site_on_each_side_gives_both():
    board = read_board(FOLDER / "armies" / "TorchesAIE_v4.zip")
    near_the_middle = [
        point for point in find_points(board.terrain, board.resources) if abs(point.position[1] - 104) < 9
    ]
    assert len(near_the_middle) == 4
