"""Plays games in rounds, and keeps each round in the run's folder so that a stopped run loses little."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from itertools import count

import numpy as np
from joblib import Parallel, delayed

from gamedata.tables import joined
from training.checkpoint import Checkpoint
from training.strategy.samples import Samples

MAPS = ("Terraces", "Longvale", "Terraces", "Longvale", "Sandbox")  # the small one is least like the ladder's


def seeds_of(seed: int, number: int, games: int) -> list[int]:
    return np.random.default_rng([seed, number]).integers(1 << 62, size=games).tolist()


def gather(
    play: Callable[[int], Samples], games: int, seed: int, checkpoint: Checkpoint, parallel: Parallel
) -> Iterator[Samples]:
    """Round after round of so many `games`, without end. Those that were saved are not played again."""
    for number in count():
        if not checkpoint.path(part := f"round-{number}").exists():
            samples = joined(list(parallel(delayed(partial(play, one))() for one in seeds_of(seed, number, games))))
            checkpoint.save(part, {field.name: getattr(samples, field.name) for field in fields(samples)})
        yield Samples(**checkpoint.load(part))
