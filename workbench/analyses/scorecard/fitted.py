"""A scorecard fitted to an outcome, and how well it would do on new rows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.analyses.model.saved import ModelScores
from workbench.analyses.outcomes.outcome import OneSidedOutcome, sources_of
from workbench.analyses.outcomes.separation import SomersD, somers_d
from workbench.analyses.scorecard.card import ScorecardModel, card_on
from workbench.analyses.scorecard.cases import Cases
from workbench.analyses.scorecard.classing import ColumnValues, find_classes
from workbench.analyses.scorecard.points import (
    Points,
    Sample,
    as_points,
    assign_folds,
    cross_validated_percentiles,
    fit_points,
)
from workbench.analyses.scorecard.predictors import codes_in_words, predictors
from workbench.arrays import Floats, Integers
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.study.scorecard import Scorecard
from workbench.tables.table import Table
from workbench.views.blocks import View
from workbench.views.result import Result

MOST_COLUMNS = 200
COSTLY = 0.1  # of information value, lost by classing special codes as amounts
PAIRED = 0.1  # of the weight, in kinds with a good and a bad row, that marks a table of counts


@dataclass(frozen=True, eq=False, repr=False)
class FittedScorecard(Result):
    """A scorecard fitted to an outcome.

    model   the fixed card, which scores any row
    gini    its cross-validated figure, beside `in_sample_gini`
    folds   those of the cross-validation; 0 for a table of counts, which can have none
    doubts  by column, the values that seem to be special codes
    """

    model: ScorecardModel
    cases: Cases
    sample: Sample
    points: Points
    folds: int
    doubts: dict[str, tuple[float, ...]]
    notes: Sequence[str]

    @property
    def table(self) -> Table:
        return self.cases.table

    @cached_property
    def cross_validated_scores(self) -> pd.Series:
        """Each object's score by classes and points that were fitted without its fold."""
        rows = self.table.frame.iloc[self.cases.rows]
        if not self.folds:
            return pd.Series(np.nan, rows.index, name="scorecard")
        content = pd.util.hash_pandas_object(rows[sorted(rows)], index=False).to_numpy()
        folds = assign_folds(self.sample, self.folds, content)
        percentiles = cross_validated_percentiles(self.sample, folds)
        scores = as_points(percentiles, self.points.scores(self.sample), self.sample.weights)
        return pd.Series(scores, rows.index, name="scorecard")

    def held_out_scores(self, rows: Integers) -> Floats:
        """The cross-validated scores of some rows of the table; NaN where there is no outcome."""
        scores = np.full(len(self.table.frame), np.nan)
        scores[self.cases.rows] = self.cross_validated_scores
        return scores[rows]

    @cached_property
    def cross_validated(self) -> SomersD:
        if not self.folds:
            return SomersD(np.nan, np.full(len(self.sample.good), np.nan))
        return self._judged(self.cross_validated_scores.to_numpy())

    @property
    def gini(self) -> float:
        return self.cross_validated.value

    @property
    def in_sample_gini(self) -> float:
        """On the rows that the card was fitted to, which flatters it."""
        return self._judged(self.points.scores(self.sample)).value

    def points_table(self) -> pd.DataFrame:
        return self.model.points_table()

    def score(self, table: Table | pd.DataFrame) -> ModelScores:
        return self.model.score(table)

    @cached_property
    def costly_doubts(self) -> dict[str, tuple[float, ...]]:
        """Those `doubts` where the column would say clearly more if its values are codes."""
        return {
            name: codes
            for name, codes in self.doubts.items()
            if self._information(name, codes) >= self._information(name, ()) + COSTLY
        }

    @property
    def possible_leaks(self) -> list[str]:
        """The columns with a class of only goods or only bads."""
        return [each.name for each in self.points.by_class if each.pure.any()]

    def finished_model(self) -> ScorecardModel:
        """The model to hand on. A saved card carries no notes, so questions that matter stop it."""
        if self.costly_doubts:
            raise StudyError(
                f"First say whether these are special codes: {codes_in_words(self.costly_doubts)}."
                " The scorecard takes them for amounts, and would be clearly better if they are"
                " codes. Name the codes, or say that there are none.",
                settings=["outcome.special"],
            )
        return self.model

    def save(self, path: str | Path) -> None:
        self.finished_model().save(path)

    def views(self) -> list[View]:
        from workbench.analyses.scorecard.view import scorecard_view

        return [scorecard_view(self)]

    def _information(self, name: str, codes: tuple[float, ...]) -> float:
        sample = self.sample
        settings = sample.classing.changed(special={name: codes})
        return find_classes(name, sample.cells[name], sample.good, sample.weights, settings).iv

    def _judged(self, scores: Floats) -> SomersD:
        return somers_d(scores, self.sample.good, self.sample.weights)


