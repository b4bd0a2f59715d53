"""The options that several commands share."""

import os
import secrets
from pathlib import Path
from typing import Annotated

from typer import Option

CORES = os.cpu_count() or 1
LAST_SEED = 2**32 - 1
POLICIES = "learned, search, attack-move, thesis, scripted, or a model file."
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Jobs = Annotated[int, Option(min=1, max=256, help="Processes to use.")]
Seed = Annotated[int, Option(min=0, max=LAST_SEED, help="The same seed gives the same result.")]
EnemyRace = Annotated[str, Option(help="terran, protoss, zerg or random.")]
EnemyBuild = Annotated[str, Option(help="rush, timing, power, macro, air or random.")]
Realtime = Annotated[bool, Option("--realtime", help="Play at the speed of a human game.")]
GameSeed = Annotated[int | None, Option(min=0, max=LAST_SEED, help="Of the first game. Random unless given.")]
DataDir = Annotated[Path | None, Option(help="Where to keep match data; in your user data folder unless given.")]


def rolled(seed: int | None) -> int:
    return secrets.randbelow(1_000_000) if seed is None else seed


def data_folder(given: Path | None, *within: str) -> Path:
    from platformdirs import user_data_path

    default = os.environ.get("SIXFOLD_DATA") or user_data_path("sixfold", appauthor=False)
    return (given or Path(default, *within)).expanduser()
