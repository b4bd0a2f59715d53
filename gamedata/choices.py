"""The strategic choices of a game. The bot and the engine's scripted players each carry them out in their own way."""

from enum import IntEnum

FIRST_CHOICE = 6080  # the loop at which the opening ends: 4:31
CHOICE_LOOPS = 2240  # for which each later choice stands: 100 seconds


class Choice(IntEnum):
    STANDARD = 0
    AGGRESSIVE = 1
    GREEDY = 2
    ATTACK = 3  # the army sets out
    HOLD = 4  # it stays at home
    EXPAND = 5  # it stays at home, and one base is added


OPENINGS = (Choice.STANDARD, Choice.AGGRESSIVE, Choice.GREEDY)
COURSES = (Choice.ATTACK, Choice.HOLD, Choice.EXPAND)
