"""What the bot remembers of the enemy, and of where it has looked."""

import numpy as np

from gamedata import traits
from gamedata.tables import Array, select, type_id
from maps.terrain import Point
from world.frame import Frame
from world.units import is_within

FORGET_AFTER = 4000  # loops; a unit may have died in the fog, where deaths go unreported
PATCH = 4  # cells a side of the grid on which looks are recorded
OUT_OF_THE_BLUE = 17  # cells; a wound with no enemy this near was dealt by one that cannot be seen
SIGHTING = np.dtype([("tag", "u8"), ("type", "i4"), ("loop", "i4"), ("x", "f4"), ("y", "f4")])
_MEANS_CLOAK = set(
    map(type_id, ("DarkShrine", "DarkTemplar", "Banshee", "LurkerDenMP", "LurkerMP", "WidowMine", "Mothership"))
)
_MEANS_AIR = set(map(type_id, ("Spire", "Stargate", "FusionCore", "StarportTechLab")))


def fighting_value(types: Array) -> Array:
    """By type; 0 for what is not remembered as a fighter."""
    return types["value"] * ((types["traits"] & (traits.WORKER | traits.STRUCTURE) == 0) & (types["provides"] == 0))


class Memory:
    """Buildings need no memory: the game shows them as snapshots."""

    def __init__(self, types: Array, shape: tuple[int, ...]) -> None:
        self._traits = types["traits"].copy()
        self._value = fighting_value(types)
        self.looked_at = np.full(np.empty(shape)[PATCH // 2 :: PATCH, PATCH // 2 :: PATCH].shape, -1)
        self.fighters = np.zeros(0, SIGHTING)  # of the enemy that are thought to be alive, as they were last seen
        self.expects_cloak = self.expects_air = False
        self.ambush: Point | None = None  # where our army has just been hurt by something unseen
        self._health: dict[int, float] = {}

    def update(self, frame: Frame, army: Array) -> None:
        self.looked_at[frame.visible[PATCH // 2 :: PATCH, PATCH // 2 :: PATCH]] = frame.loop
        enemy, old, kinds = frame.enemy, self.fighters, set(frame.enemy["type"].tolist())
        bits = self._traits[enemy["type"]]
        units = select(enemy, self._value[enemy["type"]] > 0)
        gone = frame.deaths.union(units["tag"].tolist())
        kept = np.array([tag not in gone for tag in old["tag"].tolist()], bool) & (
            old["loop"] > frame.loop - FORGET_AFTER
        )
        self.fighters = np.empty(len(units) + kept.sum(), SIGHTING)
        self.fighters[len(units) :], self.fighters["loop"][: len(units)] = select(old, kept), frame.loop
        for name in ("tag", "type", "x", "y"):
            self.fighters[name][: len(units)] = units[name]
        self.ambush = self._ambush(army, select(enemy, bits & traits.DECOY == 0))
        self.expects_cloak |= bool(self.ambush or units["cloaked"].any()) or not _MEANS_CLOAK.isdisjoint(kinds)
        self.expects_air |= not _MEANS_AIR.isdisjoint(kinds)

    def _ambush(self, army: Array, enemy: Array) -> Point | None:
        """Stimpacks and lingering spells hurt too, but show as buffs."""
        alone = select(army, (army["buffs"] == 0) & ~is_within(army, enemy, OUT_OF_THE_BLUE))
        before = self._health
        self._health = dict(zip(alone["tag"].tolist(), (alone["life"] + alone["shield"]).tolist(), strict=True))
        hurt = (index for index, (tag, now) in enumerate(self._health.items()) if now < before.get(tag, 0) - 5)
        return next((alone[["x", "y"]][index].item() for index in hurt), None)

    def army_value(self, among: int = -1) -> float:
        """Of the remembered fighters that have any of these traits."""
        kinds = self.fighters["type"]
        return float(self._value[kinds][(self._traits[kinds] & among != 0) | (among == -1)].sum())
