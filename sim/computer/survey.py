"""What the computer knows at one moment: its own units, and the enemy's that it can see."""

from gamedata import traits
from gamedata.tables import LOOPS_PER_SECOND, Array, select
from gamedata.units import TYPES
from sim import state
from sim.game import Game


class Survey:
    def __init__(self, game: Game, owner: int) -> None:
        self.seconds = game.loop / LOOPS_PER_SECOND
        units = game.units
        self.own = select(units, game.of(owner))
        seen = (units["owner"] == 3 - owner) & (units["state"] == state.ALIVE) & (units["detected"] >> owner & 1 != 0)
        self.enemy = select(units, seen & (units["traits"] & traits.DECOY == 0))
        self.shimmers = select(
            units, (units["seen"] & ~units["detected"]) >> owner & (units["state"] == state.ALIVE) != 0
        )
        self.structures = having(self.own, traits.STRUCTURE)
        self.halls = having(self.structures, traits.HALL)
        self.workers = having(self.own, traits.WORKER)
        self.army = select(
            self.own,
            (self.own["traits"] & traits.NOT_ARMY == 0)
            & (self.own["expires_at"] == 0)
            & (TYPES["provides"][self.own["type"]] == 0),
        )


def having(units: Array, bits: int) -> Array:
    return select(units, units["traits"] & bits != 0)


def spots(units: Array) -> Array:
    """Positions as complex numbers, which makes distances one `abs`."""
    return units["x"] + 1j * units["y"]


def worth(units: Array) -> float:
    return float(TYPES["value"][units["type"]].sum())
