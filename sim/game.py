"""A whole game of two players, from the first workers to a result."""

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import traits
from gamedata.units import KITS, RACES, TYPES
from maps.board import Board
from maps.terrain import Point
from sim import economy, larvae, state
from sim.creep import SPREAD_EVERY, WIDEST, Creep
from sim.match import Match
from sim.rules import EFFECTS, HARVESTS, WATCHTOWER
from sim.state import Record

FIRST_WORKERS, FIRST_MINERALS = 12, 50
CHORES_EVERY = 16  # loops
TOWER_REACH = 2.5
_ROUND_A_HALL = np.outer([1, 1j, -1, -1j], np.arange(-3, 3) + 3j).ravel()


class Game(Match):
    def __init__(self, board: Board, races: tuple[int, int], seed: int, workers: int = FIRST_WORKERS) -> None:
        super().__init__(board, seed)
        self.races = dict(enumerate(races, 1))
        self.creep = Creep(self.ground.creep, board.terrain.walkable)
        self.towers = np.flatnonzero(self.units["type"] == UnitTypeId.XELNAGATOWER.value)
        self.cameras: dict[int, Point] = {}
        chosen = self.rng.permutation(len(board.starts))[:2]
        self.starts = {owner: board.starts[index] for owner, index in enumerate(chosen, 1)}
        for owner in self.races:
            self._found_base(owner, workers)
        for _ in range(WIDEST // 2):
            self.creep.spread(self.units)
        self.run(0)

    def _found_base(self, owner: int, workers: int) -> None:
        kit, (x, y) = KITS[self.races[owner]], self.starts[owner]
        self.players["minerals"][owner] = FIRST_MINERALS
        hall = self.spawn(kit.hall, owner, x, y)
        economy.rally_to_minerals(self, hall)
        fields = self.units[economy.patches_near(self, hall)]
        middle = (fields["x"] + 1j * fields["y"].astype(float)).sum() / max(len(fields), 1) + 1e-3
        spots = sorted(complex(x, y) + _ROUND_A_HALL, key=lambda spot: abs(spot - middle))[:workers]
        crew = [self.spawn(kit.worker, owner, spot.real, spot.imag) for spot in spots]
        self.cameras[owner] = np.mean(spots).real, np.mean(spots).imag
        self._put_to_work(crew, hall)
        if self.races[owner] == RACES["Zerg"]:
            self.spawn(kit.supply, owner, x, y + 4)
            larvae.spawn_larvae(self, hall, larvae.NATURAL_LARVAE)

    def _put_to_work(self, crew: list[Record], hall: Record) -> None:
        """They start with an order for the rally's mineral field on them, and at once spread out."""
        patches = self.units[economy.patches_near(self, hall)]
        if not len(patches):
            return
        centre = complex(hall["x"], hall["y"])
        middle = complex(hall["rally_x"][economy.WORKERS], hall["rally_y"][economy.WORKERS]) - centre

        def bearing(unit: Record) -> float:
            return float(np.angle((complex(unit["x"], unit["y"]) - centre) / middle))

        middle_first = sorted(patches, key=lambda patch: abs(bearing(patch)))
        shares = [middle_first[index % len(patches)] for index in range(len(crew))]
        for worker, patch in zip(sorted(crew, key=bearing), sorted(shares, key=bearing), strict=True):
            order, worker["orders"] = self.orders[worker["slot"], 0], 1
            order["does"], order["ability"] = state.GATHER, HARVESTS[worker["type"]][0].value
            order["target"] = hall["rally"][economy.WORKERS]
            self.tell([worker["slot"]], economy.GATHER, patch["tag"])

    def advance(self, loops: int) -> None:
        end = self.loop + loops
        while self.loop < end and self.winners is None:
            self.run(min(end - self.loop, CHORES_EVERY - self.loop % CHORES_EVERY))
            changed, due = bool(self.clock["calling"]), self.loop % CHORES_EVERY == 0
            if changed:
                economy.attend(self)
            if due:
                self._do_chores()
            if changed or due:
                self.bury()
            if changed:
                self.run(0)

    def _do_chores(self) -> None:
        if TYPES["creep"][self.units["type"]].any() or self.ground.creep.any():
            larvae.breed(self, CHORES_EVERY)
            if self.loop % SPREAD_EVERY == 0:
                self.creep.spread(self.units)
        for tower in self.towers:
            self._man_tower(self.units[tower])

    def _man_tower(self, tower: Record) -> None:
        """A watchtower sees for the one player who has a unit beside it."""
        units = self.units
        near = np.hypot(units["x"] - tower["x"], units["y"] - tower["y"]) - units["radius"] < TOWER_REACH
        near &= (units["state"] == state.ALIVE) & (
            units["traits"] & (traits.FLYING | traits.STRUCTURE | traits.BURROWED) == 0
        )
        if len(owners := set(units["owner"][near].tolist())) == 1 and len(self.zones) < self.worlds.zones.shape[1]:
            self.clock["zones"] += 1
            self.zones[-1] = np.zeros((), state.ZONE)
            zone = self.zones[-1]
            zone["effect"], zone["owner"], zone["left"] = EFFECTS.index(WATCHTOWER), owners.pop(), 1
            zone["x"], zone["y"], zone["due"] = tower["x"], tower["y"], self.loop + WATCHTOWER.delay

    @property
    def winners(self) -> list[int] | None:
        """A player without buildings has lost. None while both play on; empty for a tie."""
        standing = [owner for owner in (1, 2) if self.players["structures"][owner] > 0]
        return None if len(standing) == 2 else standing
