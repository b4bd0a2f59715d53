"""Data from the real game, which is not part of the project. Tests that need it skip without it."""

import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("SIXFOLD_REAL_DATA", "unset")).resolve()
needs_real = pytest.mark.skipif(not FOLDER.is_dir(), reason="SIXFOLD_REAL_DATA does not name the real game's data")
REFERENCE = FOLDER / "captures" / "PylonAIE.zip"
SHIFTED = FOLDER / "armies" / "Oceanborn513AIE.zip"


def each_capture(*folders):
    files = [file for folder in folders for file in sorted((FOLDER / folder).glob("*.zip"))]
    cases = [pytest.param(file, id=file.stem) for file in files]
    return pytest.mark.parametrize("capture", cases or [pytest.param(None, marks=needs_real)])
