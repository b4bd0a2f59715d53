"""Compiles the engine's kernels, and caches them under a hash of their sources.

Numba's own cache notices a change only in the file of the function that it stores, not in what that calls.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from platformdirs import user_cache_path

import gamedata

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts, which would otherwise take most of their time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> Path:
    engine, facts = Path(__file__).parent, Path(gamedata.__file__).parent
    digest = hashlib.sha256(f"{engine} {numba.__version__}".encode())
    for source in sorted([*engine.glob("kernel/*.py"), engine / "state.py", engine / "rules.py", Path(__file__)]):
        digest.update(source.read_bytes())
    for source in sorted(facts.glob("*.py")):
        digest.update(source.read_bytes())
    return Path(numba.config.CACHE_DIR or user_cache_path("sixfold")) / f"engine-{digest.hexdigest()[:16]}"


CACHE = _cache_folder()


def kernel(function: F) -> F:
    """For what only other kernels call."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def inlined(function: F) -> F:
    """For a kernel that is too small and too hot to be worth a call."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


def pasted(function: F) -> F:
    """For a kernel whose result holds a record, which Numba cannot return from a call."""
    return numba.njit(inline="always", **_OPTIONS)(function)


def entry(function: F) -> F:
    """For what Python calls."""
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE)
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = theirs


def is_compiled() -> bool:
    return any(CACHE.glob("*/*advance*.nbc"))
