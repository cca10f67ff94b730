"""Tipping points of the weights, and the smallest changes of a value."""

import numpy as np
import pandas as pd

from workbench.analyses.robustness.tipping import PRECISION, TippingPoints
from workbench.core.comparison import Comparison
from workbench.messages.wording import count
from workbench.views.blocks import Block, Chart, Grid, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import asides, name_of, under

charts = charts_of("robustness")

CHARTED, PATHS, DEPTH, NAMED = 30, 3, 8, 6


def tipping_view(
    result: Comparison, found: TippingPoints, focus: object = None, paths: int = PATHS
) -> View:
    """With a chart of ranks for each of the `paths` criteria that are nearest to tipping."""
    title = "Tipping points"
    if found.fixed:
        return View(title, found.fixed)
    ranges = nearest_first(found)
    shares = {"share": "Share", "low": "From", "high": "To"}
    typed = {"weight": "Weight", "low_weight": "Weight from", "high_weight": "Weight to"}
    names = shares | typed | {"below": "Just below", "above": "Just above"}
    table = (
        ranges.filter(list(names))
        .rename(columns=names)
        .replace(np.inf, np.nan)
        .rename_axis("Criterion")
    )
    kept = "first place stays" if found.top == 1 else f"the top {found.top} stay the same"
    meaning = f"One weight moves, and the others keep their proportions. Within this range, {kept}."
    heading = "How far each weight can move"
    blocks: list[Block] = [
        *asides(found.notes),
        Chart(
            heading,
            lambda: charts.weight_ranges(ranges.head(CHARTED)),
            meaning + " The line is the present share.",
        ),
        Grid(heading, table, meaning, percent=list(shares.values()), missing="no limit"),
        *(path_chart(result, found, name, focus) for name in ranges.index[:paths]),
    ]
    return View(title, _tipping_finding(result, found, ranges), blocks)


def nearest_first(found: TippingPoints) -> pd.DataFrame:
    """The ranges, with the distances `down` and `up` to a tipping point, infinite where there is
    none.
    """
    ranges = found.ranges
    down = (ranges["share"] - ranges["low"]).where(ranges["below"] != "", np.inf)
    up = (ranges["high"] - ranges["share"]).where(ranges["above"] != "", np.inf)
    return ranges.assign(down=down, up=up).iloc[np.argsort(np.minimum(down, up), kind="stable")]


def _tipping_finding(result: Comparison, found: TippingPoints, ranges: pd.DataFrame) -> str:
    subject = "First place" if found.top == 1 else f"The top {found.top}"
    subject += f"{under(found.ranking)} ({name_of(result, *found.leaders)})"
    name, nearest = ranges.index[0], ranges.iloc[0]
    if np.isinf(distance := min(nearest["down"], nearest["up"])):
        return f"{subject} stays however far any one weight moves."
    verb, end, change = (
        ("falls", "low", "below") if nearest["down"] < nearest["up"] else ("rises", "high", "above")
    )
    if distance <= PRECISION:
        return (
            f"{subject} changes as soon as the weight of {name} {verb} at all, leaving"
            f" {nearest[change]}."
        )
    return (
        f"{subject} changes soonest when the share of {name} {verb} from {nearest['share']:.1%} to "
        f"{nearest[end]:.1%}, leaving {nearest[change]}."
    )


def path_chart(
    result: Comparison, found: TippingPoints, criterion: str, focus: object = None
) -> Chart:
    def build() -> object:
        depth = min(result.problem.n, max(DEPTH, min(found.top, 50) + 2))
        paths = found.paths[
            (found.paths["criterion"] == criterion) & (found.paths["rank"] <= depth)
        ]
        ranks = paths.pivot(index="object", columns="share", values="rank")
        merit = (
            (1 / ranks**2).sum(axis=1)
            + 1000 * ranks.index.isin(found.leaders[:3])
            + 2000 * (ranks.index == focus)
        )
        named = merit.nlargest(NAMED).index
        return charts.rank_paths(ranks, named, found.ranges.loc[criterion], depth, focus)

    caption = "The dashed line is the present share, and the result holds in the shaded range."
    return Chart(f"Ranks against the weight of {criterion}", build, caption)


def changes_view(
    result: Comparison, changes: pd.DataFrame, lift: object, above: object, key: str
) -> View:
    changes = changes.sort_values("of_range", kind="stable")
    lifted, passed = name_of(result, lift), name_of(result, above) + under(key)
    levels = {each.name for each in result.problem.settings if each.levels}

    def shown(value: object) -> str:
        return (
            "not enough alone"
            if pd.isna(value)
            else f"{value:,.10g}"
            if isinstance(value, float)
            else str(value)
        )

    def step(name: str, change: float) -> str:
        return (
            ""
            if np.isnan(change)
            else "up " + count(int(change), "level")
            if name in levels
            else f"{change:+,.10g}"
        )

    table = pd.DataFrame(
        {
            "Now": changes["present"].map(shown),
            "Needed": changes["needed"].map(shown),
            "Change": [step(name, change) for name, change in changes["change"].items()],
            "Of the range": changes["of_range"],
            "Remark": np.where(
                changes["beyond_best"].fillna(False), "better than any in the table", ""
            ),
        }
    ).rename_axis("Criterion")
    finding = f"No single improvement within reach lifts {lifted} above {passed}."
    if changes["change"].notna().any():
        finding = (
            f"The smallest change that lifts {lifted} above {passed} is in {table.index[0]}, from "
            f"{table['Now'].iloc[0]} to {table['Needed'].iloc[0]}."
        )
    caption = (
        "One value changes, and everything is ranked again. The search goes one whole range beyond"
        " the best."
    )
    return View(
        "Smallest change",
        finding,
        [Grid("What it would take", table, caption, percent=["Of the range"])],
    )
