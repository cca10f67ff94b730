"""A ranking over time: scores, ranks, risers and fallers, and what accounts for a change."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.trends.movement import movement_since
from workbench.analyses.trends.movement_view import (
    movement_view,
    moves_chart,
    moves_finding,
    named,
    new_and_gone,
)
from workbench.analyses.trends.trends import Trends, trends
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.errors import NotApplicable
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View, distinct
from workbench.views.drawing import charts_of, forms

charts = charts_of("trends")
index_charts = charts_of("index")

MOST_LINES = 200
LEADERS = 8  # in the bump chart
MOVERS = 5  # at each end, whose change is explained
MOST_STACKED = 10  # criteria
UNCHANGED = 1e-12


def report_views(result: Comparison, focus: object = None) -> list[View]:
    views = trends_views(trends(result), focus) if len(result.periods) > 1 else []
    return [*views, *pinned_views(result, focus)]


def pinned_views(result: Comparison, focus: object = None) -> list[View]:
    """The movement since the ranking that the study has pinned, if it has one."""
    pinned = result.settled.model.pinned if result.settled.model else None
    if pinned is None or result.groups:
        return []
    moved = movement_since(pinned, result)
    view = movement_view(moved, focus, f"Since the earlier ranking of {pinned.title}")
    warnings = [Text(note, "warning") for note in moved.notes]
    return [replace(view, blocks=[*warnings, *view.blocks])]


def trends_views(found: Trends, focus: object = None) -> list[View]:
    focus = focus if focus in found.ranks.index else None
    views = [_overview(found, focus), _risers_and_fallers(found, focus)]
    if found.measures and (found.gains.abs() > UNCHANGED).any():
        views.append(_causes(found, focus))
    return views


def _overview(found: Trends, focus: object) -> View:
    result = found.comparison
    order = found.ranks.sort_values(found.until, kind="stable").index.rename("Object")
    ranks = found.ranks.loc[order].rename_axis(index="Object", columns=None)
    scores = found.scores.loc[order].rename_axis(index="Object", columns=None)
    ranked = order[ranks.notna().any(axis=1)]
    blocks: list[Block] = []
    if found.measures:
        blocks += [
            _score_chart(found, scores.loc[ranked], focus),
            Grid("Scores over time", scores, "All periods share one scale."),
        ]
    else:
        blocks.append(Text(_why_no_scores(found), "aside"))
    shown = ranked[(np.arange(len(ranked)) < LEADERS) | (ranked == focus)]
    scope = f"The top {LEADERS} of {found.until}. " if len(shown) < len(ranked) else ""
    blocks += [
        Chart(
            "Ranks over time",
            lambda: charts.bump_chart(ranks.loc[shown].astype(float), focus),
            scope + "Lines cross where one object overtakes another.",
        ),
        Grid("Ranks over time", ranks, "Ranks hold within a period.", ranks=list(ranks.columns)),
    ]
    title = "Trends"
    if found.ranking not in (CONSENSUS, result.official):
        title += f": {result.name_of(found.ranking)}"
    return View(title, _finding(found, focus), blocks)


def _score_chart(found: Trends, scores: pd.DataFrame, focus: object) -> Chart:
    gains = found.gains.index
    chosen = [scores.index[0], *gains[:2], *gains[-2:], focus]
    few = len(scores) <= LEADERS
    labelled = list(scores.index[few | scores.index.isin(chosen)])
    every = -(-len(scores) // MOST_LINES)
    shown = scores[(np.arange(len(scores)) % every == 0) | scores.index.isin(labelled)]
    caption = "All periods share one scale, so a line that climbs is a real gain."
    if not few:
        caption += " The leader, and those that gained most and least, are named."
    if every > 1:
        caption += f" {len(shown)} of {len(scores):,} objects are drawn."
    title = f"Score ({found.comparison.name_of(found.ranking)})"
    return Chart(
        "Scores over time", lambda: charts.score_lines(shown, labelled, title, focus), caption
    )


def _why_no_scores(found: Trends) -> str:
    result = found.comparison
    text = (
        f"{result.name_of(found.ranking)} only compares the objects of one period with each other,"
        " so its scores say nothing about change, and ranks are shown alone."
    )
    measuring = [
        result.name_of(key)
        for key, each in result.rankings.items()
        if each.kind == "method" and result.measures(key)
    ]
    if measuring:
        text += f" These rankings have scores to follow: {listing(measuring, quote=False)}."
    return text


def _finding(found: Trends, focus: object) -> str:
    first, last = (
        found.ranks.index[found.ranks[name].eq(1).fillna(False)]
        for name in (found.since, found.until)
    )
    if first.equals(last):
        finding = f"{named(last, opening=True)} came first in both {found.since} and {found.until}."
    else:
        finding = (
            f"{named(last, opening=True)} came first in {found.until}, and {named(first)} in"
            f" {found.since}."
        )
    gains = found.gains
    if found.measures and len(gains):
        higher, lower = (gains > UNCHANGED).sum(), (gains < -UNCHANGED).sum()
        finding += (
            f" Of {count(len(gains), 'object')}, the score rose for {higher:,} and fell for"
            f" {lower:,}."
        )
    if focus in gains.index:
        before, after = found.ranks.loc[focus, [found.since, found.until]]
        finding += f" {named(pd.Index([focus]), True)} went from {nth(before)} to {nth(after)}."
    return finding


def _risers_and_fallers(found: Trends, focus: object) -> View:
    moved = found.movement
    ranks = moved.ranks.sort_values("change", ascending=False, kind="stable")
    since, until = f"Rank {found.since}", f"Rank {found.until}"
    table = pd.DataFrame({since: ranks["before"], until: ranks["after"], "Change": ranks["change"]})
    caption = "A positive change is a rise."
    if len(moved.new) or len(moved.gone):
        table["Like for like"] = ranks["like_for_like"]
        caption += " Like for like counts only the objects that are ranked both times."
    if found.measures:
        table["Change of score"] = found.gains
    blocks = moves_chart(moved, focus)
    if len(table):
        grid = Grid("The largest moves", table.rename_axis("Object"), caption, ranks=[since, until])
        blocks.append(grid)
    finding = moves_finding(moved, f"From {found.since} to {found.until}")
    return View("Risers and fallers", finding, [*blocks, *new_and_gone(moved)])


def _causes(found: Trends, focus: object) -> View:
    title, gains = "What accounts for the change", found.gains
    subject = focus if focus in gains.index else gains.abs().idxmax()
    movers = gains.index[gains.index.isin([*gains.index[:MOVERS], *gains.index[-MOVERS:], subject])]
    try:
        causes = found.causes(*movers)
    except NotApplicable as error:
        return View(title, error.text)
    causes.columns = distinct(found.comparison.settled.label_of(name) for name in causes.columns)
    own = causes.loc[subject].sort_values(key=abs, ascending=False, kind="stable")
    name = named(pd.Index([subject]))
    caption = "Each criterion's part of the change of score. The parts add up to the change."
    if len(movers) < len(gains):
        caption = f"The {len(movers)} objects that gained most or least. {caption}"
    if len(own) <= MOST_STACKED:
        chart = Chart(
            title, lambda: index_charts.stacked(causes, "Change of score", focus), caption
        )
    else:
        chart = Chart(
            title,
            lambda: forms.bars(own.head(MOST_STACKED), "Change of score"),
            f"For {name}: the {MOST_STACKED} of {len(own):,} criteria that changed its score most.",
        )
    table = pd.concat([gains[movers].rename("Change of score"), causes], axis=1)
    finding = _causes_in_words(found, name, own)
    return View(title, finding, [chart, Grid(title, table.rename_axis("Object"), caption)])


def _causes_in_words(found: Trends, name: str, parts: pd.Series) -> str:
    """`parts` are one object's, the largest first."""
    span = f"from {found.since} to {found.until}"
    named_parts = [
        f"{label} ({part:+.3g})" for label, part in parts.items() if abs(part) > UNCHANGED
    ]
    if not named_parts:
        return f"The score of {name} did not change {span}."
    causes = listing(named_parts, 3, quote=False)
    return f"The score of {name} changed by {parts.sum():+.3g} {span}, through {causes}."
