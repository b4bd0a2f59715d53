"""Plays scenarios on the practice engine, showing each side only what an observation would."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from combat.actions import Decision
from combat.fight import DECISION_LOOPS, NOTE, Fight
from combat.matchups import Matchups
from combat.policies import BASELINES, Policy
from gamedata.catalog import Catalog
from gamedata.recipes import UPGRADE_COUNT
from gamedata.tables import Array, as_bytes, select
from gamedata.units import TYPES
from sim import state
from sim.battles import Battles, distorted_rules
from sim.rules import RULES
from training.armies import Army
from training.observing import observe, take_stock
from training.scenarios import Scenario
from training.sites import Site
from world.orders import drop_repeats

OWN, ENEMY = 1, 2
START_GAP = 17  # cells between the armies' fronts
MATCHUPS = Matchups(Catalog())


@dataclass(frozen=True)
class Lineup:
    """How one battle starts. Each has an entry for our side and one for the enemy's."""

    kinds: list[Array]
    places: list[Array]
    energies: list[Array]
    camps: Array

    @classmethod
    def of(cls, scenario: Scenario, seed: int) -> "Lineup":
        rng = np.random.default_rng(seed)
        if scenario.opening:
            sides = np.split(scenario.opening.units, [sum(scenario.own.values())])
            kinds, places = [one["type"] for one in sides], [one["x"] + 1j * one["y"].astype(float) for one in sides]
            energies = [one["energy"].clip(0, TYPES["energy"][one["type"]]) for one in sides]
            camps = np.array([one.mean() for one in places])
        else:
            formations = [_formation(rng, army) for army in (scenario.own, scenario.enemy)]
            apart = min(START_GAP + sum(abs(offsets).max() for _, offsets in formations), 60)
            kinds, camps = [one for one, _ in formations], scenario.site.camps(rng, scenario.field, apart)
            places = [camp + offsets for camp, (_, offsets) in zip(camps, formations, strict=True)]
            energies = [rng.uniform(TYPES["energy_start"][one], TYPES["energy"][one]) for one in kinds]
        x0, y0, x1, y1 = scenario.site.board.terrain.area
        places = [np.clip(one.real, x0 + 1, x1 - 1) + 1j * np.clip(one.imag, y0 + 1, y1 - 1) for one in places]
        return cls(kinds, places, energies, camps)


def restore(units: Array, logged: Array) -> None:
    """Their wounds, facings and reloading. One that was hidden showed none of these."""
    shown, full = logged["hidden"] == 0, TYPES["shields"][logged["type"]]
    units["life"] = np.where(shown, logged["life"].clip(1, units["life_max"]), units["life_max"])
    units["shield"] = np.where(shown, logged["shield"].clip(0, full), full)
    units["facing_x"], units["facing_y"] = np.cos(logged["facing"], dtype="f4"), np.sin(logged["facing"], dtype="f4")
    units["cooldown"] = logged["cooldown"].clip(0, 200)


def _formation(rng: np.random.Generator, army: Army) -> tuple[Array, Array]:
    """The army's types, shuffled, and where each stands in a loose disc."""
    kinds = rng.permutation(np.repeat(list(army), list(army.values())))
    area = np.cumsum(np.square(TYPES["radius"][kinds])) * rng.uniform(1.5, 3.5)
    turn = np.arange(len(kinds)) * 2.4 + rng.uniform(0, 2 * np.pi)  # the golden angle spreads them evenly
    return kinds, np.sqrt(area) * np.exp(1j * turn)


