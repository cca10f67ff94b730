"""Scoring a table on a fixed index's stored scales."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.model.file import FixedCriterion, IndexFile
from workbench.arrays import Floats, Integers
from workbench.messages.errors import TableError, unknown
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.gaps import filled_cells, gap_reasons
from workbench.pipeline.fit.prepare import read_criteria
from workbench.pipeline.fit.treatments import treat
from workbench.pipeline.select import failed_requirements
from workbench.study.objects import Objects
from workbench.tables.percentages import check_percent_forms
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class Indexed:
    """The objects that got an index. `raw` and `values` are as in a Problem."""

    rows: Integers
    raw: Floats
    values: Floats
    scores: Floats
    reasons: pd.Series  # why each of the others got none, by row
    filled: pd.DataFrame
    notes: list[str]


def score_rows(model: IndexFile, table: Table, rows: Integers) -> Indexed:
    """`table` has the model's derived columns already."""
    columns = [*table.names, *table.frame]
    if missing := [each.name for each in model.criteria if each.name not in columns]:
        raise TableError(
            f"{table.source} lacks {listing(missing, 20)}, which the model needs by name. "
            + unknown("column", missing[0], columns)
        )
    check_percent_forms(table, model.percent_forms)
    refused, notes = failed_requirements(table, rows, Objects(where=model.where))
    rows = np.setdiff1d(rows, refused.index.astype(int))
    raw = read_criteria(table, model.criteria, rows)
    filled = _fill(raw, model, table, rows)
    if len(filled):
        owners = listing(filled["object"].unique())
        notes.append(
            f"Filled {count(len(filled), 'gap')} with the model's stored values, for {owners}."
        )
    lacking = np.isnan(raw).any(axis=1)
    if lacking.any():
        gaps = pd.Series(
            gap_reasons(np.isnan(raw[lacking]), model.criteria), index=rows[lacking], dtype="str"
        )
        notes.append(
            f"Gaps leave {count(len(gaps), 'object')} unscored:"
            f" {listing(table.frame.index[gaps.index])}."
        )
        refused, rows, raw = pd.concat([refused, gaps]), rows[~lacking], raw[~lacking]
    labels, values = table.frame.index[rows], np.empty(raw.shape, order="F")
    for j, criterion in enumerate(model.criteria if len(rows) else ()):
        values[:, j] = _treated(np.ascontiguousarray(raw[:, j]), criterion, labels)
    scores = model.scale.total(values, model.coefficients)
    if not np.isfinite(scores).all():
        raise TableError(
            f"The values of '{labels[np.isfinite(scores).argmin()]}' are too large to compute with."
        )
    return Indexed(rows, raw, values, scores, refused.sort_index(), filled, notes)


def _fill(raw: Floats, model: IndexFile, table: Table, rows: Integers) -> pd.DataFrame:
    gaps = np.isnan(raw)
    for j in np.flatnonzero(gaps.any(axis=0)):
        criterion = model.criteria[j]
        fills = np.full(len(rows), np.nan if criterion.fill is None else criterion.fill)
        for group, value in criterion.fill_by_group.items():
            fills[table.matches(str(model.gap_group), [group])[rows]] = value
        raw[gaps[:, j], j] = fills[gaps[:, j]]
    return filled_cells(raw, gaps, model.criteria, table.frame.index[rows])


def _treated(raw: Floats, criterion: FixedCriterion, labels: pd.Index) -> Floats:
    def refuse(wrong: np.ndarray, why: str) -> None:
        if wrong.any():
            at = wrong.argmax()
            raise TableError(
                f"'{criterion.name}' is {raw[at]:g} for '{labels[at]}', {why}. Correct the cell,"
                " leave the object out, or fit a new model."
            )

    if criterion.numbers:
        levels = pd.Index(criterion.numbers).get_indexer(raw) + 1.0
        known = listing([f"{number:g}" for number in criterion.numbers], 12, quote=False)
        refuse(levels == 0, f"which is none of the model's levels {known}")
        return np.asarray(levels)
    limited = np.clip(raw, *criterion.limits) if criterion.limits else raw
    refuse(criterion.log & (limited <= 0), "but the model takes its logarithm")
    values = treat(limited, criterion.model_copy(update={"winsorize": 0.0}), labels)
    if criterion.reciprocal and not criterion.clip:
        refuse(values <= 0, "but the model's scaling needs positive values")
    return values
