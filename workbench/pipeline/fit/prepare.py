"""From a table's rows to the Problem that methods see, with notes on what was done."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.core.fitted import FittedCriterion
from workbench.core.prepared import Completed, Prepared, is_below
from workbench.messages.errors import NothingToRank
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.completing import complete
from workbench.pipeline.fit.fitting import fit
from workbench.pipeline.fit.reading import read, read_with
from workbench.study.criteria import starting_weight
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.cells import folded
from workbench.tables.table import Table

FILLED_WITH = {
    "worst": "the worst value",
    "median": "the median",
    "mean": "the mean",
    "group-median": "the median of the same '{group}'",
    "group-mean": "the mean of the same '{group}'",
    "earlier": "the same object's last earlier value",
    "interpolate": "the same object's values in other periods",
}


def prepare(table: Table, study: Study, rows: Integers) -> Prepared:
    """The problem that `rows` make under a study whose criteria are settled."""
    if len(rows) < 2:
        raise NothingToRank(
            f"Ranking takes at least two objects, and {table.source} leaves {len(rows)}."
        )
    prepared = fit(read(table, study, rows), study, every_fill=True)
    notes = [
        *_weight_notes(prepared, study),
        *gap_notes(prepared),
        *_outlier_notes(prepared),
        *_scale_notes(prepared),
        *prepared.notes,
    ]
    return replace(prepared, notes=notes)


def transform(
    fitted: Sequence[FittedCriterion], table: Table, rows: Integers, settings: Objects
) -> tuple[Completed, Floats]:
    """Any table's `rows` under criteria that were fitted before. Nothing is learnt anew.

    Returns what became of the gaps, and the treated values of the objects that can be scored. Those
    hold NaN only under the rule 'own-average'.
    """
    readings = read_with(table, [each.settings for each in fitted], rows, settings)
    if readings.gap_group_names:
        stored = {name for each in fitted for name in each.fill_by_group}
        readings = replace(readings, gap_group_names=_as_stored(readings.gap_group_names, stored))
    completed = complete(readings, settings, {each.name: each for each in fitted})
    objects = readings.objects[completed.ranked]
    values = np.empty((len(objects), len(fitted)), order="F")
    for j, each in enumerate(fitted):
        values[:, j] = each.treat(completed.complete[completed.ranked, j], objects)
    return completed, values


def _as_stored(names: Sequence[str], stored: set[str]) -> tuple[str, ...]:
    """Gap groups under the spelling that the fitted table had."""
    spelling = {folded(name): name for name in stored}
    return tuple(spelling.get(folded(name), name) for name in names)


def gap_notes(completed: Completed) -> Iterator[Note]:
    """What the rule for gaps filled, and whom it left out."""
    readings, settings = completed.readings, completed.settings
    if completed.complete is not readings.raw and completed.fills.any():
        how = FILLED_WITH[settings.gaps].format(group=settings.gap_group)
        owners = listing(readings.objects[completed.fills.any(axis=1)])
        text = f"Filled {count(int(completed.fills.sum()), 'gap')} with {how}, for {owners}."
        yield Note(text, "gaps", settings=["objects.gaps"])
    if settings.gaps == "own-average":
        partial = readings.objects[completed.ranked & (completed.coverage < 1)]
        if len(partial):
            text = f"Averaged over only the criteria that they have: {listing(partial)}."
            yield Note(text, "gaps", settings=["objects.gaps"])
    if completed.ranked.all():
        return
    thin = is_below(completed.coverage, settings.least_coverage)
    if thin.any():
        text = (
            f"Data on less than {settings.least_coverage:.0%} of the criteria leave"
            f" {count(int(thin.sum()), 'object')} unranked: {listing(readings.objects[thin])}."
        )
        yield Note(text, "gaps", "warning", ["objects.coverage"])
    lacking = ~completed.ranked & ~thin
    if lacking.any():
        columns = np.flatnonzero(np.isnan(completed.complete[lacking]).any(axis=0))
        text = (
            f"Gaps in {listing([readings.criteria[j].called for j in columns])} leave"
            f" {count(int(lacking.sum()), 'object')} unranked:"
            f" {listing(readings.objects[lacking])}."
        )
        yield Note(text, "gaps", "warning", ["objects.gaps"])


def _weight_notes(prepared: Prepared, study: Study) -> Iterator[Note]:
    criteria = prepared.readings.criteria
    if prepared.readings.weightless:
        weighted = {each.name for each in criteria}
        idle = [each.called for each in study.criteria if each.name not in weighted]
        text = f"Left out for having weight 0: {listing(idle)}."
        yield Note(text, "weights", settings=["criteria.weight"])
    if study.weighting.scheme != "manual":
        return
    for parent in dict.fromkeys(group.parent for group in study.groups if group.weight):
        usual = starting_weight(study, parent)
        loose = [each.called for each in criteria if each.group == parent and each.weight == 1]
        if loose and usual != 1:
            text = (
                f"{listing(loose)} has a weight of about 1 beside others that weigh {usual:g} on"
                " average. Check that, or put it in a group."
            )
            yield Note(text, "weights", "warning", ["criteria.weight", "criteria.group"])


def _outlier_notes(prepared: Prepared) -> Iterator[Note]:
    if prepared.settings.outliers != "auto":
        return
    learnt = prepared.learnt.values()
    pulled = [
        each.settings.called for each in learnt if each.limits and not each.settings.winsorize
    ]
    logged = [each.settings.called for each in learnt if each.skew_log]
    if pulled:
        yield Note(
            f"Pulled in the outliers of {listing(pulled, 3)}.",
            "outliers",
            "info",
            ["objects.outliers"],
        )
    if logged:
        text = (
            f"Took the logarithm of {listing(logged, 3)}, for having too many outliers to pull in."
        )
        yield Note(text, "outliers", "info", ["objects.outliers"])


def _scale_notes(prepared: Prepared) -> Iterator[Note]:
    problem = prepared.problem
    for j, each in enumerate(problem.settings):
        if each.target is None:
            continue
        low, high = np.nanmin(problem.raw[:, j]), np.nanmax(problem.raw[:, j])
        if not low <= each.target <= high:
            text = (
                f"The target {each.target:g} lies outside the values of '{each.name}', {low:g} to"
                f" {high:g}. Check its unit."
            )
            yield Note(text, "criteria", "warning", ["criteria.target"])
    if any(each.goalposts for each in problem.settings) and len(clipped := prepared.clipped):
        called = {each.name: each.called for each in problem.settings}
        criteria = [called[name] for name in clipped["criterion"].unique()]
        text = (
            f"Clipped {count(len(clipped), 'value')} to the goalposts of"
            f" {listing(criteria)}, for {listing(clipped['object'].unique())}."
        )
        yield Note(text, "clipped", settings=["criteria.goalposts"])
