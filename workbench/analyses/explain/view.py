"""Why an object ranks where it does, and why one ranks above another."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.explain.explanation import HeadToHead, Profile, explain
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.core.registry import find_method
from workbench.messages.errors import PluginError
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View, distinct
from workbench.views.drawing import charts_of
from workbench.views.phrases import name_of

charts = charts_of("explain")

CHARTED = 30


def pair_to_explain(
    result: Comparison, focus: object = None, key: str = CONSENSUS
) -> tuple[Any, Any]:
    """The highlighted object and the winner; or else the winner and the runner-up."""
    objects = result.problem.objects
    winner, second = objects[np.argsort(result.ranking(key).ranks, kind="stable")[:2]]
    return (focus, winner) if focus in objects and focus != winner else (winner, second)


def report_views(result: Comparison, focus: object = None) -> list[View]:
    a, b = pair_to_explain(result, focus)
    try:
        return [
            profile_view(result, explain(result, a)),
            head_to_head_view(result, explain(result, a, b)),
        ]
    except PluginError as error:
        return [View("Explanation", f"This was not worked out. {error}")]


def profile_view(result: Comparison, found: Profile) -> View:
    name, criteria, n = name_of(result, found.label, opening=True), found.criteria, result.problem.n
    joint = "joint " * int((result.ranking().ranks == found.ranks[CONSENSUS]).sum() > 1)
    sides = {"strong": found.strengths, "weak": found.weaknesses}
    traits = [
        f"{side} on {listing(names, 3, quote=False)}" for side, names in sides.items() if names
    ]
    finding = f"{name} is {joint}{nth(found.ranks[CONSENSUS])} of {n:,}. It is "
    finding += (", and ".join(traits) or "middling on every criterion") + "."
    dominance = (
        f"It is dominated by {name_of(result, *found.dominators)}: nowhere worse, and somewhere"
        " better"
        if len(found.dominators)
        else "No object dominates it: none is as good on every criterion and better on one"
    )
    dominance += f". It dominates {count(len(found.dominated), 'object')}."
    columns = {"value": "Value", "rank": "Rank", "standing": "Beats", "weight": "Weight"}
    shown = (
        criteria
        if len(criteria) <= CHARTED
        else criteria.iloc[np.r_[: CHARTED // 2, -CHARTED // 2 : 0]]
    )
    meaning = "Strong is the best third of the objects on a criterion, and weak the worst third."
    title = "Strengths and weaknesses"
    blocks: list[Block] = [
        Text(dominance),
        Chart(
            title, lambda: charts.standings(shown), "Its value stands beside each bar. " + meaning
        ),
        Grid(
            title,
            criteria.rename(columns=columns).rename_axis("Criterion"),
            meaning,
            ["Beats", "Weight"],
        ),
        Grid(
            "Rank under each method",
            pd.DataFrame({key: found.ranks[[key]].array for key in found.ranks.index}),
        ),
    ]
    if len(found.contributions.columns):
        caption = (
            "What each criterion adds to its score beyond the average object's, where a method is a"
            " sum."
        )
        blocks.append(
            Grid(
                "Contributions to its score", found.contributions.rename_axis("Criterion"), caption
            )
        )
    return View(f"Profile of {name_of(result, found.label)}", finding, blocks)


def head_to_head_view(result: Comparison, found: HeadToHead) -> View:
    names = name_of(result, found.a), name_of(result, found.b)
    winners = {1: names[0], -1: names[1], 0: "tie"}

    def table(frame: pd.DataFrame, index: str, verdict: str, last: str) -> pd.DataFrame:
        columns = frame.assign(lead=frame["lead"].map(winners))[["a", "b", "lead", last]]
        headers = distinct([index, verdict, last.capitalize(), *names])
        return columns.set_axis([*headers[3:], *headers[1:3]], axis=1).rename_axis(index)

    criteria = table(found.criteria, "Criterion", "Better", "weight")
    blocks: list[Block] = [Grid("Criterion by criterion", criteria, percent=["Weight"])]
    terms = found.contributions
    if len(terms.columns):
        key = _plainest(terms)
        largest = (
            terms[key].loc[terms[key].abs().nlargest(CHARTED).index].sort_values(ascending=False)
        )
        total = pd.concat([terms, terms.sum().to_frame("Difference in score").T]).rename_axis(
            "Criterion"
        )
        meaning = (
            f"These are exact: they add up to the score of {names[0]} less that of {names[1]}."
        )
        scope = f"The {CHARTED} largest are drawn. " * (len(terms) > CHARTED)
        blocks += [
            Chart(
                "What makes the difference",
                lambda: charts.contributions(largest, names),
                f"Under {key}. {scope}{meaning}",
            ),
            Grid(
                "What makes the difference",
                total,
                meaning + " Only methods that are sums have them.",
            ),
        ]
    blocks.append(
        Grid("Which methods prefer whom", table(found.rankings, "Ranking", "Prefers", "votes"))
    )
    return View(
        f"{name_of(result, found.a, opening=True)} against {names[1]}",
        _duel_finding(result, found),
        blocks,
    )


def _plainest(terms: pd.DataFrame) -> str:
    """The additive method to draw: one that follows the user's weights, if there is one."""
    return max(terms.columns, key=lambda key: find_method(key).uses_weights)  # type: ignore[no-any-return]


def _duel_finding(result: Comparison, found: HeadToHead) -> str:
    lead = found.rankings["lead"][CONSENSUS]
    way = lead or 1
    ahead, behind = (found.a, found.b)[::way]
    high, low = sorted(found.rankings.loc[CONSENSUS, ["a", "b"]])
    first, second = name_of(result, ahead, opening=True), name_of(result, behind)
    finding = (
        f"{first} ({nth(high)}) is above {second} ({nth(low)})"
        if lead
        else f"{first} ties with {second} ({nth(high)})"
    )
    voters = found.rankings[found.rankings["votes"]]
    if lead and len(voters) > 1:
        finding += (
            f", and is preferred by {(voters['lead'] == way).sum()} of the {len(voters)} voting"
            " methods"
        )
    heaviest = found.criteria.sort_values("weight", ascending=False, kind="stable")
    sides = {
        "better": heaviest.index[heaviest["lead"] == way],
        "worse": heaviest.index[heaviest["lead"] == -way],
    }
    if not any(map(len, sides.values())):
        return finding + ". They are the same on every criterion."
    traits = [
        f"{side} on {listing(names, 4, quote=False) or 'none'}" for side, names in sides.items()
    ]
    return f"{finding}. It is {traits[0]}, and {traits[1]}."
