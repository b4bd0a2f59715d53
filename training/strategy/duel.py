"""A whole game between two of the engine's scripted players, which can be copied and played on."""

from copy import deepcopy

import numpy as np
from s2clientprotocol import common_pb2

from gamedata import traits
from gamedata.choices import CHOICE_LOOPS, COURSES, FIRST_CHOICE, OPENINGS, Choice
from gamedata.tables import Array, select
from gamedata.units import RACES, TYPES
from maps.board import Board
from sim import state
from sim.computer.levels import WAVES
from sim.computer.scripted import THINK_EVERY, Scripted
from sim.computer.survey import spots
from sim.game import Game
from world.match import OURS, THEIRS
from world.memory import FORGET_AFTER, SIGHTING, fighting_value
from world.situation import FACTS, Situation, pieces_of

LAST_LOOP = FIRST_CHOICE + 10 * CHOICE_LOOPS  # 21:11, at which a game is a tie
HOPELESS = 0.25  # a player resigns when its workers and army are worth less than this share of the other's
SECRET_RACE = 0.15  # the share of players who asked for a random race
LOOKED = 8  # cells from a unit within which a building is known to be gone
_FIGHTS = fighting_value(TYPES) > 0
_STRENGTH = TYPES["value"] * (TYPES["traits"] & traits.STRUCTURE == 0) * (TYPES["provides"] == 0)


class _Watcher:
    """Remembers what the bot would of the enemy, as `world.memory` and the game's snapshots do."""

    def __init__(self, game: Game, owner: int, knows_race: bool) -> None:
        self.game, self.owner, self.knows_race = game, owner, knows_race
        self.seen = np.zeros(game.worlds.units.shape[1], SIGHTING)  # by slot
        self.buildings: dict[int, tuple[int, int, int, float, float]] = {}  # by tag: a SIGHTING

    def _in_sight(self) -> Array:
        units = self.game.units
        seen = (units["owner"] == 3 - self.owner) & (units["seen"] >> self.owner & 1 != 0)
        return select(units, seen & (units["state"] == state.ALIVE) & (units["traits"] & traits.ILLUSION == 0))

    def look(self) -> None:
        game, foes = self.game, self._in_sight()
        deaths = game.news[self.owner].deaths
        for tag in deaths:
            self.buildings.pop(tag, None)
            if self.seen["tag"][slot := tag >> state.SLOT_SHIFT & state.SLOT_MASK] == tag:
                self.seen["type"][slot] = 0
        deaths.clear()
        if len(foes):
            self.knows_race, rows = True, np.zeros(len(foes), SIGHTING)
            rows["loop"], standing = game.loop, foes["traits"] & traits.STRUCTURE != 0
            for name in ("tag", "type", "x", "y"):
                rows[name] = foes[name]
            self.seen[foes["slot"][~standing]] = rows[~standing]
            self.buildings.update((row[0], row) for row in rows[standing & (foes["detected"] == 6)].tolist())

    def situation(self) -> Situation:
        game, owner, player = self.game, self.owner, self.game.players[self.owner]
        own = select(game.units, (game.units["owner"] == owner) & (game.units["state"] == state.ALIVE))
        self.buildings = {
            tag: row
            for tag, row in self.buildings.items()
            if game.find(tag) is not None or abs(spots(own) - complex(*row[3:])).min(initial=99) > LOOKED
        }
        foes, age = self._in_sight(), game.loop - self.seen["loop"]
        remembered = _FIGHTS[self.seen["type"]] & (age < FORGET_AFTER)
        pieces = (
            pieces_of(own, OURS),
            pieces_of(np.array(list(self.buildings.values()), SIGHTING), THEIRS),
            pieces_of(select(foes, foes["traits"] & traits.WORKER != 0), THEIRS),
            pieces_of(self.seen[remembered], THEIRS, age[remembered]),
        )
        races = game.races[owner], game.races[3 - owner] if self.knows_race else common_pb2.Random
        means = player["minerals"], player["gas"], player["supply"], player["upgrades"].sum()
        trade = player["killed_units"] + player["killed_structures"], game.lost[owner] @ TYPES["value"]
        facts = (game.loop, *races, *means, *trade, game.board.terrain.area)
        return Situation(np.concatenate(pieces), np.array(facts, FACTS))


class Duel:
    """Sides are 0 and 1. The seed draws the races, and what each army is made of."""

    def __init__(self, board: Board, seed: int) -> None:
        rng = np.random.default_rng(seed)
        first, second = rng.choice(list(RACES.values()), 2).tolist()
        self.game = game = Game(board, (first, second), seed)
        self.players = [Scripted(game, owner, int(rng.choice(list(WAVES))), rng) for owner in (1, 2)]
        self._watchers = [_Watcher(game, owner, rng.random() > SECRET_RACE) for owner in (1, 2)]
        self.result: float | None = None  # for side 0: 1 if it has won, 0 if it has lost, and 0.5 for a tie

    def copy(self) -> "Duel":
        """Which plays out like the original. What never changes is shared."""
        fixed = [self.game.board, self.game.board.terrain]
        fixed += [part for player in self.players for part in (player.build, player.layout.atlas)]
        return deepcopy(self, {id(part): part for part in fixed})

    @property
    def next_choice(self) -> int:
        loop = self.game.loop
        return FIRST_CHOICE if loop < FIRST_CHOICE else loop + CHOICE_LOOPS - (loop - FIRST_CHOICE) % CHOICE_LOOPS

    @property
    def choices(self) -> tuple[Choice, ...]:
        """That are on offer at this choice."""
        return COURSES if self.game.loop else OPENINGS

    def choose(self, *choices: Choice) -> None:
        for player, choice in zip(self.players, choices, strict=True):
            player.choose(choice)

    def play_on(self, *choices: Choice) -> None:
        """With these choices, as far as the next."""
        self.choose(*choices)
        self.play(self.next_choice)

    def situation(self, side: int) -> Situation:
        return self._watchers[side].situation()

    def play(self, until: int) -> None:
        game = self.game
        while game.loop < until and self.result is None:
            for player in self.players:
                player.think()
            game.advance(THINK_EVERY)
            for watcher in self._watchers:
                watcher.look()
            self.result = self._judge()

    def _judge(self) -> float | None:
        game = self.game
        if game.winners is not None:
            return float(game.winners == [1]) if game.winners else 0.5
        if game.loop % 320 == 0:
            first, second = (_STRENGTH[game.units["type"][game.of(owner)]].sum() for owner in (1, 2))
            if min(first, second) < HOPELESS * max(first, second):
                return float(first > second)
        return 0.5 if game.loop >= LAST_LOOP else None
