"""Compiles the kernels."""

from gamedata.units import RACES
from maps.practice import build
from sim.game import Game
from sim.protocol.sight import Sight


def warm_up() -> None:
    """Starting a game and looking at it calls every one of them."""
    Sight(Game(build("Sandbox"), (RACES["Terran"], RACES["Terran"]), 0), 1)
