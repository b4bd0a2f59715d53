"""A bot as the ladder takes it: a folder or a zip with a `run.py`."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from gamedata.mistakes import Mistake
from models.files import BROKEN_ZIP

ENTRY = "run.py"
LARGEST_UNPACKED, MOST_FILES = 2 << 30, 100_000
_BROKEN = (OSError, *BROKEN_ZIP)


@dataclass(frozen=True)
class Package:
    path: Path
    inner: str = ""  # the folder within a zip that has the entry

    @classmethod
    def find(cls, path: Path) -> "Package":
        path = path.resolve()
        folder = path.parent if path.name == ENTRY and path.is_file() else path
        if folder.is_dir():
            if not (folder / ENTRY).is_file():
                raise Mistake(f"the folder {folder} has no {ENTRY}")
            return cls(folder)
        try:
            with zipfile.ZipFile(path) as archive:
                entries = archive.infolist()
        except _BROKEN as error:
            raise Mistake(f"cannot read the bot {path}: {error}") from error
        if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > LARGEST_UNPACKED:
            raise Mistake(f"{path} is too large for a bot: over {MOST_FILES:,} files or {LARGEST_UNPACKED >> 30} GB")
        # People who zip a folder get its name in front of each file.
        names = (PurePosixPath(entry.filename) for entry in entries)
        folders = {name.parent.name for name in names if name.name == ENTRY and len(name.parts) <= 2} - {".."}
        if "" not in folders and len(folders) != 1:
            raise Mistake(f"the zip {path} must have one {ENTRY} at its top")
        return cls(path, min(folders))

    @contextmanager
    def unpacked(self) -> Iterator[Path]:
        """A folder is used where it is, so that the bot keeps its `data`."""
        if self.path.is_dir():
            yield self.path
            return
        with TemporaryDirectory(prefix="sixfold-", ignore_cleanup_errors=True) as folder:
            try:
                with zipfile.ZipFile(self.path) as archive:
                    archive.extractall(folder)
            except _BROKEN as error:
                raise Mistake(f"cannot unpack the bot {self.path}: {error}") from error
            yield Path(folder) / self.inner
