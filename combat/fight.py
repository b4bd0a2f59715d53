"""A batch of fights as a bot sees them, and the geometry that features and actions share.

Arrays are (battle, own unit, enemy unit), or a part of that. A unit of type 0 is an empty slot. Places are x + iy.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from combat.footing import stride
from combat.habits import HABITS
from combat.matchups import Matchups
from combat.side import Side, mean_of
from gamedata import traits
from gamedata.abilities.buffs import PULSAR_BEAM
from gamedata.tables import Array
from world.units import distances

DECISION_LOOPS = 8
CONTACT = 13.0  # cells from edge to edge within which a group is fighting
FAR = np.float32(99)
# What a policy remembers of a unit from one decision to the next: the cast that it has under way, as a row of the
# ability table and its aim; whether the thesis's control scheme has its group selected; and the actions that a search
# has allowed it, with the decisions for which that stands.
NOTE = np.dtype(
    [("target", "u8"), ("place", "c8"), *((name, "i2") for name in ("use", "selected", "allowed", "held_for"))]
)


def pick(values: Array, index: Array) -> Array:
    """`values[b, index[b, n]]`"""
    flat = np.ascontiguousarray(values).reshape(-1)
    return flat.take(index + np.arange(0, len(flat), values.shape[1])[:, None])


def pick_pair(pairs: Array, index: Array) -> Array:
    """`pairs[b, n, index[b, n]]`"""
    return pairs.reshape(-1).take(np.arange(0, pairs.size, pairs.shape[-1]).reshape(index.shape) + index)


@dataclass(frozen=True, eq=False)
class Fight:
    own: Array  # world.units.UNIT
    enemy: Array  # a hidden one is a threat that cannot be targeted
    notes: Array  # NOTE, for each of ours
    goal: Array  # (battle, 1): where groups go that are not in contact
    holding: Array  # (battle, 1): whether they are to wait there
    upgrades: Array  # (battle, upgrade id): ours
    hazards: Array  # (battle, n, 3): x, y and radius of storms, biles and the like
    walkable: Array
    height: Array
    creep: Array
    matchups: Matchups
    cornered: Array | bool = False  # (battle, 1): whether retreat is ruled out

    @cached_property
    def us(self) -> Side:
        return Side(self.own, self.matchups, self.upgrades)

    @cached_property
    def them(self) -> Side:
        return Side(self.enemy, self.matchups)

    @cached_property
    def alive(self) -> Array:
        return self.us.present

    @cached_property
    def exposed(self) -> Array:
        """The enemies that can be targeted."""
        return self.them.present & ~self.enemy["hidden"]

    @cached_property
    def mobile(self) -> Array:
        return self.matchups.speed.take(self.us.kinds) > 0

    @cached_property
    def gap(self) -> Array:
        """From edge to edge; over FAR for an empty slot."""
        gap = distances(self.own, self.enemy)
        gap -= np.where(self.alive, self.own["radius"], -FAR)[:, :, None]
        gap -= np.where(self.them.present, self.enemy["radius"], -FAR)[:, None, :]
        return gap

    @cached_property
    def nearest(self) -> Array:
        return self.gap.argmin(axis=2)

    @cached_property
    def nearest_gap(self) -> Array:
        return pick_pair(self.gap, self.nearest)

    @cached_property
    def outgoing(self) -> Array:
        """Each pair's index into the matchups, with our unit as the attacker."""
        # A Disruptor's weapon only stands for its spell, and an Oracle's has to be switched on.
        idle = (self.us.traits & traits.UNARMED != 0) & self.mobile & (self.own["buffs"] & PULSAR_BEAM.bit == 0)
        targets = self.matchups.as_target(self.them.kinds * self.exposed, self.enemy["flying"])
        return self.matchups.as_attacker(self.us.kinds * ~idle)[:, :, None] + targets[:, None, :]

    @cached_property
    def incoming(self) -> Array:
        targets = self.matchups.as_target(self.us.kinds, self.own["flying"])
        return targets[:, :, None] + self.matchups.as_attacker(self.them.kinds)[:, None, :]

    @cached_property
    def shortfall(self) -> Array:
        """How much closer our unit must get to fire; over FAR if it never can."""
        shortfall = self.gap - self.matchups.reach.take(self.outgoing)
        if (extra := self.us.boost("range")).any():
            shortfall -= extra[..., None]
        least = self.matchups.min_range.take(self.us.kinds)
        if (blind := least > 0).any():
            shortfall[blind] += (self.gap[blind] < least[blind][:, None]) * FAR * 2
        return shortfall

    @cached_property
    def margin(self) -> Array:
        """How much closer the enemy unit must get to fire."""
        return self.gap - self.matchups.reach.take(self.incoming)

    @cached_property
    def victim(self) -> Array:
        """For each enemy, the one of ours that it is nearest to hurting."""
        return self.margin.argmin(axis=1)

    @cached_property
    def enemy_shortfall(self) -> Array:
        return self.at_victim(self.margin)

    def at_victim(self, pairs: Array) -> Array:
        battles, ours, theirs = pairs.shape
        return pairs.reshape(-1).take((np.arange(battles)[:, None] * ours + self.victim) * theirs + np.arange(theirs))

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
    def slack(self) -> Array:
        """How far each unit will walk for a better target."""
        return np.where(self.matchups.bursts.take(self.us.kinds), HABITS.burst_slack, HABITS.slack) * self.mobile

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
    def fire_taken(self) -> Array:
        """Damage a loop, with each enemy's fire spread over those of ours that it nearly reaches."""
        reached = (self.margin < 1).astype(np.float32)
        shares = 1 / np.maximum(np.ones((1, reached.shape[1]), np.float32) @ reached, 1)
        return ((self.matchups.damage_rate.take(self.incoming) * reached) @ shares.transpose(0, 2, 1))[..., 0]

    @cached_property
    def weakness(self) -> Array:
        """The thesis's order of targets, lowest first: hit points over cost. Free units come late."""
        return np.where(self.exposed, self.them.health / np.maximum(self.them.value, 1), FAR * FAR)

    @cached_property
    def _grouping(self) -> tuple[Array, Array]:
        base = self.matchups.base.take(self.us.kinds)
        present = np.flatnonzero(np.bincount(base.ravel(), minlength=1)[1:]) + 1
        column = np.zeros(len(self.matchups.base), np.intp)
        column[present] = np.arange(1, len(present) + 1)
        cells = column.take(base) + np.arange(len(base))[:, None] * (len(present) + 1)
        has = np.bincount(cells.ravel(), minlength=len(base) * (len(present) + 1)).reshape(len(base), -1) > 0
        has[:, 0] = False
        group = (has.cumsum(axis=1) - 1).take(cells)
        kinds = np.zeros((len(base), max(group.max() + 1, 1) + 1), base.dtype)
        kinds[np.arange(len(base))[:, None], group] = base
        return kinds[:, :-1], group

    @property
    def group_kinds(self) -> Array:
        """(battle, group): its type, in rising order, and 0 for none."""
        return self._grouping[0]

    @property
    def group_of(self) -> Array:
        """(battle, unit); -1 for an empty slot."""
        return self._grouping[1]

    @cached_property
    def members(self) -> Array:
        """(battle, group, unit): 1 for a member."""
        return (self.group_of[:, None, :] == np.arange(self.group_kinds.shape[1])[:, None]).astype(np.float32)

    def any_in_group(self, marked: Array) -> Array:
        return (self.members @ marked[..., None].astype(np.float32))[..., 0] > 0

    def for_members(self, per_group: Array) -> Array:
        """Each unit gets the value of its group, and an empty slot that of the first."""
        return pick(per_group, np.maximum(self.group_of, 0))

    @cached_property
    def in_contact(self) -> Array:
        return self.any_in_group(self.nearest_gap <= CONTACT)

    @cached_property
    def _hazard_push(self) -> Array:
        """0 for a unit that stands in none."""
        push = np.zeros(self.own.shape, np.complex64)
        if (battles := np.flatnonzero(self.hazards[..., 2].any(axis=1))).size:
            x, y, radius = np.moveaxis(self.hazards[battles, None], -1, 0)
            off = self.us.places[battles, :, None] - (x + 1j * y) + 1e-3
            inside = (abs(off) < radius + self.own["radius"][battles, :, None] + 0.3) & (radius > 0)
            push[battles] = (inside * off / abs(off)).sum(axis=2)
        return push

    @cached_property
    def in_hazard(self) -> Array:
        return self._hazard_push != 0

    @cached_property
    def escape(self) -> tuple[Array, Array]:
        """Where each unit would retreat to, and how far it has to turn from straight away (0 to 1) to find ground."""
        # Every enemy in sight pushes a little, and those that are close to firing push hardest.
        push = np.clip(self.margin, 0, 30)
        push += 2
        push *= push
        spots = self.them.places
        moments = np.reciprocal(push, out=push) @ (
            np.stack([spots.real, spots.imag, np.ones_like(spots.real)], axis=2) * self.them.present[..., None]
        )
        here = self.us.places
        away = here * moments[..., 2] - (moments[..., 0] + 1j * moments[..., 1])
        outwards, splash = here - self.heart, (self.matchups.splash.take(self.them.kinds)).any(axis=1, keepdims=True)
        away = away / (abs(away) + 1e-9) + outwards / (abs(outwards) + 1) * (splash * np.float32(HABITS.scatter))
        heading = np.where(self.in_hazard, self._hazard_push, away)
        return stride(self.walkable, here, heading, self.alive & ~self.own["flying"])

    @cached_property
    def heart(self) -> Array:
        """(battle, 1): the centre of our armed ground units, or else of our armed ones, where the rest belong."""
        armed = self.matchups.armed.take(self.us.kinds)
        weights = self.alive * (1e-6 + armed * np.where(self.own["flying"], 1e-3, 1))
        return mean_of(self.us.places, weights.astype(np.float32))
