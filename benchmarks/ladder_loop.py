"""Play, retrain, and play fresh games with both models: `python -m benchmarks.ladder_loop FOLDER`.

It runs the commands that a user would, with zerglings against VeryHard's Terran, which the shipped model handles badly.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from cli.evaluate import span
from training.intervals import interval

PLAY = ["play", "--plan", str(Path(__file__).with_name("zerglings.txt")), "--vs", "VeryHard", "--enemy-race", "terran"]
PLAY += ["--engine", "sim", "--minutes", "10", "--jobs", "2", "--json"]
GAMES, ROUNDS = 24, 30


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
    print(f"{policy}: killed / lost {killed / lost:.2f}, won {won:.0f} of {len(games)}", flush=True)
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
    draws = np.vstack([np.arange(GAMES), np.random.default_rng(0).integers(GAMES, size=(2000, GAMES))])
    before, after = (games[draws, 0].sum(axis=1) / games[draws, 1].sum(axis=1) for games in (old, new))
    print(
        f"On the practice engine the new one trades {after[0] / before[0]:.2f}x{span(interval((after / before)[1:]))}."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
