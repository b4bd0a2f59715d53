"""Measures what each action is worth, by copying a battle and trying them all."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from combat.actions import Action, carry_out, options
from combat.features import as_matrix, features
from combat.policies import Chooser
from gamedata.tables import Array
from sim.battles import Battles
from training.arena import Arena, Site
from training.scenarios import draw


@dataclass(frozen=True)
class RolloutSettings:
    battles: int = 64  # per batch, and fewer of those above `large`
    large: float = 1500
    values: tuple[float, float] = (250, 4500)  # of our army
    odds: tuple[float, float] = (0.5, 1.5)  # the enemy's value over ours
    scripted_share: float = 0.25  # of opponents; the rest attack-move
    sites: tuple[str, ...] = ("open", "Terraces", "Longvale")
    longest: int = 90  # decisions in a battle
    sampled_share: float = 0.3  # of the decisions in contact
    exploration: float = 0.03  # the chance of a random action, so that recovering from one is learnt too
    hold: int = 7  # decisions for which the action tried is kept; an ability is cast once
    horizon: int = 21  # decisions played after it
    wounds: float = 0.5  # the share of its value that a nearly dead unit has lost
    units_at_once: int = 6000  # keeps a batch's arrays in the processor's cache


@dataclass(frozen=True)
class Samples:
    rows: Array  # (state, feature)
    advantages: Array  # (state, action): value killed minus lost, over the mean action's; NaN if illegal

    @staticmethod
    def join(parts: list["Samples"]) -> "Samples":
        return Samples(
            np.concatenate([part.rows for part in parts]), np.concatenate([part.advantages for part in parts])
        )


def collect(policy: Chooser, names: tuple[str, ...], settings: RolloutSettings, seed: int) -> Samples:
    """Plays one batch of random battles, and tries every legal action at some of their moments."""
    rng = np.random.default_rng(seed)
    value = np.exp(rng.uniform(*np.log(settings.values)))
    opponent = "scripted" if rng.random() < settings.scripted_share else "attack-move"
    count = ceil(settings.battles * min(settings.large / value, 1))
    scenarios = [draw(rng, value, settings.odds, opponent) for _ in range(count)]
    seeds = rng.integers(1 << 62, size=len(scenarios)).tolist()
    arena = Arena.start(scenarios, seeds, Site.named(str(rng.choice(settings.sites))))
    moments, rows, kinds, legal = _play(arena, policy, names, settings, rng)

    state, action = np.nonzero(legal)
    scores = np.full(legal.shape, np.nan)
    for batch in _batches(moments.standing[state], settings.units_at_once):
        states, actions = state[batch], action[batch]
        scores[states, actions] = _try(moments.take(states), policy, kinds[states], actions, settings)
    # The square root keeps large battles, where one group decides a smaller share, from counting for little.
    stakes = np.sqrt(moments.value_left().sum(axis=1, keepdims=True) * 10)
    return Samples(rows, np.clip((scores - np.nanmean(scores, axis=1, keepdims=True)) / stakes, -2, 2))


def _batches(sizes: Array, units_at_once: int) -> list[Array]:
    """Groups battles whose two armies are alike in size, since a batch is padded to its largest."""
    count = max(round(np.sqrt(sizes.sum() / units_at_once)), 1)
    by_enemy = np.array_split(sizes[:, 1].argsort(kind="stable"), count)
    batches = [one for part in by_enemy for one in np.array_split(part[sizes[part, 0].argsort(kind="stable")], count)]
    return [batch for batch in batches if len(batch)]


def _play(
    arena: Arena, policy: Chooser, names: tuple[str, ...], settings: RolloutSettings, rng: np.random.Generator
) -> tuple[Arena, Array, Array, Array]:
    """Copies of random moments, each with one group's features, type and legal actions."""
    moments, rows, kinds, legal = [], [], [], []
    for _ in range(settings.longest):
        views = arena.views()
        fight, choices = views[0], options(views[0])
        described = as_matrix(features(fight, choices), names)
        battle = np.flatnonzero(fight.in_contact.any(axis=1) & (rng.random(len(arena)) < settings.sampled_share))
        group = (rng.random(fight.in_contact.shape) * fight.in_contact).argmax(axis=1)[battle]
        moments.append(arena.battles.take(battle))
        rows.append(described[battle, group])
        kinds.append(fight.groups[0][battle, group])
        legal.append(choices.legal[battle, group])
        whim = (rng.random(choices.legal.shape) * choices.legal).argmax(axis=2)
        explores = fight.in_contact & (rng.random(whim.shape) < settings.exploration)
        arena.step(views, carry_out(fight, choices, np.where(explores, whim, policy.choose(fight, choices))))
        arena = arena.take(arena.running)
        if not len(arena):
            break
    return (
        replace(arena, battles=Battles.join(moments)),
        np.concatenate(rows),
        np.concatenate(kinds),
        np.concatenate(legal),
    )


def _try(arena: Arena, policy: Chooser, kinds: Array, actions: Array, settings: RolloutSettings) -> Array:
    """Our value left minus theirs, after one group in each battle takes an action and the policy plays on."""
    scores, playing = np.zeros(len(arena)), np.arange(len(arena))
    holds = np.where(np.isin(actions, (Action.FIRST_ABILITY, Action.SECOND_ABILITY)), 1, settings.hold)
    for decision in range(settings.hold + settings.horizon):
        views = arena.views()
        fight, choices = views[0], options(views[0])
        chosen = policy.choose(fight, choices)
        if decision < settings.hold:
            forced = (fight.groups[0] == kinds[playing, None]) & (decision < holds[playing, None])
            forced &= choices.legal[np.arange(len(arena)), :, actions[playing]]
            chosen = np.where(forced, actions[playing, None], chosen)
        arena.step(views, carry_out(fight, choices, chosen))
        scores[playing] = arena.value_left(settings.wounds) @ [1, -1]
        running = arena.running
        if not running.any():
            break
        if running.mean() < 0.9:
            playing, arena = playing[running], arena.take(running)
    return scores
