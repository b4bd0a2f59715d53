"""Compiles the kernels."""

from gamedata.units import RACES
from maps.practice import build
from sim.game import Game


def warm_up() -> None:
    game = Game(build("Sandbox"), (RACES["Terran"], RACES["Terran"]), 0)
    game.ask(0, 0)
    game.sees(1, (0, 0))
