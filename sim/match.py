"""The state of one whole game, and the plain things that are done to it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gamedata import traits
from gamedata.tables import NOWHERE, Array
from gamedata.units import TYPE_COUNT, TYPES, counts_as
from maps.board import Board
from maps.terrain import VISIBLE, Point
from sim import state
from sim.ground import new_ground
from sim.kernel import entries
from sim.rules import RULES
from sim.sites import Sites
from sim.state import Record

PLAYER_SLOTS = 2000  # besides the map's neutral units


@dataclass
class News:
    """What a player has not been told yet."""

    deaths: list[int] = field(default_factory=list)
    errors: list[tuple[int, int, int]] = field(default_factory=list)  # tag, ability, result


class Match:
    def __init__(self, board: Board, seed: int) -> None:
        self.board = board
        self.rng = np.random.default_rng(seed)
        self.worlds = state.new_worlds(self.rng.integers(1 << 62, size=1), len(board.neutrals) + PLAYER_SLOTS)
        self.ground = new_ground(np.zeros_like(board.terrain.walkable), board.terrain.height, board.terrain.area)
        self.sites = Sites(board.terrain, self.ground, self.worlds.units[0, :0])
        self._take_views()
        self.clock["attended"] = True
        self.news = {1: News(), 2: News()}
        self.lost = np.zeros((3, TYPE_COUNT), int)  # how many of each type each player has lost
        self._known: dict[tuple[str, int], Any] = {}  # what has been worked out since anything last changed
        births = np.zeros(len(board.neutrals), entries.BIRTH)
        for name in ("type", "x", "y"):
            births[name] = board.neutrals[name]
        self._call(entries.settle, births)
        self.units["contents"], self.units["stamped"] = board.neutrals["contents"], True
        self.sites.restamp()

    def _take_views(self) -> None:
        self.orders, self.players, self.clock = self.worlds.orders[0], self.worlds.players[0], self.worlds.clock[0, 0]
        self.sites.units = self.units = self.worlds.units[0, : self.clock["slots"]]

    def __setstate__(self, copied: dict[str, Any]) -> None:
        """A copy of a view is no view of the copy."""
        vars(self).update(copied)
        self._take_views()

    def _call(self, kernel: Any, *arguments: Any) -> None:
        kernel(self.worlds, self.ground, RULES, *arguments)
        self._known.clear()
        if len(self.units) != self.clock["slots"]:
            self._take_views()

    @property
    def loop(self) -> int:
        return int(self.clock["loop"])

    @property
    def zones(self) -> Array:
        return self.worlds.zones[0, : self.clock["zones"]]

    @property
    def letters(self) -> Array:
        return self.worlds.letters[0, : self.clock["letters"]]

    def is_on_map(self, place: Point) -> bool:
        rows, columns = self.ground.height.shape
        return 0 <= place[0] < columns and 0 <= place[1] < rows

    def find(self, tag: int) -> Record | None:
        """The living unit with this tag."""
        slot = tag >> state.SLOT_SHIFT & state.SLOT_MASK
        if slot < len(self.units) and (unit := self.units[slot])["tag"] == tag:
            return unit if unit["state"] in (state.ALIVE, state.INSIDE) else None
        return None

    def of(self, owner: int) -> Array:
        """The slots of a player's units."""
        condition = self.units["state"]
        return np.flatnonzero(
            (self.units["owner"] == owner) & ((condition == state.ALIVE) | (condition == state.INSIDE))
        )

    def finished_types(self, owner: int) -> set[int]:
        if ("finished", owner) not in self._known:
            slots = self.of(owner)
            kinds = set(self.units["type"][slots[self.units["built"][slots] >= 1]].tolist())
            self._known["finished", owner] = {alias for kind in kinds for alias in counts_as(kind)}
        return self._known["finished", owner]

    def pending(self, owner: int) -> tuple[Array, Array]:
        """The slot and the order of everything that a player has ordered and that is not over, sent or delivered."""
        if ("pending", owner) not in self._known:
            mine, letters = self.of(owner), self.letters[self.letters["owner"] == owner]
            which, place = np.nonzero(np.arange(self.orders.shape[1]) < self.units["orders"][mine, None])
            slots = np.concatenate([mine[which], letters["tag"] >> state.SLOT_SHIFT & state.SLOT_MASK])
            self._known["pending", owner] = slots, np.concatenate([self.orders[mine[which], place], letters["order"]])
        return self._known["pending", owner]

    def paint(self, grid: Array, owner: int) -> None:
        """Updates a player's visibility grid, and which neutral units they see."""
        entries.paint_visibility(self.worlds, self.ground, RULES, grid, owner)

    def sees(self, owner: int, place: Point) -> bool:
        grid = np.zeros(self.ground.height.shape, np.uint8)
        self.paint(grid, owner)
        return self.is_on_map(place) and grid[int(place[1]), int(place[0])] == VISIBLE

    @property
    def is_full(self) -> bool:
        return len(self.units) == self.worlds.units.shape[1] and not (self.units["state"] == state.FREE).any()

    def spawn(self, kind: int, owner: int, x: float, y: float, rises: int = 0) -> Record:
        """A new unit, which takes `rises` loops to be finished. The game must not be full."""
        births = np.array([(x, y, rises, 0, kind, owner, 0)], entries.BIRTH)
        self._call(entries.settle, births)
        unit = self.units[births["slot"][0]]
        if TYPES["width"][kind]:
            unit["stamped"] = True
            under = (self.units["x"] == x) & (self.units["y"] == y) & (self.units["traits"] & traits.GEYSER != 0)
            if unit["traits"] & traits.REFINERY and under.any():
                unit["partner"] = self.units["tag"][under.argmax()]
            self.restamp()
        return unit

    def restamp(self) -> None:
        self.sites.restamp()
        self.settle()

    def settle(self) -> None:
        """Brings units up to date after a change of type, upgrades, life or the ground."""
        self._call(entries.settle, np.zeros(0, entries.BIRTH))

    def tell(
        self,
        slots: Array | list[int],
        ability: int,
        target: int = 0,
        x: float = NOWHERE,
        y: float = NOWHERE,
        queued: bool = False,
    ) -> Array:
        """Gives an order that costs no resources, and returns the result for each unit."""
        commands = np.zeros(len(slots), entries.COMMAND)
        if len(slots):
            commands[:] = (target, x, y, 0, ability, 0, 0, queued, False)
            commands["slot"] = slots
            self._call(entries.give, commands)
        return commands["result"]

    def ask(self, slots: Array | int, abilities: Array | int) -> Array:
        """What ordering each would come to, wherever it were aimed."""
        commands = np.zeros(np.broadcast(slots, abilities).size, entries.COMMAND)
        commands["slot"], commands["ability"], commands["asked"] = slots, abilities, True
        entries.give(self.worlds, self.ground, RULES, commands)
        return commands["result"]

    @property
    def can_post(self) -> bool:
        return self.clock["letters"] < self.worlds.letters.shape[1]

    def post(self, unit: Record, queued: bool, **order: float) -> None:
        """Sends an order that Python has checked, by the fields of ORDER."""
        fields = tuple(order.get(name, 0) for name in state.ORDER.names or ())
        due = self.loop + self.clock["delay"]
        self.worlds.letters[0, self.clock["letters"]] = (unit["tag"], due, unit["owner"], queued, fields)
        self.clock["letters"] += 1
        self._known.pop(("pending", unit["owner"]), None)

    def drop_order(self, unit: Record, place: int) -> None:
        queue = self.orders[unit["slot"]]
        queue[place:-1] = queue[place + 1 :].copy()
        unit["orders"] -= 1
        self._known.clear()

    def run(self, loops: int) -> None:
        """Plays on for `loops`, or until something needs seeing to; with 0 it only updates vision and supply."""
        self._call(entries.advance, loops)

    def part_with_addon(self, building: Record) -> None:
        """On its own, an add-on is a plain tech lab or reactor."""
        if (addon := self.find(int(building["partner"]))) is not None and addon["traits"] & traits.ADDON:
            addon["type"], building["partner"] = counts_as(int(addon["type"]))[-1], 0

    def bury(self) -> None:
        """Frees the slots of the dead. A player hears only of deaths in their sight."""
        footprints = power = False
        for slot in np.flatnonzero(self.units["state"] == state.DEAD):
            unit = self.units[slot]
            unit["state"] = state.FREE
            footprints, power = footprints or unit["stamped"], power or TYPES["power"][unit["type"]]
            for owner, news in self.news.items():
                if unit["seen"] >> owner & 1:
                    news.deaths.append(int(unit["tag"]))
            self.part_with_addon(unit)
            self.lost[unit["owner"], unit["type"]] += unit["life"] <= 0 and not unit["traits"] & traits.ILLUSION
            self._known.clear()
        if footprints:
            self.sites.restamp()
        elif power:
            self.sites.update_power()

    def pay(self, owner: int, minerals: float, gas: float) -> None:
        player = self.players[owner]
        for name, amount in (("minerals", minerals), ("gas", gas)):
            player[name] -= amount
            player[f"spent_{name}"] += amount
