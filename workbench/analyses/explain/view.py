"""Why an object ranks where it does, and why one ranks above another."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.explain.explanation import HeadToHead, NotAdmitted, Profile, explain
from workbench.analyses.explain.requirements import failed_requirements, in_words
from workbench.analyses.index.profile_view import profile_views as pillar_views
from workbench.analyses.robustness.wording import criterion_names, first_of, labels_of
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.core.registry import find_method
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View, distinct
from workbench.views.drawing import charts_of
from workbench.views.numbers import writer_for
from workbench.views.phrases import name_of, names

charts = charts_of("explain")

CHARTED = 30
NAMED_TRAITS = 3


def pair_to_explain(
    result: Comparison, focus: object = None, key: str = CONSENSUS
) -> tuple[Any, Any]:
    """The highlighted object and the winner; or else the winner and the runner-up."""
    objects = result.problem.objects
    winner, second = objects[np.argsort(result.ranking(key).ranks, kind="stable")[:2]]
    return (focus, winner) if focus in objects and focus != winner else (winner, second)


def report_views(result: Comparison, focus: object = None) -> list[View]:
    """The highlighted object, or else the winner: its profile, and how it fares against another."""
    if focus in result.objects and failed_requirements(result, focus) is not None:
        return explain(result, focus).views()
    a, b = pair_to_explain(result, focus)
    return [*explain(result, a).views(), head_to_head_view(explain(result, a, b))]


def not_admitted_view(found: NotAdmitted) -> View:
    result, requirements = found.comparison, found.requirements
    reasons = []
    for text in found.failed:
        met, values = requirements.loc[[text]].iloc[0]
        words = f"“{in_words(text, result.settled)}”"
        reason = f"a gap leaves {words} unknown" if pd.isna(met) else f"it does not meet {words}"
        reasons.append(f"{reason} ({values})" if values else reason)
    table = pd.DataFrame({"Met": requirements["met"], "Its values": requirements["values"]})
    worded = {text: in_words(text, result.settled) for text in requirements.index}
    return View(
        f"Why {name_of(result, found.label)} has no rank",
        f"{name_of(result, found.label, opening=True)} has no rank: {'; '.join(reasons)}.",
        [Grid("Requirements", table.rename_axis("Requirement"), missing="unknown", names=worded)],
    )


def profile_views(found: Profile) -> list[View]:
    """The profile by criterion and, where the criteria form pillars, down their tree."""
    return [profile_view(found), *pillar_views(found.comparison, found.label)]


def profile_view(found: Profile) -> View:
    result, words = found.comparison, names(found.comparison)
    known = found.criteria.dropna(subset="standing")
    shown = known.drop(known.index[CHARTED // 2 : -CHARTED // 2])
    shown.index = labels_of(result, shown.index, unit=True)
    scope = first_of(len(shown), len(known), "strongest and weakest criteria")
    columns = {"value": "Value", "rank": "Rank", "standing": "Beats", "weight": "Weight"}
    table = found.criteria.rename(columns=columns).rename_axis("Criterion")
    meaning = "A strength is in the best third of the objects, and a weakness in the worst third."
    title = "Strengths and weaknesses"
    blocks: list[Block] = [
        Text(_dominance(found)),
        Chart(title, lambda: charts.standings(shown), f"{scope}Its value stands beside each bar."),
        Grid(title, table, meaning, ["Beats", "Weight"], names=criterion_names(result, unit=True)),
    ]
    ranks = found.ranks.drop(_repeated(result))
    if len(ranks) > 1:
        in_one_row = pd.DataFrame({key: ranks[[key]].array for key in ranks.index})
        blocks.append(Grid("Rank under each method", in_one_row, names=words))
    if len(found.contributions.columns):
        caption = (
            "What each criterion adds to its score beyond the average object's, where a method is a"
            " sum."
        )
        terms = found.contributions.rename_axis("Criterion")
        blocks.append(Grid("Contributions to its score", terms, caption, names=words))
    return View(f"Profile of {name_of(result, found.label)}", _profile_finding(found), blocks)


def _profile_finding(found: Profile) -> str:
    result, rank = found.comparison, found.ranks[CONSENSUS]
    place = f"joint {nth(rank)}" if (result.ranking().ranks == rank).sum() > 1 else nth(rank)
    finding = f"{name_of(result, found.label, opening=True)} is {place} of {result.problem.n:,}"
    finding += f"{_official_scores(result, found.label)}."
    if not found.strengths and not found.weaknesses:
        return f"{finding} It is middling on every criterion."
    if found.strengths:
        finding += f" In its favour: {_traits(result, found.strengths, good=True)}."
    if found.weaknesses:
        finding += f" Against it: {_traits(result, found.weaknesses, good=False)}."
    return finding


def _official_scores(result: Comparison, *labels: object) -> str:
    """The objects' own scores, where one method decides."""
    if not result.official:
        return ""
    scores = [float(result.ranking().scores[result.position(label)]) for label in labels]
    texts = list(map(writer_for(result.consensus["score"]), scores))
    if len(set(texts)) < len(set(scores)):  # a close result needs more digits
        texts = [f"{score:,.8g}" for score in scores]
    return f", scoring {' to '.join(texts)} under {result.name_of(result.official)}"


