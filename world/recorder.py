"""Gathers a game's timeline and fights as it goes, in bounded memory."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gamedata import traits
from gamedata.tables import Array, select
from world.frame import at
from world.knowledge import Knowledge
from world.match import OURS, TABLES, THEIRS, About, Match
from world.networks import shipped_value
from world.situation import situation_of
from world.units import centre

TIMELINE_LOOPS = 112
TRACK_LOOPS = 32  # doubled whenever the tracks outgrow their room
STATE_LOOPS = 24  # between a fight's states; every decision is kept
LULL_LOOPS = 64  # without contact, after which a fight is over
LONGEST_FIGHT = 2700  # loops, after which what goes on is a new one
MOST_TRACKS, MOST_FIGHT_ROWS = 250_000, 400_000
_TAG = 0xFFFFFFFF  # the rest of a tag only says whether it is a snapshot


class Clash(NamedTuple):
    """One squad in contact, at one decision."""

    own: Array  # UNIT
    enemy: Array
    choices: Array  # rows of `decisions`


@dataclass
class _Fight:
    number: int
    first_loop: int
    place: tuple[float, float]
    on_creep: bool
    last_loop: int = 0
    state_at: int = -STATE_LOOPS
    lost: list[float] = field(default_factory=lambda: [0, 0])
    members: dict[int, tuple[int, int]] = field(default_factory=dict)  # by tag: type and side
    parts: dict[str, list[bytes]] = field(default_factory=lambda: {"states": [], "decisions": [], "deaths": []})
    rows: int = 0

    def add(self, table: str, rows: Array, loop: int) -> None:
        rows["fight"], rows["loop"] = self.number, loop
        self.parts[table].append(rows.tobytes())
        self.rows += len(rows)


def _rows(table: str, units: Array, side: int | None = None) -> Array:
    """Takes each column that the units have too."""
    rows = np.zeros(len(units), TABLES[table])
    with np.errstate(over="ignore"):
        for name in set(rows.dtype.names or ()).intersection(units.dtype.names or ()):
            rows[name] = units[name]
    if side is not None:
        rows["side"] = side
    return rows


def _whole(table: str, parts: list[bytes]) -> Array:
    return np.frombuffer(b"".join(parts), TABLES[table])


class Recorder:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._resources = _rows("resources", knowledge.having(knowledge.frame.neutral, traits.RESOURCE))
        self._upgrades: dict[int, int] = {}  # when each was done
        self._timeline: list[tuple[float, ...]] = []
        self._chances: list[tuple[int, float]] = []
        self._tracks: list[bytes] = []
        self._track_loops, self._tracked_at, self._track_bytes = TRACK_LOOPS, -TRACK_LOOPS, 0
        self._fights: list[_Fight] = []
        self._open: list[_Fight] = []

    def note(self, clashes: list[Clash]) -> None:
        frame = self.knowledge.frame
        self._upgrades = dict.fromkeys(frame.upgrades, frame.loop) | self._upgrades
        if not self._timeline or frame.loop >= self._timeline[-1][0] + TIMELINE_LOOPS:
            self._timeline.append(self._standing())
            self._chances.append((frame.loop, shipped_value().win_chance(situation_of(self.knowledge))))
        if frame.loop >= self._tracked_at + self._track_loops:
            self._track()
        self._count_the_dead()
        self._open = [
            fight
            for fight in self._open
            if frame.loop <= min(fight.last_loop + LULL_LOOPS, fight.first_loop + LONGEST_FIGHT)
        ]
        joined: dict[int, list[Clash]] = {}
        for clash in clashes:
            joined.setdefault(self._fight_of(clash).number, []).append(clash)
        for fight in self._open:
            if fight.number in joined:
                self._add(fight, joined[fight.number])

    def _standing(self) -> tuple[float, ...]:
        knowledge, frame = self.knowledge, self.knowledge.frame
        economy = frame.minerals, frame.gas, frame.supply, frame.cap, len(knowledge.workers), len(knowledge.halls)
        armies = knowledge.worth(knowledge.army), knowledge.memory.army_value()
        return frame.loop, *economy, *armies, frame.killed, frame.lost

    def _track(self) -> None:
        knowledge, frame = self.knowledge, self.knowledge.frame
        sample = b""
        for side, everyone in ((OURS, frame.own), (THEIRS, frame.enemy)):
            units = knowledge.lacking(everyone, traits.DECOY)
            rows = _rows("tracks", units, side)
            whole = units["life_max"] + knowledge.catalog.types["shields"][units["type"]]
            share = np.where(units["hidden"], 1, (units["life"] + units["shield"]) / np.maximum(whole, 1))
            rows["loop"], rows["health"] = frame.loop, np.nan_to_num(share).clip(0, 1) * 100
            sample += rows.tobytes()
        self._tracks.append(sample)
        self._tracked_at, self._track_bytes = frame.loop, self._track_bytes + len(sample)
        if self._track_bytes > MOST_TRACKS * TABLES["tracks"].itemsize:
            self._tracks, self._track_loops = self._tracks[::2], 2 * self._track_loops
            self._track_bytes = sum(map(len, self._tracks))

    def _count_the_dead(self) -> None:
        frame = self.knowledge.frame
        for tag in frame.deaths:
            for fight in self._open:
                if member := fight.members.pop(tag, None):
                    fight.lost[member[1]] += self.knowledge.catalog.types["value"][member[0]]
                    fight.add("deaths", np.array([(0, 0, tag & _TAG, *member)], TABLES["deaths"]), frame.loop)

    def _fight_of(self, clash: Clash) -> _Fight:
        """The open fight that any of these units is in, or else a new one."""
        frame, members = self.knowledge.frame, dict[int, tuple[int, int]]()
        for side, units in ((OURS, clash.own), (THEIRS, clash.enemy)):
            members |= {tag: (kind, side) for tag, kind in units[["tag", "type"]].tolist()}
        fight = next((one for one in self._open if not one.members.keys().isdisjoint(members)), None)
        if fight is None:
            number = self._fights[-1].number + 1 if self._fights else 0
            on_creep = at(frame.creep, clash.enemy["x"], clash.enemy["y"]).mean() > 0.5
            fight = _Fight(number, frame.loop, centre(clash.own), on_creep)
            self._fights.append(fight)
            self._open.append(fight)
            while sum(one.rows for one in self._fights) > MOST_FIGHT_ROWS:
                del self._fights[0]
        fight.members |= members
        return fight

    def _add(self, fight: _Fight, clashes: list[Clash]) -> None:
        fight.last_loop = loop = self.knowledge.frame.loop
        for clash in clashes:
            fight.add("decisions", clash.choices, loop)
        if loop >= fight.state_at + STATE_LOOPS:
            fight.state_at = loop
            sides = [_rows("states", units, side) for clash in clashes for side, units in enumerate(clash[:2])]
            rows = _whole("states", [side.tobytes() for side in sides])
            # Two squads can face the same enemy.
            fight.add("states", select(rows, np.unique(rows["tag"], return_index=True)[1]), loop)

    def match(self, about: About) -> Match:
        knowledge = self.knowledge
        summaries = [
            (one.number, one.first_loop, one.last_loop, *one.place, one.lost[THEIRS], one.lost[OURS], one.on_creep)
            for one in self._fights
        ]
        tables = {
            "resources": self._resources,
            "upgrades": np.array(sorted((loop, one) for one, loop in self._upgrades.items()), TABLES["upgrades"]),
            "timeline": np.array([*self._timeline, self._standing()], TABLES["timeline"]),
            "chances": np.array(self._chances, TABLES["chances"]),
            "tracks": _whole("tracks", self._tracks),
            "fights": np.array(summaries, TABLES["fights"]),
        }
        for table in ("states", "decisions", "deaths"):
            tables[table] = _whole(table, [part for fight in self._fights for part in fight.parts[table]])
        return Match(about, knowledge.open_ground, knowledge.terrain.height, tables)
