"""The engine's state: plain record arrays. A battle and a whole game differ only in their size."""

from typing import Any, NamedTuple

import numpy as np

from gamedata.abilities import BUFFS
from gamedata.tables import Array, select

Record = Any  # one element of a record array

NEUTRAL = 0  # players are 1 and 2
FREE, ALIVE, INSIDE, DEAD = range(4)  # INSIDE a refinery; DEAD until the players have been told
SLOT_SHIFT, SLOT_MASK = 18, 0x3FFF  # a tag is laid out as in the game: a mark, the slot, how often it was used
LIVE_TAG, SNAPSHOT_TAG = 1 << 32, 2 << 32

# What an order makes a unit do.
STOP, HOLD, MOVE, ATTACK, GATHER, RETURN, SMART, RALLY = range(8)
BUFF_SELF, BUFF_TARGET, MODE, HEAL, SUMMON, SCAN = range(8, 14)
BUILD, CONSTRUCT, PRODUCE = range(14, 17)
# An order's phases. Python sees to what is DONE and needs more than a kernel can do.
WAITING, STARTED, DONE = range(3)
QUEUE_LENGTH = 12
UPGRADE_COUNT = 320


def _record(**fields: str | tuple[str, int]) -> np.dtype:
    """Takes the names of the fields by their format."""
    formats = {"tags": "i8", "floats": "f4", "ints": "i4", "shorts": "i2", "bytes": "i1", "flags": "?"}
    layout: list[Any] = []
    for group, names in fields.items():
        layout += [(name, formats[group]) for name in names.split()] if isinstance(names, str) else [(group, *names)]
    return np.dtype(layout, align=True)


UNIT = _record(
    # victim: what it is shooting or healing; attacker: what last hit it or a neighbour;
    # partner: its add-on, its geyser or the refinery on it, a larva's hatchery, a miner's town hall
    tags="tag victim attacker partner medic rally",
    floats="x y facing_x facing_y radius life life_max shield energy armor built"
    " top_speed speed extra_range attack_rate cooldown windup timer"
    " haste fury work_rate"  # what its buffs multiply speed, attack rate and production by
    " way_x way_y goal_x goal_y mark_x mark_y rally_x rally_y",
    # Each *_at and *_until is a loop.
    ints="traits buffs contents hurt_at scan_at steer_at mark_at swerve_until ready_at expires_at revealed_until"
    " busy_until mule_until",
    buff_until=("i4", len(BUFFS)),
    shorts="slot type spotter",
    # seen and detected have one bit per player
    bytes="state owner orders attack_level armor_level shield_level seen detected cargo stuck swerve brood",
    flags="armed slows moving planted ghost straight stamped unpowered carries_gas called finished",
)
ORDER = _record(
    tags="target", floats="x y progress loops supply", shorts="ability row minerals gas", bytes="does phase"
)
LETTER = np.dtype([("tag", "i8"), ("due", "i4"), ("queued", "?"), ("order", ORDER)], align=True)
MISSILE = _record(
    tags="target source", floats="x y aim_x aim_y", shorts="type", bytes="layer owner level", flags="slows"
)
SCAN_RECORD = _record(floats="x y", ints="until", bytes="owner")
SWEEP = _record(floats="x y", shorts="slot", bytes="kind")
PLAYER = _record(
    floats="minerals gas supply cap income collected_minerals collected_gas spent_minerals spent_gas"
    " killed_units killed_structures",
    ints="units structures",
    upgrades=("i1", UPGRADE_COUNT),
    flags="sees_all",
)
CLOCK = _record(tags="random", ints="loop slots letters missiles delay", flags="calling")
FIELD = _record(ints="key version used")


class Ground(NamedTuple):
    """The map. Battles share one, since they build nothing."""

    room: Array  # 0 blocked, 1 a gap that wide units cannot pass, 2 open
    height: Array
    creep: Array
    fields: Array  # (n, cells) cached distances to a goal
    field_keys: Array  # FIELD
    heap: Array
    bounds: Array  # x0, y0, x1, y1, and a version that rises whenever `room` changes


class Rules(NamedTuple):
    types: Array
    weapons: Array
    abilities: Array
    repertoire: Array  # per type, its rows of `abilities`, ended by -1
    buffs: Array
    boosts: Array


class Worlds(NamedTuple):
    """Any number of games: each array has a leading battle axis."""

    units: Array
    orders: Array
    letters: Array  # orders given that have not acted yet
    missiles: Array
    scans: Array
    sweep: Array  # units by x, for finding neighbours
    players: Array
    clock: Array

    def take(self, which: Array) -> "Worlds":
        """Copies of some of the games."""
        return Worlds(*(select(array, which) for array in self))


class World(NamedTuple):
    """One game, as the kernels see it."""

    units: Array
    orders: Array
    letters: Array
    missiles: Array
    scans: Array
    sweep: Array
    players: Array
    clock: Record
    ground: Ground
    rules: Rules


def new_worlds(seeds: Array, capacity: int, queue_length: int = QUEUE_LENGTH) -> Worlds:
    count = len(seeds)
    worlds = Worlds(
        np.zeros((count, capacity), UNIT),
        np.zeros((count, capacity, queue_length), ORDER),
        np.zeros((count, 2 * capacity), LETTER),
        np.zeros((count, 2 * capacity), MISSILE),
        np.zeros((count, 1 + capacity // 100), SCAN_RECORD),
        np.zeros((count, capacity), SWEEP),
        np.zeros((count, 3), PLAYER),
        np.zeros((count, 1), CLOCK),
    )
    worlds.units["slot"] = worlds.sweep["slot"] = np.arange(capacity)
    worlds.players["income"] = 1
    worlds.clock["random"][:, 0] = seeds
    worlds.clock["delay"] = 1
    return worlds


def room_of(walkable: Array) -> Array:
    """A cell is open to wide units if it is the lower left of a walkable square of four.

    Squares that overlap at a corner are joined too: that is all the room there is on a real main's diagonal ramp.
    """
    square = np.zeros_like(walkable)
    square[:-1, :-1] = walkable[:-1, :-1] & walkable[1:, :-1] & walkable[:-1, 1:] & walkable[1:, 1:]
    wide = square.copy()
    wide[:-1, 1:] |= square[:-1, :-1] & square[1:, 1:]
    wide[1:, 1:] |= square[:-1, 1:] & square[1:, :-1]
    return walkable.astype(np.uint8) + wide


def new_ground(walkable: Array, height: Array, area: tuple[int, int, int, int], fields: int = 48) -> Ground:
    return Ground(
        room_of(walkable),
        np.array(height, np.uint8),
        np.zeros(walkable.shape, bool),
        np.zeros((fields, walkable.size), np.int32),
        np.zeros(fields, FIELD),
        np.zeros(8 * walkable.size + 1, np.int64),
        np.array([*area, 1], np.int32),
    )
