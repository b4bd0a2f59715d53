"""Compiles the engine's kernels, and caches them under a hash of their sources.

Numba's own cache notices a change only in the file of the function that it stores, not in what that calls.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts, which would otherwise take most of their time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = _OPTIONS | {"nopython": True, "no_cpython_wrapper": True}
# The kernels, and every module whose constants they freeze. Tables are passed as arguments.
_SOURCES = [
    "sim/kernel/*.py",
    "sim/jit.py",
    "sim/handle.py",
    "sim/state.py",
    "sim/rules.py",
    "sim/ground.py",
    "maps/terrain.py",
]
_SOURCES += ["gamedata/traits.py", "gamedata/units.py", "gamedata/abilities/*.py", "gamedata/tables.py"]


def _cache_folder() -> Path:
    root = Path(__file__).parent.parent
    digest = hashlib.sha256(f"{root} {numba.__version__}".encode())
    for pattern in _SOURCES:
        for source in sorted(root.glob(pattern)):
            digest.update(source.read_bytes())
    return Path(numba.config.CACHE_DIR or user_cache_path("sixfold")) / f"engine-{digest.hexdigest()[:16]}"


CACHE = _cache_folder()


class _Unbuilt(JITCodeLibrary):
    """Holds a kernel as unoptimised IR, to be built as part of an entry.

    Numba would optimise and assemble each kernel together with all that it calls, which doubles the time to compile.
    """

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_functions(self, _: Any) -> None: ...

    def _optimize_final_module(self) -> None: ...

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)


class _InnerCompiler(Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Unbuilt(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def _widest(kind: Any) -> Any:
    numbers = {numba.types.Float: numba.float64, numba.types.Integer: numba.int64}
    return numbers.get(type(kind), kind)


class _Inner(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile a kernel again for each constant, and each width of number, that it is called with."""
        return super().get_call_template(tuple(map(_widest, map(numba.types.unliteral, args))), kws)


def kernel(function: F) -> F:
    """For what only other kernels call."""
    return _Inner(function, targetoptions=_INNER | {"forceinline": False}, pipeline_class=_InnerCompiler)


def inlined(function: F) -> F:
    """For a kernel that is too small and too hot to be worth a call."""
    return _Inner(function, targetoptions=_INNER | {"forceinline": True}, pipeline_class=_InnerCompiler)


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
    """`warm_up` compiles this kernel last."""
    return any(CACHE.glob("*/*report*.nbc"))
