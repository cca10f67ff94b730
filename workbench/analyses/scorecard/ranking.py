"""The study's scorecard, typed or fitted, and its ranking beside the methods."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.analyses.outcomes.outcome import (
    Evidence,
    gather_evidence,
    predictors,
    refuse_outcome,
    sources_of,
)
from workbench.analyses.outcomes.separation import Concordance, concordance
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.analyses.scorecard.classing import Cells, OneSidedOutcome
from workbench.analyses.scorecard.points import (
    Points,
    Sample,
    as_points,
    assign_folds,
    cross_validated_percentiles,
    fit_points,
)
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Ranking
from workbench.core.details import Details, detail
from workbench.core.problem import Problem
from workbench.expressions import depends_on_other_rows
from workbench.messages.errors import StudyError
from workbench.messages.wording import count, listing
from workbench.study.outcome import Line, Scorecard
from workbench.study.study import Study
from workbench.tables.percentages import percent_forms
from workbench.tables.table import Table

KEY = "scorecard"
MOST_COLUMNS = 200
PAIRED = 0.1  # of the weight, in kinds with a good and a bad row


@dataclass(frozen=True, eq=False, repr=False)
class FittedScorecard:
    """A scorecard fitted to an outcome.

    `model` is the fixed card; `gini` is its cross-validated figure.
    """

    model: ScorecardModel
    evidence: Evidence
    sample: Sample
    points: Points
    folds: int  # 0 for a table of counts, which cannot be cross-validated
    notes: list[str]

    @cached_property
    def cross_validated_scores(self) -> pd.Series:
        """Each object's score by classes and points that were fitted without its fold."""
        rows = self.evidence.table.frame.iloc[self.evidence.rows]
        if not self.folds:
            return pd.Series(np.nan, rows.index, name=KEY)
        content = pd.util.hash_pandas_object(rows[sorted(rows)], index=False).to_numpy()
        standing = cross_validated_percentiles(
            self.sample, assign_folds(self.sample, self.folds, content)
        )
        scores = as_points(standing, self.points.scores(self.sample), self.sample.weights)
        return pd.Series(scores, rows.index, name=KEY)

    @cached_property
    def cross_validated(self) -> Concordance:
        if not self.folds:
            return Concordance(np.nan, np.full(len(self.sample.good), np.nan))
        return concordance(
            self.cross_validated_scores.to_numpy(), self.sample.good, self.sample.weights
        )

    @property
    def gini(self) -> float:
        return self.cross_validated.value

    @property
    def in_sample_gini(self) -> float:
        """On the rows that the card was fitted to, which flatters it."""
        return concordance(
            self.points.scores(self.sample), self.sample.good, self.sample.weights
        ).value

    def points_table(self) -> pd.DataFrame:
        return self.model.points_table()

    def score(self, table: Table | pd.DataFrame) -> tuple[Floats, pd.Series, list[str]]:
        return self.model.score(table)

    def save(self, path: str | Path) -> None:
        self.model.save(path)

    def __repr__(self) -> str:
        heading = (
            f"Scorecard: Gini {self.gini:.3f} cross-validated, {self.in_sample_gini:.3f} in-sample"
        )
        points = self.points_table().to_string(index=False, na_rep="")
        return "\n".join([heading, points, *(f"Note: {note}" for note in self.notes)])


@dataclass(frozen=True, eq=False)
class ScorecardDetails(Details):
    model: ScorecardModel
    fitted: FittedScorecard | None
    points: pd.DataFrame = detail("table", "Table of points")  # noqa: RUF009


