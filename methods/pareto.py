from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

import workbench as wb


@dataclass(frozen=True, eq=False)
class ParetoDetails(wb.Details):
    layers: int = wb.detail("figure", "Number of layers")
    sizes: pd.Series = wb.detail("table", "Objects in each layer")
    layer: pd.Series = wb.detail("by_object", "Layer of each object")


@wb.method(
    "pareto",
    title="Pareto layers",
    name="Pareto layers",
    measures=False,
    ordinal_safe=True,
    quadratic=lambda problem, params: wb.kernels.dominance_cost(problem.p),
    suits="Few criteria and no agreed weights: it says only what holds under every weighting.",
    references=[
        wb.Reference(
            ["Goldberg, D. E."],
            1989,
            "Genetic Algorithms in Search, Optimization and Machine Learning",
            "Addison-Wesley",
            kind="book",
        )
    ],
)
def pareto(problem: wb.Problem) -> wb.Scored:
    """Slice the objects into layers: the undominated ones, then those of the rest, and so on.

        score(i) = number of layers + 1 - layer of i

    One object dominates another when it is no worse on every criterion and better on at least one.
    Objects in one layer tie, and weights play no part.
    """
    layer = wb.kernels.pareto_layers(problem.coded)
    layers, notes = int(layer.max()), []
    if layers == 1:
        text = (
            f"Pareto layers cannot separate the {problem.n:,} objects: none is at least as good as"
            " another on every criterion and better on one, so all are in layer 1. That is common"
            " with many criteria."
        )
        notes.append(wb.Note(text, "ties"))
    return wb.Scored(layers + 1.0 - layer, partial(_details, problem, layer), notes)


def _details(problem: wb.Problem, layer: np.ndarray) -> ParetoDetails:
    sizes = np.bincount(layer)[1:]
    return ParetoDetails(
        layers=len(sizes),
        sizes=pd.Series(sizes, pd.RangeIndex(1, len(sizes) + 1, name="layer"), name="objects"),
        layer=pd.Series(layer, problem.objects, name="layer"),
    )
