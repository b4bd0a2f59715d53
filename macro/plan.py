"""Plans: build orders in text files, which users can copy and change."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gamedata import traits
from gamedata.mistakes import Mistake, choose, plain
from gamedata.recipes import RECIPES, How, Recipe
from gamedata.units import RACES, TYPES

FOLDER = Path(__file__).with_name("plans")
LARGEST_FILE = 64 << 10  # bytes
SUPPLY_LIMIT = 200
MOST_STEPS = 2000
_STEP = re.compile(r"(?P<supply>\d{1,9})[.,:;]?\s+(?P<rest>\S.*)")
_TIME = re.compile(r"\(?(?<!\d)(?P<minutes>\d\d?):(?P<seconds>[0-5]\d)(?!\d)\)?")  # before the names, or after them
_THING = re.compile(r"(?P<name>.*?)(?:\s+[xX\u00d7]\s?(?P<count>\d{1,3}))?")
_SHARE = re.compile(r"(?P<name>\D+?)(?:\s+(?P<share>\d{1,3})\s?%?)?")
# What players call the things that the game's data calls otherwise.
_NICKNAMES = {
    "Viking": "VikingFighter",
    "Hellbat": "HellionTank",
    "Lurker": "LurkerMP",
    "LurkerDen": "LurkerDenMP",
    "SwarmHost": "SwarmHostMP",
    "TemplarArchives": "TemplarArchive",
    "CombatShield": "ShieldWall",
    "ConcussiveShells": "PunisherGrenades",
    "WarpGate": "WarpGateResearch",
    "Blink": "BlinkTech",
    "PsionicStorm": "PsiStormTech",
    "MetabolicBoost": "zerglingmovementspeed",
    "AdrenalGlands": "zerglingattackspeed",
    "GroovedSpines": "EvolveGroovedSpines",
    "MuscularAugments": "EvolveMuscularAugments",
}


class Step(NamedTuple):
    """From this supply on, one more of this. What is lost is made again."""

    supply: int
    name: str
    seconds: int | None = None  # when it is meant to begin; only the log reads this


@dataclass(frozen=True)
class Plan:
    name: str
    race: int
    against: frozenset[int] = frozenset(RACES.values())
    steps: tuple[Step, ...] = ()
    mix: tuple[tuple[str, float], ...] = ()  # the units of its army, each with its share of the value
    attack_value: int = 3000  # of the army, for its first attack
    attack_upgrade: str = ""  # which that attack waits for
    scout_supply: int = 17
    most_workers: int = 70
    first_workers: int = SUPPLY_LIMIT  # the most, until its first attack
    learns_mix: bool = True  # whether the enemy's army decides what is trained, rather than the shares


def built_in_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.txt"))


def plan_path(typed: str, more: Mapping[str, Path]) -> Path:
    """Of a built-in plan or one of `more` by name, or else of the file that is meant."""
    path = Path(typed).expanduser()
    if path.is_file() or path.suffix:
        return path
    return choose("plan", typed, {name: FOLDER / f"{name}.txt" for name in built_in_names()} | dict(more))


@cache
def built_in(name: str) -> Plan:
    return read_plan(FOLDER / f"{name}.txt")


def repertoire(own: Iterable[Plan] = ()) -> tuple[Plan, ...]:
    """A user's own plans, and the built-in ones of each race that those leave out."""
    own = tuple(own)
    covered = {plan.race for plan in own}
    return own + tuple(plan for plan in map(built_in, built_in_names()) if plan.race not in covered)


