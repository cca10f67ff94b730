"""A study's decision, checked against a comparison and put in numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.decision.rules import Banding, Selecting, Verdict
from workbench.analyses.index.pillars import has_pillars, pillars
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import listing
from workbench.pipeline.fit.reading import read_criteria
from workbench.study.decision import Decision
from workbench.study.mentions import REFERENCE

SELECTED, NOT_SELECTED, TIED, UNDECIDED = "selected", "not selected", "tied", "undecided"
NO_BAND, NOT_ADMITTED, UNRANKED = "no band", "not admitted", "unranked"
_OUTCOME_OF = {
    Verdict.SELECTED: SELECTED,
    Verdict.BELOW_THE_LINE: NOT_SELECTED,
    Verdict.UNAFFORDABLE: NOT_SELECTED,
    Verdict.BELOW_MINIMUM: NOT_SELECTED,
    Verdict.TIED: TIED,
    Verdict.WAITING: UNDECIDED,
}


@dataclass(frozen=True, eq=False)
class Terms:
    """The rule for the objects at `positions` of the problem: those that the ranking ranks.

    outcomes    the possible outcomes, best first
    outcome_of  for each of the rule's verdicts, its place in `outcomes`
    costs       the objects' costs, by column
    """

    rule: Selecting | Banding
    positions: Integers
    outcomes: list[str]
    outcome_of: Integers
    costs: dict[str, Floats]


def terms_of(result: Comparison, settings: Decision) -> Terms:
    positions = np.flatnonzero(~np.isnan(result.ranking(settings.ranking).ranks))
    _check_that_it_measures(result, settings)
    if settings.bands:
        names = sorted(settings.bands, key=lambda name: -settings.bands[name])
        banding = Banding(np.array([settings.bands[name] for name in names]), settings.minimum)
        outcomes = list(dict.fromkeys([*names, NO_BAND]))
        outcome_of = np.array([outcomes.index(name) for name in (*names, NO_BAND)])
        return Terms(banding, positions, outcomes, outcome_of, {})

    costs = {column: _costs(result, column, positions) for column in settings.budget}
    selecting = Selecting(
        np.column_stack([np.ones(len(positions)), *costs.values()]),
        np.array([settings.places or len(positions), *settings.budget.values()], dtype=float),
        settings.pass_over,
        settings.minimum,
        _tie_order(result, settings, positions),
    )
    outcomes = [SELECTED, TIED, UNDECIDED, NOT_SELECTED]
    outcome_of = np.array([outcomes.index(_OUTCOME_OF[verdict]) for verdict in Verdict])
    return Terms(selecting, positions, outcomes, outcome_of, costs)


def not_admitted(result: Comparison) -> Integers:
    """The rows that fail a requirement, and not those whose whole group could not be ranked."""
    selections = result.selection.groups.values() if result.groups else [result.selection]
    return np.concatenate([each.failing for each in selections])


def measures(result: Comparison, key: str) -> bool:
    """Whether a ranking's score is an amount. An outside rank is held turned round."""
    column = key.removeprefix(REFERENCE)
    turned = key != column and result.settled.references.get(column) == "min"
    return result.measures(key) and not turned


def _check_that_it_measures(result: Comparison, settings: Decision) -> None:
    key = settings.ranking
    if measures(result, key) or not (settings.bands or settings.minimum is not None):
        return
    needs = "Bands need" if settings.bands else "A minimum needs"
    several = key == CONSENSUS and result.official is None
    whose = "the consensus of several methods" if several else result.name_of(key)
    raise StudyError(
        f"{needs} a score that measures, and that of {whose} only restates an order: somebody is"
        " always at its top, however poor the field. Decide on a method such as the weighted sum"
        " (uti), or select a number of objects.",
        settings=["decision.ranking"],
    )


def _costs(result: Comparison, column: str, positions: Integers) -> Floats:
    costs = result.table.numbers(result.table.resolve(column), result.rows[positions])
    for faulty, fault in ((np.isnan(costs), "missing"), (costs < 0, "negative")):
        if faulty.any():
            objects = listing(result.problem.objects[positions[faulty]])
            raise StudyError(
                f"The budget needs every ranked object's cost, and '{column}' is {fault} for"
                f" {objects}.",
                settings=["decision.budget"],
            )
    return costs


def _tie_order(result: Comparison, settings: Decision, positions: Integers) -> Integers:
    order = np.zeros(len(positions), dtype=np.intp)
    for name in settings.tie_break:
        merit = _merit(result, result.table.resolve(name))[positions]
        if np.isnan(merit).any():
            objects = listing(result.problem.objects[positions[np.isnan(merit)]])
            raise StudyError(
                f"'{name}' cannot break ties, since it is missing for {objects}.",
                settings=["decision.tie_break"],
            )
        # Rounding noise, as between two equal means, breaks no tie.
        ranks = rank_scores(merit, term_size=np.abs(merit).max())[0]
        order = pd.factorize(order * (len(order) + 1) + ranks, sort=True)[0]
    return order


def _merit(result: Comparison, name: str) -> Floats:
    """A criterion's values or a group's scores for the problem's objects. Higher is better."""
    problem, study = result.problem, result.study
    criteria = {each.name: each for each in (*study.criteria, *problem.settings)}
    groups = pillars(result).scores if has_pillars(result) else pd.DataFrame()
    if name in groups:
        return np.asarray(groups[name].loc[problem.objects], dtype=float)
    if name not in criteria:
        raise StudyError(
            unknown("criterion", name, [*criteria, *groups])
            + " A column can break ties without counting in the score as a criterion of weight 0.",
            settings=["decision.tie_break"],
        )
    criterion = criteria[name]
    if name in problem.criteria:
        values = problem.raw[:, problem.criteria.index(name)]
    else:
        values = read_criteria(result.table, [criterion], result.rows)[:, 0]
    if criterion.target is not None:
        return np.asarray(-np.abs(values - criterion.target))
    return np.asarray(-values if criterion.direction == "min" else values)
