"""The operators and functions, on whole columns. NaN is a gap."""

from collections.abc import Callable
from functools import reduce
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.arrays import Floats

LONGEST_WINDOW = 10_000


class Function(NamedTuple):
    compute: Callable[..., Any]
    fewest: int = 1
    most: int | None = 1
    handles_gaps: bool = False  # otherwise a gap in any argument is a gap in the result


def _special(name: str) -> Any:
    return getattr(import_module("scipy.special"), name)


def _equal(a: Floats, b: Floats) -> Any:
    """Equal but for the rounding of binary fractions: 100 * 1.1 is 110."""
    return (a == b) | (np.abs(a - b) <= 4 * np.spacing(np.minimum(np.abs(a), np.abs(b))))


def _round(x: Floats, digits: Floats | float = 0.0) -> Any:
    """Halves go away from zero, as in a spreadsheet."""
    scale = np.power(10.0, np.trunc(digits))
    size = np.abs(x) * scale
    whole = np.floor(size)
    up = (size > whole) & ((size > whole + 0.5) | _equal(size, whole + 0.5))
    return np.where(np.isinf(size), x, np.sign(x) * (whole + up) / scale)


def _truth(x: Floats) -> Any:
    """1 for true, 0 for false and a half for unknown: 'and' is a minimum, and 'or' a maximum."""
    return np.where(np.isnan(x), 0.5, x > 0)


def _logic(combine: np.ufunc) -> Function:
    def compute(*conditions: Floats) -> Any:
        truth = reduce(combine, map(_truth, conditions))
        return np.where(truth == 0.5, np.nan, truth)

    return Function(compute, 2, None, handles_gaps=True)


def _choose(condition: Floats, then: Floats, otherwise: Floats) -> Any:
    return np.where(np.isnan(condition), np.nan, np.where(condition > 0, then, otherwise))


_PLAIN = "abs sqrt exp log floor ceil sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
_OF_TWO: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "==": _equal,
    "!=": lambda a, b: ~_equal(a, b),
    "<": lambda a, b: (a < b) & ~_equal(a, b),
    ">": lambda a, b: (a > b) & ~_equal(a, b),
    "<=": lambda a, b: (a < b) | _equal(a, b),
    ">=": lambda a, b: (a > b) | _equal(a, b),
    "pow": np.power,
    "mod": np.mod,
    "atan2": np.atan2,
    "xor": lambda a, b: (a > 0) != (b > 0),
}
FUNCTIONS = {
    **{name: Function(getattr(np, name)) for name in _PLAIN.split()},
    **{name: Function(compute, 2, 2) for name, compute in _OF_TWO.items()},
    "factorial": Function(lambda x: _special("gamma")(x + 1)),
    "logistic": Function(lambda x: 1 / (1 + np.exp(-x))),
    "gauss": Function(lambda x: np.exp(-x * x)),
    "erf": Function(lambda x: _special("erf")(x)),
    "erfc": Function(lambda x: _special("erfc")(x)),
    "sgn": Function(np.sign),
    "step": Function(lambda x: x > 0),
    "not": Function(lambda x: x <= 0),
    "round": Function(_round, 1, 2),
    "min": Function(lambda *values: reduce(np.minimum, values), 2, None),
    "max": Function(lambda *values: reduce(np.maximum, values), 2, None),
    "and": _logic(np.minimum),
    "or": _logic(np.maximum),
    "if": Function(_choose, 3, 3, handles_gaps=True),
}


def _delay(x: Floats, k: int) -> Any:
    return x[np.maximum(np.arange(len(x)) - k, 0)]


def _moving_mean(x: Floats, weights: Floats) -> Any:
    """`weights` run from the oldest row to this one. Near the top, the first few of them serve."""
    top = np.cumsum(x[: len(weights)] * weights) / np.cumsum(weights)
    return np.r_[top[:-1], np.correlate(x, weights) / weights.sum()]


def _moving_median(x: Floats, k: int) -> Any:
    gaps = pd.Series(~np.isfinite(x)).rolling(k, min_periods=1).max()
    return np.where(gaps, np.nan, pd.Series(x).rolling(k, min_periods=1).median())


# Functions of a column and a number of rows, which is at most the column's length.
WINDOWS: dict[str, Callable[[Floats, int], Any]] = {
    "delay": _delay,
    "sma": lambda x, k: _moving_mean(x, np.ones(k)),
    "wma": lambda x, k: _moving_mean(x, np.arange(1.0, k + 1)),
    "smm": _moving_median,
}
