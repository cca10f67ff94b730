"""What each object has on each criterion, and the points that this earns it."""

from contextlib import suppress

import numpy as np
import pandas as pd

from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.core.registry import find_method
from workbench.messages.errors import NotApplicable
from workbench.views.blocks import Block, Grid, View, distinct
from workbench.views.numbers import decimals


def values_view(result: Comparison) -> View:
    study, names = result.settled, [each.name for each in result.settled.criteria]
    order = np.argsort(result.column(CONSENSUS, "ranks"), kind="stable")
    values = pd.DataFrame({name: result.table.column(name) for name in names})
    values = values.iloc[result.kept[order]].rename_axis("Object")
    words = {name: study.label_of(name, unit=True) for name in names}
    blocks: list[Block] = [Grid("Values", values, missing="missing", names=words)]
    finding = "These are the values before any filling or treatment, the best object first."
    if not result.groups and (points := points_of(result)) is not None:
        table = pd.DataFrame(points, result.problem.objects, result.problem.criteria)
        table[distinct([*table, "Score"])[-1]] = result.ranking().scores
        table = table.iloc[np.argsort(result.ranking().ranks, kind="stable")]
        words = {name: study.label_of(name) for name in names}
        blocks.append(
            Grid(
                "Points", table.rename_axis("Object"), names=words, decimals=point_decimals(points)
            )
        )
        finding += " Each earns points, which add up to the score."
    return View("Values", finding, blocks)


def points_of(result: Comparison, key: str = CONSENSUS) -> np.ndarray | None:
    """Each criterion's part of each object's score, if the score is just their sum."""
    if not result.measures(key):
        return None
    ranking = result.ranking(result.official or key) if key == CONSENSUS else result.ranking(key)
    if ranking.kind != "method":
        return None
    method = find_method(ranking.key)
    with suppress(NotApplicable):
        params = method.settle(result.settled.methods.params.get(ranking.key, {}))
        terms = method.terms(result.problem, params)
        if np.allclose(terms.sum(axis=1), ranking.scores, rtol=1e-9, atol=1e-12):
            return terms
    return None


def point_decimals(points: np.ndarray) -> int:
    """Points are written to the precision of the scores that they add up to."""
    return decimals(pd.Series(points.sum(axis=1)))
