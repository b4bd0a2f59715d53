"""The state of one whole game, and the plain things that are done to it."""

from dataclasses import dataclass, field

import numpy as np

from gamedata import traits
from gamedata.tables import Array
from gamedata.units import TYPES, counts_as
from maps.board import Board
from maps.terrain import Point
from sim import state
from sim.births import bring_to_life
from sim.kernel import step
from sim.kernel.commands import NOWHERE
from sim.rules import RULES
from sim.sites import Sites
from sim.state import Record

PLAYER_SLOTS = 1400  # besides the map's neutral units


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
        self.ground = state.new_ground(np.zeros_like(board.terrain.walkable), board.terrain.height, board.terrain.area)
        self.orders, self.players, self.clock = self.worlds.orders[0], self.worlds.players[0], self.worlds.clock[0, 0]
        self.news = {1: News(), 2: News()}
        self.lost = np.zeros((3, 2, 2))  # (player, unit or structure, minerals or gas)
        neutrals = board.neutrals
        self._use_slots(len(neutrals))
        bring_to_life(self.units, neutrals["type"], state.NEUTRAL, neutrals["x"], neutrals["y"])
        self.units["contents"], self.units["stamped"] = neutrals["contents"], True
        self.sites = Sites(board.terrain, self.ground, self.units)
        self.settle()
        self.sites.restamp()

    def _use_slots(self, count: int) -> None:
        self.clock["slots"] = count
        self.units = self.worlds.units[0, :count]

    @property
    def loop(self) -> int:
        return int(self.clock["loop"])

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
        slots = self.of(owner)
        kinds = np.unique(self.units["type"][slots[self.units["built"][slots] >= 1]])
        return {alias for kind in kinds.tolist() for alias in counts_as(kind)}

    def pending(self, owner: int) -> tuple[Array, Array]:
        """The slot and the order of everything that a player has ordered and that is not over, sent or delivered."""
        mine = self.of(owner)
        which, place = np.nonzero(np.arange(self.orders.shape[1]) < self.units["orders"][mine, None])
        letters = self.worlds.letters[0, : self.clock["letters"]]
        slots = letters["tag"] >> state.SLOT_SHIFT & state.SLOT_MASK
        own = self.units["owner"][slots] == owner
        return np.concatenate([mine[which], slots[own]]), np.concatenate(
            [self.orders[mine[which], place], letters["order"][own]]
        )

    @property
    def is_full(self) -> bool:
        return len(self.units) == self.worlds.units.shape[1] and not (self.units["state"] == state.FREE).any()

    def spawn(self, kind: int, owner: int, x: float, y: float) -> Record:
        free = np.flatnonzero(self.units["state"] == state.FREE)
        if not len(free):
            self._use_slots(len(self.units) + 1)
            self.sites.units = self.units
        slot = free[0] if len(free) else len(self.units) - 1
        x0, y0, x1, y1 = self.board.terrain.area
        bring_to_life(self.units[slot : slot + 1], kind, owner, min(max(x, x0), x1 - 0.01), min(max(y, y0), y1 - 0.01))
        unit = self.units[slot]
        self.settle(slice(slot, slot + 1))
        if TYPES["width"][kind]:
            unit["stamped"] = True
            if unit["traits"] & traits.REFINERY:
                self._cap_geyser(unit)
            self.sites.restamp()
            self.settle()
        return unit

    def _cap_geyser(self, refinery: Record) -> None:
        under = (self.units["x"] == refinery["x"]) & (self.units["y"] == refinery["y"])
        for geyser in np.flatnonzero(under & (self.units["traits"] & traits.GEYSER != 0)):
            refinery["partner"] = self.units["tag"][geyser]

    def settle(self, slots: slice = slice(None)) -> None:
        """Brings units up to date after a change of type, of upgrades or of the ground."""
        step.settle(self.worlds.units[0, : len(self.units)][slots][None], self.worlds.players, self.ground.room, RULES)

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
        commands = np.zeros(len(slots), step.COMMAND)
        commands[:] = (target, x, y, 0, ability, 0, 0, queued)
        commands["slot"] = slots
        step.give(self.worlds, self.ground, RULES, commands)
        return commands["result"]

    def run(self, loops: int) -> None:
        """Plays on for `loops`, or until something needs seeing to; with 0 it only updates vision and supply."""
        step.advance(self.worlds, self.ground, RULES, loops, True)

    def bury(self) -> None:
        """Frees the slots of the dead. A player hears only of deaths in their sight."""
        footprints = False
        for slot in np.flatnonzero(self.units["state"] == state.DEAD):
            unit = self.units[slot]
            unit["state"] = state.FREE
            footprints |= unit["stamped"]
            for owner, news in self.news.items():
                if unit["seen"] >> owner & 1:
                    news.deaths.append(int(unit["tag"]))
            if (addon := self.find(int(unit["partner"]))) is not None and addon["traits"] & traits.ADDON:
                addon["type"] = counts_as(int(addon["type"]))[-1]  # on its own, it is a plain tech lab or reactor
            kind = TYPES[unit["type"]]
            if kind["value"]:
                self.lost[unit["owner"], int(kind["traits"] & traits.STRUCTURE != 0)] += kind["minerals"], kind["gas"]
            unstarted = self.orders[slot, : unit["orders"]]
            for order in unstarted[unstarted["does"] == state.BUILD]:
                self.pay(unit["owner"], -order["minerals"], -order["gas"])
        if footprints:
            self.sites.restamp()

    def pay(self, owner: int, minerals: int, gas: int) -> None:
        player = self.players[owner]
        for name, amount in (("minerals", minerals), ("gas", gas)):
            player[name] -= amount
            player[f"spent_{name}"] += amount
