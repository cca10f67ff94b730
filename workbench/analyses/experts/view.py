"""The experts' opinion: the weights, the ranking, and the contradictions."""

import pandas as pd

from workbench.analyses.experts.opinion import ExpertOpinion, expert_opinion
from workbench.analyses.experts.ranking import EXPERT
from workbench.analyses.experts.references_view import reference_views
from workbench.core.comparison import Comparison
from workbench.messages.wording import count, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import shifts
from workbench.views.phrases import names, object_names

CHARTED_CRITERIA = 30
CHARTED_OBJECTS = 6
LISTED_PAIRS = 200
_HEADINGS = {
    "experts": "Experts' rank",
    "stated": "By stated weights",
    "implied": "By implied weights",
}


def report_views(result: Comparison, focus: object = None) -> list[View]:
    views = reference_views(result, focus)
    if result.settled.experts:
        views.insert(0, experts_view(result, focus))
    return views


def experts_view(result: Comparison, focus: object = None) -> View:
    return opinion_view(expert_opinion(result), focus)


def opinion_view(opinion: ExpertOpinion, focus: object = None) -> View:
    if "reconciled" not in opinion.weights:
        finding = (
            "The experts' opinion gives no weights: it takes two or more judged objects, and a"
            " criterion that rises with the judgement."
        )
        return View("Experts", finding, _against_data(opinion))
    blocks = [
        *_weights(opinion),
        *_along_trust(opinion, focus),
        _ranking(opinion),
        *_judged(opinion),
        *_violated(opinion),
        *_against_data(opinion),
    ]
    return View("Experts", _finding(opinion), blocks)


def _finding(opinion: ExpertOpinion) -> str:
    result, weights = opinion.comparison, opinion.weights
    first = opinion.ranks.index[opinion.ranks["reconciled"] == 1]
    verb = "ranks first" if len(first) == 1 else "share first place"
    leaders = f"{object_names(result, first)} {verb}"
    if opinion.has_both:
        return f"Under the experts' reconciled weights, {leaders}. {_contradiction(opinion)}"
    if "stated" in weights:
        return f"Under the experts' stated weights, {leaders}."
    judgement = "order" if opinion.from_order else "scores"
    heaviest = result.settled.label_of(str(weights["implied"].idxmax()))
    return (
        f"Under the experts' implied weights, {leaders}. Going by their {judgement}, {heaviest}"
        f" counts most ({weights['implied'].max():.0%})."
    )


def _contradiction(opinion: ExpertOpinion) -> str:
    if opinion.from_order and opinion.most_misplaced("stated").empty:
        return "Their stated weights reproduce their order."
    if (widest := opinion.least_consistent()) is None:
        verdict = "do not reproduce their order" if opinion.from_order else "match their scores"
        return f"Their stated weights {verdict}."
    name, stated, implied = widest
    claim = "their scores imply"
    if opinion.from_order:
        claim = f"their order needs at {'most' if implied < stated else 'least'}"
    return (
        f"They are least consistent on {opinion.comparison.settled.label_of(name)}: they give it"
        f" {stated:.0%}, but {claim} {implied:.0%}."
    )


def _weights(opinion: ExpertOpinion) -> list[Block]:
    weights = opinion.weights.sort_values("reconciled", ascending=False, kind="stable")
    if not opinion.has_both:
        weights = weights.drop(columns="reconciled")
    weights = weights.rename(columns=str.capitalize).rename_axis("Criterion")
    labels = names(opinion.comparison)
    shown = weights.head(CHARTED_CRITERIA).rename(labels)
    marks = shown.filter(["Stated", "Implied", "Reconciled"])
    ranges = shown[["Lowest", "Highest"]] if opinion.from_order else None

    sentences = []
    if "Stated" in weights:
        sentences.append("Stated weights are what the experts say.")
    if "Implied" in weights:
        sentences.append(
            "Implied weights are those that best reproduce their judgement of the objects."
        )
    if opinion.explained is not None:
        sentences.append(f"They explain {opinion.explained:.0%} of the variance of the scores.")
    if opinion.from_order:
        sentences.append("An order leaves each weight a range, from lowest to highest.")
    meaning = caption = " ".join(sentences)
    if len(weights) > CHARTED_CRITERIA:
        caption += f" The {CHARTED_CRITERIA} heaviest are drawn."
    title = "The experts' weights"
    return [
        Chart(title, lambda: shifts.dots(marks, "Share of the weight", ranges=ranges), caption),
        Grid(title, weights, meaning, percent=list(weights), names=labels),
    ]


