"""The error for bad input, and the one way in which text from outside is shown and typed names are matched."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")
MOST_CHOICES_LISTED = 16


class Mistake(Exception):
    """Bad input. The message is one line that names the cause."""


def printable(text: object) -> str:
    """Without the characters that would steer a terminal."""
    return "".join(filter(str.isprintable, str(text)))


def plain(name: str) -> str:
    """A name without the case, spaces and punctuation in which people differ."""
    return re.sub(r"[\W_]", "", name).casefold()


def choose(what: str, name: str, choices: Mapping[str, T]) -> T:
    """The choice that `name` spells, however it was typed."""
    spelled = {plain(choice): choice for choice in choices}
    if plain(name) in spelled:
        return choices[spelled[plain(name)]]
    if len(choices) <= MOST_CHOICES_LISTED:
        raise Mistake(f"unknown {what} {name!r}; choose from {', '.join(choices)}")
    nearest = get_close_matches(plain(name)[:80], spelled, n=5, cutoff=0)
    raise Mistake(f"unknown {what} {name!r}; the nearest are {', '.join(spelled[near] for near in nearest)}")
