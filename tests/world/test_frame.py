import numpy as np
import pytest
from s2clientprotocol import raw_pb2

from gamedata.tables import type_id
from gamedata.units import TYPES
from tests.stage import FIELD, stage
from world.frame import Frame
from world.memory import FORGET_AFTER, Memory
from world.orders import ATTACK, MOVE, drop_repeats, no_orders, put
from world.outbox import Outbox
from world.units import UNIT


@pytest.mark.parametrize(("build", "hidden"), [(75689, True), (93333, False)])
def test_the_ladders_build_is_not_believed_about_attackers_in_the_fog(build, hidden):
    observation = stage().observe().observation
    observation.raw_data.units.add(
        display_type=raw_pb2.Visible, alliance=raw_pb2.Enemy, unit_type=48, pos={"x": 60, "y": 60}
    )
    assert Frame.read(observation, build).enemy["hidden"].tolist() == [hidden]


def test_enemies_are_remembered_until_they_die_or_go_stale():
    game = stage(enemy="Zerg")
    roaches, watcher = game.spawn("Roach", 2, FIELD, 2), game.spawn("Medivac", 1, FIELD)
    game.spawn("Larva", 2, FIELD)
    memory = Memory(TYPES, (88, 88))

    def remembered():
        memory.update(frame := Frame.read(game.observe().observation, 93333), frame.own[:0])
        return memory.army_value()

    assert remembered() == 200
    game.kill([roaches[0], watcher])
    assert remembered() == 100
    game.step(FORGET_AFTER)
    assert remembered() == 0


def test_orders_that_change_nothing_are_dropped():
    units = np.zeros(3, UNIT)
    units["type"], units["order"], units["target_x"] = type_id("Marine"), (ATTACK, ATTACK, MOVE), (9, 20, 9)
    orders = no_orders(units)
    put(orders, np.ones(3, bool), ATTACK, place=np.array(9.1 + 0j))
    assert drop_repeats(orders, units)["ability"].tolist() == [0, ATTACK, ATTACK]


def test_equal_orders_are_merged_but_never_those_that_would_run_once():
    outbox = Outbox()
    for tag in (1, 2):
        outbox.give(tag, ATTACK, place=(5, 5))
        outbox.give(tag + 10, 560)
    assert [list(one.action_raw.unit_command.unit_tags) for one in outbox.request().actions] == [[1, 2], [11], [12]]
