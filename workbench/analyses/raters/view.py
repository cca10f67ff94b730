"""A panel of raters, for its chair."""

import numpy as np
import pandas as pd

from workbench.analyses.raters.panel import Panel, raters
from workbench.analyses.raters.sway import leaders
from workbench.core.comparison import Comparison
from workbench.messages.wording import count, listing
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of, forms
from workbench.views.numbers import plain_value
from workbench.views.phrases import name_of

charts = charts_of("raters")

MOST_SIDE_BY_SIDE = 12  # raters
MOST_DRAWN = 24
MOST_DISPUTES = 20
# The bands for an ICC of Koo and Li (2016), from the top.
_GRADES = ((0.9, "excellent"), (0.75, "good"), (0.5, "moderate"), (-np.inf, "poor"))


def report_views(result: Comparison, focus: object = None) -> list[View]:
    if result.settled.shape.rater is None:
        return []
    return panel_views(raters(result), focus)


def panel_views(panel: Panel, focus: object = None) -> list[View]:
    return [
        sway_view(panel),
        agreement_view(panel),
        leniency_view(panel),
        disputes_view(panel),
        own_rankings_view(panel, focus),
    ]


def sway_view(panel: Panel) -> View:
    result, without = panel.result, panel.without
    winners = leaders(result)
    winner = name_of(result, *winners, opening=True)
    stays = "stays first" if len(winners) == 1 else "stay joint first"
    deciding = without.index[~without["holds"]]
    tried_all = len(without) == len(panel.summary)
    if len(panel.summary) == 1:
        finding = "There is only one rater, so the ranking is theirs alone."
    elif len(deciding):
        finding = (
            f"First place depends on single raters: it changes without"
            f" {'any one of ' if len(deciding) > 1 else ''}{listing(deciding, quote=False)}."
            f" With all of them, it goes to {name_of(result, *winners)}."
        )
    elif tried_all:
        finding = f"{winner} {stays} without any one of the {len(without):,} raters."
    else:
        finding = f"{winner} {stays} without any one of the {len(without)} raters who matter most."
    table = pd.DataFrame(
        {
            "First without them": [
                _names(first) or "nothing to rank" for first in without["first"]
            ],
            "The winner's rank": without["winner_rank"],
        }
    ).rename_axis("Rater")
    caption = "The whole study is run again each time, with its requirements."
    if not tried_all:
        caption += (
            f" Of the {len(panel.summary):,} raters, these are the ones without whom the winner's"
            " lead on the weighted score shrinks most."
        )
    return View(
        "Without each rater",
        finding,
        [Grid("Without each rater", table, caption, missing="unranked")],
    )


def agreement_view(panel: Panel) -> View:
    found = panel.agreement.rename(index=panel.result.settled.label_of)
    grades = found["icc"].map(_grade)
    known = found["icc"].dropna()
    if not len(known):
        finding = "Agreement cannot be measured: it takes differing marks, and two for one object."
    elif grades[known.index].nunique() == 1:
        where = "every criterion" if len(known) > 1 else known.index[0]
        finding = f"The raters' agreement is {grades[known.index].iloc[0]} on {where}."
    else:
        best, worst = known.idxmax(), known.idxmin()
        finding = (
            f"The raters' agreement runs from {_grade(known.max())} on {best} to"
            f" {_grade(known.min())} on {worst}."
        )
    if len(means := found["icc_of_mean"].dropna()):
        at_least = " or better" if means.map(_grade).nunique() > 1 else ""
        finding += f" The reliability of their mean is {_grade(means.min())}{at_least}."
    table = pd.DataFrame(
        {
            "Agreement": grades,
            "ICC, one rater": found["icc"],
            "ICC, their mean": found["icc_of_mean"],
            "Krippendorff's alpha": found["alpha"],
            "Form": found["form"],
            "Marks": found["marks"],
        }
    ).rename_axis("Criterion")
    meaning = (
        "The intraclass correlation (ICC) is the share of the variation in marks that is due to the"
        " objects, and not to who marked them. Under 0.5 is poor, under 0.75 moderate, under 0.9"
        " good. It is low, too, where the objects hardly differ. Alpha is read likewise; for levels"
        " it uses only their order, whereas the ICC takes them as equally spaced."
    )
    return View(
        "Agreement between raters",
        finding,
        [Grid("Agreement by criterion", table), Text(meaning, "aside")],
    )


