"""The games that the value network learns from: two scripted players, who both choose at random."""

from collections.abc import Sequence

import numpy as np

from gamedata.choices import CHOICE_LOOPS, COURSES, OPENINGS, Choice
from maps.board import Board
from training.strategy.duel import Duel
from training.strategy.samples import Samples

SAMPLE_LOOPS = CHOICE_LOOPS * 2 // 7  # 29 seconds


def start(boards: Sequence[Board], seed: int) -> tuple[Duel, np.random.Generator]:
    rng = np.random.default_rng([seed, 1])
    return Duel(boards[int(rng.integers(len(boards)))], seed), rng


class Gambler:
    """Chooses at random. Each has its own leanings, so that rushers and turtles both turn up."""

    def __init__(self, opening: int, rng: np.random.Generator) -> None:
        self.rng, self.opening, self.leanings = rng, OPENINGS[opening], rng.dirichlet(np.full(len(COURSES), 3))

    def choose(self, loop: int) -> Choice:
        return COURSES[self.rng.choice(len(COURSES), p=self.leanings)] if loop else self.opening


def gamblers(rng: np.random.Generator) -> list[Gambler]:
    return [Gambler(opening, rng) for opening in rng.integers(len(OPENINGS), size=2)]


def play_for_value(boards: Sequence[Board], seed: int) -> Samples:
    """What each side knew at the same moments, side 0 first, with whether it won. A tie teaches nothing."""
    duel, rng = start(boards, seed)
    players, situations, sample_at = gamblers(rng), [], int(rng.integers(SAMPLE_LOOPS))
    duel.choose(*(player.choose(duel.game.loop) for player in players))
    while duel.result is None:
        choose_at = duel.next_choice
        duel.play(min(choose_at, sample_at))
        if duel.game.loop >= sample_at:
            situations += [duel.situation(0), duel.situation(1)]
            sample_at += SAMPLE_LOOPS
        if duel.game.loop >= choose_at:
            duel.choose(*(player.choose(duel.game.loop) for player in players))
    situations *= duel.result != 0.5
    return Samples.of(situations, np.tile([duel.result, 1 - duel.result], len(situations) // 2), seed)
