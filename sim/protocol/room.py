"""One game and its two seats. A bot's session takes a seat; the computer, or nobody, may have the other."""

import asyncio
import time
from dataclasses import dataclass, replace

import numpy as np
from s2clientprotocol import sc2api_pb2 as api

from gamedata.tables import LOOPS_PER_SECOND
from gamedata.units import RACES
from maps.board import Board
from sim.computer.player import THINK_EVERY, Computer
from sim.game import FIRST_WORKERS, Game

LAST_LOOP = 524_288  # the game's own limit
BUILD, LADDER_BUILD = 93333, 75689
HOST, GUEST = 1, 2
BOTS_DELAY = 2  # loops before an order acts in a game between bots


@dataclass(frozen=True)
class Setup:
    board: Board
    opponent: api.PlayerSetup  # a Participant is a second bot
    idle: bool  # the computer gives no orders
    seed: int
    realtime: bool = False
    last_loop: int = LAST_LOOP  # at which the game is a tie
    workers: int = FIRST_WORKERS


class Room:
    def __init__(self, build: int = BUILD) -> None:
        self.build = build  # of the game whose quirks it has
        self.has_guest = False  # a second bot has a session here
        self.changed = asyncio.Event()  # whoever waits for the other player should look again
        self.clear()

    def clear(self) -> None:
        self.setup: Setup | None = None
        self.game: Game | None = None
        self.computer: Computer | None = None
        self.joined: dict[int, api.RequestJoinGame] = {}
        self.quitters: list[int] = []
        self.chat: list[tuple[int, str, bool]] = []  # who, what, and whether only to their team
        self.began = 0.0
        self._wanted: dict[int, int] = {}  # the loop up to which each bot has stepped

    def create(self, setup: Setup) -> None:
        self.setup = setup
        self._start_if_full()

    def join(self, seat: int, request: api.RequestJoinGame) -> None:
        self.joined[seat], self._wanted[seat] = request, 0
        self._start_if_full()

    def quit(self, seat: int) -> None:
        """The player loses, unless the game is over already."""
        if not self.is_over:
            self.quitters.append(seat)
        self._start_if_full()
        self.changed.set()

    def call_off(self) -> None:
        """A game that is still going on is a tie."""
        if self.setup and self.game and not self.is_over:
            self.setup = replace(self.setup, last_loop=self.game.loop)
            self.changed.set()

    def _start_if_full(self) -> None:
        setup = self.setup
        if self.game or not setup:
            return
        duel = setup.opponent.type == api.Participant
        if not {*self.joined, *self.quitters} >= ({HOST, GUEST} if duel else {HOST}):
            return
        rng = np.random.default_rng([setup.seed, GUEST])
        asked = (self.joined[seat].race if seat in self.joined else setup.opponent.race for seat in (HOST, GUEST))
        first, second = (race if race in RACES.values() else int(rng.choice([*RACES.values()])) for race in asked)
        self.game = Game(setup.board, (first, second), setup.seed, setup.workers)
        if duel:
            self.game.clock["delay"] = BOTS_DELAY
        elif not setup.idle:
            self.computer = Computer(self.game, GUEST, setup.opponent.difficulty, setup.opponent.ai_build, rng)
        self.began = time.monotonic()
        self.changed.set()

    @property
    def winners(self) -> list[int] | None:
        """None while the game goes on; empty for a tie."""
        if not (self.game and self.setup):
            return None
        if self.quitters:
            return [3 - self.quitters[0]]
        winners = self.game.winners
        return [] if winners is None and self.game.loop >= self.setup.last_loop else winners

    @property
    def is_over(self) -> bool:
        return self.winners is not None

    def step(self, seat: int, until: int) -> None:
        """The game goes on as far as every bot has asked."""
        self._wanted[seat] = until
        self._play(min(self._wanted.values()))

    def seconds_until(self, loop: int) -> float:
        return self.began + loop / LOOPS_PER_SECOND - time.monotonic()

    def catch_up(self) -> None:
        """With the clock, in a realtime game."""
        self._play(int((time.monotonic() - self.began) * LOOPS_PER_SECOND))

    def _play(self, until: int) -> None:
        assert self.game and self.setup
        game, end = self.game, min(until, self.setup.last_loop)
        while game.loop < end and not self.is_over:
            if self.computer and game.loop % THINK_EVERY == 0:
                self.computer.think()
            game.advance(min(end - game.loop, THINK_EVERY - game.loop % THINK_EVERY))
        self.changed.set()
