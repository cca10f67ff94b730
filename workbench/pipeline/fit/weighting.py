"""Each criterion's own weight, under the study's weighting scheme."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.core.problem import Problem
from workbench.kernels import weighting as fit
from workbench.kernels.scaling import zeros_of
from workbench.messages.errors import NotApplicable, StudyError
from workbench.messages.notes import Level, Note
from workbench.messages.wording import listing
from workbench.study.criteria import usual_weight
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
    """The weights that pairwise judgements imply.

    `judgements` has the columns more, less, times and implied, the worst fit first.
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
            f"the consistency ratio is {self.consistency_ratio:.3f},"
            f" and up to {CONSISTENT} is acceptable"
        )
        if not self.inconsistent:
            return f"The judgements are consistent enough: {ratio}."
        more, less, times, implied = self.judgements.iloc[0]
        return (
            f"The judgements contradict each other: {ratio}. Look first at '{more}' over '{less}', "
            f"judged {times:g} to 1, where the weights come to {implied:.2g} to 1."
        )


def scheme_weights(problem: Problem, settings: Weighting) -> tuple[Floats, list[Note]]:
    """Each criterion's own weight, before it passes down the tree, and notes about them."""
    if settings.scheme == "manual":
        return np.array([each.weight for each in problem.settings]), _idle_settings(settings)
    make = {"roc": _from_order, "ahp": _from_judgements}.get(settings.scheme, _from_data)
    weights, notes = make(problem, settings)
    source = SCHEME_NAMES[settings.scheme]
    if replaced := [each.name for each in problem.settings if each.weight != 1]:
        text = f"The weights given to {listing(replaced)} are replaced by those from {source}."
        notes.append(_note(text, "warning"))
    if fixed := [group.name for group in problem.groups if group.weight is not None]:
        text = f"The weights of the groups {listing(fixed)} stand, and the scheme divides them."
        notes.append(_note(text))
    if spare := [name for name in settings.named if name not in problem.criteria]:
        text = f"The weighting names {listing(spare)}, which is not among the criteria that count."
        notes.append(_note(text))
    return weights / weights.mean() * _usual_weights(problem), notes


def _usual_weights(problem: Problem) -> Floats | float:
    """What an average criterion weighs where each one is: 1, but 50 beside groups of 70 and 30."""
    if all(group.weight is None for group in problem.groups):
        return 1.0
    places = {each.group for each in problem.settings}
    usual = {place: usual_weight(problem.settings, problem.groups, place) for place in places}
    return np.array([usual[each.group] for each in problem.settings])


def _note(text: str, level: Level = "info") -> Note:
    return Note(text, "weights", level, ["weighting.scheme"])


def _idle_settings(settings: Weighting) -> list[Note]:
    """A study keeps an order or judgements while the user tries manual weights."""
    idle = {}
    if settings.importance:
        idle["roc"] = "The order of importance"
    if settings.judgements:
        idle["ahp"] = "The list of pairwise judgements"
    return [
        _note(f"{what} is not in use: the weights are manual. Choose the scheme '{key}' to use it.")
        for key, what in idle.items()
    ]


def solve_ahp(judgements: Sequence[Judgement], criteria: Sequence[str]) -> Ahp:
    """The weights that the judgements imply.

    Pairs may be skipped, but all criteria must be linked.
    """
    table = pd.DataFrame(
        [each.model_dump() for each in judgements], columns=["more", "less", "times"]
    )
    linked: set[str] = set()
    reached = {criteria[0]}
    while reached:
        linked |= reached
        reached = {name for each in judgements if each.pair & linked for name in each.pair} - linked
    if apart := [name for name in criteria if name not in linked]:
        raise StudyError(
            "The scheme 'ahp' needs judgements that link all criteria, and none leads from "
            f"'{criteria[0]}' to {listing(apart)}. Add some.",
            settings=["weighting.judgements"],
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


def _from_judgements(problem: Problem, settings: Weighting) -> tuple[Floats, list[Note]]:
    found = solve_ahp(settings.judgements, problem.criteria)
    doubt = Note(found.verdict, "weights", "warning", ["weighting.judgements"])
    return found.weights.to_numpy(), [doubt] if found.inconsistent else []


def _from_order(problem: Problem, settings: Weighting) -> tuple[Floats, list[Note]]:
    if lacking := [name for name in problem.criteria if name not in settings.importance]:
        raise StudyError(
            "The scheme 'roc' needs every criterion in the order of importance, which lacks "
            f"{listing(lacking)}. List them all, the most important first.",
            settings=["weighting.importance"],
        )
    order = [name for name in settings.importance if name in problem.criteria]
    return fit.centroid_weights(problem.p)[[order.index(name) for name in problem.criteria]], []


def _from_data(problem: Problem, settings: Weighting) -> tuple[Floats, list[Note]]:
    scheme = settings.scheme
    if problem.gaps is not None:
        raise NotApplicable(
            f"Weighting by {SCHEME_NAMES[scheme]} needs every cell, and the gap rule 'own-average'"
            " fills none. Choose a rule that fills gaps, or give the weights yourself.",
            settings=["objects.gaps", "weighting.scheme"],
        )
    if scheme == "entropy":
        weights = fit.entropy_weights(_amounts(problem), problem.row_weights)
    else:
        weights = _FROM_SCALED[scheme](problem.scaled, problem.row_weights)
    if not weights.any():
        raise NotApplicable(
            f"Weighting by {SCHEME_NAMES[scheme]} finds no criterion that varies among the rows"
            " that count. Choose another scheme, or other row weights.",
            settings=["weighting.scheme"],
        )
    notes, weighting = [], f"the weighting by {SCHEME_NAMES[scheme]}"
    if levels := [each.name for each in problem.settings if each.is_ordinal]:
        text = f"In {weighting}, the levels of {listing(levels)} count as equally spaced."
        notes.append(_note(text))
    if problem.has_row_weights:
        text = f"Row weights enter {weighting}, and so every method that uses weights."
        notes.append(_note(text))
    return weights, notes


def _amounts(problem: Problem) -> Floats:
    """The values as amounts to share out, which cannot be negative."""
    zeros = zeros_of(problem)
    least = np.minimum(problem.worst, problem.best) - zeros
    if least.min() < 0:
        raise NotApplicable(
            "The scheme 'entropy' needs values of 0 or more, and"
            f" '{problem.criteria[least.argmin()]}' goes down to {least.min():g}. Choose 'critic'"
            " or 'sd', which take any values.",
            settings=["weighting.scheme"],
        )
    return problem.values - zeros
