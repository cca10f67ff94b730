"""Scoring a table by a saved model, beside the scores that it gave earlier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from workbench.analyses.model.drift import Drift, check_drift
from workbench.analyses.model.index_model import IndexModel
from workbench.analyses.model.load import load_model
from workbench.analyses.model.rows import Rows, rows_to_score
from workbench.analyses.model.saved import SavedModel
from workbench.analyses.trends.movement import BY_NUMBER, Movement, identities, moves_since
from workbench.arrays import Integers
from workbench.core.comparison import whole_numbers
from workbench.core.prepared import FILLED_COLUMNS
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError, unknown
from workbench.messages.notes import as_note
from workbench.pipeline.sources import Data
from workbench.study.model import DriftLimits, Earlier
from workbench.study.options import with_options
from workbench.study.study import Study
from workbench.tables.table import Table
from workbench.views.blocks import View
from workbench.views.result import Result

ROW_OPTIONS = ("keep", "exclude", "corrections")


class ApplyOptions(TypedDict, total=False):
    keep: Mapping[str, Any]
    exclude: Sequence[str]
    corrections: Sequence[tuple[str, str, str]]
    join: Data
    only: str
    since: Data
    study: Study
    max_angle: float
    min_tau: float
    max_outside: float


@dataclass(frozen=True, eq=False, repr=False)
class Applied(Result):
    """A table scored by a saved model, in input order.

    unranked  why an object has no score
    pillars   objects x groups: the sub-indices of a composite index
    filled    as in a Comparison, like `table` and `kept`
    drift     whether an index still holds; None for a scorecard
    earlier   each object's earlier `score` and `rank`, and the `place` that its present score would
              have had then; None if no earlier scores are known
    since     what the earlier scores are of
    movement  who rose, fell, came and went; None if most of the earlier objects are absent
    """

    scores: pd.Series
    ranks: pd.Series
    unranked: pd.Series
    notes: list[str]
    pillars: pd.DataFrame
    filled: pd.DataFrame
    table: Table
    kept: Integers
    model: SavedModel
    drift: Drift | None = None
    earlier: pd.DataFrame | None = None
    since: str = ""
    movement: Movement | None = None

    def views(self) -> list[View]:
        from workbench.analyses.model.view import applied_view

        return [applied_view(self)]


def apply_model(
    model: SavedModel | str | Path, data: Data, **options: Unpack[ApplyOptions]
) -> Applied:
    """Score and rank a table by an index or a scorecard. Columns are matched by name.

    A refit of an index is advised when its weights would turn by more than `max_angle` degrees,
    Kendall's tau between the fixed and the refitted index is below `min_tau`, or a value lies more
    than `max_outside` ranges outside the stored bounds.

    Args:
        model: A model, or its file.
        data: A path, an example's name, a Table or a DataFrame.
        options: `since` is an earlier table to compare with, in place of the one that the model was
            fitted on. `study` gives the corrections, the filters, the group or period, and the
            drift limits. `keep`, `exclude`, `corrections`, `join` and `only` are as in `compare`.

    Returns:
        The `scores` and `ranks`, and for an index its `drift`.

    >>> import workbench as wb
    >>> model = wb.fit_model(wb.compare("strijov"))
    >>> applied = apply_model(model, "strijov", corrections=[("Object2", "Feature2", "60")])
    >>> int(applied.earlier.loc["Object2", "rank"]), int(applied.ranks["Object2"])
    (7, 5)
    """
    if strange := options.keys() - ApplyOptions.__annotations__.keys():
        raise StudyError(unknown("option", min(strange), ApplyOptions.__annotations__))
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    model = load_model(model) if isinstance(model, str | Path) else model
    study, since = given.pop("study", Study()), given.pop("since", None)
    limits = _limits(model, study, given)
    study = with_options(study, {name: given[name] for name in ROW_OPTIONS if name in given})
    rows = rows_to_score(model, data, study, given.get("join"), given.get("only"))
    earlier = model.earlier if isinstance(model, IndexModel) else None
    if since is not None:
        before = rows_to_score(model, since, study, given.get("join"), foreign=True)
        earlier = _remembered(_scored(model, before, None), before)
    return _beside(_scored(model, rows, limits), rows, earlier)


def apply_to_later(model: SavedModel, table: Table, study: Study) -> Applied:
    """Score another table than the study's own, under those of its filters that fit it."""
    rows = rows_to_score(model, table, study, foreign=True)
    earlier = model.earlier if isinstance(model, IndexModel) else None
    return _beside(_scored(model, rows, _limits(model, study, {})), rows, earlier)


