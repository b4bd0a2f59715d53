"""The fights in match data, as battles that the practice engine can start from."""

import zlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from gamedata import traits
from gamedata.mistakes import Mistake
from gamedata.recipes import BOOSTS, RESEARCHES
from gamedata.tables import LOOPS_PER_GAME_SECOND, Array, clock, select
from gamedata.units import TYPE_COUNT, TYPES
from sim.rules import SIMULATED
from training.scenarios import LARGEST_ARMY, Opening, Scenario
from training.sites import Place
from world.archive import find_matches, readable
from world.match import OURS, THEIRS, Match
from world.recorder import LULL_LOOPS

MOST_FIGHTS = 4000  # the newest
LEAST_VALUE = 100  # of each side: less is a scout being chased
NEWCOMERS = 0.25  # of the value at the start; once more has joined in, the rest is another fight
CHASE = 10  # cells that an enemy comes towards us, if it is not waiting
ASIDE = 4  # one game in this many is kept aside
_PLAYABLE = np.isin(np.arange(TYPE_COUNT), list(SIMULATED)) & (TYPES["value"] > 0)


@dataclass(frozen=True, eq=False)
class LoggedFight:
    name: str
    game: str  # its file's name
    engine: str  # that it was recorded on
    place: Place
    states: Array  # rows of the match file's tables
    deaths: Array
    upgrades: tuple[frozenset[int], frozenset[int]]

    @cached_property
    def _values(self) -> tuple[Array, Array]:
        """The loops of its states, and each side's value in each."""
        loops, index = np.unique(self.states["loop"], return_inverse=True)
        values = np.zeros((len(loops), 2))
        np.add.at(values, (index, self.states["side"]), TYPES["value"][self.states["type"]])
        return loops.astype(int), values * (np.bincount(index) <= LARGEST_ARMY)[:, None]

    @cached_property
    def moments(self) -> Array:
        """The loops at which there is enough on both sides to start from."""
        loops, values = self._values
        return loops[values.min(axis=1) >= LEAST_VALUE]

    @cached_property
    def evenness(self) -> Array:
        """At each of the moments: the value of the weaker side over that of the stronger."""
        values = self._values[1][self._values[1].min(axis=1) >= LEAST_VALUE]
        return values.min(axis=1) / values.max(axis=1)

    @cached_property
    def opening(self) -> int:
        """The first loop at which both armies have all but arrived."""
        loops, values = self._values
        met = values.prod(axis=1) * (values.min(axis=1) >= LEAST_VALUE)
        return int(loops[(met >= 0.8 * met.max()).argmax()])

    @cached_property
    def enemy_waits(self) -> bool:
        """Whether it held its ground, as at its base. Running from such an enemy gains nothing."""
        loops = self._values[0]
        theirs = select(self.states, self.states["side"] == THEIRS)
        index, places = np.searchsorted(loops, theirs["loop"]), theirs["x"] + 1j * theirs["y"].astype(float)
        ours = self.units(self.opening)
        us = (ours["x"] + 1j * ours["y"].astype(float))[ours["side"] == OURS].mean()
        start = places[loops[index] == self.opening].mean()
        advance = ((places[loops[index] >= self.opening] - start) * np.conj(us - start)).real / (abs(us - start) + 1e-6)
        return bool(np.quantile(advance, 0.9) < CHASE)

    def units(self, loop: int) -> Array:
        """Ours first."""
        units = select(self.states, self.states["loop"] == loop)
        return select(units, units["side"].argsort(kind="stable"))

    def scenario(self, loop: int | None = None) -> Scenario:
        units = self.units(self.opening if loop is None else loop)
        own, enemy = (Counter(units["type"][units["side"] == side].tolist()) for side in (OURS, THEIRS))
        return Scenario(self.name, own, enemy, *self.upgrades, opening=Opening(self.place, units, self.enemy_waits))

    def died_after(self, loop: int) -> Array:
        """For each of the `units` at this loop: how many loops later it died, or infinity."""
        deaths = dict(self.deaths[["tag", "loop"]].tolist())
        return np.array([deaths.get(tag, np.inf) - loop for tag in self.units(loop)["tag"].tolist()])

    @cached_property
    def duration(self) -> int:
        """Loops from its opening, for as long as it stays a fight of the same units."""
        first, later = self.units(self.opening), select(self.states, self.states["loop"] > self.opening)
        later = select(later, ~np.isin(later["tag"], first["tag"]))
        arrivals = select(later, np.sort(np.unique(later["tag"], return_index=True)[1]))
        crowded = TYPES["value"][arrivals["type"]].cumsum() > NEWCOMERS * TYPES["value"][first["type"]].sum()
        end = arrivals["loop"][crowded][0] if crowded.any() else self.states["loop"].max() + LULL_LOOPS // 2
        return int(end) - self.opening

    @cached_property
    def losses(self) -> Array:
        """The value that each side lost."""
        return np.bincount(self.deaths["side"], TYPES["value"][self.deaths["type"]], 2)