def fitted_scorecard(cases: Cases) -> FittedScorecard:
    settings, outcome = cases.study.scorecard or Scorecard(), cases.outcome
    folds = 0 if _holds_counts(cases, settings.columns) else settings.folds
    goods = int(cases.good.sum())
    bads = len(cases.good) - goods
    if min(goods, bads) < folds:
        raise OneSidedOutcome(
            f"The outcome '{outcome.column}' has {count(goods, 'good')} and {count(bads, 'bad')}. A"
            f" scorecard needs at least {folds} of each, one for each fold of its"
            " cross-validation.",
            settings=["scorecard.folds"],
        )
    used = predictors(cases, settings.columns)
    if len(used.values) > MOST_COLUMNS:
        raise StudyError(
            f"A scorecard takes at most {MOST_COLUMNS} columns, not {len(used.values):,}. Choose"
            " some.",
            settings=["scorecard.columns"],
        )
    sample = Sample(used.values, cases.good, cases.weights, outcome, settings.fit)
    points = fit_points(sample)
    description = (
        f"Fitted ({settings.fit}) to {count(len(cases.rows), 'object')},"
        f" with '{outcome.column}' good when it is {listing(outcome.good)}."
    )
    model = card_on(cases.table, cases.study, points.base, points.lines(), description)
    notes: list[str] = [*cases.notes, *used.notes]
    notes += [note for classing in points.by_class for note in classing.notes]
    notes += _cautions(model, cases, list(used.values), folds)
    return FittedScorecard(model, cases, sample, points, folds, used.doubts, notes)


def _cautions(model: ScorecardModel, cases: Cases, offered: list[str], folds: int) -> list[Note]:
    texts = []
    if whole := [name for name in offered if name not in model.columns]:
        texts.append(f"Left out of the scorecard for having a single class: {listing(whole)}.")
    if moved := [name for name in model.columns if name in cases.outcome.cuts]:
        texts.append(
            f"Your cuts of {listing(moved)} hold in every fold. If you chose them by looking at the"
            " outcome, the cross-validated figures are somewhat too high."
        )
    if not folds:
        texts.append(
            "The rows are counts of goods and of bads, which cannot be held out one by one, so the"
            " scorecard's Gini is in-sample. To cross-validate it, give a row for each object."
        )
    derived = sources_of(model.columns, cases.study, cases.table) & cases.study.input.derive.keys()
    if unsaved := sorted(derived - model.derive.keys()):
        texts.append(
            f"{listing(unsaved)} depends on other rows, so a table for the saved card must hold it."
        )
    return [Note(text, "scorecard") for text in texts]


def _holds_counts(cases: Cases, named: tuple[str, ...]) -> bool:
    """For a table whose rows are the goods, or the bads, of a kind, with their number as weight.

    Holding such a row out would leave its kind with the opposite outcome alone, and turn the Gini
    round. The kinds may be those of the card's columns, or of all the table's.
    """
    if not np.ptp(cases.weights):
        return False
    with suppress(StudyError):  # no column is free
        choices = dict.fromkeys([named, ()])
        return any(_in_pairs(cases, predictors(cases, names).values) for names in choices)
    return False


def _in_pairs(cases: Cases, values: Mapping[str, ColumnValues]) -> bool:
    columns = pd.DataFrame(values)
    columns = columns.loc[:, columns.nunique() < len(columns)]  # a line number tells no kind
    if columns.empty:
        return False
    kind = pd.util.hash_pandas_object(columns, index=False)
    if pd.DataFrame({"kind": kind, "good": cases.good}).duplicated().any():
        return False
    return bool(np.average(kind.duplicated(keep=False), weights=cases.weights) >= PAIRED)
