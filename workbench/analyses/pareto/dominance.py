"""The dominance order: Pareto layers, an object's relatives, and the Hasse diagram."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench import kernels
from workbench.core.comparison import Comparison
from workbench.messages.errors import NotApplicable, StudyError
from workbench.pipeline.long_work import refuse_many_pairs

MOST_NODES = 60
NEAREST = 12


@dataclass(frozen=True, eq=False)
class HasseDiagram:
    """A networkx graph with an edge from each object to those just below it.

    Identical objects share a node, whose attributes are their `labels` and the `column` to draw it
    in. `whole` is false when the graph is only one object's neighbourhood.
    """

    graph: Any
    whole: bool


def check_dominance_applies(result: Comparison, who: str, lanes: int = 1) -> None:
    if result.problem.gaps is not None:
        raise NotApplicable(
            "Dominance needs a value in every cell, and some objects have gaps.",
            settings=["objects.gaps"],
        )
    cost = kernels.dominance_cost(result.problem.p, lanes)
    try:
        refuse_many_pairs(
            who, result.problem.coded.size, cost, result.settled, "Rank fewer objects"
        )
    except StudyError as error:
        raise NotApplicable(error.text, settings=error.settings) from None


def layers(result: Comparison) -> pd.Series:
    """Each ranked object's Pareto layer, 1 for those that nothing dominates."""
    check_dominance_applies(result, "the Pareto layers")
    return pd.Series(
        kernels.pareto_layers(result.problem.coded), index=result.problem.objects, name="layer"
    )


def relatives(result: Comparison, label: object) -> tuple[pd.Index, pd.Index]:
    """The objects that dominate `label`, and those that it dominates."""
    problem, place = result.problem, result.position(label)
    masks = kernels.dominators(problem.oriented, place), kernels.dominated(problem.oriented, place)
    return problem.objects[masks[0]], problem.objects[masks[1]]


def hasse_diagram(result: Comparison, centre: object) -> HasseDiagram:
    """The whole order if it is small enough to read, else the neighbourhood of `centre`."""
    import networkx as nx

    problem, place = result.problem, result.position(centre)
    kind = problem.coded.inverse
    nodes = np.unique(kind, return_index=True)[1]
    whole = len(nodes) <= MOST_NODES
    if not whole:
        # Whatever lies between an object and the centre is nearer to it, so the edges drawn are
        # true covers.
        height = problem.ranks.sum(axis=1)
        nodes = nodes[np.argsort(np.abs(height[nodes] - height[place]), kind="stable")]
        sides = (
            kernels.dominators(problem.oriented, place),
            kernels.dominated(problem.oriented, place),
        )
        nodes = np.concatenate([[place], *(nodes[side[nodes]][:NEAREST] for side in sides)])
    values = problem.oriented[nodes]
    order = nx.DiGraph()
    order.add_nodes_from(range(len(nodes)))
    order.add_edges_from(
        (i, int(m)) for i in range(len(nodes)) for m in np.flatnonzero(kernels.dominated(values, i))
    )
    graph = nx.transitive_reduction(order)
    for column, generation in enumerate(nx.topological_generations(graph)):
        for node in generation:
            graph.nodes[node].update(
                column=column, labels=problem.objects[kind == kind[nodes[node]]]
            )
    if not whole:
        middle = graph.nodes[0]["column"]
        graph = graph.subgraph(
            node for node, column in graph.nodes(data="column") if abs(column - middle) <= 2
        )
    return HasseDiagram(graph, bool(whole))
