"""Compiles the kernels."""

from gamedata.units import RACES
from maps.practice import build
from sim.game import Game
from sim.protocol.sight import Sight


def warm_up() -> None:
    game = Game(build("Sandbox"), (RACES["Terran"], RACES["Terran"]), 0)
    game.ask(0, 0)
    Sight(game, 1).written_units(False)
