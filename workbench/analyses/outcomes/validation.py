"""Which ranking separates good outcomes from bad ones best, and whether the difference is real."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.outcomes.outcome import (
    counted_rows,
    refuse_outcome,
    sources_of,
    with_outcome,
)
from workbench.analyses.outcomes.separation import Concordance, Curve, concordance
from workbench.analyses.scorecard.ranking import KEY, ScorecardDetails
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.messages.wording import listing
from workbench.pipeline.fit.row_weights import effective_rows
from workbench.study.base import Direction
from workbench.study.outcome import Outcome

IN_SAMPLE = f"{KEY} (in-sample)"
LEAST_COVER, FEW = 0.9, 10


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """The rankings against an outcome, best first.

    summary  by ranking: ks, cutoff, auc, gini, or for an ordered outcome somers_d; the ends of 95% intervals;
             and against the best, the difference in Gini or D, its p_value, and that after Holm's correction
    curves   by ranking, the cumulative outcome from the lowest score up
    """

    outcome: Outcome
    summary: pd.DataFrame
    best: str
    curves: Mapping[str, Curve]
    cross_validated: bool  # whether the scorecard's row is
    notes: list[str]

    @property
    def measure(self) -> str:
        return "gini" if self.outcome.good else "somers_d"

    @cached_property
    def deciles(self) -> pd.DataFrame:
        """The bad rate, or an ordered outcome's mean, in each tenth of each ranking; the first is
        the top.
        """
        index = pd.RangeIndex(1, 11, name="decile")
        means = pd.DataFrame(
            {key: curve.decile_means() for key, curve in self.curves.items()}, index
        )
        if self.outcome.good:
            return (1 - means).clip(0, 1)
        return -means if self.outcome.direction == "min" else means

    def __repr__(self) -> str:
        return "\n".join(
            [self.summary.round(4).to_string(), *(f"Note: {note}" for note in self.notes)]
        )

    def _repr_html_(self) -> str:
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return f"{self.summary.round(4).to_html()}<ul>{notes}</ul>"


def validate(
    result: Comparison,
    outcome: str | None = None,
    *,
    good: Any = None,
    levels: Sequence[str] | None = None,
    direction: Direction | None = None,
) -> Validation:
    """Check every ranking against the column `outcome`, which defaults to the study's.

    `good` is the value or values that count as good. Without it the outcome is ordered, by its
    `levels` from worst to best or as numbers (`direction="min"` if less is better), and gets
    Somers' D.

    >>> from workbench import compare
    >>> round(float(validate(compare("credit")).summary.loc["consensus", "auc"]), 1)
    0.6
    """
    study = with_outcome(
        result.study, column=outcome, good=good, levels=levels, direction=direction
    )
    settings, table = study.outcome, result.table
    assert settings is not None
    refuse_outcome(
        (each.name for each in study.criteria), settings.column, study, table, "be a criterion"
    )
    counted, values, weights, notes = counted_rows(
        table, settings, result.rows, result.problem.row_weights
    )
    everyone, scoring_notes = _scores_to_judge(result, settings.column)
    scores = {key: own[counted] for key, own in everyone.items()}

    def judged(key: str, rows: np.ndarray) -> Concordance:
        return concordance(scores[key][rows], values[rows], weights[rows])

    covered = {key: ~np.isnan(own) for key, own in scores.items()}
    own = {key: judged(key, rows) for key, rows in covered.items()}
    defined = [key for key in scores if not np.isnan(own[key].value)]
    wide = [
        key
        for key in defined
        if key != IN_SAMPLE and weights[covered[key]].sum() >= LEAST_COVER * weights.sum()
    ]
    best = max(wide, key=lambda key: round(own[key].value, 12))
    curves = {
        key: Curve.of(*(each[covered[key]] for each in (scores[key], values, weights)))
        for key in defined
    }
    rows = {}
    for key in scores:
        rows[key] = _figures(own[key], curves.get(key), bool(settings.good))
        rows[key] |= {
            "difference": np.nan,
            "p_value": np.nan,
            "p_adjusted": np.nan,
            "objects": covered[key].sum(),
        }
        if key not in (best, IN_SAMPLE):
            both = covered[key] & covered[best]
            mine, top = (
                own[each] if (both == covered[each]).all() else judged(each, both)
                for each in (key, best)
            )
            rows[key] |= {"difference": mine.value - top.value, "p_value": mine.p_value(top)}
    order = sorted(
        rows,
        key=lambda key: (
            key != best,
            key == IN_SAMPLE,
            -round(np.nan_to_num(own[key].value, nan=-2), 12),
        ),
    )
    summary = pd.DataFrame.from_dict(rows, orient="index").loc[order].rename_axis("ranking")
    summary["p_adjusted"] = _holm(summary["p_value"].dropna())

    if partial := [key for key in scores if not covered[key].all()]:
        notes.append(
            f"{listing(partial)} did not score every object, and is judged and tested on those it"
            " did."
        )
    if undefined := [key for key in scores if key not in defined]:
        notes.append(
            f"{listing(undefined)} cannot be judged: the objects scored all have the same outcome."
        )
    if (
        min(
            map(
                effective_rows,
                [weights[values == 0], weights[values == 1]] if settings.good else [weights],
            )
        )
        < FEW
    ):
        few = "goods or bads" if settings.good else "objects"
        notes.append(
            f"With fewer than {FEW} {few} in effect, the intervals and tests are not to be"
            " relied on."
        )
    curves = {key: curves[key] for key in order if key in curves and key != IN_SAMPLE}
    return Validation(settings, summary, best, curves, IN_SAMPLE in scores, notes + scoring_notes)


def _scores_to_judge(result: Comparison, outcome: str) -> tuple[dict[str, Floats], list[str]]:
    """Each ranking's scores, a fitted scorecard's cross-validated, without rankings built on the
    outcome.
    """
    study, notes = result.study, []
    scores = {key: each.scores for key, each in result.rankings_and_consensus.items()}
    columns = {f"ref:{name}": [name] for name in study.references}
    columns["expert"] = [study.experts.column] if study.experts and study.experts.column else []
    if isinstance(card := result.details.get(KEY), ScorecardDetails):
        columns[KEY] = list(card.fitted.sample.cells) if card.fitted else card.model.columns
    circular = [
        key for key in scores if outcome in sources_of(columns.get(key, ()), study, result.table)
    ]
    if circular:
        notes.append(
            f"Left out for being built on the outcome '{outcome}' itself: {listing(circular)}."
        )
    if isinstance(card, ScorecardDetails) and KEY not in circular:
        if card.fitted:
            scores[IN_SAMPLE] = scores.pop(KEY)
            if card.fitted.folds:
                scores[KEY] = card.fitted.cross_validated_scores.reindex(
                    result.problem.objects
                ).to_numpy()
        else:
            notes.append(
                "The scorecard is judged as typed. If it was fitted to these rows, that"
                " flatters it."
            )
    return {key: own for key, own in scores.items() if key not in circular}, notes


def _figures(found: Concordance, curve: Curve | None, binary: bool) -> dict[str, Any]:
    estimates = dict(zip(("", "_low", "_high"), (found.value, *found.interval), strict=True))
    if not binary:
        return {f"somers_d{end}": value for end, value in estimates.items()}
    ks, cutoff = curve.ks() if curve else (np.nan, np.nan)
    auc = {f"auc{end}": (1 + value) / 2 for end, value in estimates.items()}
    return {
        "ks": ks,
        "cutoff": cutoff,
        **auc,
        **{f"gini{end}": value for end, value in estimates.items()},
    }


def _holm(p_values: pd.Series) -> pd.Series:
    return (p_values.sort_values() * np.arange(len(p_values), 0, -1)).cummax().clip(upper=1)
