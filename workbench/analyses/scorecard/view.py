"""A scorecard's table of points, and how well it separates goods from bads."""

import numpy as np
import pandas as pd

from workbench.analyses.outcomes.view import noted
from workbench.analyses.scorecard.card import OTHER, ScorecardModel
from workbench.analyses.scorecard.cases import gather_cases
from workbench.analyses.scorecard.classes import classes_of
from workbench.analyses.scorecard.classes_view import class_view, information_view
from workbench.analyses.scorecard.classing import MISSING, range_label
from workbench.analyses.scorecard.fitted import FittedScorecard
from workbench.analyses.scorecard.predictors import codes_in_words
from workbench.analyses.scorecard.ranking import SCORECARD, Card, ScorecardDetails
from workbench.analyses.scorecard.typed import TypedScorecard
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError
from workbench.messages.wording import count, listing
from workbench.study.scorecard import Line
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of

charts = charts_of("scorecard")

CHARTED = 25
REPORTED_CLASSINGS = 3
SCALES = {
    "least-squares": (
        "A score is roughly the chance of a good outcome, in percent, but can pass 0 and 100."
    ),
    "logistic": "600 points are odds of 50 goods to 1 bad, and every 20 points double the odds.",
}


def report_views(result: Comparison, focus: object = None) -> list[View]:
    """The classes and the scorecard, as far as the study has them."""
    views = []
    if result.settled.outcome and result.settled.outcome.good:
        views += _reported_classes(result)
    if isinstance(details := result.details.get(SCORECARD), ScorecardDetails):
        views.append(scorecard_view(details.card, focus))
    return views


def _reported_classes(result: Comparison) -> list[View]:
    try:
        classes = classes_of(gather_cases(result.table, result.settled, result.selection.admitted))
    except StudyError:  # the outcome is one-sided, or no column is free to be classed
        return []
    names = dict.fromkeys([*list(classes.chosen)[:REPORTED_CLASSINGS], *classes.cases.outcome.cuts])
    details = [class_view(classes, name) for name in names if name in classes.chosen]
    return [noted(information_view(classes), classes.notes), *details]


def scorecard_view(card: Card, focus: object = None) -> View:
    if isinstance(card, TypedScorecard):
        finding, blocks = _typed_finding(card), _points_blocks(card.model)
    else:
        finding = _fitted_finding(card) + _reservations(card)
        blocks = _points_blocks(card.model, SCALES[card.sample.fit])
        if card.folds:
            meaning = (
                "Gini runs from 0 for chance to 1 for perfect. Cross-validated means that each of"
                f" {card.folds} parts of the rows was scored by classes and points fitted to the"
                " others: it is the figure to expect on new rows."
            )
            blocks.insert(0, Text(meaning, "aside"))
    return View("Scorecard", finding + _highlighted(card, focus), blocks)


def _fitted_finding(card: FittedScorecard) -> str:
    opening = f"The scorecard on {count(len(card.model.columns), 'column')} has"
    if not card.folds:
        return f"{opening} an in-sample Gini of {card.in_sample_gini:z.2f}, which flatters it."
    low, high = card.cross_validated.interval
    doubt = ", which could be chance" if low <= 0 <= high else ""
    return (
        f"{opening} a cross-validated Gini of {card.gini:z.2f} (95% interval {low:z.2f} to"
        f" {high:z.2f}){doubt}. Its in-sample Gini, on the rows that it was fitted to, is"
        f" {card.in_sample_gini:z.2f}."
    )


def _reservations(card: FittedScorecard) -> str:
    """What must be settled before the figure is quoted."""
    words = ""
    if leaks := listing(card.possible_leaks):
        words += f" The figures hold only if you knew {leaks} before the outcome."
    if codes := codes_in_words(card.costly_doubts):
        words += f" The card is unfinished until you say whether these are special codes: {codes}."
    return words


def _typed_finding(card: TypedScorecard) -> str:
    finding = f"The typed scorecard gives points for {count(len(card.model.columns), 'column')}."
    if card.judged is None:
        return finding
    gini, objects = card.judged
    return (
        f"{finding} Its Gini on {count(objects, 'object')} is {gini:z.2f}, which is in-sample if"
        " the points were fitted to them."
    )


def _highlighted(card: Card, focus: object) -> str:
    labels = card.table.frame.index
    if focus is None or focus not in labels:
        return ""
    (score,), reasons, _ = card.model.score(card.table, labels.get_indexer([focus]))
    if len(reasons):
        return f" Highlighted: {focus}, unscored, as {reasons.iloc[0]}."
    return f" Highlighted: {focus}, {score:g} points."


def points_as_text(model: ScorecardModel) -> pd.DataFrame:
    """The table of points with every digit, since one that rounded a cut would be another card."""
    table = model.points_table()
    for name, cells in table.select_dtypes(float).items():
        table[name] = cells.map(np.format_float_positional, "ignore", trim="-").astype("str")
    return table


def _points_blocks(model: ScorecardModel, scale: str = "") -> list[Block]:
    table = model.points_table()
    with_fractions = [
        name for name, cells in table.select_dtypes(float).items() if any(cells % 1 > 0)
    ]
    table[with_fractions] = points_as_text(model)[with_fractions]
    caption = (
        "An object's score is the base plus, for each column, the points of the line that it falls"
        f" in. {scale}"
    )
    blocks: list[Block] = [Grid("Table of points", table, caption.strip())]
    if model.points:
        blocks.append(_points_chart(model))
    return blocks


def _points_chart(model: ScorecardModel) -> Chart:
    lines = [(line.column, _class_of(line), line.points) for line in model.points]
    points = pd.DataFrame(lines, columns=["column", "line", "points"])
    spans = points.groupby("column", sort=False)["points"].agg(np.ptp)
    drawn = points.set_index("column").loc[spans.nlargest(CHARTED).index].reset_index()
    caption = "A dot for each class. The longer the line, the more the column can change a score."
    if len(spans) > CHARTED:
        caption += f" The {CHARTED} longest of {len(spans)} are drawn."
    return Chart("Points by column", lambda: charts.point_ranges(drawn), caption)


def _class_of(line: Line) -> str:
    if line.missing:
        return MISSING
    if line.is_other:
        return OTHER
    return "; ".join(line.categories) or range_label(line.at_least, line.below)
