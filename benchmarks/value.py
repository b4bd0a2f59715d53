"""The value network on games and maps that it has not seen: `python -m benchmarks.value MAPS --games 300`.

The count is fitted on half of these games and judged on the other half, both ways round. Intervals resample games.
With `--matches DIR` it also checks the chances that the bot recorded in its own games.
"""

from argparse import ArgumentParser
from pathlib import Path
from timeit import timeit

import numpy as np
from joblib import Parallel, delayed

from cli.console import compile_engine, print_table
from gamedata.tables import Array, joined
from maps.practice import load_board
from training.intervals import interval
from training.strategy import forecasts
from training.strategy.games import play_for_value
from training.strategy.samples import Samples
from world.archive import Archive
from world.match import Match
from world.networks import shipped_value


def play(maps: list[Path], seed: int) -> Samples:
    return play_for_value([load_board(str(maps[seed % len(maps)]))], seed)


def mean_by_game(values: Array, games: Array, form: str) -> str:
    index = np.unique(games, return_inverse=True)[1]
    sums, counts = np.bincount(index, values), np.bincount(index)
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = interval(sums[draws].sum(axis=1) / counts[draws].sum(axis=1))
    return f"{values.mean():{form}} ({low:{form}} to {high:{form}})"


def print_calibration(title: str, chances: Array, won: Array, games: Array) -> None:
    bins = np.minimum(chances * 5, 4).astype(int)
    rows = [
        (
            f"{20 * one}-{20 * one + 20}%",
            among.sum(),
            f"{chances[among].mean():.0%}",
            mean_by_game(won[among], games[among], ".0%"),
        )
        for one in range(5)
        if (among := bins == one).any()
    ]
    print_table(
        f"{title}, in {len(set(games))} games on the practice engine", ["chance", "states", "mean", "won"], rows
    )


def judge(samples: Samples) -> None:
    value, won, games, half = shipped_value(), samples.labels, samples.games, samples.games % 2 == 0
    chances = np.array([value.win_chance(one) for one in samples.situations()])
    count = np.where(half, forecasts.by_count(samples, ~half), forecasts.by_count(samples, half))
    hits, errors = (
        [forecasts.hits(one, won) for one in (chances, count)],
        [(one - won) ** 2 for one in (chances, count)],
    )
    rows = []
    for index, stage in enumerate(forecasts.STAGES):
        among = forecasts.stages_of(samples.facts) == index
        right = (f"{one[among].mean():.0%}" for one in hits)
        gain = mean_by_game((hits[0] - hits[1])[among], games[among], "+.0%")
        brier = (f"{one[among].mean():.3f}" for one in errors)
        rows.append((stage, *right, gain, *brier, mean_by_game((errors[1] - errors[0])[among], games[among], "+.3f")))
    print_table("Names the winner", ["minutes", "network", "count", "gain", "Brier: network", "count", "gain"], rows)
    print_calibration("Between scripted players", chances, won, games)
    largest = max(samples.situations(), key=lambda one: len(one.pieces))
    print(f"{timeit(lambda: value.win_chance(largest), number=1000):.2f} ms a call with {len(largest.pieces)} units")


def judge_matches(folder: Path) -> None:
    matches = [
        one for one in map(Match.load, Archive(folder).match_paths()) if one.about.result in ("Victory", "Defeat")
    ]
    rows = [
        (chance, match.about.result == "Victory", number)
        for number, match in enumerate(matches)
        for chance in match["chances"]["chance"]
    ]
    print_calibration("As the bot recorded it", *np.array(rows).T)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("maps", type=Path)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--matches", type=Path)
    options = parser.parse_args()
    compile_engine()
    paths, seeds = sorted(options.maps.glob("*.zip")), range(options.seed, options.seed + options.games)
    if seeds:
        judge(joined(Parallel(-1)(delayed(play)(paths, seed) for seed in seeds)))
    if options.matches:
        judge_matches(options.matches)
