"""Who fights whom: scenario files, the built-in suites, and armies drawn at random."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from combat.policies import BASELINES
from gamedata import traits
from gamedata.mistakes import Mistake, choose, plain
from gamedata.recipes import RESEARCHES
from gamedata.tables import type_id
from gamedata.units import RACES, TYPES, WEAPONS, name_of
from sim.rules import SIMULATED

LARGEST_FILE = 1 << 20  # bytes
LARGEST_ARMY = 400  # units a side
STANDARD = Path(__file__).with_name("standard.json")
MIXED_COUNT = 60

_FIGHTERS = {
    name_of(kind): kind
    for kind in sorted(SIMULATED)
    if (WEAPONS["damage"][kind].any() or TYPES["speed"][kind]) and not TYPES["traits"][kind] & traits.DECOY
}
_UPGRADES = {recipe.name: upgrade for upgrade, recipe in RESEARCHES.items()}

# How likely each type is to be part of a drawn army.
_OWN_POOL = {"Marine": 0.9, "Marauder": 0.6, "Medivac": 0.55, "SiegeTank": 0.5, "VikingFighter": 0.25}
_ENEMY_POOLS = {
    "Terran": {**_OWN_POOL, "Marine": 0.8, "Medivac": 0.3, "SiegeTank": 0.25, "SiegeTankSieged": 0.15}
    | dict.fromkeys(("Hellion", "HellionTank", "Reaper", "Cyclone", "Banshee", "Thor", "Battlecruiser"), 0.13)
    | dict.fromkeys(("SCV", "MissileTurret", "Ghost", "Liberator"), 0.06),
    "Protoss": {"Zealot": 0.65, "Stalker": 0.65, "Adept": 0.3, "Immortal": 0.3, "Colossus": 0.2, "VoidRay": 0.2}
    | dict.fromkeys(("Sentry", "Archon", "Phoenix", "Tempest", "Carrier", "PhotonCannon", "Probe"), 0.1),
    "Zerg": {"Zergling": 0.65, "Roach": 0.55, "Hydralisk": 0.35, "Baneling": 0.3, "Mutalisk": 0.2, "Ravager": 0.2}
    | dict.fromkeys(("Queen", "Ultralisk", "Corruptor", "BroodLord", "SpineCrawler", "Drone"), 0.12),
}


@dataclass(frozen=True)
class Scenario:
    name: str
    own: dict[int, int]  # how many of each type
    enemy: dict[int, int]
    own_upgrades: frozenset[int] = field(default_factory=frozenset)
    enemy_upgrades: frozenset[int] = field(default_factory=frozenset)
    enemy_policy: str = "attack-move"


def worth(army: dict[int, int]) -> float:
    return float(sum(TYPES["value"][kind] * count for kind, count in army.items()))


def draw(rng: np.random.Generator, value: float, odds: tuple[float, float], enemy_policy: str) -> Scenario:
    """A Terran army of about this value, against any race's that is worth between `odds` times as much."""
    race = str(rng.choice(list(_ENEMY_POOLS)))
    own = _draw_army(rng, _OWN_POOL, value)
    enemy = _draw_army(rng, _ENEMY_POOLS[race], worth(own) * rng.uniform(*odds))
    lateness = min(value / 3000, 1)
    upgrades = (_draw_upgrades(rng, RACES[side], lateness) for side in ("Terran", race))
    return Scenario(
        f"{worth(own):.0f} vs {worth(enemy):.0f} {race}", own, enemy, next(upgrades), next(upgrades), enemy_policy
    )


def _draw_army(rng: np.random.Generator, pool: dict[str, float], value: float) -> dict[int, int]:
    while True:
        kinds = np.array([type_id(name) for name, chance in pool.items() if rng.random() < chance], int)
        prices, shoots = TYPES["value"][kinds], WEAPONS["damage"][kinds, 0] > 0
        shares = rng.dirichlet(np.where(shoots, 3.0, 1.2)) if len(kinds) else prices
        counts = np.floor(shares * value / prices + rng.random(len(kinds))).astype(int)
        total = counts @ prices
        if abs(total - value) <= max(0.05 * value, 25) and counts @ (prices * shoots) >= total / 2:
            return {int(kind): int(count) for kind, count in zip(kinds, counts, strict=True) if count}


def _draw_upgrades(rng: np.random.Generator, race: int, lateness: float) -> frozenset[int]:
    level = rng.binomial(3, 0.5 * lateness)
    return frozenset(
        upgrade
        for upgrade, recipe in RESEARCHES.items()
        if TYPES["race"][recipe.maker] == race
        and (int(recipe.name[-1]) <= level if "Level" in recipe.name else rng.random() < 0.4 + 0.5 * lateness)
    )


def load_scenarios(source: str, seed: int) -> list[Scenario]:
    """A suite by name, a scenario file, or a folder of them."""
    path = Path(source).expanduser()
    if plain(source) == "mixed":
        rng = np.random.default_rng([seed, MIXED_COUNT])
        policies = ("attack-move", "attack-move", "scripted")
        return [draw(rng, rng.uniform(400, 3000), (1.05, 1.25), policies[n % 3]) for n in range(MIXED_COUNT)]
    if plain(source) == "standard":
        return _read(STANDARD)
    if not (path.exists() or path.suffix):
        raise Mistake(f"unknown scenarios {source!r}; choose from standard, mixed, a file or a folder")
    files = sorted(file for file in path.iterdir() if file.suffix.casefold() == ".json") if path.is_dir() else [path]
    if not files:
        raise Mistake(f"the folder {path} has no .json files")
    return [scenario for file in files for scenario in _read(file)]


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
        given = {choose("key", key, {name: name for name in Scenario.__annotations__}): entry[key] for key in entry}
        return Scenario(
            str(given.get("name") or f"scenario {number}"),
            _army(given, "own"),
            _army(given, "enemy"),
            _upgrades(given, "own_upgrades"),
            _upgrades(given, "enemy_upgrades"),
            choose("enemy_policy", str(given.get("enemy_policy", "attack-move")), {name: name for name in BASELINES}),
        )
    except Mistake as error:
        raise Mistake(f"scenario {number}: {error}") from error


def _army(given: dict[str, Any], side: str) -> dict[int, int]:
    counts = given.get(side)
    if not isinstance(counts, dict):
        raise Mistake(f'"{side}" must give a count for each unit, such as {{"Marine": 10}}')
    for name, count in counts.items():
        if type(count) not in (int, float) or not 0 <= count <= LARGEST_ARMY or count != int(count):
            raise Mistake(f"the count of {name!r} must be a whole number from 0 to {LARGEST_ARMY}, not {count!r}")
    if not 0 < sum(counts.values()) <= LARGEST_ARMY:
        raise Mistake(f'"{side}" must have from 1 to {LARGEST_ARMY} units')
    return {choose("practice engine unit", name, _FIGHTERS): int(count) for name, count in counts.items()}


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
