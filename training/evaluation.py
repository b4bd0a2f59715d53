"""Measures a policy on scenarios. Every policy gets the same battles from the same seed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields

import numpy as np
from joblib import Parallel, delayed

from combat.actions import Action
from combat.policies import Policy
from gamedata.tables import Array
from training.arena import Arena, Site
from training.scenarios import Scenario

LONGEST_BATTLE = 250  # decisions, about 90 seconds; a battle that lasts longer is not won
UNITS_AT_ONCE = 4000


@dataclass(frozen=True)
class Outcome:
    """One row per battle."""

    won: Array
    start: Array  # (battle, side): value
    lost: Array
    actions: Array  # (battle, action): how often it was chosen

    @staticmethod
    def join(parts: list["Outcome"]) -> "Outcome":
        return Outcome(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Outcome)))

    def take(self, which: Array) -> "Outcome":
        return Outcome(*(getattr(self, field.name)[which] for field in fields(self)))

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
        lost, killed = self.lost.sum(axis=0, dtype=float) / np.maximum(self.start.sum(axis=0, dtype=float), 1)
        return float(lost), float(killed)


def fight_out(policy: Policy, scenarios: list[Scenario], seeds: list[int]) -> Outcome:
    arena = Arena.start(scenarios, seeds, Site.named("open"))
    start = arena.value_left()
    left, won, actions = start.copy(), np.zeros(len(arena), bool), np.zeros((len(arena), len(Action)), int)
    playing = np.arange(len(arena))
    for _ in range(LONGEST_BATTLE):
        views = arena.views()
        decision = policy(views[0])
        actions[playing] += decision.counts
        arena.step(views, decision.orders)
        left[playing], won[playing] = arena.value_left(), (arena.standing[:, 0] > 0) & (arena.standing[:, 1] == 0)
        if not arena.running.all():
            playing, arena = playing[arena.running], arena.take(arena.running)
        if not len(playing):
            break
    return Outcome(won, start, start - left, actions)


def _batches(battles: list[Scenario]) -> Iterator[list[int]]:
    """Battles against one enemy policy go together, and those of like size, since a batch is padded to its largest."""
    sizes = [sum(one.own.values()) + sum(one.enemy.values()) for one in battles]
    batch: list[int] = []
    for index in sorted(range(len(battles)), key=lambda index: (battles[index].enemy_policy, sizes[index])):
        is_full = len(batch) * sizes[index] >= UNITS_AT_ONCE
        if batch and (is_full or battles[index].enemy_policy != battles[batch[0]].enemy_policy):
            yield batch
            batch = []
        batch.append(index)
    yield batch


def evaluate(
    policy: Policy,
    scenarios: list[Scenario],
    repeats: int,
    seed: int,
    jobs: int = 1,
    report: Callable[[int], object] = lambda _: None,
) -> list[Outcome]:
    """One outcome per scenario, whatever the number of jobs. `report` is told how many more battles are over."""
    battles = [scenario for scenario in scenarios for _ in range(repeats)]
    seeds = np.random.default_rng(seed).integers(1 << 62, size=len(battles))
    batches, parts = list(_batches(battles)), []
    tasks = (
        delayed(fight_out)(policy, [battles[index] for index in batch], seeds[batch].tolist()) for batch in batches
    )
    for part in Parallel(jobs if len(batches) > 2 else 1, return_as="generator")(tasks):
        parts.append(part)
        report(len(part.won))
    whole = Outcome.join(parts)
    return [whole.take(rows) for rows in np.concatenate(batches).argsort().reshape(len(scenarios), repeats)]
