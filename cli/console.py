"""Results go to standard output; logs, notes and progress to standard error. Text is never read as markup."""

import json
import shlex
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from gamedata.mistakes import printable

results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
notes = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def quoted(path: Path) -> str:
    """For a command that is suggested."""
    return subprocess.list2cmdline([path]) if sys.platform == "win32" else shlex.quote(str(path))


def print_table(title: str, columns: list[str], rows: Iterable[Iterable[object]], labels: int = 1) -> None:
    """The first columns are `labels`, and the rest figures."""
    table = Table(box=None, header_style="bold", pad_edge=False)
    for index, column in enumerate(columns):
        table.add_column(column, justify="right" if index >= labels else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    results.print(title, style="bold")
    results.print(table, "", soft_wrap=False)


def progress() -> Progress:
    """A bar on a terminal, and nothing elsewhere."""
    columns = (BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    return Progress(*columns, console=notes, transient=True, redirect_stdout=False, disable=not notes.is_terminal)


def _log(line: str) -> None:
    """A progress bar replaces `sys.stderr` while it shows."""
    sys.stderr.write(line)


def start_logging(level: str = "INFO") -> None:
    """In each process."""
    from loguru import logger

    logger.remove()
    logger.add(_log, level=level, format="{level}: {message}", diagnose=False, backtrace=False)
    logger.disable("sc2")


def compile_engine() -> None:
    """Once, before any worker process would do it for itself."""
    from sim import jit
    from sim.warm_up import warm_up

    if not jit.is_compiled():
        notes.print("Compiling the practice engine. This takes under a minute, on the first run only.")
        warm_up()
