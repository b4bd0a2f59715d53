"""Many small fights with no economy, stepped together."""

from dataclasses import dataclass

import numpy as np

from gamedata.tables import Array, as_bytes
from sim import state
from sim.births import bring_to_life
from sim.kernel import step
from sim.rules import RULES

QUEUE_LENGTH = 2  # a change of mode, and what follows it


@dataclass(frozen=True)
class Battles:
    worlds: state.Worlds
    ground: state.Ground

    @classmethod
    def start(
        cls, ground: state.Ground, types: Array, owners: Array, places: Array, upgrades: Array, seeds: Array
    ) -> "Battles":
        """`types` is (battle, slot), with 0 for an empty slot; `upgrades` is (battle, player, upgrade id)."""
        worlds = state.new_worlds(seeds, types.shape[1], QUEUE_LENGTH)
        worlds.clock["slots"] = types.shape[1]
        worlds.players["upgrades"][:, 1:] = upgrades
        bring_to_life(worlds.units, types, owners, places[..., 0], places[..., 1])
        step.settle(worlds.units, worlds.players, ground.room, RULES)
        step.advance(worlds, ground, RULES, 0, False)
        return cls(worlds, ground)

    @classmethod
    def join(cls, parts: list["Battles"]) -> "Battles":
        columns = zip(*(part.worlds for part in parts), strict=True)
        joined = (np.concatenate([as_bytes(one) for one in arrays]).view(arrays[0].dtype) for arrays in columns)
        return cls(state.Worlds(*joined), parts[0].ground)

    def __len__(self) -> int:
        return len(self.worlds.units)

    def take(self, which: Array) -> "Battles":
        """Copies, which play out like their originals."""
        return Battles(self.worlds.take(which), self.ground)

    def give(self, battle: Array, slot: Array, ability: Array, target: Array, x: Array, y: Array) -> Array:
        """Gives one order per element, and returns the protocol's result for each."""
        commands = np.zeros(len(battle), step.COMMAND)
        commands["battle"], commands["slot"], commands["ability"] = battle, slot, ability
        commands["target"], commands["x"], commands["y"] = target, x, y
        step.give(self.worlds, self.ground, RULES, commands)
        return commands["result"]

    def advance(self, loops: int) -> None:
        step.advance(self.worlds, self.ground, RULES, loops, False)