def _limits(model: SavedModel, study: Study, options: Mapping[str, Any]) -> DriftLimits:
    given = {name: options[name] for name in DriftLimits.model_fields if name in options}
    if given and not isinstance(model, IndexModel):
        settings = [f"model.{name}" for name in given]
        raise StudyError("A scorecard has no drift check, and takes no limits.", settings=settings)
    return (study.model or DriftLimits()).changed(**given)


def _scored(model: SavedModel, rows: Rows, limits: DriftLimits | None) -> Applied:
    table, labels = rows.table, rows.table.frame.index[rows.shown]
    pillars, filled, drift = pd.DataFrame(index=labels), pd.DataFrame(columns=FILLED_COLUMNS), None
    if isinstance(model, IndexModel):
        # The scale was learnt from all periods together, so it is checked against them all.
        indexed = model.index_rows(table, rows.every)
        values, reasons, notes = model.summary_of(indexed, table, rows.shown)
        pillars = pd.DataFrame(indexed.pillars, table.frame.index[indexed.completed.rows])
        filled = indexed.completed.filled
        filled = filled[filled["object"].isin(labels)]
        if limits and len(indexed.scores):
            drift = check_drift(model, indexed, limits)
    else:
        values, reasons, notes = model.score_rows(table, rows.shown)
    if np.isnan(values).all():
        first = f" For '{reasons.index[0]}': {reasons.iloc[0]}." if len(reasons) else ""
        raise StudyError(f"The model can score no object of {table.source}.{first}")
    return Applied(
        scores=pd.Series(values, labels, name="score"),
        ranks=pd.Series(whole_numbers(rank_scores(values)[0]), labels, name="rank"),
        unranked=reasons,
        notes=[as_note(note) for note in (*rows.notes, *notes)],
        pillars=pillars.reindex(labels),
        filled=filled,
        table=table,
        kept=rows.shown,
        model=model,
        drift=drift,
    )


def _remembered(applied: Applied, rows: Rows) -> Earlier:
    scores = applied.scores.dropna()
    return Earlier(
        title=rows.title,
        names=identities(rows.table, scores.index, rows.split_by).tolist(),
        ranks=applied.ranks.dropna().tolist(),
        scores=scores.tolist(),
    )


def _beside(applied: Applied, rows: Rows, earlier: Earlier | None) -> Applied:
    if earlier is None:
        return applied
    labels = applied.scores.index
    names = pd.Series(identities(rows.table, labels, rows.split_by), labels)
    then = pd.DataFrame({"score": earlier.scores, "rank": earlier.ranks}, list(earlier.names))
    found = then.astype({"rank": "Int64"}).reindex(names).set_axis(labels)
    rising = np.sort(earlier.scores)
    ahead = len(rising) - np.searchsorted(rising, applied.scores + 1e-12, side="right")
    found["place"] = whole_numbers(np.where(applied.scores.isna(), np.nan, ahead + 1.0))
    notes: list[str] = [BY_NUMBER] if labels.dtype.kind in "iu" and found["score"].count() else []
    movement = None
    # Ranks among a few of the objects cannot be set against ranks among them all.
    if found["score"].count() >= len(then) / 2:
        ranks = applied.ranks.dropna().astype(float).sort_values(kind="stable")
        movement = moves_since(earlier, ranks, pd.Index(names[ranks.index]), [])
    notes = [*applied.notes, *notes]
    return replace(applied, notes=notes, earlier=found, since=earlier.title, movement=movement)