def _along_trust(opinion: ExpertOpinion, focus: object) -> list[Block]:
    settings, paths = opinion.comparison.settled.experts, opinion.along_trust
    if settings is None or paths is None:
        return []
    leading = paths.loc[opinion.ranks["reconciled"].sort_values(kind="stable").index]
    leading = leading[(pd.RangeIndex(len(leading)) < CHARTED_OBJECTS) | (leading.index == focus)]
    title, axis = "Ranks as trust moves", "Trust in the judged objects"
    meaning = (
        "The leading objects. Trust 0 follows the stated weights, and 1 the judged objects. It is"
        f" now {settings.trust:g}."
    )
    return [
        Chart(title, lambda: shifts.rank_paths(leading, axis, settings.trust, focus), meaning),
        Grid(title, leading.rename(columns="{:g}".format).rename_axis("Object"), meaning),
    ]


def _ranking(opinion: ExpertOpinion) -> Grid:
    result = opinion.comparison
    table = opinion.ranks[["reconciled"]].set_axis(["Rank"], axis=1)
    table["Index"] = result.ranking(EXPERT).scores
    if opinion.has_both:
        table = table.join(opinion.ranks[["stated", "implied"]].rename(columns=_HEADINGS))
    table[result.name_of("consensus")] = result.ranking().ranks.astype(int)
    table = table.sort_values("Rank", kind="stable").rename_axis("Object")
    caption = "The index is the weighted sum of the scaled criteria."
    return Grid("The experts' ranking", table, caption, ranks=list(table.columns.drop("Index")))


def _judged(opinion: ExpertOpinion) -> list[Block]:
    judged = opinion.judged if opinion.has_both else opinion.judged.drop(columns="reconciled")
    if len(judged) < 2:
        return []
    source = "stated" if "stated" in judged else "implied"
    widest = opinion.most_misplaced(source)
    caption = f"The {source} weights put these objects in the experts' own order."
    if len(widest):
        caption = (
            "Ranks among these objects. The widest gap is for"
            f" {object_names(opinion.comparison, widest.index)}: {nth(widest['experts'].iloc[0])}"
            f" for the experts, {nth(widest[source].iloc[0])} by their {source} weights."
        )
    table = judged.rename(columns=_HEADINGS | {"reconciled": "Reconciled"}).rename_axis("Object")
    return [Grid("The judged objects", table, caption, ranks=list(table))]


def _violated(opinion: ExpertOpinion) -> list[Block]:
    if opinion.violated.empty:
        return []
    pairs = opinion.violated.set_axis(["Experts prefer", "To", "Index falls short by"], axis=1)
    warning = (
        f"No weights reproduce the experts' order. The closest leave {count(len(pairs), 'pair')} of"
        " neighbours reversed or tied."
    )
    return [Text(warning, "warning"), Grid("Pairs still violated", _labels_as_text(pairs))]


def _against_data(opinion: ExpertOpinion) -> list[Block]:
    if opinion.paired < 2:
        return []
    sampled = ""
    if opinion.paired < len(opinion.judged):
        sampled = f" Checked on {opinion.paired:,} of the judged objects."
    if opinion.dominated.empty:
        return [Text(f"The experts never prefer an object to one that dominates it.{sampled}")]
    warning = (
        f"In {count(len(opinion.dominated), 'pair')}, the experts prefer an object that is better"
        " on no criterion and worse on some. No weights explain that: the table may lack a"
        f" criterion.{sampled}"
    )
    pairs = opinion.dominated.head(LISTED_PAIRS)
    caption = f"The {LISTED_PAIRS} furthest apart." if len(pairs) < len(opinion.dominated) else ""
    pairs = pairs.set_axis(["Experts prefer", "Though dominated by"], axis=1)
    return [Text(warning, "warning"), Grid("Against the data", _labels_as_text(pairs), caption)]


def _labels_as_text(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.astype(dict.fromkeys(pairs.columns[:2], "str"))
