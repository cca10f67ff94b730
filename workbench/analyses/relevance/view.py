"""Which criteria drive each ranking, said only as firmly as the data allow."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from workbench.analyses.relevance.regression import (
    RetroRegression,
    by_group,
    retro_regression,
    variants_of,
)
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.wording import count, listing
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of, forms
from workbench.views.phrases import asides, names, percent

charts = charts_of("relevance")

CHARTED = 30
COEFFICIENTS = (
    "The larger a coefficient, the more being better on that criterion raises the score. Its line"
    " holds nine in ten of its values when the objects are drawn again at random."
)
SHARES = (
    "A share is the part of the scores' variation that a criterion explains; correlated criteria"
    " divide what they have in common. It can differ much from the weight that was stated."
)


def report_views(result: Comparison, focus: object = None) -> list[View]:
    return relevance_views(result)


def relevance_views(result: Comparison, key: str | None = None) -> list[View]:
    """The main ranking, with all others in brief; or the ranking `key`, with each variant."""
    fit = retro_regression(result)
    if key is not None:
        views = [response_view(fit, result.ranking(key).key)]
        if key in with_variants(result):
            views += regression_views(retro_regression(result, within=key))
        return views
    variants = [retro_regression(result, within=each) for each in with_variants(result)]
    return [relevance_view(fit), *map(variants_view, variants)]


def regression_views(fit: RetroRegression) -> list[View]:
    """The overview, and then each response that it does not already show in full."""
    if fit.within:
        return [variants_view(fit), *(response_view(fit, each) for each in fit.coefficients)]
    return [relevance_view(fit), *(response_view(fit, each) for each in rankings_of(fit)[1:])]


def with_variants(result: Comparison) -> list[str]:
    variants = {key: variants_of(result, key) for key in result.rankings}
    return [key for key, each in variants.items() if each is not None and each.size]


def rankings_of(fit: RetroRegression) -> list[str]:
    """The main ranking first. A single voter stands for the consensus."""
    main = fit.comparison.official or CONSENSUS
    return [main, *(key for key in fit.coefficients if key not in (main, CONSENSUS))]


def relevance_view(fit: RetroRegression) -> View:
    result = fit.comparison
    main, *others = rankings_of(fit)
    shown = [*others, main]
    order = fit.shares[main].sort_values(ascending=False).index
    own = response_view(fit, main)
    with_r_squared = pd.concat([fit.coefficients.loc[order], fit.r_squared.to_frame().T])
    blocks: list[Block] = [*own.charts, *_shared_credit(fit), *asides(fit.notes)]
    blocks += [_grid(result, "Ridge coefficients", with_r_squared[shown]), *own.grids]
    if others:
        top = fit.coefficients.loc[order[:CHARTED], shown]
        fits = fit.r_squared.map("\nR² {:.2f}".format).where(fit.r_squared.notna(), "")
        headings = {key: result.name_of(key) + fits[key] for key in shown}
        top = top.rename(index=names(result), columns=headings)
        title = "Coefficients under each ranking"
        blocks += [
            Chart(title, lambda: forms.heatmap(top), _scope(len(order))),
            _grid(result, "Shares", fit.shares.loc[order, shown]),
            _grid(result, "Plain correlations", fit.correlations.loc[order, shown]),
        ]
    if result.problem.groups:
        for title, table in (("Shares", fit.shares), ("Coefficients", fit.coefficients)):
            sums = by_group(table[shown], result.problem)
            blocks.append(_grid(result, f"{title} by group", sums, "Group"))
    return View("Relevance", own.finding, blocks)


def response_view(fit: RetroRegression, response: Hashable) -> View:
    """One ranking, or one variant of a method."""
    result, subject = fit.comparison, _subject(fit, response)
    table = pd.DataFrame(
        {
            "Weight": result.problem.weights,
            "Share": fit.shares[response],
            "Coefficient": fit.coefficients[response],
            "From": fit.low[response],
            "To": fit.high[response],
            "Correlation": fit.correlations[response],
        }
    ).sort_values("Share", ascending=False)
    title = f"What drives {subject}"
    if table["Coefficient"].isna().all():
        return View(title, finding(fit, response))
    top, scope = table.head(CHARTED).rename(index=names(result)), _scope(len(table))
    caption = "From and to hold nine in ten resamples. The correlation is the criterion's alone."
    blocks: list[Block] = [
        Chart(
            "Ridge coefficients and their intervals",
            lambda: charts.intervals(top),
            COEFFICIENTS + scope,
        ),
        Chart("Shares against the stated weights", lambda: charts.shares(top), SHARES + scope),
        Grid(
            title,
            table.rename_axis("Criterion"),
            caption,
            percent=["Weight", "Share"],
            missing="undefined",
            names=names(result),
        ),
    ]
    return View(title, finding(fit, response), blocks)


def finding(fit: RetroRegression, response: Hashable) -> str:
    subject, p = _subject(fit, response), len(fit.coefficients)
    opening = subject[0].upper() + subject[1:]
    if fit.coefficients[response].isna().all():
        return f"{opening} ties every object, so no criterion can be said to drive it."
    if p == 1:
        only = _labels(fit, fit.coefficients.index)
        return f"The study has one criterion alone, {only}, so {subject} has no drivers to compare."
    adjusted = fit.adjusted_r_squared[response]
    if np.isnan(adjusted):
        return (
            f"The table is too small to tell what drives {subject}: with "
            f"{count(fit.responses[response].count(), 'object')} and {p} criteria, any fit is "
            "perfect."
        )
    explained = f"The criteria explain {percent(max(adjusted, 0))} of its scores (adjusted R²)."
    most, least = fit.drivers(response), fit.drivers(response, most=False)
    if len(most) == p:
        return f"No criterion can be said to drive {subject} more than the others. {explained}"
    sentence = f"{opening} is driven most by {_labels(fit, most)}"
    if fit.coefficients[response][most[0]] < 0:
        sentence += " (against its direction)"
    if len(most) > 1:
        sentence = f"{_labels(fit, most)} cannot be told apart as the main drivers of {subject}"
        sentence = f"The criteria {sentence}"
    if len(least) == 1 and len(most) == 1:
        sentence += f" and least by {_labels(fit, least)}"
    elif len(least) == 1:
        sentence += f"; {_labels(fit, least)} counts least"
    return f"{sentence}. {explained}"


def variants_view(fit: RetroRegression) -> View:
    result = fit.comparison
    setting, method = setting_of(fit), result.name_of(str(fit.within))
    title, defined = f"Relevance by {setting} of {method}", fit.coefficients.dropna(axis=1)
    if defined.empty:
        return View(title, f"{method} ties every object at each {setting}, so nothing drives it.")
    ends = dict.fromkeys(defined.columns[[0, -1]])
    if fit.adjusted_r_squared.isna().all():
        ends = dict.fromkeys(defined.columns[:1])
    ordered = defined.loc[defined.max(axis=1).sort_values(ascending=False).index]
    blocks: list[Block] = []
    if len(defined.columns) > 1:
        top = ordered.head(CHARTED).rename(index=names(result))
        blocks.append(
            Chart(
                f"Coefficients as the {setting} of {method} rises",
                lambda: charts.coefficient_paths(top, setting),
                "One line a criterion. The highest are named." + _scope(len(ordered)),
            )
        )
    table = pd.concat([fit.coefficients.loc[ordered.index], fit.r_squared.to_frame().T])
    heading = f"Coefficients by {setting} of {method}"
    blocks.append(_grid(result, heading, table.rename(columns=variant_text)))
    return View(title, " ".join(finding(fit, each) for each in ends), blocks)


def _shared_credit(fit: RetroRegression) -> list[Text]:
    label = fit.comparison.settled.label_of
    pairs = [
        f"{label(first)} with {label(second)} ({correlation:.2f})"
        for first, second, correlation in fit.correlated.head(200).to_numpy()
    ]
    text = (
        "Strongly correlated criteria share their credit, so read their shares and plain "
        f"correlations too: {listing(pairs, 4, quote=False)}."
    )
    return [Text(text, "warning")] if pairs else []


def _grid(result: Comparison, title: str, table: pd.DataFrame, rows: str = "Criterion") -> Grid:
    return Grid(title, table.rename_axis(rows), missing="undefined", names=names(result))


def _subject(fit: RetroRegression, response: Hashable) -> str:
    result = fit.comparison
    if fit.within:
        return f"{result.name_of(fit.within)} at {setting_of(fit)} {variant_text(response)}"
    if response == CONSENSUS and not result.official:
        return "the consensus"
    return f"the ranking by {result.name_of(str(response))}"


def _labels(fit: RetroRegression, criteria: list[str]) -> str:
    return listing([fit.comparison.settled.label_of(each) for each in criteria], quote=False)


def setting_of(fit: RetroRegression) -> str:
    return str(fit.coefficients.columns.name or "variant")


def variant_text(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _scope(criteria: int) -> str:
    if criteria <= CHARTED:
        return ""
    return f" Only the {CHARTED} strongest of {criteria} criteria are drawn."
