"""A whole game of two players, from the first workers to a result."""

from collections.abc import Iterable
from math import isfinite

import numpy as np
from s2clientprotocol import error_pb2 as error

from gamedata.units import KITS, RACES
from maps.board import Board
from maps.terrain import Point
from sim import economy, purchases, state
from sim.kernel.commands import NOWHERE
from sim.match import Match
from sim.rules import RULES

FIRST_WORKERS, FIRST_MINERALS = 12, 50
CHORES_EVERY = 16  # loops
# One of the selected units carries out such an order, and all of them any other.
_CAST_BY_ONE = (state.BUFF_TARGET, state.HEAL, state.SUMMON, state.SCAN)
_SINGLE_CASTS = {*RULES.abilities[["id", "generic"]][np.isin(RULES.abilities["does"], _CAST_BY_ONE)].tolist()}
_SINGLE_IDS = {ability for pair in _SINGLE_CASTS for ability in pair}


def _first_success(results: Iterable[int]) -> int:
    """Draws no result after a success. If there is none, the first refusal stands for all."""
    refusals = []
    for result in results:
        if result == error.Success:
            return result
        refusals.append(result)
    return refusals[0]


class Game(Match):
    def __init__(self, board: Board, races: tuple[int, int], seed: int) -> None:
        super().__init__(board, seed)
        self.races = dict(enumerate(races, 1))
        chosen = self.rng.permutation(len(board.starts))[:2]
        self.starts = {owner: board.starts[index] for owner, index in enumerate(chosen, 1)}
        for owner in self.races:
            self._found_base(owner)
        self.sites.spread_creep(10_000)
        self.run(0)

    def _found_base(self, owner: int) -> None:
        kit, (x, y) = KITS[self.races[owner]], self.starts[owner]
        self.players["minerals"][owner] = FIRST_MINERALS
        hall = self.spawn(kit.hall, owner, x, y)
        economy.rally_to_minerals(self, hall)
        patches = economy.patches_near(self, hall)
        way = np.angle((self.units["x"][patches] - x + 1j * (self.units["y"][patches] - y)).sum())
        for index, angle in enumerate(way + np.linspace(-0.9, 0.9, FIRST_WORKERS)):
            worker = self.spawn(kit.worker, owner, x + 3.7 * np.cos(angle), y + 3.7 * np.sin(angle))
            if len(patches):
                # They start with their order already on them.
                self.tell([worker["slot"]], economy.GATHER, self.units["tag"][patches[index % len(patches)]])
                self.clock["letters"] -= 1
                self.orders[worker["slot"], 0], worker["orders"] = (
                    self.worlds.letters["order"][0, self.clock["letters"]],
                    1,
                )
        if self.races[owner] == RACES["Zerg"]:
            self.spawn(kit.supply, owner, x, y + 4)
            economy.spawn_larvae(self, hall, economy.NATURAL_LARVAE)
            hall["ready_at"] = economy.LARVA_LOOPS

    def order(
        self,
        owner: int,
        tags: list[int],
        ability: int,
        target: int = 0,
        place: Point | None = None,
        queued: bool = False,
    ) -> int:
        """A player's order to some units. Returns the protocol's result, a success if any of them takes it."""
        units = [unit for tag in tags if (unit := self.find(tag)) is not None]
        if not units or (place and not (isfinite(place[0]) and isfinite(place[1]))):
            return error.Error
        if any(unit["owner"] != owner for unit in units):
            return error.YouCantControlThatUnit
        if purchases.is_purchase(ability):
            idlest_first = sorted(units, key=lambda unit: unit["orders"])
            return _first_success(self._buy(unit, ability, target, place, queued) for unit in idlest_first)
        site = self.find(target) if ability == economy.SMART else None
        if site is not None and economy.resume_building(self, units[0], site, queued):
            return error.Success
        x, y = (max(place[0], 0), max(place[1], 0)) if place else (NOWHERE, NOWHERE)
        slots = [unit["slot"] for unit in units]
        if ability in _SINGLE_IDS:
            return _first_success(self.tell([slot], ability, target, x, y, queued).item() for slot in slots)
        return _first_success(self.tell(slots, ability, target, x, y, queued).tolist())

    def _buy(self, unit: state.Record, ability: int, target: int, place: Point | None, queued: bool) -> int:
        recipe = purchases.recipe_for(self, unit, ability)
        return purchases.buy(self, unit, recipe, target, place, queued) if recipe else error.NotSupported

    def advance(self, loops: int) -> None:
        end = self.loop + loops
        while self.loop < end and self.winners is None:
            self.run(min(end - self.loop, CHORES_EVERY - self.loop % CHORES_EVERY))
            changed = bool(self.clock["calling"])
            if changed:
                economy.attend(self)
            if self.loop % CHORES_EVERY == 0 and RACES["Zerg"] in self.races.values():
                economy.breed(self, CHORES_EVERY)
                self.sites.spread_creep(CHORES_EVERY)
            if changed or self.loop % CHORES_EVERY == 0:
                self.bury()
            if changed:
                self.run(0)

    @property
    def winners(self) -> list[int] | None:
        """A player without buildings has lost. None while both play on; empty for a tie."""
        standing = [owner for owner in (1, 2) if self.players["structures"][owner] > 0]
        return None if len(standing) == 2 else standing