def holds_match_data(source: str | Path) -> bool:
    return bool(find_matches(Path(source).expanduser()))


def read_fights(source: Path, race: str | None = None) -> list[LoggedFight]:
    """Those in which something died, newest game first. `race` is ours."""
    if not (paths := find_matches(source)):
        raise Mistake(f"{source} has no match data; `sixfold play` and `sixfold ladder pull` make some")
    games = readable(reversed(paths), lambda path: (path, Match.load(path)))
    fights = (one for path, match in games if race in (None, match.about.race) for one in _fights_of(match, path.stem))
    if not (found := list(islice(fights, MOST_FIGHTS))):
        raise Mistake(f"the {len(paths)} games in {source} have no fights{f' as {race}' * bool(race)}")
    return found


def _sound(rows: Array) -> Array:
    """The engine trusts what it is given, and a file may hold anything."""
    fit = _PLAYABLE[np.minimum(rows["type"], TYPE_COUNT - 1)] & (rows["side"] <= THEIRS)
    for name in (name for name in rows.dtype.names or () if rows.dtype[name].kind == "f"):
        fit &= np.isfinite(rows[name])
    return select(rows, fit)


def _fights_of(match: Match, game: str) -> list[LoggedFight]:
    states, deaths, about, fights = _sound(match["states"]), _sound(match["deaths"]), match.about, []
    if min(match.walkable.shape) < 8 or not match.walkable.any():
        return []
    places, theirs = [Place.of(match.walkable, match.height, creep) for creep in (False, True)], frozenset[int]()
    by_fight = [_by_fight(rows) for rows in (states, deaths)]
    for number, first_loop, on_creep in match["fights"][["fight", "first_loop", "on_creep"]].tolist():
        if all(number in parts for parts in by_fight):
            seen, dead = (parts[number] for parts in by_fight)
            theirs |= _enemy_upgrades(select(seen, seen["side"] == THEIRS))
            ours = frozenset(match["upgrades"]["upgrade"][match["upgrades"]["loop"] <= first_loop].tolist())
            name = f"{about.started} {about.opponent_name or about.opponent} at {clock(first_loop)}"
            upgrades = ours.intersection(RESEARCHES), theirs
            fights.append(LoggedFight(name, game, about.engine, places[bool(on_creep)], seen, dead, upgrades))
    return [fight for fight in fights if len(fight.moments)]


def _by_fight(rows: Array) -> dict[int, Array]:
    rows = select(rows, rows["fight"].argsort(kind="stable"))
    numbers, starts = np.unique(rows["fight"], return_index=True)
    return dict(zip(numbers.tolist(), np.split(rows, starts[1:]), strict=False))


def _enemy_upgrades(states: Array) -> frozenset[int]:
    """Their levels show. A speed upgrade is told by how fast a type has been seen to move; the rest cannot be known."""
    states = select(states, np.lexsort((states["loop"], states["tag"])))
    same = (states["tag"][1:] == states["tag"][:-1]) & (states["type"][1:] == states["type"][:-1])
    steps = np.hypot(*(np.diff(states[axis].astype(float)) for axis in "xy"))
    paces, kinds = (steps / np.maximum(np.diff(states["loop"].astype(int)), 1))[same], states["type"][1:][same]
    upgrades, present = set(), set(states["type"].tolist())
    for boost in BOOSTS:
        name = RESEARCHES[boost.upgrade].name
        for kind in present.intersection(boost.types):
            if boost.stat in ("attack_level", "armor_level") and name[-1].isdigit():
                has = states[boost.stat][states["type"] == kind].max() >= int(name[-1])
            else:
                plain = TYPES["speed"][kind] * (
                    1 if TYPES["traits"][kind] & traits.FLYING else TYPES["creep_speed"][kind]
                )
                quick = paces[kinds == kind] > plain + boost.amount / LOOPS_PER_GAME_SECOND / 10
                has = boost.stat == "speed" and quick.sum() > 1 + len(quick) / 20
            upgrades |= {boost.upgrade} if has else set()
    return frozenset(upgrades)


def set_aside(fights: list[LoggedFight]) -> tuple[list[LoggedFight], list[LoggedFight]]:
    """Those to learn from, and those to be judged on. Whole games are kept aside, by their names, so a game stays
    aside as more come in. Where there are too few games for that, fights are."""
    if len(fights) < ASIDE:
        raise Mistake(f"there are only {len(fights)} fights to learn from and be judged on; play some more games")
    aside = np.array([zlib.crc32(fight.game.encode(errors="replace")) % ASIDE == 0 for fight in fights])
    if not 0.1 < aside.mean() < 0.5:
        aside = np.arange(len(fights)) % ASIDE == 0
    return [fights[index] for index in np.flatnonzero(~aside)], [fights[index] for index in np.flatnonzero(aside)]
