"""Which objects differ, for a reader."""

import numpy as np
import pandas as pd

from workbench.analyses.significance.differences import Differences, significance
from workbench.core.comparison import Comparison
from workbench.messages.wording import count, listing
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.numbers import chance_text
from workbench.views.phrases import name_of, object_names

charts = charts_of("significance")

TITLE = "Which differences are real"
MOST_UNASKED = 200  # objects whose pairs a report tests of its own accord
MOST_DRAWN = 30
MOST_IN_MATRIX = 10
MOST_PAIRS = 5_000
_TESTS = {
    "sign": "the sign test, which counts wins and losses",
    "wilcoxon": "Wilcoxon's signed-rank test, which also weighs them by their size",
    "by criterion": "leaving out one {by} of one criterion at a time (the jackknife)",
    "whole": "leaving out one {by} at a time, on all criteria together (the jackknife)",
    "panel model": "a model of each mark as the object's merit, the rater's leniency and noise",
}
_HEADINGS = {
    "a": "Object",
    "b": "Against",
    "wins": "Wins",
    "ties": "Ties",
    "losses": "Losses",
    "difference": "Difference",
    "error": "Standard error",
    "p": "p",
    "p_holm": "p (Holm)",
    "significant": "Differ",
}


def is_called_for(result: Comparison) -> bool:
    """Whether the study asks for a test, or has the runs or raters that call for one."""
    has_repeats = result.shaped.repeats is not None and result.problem.n <= MOST_UNASKED
    return result.settled.significance is not None or has_repeats


def report_views(result: Comparison, focus: object = None) -> list[View]:
    if not is_called_for(result):
        return []
    found = significance(result)
    view = significance_view(found, focus)
    warnings = [Text(note, "warning") for note in found.notes]
    return [View(view.title, view.finding, [*warnings, *view.blocks])]


def significance_view(found: Differences, focus: object = None) -> View:
    summary = found.summary
    drawn = summary.head(MOST_DRAWN)
    part = f" Only the first {MOST_DRAWN} are drawn." if len(summary) > MOST_DRAWN else ""
    blocks: list[Block] = [_summary_grid(found), Text(how_tested(found), "aside")]
    if found.friedman is not None:
        blocks.append(Text(_friedman(found), "aside"))
    if found.over == "repeats":
        name = found.result.name_of(found.ranking or "uti")
        caption = (
            f"Each line is the {1 - found.alpha:.0%} interval of one score. Overlap does not decide"
            " a pair, as noise that both share cancels: go by the ranks on the right."
        )
        blocks.insert(
            1,
            Chart(
                "Scores with error bars",
                lambda: charts.error_bars(drawn, name, focus),
                caption + part,
            ),
        )
    elif found.friedman is not None:
        blocks.insert(
            1,
            Chart(
                "Critical-difference diagram",
                lambda: charts.critical_difference(drawn["mean_rank"], found.bars, focus),
                "A bar joins objects of which no two differ significantly."
                + _outside(found)
                + part,
            ),
        )
    blocks.append(
        Chart(
            "Ranks that each object can have",
            lambda: charts.rank_intervals(drawn, len(summary), focus),
            f"All these intervals hold together with {1 - found.alpha:.0%} confidence." + part,
        )
    )
    if found.over == "criteria":
        blocks.append(_matrix(found))
    blocks.append(_pairs_grid(found))
    blocks += _missing_runs(found.result)
    return View(TITLE, _finding(found), blocks)


def _finding(found: Differences) -> str:
    if found.too_few:
        return f"No difference can be significant here. {found.too_few}"
    result, summary, pairs = found.result, found.summary, found.pairs
    repeats = result.shaped.repeats
    if found.over == "criteria":
        opening = f"Over the {len(result.prepared.readings.criteria):,} criteria"
    else:
        between = "raters" if repeats and repeats.are_raters else "runs"
        opening = f"Allowing for the noise between {between}"
        if found.ranking != result.official:
            opening = f"On the weighted score, and allowing for the noise between {between}"
    decided = int(pairs["significant"].sum())
    if not decided:
        return f"{opening}, no two objects can be told apart. That does not show them to be equal."
    contenders = summary.index[summary["low"] == 1]
    if len(contenders) == 1 and summary.loc[contenders[0], "high"] == 1:
        rivals = "the other" if len(summary) == 2 else "every other object"
        first = f"{name_of(result, contenders[0])} is significantly better than {rivals}"
    elif len(contenders) == 1:
        first = f"only {name_of(result, contenders[0])} is significantly worse than no other"
    elif len(contenders):
        first = f"first place is open between {object_names(result, contenders)}"
    else:
        first = "every object is significantly worse than some other, so there is no best"
    return f"{opening}, {first}. Of {count(len(pairs), 'pair')}, {decided:,} can be told apart."


