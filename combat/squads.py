"""Splits the army into squads, and has a policy fight with all of them in one batch."""

import numpy as np

from combat import abilities
from combat.actions import Action
from combat.fight import CONTACT, Fight
from combat.matchups import Matchups
from combat.policies import Chooser, Policy
from gamedata.abilities import SPELLS
from gamedata.abilities.terran import SIEGE, UNSIEGE
from gamedata.recipes import UPGRADE_COUNT, generic
from gamedata.tables import Array, select
from world.knowledge import Knowledge
from world.orders import drop_repeats, put
from world.units import UNIT, distances

LINK = 7  # units this close are in one squad
NUISANCE = 0.04  # enemies worth less than this share of a squad do not turn it from its way
_COOLDOWNS = {generic(spell.id.value): spell.cooldown for spell in SPELLS if spell.cooldown}


def form_squads(army: Array) -> list[Array]:
    """The largest comes first."""
    linked, left, squads = distances(army, army) < LINK, np.ones(len(army), bool), []
    while left.any():
        members = np.arange(len(army)) == left.argmax()
        while (grown := members | linked[members].any(axis=0)).sum() > members.sum():
            members = grown
        squads.append(select(army, members))
        left &= ~members
    return sorted(squads, key=len, reverse=True)


def _batch(parts: list[Array]) -> Array:
    batch = np.zeros((len(parts), max(1, *map(len, parts))), UNIT)
    for row, part in zip(batch, parts, strict=True):
        row[: len(part)] = part
    return batch


class Commander:
    def __init__(self, knowledge: Knowledge, policy: Policy) -> None:
        self.knowledge, self.policy = knowledge, policy
        self.matchups = Matchups(knowledge.catalog)
        self.counts = np.zeros(len(Action), int)  # how often each action has been chosen
        self._ready_at: dict[int, int] = {}  # observations show no ability cooldowns

    def orders(self, squads: list[Array], goals: Array, holding: Array) -> Array:
        """One ORDER per unit. A squad that is `holding` settles round its goal instead of pressing on to it."""
        knowledge, loop = self.knowledge, self.knowledge.frame.loop
        own = _batch(squads)
        self._ready_at = {tag: ready for tag, ready in self._ready_at.items() if ready > loop}
        for tag, ready in self._ready_at.items():
            own["ready_in"][own["tag"] == tag] = ready - loop
        upgrades = np.zeros(UPGRADE_COUNT, bool)
        upgrades[list(knowledge.frame.upgrades)] = True
        shared = (np.broadcast_to(one, (len(squads), *one.shape)) for one in (upgrades, knowledge.frame.hazards))
        enemy = _batch([self._opponents(squad) for squad in squads])
        fight = Fight(own, enemy, goals, next(shared), next(shared), knowledge.pathing, self.matchups)
        decision = self.policy(fight)
        self.counts += decision.counts.sum(axis=0)
        orders = decision.orders
        digs_in = isinstance(self.policy, Chooser)  # the other baselines use no abilities
        _settle(fight, orders, holding[:, None] & (fight.for_members(fight.in_contact) == 0), digs_in)
        for tag, ability in orders[["tag", "ability"]][np.isin(orders["ability"], list(_COOLDOWNS))].tolist():
            self._ready_at[tag] = loop + _COOLDOWNS[ability] + 8
        return drop_repeats(orders, own)[fight.alive]

    def _opponents(self, squad: Array) -> Array:
        foes = self.knowledge.foes
        near = select(foes, distances(foes, squad).min(axis=1) < CONTACT + 3)
        return (
            near if self.knowledge.worth(near) + 10 * len(near) > NUISANCE * self.knowledge.worth(squad) else near[:0]
        )


def _settle(fight: Fight, orders: Array, waiting: Array, digs_in: bool) -> None:
    """Those who have reached the place to wait stop jostling for its centre, and tanks siege there."""
    room = 2 + 0.6 * np.sqrt(fight.alive.sum(axis=1, keepdims=True))
    far = np.linalg.norm(fight.own_places - fight.goal[:, None], axis=2)
    kind = fight.own["type"]
    sieged = (kind == UNSIEGE.caster.value) & (far < room + 3)
    put(orders, waiting & ~fight.in_hazard & (sieged | ((far < room) & (abilities.TRAVEL_SPELL[kind] == 0))), 0)
    if digs_in:
        digging = waiting & (far < room) & (kind == SIEGE.caster.value) & ~abilities.changing_mode(fight.own)
        put(orders, digging, SIEGE.id.value)
