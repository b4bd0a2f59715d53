"""What the bot remembers of the enemy, and of where it has looked."""

import numpy as np

from gamedata import traits
from gamedata.tables import Array, select
from world.frame import Frame

FORGET_AFTER = 4000  # loops; a unit may have died in the fog, where deaths go unreported
PATCH = 4  # cells a side of the grid on which looks are recorded


class Memory:
    """Buildings need no memory: the game shows them as snapshots."""

    def __init__(self, types: Array, shape: tuple[int, ...]) -> None:
        self._types = types
        self._seen: dict[int, tuple[int, int]] = {}  # by tag: type, loop
        self.looked_at = np.full(np.empty(shape)[PATCH // 2 :: PATCH, PATCH // 2 :: PATCH].shape, -1)
        self.saw_cloak = False
        self.kinds = np.zeros(0, int)  # of the enemy's units that are thought to be alive

    def update(self, frame: Frame) -> None:
        self.looked_at[frame.visible[PATCH // 2 :: PATCH, PATCH // 2 :: PATCH]] = frame.loop
        self.saw_cloak |= bool(frame.enemy["cloaked"].any())
        units = select(frame.enemy, self._types["traits"][frame.enemy["type"]] & (traits.STRUCTURE | traits.DECOY) == 0)
        self._seen.update((tag, (kind, frame.loop)) for tag, kind in units[["tag", "type"]].tolist())
        oldest = frame.loop - FORGET_AFTER
        self._seen = {tag: seen for tag, seen in self._seen.items() if seen[1] > oldest and tag not in frame.deaths}
        self.kinds = np.array([kind for kind, _ in self._seen.values()], int)

    def army_value(self, among: int = -1) -> float:
        """Of the remembered fighters that have any of these traits."""
        facts = self._types[["value", "traits", "provides"]][self.kinds]
        fighters = (facts["traits"] & traits.WORKER == 0) & (facts["provides"] == 0)
        return float(facts["value"][fighters & ((facts["traits"] & among != 0) | (among == -1))].sum())
