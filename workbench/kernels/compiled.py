"""How kernels are compiled: once, cached on disk, and free of the interpreter's lock."""

import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz"},
    "no_cfunc_wrapper": True,
}
_LEAN = {"_nrt": False}


def kernel(function: Function) -> Function:
    """Compile `function` on its first use.

    Its sums may be reordered, so that loops become vector code.
    """
    return _compiled(function, _OPTIONS)


def lean_kernel(function: Function) -> Function:
    """A kernel of plain loops, which neither makes nor returns an array.

    It counts no references, so it compiles sooner. Those of a first ranking should be lean.
    """
    return _compiled(function, _OPTIONS | _LEAN)


def exact_kernel(function: Function) -> Function:
    """A kernel that rounds exactly as it is written."""
    return _compiled(function, _OPTIONS | {"fastmath": False})


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """The cache only saves time, so a damaged file or a full disk must not stop a ranking."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with suppress(OSError):
                self.flush()  # an empty index, so that what is compiled now is kept
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            super().save_overload(signature, compiled)


def _compiled(function: Function, options: dict[str, Any]) -> Function:
    compiled: Any = numba.njit(nogil=True, **options)(function)
    with suppress(RuntimeError):  # neither the package's folder nor the user's can be written
        compiled._cache = _ForgivingCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A part of kernels in the same file: the cache would not notice a change in another."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba sends this event only for code that is not in its cache."""

    announced = False

    def on_start(self, happening: Any) -> None:
        ours = happening.data["dispatcher"].py_func.__module__.startswith("workbench.")
        if ours and not self.announced:
            self.announced = True
            logging.getLogger("workbench").info(
                "Compiling for this computer: a few seconds, only once."
            )

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
