"""The data folder: one file a game in `matches`, and one a map in `maps`."""

import re
import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import TypeVar

from loguru import logger

from gamedata.mistakes import Mistake
from world.match import About, Match, has_fights, read_about

LARGEST = 100 << 20  # bytes, of all its match files
REMEMBERED = 200  # games against one opponent
# The paths that Sixfold gives to what it keeps.
OWN_PATH = re.compile(r"matches/\d{8}-\d{6}-[0-9a-f]{8}-[0-9a-f]{8}\.npz|maps/[A-Za-z0-9]{0,60}-[0-9a-f]{8}\.zip")
T = TypeVar("T")


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


@dataclass(frozen=True)
class Archive:
    folder: Path
    largest: int = LARGEST

    def new_match_path(self, started: datetime, opponent: str) -> Path:
        """Names sort by time. An opponent's id may be any text, so only its checksum is used."""
        stamp = f"{started:%Y%m%d-%H%M%S}-{_digest(opponent)}-{started.microsecond:05x}{secrets.token_hex(2)[:3]}"
        return self.folder / "matches" / f"{stamp}.npz"

    def map_path(self, name: str) -> Path:
        return self.folder / "maps" / f"{re.sub('[^A-Za-z0-9]', '', name)[:60]}-{_digest(name)}.zip"

    def match_paths(self, pattern: str = "*") -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob(f"matches/{pattern}.npz"))

    def history(self, opponent: str) -> list[About]:
        """The last games against this opponent, oldest first."""
        games = readable(self.match_paths(f"*-{_digest(opponent)}-*")[-REMEMBERED:], read_about)
        return [about for about in games if about.opponent == opponent]

    def make_room(self) -> None:
        """The oldest games lose their fights first, and only then their records. What cannot be read is left alone."""
        sizes = {}
        for path in self.match_paths():
            with suppress(OSError):  # another game may be making room too
                sizes[path] = path.stat().st_size
        excess = sum(sizes.values()) - self.largest
        older = [path for path in sizes if OWN_PATH.fullmatch(f"matches/{path.name}")][:-1]
        for shrink, path in product((_drop_fights, _drop_match), older):
            if excess <= 0:
                return
            with suppress(Mistake, OSError):
                size = shrink(path)
                excess, sizes[path] = excess - sizes[path] + size, size


def find_matches(source: Path) -> list[Path]:
    """Oldest first: of a data folder, of its `matches` folder, or one match file."""
    if source.is_file():
        return [source] * (source.suffix.casefold() == ".npz")
    inside = source.resolve().name == "matches"
    return Archive(source).match_paths() or Archive(source.resolve().parent).match_paths() * inside


def _drop_fights(path: Path) -> int:
    if has_fights(path):
        Match.load(path).without_fights().save(path)
    return path.stat().st_size


def _drop_match(path: Path) -> int:
    read_about(path)
    path.unlink()
    return 0


def readable(paths: Iterable[Path], read: Callable[[Path], T]) -> Iterator[T]:
    """One damaged file does not make the others useless."""
    for path in paths:
        try:
            yield read(path)
        except Mistake as mistake:
            logger.warning("{}; skipping it", mistake)
