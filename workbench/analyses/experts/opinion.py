"""What experts' scores and weights imply, and where they contradict each other and the data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.experts.ranking import (
    EXPERT,
    ExpertDetails,
    concordance,
    index_under,
    judged_objects,
)
from workbench.analyses.experts.weights import MARGIN, explained_share, weight_ranges
from workbench.arrays import Floats
from workbench.core.comparison import Comparison, whole_numbers
from workbench.kernels.codes import encode
from workbench.kernels.poset import at_or_above
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError

MOST_PAIRED = 2_000
TRUST_STEPS = np.arange(11) / 10


@dataclass(frozen=True, eq=False)
class ExpertOpinion:
    """A column is absent where the experts did not give what it needs.

    weights      criteria x stated, implied, reconciled; for an order, also lowest and highest
    ranks        all objects x stated, implied, reconciled: the rank under each set of weights
    judged       the judged objects ranked among themselves: experts, stated, implied, reconciled
    explained    R^2 of the experts' scores on the index of the implied weights
    violated     neighbours in the order that the implied weights reverse or tie: above, below, shortfall
    dominated    pairs where `above` is preferred though `below` dominates it, among `paired` objects
    along_trust  all objects x trust from 0 to 1: the rank, given both stated and implied weights
    """

    weights: pd.DataFrame
    ranks: pd.DataFrame
    judged: pd.DataFrame
    explained: float | None
    violated: pd.DataFrame
    dominated: pd.DataFrame
    paired: int
    along_trust: pd.DataFrame | None


def expert_opinion(result: Comparison) -> ExpertOpinion:
    """Analyse the opinion given as `compare(..., experts={...})`."""
    settings, problem = result.study.experts, result.problem
    if settings is None:
        raise StudyError(
            "The study has no experts. Give their scores, their order or their weights:"
            " --expert-score, --expert-column, --expert-order or --expert-weight; in Python,"
            " compare(..., experts={...})."
        )
    details = result.ranking(EXPERT).details
    assert isinstance(details, ExpertDetails)
    weights = details.weights.rename_axis("criterion")
    indices = {name: index_under(problem, column.to_numpy()) for name, column in weights.items()}
    places, scores, _ = judged_objects(result.table, result.rows, problem, settings)
    labels, scaled, evidence = (
        problem.objects[places],
        problem.scaled[places],
        problem.row_weights[places],
    )

    explained, along_trust, shortfall = None, None, np.full(max(len(places) - 1, 0), -np.inf)
    if "implied" in weights and settings.order:
        weights[["lowest", "highest"]] = weight_ranges(scaled, evidence)
        shortfall = np.diff(indices["implied"][places])
    elif "implied" in weights:
        explained = explained_share(indices["implied"][places], scores, evidence)
    if "stated" in weights and "implied" in weights and settings.form == "concordance":
        blends = {
            trust: concordance(indices["stated"], indices["implied"], trust)
            for trust in TRUST_STEPS
        }
        along_trust = _ranked(blends, problem.objects).rename_axis(columns="trust")
    pairs = pd.DataFrame(
        {"above": labels[:-1], "below": labels[1:], "shortfall": np.maximum(shortfall, 0)}
    )
    paired = np.unique(
        np.linspace(0, len(places) - 1, min(len(places), MOST_PAIRED)).round().astype(int)
    )
    return ExpertOpinion(
        weights=weights,
        ranks=_ranked(indices, problem.objects),
        judged=_ranked(
            {"experts": scores} | {name: each[places] for name, each in indices.items()}, labels
        ),
        explained=explained,
        violated=pairs[shortfall >= -MARGIN].reset_index(drop=True),
        dominated=_against_dominance(
            problem.oriented[places[paired]], scores[paired], labels[paired]
        ),
        paired=len(paired),
        along_trust=along_trust,
    )


def _ranked(scores: dict[str, Floats] | dict[float, Floats], labels: pd.Index) -> pd.DataFrame:
    ranks = {
        name: whole_numbers(rank_scores(each)[0] if len(each) else each)
        for name, each in scores.items()
    }
    return pd.DataFrame(ranks, index=labels)


def _against_dominance(oriented: Floats, scores: Floats, labels: pd.Index) -> pd.DataFrame:
    """For objects listed best first, the pairs that no weights can explain, those furthest apart
    first.
    """
    if not len(scores):
        return pd.DataFrame({"above": labels, "below": labels})
    coded = encode(oriented)
    kind = coded.inverse
    dominated_by = at_or_above(coded).T[np.ix_(kind, kind)] & (kind[:, None] != kind)
    above, below = np.nonzero(dominated_by & (scores[:, None] > scores))
    order = np.argsort(above - below, kind="stable")
    return pd.DataFrame({"above": labels[above[order]], "below": labels[below[order]]})
