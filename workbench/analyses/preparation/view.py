"""Gaps, outliers and clipped values, for a reader."""

import numpy as np
import pandas as pd

from workbench.analyses.preparation.steps import Preparation, before_and_after, preparation
from workbench.core.comparison import Comparison
from workbench.kernels.outliers import MOST_KURTOSIS, MOST_SKEWNESS, has_outliers
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.prepare import FILLED_WITH
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.numbers import plain_value

charts = charts_of("preparation")
CHARTED_OBJECTS = 40
CHARTED_CRITERIA = 30
CHARTED_TREATMENTS = 20
CHARTED_VALUES = 200  # of one criterion, so that a chart stays small
RULE = (
    f"A criterion has outliers when its skewness is {MOST_SKEWNESS:g} or more, either way, and its"
    f" excess kurtosis {MOST_KURTOSIS:g} or more. The rule leaves alone levels, criteria with two"
    " values, and those that are treated or scaled by hand."
)


def report_views(result: Comparison, focus: object = None) -> list[View]:
    """Only the steps that did something."""
    treats = result.settled.objects.outliers == "auto"
    has_gaps = bool((result.prepared.coverage < 1).any())
    if not (treats or has_gaps or len(result.prepared.clipped)):
        return []
    found = preparation(result)
    views = [gaps_view(found)] if has_gaps else []
    if treats:
        views.append(outliers_view(found))
    return views + _clipped_views(found)


def preparation_views(found: Preparation) -> list[View]:
    return [gaps_view(found), outliers_view(found), *_clipped_views(found)]


def gaps_view(found: Preparation) -> View:
    prepared, gaps = found.prepared, found.gaps.to_numpy()
    if not gaps.any():
        return View("Gaps", "Every object has a value on every criterion.")
    labels = np.array([found.study.label_of(name) for name in found.gaps.columns], dtype=object)
    lacking = np.flatnonzero(gaps.any(axis=1))
    lacking = lacking[np.argsort(prepared.coverage[lacking], kind="stable")]
    patterns, which = np.unique(gaps[lacking], axis=0, return_inverse=True)
    phrases = np.array([listing(labels[each], 2, quote=False) for each in patterns], dtype=object)
    objects = pd.DataFrame(
        {
            "Coverage": prepared.coverage[lacking],
            "Gaps": gaps[lacking].sum(axis=1),
            "Ranked": prepared.ranked[lacking],
            "Lacks": phrases[which],
        },
        index=found.gaps.index[lacking].rename("Object"),
    )
    caption = "Coverage is the share of the criteria on which the object has data, before filling."
    blocks: list[Block] = [
        _gaps_chart(found, lacking, labels),
        Grid("Objects with gaps", objects, caption, percent=["Coverage"]),
    ]
    if len(found.filled):
        blocks.append(Grid("Values put in the gaps", _cells(found, found.filled)))
    return View("Gaps", _gaps_finding(found, objects), blocks)


def _gaps_finding(found: Preparation, objects: pd.DataFrame) -> str:
    settings, gaps = found.prepared.settings, found.gaps.to_numpy()
    least = objects["Coverage"].iloc[0]
    thinnest = objects.index[objects["Coverage"] == least]
    text = (
        f"Of {len(gaps):,} objects, {len(objects):,} {'has' if len(objects) == 1 else 'have'} gaps:"
        f" {count(int(gaps.sum()), 'cell')} of {gaps.size:,}. Coverage is lowest for"
        f" {listing(thinnest, 3, quote=False)} ({least:.0%})."
    )
    if len(found.filled):
        how = FILLED_WITH[settings.gaps].format(group=settings.gap_group)
        verb = "is" if len(found.filled) == 1 else "are"
        text += f" {count(len(found.filled), 'gap')} {verb} filled with {how}."
    if settings.gaps == "own-average":
        text += " Nothing is filled: each object is averaged over what it has."
    if unranked := int((~objects["Ranked"]).sum()):
        text += f" Gaps leave {count(unranked, 'object')} unranked."
    return text


def _gaps_chart(found: Preparation, lacking: np.ndarray, labels: np.ndarray) -> Chart:
    prepared, gaps = found.prepared, found.gaps.to_numpy()
    rows = lacking[:CHARTED_OBJECTS]
    counts = gaps[rows].sum(axis=0)
    columns = np.argsort(-counts, kind="stable")[: min(CHARTED_CRITERIA, np.count_nonzero(counts))]
    fate = "Left out of its average" if prepared.settings.gaps == "own-average" else "Filled"
    fates = np.where(prepared.ranked[rows], fate, "Object not ranked")
    table = pd.DataFrame(
        np.where(gaps[np.ix_(rows, columns)], fates[:, None], ""),
        index=found.gaps.index[rows],
        columns=labels[columns],
    )
    caption = "Each square is a gap. Only objects and criteria that have gaps are drawn"
    if len(rows) < len(lacking):
        caption += f": the {len(rows)} of {len(lacking):,} objects with the most"
    if len(columns) < gaps.any(axis=0).sum():
        caption += f", and {len(columns)} of {gaps.any(axis=0).sum():,} such criteria"
    return Chart("Who lacks what", lambda: charts.gaps(table), caption + ".")