def _traits(result: Comparison, criteria: list[str], good: bool) -> str:
    """Words that fit each criterion's direction: a low murder rate is a strength."""
    settings = {each.name: each for each in result.problem.settings}
    words = []
    for name in criteria:
        criterion, label = settings[name], result.settled.label_of(name)
        if criterion.levels:
            words.append(f"{'good' if good else 'poor'} {label}")
        elif criterion.target is not None:
            words.append(f"{label} {'near' if good else 'far from'} its target")
        else:
            words.append(f"{'low' if good == (criterion.direction == 'min') else 'high'} {label}")
    return listing(words, NAMED_TRAITS, quote=False)


def _dominance(found: Profile) -> str:
    if len(found.dominators):
        others = name_of(found.comparison, *found.dominators)
        above = f"It is dominated by {others}: nowhere worse, and somewhere better."
    else:
        above = "No object dominates it: none is as good on every criterion and better on one."
    below = count(len(found.dominated), "object") if len(found.dominated) else "none"
    return f"{above} It dominates {below}."


def head_to_head_view(found: HeadToHead) -> View:
    result = found.comparison
    pair = name_of(result, found.a), name_of(result, found.b)
    criteria = _duel_table(found.criteria.rename_axis("Criterion"), pair, "Better", "weight")
    words = criterion_names(result, unit=True)
    blocks: list[Block] = [
        Grid("Criterion by criterion", criteria, percent=["Weight"], names=words)
    ]
    if len(found.contributions.columns):
        blocks += _difference(found, pair)
    rankings = found.rankings.drop(_repeated(result)).rename_axis("Ranking")
    if len(rankings) > 1:
        table = _duel_table(rankings, pair, "Prefers", "votes")
        blocks.append(Grid("Which methods prefer whom", table, names=names(result)))
    title = f"{name_of(result, found.a, opening=True)} against {pair[1]}"
    return View(title, _duel_finding(found), blocks)


def _duel_table(
    frame: pd.DataFrame, pair: tuple[str, str], verdict: str, last: str
) -> pd.DataFrame:
    winners = frame["lead"].map({1: pair[0], -1: pair[1], 0: "tie"})
    # The fixed headers come first, so that an object of the same name is the one to get a number.
    _, verdict, last_header, a, b = distinct([frame.index.name, verdict, last.capitalize(), *pair])
    return pd.DataFrame({a: frame["a"], b: frame["b"], verdict: winners, last_header: frame[last]})


def _difference(found: HeadToHead, pair: tuple[str, str]) -> list[Block]:
    result, terms = found.comparison, found.contributions
    # The one to draw: the official method, or else one that follows the user's weights.
    key = max(
        terms.columns, key=lambda key: (key == result.official, find_method(key).uses_weights)
    )
    largest = terms[key][terms[key].abs().nlargest(CHARTED).index].sort_values(ascending=False)
    largest.index = labels_of(result, largest.index)
    total = terms.sum().to_frame("Difference in score").T
    table = pd.concat([terms, total]).rename_axis("Criterion")
    title = "What makes the difference"
    meaning = f"These are exact: they add up to the score of {pair[0]} less that of {pair[1]}."
    scope = first_of(CHARTED, len(terms), "largest")
    return [
        Chart(
            title,
            lambda: charts.contributions(largest, pair),
            f"Under {result.name_of(key)}. {scope}{meaning}",
        ),
        Grid(title, table, "Only a method that is a sum has such parts.", names=names(result)),
    ]


def _duel_finding(found: HeadToHead) -> str:
    result, lead = found.comparison, found.rankings["lead"][CONSENSUS]
    way = lead or 1
    ahead, behind = (found.a, found.b)[::way]
    high, low = sorted(found.rankings.loc[CONSENSUS, ["a", "b"]])
    first, second = name_of(result, ahead, opening=True), name_of(result, behind)
    if lead:
        finding = f"{first} ({nth(high)}) is above {second} ({nth(low)})"
    else:
        finding = f"{first} ties with {second} ({nth(high)})"
    finding += _official_scores(result, ahead, behind)
    voters = found.rankings[found.rankings["votes"]]
    if lead and len(voters) > 1:
        agreeing = (voters["lead"] == way).sum()
        finding += f", and is preferred by {agreeing} of the {len(voters)} voting methods"
    leads = found.criteria.sort_values("weight", ascending=False, kind="stable")["lead"]
    if not leads.any():
        return f"{finding}. They are level on every criterion."

    def named(criteria: Iterable[str]) -> str:
        return listing(labels_of(result, criteria), 4, quote=False) or "none"

    better, worse = named(leads.index[leads == way]), named(leads.index[leads == -way])
    return f"{finding}. It is better on {better}, and worse on {worse}."


def _repeated(result: Comparison) -> list[str]:
    """The consensus of one voter is that method, and is not shown beside it."""
    return [CONSENSUS] if result.official else []
