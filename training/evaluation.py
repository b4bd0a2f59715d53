"""Measures a policy on scenarios. Every policy gets the same battles from the same seed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from joblib import Parallel, delayed

from combat.actions import Action
from combat.policies import Policy
from gamedata.tables import Array, joined
from training.arena import Arena
from training.intervals import interval, win_interval
from training.scenarios import Scenario
from training.sites import Place, Site

LONGEST_BATTLE = 250  # decisions, about 90 seconds; a battle that lasts longer is not won
UNITS_AT_ONCE = 8000
RESAMPLES = 1000


@dataclass(frozen=True)
class Outcome:
    """One row per battle."""

    won: Array
    start: Array  # (battle, side): value
    lost: Array
    actions: Array  # (battle, action): how often it was chosen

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

    @cached_property
    def resampled(self) -> Array:
        """Trade ratios of the bootstrap. Outcomes of one length get the same draws, so that they pair."""
        rng, count = np.random.default_rng(0), len(self.won)
        parts = np.array_split(range(RESAMPLES), min(1 + count // 1000, RESAMPLES))  # to bound the memory
        draws = (rng.integers(count, size=(len(part), count)) for part in parts)
        lost, killed = np.concatenate([self.lost.T.take(drawn, axis=1).sum(axis=2) for drawn in draws], axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            return killed / lost

    def edge_over(self, other: "Outcome") -> tuple[float, float] | None:
        """The interval of its trade ratio over that of another outcome of the same battles."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return interval(self.resampled / other.resampled)

    @property
    def win_interval(self) -> tuple[float, float]:
        return win_interval(int(self.won.sum()), len(self.won))


def fight_out(
    policy: Policy, scenarios: list[Scenario], seeds: list[int], noise: float = 0, longest: int = LONGEST_BATTLE
) -> Outcome:
    arena = Arena.start(scenarios, seeds, noise)
    start = arena.value_left()
    left, won, actions = start.copy(), np.zeros(len(arena), bool), np.zeros((len(arena), len(Action)), int)
    playing = np.arange(len(arena))
    for step in range(1, longest + 1):
        views = arena.views()
        decision = policy(views[0])
        actions[playing] += decision.counts
        arena.step(views, decision)
        if (over := ~arena.running | (step == longest)).any():
            left[playing], won[playing] = arena.value_left(), (arena.standing[:, 0] > 0) & (arena.standing[:, 1] == 0)
            playing, arena = playing[~over], arena.take(~over)
        if not len(playing):
            break
    return Outcome(won, start, start - left, actions)


def batches_of(battles: list[Scenario], most_units: int) -> Iterator[list[int]]:
    """A batch has one site and one enemy policy, and battles of like size, since it is padded to its largest."""
    sizes = [one.size for one in battles]
    kinds: dict[tuple[Site | Place, str], list[int]] = {}
    for index in np.argsort(sizes, kind="stable").tolist():
        one = battles[index]
        kinds.setdefault((one.opening.place if one.opening else one.site, one.enemy_policy), []).append(index)
    for indices in kinds.values():
        batch: list[int] = []
        for index in indices:
            if len(batch) * sizes[index] >= most_units:
                yield batch
                batch = []
            batch.append(index)
        yield batch


def evaluate(
    policy: Policy,
    suite: list[list[Scenario]],
    seed: int,
    jobs: int = 1,
    report: Callable[[int], object] = lambda _: None,
    play: Callable[[Policy, list[Scenario], list[int]], Outcome] = fight_out,
    most_units: int = UNITS_AT_ONCE,
) -> list[Outcome]:
    """One outcome per scenario, whatever the number of jobs. `report` is told how many more battles are over."""
    battles = [battle for scenario in suite for battle in scenario]
    seeds = np.random.default_rng(seed).integers(1 << 62, size=len(battles))
    batches, parts = list(batches_of(battles, most_units)), []
    tasks = (delayed(play)(policy, [battles[index] for index in batch], seeds[batch].tolist()) for batch in batches)
    for part in Parallel(jobs if len(batches) > 2 else 1, return_as="generator")(tasks):
        parts.append(part)
        report(len(part.won))
    whole = joined(parts)
    return [whole.take(rows) for rows in np.concatenate(batches).argsort().reshape(len(suite), -1)]
