"""The orders of one step. The first to give a unit an order owns it, and equal orders go as one."""

from collections.abc import Iterable

from s2clientprotocol import sc2api_pb2

from gamedata.abilities import SPELLS
from gamedata.recipes import generic
from gamedata.tables import NOWHERE, Array
from maps.terrain import Point
from world.orders import ATTACK, GATHER, MOVE

# Any other order that is sent to several units at once is carried out by only one of them.
_FOR_ALL = {ATTACK, MOVE, GATHER} | {generic(one.id.value) for one in SPELLS if one.is_for_all}


class Outbox:
    def __init__(self) -> None:
        self.taken: set[int] = set()
        self._orders: dict[tuple[int, int, Point | None, int, bool], list[int]] = {}

    def give(self, tag: int, ability: int, target: int = 0, place: Point | None = None) -> None:
        """For a building, which can take several orders in a step, or a unit that is known to be free."""
        self.taken.add(int(tag))
        apart = 0 if ability in _FOR_ALL else len(self._orders) + 1
        self._orders.setdefault((ability, int(target), None if target else place, apart, False), []).append(int(tag))

    def give_chain(self, tag: int, *orders: tuple[int, int, Point | None]) -> None:
        """Each of these abilities, with its target or place, waits for the one before."""
        self.taken.add(int(tag))
        for index, order in enumerate(orders):
            self._orders[*order, len(self._orders) + 1, index > 0] = [int(tag)]

    def give_all(self, orders: Array) -> None:
        """Takes ORDER records. A unit whose order is blank is claimed all the same."""
        for tag, target, ability, x, y in orders.ravel().tolist():
            if tag not in self.taken and ability:
                self.give(tag, ability, target, None if x == NOWHERE else (x, y))
            self.taken.add(tag)

    def request(self, chat: Iterable[str] = ()) -> sc2api_pb2.RequestAction:
        """In the order given, so the most urgent go first."""
        request = sc2api_pb2.RequestAction()
        for (ability, target, place, _, queued), tags in self._orders.items():
            command = request.actions.add().action_raw.unit_command
            command.ability_id, command.queue_command = ability, queued
            command.unit_tags.extend(tags)
            if target:
                command.target_unit_tag = target
            elif place:
                command.target_world_space_pos.x, command.target_world_space_pos.y = place
        for line in chat:
            request.actions.add(action_chat={"channel": sc2api_pb2.ActionChat.Team, "message": line})
        return request
