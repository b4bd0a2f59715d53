"""Has the whole bot play a scenario through the protocol, with fog and order delay, as it would any game."""

import asyncio
from dataclasses import replace

import numpy as np
from s2clientprotocol import sc2api_pb2 as api

from bot.loadout import Loadout
from bot.playing import Fixture, host
from combat.fight import DECISION_LOOPS
from combat.policies import BASELINES, Policy
from gamedata.abilities.protoss import MOST_INTERCEPTORS
from gamedata.tables import joined
from gamedata.units import TYPES
from maps.board import THING, Board
from maps.practice import resources_of
from sim.battles import Battles
from sim.game import Game
from sim.protocol.session import Session
from sim.protocol.sockets import LocalSocket
from training.arena import ENEMY, OWN, Arena, Lineup
from training.evaluation import LONGEST_BATTLE, Outcome
from training.scenarios import Scenario

FIRST_LOOP = 1600  # a bot with no economy attacks at once, but not in its first minute
BEHIND = 38  # cells from the middle of the field to each side's start location


class _Skirmish(Game):
    """A game of two armies and nothing else, which ends with either."""

    def __init__(self, board: Board, races: tuple[int, int], scenario: Scenario, lineup: Lineup, seed: int) -> None:
        super().__init__(board, races, seed)
        self.clock["loop"], self.starts = FIRST_LOOP, dict(zip((OWN, ENEMY), board.starts, strict=True))
        self.cameras = self.starts.copy()
        for side, upgrades in enumerate((scenario.own_upgrades, scenario.enemy_upgrades)):
            self.players["upgrades"][OWN + side, list(upgrades)] = True
            for kind, place, energy in zip(lineup.kinds[side], lineup.places[side], lineup.energies[side], strict=True):
                unit = self.spawn(kind, OWN + side, place.real, place.imag)
                unit["energy"] = energy
                unit["brood"] = unit["stock"] = MOST_INTERCEPTORS * (unit["stock"] > 0)
        self.run(0)

    def _found_base(self, owner: int, workers: int) -> None: ...

    @property
    def winners(self) -> list[int] | None:
        standing = [owner for owner in (OWN, ENEMY) if self.players["units"][owner] > 0]
        return None if len(standing) == 2 else standing


class Stage(Session):
    """The bot is not told where the enemy is. It attacks the start location that lies behind them."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        lineup = Lineup.of(scenario, seed)
        middle, way = lineup.camps.mean(), np.diff(lineup.camps)[0]
        homes = np.round(middle + np.array([-BEHIND, BEHIND]) * way / abs(way)) + 0.5 + 0.5j
        starts = tuple((home.real, home.imag) for home in homes)
        things = [one for x, y in starts for one in resources_of(x, y, "west" if x < middle.real else "east")]
        board = replace(scenario.site.board, starts=starts, neutrals=np.array(things, THING))
        super().__init__(lambda _: board)
        ours, theirs = (int(TYPES["race"][next(iter(army))]) for army in (scenario.own, scenario.enemy))
        self.skirmish = game = _Skirmish(board, (ours, theirs), scenario, lineup, seed)
        opponent, posts = BASELINES[scenario.enemy_policy], np.zeros((1, 2), np.complex64)
        self.arena = Arena.of(Battles(game.worlds, game.ground), scenario.site, opponent, posts)

    def on_create_game(self, request: api.RequestCreateGame, response: api.ResponseCreateGame) -> None:
        super().on_create_game(request, response)
        self.room.game = self.skirmish
        self.room.setup = replace(self.setup, last_loop=FIRST_LOOP + LONGEST_BATTLE * DECISION_LOOPS)

    def take(self, message: bytes) -> None:
        if api.Request.FromString(message).HasField("step"):
            view = self.arena.views()[1]
            self.arena.give(view, self.arena.opponent(view))
        super().take(message)


def play_through_protocol(policy: Policy, scenarios: list[Scenario], seeds: list[int]) -> Outcome:
    outcomes = []
    for scenario, seed in zip(scenarios, seeds, strict=True):
        stage = Stage(scenario, seed)
        start, races = stage.arena.value_left(), stage.skirmish.races
        fixture = Fixture(races[OWN], races[ENEMY], api.Hard, api.RandomBuild, 0)
        summary = asyncio.run(host(LocalSocket(stage), "Open", fixture, Loadout(policy, plans=())))
        if summary.errors:
            raise RuntimeError(f"the bot failed {summary.errors} times in {scenario}")
        won, actions = np.array([summary.result == "Victory"]), np.array([list(summary.actions.values())])
        outcomes.append(Outcome(won, start, start - stage.arena.value_left(), actions))
    return joined(outcomes)
