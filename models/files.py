"""Writes files so that a crash or a full disk leaves the old one whole, and reads arrays without running code."""

import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from gamedata.mistakes import Mistake
from gamedata.tables import Array

BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_DAMAGE = (*BROKEN_ZIP, LookupError, TypeError, OverflowError, MemoryError)
_UNIX, _PLAIN_FILE = 3, 0o100644 << 16


def check_writable(path: Path) -> None:
    """Refuses a hopeless path now, rather than after the work that was to be saved there."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir():
        raise Mistake(f"cannot write {path}: it is a folder")
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise Mistake(f"cannot write {path}: {folder} is not a writable folder")


def check_replaceable(path: Path, what: str, *endings: str) -> None:
    """A slip in the name of an output must not cost the user a file of another kind."""
    if path.is_file() and path.suffix.casefold() not in endings:
        raise Mistake(f"{path} exists and is not {what}, so it is not overwritten")


def write_atomically(path: Path, content: bytes) -> None:
    check_writable(path)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise Mistake(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, whenever and on whichever system."""
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()


def write_arrays(path: Path, arrays: Mapping[str, Any], packed: bool = False) -> None:
    content = BytesIO()
    (np.savez_compressed if packed else np.savez)(content, **arrays)
    write_atomically(path, content.getvalue())


@contextmanager
def open_arrays(path: Path, what: str, largest: int) -> Iterator[Mapping[str, Array]]:
    """An .npz that unpacks to at most `largest` bytes. Whatever goes wrong while it is read becomes a Mistake."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > largest:
                raise Mistake(f"{path} is too large for a {what}: it unpacks to over {largest >> 20} MB")
        with np.load(path, allow_pickle=False) as file:
            yield file
    except OSError as error:
        raise Mistake(f"cannot read the {what} {path}: {error.strerror}") from error
    except _DAMAGE as error:
        raise Mistake(f"{path} is not a {what}, or is damaged: {error}") from error