def read_plan(path: Path, before: tuple[Path, ...] = ()) -> Plan:
    """`before` are the plans that lead to this one."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Mistake(f"cannot read the plan {path}: {error.strerror}") from error
    if len(content) > LARGEST_FILE:
        raise Mistake(f"{path} is too large for a plan: over {LARGEST_FILE >> 10} kB")
    lines = content.decode(json.detect_encoding(content), "replace").splitlines()
    written = [(number, " ".join(line.partition("#")[0].split())) for number, line in enumerate(lines, 1)]
    # The race comes first, wherever it stands, since it tells which names are allowed.
    written.sort(key=lambda line: plain(line[1].partition(":")[0]) != "race")
    draft = _Draft((*before, path))
    for number, line in written:
        try:
            draft.take(line)
        except Mistake as mistake:
            raise Mistake(f"{path}, line {number}: {mistake}") from mistake
    try:
        return draft.finish(path.stem)
    except Mistake as mistake:
        raise Mistake(f"{path}: {mistake}") from mistake


class _Draft:
    def __init__(self, reading: tuple[Path, ...]) -> None:
        self.reading = reading
        self.given: dict[str, Any] = {}
        self.steps: list[Step] = []
        self.settings: dict[str, tuple[str, Callable[[str], object]]] = {
            "race": ("race", lambda text: choose("race", text, RACES)),
            "against": ("against", lambda text: frozenset(choose("race", one, RACES) for one in _listed(text))),
            "army": ("mix", self._mix),
            "attack": ("attack_value", lambda text: _whole(text, 30_000)),
            "attack after": ("attack_upgrade", self._upgrade),
            "scout": ("scout_supply", lambda text: _whole(text, SUPPLY_LIMIT)),
            "workers": ("most_workers", lambda text: _whole(text, SUPPLY_LIMIT)),
            "workers before attack": ("first_workers", lambda text: _whole(text, SUPPLY_LIMIT)),
            "mix": ("learns_mix", lambda text: choose("mix", text, {"learned": True, "fixed": False})),
            "then": ("then", self._sequel),
        }

    def take(self, line: str) -> None:
        key, colon, value = line.partition(":")
        if len(line) > 400:
            raise Mistake("it is over 400 characters long")
        if step := _STEP.fullmatch(line):
            self._add(step)
        elif colon and not key[:1].isdigit():
            field, read = choose("setting", key, self.settings)
            if field in self.given:
                raise Mistake(f"{key!r} is given twice")
            self.given[field] = read(value.strip())
        elif line:
            raise Mistake(f"{line[:60]!r} is neither a step such as '16 Barracks' nor a setting such as 'race: Terran'")

    def _add(self, step: re.Match[str]) -> None:
        supply, time = _whole(step["supply"], SUPPLY_LIMIT), _TIME.search(step["rest"])
        seconds = time and 60 * int(time["minutes"]) + int(time["seconds"])
        for thing in filter(None, map(_THING.fullmatch, _listed(_TIME.sub("", step["rest"], count=1)))):
            recipe, count = (
                self._recipe(thing["name"], "unit, building or upgrade", lambda _: True),
                int(thing["count"] or 1),
            )
            if self.steps and supply < self.steps[-1].supply:
                raise Mistake(f"supply {supply} comes after {self.steps[-1].supply}; steps must be in order")
            if len(self.steps) + count > MOST_STEPS:
                raise Mistake(f"a plan may have {MOST_STEPS:,} steps")
            self.steps += [Step(supply, recipe.name, seconds)] * count

    def _race(self) -> int:
        if "race" not in self.given:
            raise Mistake("the plan needs a line such as 'race: Terran'")
        return self.given["race"]

    def _recipe(self, typed: str, what: str, fits: Callable[[Recipe], bool]) -> Recipe:
        race = self._race()
        label = next(name for name, number in RACES.items() if number == race)
        recipes = {name: one for name, one in _recipes_of(race).items() if fits(one)}
        singular = next((name for name in recipes if f"{plain(name)}s" == plain(typed)), typed)
        return choose(f"{label} {what}", singular, recipes)

    def _upgrade(self, text: str) -> str:
        return "" if plain(text) == "nothing" else self._recipe(text, "upgrade", _is_upgrade).name

    def _mix(self, text: str) -> tuple[tuple[str, float], ...]:
        shares: Counter[str] = Counter()
        for entry in _listed(text):
            if not (match := _SHARE.fullmatch(entry)) or (match["share"] and not int(match["share"])):
                raise Mistake(f"{entry!r} is not a unit with its share, such as 'Marine 40'")
            shares[self._recipe(match["name"], "army unit", _is_fighter).name] += int(match["share"] or 10)
        return tuple((name, share / shares.total()) for name, share in shares.items())

    def _sequel(self, text: str) -> Plan:
        name = choose("built-in plan", text, {name: name for name in built_in_names()})
        if (path := FOLDER / f"{name}.txt") in self.reading:
            raise Mistake(f"{name} leads back to this plan")
        sequel = read_plan(path, self.reading)
        if sequel.race != self._race():
            raise Mistake(f"{sequel.name} is a plan for another race")
        return sequel

    def finish(self, name: str) -> Plan:
        sequel, steps = self.given.pop("then", None), self.steps
        if sequel:
            listed, last = Counter(step.name for step in steps), steps[-1].supply if steps else 0
            for step in sequel.steps:
                listed[step.name] -= 1
                steps += [Step(max(step.supply, last), step.name)] * (listed[step.name] < 0)
        base = replace(sequel, against=Plan.against) if sequel else Plan(name, self._race())
        plan = replace(base, name=name, steps=tuple(steps), **self.given)
        if not plan.mix:
            raise Mistake("the plan needs a line such as 'army: Marine 70, Medivac 30'")
        return plan


@cache
def _recipes_of(race: int) -> dict[str, Recipe]:
    recipes = {
        name: recipe
        for name, recipe in RECIPES.items()
        if TYPES["race"][recipe.maker] == race and recipe.how not in (How.WARP, How.PLACE, How.STOCK)
    }
    return recipes | {nickname: recipes[name] for nickname, name in _NICKNAMES.items() if name in recipes}


def _is_upgrade(recipe: Recipe) -> bool:
    return recipe.how is How.RESEARCH


def _is_fighter(recipe: Recipe) -> bool:
    made = TYPES[recipe.product]
    return not (_is_upgrade(recipe) or made["traits"] & traits.NOT_ARMY or made["provides"])


def _listed(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",") if entry.strip()] or [""]


def _whole(text: str, most: int) -> int:
    if not (re.fullmatch(r"\d{1,9}", text) and int(text) <= most):
        raise Mistake(f"{text!r} is not a whole number from 0 to {most}")
    return int(text)
