"""A scorecard's table of points, and how well it separates goods from bads."""

from contextlib import suppress

import numpy as np
import pandas as pd

from workbench.analyses.outcomes.outcome import gather_evidence
from workbench.analyses.outcomes.separation import concordance
from workbench.analyses.scorecard.card import MISSING, ScorecardModel
from workbench.analyses.scorecard.classing import OneSidedOutcome, range_label
from workbench.analyses.scorecard.ranking import FittedScorecard
from workbench.messages.wording import count
from workbench.study.outcome import Line
from workbench.study.study import Study
from workbench.tables.table import Table
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of

charts = charts_of("outcomes")

CHARTED = 25
SCALES = {
    "least-squares": (
        "A score is roughly the chance of a good outcome, in percent, but can pass 0 and 100."
    ),
    "logistic": "600 points are odds of 50 goods to 1 bad, and every 20 points double the odds.",
}


def fitted_view(card: FittedScorecard, focus: object = None) -> View:
    blocks, columns = (
        _points_blocks(card.model, SCALES[card.sample.fit]),
        count(len(card.model.columns), "column"),
    )
    highlighted = _highlighted(card.model, card.evidence.table, focus)
    if not card.folds:
        finding = (
            f"The scorecard on {columns} has an in-sample Gini of {card.in_sample_gini:z.2f}, which"
            " flatters it."
        )
        return View("Scorecard", finding + highlighted, blocks)
    low, high = card.cross_validated.interval
    finding = (
        f"The scorecard on {columns} has a cross-validated Gini of {card.gini:z.2f} (95% interval"
        f" {low:z.2f} to {high:z.2f}){', which could be chance' * (low <= 0 <= high)}. Its"
        f" in-sample Gini, on the rows that it was fitted to, is {card.in_sample_gini:z.2f}."
    )
    meaning = (
        "Gini runs from 0 for chance to 1 for perfect. Cross-validated means that each of"
        f" {card.folds} parts of the rows was scored by classes and points fitted to the others: it"
        " is the figure to expect on new rows."
    )
    return View("Scorecard", finding + highlighted, [Text(meaning, "aside"), *blocks])


def typed_view(model: ScorecardModel, table: Table, study: Study, focus: object = None) -> View:
    finding = f"The typed scorecard gives points for {count(len(model.columns), 'column')}."
    if study.outcome and study.outcome.good:
        with suppress(OneSidedOutcome):
            evidence = gather_evidence(table, study)
            scores = model.score(table, evidence.rows)[0]
            scored = ~np.isnan(scores)
            gini = concordance(
                scores[scored], evidence.good[scored], evidence.weights[scored]
            ).value
            if not np.isnan(gini):
                finding += (
                    f" Its Gini on {count(int(scored.sum()), 'object')} is {gini:z.2f}, "
                    "which is in-sample if the points were fitted to them."
                )
    return View("Scorecard", finding + _highlighted(model, table, focus), _points_blocks(model))


def _highlighted(model: ScorecardModel, table: Table, focus: object) -> str:
    if focus is None or focus not in table.frame.index:
        return ""
    (score,), reasons, _ = model.score(table, table.frame.index.get_indexer([focus]))
    return f" Highlighted: {focus}, " + (
        f"unscored, as {reasons.iloc[0]}." if len(reasons) else f"{score:g} points."
    )


def _class_of(line: Line) -> str:
    return (
        MISSING
        if line.missing
        else "; ".join(line.categories) or range_label(line.at_least, line.below)
    )


def _in_full(points: pd.DataFrame) -> pd.DataFrame:
    """Fractions as text, since a table that rounded a cut would be another scorecard."""
    for name, cells in points.select_dtypes(float).items():
        if (cells % 1 > 0).any():
            points[name] = cells.map(np.format_float_positional, "ignore", trim="-").astype("str")
    return points


def _points_blocks(model: ScorecardModel, scale: str = "") -> list[Block]:
    caption = (
        "An object's score is the base plus, for each column, the points of the line that it falls"
        " in. "
    )
    blocks: list[Block] = [Grid("Table of points", _in_full(model.points_table()), caption + scale)]
    if model.points:
        lines = [(line.column, _class_of(line), line.points) for line in model.points]
        points = pd.DataFrame(lines, columns=["column", "line", "points"])
        widest = (
            points.groupby("column", sort=False)["points"]
            .agg(np.ptp)
            .nlargest(CHARTED, keep="first")
        )
        drawn = points.set_index("column").loc[widest.index].reset_index()
        scope = f" The {CHARTED} longest of {len(model.columns)} are drawn." * (
            len(model.columns) > CHARTED
        )
        meaning = (
            "A dot for each class. The longer the line, the more the column can change a score."
        )
        blocks.append(
            Chart("Points by column", lambda: charts.point_ranges(drawn), meaning + scope)
        )
    return blocks
