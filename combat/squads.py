"""Splits the army into squads, and has a policy fight with all of them in one batch."""

from collections.abc import Awaitable, Callable

import numpy as np

from combat.actions import NO_ACTION, Action, Decision
from combat.fight import CONTACT, NOTE, Fight
from combat.matchups import Matchups
from combat.policies import Policy
from combat.spellbook import HIDDEN
from gamedata.recipes import UPGRADE_COUNT, generic
from gamedata.tables import Array, select
from world.knowledge import Knowledge
from world.match import TABLES
from world.orders import drop_repeats
from world.recorder import Clash
from world.units import as_batch, distances, is_within, places

Offered = Callable[[list[int]], Awaitable[dict[int, set[int]]]]  # by tag: the generic ids that the game offers it now
LINK = 7  # units this close are in one squad
NOTICE = CONTACT + 3  # cells from centre to centre
NUISANCE = 0.04  # enemies worth less than this share of a squad do not turn it from its way
_ASKED = {kind: [generic(spell.id.value) for spell in spells] for kind, spells in HIDDEN.items()}


def form_squads(army: Array, link: float = LINK) -> list[Array]:
    """The largest comes first."""
    linked, left, squads = distances(army, army) < link, np.ones(len(army), bool), []
    while left.any():
        members = np.arange(len(army)) == left.argmax()
        while (grown := members | linked[members].any(axis=0)).sum() > members.sum():
            members = grown
        squads.append(select(army, members))
        left &= ~members
    return sorted(squads, key=len, reverse=True)


def _within(units: Array, others: Array, reach: float) -> Array:
    return select(units, is_within(units, others, reach))


def _clashes(fight: Fight, decision: Decision) -> list[Clash]:
    clashes = []
    for index in np.flatnonzero(fight.in_contact.any(axis=1)).tolist():
        # A policy that does not choose for each group leaves no choices to record.
        chosen = decision.actions[index] if decision.actions.shape == fight.in_contact.shape else np.zeros(0)
        groups = np.flatnonzero(chosen != NO_ACTION)
        members, choices = fight.members[index, groups], np.zeros(len(groups), TABLES["decisions"])
        choices["type"], choices["action"] = fight.group_kinds[index, groups], chosen[groups]
        choices["count"] = members.sum(axis=1)
        choices["x"], choices["y"] = (members @ places(fight.own[index])).T / choices["count"]
        choices["scores"] = np.nan if decision.scores is None else decision.scores[index, groups]
        own, enemy = select(fight.own[index], fight.alive[index]), select(fight.enemy[index], fight.them.present[index])
        clashes.append(Clash(own, enemy, choices))
    return clashes


class Commander:
    def __init__(self, knowledge: Knowledge, policy: Policy) -> None:
        self.knowledge, self.policy = knowledge, policy
        self.matchups = Matchups(knowledge.catalog)
        self.counts = np.zeros(len(Action), int)  # how often each action has been chosen
        self.clashes: list[Clash] = []  # of the last decision
        self._offers: dict[int, set[int]] = {}
        self._notes: dict[int, np.void] = {}  # by tag

    async def ask(self, offered: Offered) -> None:
        """Observations show no cooldowns, so the game is asked about the casters that are near an enemy."""
        army, self._offers = self.knowledge.army, {}
        casters = select(army, np.isin(army["type"], list(_ASKED), kind="table"))
        if tags := _within(casters, self.knowledge.threats, NOTICE + 2)["tag"].tolist():
            self._offers = await offered(tags)

    def orders(self, squads: list[Array], goals: Array, holding: Array, cornered: Array) -> Array:
        """One ORDER per unit. A squad that is `holding` settles round its goal instead of pressing on to it, and one
        that is `cornered` does not retreat."""
        opponents, notes, self.clashes = [self._opponents(squad) for squad in squads], dict[int, np.void](), []
        # A batch is padded to its largest squad, so those with nobody to fight go in one of their own.
        busy, orders = np.array([len(foes) > 0 for foes in opponents]), []
        for batch in (np.flatnonzero(which).tolist() for which in (busy, ~busy) if which.any()):
            members, foes = ([sides[index] for index in batch] for sides in (squads, opponents))
            fight = self._fight(members, foes, goals[batch], holding[batch], cornered[batch])
            decision = self.policy(fight)
            self.clashes += _clashes(fight, decision)
            self.counts += decision.counts.sum(axis=0)
            if decision.notes is not None:
                noted = (decision.notes["use"] | decision.notes["selected"] | decision.notes["allowed"]) != 0
                notes |= dict(zip(fight.own["tag"][noted].tolist(), decision.notes[noted], strict=True))
            orders.append(drop_repeats(decision.orders, fight.own)[fight.alive])
        self._notes = notes
        return np.concatenate(orders)

    def _fight(
        self, squads: list[Array], opponents: list[Array], goals: Array, holding: Array, cornered: Array
    ) -> Fight:
        knowledge = self.knowledge
        # Our towers join the squad that fights beside them.
        towers = (_within(knowledge.towers, foes, CONTACT) for foes in opponents)
        own = as_batch(
            [np.concatenate([squad, more]) if len(more) else squad for squad, more in zip(squads, towers, strict=True)]
        )
        upgrades = np.zeros(UPGRADE_COUNT, bool)
        upgrades[list(knowledge.frame.upgrades)] = True
        return Fight(
            own,
            as_batch(opponents),
            self._recall(own),
            (goals @ [[1], [1j]]).astype(np.complex64),
            holding[:, None],
            np.tile(upgrades, (len(squads), 1)),
            np.tile(knowledge.frame.hazards, (len(squads), 1, 1)),
            knowledge.pathing,
            knowledge.terrain.height,
            knowledge.frame.creep,
            self.matchups,
            cornered[:, None],
        )

    def _recall(self, own: Array) -> Array:
        """Fills in which spells are not ready, and returns the last decision's notes."""
        units, notes = own.ravel(), np.zeros(own.size, NOTE)
        for index, (tag, kind) in enumerate(units[["tag", "type"]].tolist()):
            if kind in _ASKED:
                offers = self._offers.get(tag, ())
                units["unready"][index] = sum(1 << bit for bit, one in enumerate(_ASKED[kind]) if one not in offers)
            if tag in self._notes:
                notes[index] = self._notes[tag]
        return notes.reshape(own.shape)

    def _opponents(self, squad: Array) -> Array:
        near = _within(self.knowledge.threats, squad, NOTICE)
        matters = self.knowledge.worth(near) + 10 * len(near) > NUISANCE * self.knowledge.worth(squad)
        return near if matters else near[:0]