def how_tested(found: Differences) -> str:
    result = found.result
    by = result.shaped.repeats.by if result.shaped.repeats else ""
    test = _TESTS[found.test].replace("{by}", f"'{by}'")
    level = (
        f" With Holm's correction, the chance of any false finding is {100 * found.alpha:g}% at"
        " most."
    )
    if found.over == "criteria":
        return (
            "The criteria are taken as a sample of all that could have been used, as the data sets"
            f" of a benchmark are. Each pair is compared by {test}.{level}"
        )
    ranking = found.ranking or "uti"
    which = "" if result.official == ranking else ", not the ranking shown elsewhere"
    return (
        f"What is tested is the score of the method '{result.name_of(ranking)}'{which}, with its"
        f" scales and weights held fixed. Its noise is measured by {test}.{level} The repeats must"
        " be independent, which years and overlapping folds are not."
    )


def _friedman(found: Differences) -> str:
    test = found.friedman
    assert test is not None
    chance, criteria = chance_text(test.p), count(test.criteria, "criterion", "criteria")
    return (
        f"Friedman's test that all objects are alike, on {criteria}:"
        f" χ² = {test.statistic:,.1f}, df = {len(found.summary) - 1:,},"
        f" p {chance if test.p < 0.001 else '= ' + chance}. Kendall's W is {test.kendall_w:.2f}."
    )


def _outside(found: Differences) -> str:
    pairs = found.outside_bars
    if not len(pairs):
        return ""
    if len(pairs) > 4:
        return f" {len(pairs):,} more pairs are undecided, though no bar joins them."
    named = [f"{a} with {b}" for a, b in zip(pairs["a"], pairs["b"], strict=True)]
    return f" Undecided too, though no bar joins them: {listing(named, quote=False)}."


def _summary_grid(found: Differences) -> Grid:
    headings = {
        "mean_rank": "Mean rank",
        "score": "Score",
        "error": "Standard error",
        "low": "Best possible rank",
        "high": "Worst possible rank",
        "criteria": "Criteria",
        "repeats": "Raters" if found.result.settled.shape.rater else "Runs",
    }
    table = found.summary[[name for name in headings if name in found.summary]]
    return Grid("Rank intervals", table.rename(columns=headings).rename_axis("Object"))


def _pairs_grid(found: Differences) -> Grid:
    pairs = found.pairs.head(MOST_PAIRS)
    table = pairs[[name for name in _HEADINGS if name in pairs]].rename(columns=_HEADINGS)
    caption = ""
    if len(found.pairs) > MOST_PAIRS:
        caption = f"The first {MOST_PAIRS:,} of {len(found.pairs):,} pairs, those of the leaders."
    return Grid("Pairs", table, caption, chances=["p", "p (Holm)"])


def _matrix(found: Differences) -> Chart:
    labels = found.summary.index[:MOST_IN_MATRIX]
    first, second = np.triu_indices(len(found.summary), 1)
    among = second < len(labels)
    shares, texts = np.zeros((len(labels),) * 2), np.full((len(labels),) * 2, "", dtype=object)
    for a, b, pair in zip(
        first[among], second[among], found.pairs[among].itertuples(), strict=True
    ):
        star = "*" if pair.significant else ""
        texts[a, b] = f"{pair.wins}-{pair.ties}-{pair.losses}{star}"
        texts[b, a] = f"{pair.losses}-{pair.ties}-{pair.wins}{star}"
        shares[a, b] = (pair.wins - pair.losses) / max(1, pair.wins + pair.ties + pair.losses)
        shares[b, a] = -shares[a, b]
    caption = "The row's wins, ties and losses against the column. A star marks a significant pair."
    if len(found.summary) > len(labels):
        caption += f" Only the first {len(labels)} objects are shown."
    frames = pd.DataFrame(shares, labels, labels), pd.DataFrame(texts, labels, labels)
    return Chart("Wins, ties and losses", lambda: charts.matrix(*frames), caption)


def _missing_runs(result: Comparison) -> list[Block]:
    repeats = result.shaped.repeats
    if repeats is None or repeats.are_raters:
        return []
    readings = result.prepared.readings
    criteria = [each.name for each in readings.criteria if each.name in repeats.columns]
    counts = repeats.counts[criteria].iloc[readings.rows]
    missing = (counts.max() - counts).to_numpy()
    rows, columns = np.nonzero(missing)
    if not len(rows):
        return []
    table = pd.DataFrame(
        {
            "Criterion": [result.settled.label_of(criteria[column]) for column in columns],
            "Runs": counts.to_numpy()[rows, columns],
            "Missing": missing[rows, columns],
        },
        readings.objects[rows].rename("Object"),
    )
    caption = f"{count(int(missing.sum()), 'run')} in all, against the most that any object has."
    return [
        Grid("Missing runs", table.sort_values("Missing", ascending=False, kind="stable"), caption)
    ]
