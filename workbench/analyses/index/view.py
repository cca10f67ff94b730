"""The pillars of an index: their scores and ranks, and what makes up each object's score."""

import numpy as np
import pandas as pd

from workbench.analyses.index.coherence import can_be_audited, coherence
from workbench.analyses.index.coherence_view import coherence_view
from workbench.analyses.index.pillars import has_pillars
from workbench.analyses.index.removal import removal_seconds
from workbench.analyses.index.tree import Node, index_tree, title_of
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison, whole_numbers
from workbench.messages.wording import listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View, distinct
from workbench.views.drawing import charts_of
from workbench.views.phrases import name_of, object_names

charts = charts_of("index")

CHARTED = 25
MOST_PARTS = 10  # colours in one bar that a reader can tell apart
LEADS_NAMED = 4
QUICK = 3  # seconds that a report may spend on leaving out each member


def report_views(result: Comparison, focus: object = None) -> list[View]:
    if not has_pillars(result):
        return []
    views = [pillars_view(result, focus)]
    if can_be_audited(result):
        quick = removal_seconds(result) <= QUICK
        views.append(coherence_view(coherence(result, removal=quick)))
    return views


def pillars_view(result: Comparison, focus: object = None) -> View:
    top = index_tree(result)
    order = np.argsort(top.ranks, kind="stable")
    groups = [top, *top.groups]
    scores = pd.DataFrame(
        np.array([group.scores[order] for group in groups]).T,
        index=result.problem.objects[order].rename("Object"),
        columns=distinct(title_of(result.settled, group.name, opening=True) for group in groups),
    )
    places = [whole_numbers(group.ranks[order]) for group in groups]
    ranks = pd.DataFrame(dict(zip(scores.columns, places, strict=True)), index=scores.index)
    blocks: list[Block] = [
        *_stacks(result, top, order, focus),
        Grid("Ranks by pillar", ranks, "1 is the best.", ranks=list(ranks.columns)),
        Grid("Scores by pillar", scores, "Each is the weighted mean of its scaled members."),
    ]
    if not np.array_equal(top.ranks, result.ranking().ranks):
        text = (
            "These are the parts of the composite index, whose order differs from the main"
            " ranking's. Make it the official ranking to publish them together."
        )
        blocks.insert(0, Text(text, "aside"))
    return View("Pillars", _finding(result, top, focus), blocks)


def _stacks(result: Comparison, top: Node, order: Integers, focus: object) -> list[Chart]:
    """The index divided among its members and, if they are few enough to show, among theirs."""
    objects = result.problem.objects
    chosen = (np.arange(len(order)) < CHARTED) | (objects[order] == focus)
    shown = order[chosen]
    scope = f"The top {CHARTED} of {len(order):,}. " if not chosen.all() else ""
    first = dict(zip(top.members, top.split(top.scores), strict=True))
    second: dict[Node, Floats] = {}
    for node, part in first.items():
        second |= zip(node.members, node.split(part), strict=True) if node.members else {node: part}

    def stack(title: str, parts: dict[Node, Floats], divided: list[Node]) -> Chart:
        table = _few_parts(result, parts).iloc[shown]
        meaning = (
            "Each part is a member's score times its weight, so the parts add up to the index."
        )
        if any(node.geometric for node in divided):
            meaning = (
                "A geometric mean is no sum, so each score is divided in proportion to its members'"
                " scores times their weights."
            )
        return Chart(title, lambda: charts.stacked(table, "Score", focus), scope + meaning)

    stacks = [stack("What makes up each score", first, [top])]
    if len(first) < len(second) <= MOST_PARTS:
        stacks.append(
            stack("What makes up each score, one level down", second, [top, *top.members])
        )
    return stacks


def _few_parts(result: Comparison, parts: dict[Node, Floats]) -> pd.DataFrame:
    """Objects x parts. Past MOST_PARTS, the lightest are added together."""
    names = distinct(title_of(result.settled, node.name) for node in parts)
    table = pd.DataFrame(dict(zip(names, parts.values(), strict=True)), result.problem.objects)
    if len(parts) <= MOST_PARTS:
        return table
    weights = pd.Series([node.weight for node in parts], names)
    light = weights.index.difference(weights.nlargest(MOST_PARTS - 1).index)
    rest = table[light].sum(axis=1).rename(f"{len(light)} others")
    return pd.concat([table.drop(columns=light), rest], axis=1)


def _finding(result: Comparison, top: Node, focus: object) -> str:
    objects = result.problem.objects
    main = [member for member in top.members if member.members] or [top]
    led: dict[str, list[str]] = {}
    for group in main[:LEADS_NAMED]:
        led.setdefault(_lead(result, group), []).append(title_of(result.settled, group.name))
    leads = [f"{listing(titles, LEADS_NAMED, False)}, {lead}" for lead, titles in led.items()]
    finding = f"On {'; on '.join(leads)}."
    own = objects.get_loc(focus) if focus in objects else int(np.argmax(top.scores))
    lowest = [group for group in top.groups if not any(each.members for each in group.members)]
    places = pd.Series([group.ranks[own] for group in lowest]).dropna()
    if places.nunique() < 2:
        return finding
    best, worst = (
        f"{title_of(result.settled, lowest[at].name)} ({nth(places[at])})"
        for at in (places.idxmin(), places.idxmax())
    )
    name = name_of(result, objects[own], opening=True)
    place = nth(top.ranks[own])
    return f"{finding} {name} is {place} on the index, strongest on {best} and weakest on {worst}."


def _lead(result: Comparison, group: Node) -> str:
    leaders = result.problem.objects[group.ranks == 1]
    if len(leaders) == result.problem.n:
        return "all tie"
    return f"{object_names(result, leaders, 2)} {'leads' if len(leaders) == 1 else 'lead'}"
