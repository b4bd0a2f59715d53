"""Plays a batch of drawn battles, and puts some of their moments on trial."""

from dataclasses import dataclass, field, replace
from math import ceil

import numpy as np

from combat.actions import best_legal
from combat.chooser import Chooser
from combat.policies import BASELINES, QValues
from gamedata.tables import Array, joined
from gamedata.units import RACES
from models.qmodel import QModel
from training.arena import Arena
from training.rollout import trials
from training.rollout.outlook import Player
from training.rollout.trials import Plans, TrialSettings
from training.scenarios import Scenario, draw, draw_field


@dataclass(frozen=True)
class RolloutSettings:
    races: tuple[str, ...] = tuple(RACES)  # ours
    supply_at_once: int = 900  # of our side, over a batch of battles
    most_battles: int = 100
    supplies: tuple[float, float, float] = (3, 24, 100)  # the least, the likeliest and the most
    odds: tuple[float, float] = (0.8, 1.4)  # the enemy's value over ours
    opponents: tuple[float, float, float] = (0.6, 0.25, 0.15)  # the shares of attack-move, scripted and earlier models
    noise: float = 0.1
    longest: int = 90  # decisions in a battle
    lull: int = 12  # decisions without harm, over which trials thin out; after twice as many the battle is left
    sampled_share: float = 0.22  # of the decisions in contact
    exploration: float = 0.02  # the chance of a random action, so that recovering from one is learnt too
    trace: float = 0.9  # the lambda of the critic's returns
    trials: TrialSettings = field(default_factory=TrialSettings)


@dataclass(frozen=True)
class Samples:
    """A trial is one moment, played on in several branches."""

    rows: Array  # (trial, group, feature)
    weights: Array  # (trial, group): how much of the outcome is put down to it; 0 for no group
    actions: Array  # (trial, group, branch)
    scores: Array  # (trial, branch): value killed minus lost, over the mean branch's
    states: Array  # (n, input), for the critic
    returns: Array  # (n, 1)

    def without_states(self) -> "Samples":
        return replace(self, states=self.states[:0].copy(), returns=self.returns[:0].copy())


def collect(player: Player, rival: QModel, settings: RolloutSettings, seed: int) -> Samples:
    """`rival` is an earlier model, which may be drawn as the opponent."""
    rng = np.random.default_rng(seed)
    return explore(draw_battles(settings, rng), player, rival, settings, rng)


def explore(
    scenarios: list[Scenario], player: Player, rival: QModel, settings: RolloutSettings, rng: np.random.Generator
) -> Samples:
    moments, plans, states, returns = _play(_deal(scenarios, rival, settings, rng), player, settings, rng)
    scores, more_states, more_returns = trials.run(moments, plans, player, settings.trials)
    return Samples(
        plans.rows.astype(np.float16),
        np.sqrt(plans.shares, dtype=np.float32),
        plans.actions,
        scores.astype(np.float32),
        np.concatenate([states, *more_states]).astype(np.float16),
        np.concatenate([returns, *more_returns]).astype(np.float16),
    )


def rehearse(scenarios: list[Scenario], player: Player, settings: RolloutSettings, rng: np.random.Generator) -> Array:
    """Some feature rows of these battles, with no trials."""
    plans = _play(_deal(scenarios, player.model, settings, rng), player, settings, rng)[1]
    return plans.rows[plans.shares > 0].astype(np.float16)


def draw_battles(settings: RolloutSettings, rng: np.random.Generator) -> list[Scenario]:
    """Those of a batch share their ground and their size."""
    ground, supply, scenarios = draw_field(rng), np.exp(rng.triangular(*np.log(settings.supplies))), []
    for _ in range(min(ceil(settings.supply_at_once / supply), settings.most_battles)):
        races = str(rng.choice(settings.races)), str(rng.choice(list(RACES)))
        scenarios.append(draw(rng, races, supply, settings.odds, ground))
    return scenarios


def _deal(scenarios: list[Scenario], rival: QModel, settings: RolloutSettings, rng: np.random.Generator) -> Arena:
    """The battles of a batch share their opponent and their engine's errors."""
    arena = Arena.start(scenarios, rng.integers(1 << 62, size=len(scenarios)).tolist(), settings.noise)
    opponents = BASELINES["attack-move"], BASELINES["scripted"], Chooser(QValues(rival))
    return replace(arena, opponent=opponents[rng.choice(len(opponents), p=settings.opponents)])


def _play(
    arena: Arena, player: Player, settings: RolloutSettings, rng: np.random.Generator
) -> tuple[Arena, Plans, Array, Array]:
    """Copies of random moments with the trials to make there, and the critic's states with their returns."""
    playing, quiet, wounds = np.arange(len(arena)), np.zeros(len(arena)), settings.trials.wounds
    gains, hopes, stakes = np.zeros((3, settings.longest + 1, len(arena)))
    moments, plans, states, left = [], [], [], arena.value_left(wounds)
    for step in range(settings.longest + 1):
        moment = player.look(arena)
        states.append(moment.describe(left))
        stakes[step, playing], hopes[step, playing] = left.sum(axis=1), player.foresee(states[-1], left)
        chosen, contact, legal = player.choose(moment), moment.fight.in_contact.any(axis=1), moment.choices.legal
        luck = rng.random(len(arena)) * (1 + quiet / settings.lull) ** 2
        sampled = np.flatnonzero(contact & (luck < settings.sampled_share))
        moments.append(arena.take(sampled))
        plans.append(trials.plan(moment, chosen, sampled, settings.trials, rng))
        whim = best_legal(legal, rng.random(legal.shape))
        moment.play(np.where(rng.random(whim.shape) < settings.exploration, whim, chosen))

        change = arena.value_left(wounds) - left
        gains[step, playing], left = change @ [1, -1], left + change
        quiet = np.where((change < -0.5).any(axis=1), 0, quiet + np.where(contact, 1, 0.3))
        # A battle that is left unfinished is worth what the critic hoped of it.
        cut = arena.running & ((quiet > 2 * settings.lull) | (step == settings.longest))
        gains[step, playing[cut]] = hopes[step, playing[cut]]
        if not (keep := arena.running & ~cut).all():
            arena, playing, quiet, left = arena.take(keep), playing[keep], quiet[keep], left[keep]
        if not len(arena):
            break
    returns = _returns(gains, hopes, settings)[stakes > 0] / stakes[stakes > 0]
    kept = rng.random(len(returns)) < 0.5
    return Arena.join(moments), joined(plans), np.concatenate(states)[kept], returns[kept, None]


def _returns(gains: Array, hopes: Array, settings: RolloutSettings) -> Array:
    """TD(lambda), over (decision, battle)."""
    returns, ahead = gains.copy(), np.zeros(gains.shape[1])
    for step in reversed(range(len(gains))):
        returns[step] += settings.trials.discount * ahead
        ahead = settings.trace * returns[step] + (1 - settings.trace) * hopes[step]
    return returns