def outliers_view(found: Preparation) -> View:
    outliers, label_of = found.outliers, found.study.label_of
    if not len(outliers):
        return View("Outliers", "No criterion has outliers.", [Text(RULE, "aside")])
    treated = found.prepared.settings.outliers == "auto"
    table = pd.DataFrame(
        {
            "Treatment": outliers["treatment"],
            "Pulled in": [listing(each, 5, quote=False) for each in outliers["objects"]],
            "Skewness": outliers["skewness"].round(2),
            "Skewness after": outliers["skewness_after"].round(2),
            "Kurtosis": outliers["kurtosis"].round(2),
            "Kurtosis after": outliers["kurtosis_after"].round(2),
        }
    ).set_axis(pd.Index(map(label_of, outliers.index), name="Criterion"))
    if not treated:
        table = table[["Skewness", "Kurtosis"]]
    blocks: list[Block] = [
        _outliers_chart(found, treated),
        Grid("Criteria with outliers", table, RULE),
    ]
    return View("Outliers", _outliers_finding(found, treated), blocks)


def _outliers_finding(found: Preparation, treated: bool) -> str:
    outliers = found.outliers

    def named(criteria: pd.DataFrame) -> str:
        return listing([found.study.label_of(name) for name in criteria.index], 3, quote=False)

    text = (
        f"Of {count(found.prepared.problem.p, 'criterion', 'criteria')}, {len(outliers):,}"
        f" {'has' if len(outliers) == 1 else 'have'} outliers"
    )
    if not treated:
        return (
            f"{text}: {named(outliers)}. They are not treated, so under min-max scaling a few"
            " objects squeeze all the others together."
        )
    text += "."
    if len(pulled := outliers[outliers["treatment"] == "winsorised"]):
        text += (
            f" Winsorising pulls in {count(int(pulled['changed'].sum()), 'value')} of"
            f" {count(len(pulled), 'criterion', 'criteria')}."
        )
    if len(logged := outliers[outliers["treatment"] == "logarithm"]):
        text += f" A logarithm is taken of {named(logged)}."
    after = zip(outliers["skewness_after"], outliers["kurtosis_after"], strict=True)
    if len(failing := outliers[[has_outliers(*shape) for shape in after]]):
        text += f" Outliers remain in {named(failing)}."
    return text


def _outliers_chart(found: Preparation, treated: bool) -> Chart:
    names = found.outliers["kurtosis"].nlargest(CHARTED_TREATMENTS).index

    def build() -> object:
        points = [_points(found, name, row, treated) for row, name in enumerate(names)]
        return charts.spreads(pd.concat(points), [found.study.label_of(name) for name in names])

    caption = "Each tick is an object, placed from the criterion's lowest value to its highest."
    if len(names) < len(found.outliers):
        caption += f" The {len(names)} of {len(found.outliers)} most extreme criteria are drawn."
    if found.prepared.problem.basis.n > CHARTED_VALUES:
        caption += f" {CHARTED_VALUES} objects are drawn for each, the extremes among them."
    title = "Outliers before and after" if treated else "Outliers"
    return Chart(title, build, caption)


def _points(found: Preparation, name: str, row: int, treated: bool) -> pd.DataFrame:
    objects, before, after = before_and_after(found.prepared, name)
    order = np.argsort(before, kind="stable")
    if len(order) > CHARTED_VALUES:
        ends = CHARTED_VALUES // 10
        inner = np.linspace(ends, len(order) - ends - 1, CHARTED_VALUES - 2 * ends).astype(int)
        order = np.r_[order[:ends], order[inner], order[-ends:]]
    pulled = (before != after) & (found.outliers.loc[name, "treatment"] == "winsorised")
    stages = {"Before": before, "After": after} if treated else {"As given": before}
    return pd.concat(
        pd.DataFrame(
            {
                "row": row,
                "stage": stage,
                "object": objects[order].astype("str"),
                "value": before[order],
                "place": ((values[order] - values.min()) / np.ptp(values)).round(4),
                "focus": pulled[order],
            }
        )
        for stage, values in stages.items()
    )


def _clipped_views(found: Preparation) -> list[View]:
    clipped = found.clipped
    if not len(clipped):
        return []
    criteria = [found.study.label_of(name) for name in clipped["criterion"].unique()]
    finding = (
        f"The goalposts of {listing(criteria, 3, quote=False)} clip {count(len(clipped), 'value')},"
        " so going further past them counts for nothing."
    )
    table = _cells(found, clipped).rename(columns={"Bound": "Counts as"})
    return [View("Clipped values", finding, [Grid("Values beyond the goalposts", table)])]


def _cells(found: Preparation, cells: pd.DataFrame) -> pd.DataFrame:
    criteria = {each.name: each for each in found.study.criteria}
    labels = {name: found.study.label_of(name, unit=True) for name in cells["criterion"].unique()}
    shown = cells.assign(criterion=cells["criterion"].map(labels))
    numbers = [not criteria[name].levels for name in cells["criterion"]]
    shown.loc[numbers, "value"] = [plain_value(float(x)) for x in cells.loc[numbers, "value"]]
    return shown.rename(columns=str.capitalize).set_index("Object")
