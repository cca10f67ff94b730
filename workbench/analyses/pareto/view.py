"""Pareto layers, and who dominates whom."""

import pandas as pd

from workbench.analyses.pareto.dominance import hasse_diagram, layers, relatives
from workbench.analyses.ranking.view import filled_criteria
from workbench.core.comparison import Comparison
from workbench.messages.wording import count
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import object_names

charts = charts_of("pareto")

MEANING = (
    "One object dominates another when it is at least as good on every criterion and better on one."
    " Layer 1 holds the objects that nothing dominates, layer 2 those that only layer 1 does, and"
    " so on. Weights play no part."
)


def pareto_view(result: Comparison, focus: object = None) -> View:
    layer, n = layers(result), result.problem.n
    table = _described(result, layer, layer.index)
    front = table.index[: (layer == 1).sum()]
    if len(front) == n:
        finding = (
            f"Pareto slicing cannot separate the objects: none of the {n:,} dominates another."
        )
        return View("Pareto", finding, [Text(MEANING, "aside")])
    finding = (
        f"Of {n:,} objects in {int(layer.max()):,} layers, {len(front):,}"
        f" {'is' if len(front) == 1 else 'are'} dominated by no other:"
        f" {object_names(result, front)}."
    )
    chosen = focus if focus is not None and focus in layer.index else table.index[0]
    diagram = hasse_diagram(result, chosen)
    name = object_names(result, pd.Index([chosen]))
    scope = "" if diagram.whole else f" Only the nearest neighbours of {name} are drawn."
    above, below = relatives(result, chosen)
    blocks: list[Block] = [
        Text(MEANING, "aside"),
        Grid("Pareto layers", table),
        Chart("Objects in each layer", lambda: charts.layer_sizes(layer)),
        Chart(
            "Hasse diagram",
            lambda: charts.hasse(diagram.graph, chosen),
            "A line runs from an object to one that it dominates, on its right." + scope,
        ),
        Text(f"Dominating {name}: {count(len(above), 'object')}. Dominated by it: {len(below):,}."),
    ]
    for title, labels in (
        (f"Objects that dominate {name}", above),
        (f"Objects that {name} dominates", below),
    ):
        if len(labels):
            blocks.append(Grid(title, _described(result, layer, labels)))
    return View("Pareto", finding, blocks)


def _described(result: Comparison, layer: pd.Series, labels: pd.Index) -> pd.DataFrame:
    places = pd.DataFrame(
        {"Layer": layer.loc[labels], "Consensus rank": result.consensus["rank"].loc[labels]}
    )
    places = places.sort_values(list(places), kind="stable")
    cells = [result.table.column(name).loc[places.index] for name in result.problem.criteria[:30]]
    if len(filled := filled_criteria(result.filled)):
        places["Filled"] = filled.reindex(places.index).fillna("")
    return pd.concat([places, *cells], axis=1).rename_axis("Object")
