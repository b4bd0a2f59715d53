"""Runs the `run.py` of the current folder with Sixfold's packages off its path: `python -P launcher.py ARGUMENTS...`

Their names are common among bots, and one of ours would win over a bot's own folder that has no `__init__.py`.
"""

import runpy
import sys
from importlib import machinery
from pathlib import Path
from types import ModuleType

OURS = {"bot", "cli", "combat", "gamedata", "macro", "maps", "models", "sim", "training", "world"}


class _FinderWithoutOurs(machinery.FileFinder):
    def find_spec(self, fullname: str, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        return None if fullname in OURS else super().find_spec(fullname, target)


if __name__ == "__main__":
    for entry in sys.path:
        if Path(entry).resolve() == Path(__file__).resolve().parents[2]:
            sys.path_importer_cache[entry] = _FinderWithoutOurs(
                entry,
                (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
                (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
            )
    sys.path.insert(0, str(Path.cwd()))
    runpy.run_path(str(Path("run.py").resolve()), run_name="__main__")
