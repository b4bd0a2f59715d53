"""The file that holds one game: an .npz without pickle. Ids differ between releases, so it carries their names."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from gamedata.mistakes import Mistake
from gamedata.names import match_names
from gamedata.tables import Array
from maps.board import LARGEST_SIDE
from models.files import open_arrays, write_arrays

FORMAT = 1
LARGEST_FILE = 128 << 20  # bytes, unpacked; the longest game comes to a quarter of that
UNFINISHED = "Unfinished"
OURS, THEIRS = 0, 1


def _record(**names: str) -> np.dtype:
    return np.dtype([(name, kind) for kind, listed in names.items() for name in listed.split()])


TABLES = {
    "resources": _record(u2="type", f2="x y"),
    "upgrades": _record(u4="loop", u2="upgrade"),  # ours
    # Values are minerals plus gas; `enemy_army` is what the bot knew of.
    "timeline": _record(u4="loop", f4="minerals gas supply cap workers bases army enemy_army killed lost"),
    "chances": _record(u4="loop", f4="chance"),  # of winning, by the value network
    # Every unit in sight, now and then. `health` is a percentage.
    "tracks": _record(u4="loop tag", u2="type", f2="x y", u1="side health"),
    "fights": _record(u4="fight first_loop last_loop", f4="x y killed lost on_creep"),
    "states": _record(
        u4="fight loop tag",
        u2="type",
        f2="x y facing life shield energy cooldown",
        u1="side hidden attack_level armor_level",
    ),
    # One row for each group in contact. `scores` are its Q-values, and NaN for an action that was not legal.
    "decisions": np.dtype(
        [*_record(u4="fight loop", u2="type count", f2="x y", i1="action").descr, ("scores", "f4", 6)]
    ),
    "deaths": _record(u4="fight loop tag", u2="type", u1="side"),
}
BULKY = ("tracks", "fights", "states", "decisions", "deaths")  # dropped when the data folder is full
_IDS: dict[str, type[Enum]] = {"type": UnitTypeId, "upgrade": UpgradeId}


@dataclass(frozen=True)
class About:
    engine: str = ""  # sim, sc2, or ladder for whatever game a ladder's runner has started
    build: int = 0
    started: str = ""  # UTC, in ISO 8601
    opponent: str = ""  # the ladder's id, or the level or bot that was named
    opponent_name: str = ""
    race: str = ""
    enemy_race: str = ""
    map: str = ""
    plan: str = ""
    model: str = ""
    result: str = UNFINISHED  # or Victory, Defeat or Tie
    loops: int = 0
    errors: int = 0
    first_error: str = ""


@dataclass(frozen=True, eq=False)
class Match:
    about: About
    walkable: Array = field(default_factory=lambda: np.zeros((0, 0), bool))
    height: Array = field(default_factory=lambda: np.zeros((0, 0), np.uint8))
    tables: Mapping[str, Array] = field(default_factory=dict)

    def __getitem__(self, table: str) -> Array:
        return self.tables.get(table, np.zeros(0, TABLES[table]))

    def without_fights(self) -> "Match":
        return replace(self, tables={name: rows for name, rows in self.tables.items() if name not in BULKY})

    def save(self, path: Path) -> None:
        names = {
            column: {one: ids(one).name for rows in _having(self.tables, column) for one in np.unique(rows).tolist()}
            for column, ids in _IDS.items()
        }
        # Column by column, which packs to half the size.
        columns = {
            f"{table}.{column}": rows[column]
            for table, rows in self.tables.items()
            for column in rows.dtype.names or ()
            if len(rows)
        }
        texts = {"about": json.dumps(asdict(self.about)).encode(), "names": json.dumps(names).encode()}
        grids = {"walkable": self.walkable, "height": self.height}
        write_arrays(path, {"format": FORMAT, **texts, **grids, **columns}, packed=True)

    @classmethod
    def load(cls, path: Path) -> "Match":
        """A type or upgrade that this release does not know reads as 0."""
        with open_arrays(path, "match file", LARGEST_FILE) as file:
            about, names = _about(file, path), json.loads(file["names"].item())
            walkable, height = file["walkable"].astype(bool), file["height"].astype(np.uint8)
            if walkable.shape != height.shape or walkable.ndim != 2 or max(walkable.shape) > LARGEST_SIDE:
                raise ValueError("its grids do not match")
            tables = {name: _table(file, name) for name in TABLES if f"{name}.{_columns(name)[0]}" in file}
            for column, ids in _IDS.items():
                known = match_names(ids, ((int(one), str(name)) for one, name in dict(names[column]).items()))
                today = np.zeros(1 << 16, np.uint16)
                today[list(known)] = list(known.values())
                for stored in _having(tables, column):
                    stored[:] = today[stored]
        return cls(about, walkable, height, tables)


def read_about(path: Path) -> About:
    """Without unpacking the rest."""
    with open_arrays(path, "match file", LARGEST_FILE) as file:
        return _about(file, path)


def has_fights(path: Path) -> bool:
    with open_arrays(path, "match file", LARGEST_FILE) as file:
        return any(name.partition(".")[0] in BULKY for name in file)


def _about(file: Mapping[str, Array], path: Path) -> About:
    if (version := int(file["format"])) != FORMAT:
        raise Mistake(f"the match file {path} has format {version}; this release reads format {FORMAT}")
    told: dict[str, Any] = dict(json.loads(file["about"].item()))
    return About(**{name: type(blank)(told[name]) for name, blank in vars(About()).items()})


def _columns(table: str) -> tuple[str, ...]:
    return TABLES[table].names or ()


def _table(file: Mapping[str, Array], name: str) -> Array:
    columns = {column: file[f"{name}.{column}"] for column in _columns(name)}
    rows = np.zeros(min(map(len, columns.values())), TABLES[name])
    for column, values in columns.items():
        rows[column] = values
    return rows


def _having(tables: Mapping[str, Array], column: str) -> Iterable[Array]:
    return (rows[column] for name, rows in tables.items() if column in _columns(name))
