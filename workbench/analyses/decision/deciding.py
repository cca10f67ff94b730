"""From a ranking to a decision: who is selected or in which band, and how firmly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.decision.rules import Selecting, Verdict, reaches
from workbench.analyses.decision.terms import (
    NOT_ADMITTED,
    UNRANKED,
    Terms,
    measures,
    not_admitted,
    terms_of,
)
from workbench.analyses.groups import for_each_group
from workbench.analyses.robustness.run_time import FEWEST_DRAWS
from workbench.analyses.robustness.settings import robustness_settings
from workbench.analyses.robustness.weight_runs import (
    describe_weight_draws,
    rank_under_drawn_weights,
    weight_run_seconds,
    why_weights_do_nothing,
)
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison, whole_numbers
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.study.decision import Decision, in_place_of_other_rules
from workbench.views.blocks import View
from workbench.views.numbers import decimals
from workbench.views.result import Result

UNASKED_SECONDS = 10  # spent on the chances, unless a number of draws was asked for


@dataclass(frozen=True, eq=False, repr=False)
class Decided(Result):
    """The result of `decide`.

    summary  by object: `rank`, `score`, `outcome`, the `reason` where the rank does not tell it,
             and the `chance` of that same outcome under other weights
    chances  objects by outcomes: the share of the draws that give each
    costs    objects by the budgets' columns
    order    the ranked objects from the best down, after any tie-break
    draws    how many weightings the chances rest on; `drawn` says which, or why there are none
    """

    comparison: Comparison
    settings: Decision
    summary: pd.DataFrame
    chances: pd.DataFrame
    costs: pd.DataFrame
    order: pd.Index
    draws: int
    drawn: str
    notes: list[str]

    @property
    def measures(self) -> bool:
        """Whether the scores are amounts that can be quoted."""
        return measures(self.comparison, self.settings.ranking)

    def having(self, outcome: str) -> pd.Index:
        """The ranked objects with this outcome, the best first."""
        return self.order[(self.summary["outcome"].loc[self.order] == outcome).to_numpy()]

    def views(self) -> Sequence[View]:
        from workbench.analyses.decision.view import decision_view

        return [decision_view(self)]


@for_each_group
def decide(
    result: Comparison,
    *,
    select: int | None = None,
    budget: Mapping[str, float] | None = None,
    pass_over: bool | None = None,
    bands: Mapping[str, float] | None = None,
    minimum: float | None = None,
    tie_break: str | Sequence[str] | None = None,
    ranking: str | None = None,
    draws: int | None = None,
) -> Decided:
    """Select the best objects, spend a budget down the list, or sort the objects into bands.

    What is not given comes from the study's decision. With no rule, the best object is selected.
    A tie at the line is never split: its objects have the outcome "tied".

    Args:
        result: A comparison. Within groups, each group has its own places and budget.
        select: How many objects to select at most.
        budget: A column of costs and the amount to spend, as `{"Cost": 50_000}`.
        pass_over: Go on past an object that the budget cannot afford.
        bands: Each band's least score, as `{"accept": 70, "reserve": 50}`.
        minimum: The least acceptable score.
        tie_break: The criteria that decide in turn between objects of one rank.
        ranking: The key of the ranking that decides. By default, the consensus.
        draws: How many other weightings to try for the chances; 0 for none.

    Returns:
        A `Decided`, whose `summary` has each object's `outcome` and its `chance`.

    >>> import workbench as wb
    >>> decided = wb.decide(wb.compare("cars"), select=2)
    >>> list(decided.having("selected"))
    ['Lotus Europa', 'Ford Pantera L']
    """
    rules = {
        "select": select,
        "budget": budget,
        "pass_over": pass_over,
        "bands": bands,
        "minimum": minimum,
        "tie_break": tie_break,
        "ranking": ranking,
    }
    given = {name: value for name, value in rules.items() if value is not None}
    settings = (result.settled.decision or Decision()).changed(**in_place_of_other_rules(given))
    terms, deciding = terms_of(result, settings), result.ranking(settings.ranking)
    scores, ranks = deciding.scores[terms.positions], deciding.ranks[terms.positions]
    verdicts = terms.rule.verdicts(scores, ranks)
    outcomes = terms.outcome_of[verdicts]
    chances, draws, drawn = _chances(result, terms, settings.ranking, draws)

    objects = result.problem.objects[terms.positions]
    columns = {
        "rank": whole_numbers(ranks),
        "score": scores,
        "outcome": np.array(terms.outcomes, dtype=object)[outcomes],
        "reason": _reasons(result, settings, terms, verdicts, scores, ranks),
        "chance": chances[np.arange(len(objects)), outcomes],
    }
    places = terms.rule.places(ranks) if isinstance(terms.rule, Selecting) else ranks
    return Decided(
        result,
        settings,
        _with_the_unranked(result, pd.DataFrame(columns, objects)),
        pd.DataFrame(chances, objects, terms.outcomes),
        pd.DataFrame(terms.costs, objects),
        objects[np.argsort(places, kind="stable")],
        draws,
        drawn,
        _near_misses(settings, pd.Series(scores, objects)),
    )


def decision_columns(result: Comparison) -> pd.DataFrame:
    """Each object's outcome and the reason for it, in all groups together."""
    parts = list(result.groups.values()) or [result]
    summary = pd.concat([decide(part, draws=0).summary for part in parts])
    columns = _with_the_unranked(result, summary)[["outcome", "reason"]]
    return columns.rename(columns={"reason": "outcome_reason"})


