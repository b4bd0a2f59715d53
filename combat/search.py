"""Tactical search: tries the Q-model's best few joint actions in short rollouts, and keeps to the one that trades best.

A candidate is a set of allowed actions for each group, as bits. The model chooses within it while it is held.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np

from combat.actions import Action, Decision, best_legal, carry_out
from combat.chooser import Chooser
from combat.fight import Fight
from gamedata.tables import Array

_BITS = 1 << np.arange(len(Action))
_ANY = int(_BITS.sum())
_CASTS = int(_BITS[[Action.FIRST_ABILITY, Action.SECOND_ABILITY]].sum())
_JOINT = (_ANY, _BITS[Action.RETREAT], _BITS[Action.ATTACK_CLOSE] | _CASTS)  # that all groups may try together


class Imagined(Protocol):
    """A batch of made-up battles."""

    def views(self) -> tuple[Fight, Fight]: ...
    def step(self, views: tuple[Fight, Fight], decision: Decision) -> None: ...
    def value_left(self, wounds: float) -> Array: ...
    def take(self, which: Array) -> Self: ...


# Rebuilds some battles of a fight from what it shows, each with a random seed.
ForwardModel = Callable[[Fight, Array, Array], Imagined]


@dataclass(frozen=True)
class Budget:
    """Time is counted in decisions, and not by the clock, so that a seed gives the same battle again."""

    every: int = 3  # between searches
    hold: int = 6  # for which a rollout keeps to its candidate
    horizon: int = 18
    singles: int = 5  # candidates in which one group takes another action than the model's
    guesses: int = 5  # at what cannot be seen, against each of which the finalists are tried
    close: float = 4  # cells between the armies, from which it searches
    least_seen: float = 0.35  # the enemy in sight, against our value, below which it does not
    all_seen: float = 1  # and above which it does at any distance
    wounds: float = 0.4  # the share of its value that a nearly dead unit has lost
    caution: float = 1.5  # what a loss of ours counts for, against one of theirs
    doubt: float = 0.15  # the lead that the model's own choice is given, in the Q-model's unit
    hope: float = 0.5  # how much better than its Q-value a candidate may turn out, likewise


def _within(legal: Array, allowed: Array) -> Array:
    """Where nothing that is allowed is legal, anything goes."""
    narrowed = legal & (allowed[..., None] & _BITS != 0)
    return np.where(narrowed.any(axis=2, keepdims=True), narrowed, legal)


@dataclass(frozen=True)
class Search:
    chooser: Chooser
    imagine: ForwardModel
    budget: Budget = field(default_factory=Budget)

    def __call__(self, fight: Fight) -> Decision:
        if not fight.in_contact.any():
            return self.chooser(fight)
        choices, scores = self.chooser.look(fight)
        allowed = (fight.members * fight.notes["allowed"][:, None]).max(axis=2).astype(int)
        left = (fight.notes["held_for"] * fight.alive).max(axis=1)
        joined = self._is_joined(fight)
        allowed[(left == 0) & ~joined], due = 0, np.flatnonzero((left == 0) & joined)
        if len(due):
            allowed[due] = self._search(fight, due, choices.legal[due], scores[due], allowed[due])
            left[due] = self.budget.every
        decision = carry_out(fight, choices, best_legal(_within(choices.legal, allowed), scores))
        assert decision.notes is not None
        decision.notes["held_for"] = np.maximum(left - 1, 0)[:, None]
        decision.notes["allowed"] = fight.for_members(allowed) * (left > 0)[:, None]
        return replace(decision, scores=np.where(choices.legal, scores, np.nan))

    def _is_joined(self, fight: Fight) -> Array:
        """Until then too much of the enemy is in the fog for a rollout to know better than the model."""
        budget, seen = self.budget, fight.them.value.sum(axis=1) / np.maximum(fight.us.value.sum(axis=1), 1)
        close = (fight.nearest_gap.min(axis=1) < budget.close) & (seen > budget.least_seen)
        return fight.in_contact.any(axis=1) & fight.exposed.any(axis=1) & (close | (seen > budget.all_seen))

    def _candidates(self, legal: Array, scores: Array, shares: Array) -> Array:
        """(battle, candidate, group). The first leaves the model free."""
        singles, each, best = self.budget.singles, np.arange(len(legal))[:, None], best_legal(legal, scores)[..., None]
        allowed = np.full((len(legal), len(_JOINT) + singles, legal.shape[1]), _ANY)
        allowed[:, : len(_JOINT)] = np.array(_JOINT)[:, None]
        promise = np.sqrt(shares) * (scores - np.take_along_axis(scores, best, axis=2) + self.budget.hope)
        promise[~legal | (np.arange(len(Action)) == best)] = promise[..., Action.GROUP_CHANGE] = -np.inf
        group, action = np.divmod((-promise).reshape(len(legal), -1).argsort(axis=1)[:, :singles], len(Action))
        usable = np.isfinite(promise[each, group, action])
        allowed[each, len(_JOINT) + np.arange(singles), group] = np.where(usable, _BITS[action], _ANY)
        return allowed

    def _search(self, fight: Fight, due: Array, legal: Array, scores: Array, held: Array) -> Array:
        """(battle, group): the allowed actions. One rollout is noisy, so the best two of the first round play a second,
        with both of them at once and what has been `held` until now."""
        budget, worth = self.budget, (fight.members @ fight.us.value[..., None])[due]
        candidates = self._candidates(legal, scores, worth / worth.sum(axis=1, keepdims=True))
        first = self._try(fight, due, candidates, range(1))
        ranks, each = 1 + (-first[:, 1:]).argsort(axis=1), np.arange(len(due))
        free, best, second = (candidates[each, index] for index in (0, ranks[:, 0], ranks[:, 1]))
        held, leads = np.where(held == 0, _ANY, held), first[each[:, None], ranks[:, :2]] - first[:, :1]
        finalists = np.stack([free, best, second, np.where(best == _ANY, second, best), held], axis=1)
        if len(again := np.flatnonzero((leads[:, 0] > budget.doubt) | (held != _ANY).any(axis=1))):
            gains = self._try(fight, due[again], finalists[again], range(1, 1 + budget.guesses))
            gains[:, 1:3] += leads[again] / 2
            gains[:, 0] += budget.doubt * budget.guesses
            free[again] = finalists[again, gains.argmax(axis=1)]
        return free

    def _try(self, fight: Fight, due: Array, candidates: Array, guesses: range) -> Array:
        """(battle, candidate): what each gains, summed over the guesses. Its seeds come from what the fight shows."""
        budget, tries = self.budget, candidates.shape[1]
        seeds = [
            zlib.crc32(fight.us.places[one][fight.alive[one]].tobytes(), guess) for one in due for guess in guesses
        ]
        guessed = self.imagine(fight, due.repeat(len(guesses)), np.array(seeds))
        battles = guessed.take(np.arange(len(seeds)).repeat(tries))
        start, kinds = battles.value_left(budget.wounds), fight.group_kinds[due].repeat(len(guesses) * tries, axis=0)
        lost = start - self._roll_out(battles, kinds, candidates.repeat(len(guesses), axis=0).reshape(kinds.shape))
        gains = lost @ [-budget.caution, 1] / np.sqrt(10 * start.sum(axis=1) + 1)
        return gains.reshape(len(due), len(guesses), tries).sum(axis=1)

    def _roll_out(self, battles: Imagined, kinds: Array, allowed: Array) -> Array:
        """(battle, side): the value that is left at the horizon."""
        for step in range(self.budget.horizon):
            views = battles.views()
            choices, scores = self.chooser.look(fight := views[0])
            legal = choices.legal
            if step < self.budget.hold:
                same = fight.group_kinds[..., None] == kinds[:, None]
                legal = _within(legal, (same * allowed[:, None]).max(axis=2))
            battles.step(views, carry_out(fight, choices, best_legal(legal, scores)))
        return battles.value_left(self.budget.wounds)
