"""Who fights whom and where: scenario files, the built-in suites, and battles drawn at random."""

import json
from dataclasses import dataclass, fields, replace
from itertools import count, islice, product
from pathlib import Path
from typing import Any

import numpy as np

from combat.policies import BASELINES
from gamedata import traits
from gamedata.mistakes import Mistake, choose, plain
from gamedata.recipes import RESEARCHES
from gamedata.tables import Array
from gamedata.units import RACES, TYPES, WEAPONS, name_of
from sim.rules import SIMULATED
from training.armies import Army, draw_armies, draw_upgrades
from training.sites import Field, Place, Site

LARGEST_FILE = 1 << 20  # bytes
LARGEST_ARMY = 400  # units a side
SUITES = {name: Path(__file__).with_name(f"{name}.json") for name in ("standard", "smac")}
MIXED_ODDS = (1.05, 1.25)
MIXED_SIZES = {"small": (3, 15), "medium": (15, 40), "large": (40, 100)}  # supply
FIELD_SHARES = {Field.OPEN: 0.6} | dict.fromkeys(list(Field)[1:], 0.1)

_FIGHTERS = {
    name_of(kind): kind
    for kind in sorted(SIMULATED)
    if (WEAPONS["damage"][kind].any() or TYPES["speed"][kind] or TYPES["energy"][kind] or TYPES["base"][kind] != kind)
    and not TYPES["traits"][kind] & traits.DECOY
}
_UPGRADES = {recipe.name: upgrade for upgrade, recipe in RESEARCHES.items()}


@dataclass(frozen=True, eq=False)
class Opening:
    """A moment of a logged fight."""

    place: Place
    units: Array  # rows of a match file's `states`, ours first
    enemy_waits: bool  # where it stands, rather than coming for us


@dataclass(frozen=True)
class Scenario:
    name: str
    own: Army
    enemy: Army
    own_upgrades: frozenset[int] = frozenset()
    enemy_upgrades: frozenset[int] = frozenset()
    enemy_policy: str = "attack-move"
    field: Field = Field.OPEN
    opening: Opening | None = None  # in place of a field and drawn formations

    @property
    def size(self) -> int:
        return sum(self.own.values()) + sum(self.enemy.values())

    def is_of(self, side: int, race: str) -> bool:
        return bool((TYPES["race"][list((self.own, self.enemy)[side])] == RACES[race]).any())

    @property
    def is_plain(self) -> bool:
        """Whether the whole bot can play it: it would take a building for a base, and send a worker to mine."""
        kinds = TYPES["traits"][[*self.own, *self.enemy]]
        return self.field is Field.OPEN and not (kinds & (traits.STRUCTURE | traits.WORKER)).any()

    @property
    def site(self) -> Site:
        if self.opening:
            return Site.at(self.opening.place)
        return Site.of(self.field is Field.OPEN, self.field.is_base and self.is_of(self.field.defender or 0, "Zerg"))


def draw(
    rng: np.random.Generator, races: tuple[str, str], supply: float, odds: tuple[float, float], field: Field
) -> Scenario:
    """Our army has about this supply, and the enemy's is worth between `odds` times as much."""
    armies = draw_armies(rng, races, supply, odds, field.defender if field.is_base else None)
    own, enemy = (draw_upgrades(rng, race, supply) for race in races)
    return Scenario(" vs ".join(races), *armies, own, enemy, field=field)


def draw_field(rng: np.random.Generator) -> Field:
    return list(FIELD_SHARES)[rng.choice(len(FIELD_SHARES), p=list(FIELD_SHARES.values()))]


def load_suite(
    source: str, repeats: int, seed: int, race: str | None = None, plain_only: bool = False
) -> list[list[Scenario]]:
    """Each scenario's battles, from a suite by name, a scenario file, or a folder of them. `race` is ours."""
    if plain(source) == "mixed":
        suite = []
        for own, enemy, size in product([race] if race else RACES, RACES, MIXED_SIZES):
            battles = (_mixed(own, enemy, size, seed, repeat) for repeat in count())
            suite.append(list(islice((one for one in battles if one.is_plain or not plain_only), repeats)))
        return suite
    scenarios = [one for file in _files(source) for one in _read(file) if not race or one.is_of(0, race)]
    if not scenarios:
        raise Mistake(f"no scenario of {source} gives our side a {race} army")
    if plain_only and (unfit := [one.name for one in scenarios if not one.is_plain]):
        raise Mistake(f"--protocol plays armies without buildings or workers on open ground, unlike {unfit[0]!r}")
    return [[scenario] * repeats for scenario in scenarios]


