"""Python runs this as it starts another bot: it hides the installed packages that `SIXFOLD_HIDDEN` names.

The bot's own folder joins the path later, so its packages of those names are still found.
"""

import os
import sys
from importlib import machinery
from types import ModuleType

HIDDEN = set(os.environ.get("SIXFOLD_HIDDEN", "").split())


class _Finder(machinery.FileFinder):
    def find_spec(self, fullname: str, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        return None if fullname in HIDDEN else super().find_spec(fullname, target)


for entry in filter(os.path.isdir, sys.path):
    sys.path_importer_cache[entry] = _Finder(
        entry,
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
    )
