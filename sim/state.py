"""The engine's state: plain record arrays. A battle and a whole game differ only in their size."""

from typing import Any, NamedTuple

import numpy as np

from gamedata.abilities.buffs import BUFFS
from gamedata.recipes import UPGRADE_COUNT
from gamedata.tables import Array, select

Record = Any  # one element of a record array

NEUTRAL = 0  # players are 1 and 2
FREE, ALIVE, INSIDE, DEAD = range(4)  # INSIDE a refinery or a transport; DEAD until the players have been told
SLOT_SHIFT, SLOT_MASK = 18, 0x3FFF  # a tag is laid out as in the game: a mark, the slot, how often it was used
LIVE_TAG, SNAPSHOT_TAG, EFFECT_TAG = 1 << 32, 2 << 32, 1 << 40

# What an order makes a unit do. Those from CAST to UNLOAD are the ways of a spell, in their order.
STOP, HOLD, MOVE, ATTACK, PATROL, GATHER, RETURN, SMART, RALLY, RALLY_WORKERS, BOARD, CANCEL = range(12)
CAST, HEAL, RECHARGE, REPAIR, LOAD, UNLOAD = range(12, 18)
BUILD, CONSTRUCT, PRODUCE = range(18, 21)
# An order's phases. Python sees to what is DONE and needs more than a kernel can do.
WAITING, STARTED, DONE = range(3)
QUEUE_LENGTH = 16
TIMERS = 3  # abilities with a cooldown that one unit can have


def record(**fields: str | tuple[str, int]) -> np.dtype:
    """Takes the names of the fields by their format."""
    formats = {"longs": "i8", "floats": "f4", "ints": "i4", "shorts": "i2", "bytes": "i1", "flags": "?"}
    layout: list[Any] = []
    for group, names in fields.items():
        layout += [(name, formats[group]) for name in names.split()] if isinstance(names, str) else [(group, *names)]
    return np.dtype(layout, align=True)


UNIT = record(
    # Tags. victim: what it is shooting or mending; attacker: what last hit it or a neighbour; partner: its add-on, its
    # geyser, a larva's hatchery, a miner's town hall; carrier: what it is aboard or escorts; minion: what it summoned.
    longs="tag traits buffs victim attacker partner medic carrier minion",
    floats="x y facing_x facing_y radius life life_max shield energy armor barrier built"
    " top_speed speed creep_speed extra_range attack_rate work_rate energy_rate cooldown windup timer"
    " way_x way_y goal_x goal_y mark_x mark_y aim_x aim_y",
    # Each *_at and *_until is a loop.
    ints="contents hurt_at scan_at steer_at mark_at swerve_until expires_at revealed_until glimpsed_until"
    " busy_until mule_until claimed_until",
    # auto: the row of what it casts by itself, or -1; berth: its carrier's type; former: its type before a change
    shorts="slot type spotter auto berth former load",
    # seen and detected have one bit per player. Of its brood of escorts or larvae, the stock are still inside.
    bytes="state owner orders attack_level armor_level shield_level seen detected cargo stuck swerve"
    " brood stock cancels",
    # toggled: its autocast is not as it starts; reshaped: its footprint has changed
    flags="armed moving planted ghost straight stamped unpowered carries_gas called finished reshaped toggled",
    ready_at=("i4", TIMERS),
    buff_left=("i2", len(BUFFS)),
    # For units, and for workers.
    rally=("i8", 2),
    rally_x=("f4", 2),
    rally_y=("f4", 2),
)
ORDER = record(
    longs="target",
    floats="x y from_x from_y progress loops supply",
    shorts="ability row product minerals gas",
    bytes="does phase",
)
LETTER = np.dtype([("tag", "i8"), ("due", "i4"), ("owner", "i1"), ("queued", "?"), ("order", ORDER)], align=True)
MISSILE = record(
    longs="target source", floats="x y aim_x aim_y power vs_armored", shorts="type row", bytes="layer owner level"
)
# An effect under way. It follows `target`; its spell was aimed at `aimed`, or else at (aim_x, aim_y).
ZONE = record(
    longs="target source aimed",
    floats="x y aim_x aim_y",
    ints="due",
    shorts="effect row type left",
    bytes="owner",
    flags="landed",
)
SWEEP = record(floats="x y radius", shorts="slot", bytes="kind")
PLAYER = record(
    floats="minerals gas supply cap income collected_minerals collected_gas spent_minerals spent_gas"
    " killed_units killed_structures dealt_life dealt_shields taken_life taken_shields",
    ints="units structures",
    upgrades=("i1", UPGRADE_COUNT),
    flags="sees_all",
)
# attended: Python stamps footprints and buries the dead, as it does in a whole game and not in a battle
CLOCK = record(longs="random", ints="loop slots letters missiles zones delay", flags="calling attended")
FIELD = record(ints="key version used")


class Ground(NamedTuple):
    """The map. Battles share one, since they build nothing."""

    room: Array  # who can stand on each cell: see `sim.ground`
    height: Array
    creep: Array
    fields: Array  # (n, cells) cached distances to a goal
    field_keys: Array  # FIELD
    heap: Array
    bounds: Array  # x0, y0, x1, y1, and a version that rises whenever `room` changes


class Rules(NamedTuple):
    types: Array
    weapons: Array
    talents: Array  # per type: its abilities, what triggers them, and what upgrades do for it
    abilities: Array
    effects: Array
    buffs: Array
    blank: Array  # one UNIT, as it is born


class Worlds(NamedTuple):
    """Any number of games: each array has a leading battle axis."""

    units: Array
    orders: Array
    letters: Array  # orders given that have not acted yet
    missiles: Array
    zones: Array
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
    zones: Array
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
        np.zeros((count, 2 * capacity + 8), MISSILE),
        np.zeros((count, 2 * capacity + 8), ZONE),
        np.zeros((count, capacity), SWEEP),
        np.zeros((count, 3), PLAYER),
        np.zeros((count, 1), CLOCK),
    )
    worlds.units["slot"] = worlds.sweep["slot"] = np.arange(capacity)
    worlds.sweep["x"] = np.inf
    worlds.players["income"] = 1
    worlds.clock["random"][:, 0] = seeds
    worlds.clock["delay"] = 1
    return worlds