def _mixed(own: str, enemy: str, size: str, seed: int, repeat: int) -> Scenario:
    """Every battle has armies of its own. One enemy in three is `scripted`."""
    rng = np.random.default_rng([seed, RACES[own], RACES[enemy], *MIXED_SIZES[size], repeat])
    drawn = draw(rng, (own, enemy), rng.uniform(*MIXED_SIZES[size]), MIXED_ODDS, draw_field(rng))
    return replace(drawn, name=f"{drawn.name}, {size}", enemy_policy="scripted" if repeat % 3 == 2 else "attack-move")


def _files(source: str) -> list[Path]:
    path = SUITES.get(plain(source)) or Path(source).expanduser()
    if not (path.exists() or path.suffix):
        raise Mistake(f"unknown scenarios {source!r}; choose from {', '.join(SUITES)}, mixed, a file or a folder")
    files = sorted(file for file in path.iterdir() if file.suffix.casefold() == ".json") if path.is_dir() else [path]
    if not files:
        raise Mistake(f"the folder {path} has no .json files and no match data")
    return files


def _read(path: Path) -> list[Scenario]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise Mistake(f"it is over {LARGEST_FILE >> 20} MB")
        entries = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        if not (isinstance(entries, list) and entries and all(isinstance(entry, dict) for entry in entries)):
            raise Mistake('it must hold a list such as [{"own": {"Marine": 10}, "enemy": {"Zealot": 5}}]')
        return [_parse(entry, number) for number, entry in enumerate(entries, 1)]
    except (OSError, ValueError, RecursionError, Mistake) as error:
        raise Mistake(f"cannot use the scenario file {path}: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen = set()
    for key, _ in pairs:
        if plain(key) in seen:
            raise Mistake(f"{key!r} is given twice")
        seen.add(plain(key))
    return dict(pairs)


def _parse(entry: dict[str, Any], number: int) -> Scenario:
    try:
        keys = {one.name: one.name for one in fields(Scenario) if one.name != "opening"}
        given = {choose("key", key, keys): entry[key] for key in entry}
        return Scenario(
            str(given.get("name") or f"scenario {number}"),
            _army(given, "own"),
            _army(given, "enemy"),
            _upgrades(given, "own_upgrades"),
            _upgrades(given, "enemy_upgrades"),
            choose("enemy_policy", str(given.get("enemy_policy", "attack-move")), {name: name for name in BASELINES}),
            choose("field", str(given.get("field", "open")), {one.value: one for one in Field}),
        )
    except Mistake as error:
        raise Mistake(f"scenario {number}: {error}") from error


def _army(given: dict[str, Any], side: str) -> Army:
    counts = given.get(side)
    if not isinstance(counts, dict):
        raise Mistake(f'"{side}" must give a count for each unit, such as {{"Marine": 10}}')
    for name, many in counts.items():
        if type(many) not in (int, float) or not 0 <= many <= LARGEST_ARMY or many != int(many):
            raise Mistake(f"the count of {name!r} must be a whole number from 0 to {LARGEST_ARMY}, not {many!r}")
    if not 0 < sum(counts.values()) <= LARGEST_ARMY:
        raise Mistake(f'"{side}" must have from 1 to {LARGEST_ARMY} units')
    army = {choose("practice engine unit", name, _FIGHTERS): int(many) for name, many in counts.items()}
    return {kind: many for kind, many in army.items() if many}


def _upgrades(given: dict[str, Any], side: str) -> frozenset[int]:
    names = given.get(side, [])
    if not isinstance(names, list):
        raise Mistake(f'"{side}" must be a list of names')
    upgrades = set()
    for name in names:
        upgrade = choose("practice engine upgrade", str(name), _UPGRADES)
        while upgrade:  # a level includes those below it
            upgrades.add(upgrade)
            upgrade = RESEARCHES[upgrade].after
    return frozenset(upgrades)
