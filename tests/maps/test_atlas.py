import numpy as np
import pytest

from maps.atlas import UNREACHABLE, Atlas, State
from maps.points import StrategicPoint, find_points
from maps.practice import LAYOUTS, build


@pytest.fixture
def atlas():
    """Point 1 is nearer to point 0 than point 2 is, but behind a wall. Point 3 is on an island."""
    walkable = np.ones((60, 60), bool)
    walkable[:50, 14] = walkable[:, 50] = False
    places = [(10.5, 5.5), (18.5, 5.5), (10.5, 30.5), (55.5, 5.5)]
    return Atlas([StrategicPoint(place, np.zeros((0, 2)), np.zeros((0, 2))) for place in places], walkable)


def test_distances_are_walked(atlas):
    assert atlas.ranked((10.5, 5.5)) == [0, 2, 1, 3]
    assert atlas.distances((10.5, 5.5))[2] == 25
    assert atlas.distances((10.5, 5.5))[3] > UNREACHABLE


def test_the_three_queries(atlas):
    atlas.states = [State.OURS, State.UNEXPLORED, State.THEIRS, State.EMPTY]
    assert (atlas.nearest((9, 6)), atlas.nearest_free((9, 6)), atlas.nearest_empty((9, 6))) == (0, 2, 1)
    atlas.states = [State.OURS] * 4
    assert atlas.nearest_free((9, 6)) is atlas.nearest_empty((9, 6)) is None


@pytest.mark.parametrize("name", LAYOUTS)
def test_our_maps_are_fair_and_connected_with_mains_on_high_ground(name):
    board = build(name)
    atlas = Atlas(find_points(board.terrain, board.resources), board.terrain.walkable)
    first, second = (np.sort(atlas.distances(start)) for start in board.starts)
    assert first == pytest.approx(second, abs=0.01)
    assert first.max() < UNREACHABLE
    main, natural = (atlas.positions[index].astype(int) for index in atlas.ranked(board.starts[0])[:2])
    assert board.terrain.height[main[1], main[0]] > board.terrain.height[natural[1], natural[0]]
    assert (board.terrain.walkable & ~board.terrain.buildable).any()
