"""The experts' opinion: the weights, the ranking, and the contradictions."""

import pandas as pd

from workbench.analyses.experts.opinion import ExpertOpinion, expert_opinion
from workbench.analyses.experts.ranking import EXPERT
from workbench.analyses.experts.references_view import reference_views
from workbench.core.comparison import Comparison
from workbench.messages.wording import count, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import shifts
from workbench.views.phrases import object_names

CHARTED_CRITERIA, CHARTED_OBJECTS, LISTED_PAIRS = 30, 6, 200
_HEADINGS = {
    "experts": "Experts' rank",
    "stated": "By stated weights",
    "implied": "By implied weights",
}


def report_views(result: Comparison, focus: object = None) -> list[View]:
    return [
        *([experts_view(result, focus)] if result.study.experts else []),
        *reference_views(result, focus),
    ]


def experts_view(result: Comparison, focus: object = None) -> View:
    opinion = expert_opinion(result)
    if "reconciled" not in opinion.weights:
        finding = (
            "The experts' opinion gives no weights: it takes two or more judged objects, and a"
            " criterion that rises with the judgement."
        )
        return View("Experts", finding, _against_data(opinion))
    both = "stated" in opinion.weights and "implied" in opinion.weights
    ranks = opinion.ranks.drop(columns="reconciled") if both else opinion.ranks.iloc[:, :0]
    ranks = ranks.rename(columns=_HEADINGS)
    ranks.insert(0, "Index", result.ranking(EXPERT).scores)
    ranks.insert(0, "Rank", opinion.ranks["reconciled"])
    ranks["Consensus"] = result.ranking().ranks.astype(int)
    ranks = ranks.sort_values("Rank", kind="stable").rename_axis("Object")
    blocks = [
        *_weights(opinion, both),
        *_along_trust(result, opinion, focus),
        Grid(
            "The experts' ranking", ranks, "The index is the weighted sum of the scaled criteria."
        ),
        *_judged(result, opinion, both),
        *_against_data(opinion),
    ]
    return View("Experts", _finding(result, opinion, both), blocks)


def _finding(result: Comparison, opinion: ExpertOpinion, both: bool) -> str:
    weights, first = opinion.weights, opinion.ranks.index[opinion.ranks["reconciled"] == 1]
    judgement = "order" if "lowest" in weights else "scores"
    source = "reconciled" if both else "stated" if "stated" in weights else "implied"
    sentence = (
        f"Under the experts' {source} weights, {object_names(result, first)} "
        f"{'ranks first' if len(first) == 1 else 'share first place'}."
    )
    if both:
        return f"{sentence} {_contradiction(opinion)}"
    if source == "implied":
        heaviest = weights["implied"]
        sentence += (
            f" Going by their {judgement}, {heaviest.idxmax()} counts most ({heaviest.max():.0%})."
        )
    return sentence


def _contradiction(opinion: ExpertOpinion) -> str:
    """An order allows each weight a range, so only a stated weight outside it is a
    contradiction.
    """
    weights, ordered = opinion.weights, "lowest" in opinion.weights
    if ordered and opinion.judged["stated"].equals(opinion.judged["experts"]):
        return "Their stated weights reproduce their order."
    nearest = (
        weights["stated"].clip(weights["lowest"], weights["highest"])
        if ordered
        else weights["implied"]
    )
    gaps = (nearest - weights["stated"]).abs()
    if gaps.max() < 0.01:
        return "Their stated weights " + (
            "do not reproduce their order." if ordered else "match their scores."
        )
    name = gaps.idxmax()
    stated, implied = weights.loc[name, "stated"], nearest[name]
    claim = (
        f"their order needs at {'most' if implied < stated else 'least'}"
        if ordered
        else "their scores imply"
    )
    return (
        f"They are least consistent on {name}: they give it {stated:.0%}, but {claim}"
        f" {implied:.0%}."
    )


