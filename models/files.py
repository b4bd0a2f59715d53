"""Writes files so that a crash or a full disk leaves the old one whole."""

import os
from pathlib import Path

from gamedata.mistakes import Mistake


def check_writable(path: Path) -> None:
    """Refuses a hopeless path now, rather than after the work that was to be saved there."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir():
        raise Mistake(f"cannot write {path}: it is a folder")
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise Mistake(f"cannot write {path}: {folder} is not a writable folder")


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
        partial.unlink(missing_ok=True)
