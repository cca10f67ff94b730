"""Values as a reader sees them: to a sensible precision, and alike down a column."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd

SAMPLE = 2_000  # cells from which a column's precision is chosen
TINY, HUGE = 1e-4, 1e15  # beyond these, numbers are written with an exponent
MONEY = 1e9  # below it, numbers with two decimals may be prices, and keep their cents
GROUPED_FROM = 10_000  # smaller whole numbers have no comma, since they may be years
SECONDS_A_DAY = 86_400


def plain_value(value: object) -> str:
    """One value in a sentence or a cell: a number to four digits, a date, a duration, yes or no.

    >>> [plain_value(each) for each in (2 / 3, 1234567.891, 2024, 3e-9, True)]
    ['0.6667', '1,234,568', '2024', '3e-09', 'yes']
    """
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, datetime | np.datetime64):
        return _moment_text(pd.Timestamp(value))
    if isinstance(value, timedelta | np.timedelta64):
        return _duration_text(pd.Timedelta(value))
    if isinstance(value, int | np.integer):
        return f"{value:,}" if abs(int(value)) >= GROUPED_FROM else str(value)
    if not isinstance(value, float | np.floating):
        return str(value)
    return _number_text(float(value))


def _number_text(number: float) -> str:
    if np.isnan(number):
        return "undefined"
    has_cents = abs(number) < MONEY and number % 1 and _are_exact(np.array([number]), 2)
    if has_cents and abs(number) >= 100:
        return f"{number:,.2f}"
    return f"{number:,.0f}" if 1000 <= abs(number) < HUGE else f"{number:z.4g}"


def chance_text(chance: float) -> str:
    """A p-value."""
    return "< 0.001" if chance < 0.001 else f"{chance:.3f}"


def share_text(share: float) -> str:
    """A share as a percentage that is never 0% or 100% by rounding alone."""
    if 1e-9 < share < 0.0005:
        return "< 0.1%"
    if 0.9995 <= share < 1 - 1e-9:
        return "> 99.9%"
    return f"{share:z.1%}"


def decimals(cells: pd.Series) -> int:
    """The decimals that give a column's typical value three or four digits, or fewer if exact."""
    sizes = _sizes(cells)
    if not len(sizes):
        return 0
    typical, largest = sizes[len(sizes) // 2], sizes[-1]
    if largest < 10:
        most = min(max(3, 2 - floor(log10(largest))), 15)
    else:
        most = min(max(0, 3 - floor(log10(typical))), 3)
    if typical < MONEY and _are_exact(sizes, 2):
        most = max(most, 2)
    return next((fewer for fewer in range(most) if _are_exact(sizes, fewer)), most)


def needs_exponent(cells: pd.Series) -> bool:
    """Whether a column's numbers are all too small, or mostly too large, to write out."""
    sizes = _sizes(cells)
    return bool(len(sizes) and (sizes[-1] < TINY or sizes[len(sizes) // 2] >= HUGE))


def writer_for(cells: pd.Series, places: int | None = None) -> Callable[[Any], str]:
    """How to write each cell of a column, so that they line up. `places` fixes the decimals."""
    if cells.dtype.kind not in "iuf":
        return plain_value
    if cells.dtype.kind == "f" and places is None and needs_exponent(cells):
        return "{:z.3g}".format
    comma = "," if _sizes(cells).max(initial=0) >= GROUPED_FROM else ""
    if cells.dtype.kind == "f":
        places = decimals(cells) if places is None else places
        return lambda value: f"{_half_up(value):z{comma}.{places}f}"
    return f"{{:{comma}}}".format


def score_writer(scores: pd.Series) -> Callable[[Any], str]:
    """As `writer_for`, but a score that is not 0 never reads as 0, as a product's can."""
    write = writer_for(scores)
    if scores.min() < 0:  # among scores of both signs, a tiny one is 0 but for rounding
        return write

    def written(score: float) -> str:
        text = write(score)
        is_lost = score > 0 and not text.strip("0.")
        return f"{score:.3g}" if is_lost else text

    return written


def _are_exact(values: np.ndarray, places: int) -> bool:
    return bool(np.allclose(values.round(places), values, rtol=1e-14, atol=0))


def _half_up(value: float) -> float:
    """A hair larger, so that 2.125 is written 2.13, as on paper and in a spreadsheet."""
    return value * (1 + 1e-15) if abs(value) < 1e9 else value


def _sizes(cells: pd.Series) -> np.ndarray:
    """The sorted absolute values of a column's first cells, without zeros and rounding noise."""
    sizes: np.ndarray = np.abs(cells.iloc[:SAMPLE].to_numpy(float, na_value=np.nan))
    sizes = np.sort(sizes[np.isfinite(sizes) & (sizes > 0)])
    # Differences that should be 0 come out near 1e-16. Data that are really that small, such as
    # p-values, reach further down or higher up.
    if len(sizes) and sizes[0] > 1e-19 and sizes[-1] < 1e-13:
        return sizes[:0]
    return np.asarray(sizes[sizes > 1e-12 * sizes.max(initial=0)])


def _moment_text(moment: pd.Timestamp) -> str:
    if moment is pd.NaT:
        return "undefined"
    if moment.time() == time():
        return str(moment.date())
    return str(moment.isoformat(" ", "seconds" if moment.second else "minutes"))


def _duration_text(span: pd.Timedelta) -> str:
    """Whole days as such, and anything else as hours:minutes:seconds."""
    if span is pd.NaT:
        return "undefined"
    total = round(span.total_seconds(), 3)
    if total and total % SECONDS_A_DAY == 0:
        days = int(total // SECONDS_A_DAY)
        return f"{days:,} day" if abs(days) == 1 else f"{days:,} days"
    minutes, seconds = divmod(abs(total), 60)
    hours, minutes = divmod(int(minutes), 60)
    clock = f"{hours}:{minutes:02}:{seconds:06.3f}".rstrip("0").rstrip(".")
    return "-" + clock if total < 0 else clock
