"""The rankings against a real outcome."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.analyses.outcomes.entrants import IN_SAMPLE
from workbench.analyses.outcomes.outcome import OneSidedOutcome
from workbench.analyses.outcomes.validation import Validation, validate
from workbench.analyses.scorecard.ranking import SCORECARD
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError, unknown
from workbench.messages.notes import as_note
from workbench.messages.wording import listing
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of

charts = charts_of("outcomes")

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
MEASURES = {"gini": "Gini", "somers_d": "Somers' D"}


def report_views(result: Comparison, focus: object = None) -> list[View]:
    if result.settled.outcome is None:
        return []
    try:
        found = validate(result)
    except OneSidedOutcome as error:
        return [View("Outcomes", error.text)]
    return [noted(outcome_view(found), found.notes)]


def noted(view: View, notes: Sequence[str]) -> View:
    """The view with notes above its blocks, for a report, which lists only the ranking's own."""
    texts = [
        Text(note, "warning" if as_note(note).level == "warning" else "aside") for note in notes
    ]
    return replace(view, blocks=[*texts, *view.blocks])


def outcome_view(found: Validation, key: str | None = None) -> View:
    """`key` is the ranking whose KS and deciles are drawn; by default the best."""
    blocks = [*comparison_blocks(found), *ranking_blocks(found, key or found.best)]
    return View("Outcomes", outcome_finding(found), blocks)


def outcome_finding(found: Validation) -> str:
    measure, name = found.measure, found.names[found.best]
    value, low, high = found.summary.loc[found.best, [measure, f"{measure}_low", f"{measure}_high"]]
    figure = f"{MEASURES[measure]} {value:z.2f}"
    job = "separates good from bad" if found.outcome.good else f"follows {found.outcome.column}"
    if np.isnan(low):
        return (
            f"There are too few objects to tell which ranking {job}; the highest is {name}, with"
            f" {figure}."
        )
    figure += f", 95% interval {low:z.2f} to {high:z.2f}"
    if set(found.names) <= {found.best, IN_SAMPLE}:
        return f"{name} has {figure}{_verdict_alone(low, high)}"
    if high < 0:
        return (
            f"Every ranking puts the worse outcomes first; the least wrong is {name} ({figure})."
            " Check what counts as good, and the criteria's directions."
        )
    if low <= 0:
        return f"The best ranking, {name}, {job} no better than chance could ({figure})."
    return f"The ranking that {job} best is {name} ({figure}){_lead(found)}"


def _verdict_alone(low: float, high: float) -> str:
    if high < 0:
        return ": it puts the worse outcomes first. Check what counts as good."
    return ", which could be chance." if low <= 0 else "."


def _lead(found: Validation) -> str:
    equal, beaten, close = (
        listing([found.names[key] for key in keys], 4, quote=False) for keys in found.rivals()
    )
    ending = f", level with {equal}." if equal else "."
    if beaten and close:
        return f"{ending} It clearly beats {beaten}, but its lead over {close} could be chance."
    if beaten:
        return f"{ending} Its lead over every other is more than chance."
    if close:
        return f"{ending} Its lead over the others could be chance."
    return ending


def comparison_blocks(found: Validation) -> list[Block]:
    """Every ranking's figure with its interval, and the ROC curves."""
    summary, measure = found.summary.drop(found.repeats), found.measure
    title = MEASURES[measure]
    drawn = summary[[measure, f"{measure}_low", f"{measure}_high"]]
    drawn = drawn.set_axis(["value", "low", "high"], axis=1).assign(key=summary.index)
    drawn = drawn.drop(IN_SAMPLE, errors="ignore").dropna(subset="value").rename(found.names)
    blocks: list[Block] = [
        Chart(f"{title} of each ranking", lambda: charts.intervals(drawn, title)),
        _summary_grid(found),
    ]
    if found.outcome.good:
        curves = {key: each for key, each in found.curves.items() if key not in found.repeats}
        names = [f"{found.names[key]}  {summary.loc[key, 'auc']:.3f}" for key in curves]
        meaning = "Objects are turned away from the bottom up. The higher the curve, the better."
        blocks.append(Chart("ROC curves", lambda: charts.roc_curves(curves, names), meaning))
    return blocks


def _summary_grid(found: Validation) -> Grid:
    summary, measure = found.summary.drop(found.repeats), found.measure
    headings = {"ks": "KS", "cutoff": "Cut-off", "auc": "AUC"} if found.outcome.good else {}
    headings |= {
        measure: MEASURES[measure],
        f"{measure}_low": "95% from",
        f"{measure}_high": "95% to",
        "difference": "Against best",
        "p_adjusted": "Adjusted p",
    }
    if summary["objects"].nunique() > 1:
        headings["objects"] = "Objects"
    table = summary[list(headings)].rename(columns=headings)
    keys, names = _file_keys(found)
    table = table.rename(keys).rename_axis("Ranking")
    caption = (
        f"{MEANING[measure]} Adjusted p is how often chance alone would give such a gap to the best"
        " (a paired test, with Holm's correction for making several)."
    )
    if IN_SAMPLE in summary.index:
        caption += " The in-sample row flatters the scorecard, and is not tested."
    if found.outcome.good and any(key.startswith("ref:") for key in summary.index):
        caption += " A reference in which lower is better has its cut-off negated."
    title = f"Rankings against {found.outcome.column}"
    return Grid(title, table, caption, chances=["Adjusted p"], names=names)


def _file_keys(found: Validation) -> tuple[dict[str, str], dict[str, str]]:
    """Each ranking's key in a file, which says how a scorecard was judged, and that key's name."""
    keys = {key: key for key in found.names}
    if SCORECARD in keys:
        keys[SCORECARD] += " (cross-validated)" if found.cross_validated else " (as typed)"
    return keys, {keys[key]: name for key, name in found.names.items()}


def ranking_blocks(found: Validation, key: str) -> list[Block]:
    """One ranking's KS and deciles."""
    if key not in found.curves:
        raise StudyError(unknown("ranking", key, found.curves))
    name = found.names[key]
    keys, names = _file_keys(found)
    deciles = found.deciles.drop(columns=found.repeats).rename(columns=keys).rename_axis("Decile")
    caption = f"Under {name}. Objects with tied scores are shared evenly between tenths."
    if found.outcome.levels:
        caption += " Levels are numbered from 1 for the worst."

    blocks: list[Block] = []
    what, number, percent = "Mean outcome", ",.3~r", []
    if found.outcome.good:
        what, number, percent = "Bad rate", ".1~%", list(deciles)
        meaning = (
            "The further the bads' curve runs above the goods',"
            " the better the ranking separates them."
        )
        title = "KS: cumulative goods and bads"
        blocks.append(Chart(title, lambda: charts.ks_chart(found.curves[key], name), meaning))
    bars = found.deciles[key]
    return [
        *blocks,
        Chart(f"{what} by decile", lambda: charts.decile_bars(bars, what, number), caption),
        Grid(f"{what} by decile", deciles, percent=percent, names=names),
    ]
