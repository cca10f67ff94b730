"""A report's first page: the result, one chart, how sure it is, and what it rests on."""

import numpy as np
import pandas as pd

from workbench.analyses.decision import view as decision
from workbench.analyses.decision.deciding import decide
from workbench.analyses.decision.terms import SELECTED
from workbench.analyses.ranking.finding import ranking_finding
from workbench.analyses.report import prose
from workbench.analyses.report.sections import SECTIONS, Subject
from workbench.analyses.robustness.parts import how_sure
from workbench.core.comparison import Comparison
from workbench.messages.notes import as_note
from workbench.messages.wording import count
from workbench.study.report import Topic
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import object_names

charts, decision_charts = charts_of("report"), charts_of("decision")

CHARTED = 12
MOST_GROUPS, MOST_PLACES = 6, 5  # that fit on the page, and of each in the chart
MOST_TRIED = 12  # groups
MOST_WARNINGS = 3


def first_page(subject: Subject) -> list[View]:
    result = subject.result
    basis = [prose.repeats(result), prose.objects(result), prose.criteria(result)]
    basis += [prose.ratios(result), prose.gaps_and_outliers(result), prose.methods_in_brief(result)]
    if result.settled.decision:
        basis.append(decision.rule_in_words(result, result.settled.decision))
    return [
        _within_groups(subject) if result.groups else _result(subject),
        _how_sure(subject),
        View("What it rests on", " ".join(filter(None, basis))),
    ]


def _result(subject: Subject) -> View:
    result = subject.result
    blocks: list[Block] = [Text(each) for each in _findings(subject, "trends", "model")]
    if result.settled.decision:
        chart = decision.decision_chart(subject.decided, CHARTED, subject.focus)
        blocks.append(chart)
        if refusals := decision.refusals(subject.decided):
            blocks.append(Text(refusals))
        return View("Result", decision.decision_finding(subject.decided), blocks)
    finding = ranking_finding(result, subject.focus)
    return View("Result", finding, [*blocks, leaders_chart(result, subject.focus)])


def leaders_chart(result: Comparison, focus: object = None) -> Chart:
    """Scores where they measure; else ranks, with the range that the methods give."""
    ranked = _in_order(result)
    shown = ranked[(np.arange(len(ranked)) < CHARTED) | (ranked.index == focus)]
    scope = f"The first {CHARTED} of {len(ranked):,}. " if len(ranked) > CHARTED else ""
    return _standings_chart(result, _labelled(shown, ranked), scope, focus)


def group_leaders_chart(result: Comparison, focus: object = None) -> Chart:
    """As many of each group's first objects as there is room for."""
    groups = dict(list(result.groups.items())[:MOST_GROUPS])
    places = min(MOST_PLACES, CHARTED // len(groups))
    parts = []
    for name, group in groups.items():
        ranked = _in_order(group)
        parts.append(_labelled(ranked.head(places), ranked, f"{name}: "))
    scope = f"The first {places} of each group, which is ranked on its own. "
    if len(groups) < len(result.groups):
        scope += f"Only {len(groups)} of the {len(result.groups):,} groups are drawn. "
    return _standings_chart(result, pd.concat(parts), scope, focus)


def _in_order(result: Comparison) -> pd.DataFrame:
    ranked = pd.concat([result.consensus, result.spread], axis=1).dropna(subset="rank")
    return ranked.sort_values("rank", kind="stable")


def _labelled(shown: pd.DataFrame, ranked: pd.DataFrame, prefix: str = "") -> pd.DataFrame:
    labels = decision.ranked_labels(shown["rank"], ranked["rank"])
    return shown.assign(label=[prefix + label for label in labels])


def _standings_chart(result: Comparison, shown: pd.DataFrame, scope: str, focus: object) -> Chart:
    if result.official:
        return Chart(
            "The leaders",
            lambda: decision_charts.score_bars(shown, focus=focus),
            f"{scope}The scores are those of the method {result.name_of(result.official)}.",
        )
    return Chart(
        "The leaders",
        lambda: charts.rank_ranges(shown, focus),
        f"{scope}The dot is the consensus, and the band runs from the best to the worst rank that"
        " a method gives.",
    )


def _within_groups(subject: Subject) -> View:
    result = subject.result
    if result.settled.decision:
        whole = subject.views("decision")[0]
        finding = whole.finding
    else:
        finding = ranking_finding(result, subject.focus)
    rows = {}
    for name, group in list(result.groups.items())[:MOST_GROUPS]:
        first = group.problem.objects[group.ranking().ranks == 1]
        rows[name] = object_names(group, first), group.problem.n
    table = pd.DataFrame.from_dict(rows, "index", columns=["First place", "Ranked objects"])
    if result.settled.decision and not result.settled.decision.bands:
        groups = [result.groups[name] for name in rows]
        table["Selected"] = [
            object_names(each, decide(each, draws=0).having(SELECTED)) or "none" for each in groups
        ]
    scope = f"The first {MOST_GROUPS} of {len(result.groups):,} groups."
    grid = Grid(
        "The leader of each group",
        table.rename_axis(result.settled.objects.by),
        scope if len(result.groups) > MOST_GROUPS else "",
    )
    return View("Result", finding, [group_leaders_chart(result, subject.focus), grid])


def _how_sure(subject: Subject) -> View:
    result = subject.result
    if result.groups:
        sentences = [_agreement_within_groups(result), _weights_within_groups(result)]
    elif result.settled.decision and subject.decided.drawn:
        sentences = [decision.close_cases(subject.decided)]
    else:
        sentences = [how_sure(result, subject.done)]
    if not result.groups:
        if SECTIONS["significance"].usual(result):
            sentences += _findings(subject, "significance")
        sentences += _findings(subject, "raters")
    notes = [*result.notes]
    if result.settled.decision and not result.groups:
        notes = [*subject.decided.notes, *notes]
    warnings = [
        prose.note_in_words(note, result.settled)
        for note in notes
        if as_note(note).level == "warning"
    ]
    blocks = [Text(note, "warning") for note in warnings[:MOST_WARNINGS]]
    if len(warnings) > MOST_WARNINGS:
        more = count(len(warnings) - MOST_WARNINGS, "more warning")
        blocks.append(Text(f"The notes hold {more}.", "warning"))
    return View("How sure it is", " ".join(filter(None, sentences)), blocks)


def _weights_within_groups(result: Comparison) -> str:
    """A decision in a few groups, such as the lots of a tender, is tried under other weights."""
    is_tried = result.settled.decision and len(result.groups) <= MOST_TRIED
    tried = decision.close_cases_by_group(result) if is_tried else ""
    return tried or "Other weights were not tried for this page."


def _agreement_within_groups(result: Comparison) -> str:
    if result.official:
        return ""
    agreed = sum(
        bool((contest.band[1][contest.consensus.ranks == 1] == 1).all())
        for contest in result.contests
    )
    return (
        f"In {agreed:,} of the {count(len(result.contests), 'group')}, the leader is first or joint"
        " first under every main voting method."
    )


def _findings(subject: Subject, *topics: Topic) -> list[str]:
    return [view.finding for topic in topics for view in subject.views(topic)[:1]]
