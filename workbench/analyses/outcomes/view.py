"""The rankings against a real outcome."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.outcomes.outcome import gather_evidence
from workbench.analyses.outcomes.validation import IN_SAMPLE, Validation, validate
from workbench.analyses.scorecard.classes import classes_of
from workbench.analyses.scorecard.classes_view import class_view, information_view
from workbench.analyses.scorecard.classing import OneSidedOutcome
from workbench.analyses.scorecard.ranking import KEY, ScorecardDetails
from workbench.analyses.scorecard.view import fitted_view, typed_view
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import listing
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of

charts = charts_of("outcomes")

LEVEL = 0.05
REPORTED_CLASSINGS = 3
MEANING = {
    "gini": (
        "AUC is the chance that a good object outranks a bad one. Gini rescales it: 0 is chance, 1"
        " is perfect. KS is the widest gap between the shares of bads and of goods that score at or"
        " below a cut-off."
    ),
    "somers_d": (
        "Of the pairs of objects whose outcomes differ, Somers' D is the share that a ranking"
        " orders rightly less the share that it orders wrongly: 0 is chance, 1 is perfect."
    ),
}
NAMES = {"gini": "Gini", "somers_d": "Somers' D"}


def report_views(result: Comparison, focus: object = None) -> list[View]:
    """The outcome, the classes and the scorecard, as far as the study has them."""
    views = []
    if outcome := result.study.outcome:
        try:
            found = validate(result)
        except OneSidedOutcome as error:
            return [View("Outcomes", str(error))]
        views.append(noted(outcome_view(found), found.notes))
        if outcome.good:
            with suppress(
                StudyError
            ):  # the rankings can be judged even where no column can be classed
                classes = classes_of(gather_evidence(result.table, result.study))
                shown = dict.fromkeys([*list(classes.chosen)[:REPORTED_CLASSINGS], *outcome.cuts])
                views.append(noted(information_view(classes), classes.notes))
                views += [class_view(classes, name) for name in shown if name in classes.chosen]
    if isinstance(card := result.details.get(KEY), ScorecardDetails):
        views.append(
            fitted_view(card.fitted, focus)
            if card.fitted
            else typed_view(card.model, result.table, result.study, focus)
        )
    return views


def noted(view: View, notes: Sequence[str]) -> View:
    return replace(view, blocks=[*(Text(note, "aside") for note in notes), *view.blocks])


def outcome_view(found: Validation, key: str | None = None) -> View:
    """`key` is the ranking whose KS and deciles are drawn; by default the best."""
    blocks = [*comparison_blocks(found), *ranking_blocks(found, key or found.best)]
    return View("Outcomes", outcome_finding(found), blocks)


def _label(found: Validation, key: str) -> str:
    if key != KEY:
        return key
    return f"{key} (cross-validated)" if found.cross_validated else f"{key} (as typed)"


def outcome_finding(found: Validation) -> str:
    summary, measure, best = (
        found.summary.drop(IN_SAMPLE, errors="ignore"),
        found.measure,
        found.best,
    )
    value, low, high = summary.loc[best, [measure, f"{measure}_low", f"{measure}_high"]]
    figure = f"{NAMES[measure]} {value:z.2f}"
    job = "separates good from bad" if found.outcome.good else f"follows {found.outcome.column}"
    name = _label(found, best)
    if np.isnan(low):
        return (
            f"There are too few objects to tell which ranking {job}; the highest is {name}, with"
            f" {figure}."
        )
    figure += f", 95% interval {low:z.2f} to {high:z.2f}"
    if high < 0:
        return (
            f"Every ranking puts the worse outcomes first; the least wrong is {name} ({figure}). "
            "Check what counts as good, and the criteria's directions."
        )
    if low <= 0:
        return f"The best ranking, {name}, {job} no better than chance could ({figure})."
    tied = summary["difference"].abs() <= 1e-12
    tests = summary["p_adjusted"][~tied].dropna()
    behind, level = list(tests.index[tests < LEVEL]), list(tests.index[tests >= LEVEL])
    finding = f"The ranking that {job} best is {name} ({figure})"
    finding += (
        f", level with {listing(summary.index[tied], 4, quote=False)}." if tied.any() else "."
    )
    if not level:
        return finding + " Its lead over every other is more than chance." * bool(behind)
    if not behind:
        return finding + " Its lead over the others could be chance."
    return (
        f"{finding} It clearly beats {listing(behind, 4, quote=False)}, "
        f"but its lead over {listing(level, 4, quote=False)} could be chance."
    )


def comparison_blocks(found: Validation) -> list[Block]:
    summary, measure, name = found.summary, found.measure, NAMES[found.measure]
    labels = pd.Index([_label(found, key) for key in summary.index], name="Ranking")
    titles = {"ks": "KS", "cutoff": "Cut-off", "auc": "AUC"} if found.outcome.good else {}
    ends = {measure: name, f"{measure}_low": "95% from", f"{measure}_high": "95% to"}
    titles |= ends | {"difference": "Against best"}
    table = summary[list(titles)].rename(columns=titles)
    table["Adjusted p"] = summary["p_adjusted"]
    if summary["objects"].nunique() > 1:
        table["Objects"] = summary["objects"]
    caption = (
        f"{MEANING[measure]} Adjusted p is how often chance alone would give such a gap to the best"
        " (a paired test, with Holm's correction for making several)."
    )
    caption += (
        " The in-sample row flatters the scorecard, and is not tested." * found.cross_validated
    )
    if found.outcome.good and any(key.startswith("ref:") for key in summary.index):
        caption += " A reference in which lower is better has its cut-off negated."
    drawn = summary[list(ends)].set_axis(["value", "low", "high"], axis=1).assign(key=summary.index)
    drawn = drawn.set_axis(labels).drop(IN_SAMPLE, errors="ignore").dropna(subset="value")
    blocks: list[Block] = [
        Chart(f"{name} of each ranking", lambda: charts.intervals(drawn, name)),
        Grid(
            f"Rankings against {found.outcome.column}",
            table.set_axis(labels),
            caption,
            chances=["Adjusted p"],
        ),
    ]
    if found.outcome.good:
        names = [f"{_label(found, key)}  {summary.loc[key, 'auc']:.3f}" for key in found.curves]
        meaning = "Objects are turned away from the bottom up. The higher the curve, the better."
        blocks.append(Chart("ROC curves", lambda: charts.roc_curves(found.curves, names), meaning))
    return blocks


def ranking_blocks(found: Validation, key: str) -> list[Block]:
    if key not in found.curves:
        raise StudyError(unknown("ranking", key, found.curves))
    label, binary = _label(found, key), bool(found.outcome.good)
    what = "Bad rate" if binary else "Mean outcome"
    deciles = found.deciles.rename(columns=lambda each: _label(found, each)).rename_axis("Decile")
    caption = f"Under {label}. Objects with tied scores are shared evenly between tenths."
    caption += " Levels are numbered from 1 for the worst." * bool(found.outcome.levels)
    ks = Chart(
        "KS: cumulative goods and bads",
        lambda: charts.ks_chart(found.curves[key], label),
        "The further the bads' curve runs above the goods', the better the ranking separates them.",
    )
    return [
        *[ks] * binary,
        Chart(
            f"{what} by decile",
            lambda: charts.decile_bars(deciles[label], what, ".1~%" if binary else ",.3~r"),
            caption,
        ),
        Grid(f"{what} by decile", deciles, percent=list(deciles) * binary),
    ]
