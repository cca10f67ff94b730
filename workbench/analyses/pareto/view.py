"""Pareto layers, who dominates whom, and the trade-offs between criteria."""

import numpy as np
import pandas as pd

from workbench.analyses.pareto.dominance import hasse_diagram, layers, relatives
from workbench.analyses.pareto.trade_offs import biplot, most_opposed, two_criteria
from workbench.analyses.ranking.table import LISTED_CRITERIA, cells_by_object
from workbench.analyses.ranking.view import leading
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError
from workbench.messages.wording import count, listing
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import name_of, names, object_names, percent

charts = charts_of("pareto")

PLOTTED, FRONTS, ARROWS = 1_500, 3, 12
MEANING = (
    "One object dominates another when it is at least as good on every criterion and better on one."
    " Layer 1 holds the objects that nothing dominates, layer 2 those that only layer 1 does, and"
    " so on. The sizes of the weights play no part."
)


def report_views(result: Comparison, focus: object = None) -> list[View]:
    return pareto_views(result, focus) if result.problem.gaps is None else []


def pareto_views(
    result: Comparison, focus: object = None, between: tuple[str, str] | None = None
) -> list[View]:
    if result.problem.p < 2 and between is None:
        return [pareto_view(result, focus)]
    return [pareto_view(result, focus), trade_off_view(result, focus, between)]


def pareto_view(result: Comparison, focus: object = None) -> View:
    layer, n = layers(result), result.problem.n
    table = _described(result, layer, layer.index)
    front = table.index[: (layer == 1).sum()]
    blocks: list[Block] = [Text(MEANING, "aside"), *_left_out(result)]
    if len(front) == n:
        finding = f"Pareto layers cannot separate the objects: none of the {n:,} dominates another."
        return View("Pareto", finding, blocks)
    finding = (
        f"Of {n:,} objects in {int(layer.max()):,} layers, {len(front):,}"
        f" {'is' if len(front) == 1 else 'are'} dominated by no other:"
        f" {object_names(result, front)}."
    )
    chosen = focus if focus is not None and focus in layer.index else table.index[0]
    diagram, name = hasse_diagram(result, chosen), name_of(result, chosen)
    scope = "" if diagram.whole else f" Only the nearest neighbours of {name} are drawn."
    above, below = relatives(result, chosen)
    blocks += [
        Grid("Pareto layers", table, names=names(result)),
        Chart("Objects in each layer", lambda: charts.layer_sizes(layer)),
        Chart(
            "Hasse diagram",
            lambda: charts.hasse(diagram.graph, chosen),
            "A line runs from an object to one in a later layer that it dominates." + scope,
        ),
        Text(f"Dominating {name}: {count(len(above), 'object')}. Dominated by it: {len(below):,}."),
    ]
    relations = {f"Objects that dominate {name}": above, f"Objects that {name} dominates": below}
    for title, labels in relations.items():
        if len(labels):
            blocks.append(Grid(title, _described(result, layer, labels), names=names(result)))
    return View("Pareto", finding, blocks)


def trade_off_view(
    result: Comparison, focus: object = None, between: tuple[str, str] | None = None
) -> View:
    """Two criteria against each other, by default the most opposed; and a map of all criteria."""
    problem = result.problem
    pair = between or most_opposed(problem)
    if pair[0] == pair[1]:
        raise StudyError(f"A trade-off takes two criteria, not '{pair[0]}' twice.")
    points = two_criteria(problem, *pair)
    front = points.index[points["layer"] == 1]
    across, up = map(result.settled.label_of, pair)
    finding = (
        f"On {across} and {up} alone, {count(len(front), 'object')} cannot be bettered on one "
        f"without a loss on the other: {object_names(result, front)}."
    )
    step = -(-len(points) // PLOTTED)
    wanted = (points["layer"] <= FRONTS) & (points["layer"].rank(method="first") <= PLOTTED)
    drawn = points[wanted | (np.arange(len(points)) % step == 0) | (points.index == focus)]
    caption = f"The lines are the first {FRONTS} Pareto fronts of these two criteria."
    if len(drawn) < len(points):
        caption += f" Behind them, one object in {step} is drawn."
    axes = [problem.settings[problem.position(name)] for name in pair]
    title = f"{across} against {up}"
    blocks = [Chart(title, lambda: charts.trade_off(drawn, axes, FRONTS, focus), caption)]
    if problem.p > 2 and problem.n > 2:
        blocks.append(_biplot_chart(result, focus))
    return View("Trade-offs", finding, blocks)


def _biplot_chart(result: Comparison, focus: object) -> Chart:
    found, problem = biplot(result.problem), result.problem
    objects = found.objects.iloc[leading(result, PLOTTED, focus)]
    longest = found.criteria.pow(2).sum(axis=1).nlargest(ARROWS).index
    criteria = found.criteria.loc[longest].rename(index=names(result))
    caption = (
        "An object lies towards the criteria that it is good at, and criteria that point the same"
        f" way go together. The map holds {percent(sum(found.shares))} of their variation."
    )
    if len(objects) < problem.n:
        caption += f" Only the leading {len(objects):,} of {problem.n:,} objects are drawn."
    if problem.p > ARROWS:
        caption += f" Only the {ARROWS} longest of {problem.p} criteria are drawn."
    title = "Biplot of objects and criteria"
    return Chart(title, lambda: charts.biplot(objects, criteria, found.shares, focus), caption)


def _left_out(result: Comparison) -> list[Text]:
    """What has no part in the layers, and so could change them."""
    texts = []
    if len(result.unranked):
        unranked = object_names(result, result.unranked.index, 8)
        texts.append(f"Unranked, and so in no layer: {unranked}.")
    used = {each.name for each in result.prepared.readings.criteria}
    study = result.settled
    if idle := [study.label_of(each.name) for each in study.criteria if each.name not in used]:
        texts.append(f"Left out for having weight 0: {listing(idle, 8, quote=False)}.")
    return [Text(text, "warning") for text in texts]


def _described(result: Comparison, layer: pd.Series, labels: pd.Index) -> pd.DataFrame:
    heading = "Rank" if result.official else "Consensus rank"
    places = pd.DataFrame(
        {"Layer": layer.loc[labels], heading: result.consensus["rank"].loc[labels]}
    )
    places = places.sort_values(list(places), kind="stable")
    criteria = result.problem.criteria[:LISTED_CRITERIA]
    cells = [result.table.column(name).loc[places.index] for name in criteria]
    if len(filled := cells_by_object(result.filled, names(result))):
        places["Filled"] = filled.reindex(places.index).fillna("")
    return pd.concat([places, *cells], axis=1).rename_axis("Object")
