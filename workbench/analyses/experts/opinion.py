"""What experts' scores and weights imply, and where they contradict each other and the data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.experts.ranking import (
    EXPERT,
    ExpertDetails,
    blend,
    index_under,
    judged_objects,
)
from workbench.analyses.experts.weights import MARGIN, explained_share, weight_ranges
from workbench.analyses.groups import for_each_group
from workbench.arrays import Floats
from workbench.core.comparison import Comparison, whole_numbers
from workbench.kernels.codes import encode
from workbench.kernels.poset import at_or_above
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError
from workbench.messages.notes import as_note
from workbench.views.blocks import View
from workbench.views.result import Result

MOST_PAIRED = 2_000
TRUST_STEPS = np.arange(11) / 10


@dataclass(frozen=True, eq=False, repr=False)
class ExpertOpinion(Result):
    """What the experts' opinion implies. A column is absent where they did not give what it needs.

    weights      criteria x stated, implied, reconciled; for an order, also lowest and highest
    ranks        all objects x stated, implied, reconciled: the rank under each set of weights
    judged       the judged objects ranked among themselves: experts, stated, implied, reconciled
    explained    R^2 of the experts' scores on the index of the implied weights
    violated     neighbours that the implied weights reverse or tie: above, below, shortfall
    dominated    pairs where `above` is preferred though `below` dominates it
    paired       among how many objects those pairs were sought
    along_trust  all objects x trust from 0 to 1: the rank, given both stated and implied weights
    """

    comparison: Comparison
    weights: pd.DataFrame
    ranks: pd.DataFrame
    judged: pd.DataFrame
    explained: float | None
    violated: pd.DataFrame
    dominated: pd.DataFrame
    paired: int
    along_trust: pd.DataFrame | None
    notes: Sequence[str]

    @property
    def has_both(self) -> bool:
        """Whether there are stated and implied weights to reconcile."""
        return "stated" in self.weights and "implied" in self.weights

    @property
    def from_order(self) -> bool:
        return "lowest" in self.weights

    def least_consistent(self) -> tuple[str, float, float] | None:
        """The criterion whose stated weight is furthest from the implied, with the two weights.

        An order allows each weight a range, so the nearest in that range counts as implied.
        None if all are within a percentage point.
        """
        stated, implied = self.weights["stated"], self.weights["implied"]
        if self.from_order:
            implied = stated.clip(self.weights["lowest"], self.weights["highest"])
        gaps = (implied - stated).abs()
        if gaps.max() < 0.01:
            return None
        name = str(gaps.idxmax())
        return name, stated[name], implied[name]

    def most_misplaced(self, source: str) -> pd.DataFrame:
        """The row of `judged` that the `source` weights move furthest; none if they move none."""
        gaps = (self.judged[source] - self.judged["experts"]).abs()
        return self.judged.iloc[[gaps.argmax()] if gaps.any() else []]

    def views(self) -> list[View]:
        from workbench.analyses.experts.view import opinion_view

        return [opinion_view(self)]


@for_each_group
def expert_opinion(result: Comparison) -> ExpertOpinion:
    """The weights that experts state and imply, and where they contradict themselves or the data.

    Args:
        result: What `compare(..., experts={...})` returned.

    Returns:
        The weights, the ranks under each, and the contradictions. Under `by`, a mapping with an
        ExpertOpinion for each group.

    >>> from workbench import compare
    >>> result = compare("cars", experts={"weights": {"mpg": 1, "hp": 3}})
    >>> float(expert_opinion(result).weights.loc["hp", "reconciled"])
    0.75
    """
    settings, problem = result.settled.experts, result.problem
    if settings is None:
        raise StudyError(
            "The study has no experts. Give their scores, their order or their weights.",
            settings=["experts.scores", "experts.column", "experts.order", "experts.weights"],
        )
    details = result.ranking(EXPERT).details
    assert isinstance(details, ExpertDetails)
    weights = details.weights.rename_axis("criterion")
    indices = {name: index_under(problem, column.to_numpy()) for name, column in weights.items()}
    judged = judged_objects(result.table, result.rows, problem, settings)
    places, scores = judged.places, judged.scores
    labels, row_weights = problem.objects[places], problem.row_weights[places]

    explained = None
    shortfall = np.full(max(len(places) - 1, 0), -np.inf)
    if "implied" in weights and settings.order:
        weights[["lowest", "highest"]] = weight_ranges(problem.scaled[places], row_weights)
        shortfall = np.diff(indices["implied"][places])
    elif "implied" in weights:
        explained = explained_share(indices["implied"][places], scores, row_weights)
    neighbours = {"above": labels[:-1], "below": labels[1:], "shortfall": np.maximum(shortfall, 0)}

    along_trust = None
    if "stated" in weights and "implied" in weights and settings.form == "concordance":
        blends = {step: blend(indices["stated"], indices["implied"], step) for step in TRUST_STEPS}
        along_trust = _ranked(blends, problem.objects).rename_axis(columns="trust")

    evenly_spaced = np.linspace(0, len(places) - 1, min(len(places), MOST_PAIRED))
    paired = np.unique(evenly_spaced.round().astype(int))
    among_judged = {name: index[places] for name, index in indices.items()}
    return ExpertOpinion(
        comparison=result,
        weights=weights,
        ranks=_ranked(indices, problem.objects),
        judged=_ranked({"experts": scores, **among_judged}, labels),
        explained=explained,
        violated=pd.DataFrame(neighbours)[shortfall >= -MARGIN].reset_index(drop=True),
        dominated=_against_dominance(
            problem.oriented[places[paired]], scores[paired], labels[paired]
        ),
        paired=len(paired),
        along_trust=along_trust,
        notes=[note for note in result.notes if as_note(note).topic == "experts"],
    )


def _ranked(scores: Mapping[Any, Floats], labels: pd.Index) -> pd.DataFrame:
    ranks = {
        name: whole_numbers(rank_scores(each)[0] if len(each) else each)
        for name, each in scores.items()
    }
    return pd.DataFrame(ranks, index=labels)


def _against_dominance(oriented: Floats, scores: Floats, labels: pd.Index) -> pd.DataFrame:
    """Of objects listed best first, the pairs that no weights explain, the furthest apart first."""
    if not len(scores):
        return pd.DataFrame({"above": labels, "below": labels})
    coded = encode(oriented)
    kind = coded.inverse
    dominated_by = at_or_above(coded).T[np.ix_(kind, kind)] & (kind[:, None] != kind)
    above, below = np.nonzero(dominated_by & (scores[:, None] > scores))
    order = np.argsort(above - below, kind="stable")
    return pd.DataFrame({"above": labels[above[order]], "below": labels[below[order]]})