def leniency_view(panel: Panel) -> View:
    leniency, result = panel.leniency.sort_values(kind="stable"), panel.result
    if not leniency.any():
        finding = "No rater is harsher or more lenient than chance would make them seem."
        return View("Raters' leniency", finding)
    finding = (
        f"{leniency.index[0]} is the harshest, by {abs(leniency.iloc[0]):.2g} marks, and"
        f" {leniency.index[-1]} the most lenient, by {leniency.iloc[-1]:.2g}."
    )
    marked = panel.summary["objects"]
    if (marked == panel.agreement["objects"].max()).all():
        finding += " As everyone marked everything, that favours no object."
    elif result.settled.shape.correct_leniency:
        finding += " The ranking is corrected for that."
    else:
        finding += " Not everyone marked everything, and the ranking is not corrected for that."
    drawn, caption = leniency, ""
    if len(leniency) > MOST_DRAWN:
        drawn = pd.concat([leniency.head(MOST_DRAWN // 2), leniency.tail(MOST_DRAWN // 2)])
        caption = f" Only the {MOST_DRAWN // 2} at each end are drawn."
    table = pd.DataFrame({"Leniency": leniency, "Objects marked": marked[leniency.index]})
    blocks: list[Block] = [
        Chart(
            "Harsh and lenient raters",
            lambda: forms.bars(
                drawn.round(2) + 0.0, "Marks: harsher (-) or more lenient (+)", number="+.2f"
            ),
            "On the same objects, averaged over the criteria by their weights. The fewer marks a"
            " rater gave, the nearer to 0 the estimate is held." + caption,
        ),
        Grid("Leniency", table.rename_axis("Rater")),
    ]
    return View("Raters' leniency", finding, blocks)


def disputes_view(panel: Panel) -> View:
    result, disputes = panel.result, panel.disputes.head(MOST_DISPUTES)
    if not len(disputes):
        return View("Disputed marks", "No two raters gave different marks for the same thing.")
    label_of, first = result.settled.label_of, disputes.iloc[0]
    finding = (
        f"The most disputed mark is {label_of(first['criterion'])} of"
        f" {name_of(result, first['object'])}: from {plain_value(first['lowest'])} to"
        f" {plain_value(first['highest'])}."
    )
    table = pd.DataFrame(
        {
            "Object": disputes["object"],
            "Criterion": disputes["criterion"].map(label_of),
            "Lowest": disputes["lowest"].map(plain_value),
            "Given by": disputes["lowest_by"].map(_names),
            "Highest": disputes["highest"].map(plain_value),
            "By": disputes["highest_by"].map(_names),
            "The object's rank": result.consensus["rank"].loc[disputes["object"]].array,
        }
    ).set_index("Object")
    caption = f"The {count(len(table), 'widest range')} of marks, for a moderation meeting."
    return View(
        "Disputed marks", finding, [Grid("Disputed marks", table, caption, missing="unranked")]
    )


def own_rankings_view(panel: Panel, focus: object = None) -> View:
    summary, reviews = panel.summary, panel.reviews
    on_top = reviews[reviews["panel_rank"] == 1]
    agreeing = on_top.loc[on_top["rank"] == 1, "rater"].nunique()
    finding = (
        f"For {agreeing:,} of {count(on_top['rater'].nunique(), 'rater')}, their own first choice"
        " is the panel's, among the objects that they marked."
    )
    if (correlation := summary["correlation"].dropna()).nunique() > 1:
        finding += (
            f" {correlation.idxmin()} is furthest from the panel's order (correlation"
            f" {correlation.min():.2f})."
        )
    table = pd.DataFrame(
        {
            "Objects marked": summary["objects"],
            "First choice": summary["first"].map(_names, na_action="ignore"),
            "Correlation with the panel": summary["correlation"],
        }
    ).rename_axis("Rater")
    caption = "Ranks are by the weighted score on the panel's scales, with one rater's marks."
    blocks: list[Block] = [Grid("Each rater against the panel", table, caption)]
    if len(summary) <= MOST_SIDE_BY_SIDE:
        panel_scores = reviews.groupby("object")["panel_score"].first()
        panel_scores = panel_scores.sort_values(ascending=False, kind="stable")
        ranks = reviews.pivot(index="object", columns="rater", values="rank")
        ranks = ranks.reindex(index=panel_scores.index, columns=summary.index).astype("Int64")
        ranks.insert(
            0,
            "Panel",
            panel_scores.rank(method="min", ascending=False).astype(int),
            allow_duplicates=True,
        )
        drawn = panel_scores.head(MOST_DRAWN)
        part = f" Only the first {MOST_DRAWN} are drawn." if len(panel_scores) > MOST_DRAWN else ""
        blocks += [
            Grid(
                "Each rater's ranks",
                ranks.rename_axis(index="Object", columns=None),
                "A rater ranks only the objects that they marked.",
            ),
            Chart(
                "Each rater's scores",
                lambda: charts.own_scores(reviews, drawn, focus),
                "A dot is one rater's score, and the stroke the panel's." + part,
            ),
        ]
    return View("Raters' own rankings", finding, blocks)


def _grade(icc: float) -> str:
    return next((word for least, word in _GRADES if icc >= least), "undefined")


def _names(labels: tuple[object, ...]) -> str:
    return listing(labels, most=3, quote=False)
