"""Whether a retrained model is better than the one that it began as."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from combat.policies import Policy
from gamedata.tables import joined
from training.evaluation import RESAMPLES, Outcome, evaluate
from training.intervals import interval
from training.logged import LoggedFight
from training.scenarios import Scenario, load_suite

BATTLES = 600  # about, in each comparison
MOST_REPEATS = 20
LEAST_EDGE = 0.93  # on the standard suite, on which a model that is as good varies by about 5%


@dataclass(frozen=True)
class Comparison:
    old: Outcome
    new: Outcome

    @property
    def edge(self) -> float:
        """The new trade ratio over the old."""
        (old_lost, old_killed), (lost, killed) = (np.maximum(one.lost.sum(axis=0), 1) for one in (self.old, self.new))
        return float(killed / lost / (old_killed / old_lost))

    @cached_property
    def gain(self) -> tuple[float, float, float]:
        """In value killed less value lost, a battle, with its 95% interval. A ratio would favour never fighting."""
        gains = (self.new.lost - self.old.lost) @ [-1, 1]
        draws = np.random.default_rng(0).choice(gains, (RESAMPLES, len(gains))).mean(axis=1)
        low, high = interval(draws) or (0, 0)
        return float(gains.mean()), low, high


@dataclass(frozen=True)
class Verdict:
    aside: Comparison
    standard: Comparison

    @property
    def objection(self) -> str:
        """Empty if the new model is to be recommended."""
        if self.aside.gain[1] <= 0:
            return "it is not clearly better in the fights that were kept aside"
        return "it is worse on the standard suite" if self.standard.edge < LEAST_EDGE else ""


def _pooled(outcomes: list[Outcome]) -> Outcome:
    """One row per fight, since its repeats say little more about other fights than one battle does."""
    rows = ([column.mean(axis=0, keepdims=True) for column in vars(one).values()] for one in outcomes)
    return joined([Outcome(*row) for row in rows])


def judge(old: Policy, new: Policy, aside: list[LoggedFight], seed: int, jobs: int) -> Verdict:
    repeats = int(np.clip(BATTLES // len(aside), 2, MOST_REPEATS))
    logged: list[list[Scenario]] = [[fight.scenario()] * repeats for fight in aside[:BATTLES]]
    standard = load_suite("standard", MOST_REPEATS, seed)
    return Verdict(
        Comparison(*(_pooled(evaluate(policy, logged, seed, jobs)) for policy in (old, new))),
        Comparison(*(joined(evaluate(policy, standard, seed, jobs)) for policy in (old, new))),
    )
