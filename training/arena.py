"""Plays scenarios on the practice engine, showing each side only what an observation would."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.ndimage import binary_erosion

from combat.fight import DECISION_LOOPS, Fight
from combat.matchups import Matchups
from combat.policies import BASELINES, Policy
from gamedata.catalog import Catalog
from gamedata.recipes import UPGRADE_COUNT
from gamedata.tables import Array, select
from gamedata.units import TYPES
from maps.practice import build
from sim import state
from sim.battles import Battles
from sim.ground import new_ground
from training.observing import observe
from training.scenarios import Scenario
from world.orders import drop_repeats

OWN, ENEMY = 1, 2
START_GAP = 17  # cells between the armies' fronts
OPEN_SIDE = 96
MATCHUPS = Matchups(Catalog())


@dataclass(frozen=True, eq=False)
class Site:
    """Ground to fight on."""

    ground: state.Ground
    walkable: Array
    clearings: Array  # (n, 2) cells with room for an army

    @staticmethod
    @cache
    def named(name: str) -> "Site":
        """One of our maps, or `open`."""
        if name == "open":
            walkable = np.pad(np.ones((OPEN_SIDE - 2, OPEN_SIDE - 2), bool), 1)
            ground = new_ground(walkable, np.zeros(walkable.shape), (1, 1, OPEN_SIDE - 1, OPEN_SIDE - 1), 1)
            return Site(ground, walkable, np.full((1, 2), OPEN_SIDE / 2))
        terrain = build(name).terrain
        clearings = np.argwhere(binary_erosion(terrain.walkable, iterations=4))[:, ::-1] + 0.5
        return Site(new_ground(terrain.walkable, terrain.height, terrain.area), terrain.walkable, clearings)

    def camps(self, rng: np.random.Generator, apart: float) -> Array:
        """Two places this far apart, with a way between them that is not much longer."""
        while True:
            middle, angle = self.clearings[rng.integers(len(self.clearings))], rng.uniform(0, 2 * np.pi)
            line = middle + np.linspace(-0.5, 0.5, 24)[:, None] * apart * np.array([np.cos(angle), np.sin(angle)])
            on_map = (line >= 0).all() and (line < self.walkable.shape[::-1]).all()
            if on_map and self.walkable[line[:, 1].astype(int), line[:, 0].astype(int)].all():
                return line[[0, -1]]


@dataclass(frozen=True, eq=False)
class Arena:
    """A batch of battles."""

    battles: Battles
    site: Site
    opponent: Policy

    @classmethod
    def start(cls, scenarios: list[Scenario], seeds: list[int], site: Site) -> "Arena":
        """The scenarios share one enemy policy. A battle's start depends on its own seed alone."""
        split, rest = (max(sum(getattr(one, side).values()) for one in scenarios) for side in ("own", "enemy"))
        types = np.zeros((len(scenarios), split + rest), int)
        spots = np.ones((*types.shape, 2))
        upgrades = np.zeros((len(scenarios), 2, UPGRADE_COUNT), bool)
        for index, (scenario, seed) in enumerate(zip(scenarios, seeds, strict=True)):
            rng = np.random.default_rng(seed)
            armies = [_formation(rng, army) for army in (scenario.own, scenario.enemy)]
            camps = site.camps(rng, min(START_GAP + sum(abs(offsets).max() for _, offsets in armies), 60))
            for first, (kinds, offsets), camp in zip((0, split), armies, camps, strict=True):
                types[index, first : first + len(kinds)] = kinds
                spots[index, first : first + len(kinds)] = camp + offsets
            upgrades[index, 0, list(scenario.own_upgrades)] = upgrades[index, 1, list(scenario.enemy_upgrades)] = True
        spots = np.clip(spots, site.ground.bounds[:2] + 0.5, site.ground.bounds[2:4] - 0.5)
        owners = np.where(np.arange(split + rest) < split, OWN, ENEMY)
        battles = Battles.start(site.ground, types, owners, spots, upgrades, np.array(seeds))
        return cls(battles, site, BASELINES[scenarios[0].enemy_policy])

    def __len__(self) -> int:
        return len(self.battles)

    def take(self, which: Array) -> "Arena":
        return replace(self, battles=self.battles.take(which))

    def views(self) -> tuple[Fight, Fight]:
        """The fights as we see them, and as the enemy does."""
        ours, theirs = (observe(self.battles.worlds, side) for side in (OWN, ENEMY))
        return self._view(OWN, ours[0], *theirs[1:]), self._view(ENEMY, theirs[0], *ours[1:])

    def _view(self, side: int, own: Array, enemy: Array, goal: Array) -> Fight:
        """Each side is told roughly where the other is, so that the two always meet."""
        upgrades, hazards = (
            self.battles.worlds.players["upgrades"][:, side].view(bool),
            np.zeros((len(self), 0, 3), np.float32),
        )
        return Fight(own, enemy, goal, upgrades, hazards, self.site.walkable, MATCHUPS)

    def step(self, views: tuple[Fight, Fight], orders: Array) -> None:
        """Gives our orders and the opponent's, and plays on to the next decision."""
        self.give(views, orders)
        self.play_on()

    def give(self, views: tuple[Fight, Fight], orders: Array) -> None:
        for view, all_orders in zip(views, (orders, self.opponent(views[1]).orders), strict=True):
            changed = np.flatnonzero(drop_repeats(all_orders, view.own)["ability"])
            given = select(all_orders.ravel(), changed)
            slot = given["tag"] >> state.SLOT_SHIFT & state.SLOT_MASK
            self.battles.give(
                changed // all_orders.shape[1], slot, *(given[name] for name in ("ability", "target", "x", "y"))
            )

    def play_on(self) -> None:
        self.battles.advance(DECISION_LOOPS)

    def value_left(self, wounds: float = 0) -> Array:
        """(battle, side). With `wounds`, a unit loses up to that share of its value as it loses its hit points."""
        units = self.battles.worlds.units
        full = np.maximum(units["life_max"] + TYPES["shields"][units["type"]], 1)
        value = TYPES["value"][units["type"]] * (units["state"] == state.ALIVE)
        value = value * (1 - wounds * (1 - (units["life"] + units["shield"]) / full))
        return np.stack([(value * (units["owner"] == side)).sum(axis=1) for side in (OWN, ENEMY)], axis=1)

    @property
    def standing(self) -> Array:
        """(battle, side): how many units it has left."""
        return self.battles.worlds.players["units"][:, 1:]

    @property
    def running(self) -> Array:
        return self.standing.min(axis=1) > 0


def _formation(rng: np.random.Generator, army: dict[int, int]) -> tuple[Array, Array]:
    """The army's types, shuffled, and where each stands in a loose disc."""
    kinds = rng.permutation(np.repeat(list(army), list(army.values())))
    area = np.cumsum(np.square(TYPES["radius"][kinds])) * rng.uniform(1.5, 3.5)
    turn = np.arange(len(kinds)) * 2.4 + rng.uniform(0, 2 * np.pi)  # the golden angle spreads them evenly
    return kinds, np.sqrt(area)[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
