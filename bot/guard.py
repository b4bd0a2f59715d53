"""Keeps one part's fault from costing the game."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from time import monotonic

from loguru import logger
from sc2.protocol import ConnectionAlreadyClosedError, ProtocolError

from gamedata.tables import clock

Duty = Callable[[], Awaitable[object] | object]
LONGEST_DUTY = 4  # seconds; the ladder allows 30 for a whole step
BENCH_LOOPS = 672  # for which a duty that overran is left out, each time that it has


class Overtime(Exception):
    pass


class Guard:
    def __init__(self, is_strict: bool = False) -> None:
        """A strict one lets the first exception through."""
        self.is_strict = is_strict
        self.errors, self.first_error, self.loop = 0, "", 0
        self._failures: Counter[tuple[str, type]] = Counter()
        self._benched: dict[str, int] = {}  # until which loop
        self._began: float | None = None

    async def run(self, name: str, duty: Duty) -> bool:
        """Says whether the duty ran to its end."""
        if self.loop < self._benched.get(name, 0):
            return False
        try:
            try:
                self._began = monotonic()
                if isawaitable(result := duty()):
                    await result
            finally:
                self._began = None
        except Exception as error:
            self.note(name, error)
            return False
        return True

    def note(self, name: str, error: Exception) -> None:
        """A fault that repeats is counted each time, and logged ever less. That the game has ended is no fault."""
        if isinstance(error, ConnectionAlreadyClosedError) or (
            isinstance(error, ProtocolError) and "already ended" in str(error)
        ):
            return
        self.first_error = self.first_error or f"{name} {type(error).__name__}"
        if self.is_strict:
            raise error
        self.errors += 1
        self._failures[name, type(error)] += 1
        times = self._failures[name, type(error)]
        if isinstance(error, Overtime):
            self._benched[name] = self.loop + times * BENCH_LOOPS
        if times.bit_count() == 1:
            logger.opt(exception=error).error("{} failed at {} ({} so far); playing on", name, clock(self.loop), times)

    def interrupt(self, *_: object) -> None:
        """For a timer's signal: breaks off a duty that is stuck, but not one that waits for the game."""
        if self._began and monotonic() > self._began + LONGEST_DUTY and asyncio.current_task():
            raise Overtime(f"it took over {LONGEST_DUTY} s")
