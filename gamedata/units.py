"""Unit types and their weapons, as record arrays indexed by type id. Times are in loops, lengths in cells."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from gamedata import neutrals, traits
from gamedata.tables import LOOPS_PER_GAME_SECOND, Array, number, read_table, type_id

TYPE_COUNT = max(kind.value for kind in UnitTypeId) + 1
RACES = {"Terran": 1, "Zerg": 2, "Protoss": 3}
GROUND, AIR = 0, 1
LAYERS = {"ground": [GROUND], "air": [AIR], "any": [GROUND, AIR]}

# How a hit spreads: around the target (a BLAST hurts friends too), around the attacker as it dies,
# along or across the line of fire, in front of the attacker, or on to further targets. A LAUNCH sends out an escort.
SINGLE, RING, BLAST, BURST, LINE, SWEEP, ARC, BOUNCE, LAUNCH = range(9)
SPLASHES = ["", "ring", "blast", "burst", "line", "sweep", "arc", "bounce", "launch"]
MOST_RINGS = 3

_AS_WRITTEN = ["minerals", "gas", "supply", "provides", "life", "shields", "energy", "energy_start", "armor"]
# cargo is the room that it takes in a transport, and holds the room that it has; creep and power are radii.
_AS_WRITTEN += ["radius", "sight", "cargo", "holds", "creep", "power"]
UNIT_TYPE = np.dtype(
    [(name, "f4") for name in (*_AS_WRITTEN, "regen", "speed", "acceleration", "turn", "creep_speed", "value")]
    + [("traits", "i8"), ("base", "i2"), ("race", "i1"), ("width", "i1"), ("height", "i1"), ("contents", "i2")],
    align=True,
)
_WEAPON_AS_WRITTEN = ["damage", "attacks", "range", "min_range", "bonus", "per_level", "bonus_per_level"]
_WEAPON_AS_WRITTEN += ["vs_structure"]
WEAPON = np.dtype(
    [(name, "f4") for name in (*_WEAPON_AS_WRITTEN, "period", "windup", "missile")]
    + [("ring_radius", "f4", MOST_RINGS), ("ring_share", "f4", MOST_RINGS)]
    + [("bonus_against", "i4"), ("splash", "i1"), ("unlisted", "?")],
    align=True,
)

ROWS = {type_id(row["name"]): row for row in read_table("units")}
NEUTRALS = {kind.value: neutral for kind in UnitTypeId if (neutral := neutrals.describe(kind.name))}


@dataclass(frozen=True)
class RaceKit:
    """The types that do the same job in each race."""

    worker: int
    hall: int
    supply: int
    refinery: int
    rich_refinery: int


KITS = {
    RACES[race]: RaceKit(*map(type_id, names.split()))
    for race, names in {
        "Terran": "SCV CommandCenter SupplyDepot Refinery RefineryRich",
        "Zerg": "Drone Hatchery Overlord Extractor ExtractorRich",
        "Protoss": "Probe Nexus Pylon Assimilator AssimilatorRich",
    }.items()
}


def _unit_types() -> Array:
    table = np.zeros(TYPE_COUNT, UNIT_TYPE)
    table["base"] = np.arange(TYPE_COUNT)
    for kind, row in ROWS.items():
        unit = table[kind]
        for column in _AS_WRITTEN:
            unit[column] = number(row[column])
        unit["regen"] = number(row["regen"]) / LOOPS_PER_GAME_SECOND
        unit["speed"] = number(row["speed"]) / LOOPS_PER_GAME_SECOND
        unit["acceleration"] = number(row["acceleration"]) / LOOPS_PER_GAME_SECOND**2
        unit["turn"] = np.radians(number(row["turn"])) / LOOPS_PER_GAME_SECOND
        unit["creep_speed"] = number(row["creep_speed"]) or 1
        unit["traits"] = sum(traits.BY_NAME[name] for name in row["traits"].split())
        unit["traits"] |= traits.CASTER * bool(row["energy"]) | traits.SHIELDED * bool(row["shields"])
        unit["base"] = type_id(row["mode_of"]) or kind
        unit["race"] = RACES[row["race"]]
        unit["width"] = unit["height"] = number(row["size"])
    for kind, neutral in NEUTRALS.items():
        unit = table[kind]
        unit["traits"], unit["radius"], unit["life"] = neutral.traits, neutral.radius, neutral.life
        unit["height"], unit["width"] = neutral.footprint.shape
        unit["contents"], unit["armor"] = neutral.contents, neutral.armor
    table["value"] = values(table)
    return table


def values(types: Array) -> Array:
    """What killing each type is worth: its price, unless its owner had it for nothing."""
    return np.where(types["traits"] & (traits.SUMMONED | traits.DECOY), 0, types["minerals"] + types["gas"])


def _weapons() -> Array:
    table = np.zeros((TYPE_COUNT, 2), WEAPON)
    for row in read_table("weapons"):
        for layer in LAYERS[row["hits"]]:
            weapon = table[type_id(row["unit"]), layer]
            for column in _WEAPON_AS_WRITTEN:
                weapon[column] = number(row[column])
            weapon["period"] = number(row["period"]) * LOOPS_PER_GAME_SECOND
            weapon["windup"] = round(number(row["windup"]) * LOOPS_PER_GAME_SECOND)
            weapon["missile"] = number(row["missile"]) / LOOPS_PER_GAME_SECOND
            weapon["bonus_against"] = traits.BY_NAME.get(row["bonus_against"], 0)
            weapon["splash"] = SPLASHES.index(row["splash"])
            weapon["unlisted"] = bool(row["unlisted"])
            for index, ring in enumerate(row["rings"].split()):
                weapon["ring_radius"][index], weapon["ring_share"][index] = map(float, ring.split(":"))
    return table


TYPES = _unit_types()
WEAPONS = _weapons()


def name_of(kind: int) -> str:
    return ROWS[kind]["name"] if kind in ROWS else NEUTRALS[kind].name if kind in NEUTRALS else UnitTypeId(kind).name


@cache
def counts_as(kind: int) -> tuple[int, ...]:
    """The type and all that it stands in for: an Orbital is also a Command Center, a rich refinery a refinery."""
    if kind not in ROWS:
        return (kind,)
    also = {type_id(name) for name in ROWS[kind]["counts_as"].split()} | {int(TYPES["base"][kind])}
    also |= {kit.refinery for kit in KITS.values() if kit.rich_refinery == kind}
    return (kind, *sorted(also - {kind}))


@cache
def footprint(kind: int) -> Array:
    """The cells that a type stands on; empty for what moves."""
    if kind in NEUTRALS:
        return NEUTRALS[kind].footprint
    size = int(TYPES["width"][kind])
    return neutrals.block(size, size)


@cache
def obstacle(kind: int) -> Array:
    """The cells of its footprint that cannot be walked on. A town hall's corners can."""
    bits, size = TYPES["traits"][kind], int(TYPES["width"][kind])
    return neutrals.block(size, size, True) if bits & traits.HALL else footprint(kind) & (not bits & traits.WALKABLE)