def _weights(opinion: ExpertOpinion, both: bool) -> list[Block]:
    weights = opinion.weights.sort_values("reconciled", ascending=False, kind="stable")
    weights = weights.drop(columns=[] if both else "reconciled").rename(columns=str.capitalize)
    shown = weights.head(CHARTED_CRITERIA)
    ranges = shown[["Lowest", "Highest"]] if "Lowest" in shown else None
    marks = shown.filter(["Stated", "Implied", "Reconciled"])
    meaning = "Stated weights are what the experts say. " * ("Stated" in weights)
    meaning += "Implied weights are those that best reproduce their judgement of the objects. " * (
        "Implied" in weights
    )
    if opinion.explained is not None:
        meaning += f"They explain {opinion.explained:.0%} of the variance of the scores. "
    if ranges is not None:
        meaning += "An order leaves each weight a range, from lowest to highest. "
    scope = f"The {CHARTED_CRITERIA} heaviest are drawn." * (len(weights) > CHARTED_CRITERIA)
    title = "The experts' weights"
    return [
        Chart(
            title, lambda: shifts.dots(marks, "Share of the weight", ranges=ranges), meaning + scope
        ),
        Grid(title, weights.rename_axis("Criterion"), meaning.strip(), percent=list(weights)),
    ]


def _along_trust(result: Comparison, opinion: ExpertOpinion, focus: object) -> list[Block]:
    settings, paths = result.study.experts, opinion.along_trust
    if settings is None or paths is None:
        return []
    leading = paths.loc[opinion.ranks["reconciled"].sort_values(kind="stable").index]
    leading = leading[(pd.RangeIndex(len(leading)) < CHARTED_OBJECTS) | (leading.index == focus)]
    title = "Ranks as trust moves"
    meaning = (
        "Trust 0 follows the stated weights, and 1 the judged objects. It is now"
        f" {settings.trust:g}."
    )
    return [
        Chart(
            title,
            lambda: shifts.rank_paths(
                leading, "Trust in the judged objects", settings.trust, focus
            ),
            f"The leading objects. {meaning}",
        ),
        Grid(title, leading.rename(columns="{:g}".format).rename_axis("Object"), meaning),
    ]


def _judged(result: Comparison, opinion: ExpertOpinion, both: bool) -> list[Block]:
    judged = opinion.judged.drop(columns=[] if both else "reconciled")
    if len(judged) < 2:
        return []
    source = "stated" if "stated" in judged else "implied"
    gaps = (judged[source] - judged["experts"]).abs()
    caption = f"The {source} weights put these objects in the experts' own order."
    if gaps.any():
        widest = judged.iloc[[gaps.argmax()]]
        caption = (
            "Ranks among these objects. The widest gap is for"
            f" {object_names(result, widest.index)}: {nth(widest['experts'].iloc[0])} for the"
            f" experts, {nth(widest[source].iloc[0])} by their {source} weights."
        )
    frame = judged.rename(columns=_HEADINGS | {"reconciled": "Reconciled"}).rename_axis("Object")
    return [Grid("The judged objects", frame, caption)]


def _against_data(opinion: ExpertOpinion) -> list[Block]:
    blocks: list[Block] = []
    if len(opinion.violated):
        pairs = opinion.violated.set_axis(["Experts prefer", "To", "Index falls short by"], axis=1)
        warning = (
            "No weights reproduce the experts' order. "
            f"The closest leave {count(len(pairs), 'pair')} of neighbours reversed or tied."
        )
        blocks += [Text(warning, "warning"), Grid("Pairs still violated", _labels_as_text(pairs))]
    sampled = f" Checked on {opinion.paired:,} of the judged objects." * (
        opinion.paired < len(opinion.judged)
    )
    if len(opinion.dominated):
        pairs = opinion.dominated.head(LISTED_PAIRS).set_axis(
            ["Experts prefer", "Though dominated by"], axis=1
        )
        warning = (
            f"In {count(len(opinion.dominated), 'pair')}, the experts prefer an object that is"
            " better on no criterion and worse on some. No weights explain that: the table may"
            " lack a criterion."
        )
        scope = f"The {LISTED_PAIRS} furthest apart." * (len(opinion.dominated) > LISTED_PAIRS)
        blocks += [
            Text(warning + sampled, "warning"),
            Grid("Against the data", _labels_as_text(pairs), scope),
        ]
    elif opinion.paired > 1:
        blocks.append(
            Text("The experts never prefer an object to one that dominates it." + sampled)
        )
    return blocks


def _labels_as_text(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.astype(dict.fromkeys(pairs.columns[:2], "str"))