def _slots(tags: Array) -> Array:
    return (tags >> state.SLOT_SHIFT & state.SLOT_MASK).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Arena:
    """A batch of battles."""

    battles: Battles
    site: Site
    opponent: Policy
    posts: Array  # (battle, side): where it waits for the other, or 0 if it goes looking
    notes: Array  # (battle, slot), and a last column for empty slots

    @classmethod
    def start(cls, scenarios: list[Scenario], seeds: list[int], noise: float = 0) -> "Arena":
        """The scenarios share one site and one enemy policy. A battle's start depends on its own seed alone.

        With `noise`, the batch gets an engine whose numbers are off by up to that share, and some orders act later.
        """
        rng = np.random.default_rng(seeds[0])
        rules = distorted_rules(rng, noise) if noise else RULES
        lineups = [Lineup.of(scenario, seed) for scenario, seed in zip(scenarios, seeds, strict=True)]
        shape = len(scenarios), max(sum(map(len, one.kinds)) for one in lineups)
        (kinds, owners), places, energies = np.zeros((2, *shape), int), np.zeros(shape, complex), np.zeros(shape)
        upgrades, posts = np.zeros((shape[0], 2, UPGRADE_COUNT), bool), np.zeros((shape[0], 2), np.complex64)
        for index, (scenario, lineup) in enumerate(zip(scenarios, lineups, strict=True)):
            sides = np.repeat([OWN, ENEMY], list(map(len, lineup.kinds)))
            owners[index, : len(sides)] = sides
            for table, parts in ((kinds, lineup.kinds), (places, lineup.places), (energies, lineup.energies)):
                table[index, : len(sides)] = np.concatenate(parts)
            upgrades[index, 0, list(scenario.own_upgrades)] = upgrades[index, 1, list(scenario.enemy_upgrades)] = True
            if (
                side := 1 if scenario.opening and scenario.opening.enemy_waits else scenario.field.defender
            ) is not None:
                posts[index, side] = lineup.camps[side]
        site, spots = scenarios[0].site, np.stack([places.real, places.imag], axis=2)
        battles = Battles.start(site.ground, kinds, owners, spots, upgrades, np.array(seeds), rules)
        battles.worlds.units["energy"][:, : shape[1]] = energies
        for units, scenario in zip(battles.worlds.units, scenarios, strict=True):
            if scenario.opening:
                restore(units[: scenario.size], scenario.opening.units)
        battles.worlds.clock["delay"] += rng.integers(1 + ceil(noise * DECISION_LOOPS), size=(len(seeds), 1))
        return cls.of(battles, site, BASELINES[scenarios[0].enemy_policy], posts)

    @classmethod
    def of(cls, battles: Battles, site: Site, opponent: Policy, posts: Array) -> "Arena":
        return cls(battles, site, opponent, posts, np.zeros((len(battles), battles.worlds.units.shape[1] + 1), NOTE))

    @staticmethod
    def join(parts: list["Arena"]) -> "Arena":
        """Of copies from one batch."""
        posts, notes = np.concatenate([one.posts for one in parts]), np.concatenate([one.notes for one in parts])
        return replace(parts[0], battles=Battles.join([one.battles for one in parts]), posts=posts, notes=notes)

    def __len__(self) -> int:
        return len(self.battles)

    def take(self, which: Array) -> "Arena":
        return replace(self, battles=self.battles.take(which), posts=self.posts[which], notes=select(self.notes, which))

    def views(self) -> tuple[Fight, Fight]:
        """The fights as we see them, and as the enemy does. A side that goes looking is told where the other is."""
        sights, upgrades, views = observe(self.battles), self.battles.worlds.players["upgrades"].view(bool), []
        ground = self.battles.ground
        for side, (ours, theirs, hazards) in enumerate(sights.counts.max(axis=1).tolist()):
            own, enemy = sights.own[side, :, : max(ours, 1)], sights.enemy[side, :, : max(theirs, 1)]
            post = self.posts[:, side, None]
            goal = np.where(post != 0, post, sights.centres[1 - side, :, None])
            seen = upgrades[:, OWN + side], sights.hazards[side, :, :hazards]
            notes = self.notes.take(self._cells(own["tag"]))
            views.append(
                Fight(
                    own, enemy, notes, goal, post != 0, *seen, self.site.walkable, ground.height, ground.creep, MATCHUPS
                )
            )
        return views[0], views[1]

    def _cells(self, tags: Array) -> Array:
        width = self.notes.shape[1]
        return np.where(tags != 0, _slots(tags), width - 1) + np.arange(len(self))[:, None] * width

    def step(self, views: tuple[Fight, Fight], decision: Decision) -> None:
        """Gives our orders and the opponent's, and plays on to the next decision."""
        self.give(views[0], decision)
        self.give(views[1], self.opponent(views[1]))
        self.battles.advance(DECISION_LOOPS)

    def give(self, view: Fight, decision: Decision) -> None:
        orders = decision.orders
        changed = np.flatnonzero(drop_repeats(orders, view.own)["ability"])
        given = select(orders.ravel(), changed)
        aims = (given[name] for name in ("ability", "target", "x", "y"))
        self.battles.give(changed // orders.shape[1], _slots(given["tag"]), *aims)
        self.remember(view, decision)

    def remember(self, view: Fight, decision: Decision) -> None:
        notes = np.zeros(1, NOTE) if decision.notes is None else decision.notes
        as_bytes(self.notes).put(self._cells(view.own["tag"]), as_bytes(notes))

    def value_left(self, wounds: float = 0) -> Array:
        """(battle, side). With `wounds`, a unit loses up to that share of its value as it loses its hit points."""
        value, hurt, _ = take_stock(self.battles)
        return value - wounds * hurt

    @property
    def standing(self) -> Array:
        """(battle, side): how many units it has left."""
        return self.battles.worlds.players["units"][:, 1:]

    @property
    def running(self) -> Array:
        return self.standing.min(axis=1) > 0
