"""The ranking, with the charts that show how the methods and the criteria place the leaders."""

import numpy as np
import pandas as pd

from workbench.analyses.ranking.finding import ranking_finding
from workbench.analyses.ranking.table import ranking_grid
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.wording import count
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of, forms
from workbench.views.phrases import names

charts = charts_of("ranking")

CHARTED = 20
PROFILED, PROFILED_CRITERIA = 5, 12
TIES = " A shared rank is drawn at the one of its places that is nearest to the object's own rank."


def ranking_view(
    result: Comparison,
    focus: object = None,
    *,
    scores: bool = False,
    with_criteria: bool = False,
    group: str | None = None,
) -> View:
    """`group` shows one group of a grouped result, even one that could not be ranked."""
    if group is not None:
        if group not in result.groups:
            return _unranked_group_view(result, group)
        result = result.groups[group]
    blocks: list[Block] = [ranking_grid(result, scores=scores, with_criteria=with_criteria)]
    if not result.groups and not result.ranking().ties_all:
        shown = leading(result, CHARTED, focus)
        if result.official:
            blocks.append(_score_chart(result, shown, focus))
        blocks += _method_charts(result, shown, focus)
        if result.problem.p > 1:
            blocks.append(_profile_chart(result, focus))
    return View("Ranking", ranking_finding(result, focus), blocks)


def leading(result: Comparison, most: int, focus: object = None) -> np.ndarray:
    """The positions of the first `most` objects, then of `focus` if it is not among them."""
    first = np.argsort(result.ranking().ranks, kind="stable")[:most]
    if focus is None:
        return first
    chosen = result.problem.objects.get_indexer([focus])
    return np.asarray(pd.unique(np.append(first, chosen[chosen >= 0])))


def _unranked_group_view(result: Comparison, group: str) -> View:
    members = result.table.frame.index[result.selection.groups[group].kept]
    table = result.unranked[members].to_frame("Why unranked").rename_axis("Object")
    finding = (
        f"Nothing is ranked in {group}: that takes two objects with values that differ. "
        f"It has {count(len(members), 'object')}."
    )
    return View("Ranking", finding, [Grid("Ranking", table)])


def _scope(result: Comparison) -> str:
    return f"The top {CHARTED} of {result.problem.n:,}. " if result.problem.n > CHARTED else ""


def _score_chart(result: Comparison, shown: np.ndarray, focus: object) -> Chart:
    scores = pd.Series(result.ranking().scores[shown], result.problem.objects[shown])
    title = f"Score ({result.name_of(CONSENSUS)})"
    return Chart(
        "Scores",
        lambda: forms.bars(scores, title, focus, ".4~r" if scores.max() > 10 else ".3~r"),
        _scope(result) + "Higher is better.",
    )


def _method_charts(result: Comparison, shown: np.ndarray, focus: object) -> list[Chart]:
    others = [
        each
        for key, each in result.rankings.items()
        if key != result.official and not each.ties_all
    ]
    if not others:
        return []
    own, objects = result.ranking().ranks[shown], result.problem.objects[shown]
    main = result.name_of(CONSENSUS)
    places = {
        result.name_of(each.key): np.clip(own, each.ranks[shown], each.last_places[shown])
        for each in others
    }
    ranks = pd.DataFrame(places | {main: own}, index=objects)
    ties = TIES if any(each.shared[shown].any() for each in others) else ""
    across = Chart(
        "Ranks across the methods",
        lambda: charts.bump_chart(ranks, focus),
        f"{_scope(result)}Lines that cross are objects that the methods order differently.{ties}",
    )
    if result.official:
        return [across]
    spread = Chart(
        "Spread of each object's ranks",
        lambda: charts.rank_spread(ranks, result.spread.loc[objects], focus),
        f"{_scope(result)}A short band means that the voting methods agree about the object.{ties}",
    )
    return [spread, across]


def _profile_chart(result: Comparison, focus: object) -> Chart:
    problem = result.problem
    columns = np.sort(np.argsort(-problem.weights, kind="stable")[:PROFILED_CRITERIA])

    def build() -> object:
        shown = leading(result, PROFILED, focus)
        scaled = problem.scaled[np.ix_(shown, columns)]
        if problem.gaps is not None:
            scaled = np.where(problem.gaps[np.ix_(shown, columns)], np.nan, scaled)
        criteria = [result.settled.label_of(problem.criteria[j]) for j in columns]
        return charts.parallel(pd.DataFrame(scaled, problem.objects[shown], criteria), focus)

    caption = "Each line is an object, between the worst and the best value of each criterion."
    if problem.n > PROFILED:
        caption = f"The top {PROFILED} of {problem.n:,}. {caption}"
    if problem.p > PROFILED_CRITERIA:
        caption += f" Only the {PROFILED_CRITERIA} heaviest of {problem.p} criteria are drawn."
    return Chart("The leaders on each criterion", build, caption)


def notes_view(result: Comparison) -> View:
    blocks: list[Block] = [Text(note) for note in result.notes]
    for title, cells in (("Filled cells", result.filled), ("Clipped cells", result.clipped)):
        if len(cells):
            worded = cells.astype("str").replace({"criterion": names(result)})
            blocks.append(Grid(title, worded.rename(columns=str.capitalize)))
    if not result.notes:
        return View("Notes", "Nothing was assumed, left out or repaired.", blocks)
    finding = f"{count(len(result.notes), 'note')} on what was assumed, left out or repaired."
    return View("Notes", finding, blocks)
