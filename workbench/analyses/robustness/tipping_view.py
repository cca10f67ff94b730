"""Tipping points of the weights, and the smallest changes of a value."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.robustness.tipping import PRECISION, TippingPoints
from workbench.analyses.robustness.wording import criterion_names, first_of, labels_of, under
from workbench.core.comparison import Comparison
from workbench.messages.wording import count
from workbench.views.blocks import Block, Chart, Grid, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import name_of

charts = charts_of("robustness")

CHARTED, PATHS, DEPTH, NAMED = 30, 3, 8, 6


def tipping_view(found: TippingPoints, focus: object = None, paths: int = PATHS) -> View:
    """With a chart of ranks for each of the `paths` criteria that are nearest to tipping."""
    title = "Tipping points"
    if found.fixed:
        return View(title, found.fixed)
    ranges = nearest_first(found)
    labelled = ranges.set_axis(labels_of(found.comparison, ranges.index))
    shares = {"share": "Share", "low": "From", "high": "To"}
    typed = {"weight": "Weight", "low_weight": "Weight from", "high_weight": "Weight to"}
    names = shares | typed | {"below": "Just below", "above": "Just above"}
    table = ranges.filter(list(names)).rename(columns=names).replace(np.inf, np.nan)
    kept = "first place stays" if found.top == 1 else f"the top {found.top} stay the same"
    meaning = f"One weight moves, and the others keep their proportions. Within this range, {kept}."
    scope = first_of(CHARTED, len(ranges), "criteria nearest to tipping")
    heading = "How far each weight can move"
    blocks: list[Block] = [
        Chart(
            heading,
            lambda: charts.weight_ranges(labelled.head(CHARTED)),
            f"{scope}{meaning} The line is the present share.",
        ),
        Grid(
            heading,
            table.rename_axis("Criterion"),
            meaning,
            percent=list(shares.values()),
            missing="no limit",
            names=criterion_names(found.comparison),
        ),
        *(path_chart(found, name, focus) for name in ranges.index[:paths]),
    ]
    return View(title, _tipping_finding(found, labelled), blocks)


def nearest_first(found: TippingPoints) -> pd.DataFrame:
    """The ranges, with the distances `down` and `up` to a tipping point: infinite if none."""
    ranges = found.ranges
    down = np.where(ranges["below"] == "", np.inf, ranges["share"] - ranges["low"])
    up = np.where(ranges["above"] == "", np.inf, ranges["high"] - ranges["share"])
    return ranges.assign(down=down, up=up).iloc[np.argsort(np.minimum(down, up), kind="stable")]


def _tipping_finding(found: TippingPoints, ranges: pd.DataFrame) -> str:
    result = found.comparison
    subject = "First place" if found.top == 1 else f"The top {found.top}"
    subject += f"{under(result, found.ranking)} ({name_of(result, *found.leaders)})"
    label, nearest = ranges.index[0], ranges.iloc[0]
    distance = min(nearest["down"], nearest["up"])
    if np.isinf(distance):
        return f"{subject} stays however far any one weight moves."
    if nearest["down"] < nearest["up"]:
        verb, end, change = "falls", nearest["low"], nearest["below"]
    else:
        verb, end, change = "rises", nearest["high"], nearest["above"]
    if distance <= PRECISION:
        return (
            f"{subject} changes as soon as the weight of {label} {verb} at all, leaving {change}."
        )
    digits = int(np.clip(np.ceil(-np.log10(100 * distance)), 1, 4))  # enough to tell the two apart
    return (
        f"{subject} changes soonest when the share of {label} {verb} from"
        f" {nearest['share']:.{digits}%} to {end:.{digits}%}, leaving {change}."
    )


def path_chart(found: TippingPoints, criterion: str, focus: object = None) -> Chart:
    result = found.comparison
    depth = min(result.problem.n, max(DEPTH, min(found.top, 50) + 2))

    def build() -> object:
        paths = found.paths_of([criterion])
        ranks = paths[paths["rank"] <= depth].pivot(index="object", columns="share", values="rank")
        # The lines with a name: the highlighted object, the leaders, then those that rise highest.
        merit = (1 / ranks**2).sum(axis=1)
        merit += 1000 * ranks.index.isin(found.leaders[:3]) + 2000 * (ranks.index == focus)
        named = merit.nlargest(NAMED).index
        return charts.rank_paths(ranks, named, found.ranges.loc[criterion], depth, focus)

    caption = first_of(depth, result.problem.n, "first places")
    caption += "The dashed line is the present share, and the result holds in the shaded range."
    return Chart(
        f"Ranks against the weight of {result.settled.label_of(criterion)}", build, caption
    )


def changes_view(
    result: Comparison, changes: pd.DataFrame, lift: object, above: object, key: str
) -> View:
    """The table of `smallest_changes`, the smallest share of a range first."""
    changes = changes.sort_values("of_range", kind="stable")
    rows = [_change_row(result, row) for row in changes.itertuples()]
    columns = ["Now", "Needed", "Change", "Of the range", "Remark"]
    table = pd.DataFrame(rows, changes.index.rename("Criterion"), columns)
    words = criterion_names(result, unit=True)
    aim = f"{name_of(result, lift)} above {name_of(result, above)}{under(result, key)}"
    if changes["change"].notna().any():
        label = result.settled.label_of(changes.index[0], unit=True)
        present, needed = rows[0][:2]
        finding = f"The smallest change that lifts {aim} is in {label}, from {present} to {needed}."
    else:
        finding = f"No single improvement within reach lifts {aim}."
    caption = (
        "One value changes, and everything is ranked again. The search goes one whole range beyond"
        " the best."
    )
    grid = Grid("What it would take", table, caption, percent=["Of the range"], names=words)
    return View("Smallest change", finding, [grid])


def _change_row(result: Comparison, row: Any) -> tuple[str, str, str, float, str]:
    present = _value_text(row.present)
    if formula := result.settled.input.derive.get(row.Index):
        return present, "", "", np.nan, f"follows from {formula}"
    if not present:
        return "no value", "", "", np.nan, ""
    if pd.isna(row.needed):
        return present, "not enough alone", "", np.nan, ""
    if any(each.name == row.Index and each.levels for each in result.problem.settings):
        change = f"up {count(int(row.change), 'level')}"
    elif isinstance(row.needed, str):  # a date, a duration or a truth value
        change = ""
    else:
        change = f"{float(f'{row.change:.5g}'):+,.10g}"
    if not row.beyond_best:
        remark = ""
    elif row.Index in result.problem.criteria:
        remark = "better than any in the table"
    else:
        remark = "beyond any in the table"
    return present, _value_text(row.needed, 10), change, row.of_range, remark


def _value_text(value: float | str, digits: int = 7) -> str:
    """The value needed keeps all its digits, as one that is rounded might not lift."""
    if isinstance(value, str):
        return value
    return "" if np.isnan(value) else f"{float(f'{value:.{digits}g}'):,.12g}"
