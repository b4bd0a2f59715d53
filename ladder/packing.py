"""Makes the zip that the ladder takes."""

import json
import re
from collections.abc import Sequence
from importlib import metadata
from io import BytesIO
from modulefinder import Module, ModuleFinder
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from bot.loadout import find_plan, is_network, read_plans
from combat.odds import SHIPPED_ODDS
from combat.policies import find_policy, load_policy
from gamedata.mistakes import Mistake
from gamedata.units import RACES
from ladder.entry import CHOICES
from macro import plan
from models.files import BROKEN_ZIP, zipped
from world.networks import SHIPPED_VALUE

ROOT = Path(__file__).resolve().parents[1]
PLAYING = ("ladder", "bot", "macro", "combat", "world", "models", "maps", "gamedata")
LARGEST_ZIP = 50 << 20  # the ladder's limit
RUN = '''"""Sixfold's entry point on a ladder."""

import os
from pathlib import Path

# The ladder sets none of these, and NumPy would start a thread for each core of the whole machine.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

from ladder.entry import main

main(Path(__file__).resolve().parent)
'''


class _Imports(ModuleFinder):
    """Follows the imports within the playing packages."""

    def find_module(self, name: str, path: Any, parent: Module | None = None) -> Any:
        if path is None and name not in PLAYING:
            raise ImportError(name)
        return super().find_module(name, path, parent)


def _text(path: Path) -> bytes:
    """A checkout on Windows may have other line ends."""
    return path.read_bytes().replace(b"\r\n", b"\n")


def _ours() -> dict[str, bytes]:
    """Only what the entry point imports, so nothing else that a user keeps in these folders is given away."""
    imports = _Imports([str(ROOT)])
    try:
        imports.import_hook("ladder.entry")
    except SyntaxError as error:
        raise Mistake(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    paths = [Path(vars(module)["__file__"]) for module in imports.modules.values()]
    paths += [*(ROOT / "gamedata").glob("*.csv"), *plan.FOLDER.glob("*.txt")]
    return {path.resolve().relative_to(ROOT).as_posix(): _text(path) for path in paths}


def _installed(distribution: str, wanted: str) -> dict[str, bytes]:
    files = (file for file in metadata.files(distribution) or () if re.fullmatch(wanted, file.as_posix()))
    return {file.as_posix(): _text(Path(file.locate())) for file in files}


def _licence(distribution: str) -> bytes:
    return b"\n".join(_installed(distribution, r".*\.dist-info/.*LICENSE.*").values())


def _safe(stem: str) -> str:
    return re.sub(r"[^\w-]", "_", stem)[:60]


def pack(policy: str, plans: Sequence[str], race: int | None) -> bytes:
    """`race` is what the bot asks for; AI Arena overrules it."""
    files = _ours() | _installed("burnysc2", r"sc2/.*\.py") | {"run.py": RUN.encode()}
    files |= {"LICENSE": _licence("sixfold"), "sc2/LICENSE": _licence("burnysc2")}
    files |= {f"models/{path.name}": path.read_bytes() for path in (SHIPPED_ODDS, SHIPPED_VALUE)}
    load_policy(policy)
    if isinstance(found := find_policy(policy), Path):
        files[policy := f"policy/{_safe(found.stem)}.npz"] = found.read_bytes()
    else:
        policy = found
    paths, packed = list(dict.fromkeys(map(find_plan, plans))), list[str]()
    own, _ = read_plans(paths)
    for path in paths:
        name = f"plans/{_safe(path.stem)}{'.npz' if is_network(path) else '.txt'}"
        if name.casefold() in map(str.casefold, packed):
            raise Mistake(f"two plans are called {path.stem}; rename one")
        packed.append(name)
        files[name] = path.read_bytes()
    race = race or (own[0].race if own else RACES["Terran"])
    files[CHOICES] = json.dumps({"policy": policy, "plans": packed, "race": race}).encode()
    return accepted(zipped(files), "the zip")


def accepted(content: bytes, name: str) -> bytes:
    """Refuses what the site would."""
    if len(content) > LARGEST_ZIP:
        raise Mistake(f"{name} is over the ladder's limit of {LARGEST_ZIP >> 20} MiB")
    try:
        with ZipFile(BytesIO(content)) as archive:
            if "run.py" not in archive.namelist():
                raise Mistake(f"{name} has no run.py at its root")
    except BROKEN_ZIP as error:
        raise Mistake(f"{name} is not a zip, or is damaged: {error}") from error
    return content


def read_zip(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return accepted(file.read(LARGEST_ZIP + 1), str(path))
    except OSError as error:
        raise Mistake(f"cannot read {path}: {error.strerror}") from error
