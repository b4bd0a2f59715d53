"""Situations with their labels, as flat arrays that are cheap to send and to save."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gamedata.tables import Array
from world.situation import FACTS, PIECE, Situation


@dataclass(frozen=True)
class Samples:
    pieces: Array  # of all the situations, end to end
    sizes: Array  # how many of them each has
    facts: Array
    labels: Array
    games: Array  # the seed of the game that each is from

    @classmethod
    def of(cls, situations: Sequence[Situation], labels: Array, game: int) -> "Samples":
        pieces = np.concatenate([np.zeros(0, PIECE), *(one.pieces for one in situations)])
        sizes, facts = [len(one.pieces) for one in situations], [one.facts for one in situations]
        return cls(pieces, np.array(sizes, int), np.array(facts, FACTS), labels, np.full(len(situations), game))

    def __len__(self) -> int:
        return len(self.sizes)

    def situations(self) -> Iterator[Situation]:
        return map(Situation, np.split(self.pieces, self.sizes.cumsum()[:-1]), self.facts)