def fitted_scorecard(evidence: Evidence) -> FittedScorecard:
    settings, outcome = evidence.study.scorecard or Scorecard(), evidence.outcome
    goods = int(evidence.good.sum())
    folds = 0 if _holds_counts(evidence) else settings.folds
    if min(goods, bads := len(evidence.good) - goods) < folds:
        raise OneSidedOutcome(
            f"The outcome '{outcome.column}' has {count(goods, 'good')} and {count(bads, 'bad')}. A"
            f" scorecard needs at least {settings.folds} of each, one for each fold of its"
            " cross-validation."
        )
    cells, notes = predictors(evidence, settings.columns)
    if len(cells) > MOST_COLUMNS:
        raise StudyError(
            f"A scorecard takes at most {MOST_COLUMNS} columns, not {len(cells):,}. Choose some."
        )
    sample = Sample(cells, evidence.good, evidence.weights, outcome, settings.fit)
    points = fit_points(sample)
    used = [each.name for each in points.by_class]
    if whole := [name for name in cells if name not in used]:
        notes.append(f"Left out of the scorecard for having a single class: {listing(whole)}.")
    notes += [note for each in points.by_class for note in each.notes]
    if moved := [name for name in used if name in outcome.cuts]:
        notes.append(
            f"Your cuts of {listing(moved)} hold in every fold. If you chose them by looking at the"
            " outcome, the cross-validated figures are somewhat too high."
        )
    if not folds:
        notes.append(
            "The rows are counts of goods and of bads, which cannot be held out one by one, so the"
            " scorecard's Gini is in-sample. To cross-validate it, give a row for each object."
        )
    description = (
        f"Fitted ({settings.fit}) to {count(len(evidence.rows), 'object')}, "
        f"with '{outcome.column}' good when it is {listing(outcome.good)}."
    )
    model = _model(evidence.table, evidence.study, points.base, points.lines(), description)
    derived = (
        sources_of(model.columns, evidence.study, evidence.table)
        & evidence.study.input.derive.keys()
    )
    if unsaved := sorted(derived - model.derive.keys()):
        notes.append(
            f"{listing(unsaved)} depends on other rows, so a table for the saved card must hold it."
        )
    return FittedScorecard(model, evidence, sample, points, folds, evidence.notes + notes)


def _holds_counts(evidence: Evidence) -> bool:
    """Whether rows stand for all the goods, or all the bads, of one kind, with their number as the
    row weight.

    Holding such a row out would leave its kind with the opposite outcome alone, and turn the Gini
    round. The kinds may be those of the card's columns, or of all the table's.
    """
    if not np.ptp(evidence.weights):
        return False
    named = evidence.study.scorecard.columns if evidence.study.scorecard else ()
    with suppress(StudyError):  # no column is free
        return any(
            _in_pairs(evidence, predictors(evidence, names)[0])
            for names in dict.fromkeys([named, ()])
        )
    return False


def _in_pairs(evidence: Evidence, cells: Mapping[str, Cells]) -> bool:
    columns = pd.DataFrame(cells)
    columns = columns.loc[:, columns.nunique() < len(columns)]  # a line number tells no kind
    if columns.empty:
        return False
    kind = pd.util.hash_pandas_object(columns, index=False)
    alone = ~pd.DataFrame({"kind": kind, "good": evidence.good}).duplicated(keep=False)
    return bool(
        alone.all() and np.average(kind.duplicated(keep=False), weights=evidence.weights) >= PAIRED
    )


def typed_model(table: Table, study: Study) -> ScorecardModel | None:
    """The table of points in the study, if it has one."""
    if study.scorecard is None or not study.scorecard.points:
        return None
    model = _model(
        table, study, study.scorecard.base, list(study.scorecard.points), "A typed table of points."
    )
    if study.outcome:
        refuse_outcome(model.columns, study.outcome.column, study, table, "earn points")
    return model


def _model(
    table: Table, study: Study, base: float, lines: list[Line], description: str
) -> ScorecardModel:
    """A column that depends on other rows is not stored, so a later table must hold it: a row
    scores alone.
    """
    needed, derived = sources_of({line.column for line in lines}, study, table), study.input.derive
    derive = {
        name: each
        for name, each in derived.items()
        if name in needed and not depends_on_other_rows(each, table)
    }
    forms = percent_forms(table, sorted(needed - derived.keys()))
    settings = {"description": description, "base": base, "points": lines}
    return ScorecardModel.parse(settings | {"derive": derive, "percent_forms": forms})


def scorecard_ranking(
    table: Table, rows: Integers, problem: Problem, study: Study
) -> tuple[Ranking, list[str]]:
    """The card's own points rank the objects; `validate` judges a fitted one by
    cross-validation.
    """
    model, fitted = typed_model(table, study), None
    if model is None:
        try:
            fitted = fitted_scorecard(gather_evidence(table, study))
        except OneSidedOutcome as error:  # as in one group of many: the methods still rank it
            unscored = Ranking.of(KEY, "scorecard", "Scorecard", np.full(problem.n, np.nan))
            return unscored, [f"No scorecard was fitted. {error}"]
        model = fitted.model
    scores, _, notes = model.score(table, rows)
    details = ScorecardDetails(model, fitted, model.points_table())
    return Ranking.of(KEY, "scorecard", "Scorecard", scores, details), [
        *(fitted.notes if fitted else ()),
        *notes,
    ]
