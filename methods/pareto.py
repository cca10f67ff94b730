from dataclasses import dataclass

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
        "Goldberg (1989), Genetic Algorithms in Search, Optimization and Machine Learning."
    ],
)
def pareto(problem: wb.Problem) -> wb.Scored:
    """Slice the objects into layers: the undominated ones, then those of the rest, and so on.

        score(i) = number of layers + 1 - layer of i

    One object dominates another when it is no worse on every criterion and better on at least one.
    Objects in one layer tie, and weights play no part.
    """
    layer = wb.kernels.pareto_layers(problem.coded)
    sizes = np.bincount(layer)[1:]
    details = ParetoDetails(
        layers=len(sizes),
        sizes=pd.Series(
            sizes, index=pd.RangeIndex(1, len(sizes) + 1, name="layer"), name="objects"
        ),
        layer=pd.Series(layer, index=problem.objects, name="layer"),
    )
    notes = [
        f"Pareto slicing cannot separate the {problem.n:,} objects: none is at least as good as"
        " another on every criterion and better on one, so all are in layer 1. That is common with"
        " many criteria."
    ]
    return wb.Scored(len(sizes) + 1.0 - layer, details, notes if len(sizes) == 1 else ())
