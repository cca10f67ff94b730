"""Fixed models: fit an index once, save it, and score later tables on the same weights and
scales.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from workbench.analyses.model.drift import Drift, DriftLimits, check_drift
from workbench.analyses.model.file import FORMAT, IndexFile
from workbench.analyses.model.fit import measure
from workbench.analyses.model.scores import score_rows
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.arrays import Integers
from workbench.core.comparison import Comparison, whole_numbers
from workbench.files import read_settings, write_settings
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError, unknown
from workbench.pipeline.fit.gaps import no_fills
from workbench.pipeline.select import kept_rows
from workbench.pipeline.sources import Data, load_table, name_source, working_table
from workbench.study.options import with_options
from workbench.study.study import Study
from workbench.tables.table import Table


class ApplyOptions(TypedDict, total=False):
    keep: Mapping[str, Any]
    exclude: Sequence[str]
    corrections: Sequence[tuple[str, str, str]]
    max_angle: float
    min_tau: float
    max_outside: float


@dataclass(frozen=True, eq=False)
class Applied:
    """A table scored by a fixed model, in input order.

    `unranked` says why an object has no score.
    """

    scores: pd.Series
    ranks: pd.Series
    unranked: pd.Series
    notes: list[str]
    drift: Drift | None  # None for a scorecard
    filled: pd.DataFrame  # as in a Comparison, like the next two
    table: Table
    kept: Integers


class IndexModel(IndexFile):
    """A weighted sum on stored scales. An object's index depends on its own cells alone."""

    @property
    def weights(self) -> pd.Series:
        return pd.Series(
            self.coefficients, index=[each.name for each in self.criteria], name="weight"
        )

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=2, exclude_none=True).encode() + b"\n"

    def save(self, path: str | Path) -> None:
        write_settings(path, self.to_bytes(), ".json")

    def apply(self, data: Data, **options: Unpack[ApplyOptions]) -> Applied:
        """Score a path, a Table or a DataFrame, and check for drift. See `apply_model`."""
        return apply_model(self, data, **options)


def fit_model(result: Comparison, method: str = "pca") -> IndexModel:
    """Fix a comparison's `pca` or `uti` index.

    >>> model = fit_model(compare("strijov"))
    >>> model.apply("strijov").drift.refit_advised
    False
    """
    return IndexModel.parse(measure(result, method), "The model")


def load_model(source: str | Path | bytes) -> IndexModel | ScorecardModel:
    """Read a model file: an index or a scorecard."""
    owner = "The model" if isinstance(source, bytes) else str(source)
    try:
        data = json.loads(read_settings(source, "model"))
    except (ValueError, RecursionError) as error:
        raise StudyError(f"{owner} is not valid JSON: {error}.") from None
    if not isinstance(data, dict) or not {"format", "kind"} <= data.keys():
        raise StudyError(f"{owner} is no model file: it lacks 'format' or 'kind'.")
    if data["format"] != FORMAT:
        raise StudyError(
            f"{owner} has format {data['format']!r}; this version reads format {FORMAT}."
        )
    return (ScorecardModel if data["kind"] == "scorecard" else IndexModel).parse(data, owner)


def apply_model(
    model: IndexModel | ScorecardModel | str | Path, data: Data, **options: Unpack[ApplyOptions]
) -> Applied:
    """Score a table by an index or a scorecard. Columns are matched by name.

    `keep`, `exclude` and `corrections` are as in `compare`. A refit of an index is advised when its
    weights would turn by more than `max_angle` degrees, Kendall's tau between the fixed and the
    refitted index is below `min_tau`, or a value lies more than `max_outside` ranges outside the
    stored bounds.
    """
    for name in options.keys() - ApplyOptions.__annotations__.keys():
        raise StudyError(unknown("option", name, ApplyOptions.__annotations__))
    model = load_model(model) if isinstance(model, str | Path) else model
    limits = DriftLimits.parse(
        {name: x for name, x in options.items() if name in DriftLimits.model_fields}
    )
    study = with_options(name_source(data, Study()), options)
    source = load_table(data, study.input)
    given = (
        () if isinstance(model, IndexModel) else source.frame
    )  # a scorecard takes a column that is there already
    study = study.changed(
        input={"derive": {name: each for name, each in model.derive.items() if name not in given}}
    )
    table = working_table(source, study)
    kept, filter_notes = kept_rows(table, study.objects)
    labels, scores, drift, filled = (
        table.frame.index,
        np.full(len(table.frame), np.nan),
        None,
        no_fills(),
    )
    if isinstance(model, IndexModel):
        indexed = score_rows(model, table, kept)
        scores[indexed.rows], notes = indexed.scores, [*model.notes, *indexed.notes]
        reasons = indexed.reasons.set_axis(labels[indexed.reasons.index.astype(int)])
        drift, filled = check_drift(model, table, indexed, limits), indexed.filled
    else:
        scores[kept], reasons, notes = model.score(table, kept)
    scored = pd.Series(scores[kept], index=labels[kept], name="score")
    if not scored.count():
        first = f" For '{reasons.index[0]}': {reasons.iloc[0]}." if len(reasons) else ""
        raise StudyError(f"The model can score no object of {table.source}.{first}")
    ranks = pd.Series(
        whole_numbers(rank_scores(scored.to_numpy())[0]), index=scored.index, name="rank"
    )
    return Applied(
        scored, ranks, reasons, [*table.notes, *filter_notes, *notes], drift, filled, table, kept
    )
