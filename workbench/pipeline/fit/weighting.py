"""Each criterion's own weight, under the study's weighting scheme."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.core.problem import Problem
from workbench.kernels import weighting as fit
from workbench.messages.errors import NotApplicable, StudyError
from workbench.messages.wording import listing
from workbench.study.weighting import Judgement, Weighting

SCHEME_NAMES = {
    "manual": "manual weights",
    "roc": "an order of importance (rank-order centroid)",
    "ahp": "pairwise judgements (AHP)",
    "entropy": "entropy",
    "critic": "CRITIC",
    "sd": "standard deviation",
    "pca": "the PCA index",
}
CONSISTENT = 0.1  # Saaty's limit for the consistency ratio
_FROM_SCALED = {"critic": fit.critic_weights, "sd": fit.deviation_weights, "pca": fit.pca_weights}


@dataclass(frozen=True, eq=False)
class Ahp:
    """`judgements` has the columns more, less, times and implied (by the weights), the worst fit
    first.
    """

    weights: pd.Series
    consistency_ratio: float
    judgements: pd.DataFrame

    @property
    def inconsistent(self) -> bool:
        return self.consistency_ratio > CONSISTENT

    @property
    def verdict(self) -> str:
        if np.isnan(self.consistency_ratio):
            return (
                "There are just enough judgements to fix the weights, so their consistency cannot"
                " be checked."
            )
        ratio = (
            f"the consistency ratio is {self.consistency_ratio:.3f}, and up to {CONSISTENT} is"
            " acceptable"
        )
        if not self.inconsistent:
            return f"The judgements are consistent enough: {ratio}."
        more, less, times, implied = self.judgements.iloc[0]
        return (
            f"The judgements contradict each other: {ratio}. Look first at '{more}' over '{less}', "
            f"judged {times:g} to 1, where the weights come to {implied:.2g} to 1."
        )


def scheme_weights(problem: Problem, settings: Weighting) -> tuple[Floats, list[str]]:
    """Non-negative weights for `problem.criteria`, before they pass down the tree, and notes about
    them.
    """
    manual = np.array([criterion.weight for criterion in problem.settings])
    if settings.scheme == "manual":
        idle = [
            f"{what} is not in use: the weights are manual. Choose the scheme '{scheme}' to use it."
            for given, what, scheme in (
                (settings.importance, "The order of importance", "roc"),
                (settings.judgements, "The list of pairwise judgements", "ahp"),
            )
            if given
        ]
        return manual, idle
    make = {"roc": _from_order, "ahp": _from_judgements}.get(settings.scheme, _from_data)
    weights, notes = make(problem, settings)
    source = SCHEME_NAMES[settings.scheme]
    if replaced := [each.name for each in problem.settings if each.weight != 1]:
        notes.append(
            f"The weights given to {listing(replaced)} are replaced by those from {source}."
        )
    if fixed := [group.name for group in problem.groups if group.weight is not None]:
        notes.append(
            f"The weights of the groups {listing(fixed)} stand, and the scheme divides them."
        )
    if spare := [name for name in settings.named if name not in problem.criteria]:
        notes.append(
            f"The weighting names {listing(spare)}, which is not among the criteria that count."
        )
    # With mean 1, they stand beside a group's own weight as manual weights of 1 do.
    return weights / weights.mean(), notes


def solve_ahp(judgements: Sequence[Judgement], criteria: Sequence[str]) -> Ahp:
    """The weights that the judgements imply.

    Pairs may be skipped, but all criteria must be linked.
    """
    table = pd.DataFrame(
        [each.model_dump() for each in judgements], columns=["more", "less", "times"]
    )
    linked = {criteria[0]}
    while (
        reached := {name for each in judgements if each.pair & linked for name in each.pair}
        - linked
    ):
        linked |= reached
    if apart := [name for name in criteria if name not in linked]:
        raise StudyError(
            "The scheme 'ahp' needs judgements that link all criteria, and none leads from "
            f"'{criteria[0]}' to {listing(apart)}. Add some (--judge MORE LESS TIMES)."
        )
    names, table = pd.Index(sorted(linked)), table[table["more"].isin(linked)]
    more, less = names.get_indexer(table["more"]), names.get_indexer(table["less"])
    times = table["times"].to_numpy(float)
    ratios = np.where(np.eye(len(names)), 1.0, np.nan)
    ratios[more, less], ratios[less, more] = times, 1 / times
    weights, ratio = fit.ahp_priorities(ratios)
    implied = weights[more] / weights[less]
    worst_first = np.argsort(-np.abs(np.log(implied / times)).round(9), kind="stable")
    return Ahp(
        pd.Series(weights, names)[list(criteria)],
        ratio,
        table.assign(implied=implied).iloc[worst_first],
    )


def _from_judgements(problem: Problem, settings: Weighting) -> tuple[Floats, list[str]]:
    found = solve_ahp(settings.judgements, problem.criteria)
    return found.weights.to_numpy(), [found.verdict] * found.inconsistent


def _from_order(problem: Problem, settings: Weighting) -> tuple[Floats, list[str]]:
    if lacking := [name for name in problem.criteria if name not in settings.importance]:
        raise StudyError(
            "The scheme 'roc' needs every criterion in the order of importance, which lacks "
            f"{listing(lacking)}. List them all, the most important first (--importance COLUMN)."
        )
    order = [name for name in settings.importance if name in problem.criteria]
    return fit.centroid_weights(problem.p)[[order.index(name) for name in problem.criteria]], []


def _from_data(problem: Problem, settings: Weighting) -> tuple[Floats, list[str]]:
    least = np.minimum(problem.worst, problem.best)
    if settings.scheme != "entropy":
        weights = _FROM_SCALED[settings.scheme](problem.scaled, problem.row_weights)
    elif least.min() >= 0:
        weights = fit.entropy_weights(problem.values, problem.row_weights)
    else:
        raise NotApplicable(
            "The scheme 'entropy' needs values of 0 or more, and"
            f" '{problem.criteria[least.argmin()]}' goes down to {least.min():g}. Choose 'critic'"
            " or 'sd', which take any values."
        )
    if not weights.any():
        raise NotApplicable(
            f"The scheme '{settings.scheme}' finds no criterion that varies among the rows that"
            " count. Choose another scheme, or other row weights."
        )
    notes = []
    if levels := [each.name for each in problem.settings if each.is_ordinal]:
        notes.append(
            f"In the scheme '{settings.scheme}', the levels of {listing(levels)} count as equally"
            " spaced."
        )
    if problem.has_row_weights:
        notes.append(
            f"Row weights enter the scheme '{settings.scheme}', and so every method that uses"
            " weights."
        )
    return weights, notes
