"""Many small fights with no economy, stepped together."""

from dataclasses import dataclass, replace

import numpy as np

from gamedata.abilities import SPELLS
from gamedata.abilities.protoss import MOST_INTERCEPTORS
from gamedata.tables import Array, as_bytes
from gamedata.units import LAUNCH, TYPE_COUNT, WEAPONS
from sim import state
from sim.kernel import entries
from sim.rules import RULES

QUEUE_LENGTH = 2  # a change of mode, and what follows it


def _most_minions() -> Array:
    """By type: how many units one of them can have summoned at a time."""
    most = np.zeros(TYPE_COUNT, int)
    for spell in SPELLS:
        for effect in (one for one in spell.effects if one.summons.value):
            most[spell.caster.value] = max(most[spell.caster.value], effect.count * (1 if spell.cooldown else 4))
    return most + MOST_INTERCEPTORS * (WEAPONS["splash"][:, 0] == LAUNCH)


_MOST_MINIONS = _most_minions()


def distorted_rules(rng: np.random.Generator, error: float) -> state.Rules:
    """Each type's speed, and each weapon's range, damage, period and wind-up, is off by up to this share."""
    types, weapons = RULES.types.copy(), RULES.weapons.copy()
    types["speed"] *= rng.uniform(1 - error, 1 + error, len(types))
    for fields in (("range",), ("damage", "bonus"), ("period",), ("windup",)):
        factor = rng.uniform(1 - error, 1 + error, (len(weapons), 1))
        for field in fields:
            weapons[field] *= factor
    return RULES._replace(types=types, weapons=weapons)


@dataclass(frozen=True)
class Battles:
    worlds: state.Worlds
    ground: state.Ground
    rules: state.Rules = RULES

    @classmethod
    def start(
        cls,
        ground: state.Ground,
        types: Array,
        owners: Array,
        places: Array,
        upgrades: Array,
        seeds: Array,
        rules: state.Rules = RULES,
    ) -> "Battles":
        """`types` is (battle, unit), with 0 for none; `upgrades` is (battle, player, upgrade id)."""
        capacity = ((types != 0) + _MOST_MINIONS[types]).sum(axis=1).max()
        worlds = state.new_worlds(seeds, capacity, QUEUE_LENGTH)
        worlds.players["upgrades"][:, 1:] = upgrades
        battle, unit = np.nonzero(types)
        births = np.zeros(len(battle), entries.BIRTH)
        births["battle"], births["type"] = battle, types[battle, unit]
        births["owner"] = np.broadcast_to(owners, types.shape)[battle, unit]
        births["x"], births["y"] = places[battle, unit].T
        entries.settle(worlds, ground, rules, births)
        entries.advance(worlds, ground, rules, 0)
        return cls(worlds, ground, rules)

    @classmethod
    def join(cls, parts: list["Battles"]) -> "Battles":
        columns = zip(*(part.worlds for part in parts), strict=True)
        joined = (np.concatenate([as_bytes(one) for one in arrays]).view(arrays[0].dtype) for arrays in columns)
        return cls(state.Worlds(*joined), parts[0].ground, parts[0].rules)

    def __len__(self) -> int:
        return len(self.worlds.units)

    def take(self, which: Array) -> "Battles":
        """Copies, which play out like their originals."""
        return replace(self, worlds=self.worlds.take(which))

    def give(self, battle: Array, slot: Array, ability: Array, target: Array, x: Array, y: Array) -> Array:
        """Gives one order per element, and returns the protocol's result for each."""
        commands = np.zeros(len(battle), entries.COMMAND)
        commands["battle"], commands["slot"], commands["ability"] = battle, slot, ability
        commands["target"], commands["x"], commands["y"] = target, x, y
        entries.give(self.worlds, self.ground, self.rules, commands)
        return commands["result"]

    def refresh(self) -> None:
        """Brings the units up to date with what Python has changed."""
        for battle in range(len(self)):
            one = state.Worlds(*(array[battle : battle + 1] for array in self.worlds))
            entries.settle(one, self.ground, self.rules, np.zeros(0, entries.BIRTH))
        self.advance(0)

    def advance(self, loops: int) -> None:
        entries.advance(self.worlds, self.ground, self.rules, loops)
