"""Gaps in the criteria: left as they are, refused, or filled as the user chose."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.messages.errors import StudyError
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.treatments import cell_text, sign_of, treat
from workbench.study.criteria import Criterion
from workbench.study.objects import Objects
from workbench.tables.table import Table

_NO_FILLS = pd.DataFrame(
    {"object": [], "criterion": [], "value": []}, dtype=object
)  # slow to make for each group


def no_fills() -> pd.DataFrame:
    return _NO_FILLS.copy()


def fill_gaps(
    raw: Floats, criteria: Sequence[Criterion], table: Table, rows: Integers, settings: Objects
) -> tuple[pd.DataFrame, list[str]]:
    """Fill `raw` in place, and list the filled cells. What cannot be filled stays a gap."""
    labels, gaps = table.frame.index[rows], np.isnan(raw)
    if settings.gaps == "refuse":
        row, column = np.argwhere(gaps)[0]
        raise StudyError(
            f"'{criteria[column].name}' has no value for '{labels[row]}'"
            f" ({count(int(gaps.sum()), 'gap')} in all), and gaps are refused. Complete the table,"
            " or choose another rule for gaps."
        )
    if settings.gaps == "unranked":
        return no_fills(), []
    groups = table.categories(settings.gap_group).codes[rows] if settings.gap_group else None
    for column, missing, criterion in zip(raw.T, gaps.T, criteria, strict=True):
        if not missing.any():
            continue
        if settings.gaps == "worst":
            known = column[~missing]
            column[missing] = known[
                (treat(known, criterion, labels[~missing]) * sign_of(criterion)).argmin()
            ]
        else:
            column[missing] = _medians(column, groups, criterion)
    filled = filled_cells(raw, gaps, criteria, labels)
    how = {"worst": "the worst value", "median": "the median"}.get(
        settings.gaps, f"the median of the same '{settings.gap_group}'"
    )
    note = (
        f"Filled {count(len(filled), 'gap')} with {how}, for {listing(filled['object'].unique())}."
    )
    return filled, [note] if len(filled) else []


def filled_cells(
    raw: Floats, gaps: np.ndarray, criteria: Sequence[Criterion], labels: pd.Index
) -> pd.DataFrame:
    """Those of the `gaps` that now have a value in `raw`: object, criterion, value."""
    fills = [no_fills()]
    for j in np.flatnonzero(gaps.any(axis=0)).tolist():
        done = gaps[:, j] & ~np.isnan(raw[:, j])
        values, which = np.unique(raw[done, j], return_inverse=True)
        shown = np.array([cell_text(value, criteria[j]) for value in values], dtype=object)[which]
        fills.append(
            pd.DataFrame(
                {"object": labels[done], "criterion": criteria[j].name, "value": shown},
                dtype=object,
            )
        )
    return pd.concat(fills, ignore_index=True)


def _medians(column: Floats, groups: np.ndarray | None, criterion: Criterion) -> Floats | float:
    """The median, or each gap's group's.

    Between two levels it is the worse one, as there is nothing in between.
    """
    worse = "higher" if criterion.direction == "min" else "lower"
    how = worse if criterion.is_ordinal else "linear"
    if groups is None:
        return float(pd.Series(column).quantile(0.5, interpolation=how))
    medians = (
        pd.Series(column).groupby(groups).quantile(0.5, interpolation=how).drop(-1, errors="ignore")
    )
    return np.asarray(medians.reindex(groups[np.isnan(column)]), dtype=float)


def gap_reasons(gaps: np.ndarray, criteria: Sequence[Criterion]) -> np.ndarray:
    """For each row of the boolean table `gaps`, a phrase that names the criteria it lacks."""
    patterns, which = np.unique(np.packbits(gaps, axis=1), axis=0, return_inverse=True)
    names = np.array([criterion.name for criterion in criteria], dtype=object)
    lacking = np.unpackbits(patterns, axis=1, count=len(names)).astype(bool)
    return np.array(
        [f"no value for {listing(names[pattern])}" for pattern in lacking], dtype=object
    )[which]
