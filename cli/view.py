"""sixfold view"""

import base64
import gzip
import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from cli.console import results
from combat.actions import ACTION_NAMES
from gamedata import traits
from gamedata.mistakes import Mistake
from gamedata.tables import Array
from gamedata.units import NEUTRALS, ROWS, TYPE_COUNT, TYPES, name_of
from maps.points import find_points
from maps.terrain import Terrain
from models.files import check_replaceable, write_atomically
from world.archive import find_matches
from world.match import Match

PARTS = files("cli") / "viewer"


def _columns(rows: Array) -> dict[str, list[Any]]:
    """JSON has no NaN, so an action that was not legal gets null."""
    columns = {}
    for name in rows.dtype.names or ():
        values = rows[name]
        if values.dtype.kind == "f":
            rounded = values.astype(float).round(3 if name in ("scores", "chance") else 1)
            values = np.where(np.isfinite(rounded), rounded.astype(object), np.array(None))
        columns[name] = values.tolist()
    return columns


def _type(kind: int) -> dict[str, Any]:
    facts, bits = TYPES[kind], int(TYPES["traits"][kind])
    return {
        "name": name_of(kind) if kind in ROWS or kind in NEUTRALS else "Unknown",
        "radius": round(float(facts["radius"]), 2) or 0.5,
        "size": [int(facts["width"]), int(facts["height"])],
        "base": int(facts["base"]),
        **{name: bool(bits & traits.BY_NAME[name]) for name in ("flying", "worker", "geyser")},
    }


def _points(match: Match) -> list[tuple[float, float]]:
    """A match file has no placement grid, so any walkable ground counts as buildable."""
    (rows, columns), stored = match.walkable.shape, match["resources"]
    resources = stored.astype([("type", "i4"), ("x", "f4"), ("y", "f4")])
    inside = (resources["x"] >= 0) & (resources["x"] < columns) & (resources["y"] >= 0) & (resources["y"] < rows)
    terrain = Terrain(match.walkable, match.walkable, match.height, (0, 0, columns, rows))
    return [point.position for point in find_points(terrain, resources[inside][:1000])]


def page(match: Match) -> str:
    """The game goes in as packed JSON, in base 64, so no name in it can become markup."""
    tables = {name: match[name] for name in ("resources", "timeline", "chances", "tracks", "fights", "decisions")}
    kinds = {kind for name in ("resources", "tracks", "decisions") for kind in np.unique(tables[name]["type"]).tolist()}
    game = {
        "about": asdict(match.about),
        "actions": ACTION_NAMES,
        "ground": (np.maximum(match.height, 1) * match.walkable).tolist(),
        "points": _points(match),
        "types": {kind: _type(kind % TYPE_COUNT) for kind in kinds},
        **{name: _columns(rows) for name, rows in tables.items()},
    }
    packed = base64.b64encode(gzip.compress(json.dumps(game, separators=(",", ":")).encode(), 6, mtime=0)).decode()
    html = (PARTS / "page.html").read_text("utf-8")
    for mark, name in (("/*style*/", "style.css"), ("/*script*/", "viewer.js")):
        html = html.replace(mark, (PARTS / name).read_text("utf-8"))
    return html.replace("/*game*/", packed)


def view(source: Path, out: Path | None) -> None:
    """Of a data folder, the newest game."""
    if source.is_dir() or not (source.exists() or source.suffix):
        if not (paths := find_matches(source) or sorted(source.glob("*.npz"))):
            raise Mistake(f"{source} has no match data; `sixfold play` and `sixfold ladder pull` make some")
        source = paths[-1]
    if source.suffix.casefold() == ".sc2replay":
        raise Mistake(f"{source} is for StarCraft II itself to play back; name Sixfold's recording of the game")
    match, out = Match.load(source), out or Path(f"{source.stem}.html")
    if not match.walkable.any():
        raise Mistake(f"the game in {source} ended before its first frame")
    check_replaceable(out, "a web page", ".html", ".htm")
    write_atomically(out, content := page(match).encode())
    results.print(f"Wrote {out} ({len(content) / 1e6:.1f} MB). Open it in a browser.")
