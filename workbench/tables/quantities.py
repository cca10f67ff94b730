"""Dates, durations and truth values: text in a table, and numbers when they are ranked.

Dates and durations count in days, as in a spreadsheet.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.tables.cells import GAPS, Cells, blanked

Kind = Literal["number", "date", "duration", "truth", "text"]
DateOrder = Literal["day-first", "month-first"]

DAY_ZERO = pd.Timestamp("1899-12-30")
_DAY = pd.Timedelta(days=1)
_TRUE = "true|wahr|vrai|verdadero|verdadeiro|vero|waar|prawda|sant|sand|tosi|истина"
_FALSE = "false|falsch|faux|falso|onwaar|fałsz|falskt|falsk|epätosi|ложь"
_CLOCK = (
    r"(?i)^(?:(?P<days>-?\d+) days?,? \+?)?(?P<sign>-)?(?P<hours>\d+):(?P<minutes>[0-5]\d)"
    r"(?::(?P<seconds>[0-5]\d))?(?P<fraction>[.,]\d+)?(?: ?(?P<half>[ap])m)?$"
)
_DIGITS_ALONE = (
    r"^(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)[./-](?P<year>\d{4}|\d\d)"
    r"(?:,? (?P<time>\d\d?:.*))?$"
)
_YEAR_FIRST = r"^\d{4}[-/]\d\d?([-/]\d\d?([T ]\d\d:\d\d.*)?)?$"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_WITH_MONTH = rf"(?i)^(\d\d?[ -]{_MONTH}[ -](\d\d)?\d\d|{_MONTH}( \d\d?,?)? \d{{4}})$"
_FORMS: dict[Kind, str] = {
    "truth": f"(?i)^({_TRUE}|{_FALSE})$",
    "duration": _CLOCK,
    "date": f"{_YEAR_FIRST}|{_DIGITS_ALONE}|{_WITH_MONTH}",
}


@dataclass(frozen=True)
class Quantities:
    values: Floats  # NaN for gaps and for cells of another kind
    twofold: int | None = None  # a row such as 01/02/2024, if nothing tells day from month


def kind_of_text(cells: Cells) -> Kind:
    """The kind that most of the filled cells have."""
    sample = cells.sample(200)
    filled = (sample.filled & ~sample.among(GAPS)).sum()
    fitting = (kind for kind, form in _FORMS.items() if 2 * sample.like(form).sum() > filled)
    return next(fitting, "text")


def read_quantities(cells: Cells, kind: Kind, order: DateOrder | None) -> Quantities:
    """The cells of a column of this kind as numbers."""
    if kind == "truth":
        answers = [cells.like(f"(?i)^({words})$") for words in (_TRUE, _FALSE)]
        return Quantities(np.select(answers, [1.0, 0.0], np.nan))
    text = pd.Series(pd.array(blanked(cells.text, ~cells.like(_FORMS[kind])), dtype="str"))
    codes, distinct = pd.factorize(text)
    spellings = pd.Series(distinct, dtype="str")
    if kind == "duration":
        return Quantities(np.r_[_durations(spellings), np.nan][codes])
    values, twofold = _dates(spellings, order)
    rows = np.flatnonzero(np.r_[twofold, False][codes])
    return Quantities(np.r_[values, np.nan][codes], int(rows[0]) if len(rows) else None)


def written(value: float, kind: Kind) -> str:
    """A number as a cell of this kind.

    >>> written(45352, "date"), written(1.0625, "duration"), written(1, "truth")
    ('2024-03-01', '25:30:00', 'TRUE')
    """
    if kind == "truth" and value in (0, 1):
        return "TRUE" if value else "FALSE"
    if kind == "date":
        with suppress(OverflowError, ValueError):
            moment = DAY_ZERO + pd.Timedelta(np.timedelta64(round(value * 86_400), "s"))
            return str(moment).removesuffix(" 00:00:00")
    if kind == "duration" and np.isfinite(value):
        minutes, thousandths = divmod(round(abs(value) * 86_400_000), 60_000)
        seconds = f"{thousandths / 1000:06.3f}".rstrip("0").removesuffix(".")
        return f"{'-' if value < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds}"
    return f"{value:.10g}"


def _durations(text: pd.Series) -> Floats:
    parts = text.str.extract(_CLOCK)
    days, hours, minutes, seconds, fraction = (
        parts[name].str.replace(",", ".").astype(float)
        for name in ("days", "hours", "minutes", "seconds", "fraction")
    )
    afternoon = parts["half"].str.lower() == "p"
    hours = hours.where(parts["half"].isna(), hours % 12 + 12 * afternoon)
    total = 3600 * hours + 60 * minutes + seconds.fillna(0)
    lap_time = seconds.isna() & fraction.notna()  # 1:23.4 is minutes and seconds
    total = total.mask(lap_time, total / 60) + fraction.fillna(0)
    total = total.where(parts["sign"].isna(), -total)
    return np.asarray(days.fillna(0) + total / 86_400, float)


def _dates(text: pd.Series, order: DateOrder | None) -> tuple[Floats, np.ndarray]:
    """The dates, and which of them may have day and month the other way round."""
    parts = text.str.extract(_DIGITS_ALONE)
    first, second = parts["first"].astype(float), parts["second"].astype(float)
    if order is None and ((first > 12) | (parts["mark"] == ".")).any():
        order = "day-first"
    elif order is None and (second > 12).any():
        order = "month-first"
    day, month = ("second", "first") if order == "month-first" else ("first", "second")
    short_years = pd.to_datetime(parts["year"], format="%y", errors="coerce").dt.strftime("%Y")
    year = parts["year"].where(parts["year"].str.len() == 4, short_years)
    rewritten = (year + "-" + parts[month] + "-" + parts[day]).where(first.notna(), text)

    moments = pd.to_datetime(rewritten, format="ISO8601", errors="coerce", utc=True)
    days = (moments.dt.tz_localize(None).dt.as_unit("ms") - DAY_ZERO) / _DAY
    if (named := text.str.match(r".*[A-Za-z]{3}")).any():
        moments = pd.to_datetime(text[named], format="mixed", errors="coerce", utc=True)
        days[named] = (moments.dt.tz_localize(None) - DAY_ZERO) / _DAY
    days += np.where(parts["time"].notna(), _durations(parts["time"]), 0)
    twofold = first.notna() & (first != second) & (order is None)
    return np.asarray(days, float), np.asarray(twofold, bool)