def seconds_for_chances(result: Comparison, key: str, draws: int | None = None) -> float:
    return weight_run_seconds(result, robustness_settings(result.settled, ranking=key, draws=draws))


def _with_the_unranked(result: Comparison, summary: pd.DataFrame) -> pd.DataFrame:
    summary = summary.reindex(result.objects).astype({"outcome": "str", "reason": "str"})
    refused = np.isin(result.kept, not_admitted(result))
    without = pd.Series(np.where(refused, NOT_ADMITTED, UNRANKED), result.objects, dtype="str")
    why = result.unranked.reindex(result.objects).astype("str")
    return summary.assign(
        outcome=summary["outcome"].fillna(without), reason=summary["reason"].fillna(why).fillna("")
    )


def _reasons(
    result: Comparison,
    settings: Decision,
    terms: Terms,
    verdicts: Integers,
    scores: Floats,
    ranks: Floats,
) -> np.ndarray:
    reasons = np.full(len(verdicts), "", dtype=object)
    if isinstance(terms.rule, Selecting):
        selected = verdicts == Verdict.SELECTED
        if settings.tie_break:
            split = np.intersect1d(ranks[selected | (verdicts == Verdict.TIED)], ranks[~selected])
            names = listing(
                [result.settled.label_of(name) for name in settings.tie_break], 6, False
            )
            reasons[np.isin(ranks, split)] = f"the tie was broken on {names}"
        reasons[verdicts == Verdict.UNAFFORDABLE] = "it costs more than is left"
        reasons[verdicts == Verdict.TIED] = "it ties at the line"
        reasons[verdicts == Verdict.WAITING] = "it depends on how the tie above it is settled"
    if settings.minimum is not None:
        reasons[~reaches(scores, settings.minimum)] = f"below the minimum of {settings.minimum:g}"
    return reasons


def _tally(result: Comparison, terms: Terms, key: str, draws: int | None) -> Floats:
    """Objects by outcomes: in how many draws of the weights each has each."""
    counts = np.zeros((len(terms.positions), len(terms.outcomes)))
    each_object = np.arange(len(terms.positions))
    for batch in rank_under_drawn_weights(result, key, draws=draws):
        for scores, ranks in zip(batch.scores, batch.ranks, strict=True):
            verdicts = terms.rule.verdicts(scores[terms.positions], ranks[terms.positions])
            counts[each_object, terms.outcome_of[verdicts]] += 1
    return counts


def _chances(
    result: Comparison, terms: Terms, key: str, asked: int | None
) -> tuple[Floats, int, str]:
    """The chances, the number of draws, and which weights they had or why there were none."""
    unknown = np.full((len(terms.positions), len(terms.outcomes)), np.nan)
    if asked == 0:
        return unknown, 0, ""
    if reason := why_weights_do_nothing(result, key):
        return unknown, 0, reason
    asked = asked or robustness_settings(result.settled).draws
    if asked is None and seconds_for_chances(result, key) > UNASKED_SECONDS:
        asked = FEWEST_DRAWS
        if seconds_for_chances(result, key, asked) > UNASKED_SECONDS:
            slow = "Other weights take long on this table, and need a number of draws to be given."
            return unknown, 0, slow
    counts = _tally(result, terms, key, asked)
    draws = int(counts[0].sum())
    return counts / draws, draws, describe_weight_draws(result)


def _near_misses(settings: Decision, scores: pd.Series) -> list[str]:
    """A score of 69.996 is printed as 70.00, and a reader would take it to reach 70."""
    notes: list[str] = []
    rounded = scores.round(decimals(scores)).to_numpy()
    for least in {*settings.bands.values(), settings.minimum} - {None}:
        missing = scores[reaches(rounded, least) & ~reaches(scores.to_numpy(), least)]
        if len(missing):
            cases = [f"{label} ({score:.10g})" for label, score in missing.items()]
            text = f"Scores are not rounded, so {least:g} is missed by {listing(cases, 6, False)}."
            notes.append(Note(text, "decision", "warning"))
    return notes
