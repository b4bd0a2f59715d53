"""sixfold doctor"""

import platform
from importlib import metadata
from pathlib import Path

from bot.installation import Installation, NotInstalled
from cli.booking import ENGINE_NAMES, pick_venue
from cli.console import results
from combat.odds import load_odds
from combat.policies import load_model, policy_label
from gamedata.mistakes import Mistake, printable
from macro.plan import FOLDER, repertoire
from models.files import check_writable
from models.qmodel import SHIPPED
from world.archive import Archive
from world.networks import SHIPPED_STRATEGY, load_network, shipped_value


def _game() -> str:
    try:
        game = Installation.find()
    except NotInstalled as absent:
        return f"none: {absent}"
    return f"build {game.build} in {game.folder}"


def _maps() -> str:
    try:
        game = Installation.find()
    except NotInstalled:
        return "only the practice engine's"
    default = game.map_path(None)
    return f"{len(game.maps())} in {game.maps_folder}; the default is {default.stem}"


def _models() -> str:
    load_odds(), shipped_value(), load_network(SHIPPED_STRATEGY, "strategy")
    rounds = load_model(SHIPPED).training.get("rounds")
    return f"{policy_label('learned')}, trained for {rounds} rounds on the practice engine"


def _engine() -> str:
    from sim import jit

    return "compiled" if jit.is_compiled() else "to be compiled on first use, in under a minute"


def _data(folder: Path) -> str:
    check_writable(folder / "matches" / "next")
    paths = Archive(folder).match_paths()
    return f"{len(paths)} games, {sum(path.stat().st_size for path in paths) / 2**20:.1f} MB, in {folder}"


def _auto() -> str:
    venue, reason = pick_venue("auto", None, None)
    return f"{ENGINE_NAMES['sc2' if isinstance(venue, Path) else 'sim']}: {reason}"


def doctor(data: Path) -> None:
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("sixfold", "burnysc2", "numpy", "numba"))
    checks = {
        "Versions": lambda: f"{versions}, Python {platform.python_version()}, {platform.system()}",
        "Game": _game,
        "Maps": _maps,
        "Model": _models,
        "Plans": lambda: f"{len(repertoire())} in {FOLDER}",
        "Practice engine": _engine,
        "Match data": lambda: _data(data),
        "--engine auto": _auto,
    }
    faults = []
    for label, check in checks.items():
        try:
            finding = check()
        except Mistake as mistake:
            finding = f"PROBLEM: {mistake}"
            faults.append(label)
        results.print(f"{label:17}{printable(finding)}")
    if faults:
        raise Mistake(f"there is a problem with: {', '.join(faults)}")
