"""What a player knows of the whole game at one moment: all that the value and strategy networks are shown."""

from typing import NamedTuple

import numpy as np

from gamedata import traits
from gamedata.tables import Array, select
from world.knowledge import Knowledge
from world.match import OURS, THEIRS

# `age` is the loops since a remembered enemy was seen. Only our own units count as hurt.
PIECE = np.dtype(
    [("type", "u2"), ("x", "f2"), ("y", "f2"), ("age", "u2"), ("side", "u1"), ("hurt", "?"), ("rising", "?")]
)
# The races are the protocol's. Values are minerals plus gas. `area` is the playable one: x0, y0, x1, y1.
FACTS = np.dtype(
    [(name, "f4") for name in ("loop", "race", "enemy_race", "minerals", "gas", "supply", "upgrades", "killed", "lost")]
    + [("area", "f4", 4)]
)


class Situation(NamedTuple):
    pieces: Array  # PIECE: all of ours; their buildings, the fighters that we remember, and the workers in sight
    facts: Array  # one FACTS


def pieces_of(units: Array, side: int, age: Array | int = 0) -> Array:
    """From any records that have a type and a place; ours need their life and progress too."""
    pieces = np.zeros(len(units), PIECE)
    pieces["type"], pieces["x"], pieces["y"] = units["type"], units["x"], units["y"]
    pieces["side"], pieces["age"] = side, age
    if side == OURS:
        pieces["rising"] = units["built"] < 1
        pieces["hurt"] = (units["life"] < units["life_max"] / 2) & ~pieces["rising"]
    return pieces


def situation_of(knowledge: Knowledge) -> Situation:
    frame, fighters = knowledge.frame, knowledge.memory.fighters
    workers = knowledge.having(select(frame.enemy, ~frame.enemy["hidden"]), traits.WORKER)
    pieces = (
        pieces_of(frame.own, OURS),
        pieces_of(knowledge.enemy_structures, THEIRS),
        pieces_of(workers, THEIRS),
        pieces_of(fighters, THEIRS, frame.loop - fighters["loop"]),
    )
    races, means = (knowledge.race, knowledge.enemy_race), (frame.minerals, frame.gas, frame.supply)
    facts = (frame.loop, *races, *means, len(frame.upgrades), frame.killed, frame.lost, knowledge.terrain.area)
    return Situation(np.concatenate(pieces), np.array(facts, FACTS))
