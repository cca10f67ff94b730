"""Which ranking separates good outcomes from bad ones best, and whether the difference is real."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.outcomes.entrants import (
    IN_SAMPLE,
    Entrant,
    entrants_of_card,
    entrants_of_comparison,
    entrants_of_scope,
    without_codes,
)
from workbench.analyses.outcomes.outcome import (
    KnownOutcomes,
    known_outcomes,
    outcome_of,
    refuse_outcome,
    with_outcome,
)
from workbench.analyses.outcomes.separation import Curve, SomersD, somers_d
from workbench.analyses.scorecard.fitted import FittedScorecard
from workbench.analyses.scorecard.ranking import SCORECARD
from workbench.analyses.scorecard.scope import Scope
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.fit.row_weights import effective_rows, row_weights_of
from workbench.study.base import Direction
from workbench.study.outcome import Outcome
from workbench.study.study import Study
from workbench.views.blocks import View
from workbench.views.result import Result

LEAST_COVER = 0.9  # of the weight, which a ranking must score to be called the best
FEW = 10  # goods or bads, below which large-sample intervals fail


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    """The rankings against an outcome, best first.

    summary  by ranking: ks, cutoff, auc and gini, or for an ordered outcome somers_d; the ends of
             95% intervals; and against the best, the difference, its p_value and p_adjusted
    best     the key of the best ranking
    curves   by ranking, the cumulative outcome from the lowest score up
    names    by ranking, its name for a reader
    repeats  the rows that only repeat another: the consensus, when one method is the official one
    """

    outcome: Outcome
    summary: pd.DataFrame
    best: str
    curves: Mapping[str, Curve]
    names: Mapping[str, str]
    repeats: Sequence[str]
    notes: Sequence[str]

    @property
    def measure(self) -> str:
        return "gini" if self.outcome.good else "somers_d"

    @property
    def cross_validated(self) -> bool:
        """Whether the scorecard's row is."""
        return IN_SAMPLE in self.names and SCORECARD in self.names

    @cached_property
    def deciles(self) -> pd.DataFrame:
        """The bad rate, or the mean outcome, in each tenth of each ranking, from the top."""
        by_ranking = {key: curve.decile_means() for key, curve in self.curves.items()}
        means = pd.DataFrame(by_ranking, pd.RangeIndex(1, 11, name="decile"))
        if self.outcome.good:
            return (1 - means).clip(0, 1)
        return -means if self.outcome.direction == "min" else means

    def rivals(self, level: float = 0.05) -> tuple[list[str], list[str], list[str]]:
        """The rankings that equal the best, that it clearly beats, and that it may not beat."""
        others = self.summary.drop([self.best, IN_SAMPLE, *self.repeats], errors="ignore")
        equal = others["difference"].abs() <= 1e-12
        tests = others["p_adjusted"][~equal].dropna()
        clear = tests < level
        return list(others.index[equal]), list(tests.index[clear]), list(tests.index[~clear])

    def views(self) -> list[View]:
        from workbench.analyses.outcomes.view import outcome_view

        return [outcome_view(self)]


def validate(
    result: Comparison | FittedScorecard,
    outcome: str | None = None,
    *,
    good: Any = None,
    levels: Sequence[str] | None = None,
    direction: Direction | None = None,
) -> Validation:
    """Check every ranking of a comparison against what really happened.

    Args:
        result: What `compare` returned, or a fitted scorecard to check against its own outcome.
        outcome: The column that says what happened; by default the study's.
        good: The value or values that count as good. All others are bad.
        levels: Without `good`, the outcome's levels from worst to best.
        direction: Without either, "min" if a lower number is better.

    Returns:
        KS, AUC and Gini for a good or bad outcome, and else Somers' D. Under `by`, a mapping with
        a Validation for each group.

    >>> from workbench import compare
    >>> round(float(validate(compare("credit")).summary.loc["consensus", "auc"]), 1)
    0.6
    """
    given = {"column": outcome, "good": good, "levels": levels, "direction": direction}
    if not isinstance(result, FittedScorecard):
        return _validate_comparison(result, given)
    if any(each is not None for each in given.values()):
        raise StudyError("A fitted scorecard is checked against its own outcome. Name no other.")
    cases = result.cases
    known = known_outcomes(cases.table, cases.outcome, cases.rows, cases.weights)
    return _validation(cases.outcome, known, *entrants_of_card(result), repeats=[])


@for_each_group
def _validate_comparison(result: Comparison, given: Mapping[str, Any]) -> Validation:
    column = given["column"] and result.table.resolve(given["column"])
    study = with_outcome(result.settled, **{**given, "column": column})
    settings = outcome_of(study)
    criteria = [each.name for each in study.criteria]
    refuse_outcome(criteria, settings.column, study, result.table, "be a criterion")
    known = known_outcomes(result.table, settings, result.rows, result.problem.row_weights)
    entrants, notes = entrants_of_comparison(result, settings.column)
    notes += without_codes(entrants, study, result.table, result.rows)
    return _validation(settings, known, entrants, notes, [CONSENSUS] if result.official else [])


