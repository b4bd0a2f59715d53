"""Measures a policy on scenarios. Every policy gets the same battles from the same seed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from combat.actions import Action
from combat.policies import Policy
from gamedata.tables import Array
from training.arena import Arena, Site
from training.scenarios import Scenario

LONGEST_BATTLE = 250  # decisions, about 90 seconds; a battle that lasts longer is not won
PAIRS_AT_ONCE = 400_000  # bounds the memory of a batch


@dataclass(frozen=True)
class Outcome:
    """One row per battle."""

    won: Array
    start: Array  # (battle, side): value
    lost: Array
    actions: Array  # how often each was chosen, over all battles

    @staticmethod
    def join(parts: list["Outcome"]) -> "Outcome":
        won, start, lost = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("won", "start", "lost")
        )
        return Outcome(won, start, lost, np.sum([part.actions for part in parts], axis=0))

    @property
    def win_rate(self) -> float:
        return float(self.won.mean())

    @property
    def trade_ratio(self) -> float | None:
        lost, killed = self.lost.sum(axis=0, dtype=float)
        return float(killed / lost) if lost else None

    @property
    def shares(self) -> tuple[float, float]:
        """Of our army lost, and of theirs killed."""
        lost, killed = self.lost.sum(axis=0, dtype=float) / np.maximum(self.start.sum(axis=0), 1)
        return float(lost), float(killed)


def fight_out(arena: Arena, policy: Policy) -> Outcome:
    start = arena.value_left()
    left, won, actions = start.copy(), np.zeros(len(arena), bool), np.zeros(len(Action), int)
    playing = np.arange(len(arena))
    for _ in range(LONGEST_BATTLE):
        views = arena.views()
        decision = policy(views[0])
        actions += decision.counts
        arena.step(views, decision.orders)
        left[playing], won[playing] = arena.value_left(), (arena.standing[:, 0] > 0) & (arena.standing[:, 1] == 0)
        if not arena.running.all():
            playing, arena = playing[arena.running], arena.take(arena.running)
        if not len(playing):
            break
    return Outcome(won, start, start - left, actions)


def _repeat(policy: Policy, scenario: Scenario, seeds: list[int]) -> Outcome:
    batch = max(PAIRS_AT_ONCE // (sum(scenario.own.values()) + sum(scenario.enemy.values())) ** 2, 1)
    batches = (seeds[first : first + batch] for first in range(0, len(seeds), batch))
    return Outcome.join(
        [fight_out(Arena.start([scenario] * len(some), some, Site.named("open")), policy) for some in batches]
    )


def evaluate(policy: Policy, scenarios: list[Scenario], repeats: int, seed: int, jobs: int = 1) -> Iterator[Outcome]:
    """One outcome per scenario."""
    seeds = np.random.default_rng(seed).integers(1 << 62, size=(len(scenarios), repeats)).tolist()
    return Parallel(min(jobs, len(scenarios)), return_as="generator")(
        delayed(_repeat)(policy, *task) for task in zip(scenarios, seeds, strict=True)
    )
