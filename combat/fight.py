"""A batch of fights as a bot sees them, and the geometry that features and actions share.

Arrays are (battle, own unit, enemy unit), or a part of that. A unit of type 0 is an empty slot.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from combat.matchups import Matchups
from gamedata.tables import Array
from world.units import distances, places

DECISION_LOOPS = 8
CONTACT = 13.0  # cells from edge to edge within which a group is fighting
FAR = np.float32(99)
STRIDE = 3.0  # cells that a retreating unit is sent
_TURNS = np.exp(1j * np.radians([0, 40, -40, 80, -80, 125, -125])).astype(np.complex64)


def pick(values: Array, index: Array) -> Array:
    """`values[b, index[b, n]]`"""
    flat = np.ascontiguousarray(values).reshape(-1, *values.shape[2:])
    return flat.take(index + np.arange(0, len(flat), values.shape[1])[:, None], axis=0)


def pick_pair(pairs: Array, index: Array) -> Array:
    """`pairs[b, n, index[b, n]]`"""
    return pairs.reshape(-1).take(np.arange(index.size).reshape(index.shape) * pairs.shape[-1] + index)


@dataclass(frozen=True, eq=False)
class Fight:
    own: Array  # world.units.UNIT
    enemy: Array  # those that can be targeted
    goal: Array  # (battle, 2): where groups go that are not in contact
    upgrades: Array  # (battle, upgrade id): ours
    hazards: Array  # (battle, n, 3): x, y and radius of storms, biles and the like
    walkable: Array
    matchups: Matchups

    @cached_property
    def alive(self) -> Array:
        return self.own["type"] != 0

    @cached_property
    def seen(self) -> Array:
        return self.enemy["type"] != 0

    @cached_property
    def own_places(self) -> Array:
        return places(self.own)

    @cached_property
    def enemy_places(self) -> Array:
        return places(self.enemy)

    @cached_property
    def mobile(self) -> Array:
        return self.matchups.speed[self.own["type"]] > 0

    @cached_property
    def gap(self) -> Array:
        """From edge to edge; over FAR for an empty slot."""
        gap = distances(self.own, self.enemy)
        gap -= np.where(self.alive, self.own["radius"], -FAR)[:, :, None]
        gap -= np.where(self.seen, self.enemy["radius"], -FAR)[:, None, :]
        return gap

    @cached_property
    def nearest_gap(self) -> Array:
        return pick_pair(self.gap, self.gap.argmin(axis=2))

    @cached_property
    def outgoing(self) -> Array:
        """Each pair's index into the matchups, with our unit as the attacker."""
        return self.matchups.as_attacker(self.own)[:, :, None] + self.matchups.as_target(self.enemy)[:, None, :]

    @cached_property
    def incoming(self) -> Array:
        return self.matchups.as_target(self.own)[:, :, None] + self.matchups.as_attacker(self.enemy)[:, None, :]

    @cached_property
    def shortfall(self) -> Array:
        """How much closer our unit must get to fire; over FAR if it never can."""
        shortfall, least = self.gap - self.matchups.reach.take(self.outgoing), self.matchups.min_range[self.own["type"]]
        return (
            shortfall + (self.gap < np.where(least, least - 0.5, -FAR)[:, :, None]) * FAR * 2
            if least.any()
            else shortfall
        )

    @cached_property
    def margin(self) -> Array:
        """How much closer the enemy unit must get to fire."""
        return self.gap - self.matchups.reach.take(self.incoming)

    @cached_property
    def prey(self) -> Array:
        """For each of our units, the closest enemy that it can hurt."""
        return self.shortfall.argmin(axis=2)

    @cached_property
    def prey_shortfall(self) -> Array:
        return pick_pair(self.shortfall, self.prey)

    @cached_property
    def has_prey(self) -> Array:
        return self.prey_shortfall < FAR / 2

    @cached_property
    def threat(self) -> Array:
        """For each of our units, the enemy that is nearest to hurting it."""
        return self.margin.argmin(axis=2)

    @cached_property
    def threat_margin(self) -> Array:
        return pick_pair(self.margin, self.threat)

    @cached_property
    def range_edge(self) -> Array:
        """By how much a unit outranges its threat."""
        edge = self.threat_margin - pick_pair(self.shortfall, self.threat)
        return np.where(self.threat_margin < FAR / 2, edge, 0)

    @cached_property
    def weakness(self) -> Array:
        """The thesis's order of targets, lowest first: hit points over cost. Free units come late."""
        cost = np.maximum(self.matchups.value[self.enemy["type"]], 5)
        return np.where(self.seen, (self.enemy["life"] + self.enemy["shield"]) / cost, FAR * FAR)

    @cached_property
    def groups(self) -> tuple[Array, Array]:
        """The type of each group (battle, group), 0 for none, and who is in it (battle, group, unit)."""
        base = self.matchups.base[self.own["type"]]
        kinds = np.flatnonzero(np.bincount(base.ravel(), minlength=2)[1:]) + 1
        members = base[:, None, :] == kinds[:, None]
        return kinds * members.any(axis=2), members

    def any_in_group(self, marked: Array) -> Array:
        return np.logical_or.reduce(self.groups[1] & marked[:, None, :], axis=2)

    def for_members(self, per_group: Array) -> Array:
        """Each unit gets the value of its group."""
        return (self.groups[1] * per_group[:, :, None]).sum(axis=1)

    @cached_property
    def in_contact(self) -> Array:
        return self.any_in_group(self.nearest_gap <= CONTACT)

    @cached_property
    def _hazard_push(self) -> Array:
        """As a complex number; 0 for a unit that stands in none."""
        if not self.hazards.size:
            return np.zeros(self.own.shape, np.complex64)
        x, y, radius = np.moveaxis(self.hazards[:, None], -1, 0)
        off = self.own["x"][..., None] - x + 1j * (self.own["y"][..., None] - y) + 1e-3
        inside = (abs(off) < radius + self.own["radius"][..., None] + 0.5) & (radius > 0)
        return (inside * off / abs(off)).sum(axis=2)

    @cached_property
    def in_hazard(self) -> Array:
        return self._hazard_push != 0

    @cached_property
    def escape(self) -> tuple[Array, Array]:
        """Where each unit would retreat to, and how far it has to turn from straight away (0 to 1) to find ground."""
        # Every enemy in sight pushes a little, and those that are close to firing push hardest.
        push = 1 / np.square(np.clip(self.margin, 0, 30) + 2) * self.seen[:, None, :]
        moments = push @ np.concatenate([self.enemy_places, np.ones_like(self.enemy_places[..., :1])], axis=2)
        away = (self.own_places * moments[..., 2:] - moments[..., :2]).view(np.complex64)[..., 0]
        heading = np.where(self.in_hazard, self._hazard_push, away) + 1e-9
        way, here = heading / abs(heading) * STRIDE, self.own_places.view(np.complex64)[..., 0]
        # Most can go straight, so only the rest try the turns.
        turn, blocked = np.zeros(here.shape, int), ~(self._is_open(here, way) | self.own["flying"]) & self.alive
        turn[blocked] = self._is_open(here[blocked][:, None], way[blocked][:, None] * _TURNS).argmax(axis=1)
        there = here + way * _TURNS[turn]
        rows, columns = self.walkable.shape
        place = np.stack([np.clip(there.real, 1, columns - 1), np.clip(there.imag, 1, rows - 1)], axis=-1)
        return place, turn / (len(_TURNS) - 1)

    def _is_open(self, here: Array, way: Array) -> Array:
        return self._is_walkable(here + way) & self._is_walkable(here + way / 2)

    def _is_walkable(self, spots: Array) -> Array:
        rows, columns = self.walkable.shape
        column, row = np.clip(spots.real, 0, columns - 1), np.clip(spots.imag, 0, rows - 1)
        return self.walkable.take(row.astype(np.int32) * columns + column.astype(np.int32))

    @cached_property
    def heart(self) -> Array:
        """(battle, 1, 2): the centre of our armed ground units, where medics and idle fliers belong."""
        weight = self.alive * (0.001 + (self.matchups.armed[self.own["type"]] & ~self.own["flying"]))
        return (weight / np.maximum(weight.sum(axis=1, keepdims=True), 1e-9))[:, None, :] @ self.own_places