def validate_without_criteria(scope: Scope) -> Validation:
    """One group's scorecard and outside rankings, in a study that has nothing else to rank by."""
    table, study, rows = scope.table, scope.settled, scope.selection.admitted
    settings = outcome_of(study)
    weights = row_weights_of(study.objects.row_weights, table, rows) if len(rows) else np.ones(0)
    known = known_outcomes(table, settings, rows, weights)
    entrants, notes = entrants_of_scope(scope, settings.column)
    notes += without_codes(entrants, study, table, rows)
    return _validation(settings, known, entrants, notes, repeats=[])


def has_own_rankings(study: Study) -> bool:
    """Whether there is something to validate even without criteria."""
    return study.scorecard is not None or bool(study.references)


def _validation(
    settings: Outcome,
    known: KnownOutcomes,
    entrants: Mapping[str, Entrant],
    entrant_notes: Sequence[str],
    repeats: list[str],
) -> Validation:
    names = {key: each.name for key, each in entrants.items()}
    standings = {key: each.standing[known.counted] for key, each in entrants.items()}

    own = {key: _judged(each, known, ~np.isnan(each)) for key, each in standings.items()}
    order = _best_first(own, standings, known.weights)
    best = order[0]
    curves, rows = {}, {}
    for key in order:
        scored = ~np.isnan(standings[key])
        if not np.isnan(own[key].value):
            parts = entrants[key].scores[known.counted], standings[key], known.values, known.weights
            curves[key] = Curve.of(*(part[scored] for part in parts))
        difference, p_value = _against(key, best, own, standings, known)
        rows[key] = _figures(own[key], curves.get(key), bool(settings.good)) | {
            "difference": difference,
            "p_value": p_value,
            "p_adjusted": np.nan,
            "objects": scored.sum(),
        }
    summary = pd.DataFrame.from_dict(rows, orient="index").rename_axis("ranking")
    summary["p_adjusted"] = _holm(summary["p_value"].drop(repeats).dropna())
    curves.pop(IN_SAMPLE, None)
    cautions = _cautions(summary.rename(names), known, bool(settings.good))
    notes = [*known.notes, *cautions, *entrant_notes]
    return Validation(settings, summary, best, curves, names, repeats, notes)


def _judged(standing: Floats, known: KnownOutcomes, rows: np.ndarray) -> SomersD:
    return somers_d(standing[rows], known.values[rows], known.weights[rows])


def _best_first(
    own: Mapping[str, SomersD], standings: Mapping[str, Floats], weights: Floats
) -> list[str]:
    """The best of those that score nearly every object, the others, and the in-sample row."""
    values = {key: round(np.nan_to_num(each.value, nan=-2), 12) for key, each in own.items()}
    order = sorted(own, key=lambda key: (key == IN_SAMPLE, -values[key]))
    cover = {key: np.average(~np.isnan(standings[key]), weights=weights) for key in order}
    judged = [key for key in order if not np.isnan(own[key].value)]
    if not judged:
        raise StudyError("No ranking scores objects whose outcomes differ, so none can be judged.")
    best = next((key for key in judged if cover[key] >= LEAST_COVER), judged[0])
    return [best, *(key for key in order if key != best)]


def _against(
    key: str,
    best: str,
    own: Mapping[str, SomersD],
    standings: Mapping[str, Floats],
    known: KnownOutcomes,
) -> tuple[float, float]:
    """A ranking's difference from the best and its p-value, on the objects that both score."""
    if key in (best, IN_SAMPLE):
        return np.nan, np.nan
    unscored = np.isnan(standings[key]), np.isnan(standings[best])
    mine, top = own[key], own[best]
    if not np.array_equal(*unscored):
        both = ~(unscored[0] | unscored[1])
        mine, top = _judged(standings[key], known, both), _judged(standings[best], known, both)
    return mine.value - top.value, mine.p_value(top)


def _figures(found: SomersD, curve: Curve | None, good_or_bad: bool) -> dict[str, Any]:
    low, high = found.interval
    estimates = {"": found.value, "_low": low, "_high": high}
    if not good_or_bad:
        return {f"somers_d{end}": value for end, value in estimates.items()}
    ks, cutoff = curve.ks() if curve else (np.nan, np.nan)
    auc = {f"auc{end}": (1 + value) / 2 for end, value in estimates.items()}
    gini = {f"gini{end}": value for end, value in estimates.items()}
    return {"ks": ks, "cutoff": cutoff, **auc, **gini}


def _cautions(summary: pd.DataFrame, known: KnownOutcomes, good_or_bad: bool) -> list[Note]:
    notes = []
    if len(partial := summary.index[summary["objects"] < len(known.values)]):
        text = (
            f"{listing(partial)} did not score every object,"
            " and is judged and tested on those it did."
        )
        notes.append(Note(text, "outcome"))
    if len(undefined := summary.index[summary["gini" if good_or_bad else "somers_d"].isna()]):
        text = (
            f"{listing(undefined)} cannot be judged: the objects scored all have the same outcome."
        )
        notes.append(Note(text, "outcome"))
    samples, what = [known.weights], "objects"
    if good_or_bad:
        samples, what = [known.weights[known.values == side] for side in (0, 1)], "goods or bads"
    if min(map(effective_rows, samples)) < FEW:
        text = (
            f"With fewer than {FEW} {what} in effect,"
            " the intervals and tests are not to be relied on."
        )
        notes.append(Note(text, "outcome", "warning"))
    return notes


def _holm(p_values: pd.Series) -> pd.Series:
    return (p_values.sort_values() * np.arange(len(p_values), 0, -1)).cummax().clip(upper=1)
