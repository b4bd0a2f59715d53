"""Play, retrain, and play fresh games with both models: `python -m benchmarks.ladder_loop FOLDER`.

It runs a user's commands, with marines against CheatInsane's Terran, which the shipped model handles badly.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from cli.evaluate import span
from training.intervals import interval

PLAY = ["play", "--plan", str(Path(__file__).with_name("marines.txt")), "--vs", "CheatInsane", "--enemy-race", "terran"]
PLAY += ["--engine", "sim", "--minutes", "9", "--jobs", "2", "--json"]
GAMES, ROUNDS = 20, 25


def sixfold(*words: object) -> str:
    command = [sys.executable, "-c", "from cli.main import main; main()", *map(str, words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def fresh_games(policy: object, folder: Path) -> np.ndarray:
    """For each: value killed, value lost, and whether it was won."""
    lines = sixfold(*PLAY, "--games", GAMES, "--seed", 5000, "--policy", policy, "--data-dir", folder).splitlines()
    games = np.array(
        [(one["killed_value"], one["lost_value"], one["result"] == "Victory") for one in map(json.loads, lines)]
    )
    killed, lost, won = games.sum(axis=0)
    print(f"{policy}: killed {killed / GAMES:.0f} and lost {lost / GAMES:.0f} a game; won {won:.0f}", flush=True)
    return games


def main(folder: Path) -> None:
    logged, model = folder / "logged", folder / "retrained.npz"
    sixfold(*PLAY, "--games", GAMES, "--seed", 4000, "--data-dir", logged)
    print(
        sixfold("eval", "--scenarios", logged),
        sixfold("train", "--from", logged, "--rounds", ROUNDS, "--out", model),
        flush=True,
    )
    old, new = fresh_games("learned", folder / "old"), fresh_games(model, folder / "new")
    draws = np.random.default_rng(0).integers(GAMES, size=(2, 2000, GAMES))
    draws[:, 0] = np.arange(GAMES)
    after, before = (
        games[some, 0].sum(axis=1) / games[some, 1].sum(axis=1) for games, some in zip((new, old), draws, strict=True)
    )
    edges = after / before
    print(f"On the practice engine the new model trades {edges[0]:.2f}x{span(interval(edges[1:]))}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
