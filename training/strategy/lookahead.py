"""The search that the strategy network imitates: copy the game, play each choice on, and ask the value network."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, softmax

from gamedata.choices import COURSES, OPENINGS, Choice
from gamedata.tables import Array
from maps.board import Board
from training.strategy.duel import Duel
from training.strategy.games import gamblers, start
from training.strategy.samples import Samples
from world.networks import Network

OPENING_LOOKS = 2  # the choices that are played after an opening before it is judged
EXPLORING = 0.3  # how often a game goes on with a choice at random, so that the network meets bad positions too
SOFTNESS = 0.1  # of the labels, in chances of winning; one look-ahead is too noisy to trust its best alone


def judge(duel: Duel, value: Network) -> float:
    """Side 0's chance. Each side is asked, so that seeing bad news does not count as losing."""
    if duel.result is not None:
        return duel.result
    ours, theirs = (value.logits(duel.situation(side)) @ [1, -1] for side in (0, 1))
    return float(expit((ours - theirs) / 2))


def look_ahead(duel: Duel, reply: Choice, value: Network, rng: np.random.Generator) -> tuple[Array, list[Duel]]:
    """The chance after each of side 0's choices, and the games as they are at the next choice."""
    later = rng.integers(len(COURSES), size=(OPENING_LOOKS * (duel.choices is OPENINGS), 2))
    chances, branches = [], []
    for choice in duel.choices:
        branches.append(branch := duel.copy())
        branch.play_on(choice, reply)
        further = branch.copy() if len(later) else branch
        for ours, theirs in later:
            further.play_on(COURSES[ours], COURSES[theirs])
        chances.append(judge(further, value))
    return np.array(chances), branches


def play_for_strategy(boards: Sequence[Board], value: Network, seed: int) -> Samples:
    """What side 0 knew at each choice, with its chance after each that was on offer, and NaN for the others."""
    duel, rng = start(boards, seed)
    opponent, situations, labels = gamblers(rng)[1], [], []
    while duel.result is None:
        situations.append(duel.situation(0))
        chances, branches = look_ahead(duel, opponent.choose(duel.game.loop), value, rng)
        labels.append(np.full(len(Choice), np.nan))
        labels[-1][list(duel.choices)] = chances
        duel = branches[rng.integers(len(branches)) if rng.random() < EXPLORING else chances.argmax()]
        if abs(chances - 0.5).min() > 0.45:  # no choice matters any more
            break
    return Samples.of(situations, np.array(labels), seed)


def targets_of(chances: Array) -> Array:
    return softmax(np.nan_to_num(chances, nan=-np.inf) / SOFTNESS, axis=1) + 0 * chances
