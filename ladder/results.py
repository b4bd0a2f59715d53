"""The ladder's results for one bot, and the file that keeps them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from gamedata.mistakes import Mistake

FORMAT = 1
FILE = "results.json"
LARGEST_FILE = 64 << 20  # bytes
RESULTS = {"win": "Victory", "loss": "Defeat", "tie": "Tie"}


@dataclass(frozen=True)
class Result:
    match: int
    result: str  # Victory, Defeat or Tie; or None, for a match that did not count
    cause: str
    opponent: str
    loops: int
    elo_change: int
    step_ms: float


def read_results(folder: Path, bot: int) -> dict[int, Result]:
    """By match."""
    path = folder / FILE
    if not path.exists():
        return {}
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"it is over {LARGEST_FILE >> 20} MB")
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError(f"it has format {stored['format']}, and this release reads format {FORMAT}")
        if stored["bot"] != bot:
            raise ValueError(f"it holds the results of bot {stored['bot']}; give this one its own --data-dir")
        return {int(row["match"]): Result(**row) for row in stored["results"]}
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise Mistake(f"cannot use {path}: {error}") from error


def written(results: dict[int, Result], bot: int) -> bytes:
    rows = [asdict(results[match]) for match in sorted(results)]
    return json.dumps({"format": FORMAT, "bot": bot, "results": rows}, indent=1).encode()
