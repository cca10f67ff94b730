"""How kernels are compiled: once, cached on disk, and free of the interpreter's lock."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz"},
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """Compile `function` on its first use.

    Its sums may be reordered, so that loops become vector code.
    """
    return _compiled(function, _OPTIONS)


def exact_kernel(function: Function) -> Function:
    """A kernel that rounds exactly as it is written."""
    return _compiled(function, _OPTIONS | {"fastmath": False})


def _compiled(function: Function, options: dict[str, Any]) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache folder can be written
        return cast(Function, numba.njit(nogil=True, **options)(function))


def inlined(function: Function) -> Function:
    """A part of the kernels in its own file; the cache would not notice a change to it from
    another.
    """
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba sends this event only for code that is not in its cache."""

    announced = False

    def on_start(self, happening: Any) -> None:
        if not self.announced and happening.data["dispatcher"].py_func.__module__.startswith(
            "workbench."
        ):
            self.announced = True
            logging.getLogger("workbench").info(
                "Compiling for this computer: a few seconds, only once."
            )

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
