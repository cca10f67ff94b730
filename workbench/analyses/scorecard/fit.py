"""Fitting a scorecard to a table, and reading one from a file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from workbench.analyses.outcomes.outcome import gather_evidence, with_outcome
from workbench.analyses.scorecard.card import ScorecardModel, typed_scorecard
from workbench.analyses.scorecard.classes import table_and_study
from workbench.analyses.scorecard.ranking import FittedScorecard, fitted_scorecard
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError
from workbench.pipeline.sources import Data
from workbench.study.options import Options
from workbench.study.outcome import Fit
from workbench.study.study import Study
from workbench.tables.read import read


def fit_scorecard(  # type: ignore[misc]
    data: Data | Comparison = None,
    outcome: str | None = None,
    *,
    good: Any = None,
    columns: Sequence[str] | None = None,
    fit: Fit | None = None,
    cuts: Mapping[str, Sequence[float]] | None = None,
    study: Study | str | Path | None = None,
    **options: Unpack[Options],
) -> FittedScorecard:
    """Fit points to the coarse classes of `columns`, or of every column that has no other role.

    `fit` is "least-squares" or "logistic", and `cuts` replaces the best cuts of the columns that it
    names. `data` and the options are as for `information_values`.

    >>> card = fit_scorecard("credit")
    >>> card.gini < card.in_sample_gini
    True
    """
    table, study = table_and_study(data, study, options)
    settings = {
        name: value for name, value in (("columns", columns), ("fit", fit)) if value is not None
    }
    study = with_outcome(study, column=outcome, good=good, cuts=cuts).changed(scorecard=settings)
    return fitted_scorecard(gather_evidence(table, study))


def read_points(source: str | Path | bytes | pd.DataFrame) -> ScorecardModel:
    """A scorecard from a typed table of points, in a spreadsheet, a text file or a DataFrame."""
    return typed_scorecard(
        source if isinstance(source, pd.DataFrame) else read(source, header_row=1, name=[])
    )


def points_in_file(source: Path | bytes, name: str) -> dict[str, Any]:
    """The study's `scorecard` settings for a typed table of points, or for a saved scorecard
    (.json).
    """
    from workbench.analyses.model.fixed import load_model

    model = load_model(source) if name.lower().endswith(".json") else read_points(source)
    if not isinstance(model, ScorecardModel) or not model.points:
        raise StudyError(
            f"{name} holds no scorecard's points. Choose a table of points or a saved scorecard."
        )
    return {"base": model.base, "points": model.points}
