"""A first look at a table: its columns, outliers, near repeats and known scales."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.analyses.relevance.regression import strong_pairs
from workbench.messages.errors import TableError
from workbench.messages.wording import listing
from workbench.tables.cells import GAPS
from workbench.tables.numerals import looks_numeric
from workbench.tables.table import Table

NEAR_REPEAT = 0.95
# Levels from low to high; the spellings of one level are joined by a slash.
KNOWN_SCALES = (
    "none, very low/vlow, low, medium/med/moderate/middle/mid/average, high, very high/vhigh",
    (
        "terrible, very poor/very bad, poor/bad, fair, average/ok/satisfactory, good, "
        "very good/vgood, excellent, outstanding"
    ),
    (
        "strongly disagree, disagree, somewhat disagree/slightly disagree,"
        " neutral/neither/undecided/neither agree nor disagree, somewhat agree/slightly agree,"
        " agree, strongly agree"
    ),
    (
        "very dissatisfied, dissatisfied, somewhat dissatisfied, neutral, somewhat satisfied,"
        " satisfied, very satisfied"
    ),
    "never, rarely/seldom, sometimes/occasionally, often, usually/very often, always",
    "very small, small, medium/med, large/big, very large",
    "no/n/false, partly/partial/maybe, yes/y/true",
)
_LESS_IS_BETTER = re.compile(
    r"(?<![a-z])(cost|price|delay|risk|error|loss|debt|defect|crime|poverty|unemployment|mortality|emission|rank|"
    r"distance|charge|rent|commute|duration|noise|downtime|latency|consumption|"
    r"absence|accident|complaint|death|expense|failure|fee|pollution|wait|waiting|waste)(e?s)?(?![a-z])"
)
_NO_MEASURE = re.compile(r"(?i)(^|[\s_.-])(id|code|rank|ranking)($|[\s_.-])|^(year|no\.?|nr\.?|#)$")


class Outlier(NamedTuple):
    column: str
    object: object
    value: float
    share: float  # of the column's range that the values other than outliers cover


def describe_columns(table: Table) -> pd.DataFrame:
    """For each column its kind, range or levels and gaps, and what the file says of its role."""
    kind: str
    numeric, unclear, rows = set(table.numeric_columns), set(table.unclear_columns), {}
    for name, cells in table.frame.items():
        if not cells.count():
            kind, values = "empty", ""
        elif name in numeric:
            kind, values = "number", " to ".join(map(_bound, (cells.min(), cells.max())))
        elif name in unclear:
            kind, values = (
                "unclear",
                listing(unreadable_cells(table, name).unique(), 3) or _why_unclear(table, name),
            )
        elif (kind := table.kind_of(name)) != "text":
            values = _span(table, name)
        else:
            levels = table.categories(name).categories
            kind, values = "text", listing(levels, 4 if sum(map(len, levels[:4])) < 45 else 2)
        rows[name] = (kind, int(cells.isna().sum()), values)
    columns = pd.DataFrame.from_dict(rows, orient="index", columns=["kind", "gaps", "values"])
    if table.directions:
        columns["factor"] = [
            {1: "max", -1: "min"}.get(table.directions.get(name, 0), "") for name in rows
        ]
    if table.weights:
        columns["weight"] = [
            f"{table.weights[name]:.4g}" if name in table.weights else "" for name in rows
        ]
    return columns


def _span(table: Table, name: str) -> str:
    """Of a column of dates, durations or truth values."""
    try:
        values = table.numbers(name)
    except TableError:
        return _why_unclear(table, name)
    return " to ".join(table.shown(name, each) for each in (np.nanmin(values), np.nanmax(values)))


def _bound(value: float) -> str:
    """Years have no thousands separator."""
    return f"{value:,.6g}" if abs(value) >= 10_000 else f"{value:.6g}"


def unreadable_cells(table: Table, name: str) -> pd.Series:
    """By object, the cells of an unclear column that are neither numbers nor gaps."""
    cells = table.typed[name]
    return table.as_written(name)[cells.filled & ~cells.among(GAPS) & ~looks_numeric(cells)]


def _why_unclear(table: Table, name: str) -> str:
    try:
        table.numbers(name)
    except TableError as error:
        return error.text.removeprefix(f"{table.source}: ")
    return ""


def outliers(table: Table, columns: Sequence[str]) -> list[Outlier]:
    """Columns in which values over three interquartile ranges out take most of the range."""
    found = []
    for name in columns:
        cells = table.frame[name].astype(float)
        cells = cells[np.isfinite(cells)]
        if len(cells) < 5:
            continue
        low, middle, high = cells.quantile([0.25, 0.5, 0.75])
        ordinary = cells[cells.between(low - 3 * (high - low), high + 3 * (high - low))]
        if high > low and (share := np.ptp(ordinary) / np.ptp(cells)) < 0.5:
            extreme = (cells - middle).abs().idxmax()
            found.append(Outlier(name, extreme, cells.loc[extreme], share))
    return found


def near_repeats(table: Table, columns: Sequence[str]) -> pd.DataFrame:
    """Pairs of columns with a rank correlation of 0.95 or more either way, from a sample."""
    most = int(np.clip(2e8 // max(1, len(columns)) ** 2, 100, 20_000))
    cells = table.frame[list(columns)]
    cells = cells.sample(most, random_state=0) if len(cells) > most else cells
    return strong_pairs(cells.rank().corr(min_periods=6).to_numpy(), cells.columns, NEAR_REPEAT)


def proposed_orders(table: Table) -> dict[str, list[str]]:
    """For each text column whose levels belong to a known scale, those levels from low to high."""
    scales = [
        {word: place for place, level in enumerate(scale.split(", ")) for word in level.split("/")}
        for scale in KNOWN_SCALES
    ]
    proposals = {}
    for name in table.frame.columns.difference(table.numeric_columns, sort=False):
        if table.frame[name].head(1000).nunique() > 100:
            continue
        levels = {
            level: " ".join(re.split(r"[\s_-]+", level.casefold().strip()))
            for level in table.categories(name).categories
        }
        for scale in scales:
            places = {scale[word]: level for level, word in levels.items() if word in scale}
            if len(places) == len(levels) > 1:
                proposals[name] = [places[place] for place in sorted(places)]
                break
    return proposals


def proposed_criteria(table: Table) -> list[str]:
    """The numeric columns that vary, less identifiers, periods, ranks and yes-or-no flags."""
    varied = (name for name in table.numeric_columns if table.frame[name].nunique() > 1)
    measured = (name for name in varied if not table.frame[name].dropna().isin([0, 1]).all())
    return [name for name in measured if not _NO_MEASURE.search(name)]


def sounds_like_a_cost(column: str) -> bool:
    """Only ever a proposal for the user to confirm."""
    return bool(_LESS_IS_BETTER.search(column.casefold()))
