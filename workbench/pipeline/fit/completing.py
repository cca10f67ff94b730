"""Gaps in the criteria: left as they are, refused, or filled as the user chose."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from workbench.arrays import Booleans, Floats
from workbench.core.fitted import ByRow, FittedCriterion
from workbench.core.prepared import Completed, coverage_of, is_below
from workbench.core.readings import Readings
from workbench.kernels.filling import Between, filled_over_time, group_means, group_medians
from workbench.messages.errors import NothingToRank, StudyError
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.treatments import learn_treatment
from workbench.study.criteria import Criterion
from workbench.study.gaps import BY_GROUP, OVER_TIME, GapSettings

T = TypeVar("T")
LEARNT_FILLS = ("worst", "median", "mean", *BY_GROUP)


def learn_fills(
    readings: Readings, settings: GapSettings, columns: Sequence[int]
) -> dict[str, FittedCriterion]:
    """What the rule puts in a gap of each of `columns`, by the criterion's name."""
    if settings.gaps not in LEARNT_FILLS:
        return {}
    by_group = settings.gaps in BY_GROUP
    groups = np.zeros(len(readings.raw), dtype=np.int64)
    if by_group:
        groups = _needed(readings.gap_groups, settings)
    donors = groups >= 0
    if settings.least_coverage:
        donors &= ~is_below(coverage_of(readings.raw), settings.least_coverage)
    size = len(readings.gap_group_names) if by_group else 1
    learnt = {}
    for j in columns:
        criterion, column = readings.criteria[j], readings.raw[:, j]
        known = donors & ~np.isnan(column)
        if not known.any():
            continue
        if settings.gaps == "worst" and settings.format_1_worst and criterion.winsorize:
            fills = _first_of_the_worst(column[known], criterion, readings.objects[known])
        elif settings.gaps == "worst":
            fills = np.array([_worst(column[known], criterion, readings.objects[known])])
        elif settings.gaps in ("mean", "group-mean") and not criterion.is_ordinal:
            fills = group_means(column[known], groups[known], size)
        else:
            fills = group_medians(column[known], groups[known], size, _between(criterion))
        if by_group:
            held = np.flatnonzero(~np.isnan(fills))
            named = {readings.gap_group_names[at]: float(fills[at]) for at in held}
            learnt[criterion.name] = FittedCriterion(criterion, fill_by_group=named)
        else:
            learnt[criterion.name] = FittedCriterion(criterion, fill=float(fills[0]))
    return learnt


def _worst(known: Floats, criterion: Criterion, objects: ByRow) -> float:
    low, high = float(known.min()), float(known.max())
    if criterion.target is None:
        return high if criterion.direction == "min" else low
    # The end that is further from the target once treated. Of two as far, the higher.
    fitted = learn_treatment(FittedCriterion(criterion), known)
    below, above = fitted.treat(np.array([low, high]), objects[[known.argmin(), known.argmax()]])
    return low if below > above else high


def _first_of_the_worst(known: Floats, criterion: Criterion, objects: ByRow) -> Floats:
    treated = learn_treatment(FittedCriterion(criterion), known).treat(known, objects)
    return known[[(treated * criterion.sign).argmin()]]


def _between(criterion: Criterion) -> Between:
    """Between two levels a median is the worse one, as there is nothing in between."""
    if not criterion.is_ordinal:
        return "halfway"
    return "higher" if criterion.direction == "min" else "lower"


def complete(
    readings: Readings, settings: GapSettings, fills: dict[str, FittedCriterion]
) -> Completed:
    """Apply the rule for gaps, with the `fills` that were learnt for it."""
    raw = readings.raw
    gaps = np.isnan(raw)
    if not gaps.any():
        return Completed(readings, settings, raw, np.ones(len(raw), dtype=bool))
    if settings.gaps == "refuse":
        row, j = np.argwhere(gaps)[0]
        raise StudyError(
            f"'{readings.criteria[j].name}' has no value for '{readings.objects[row]}'"
            f" ({count(int(gaps.sum()), 'gap')} in all), and gaps are refused. Complete the table,"
            " or choose another rule for gaps.",
            settings=["objects.gaps"],
        )
    filled = raw
    if fills or settings.gaps in OVER_TIME:
        filled = _filled(readings, settings, fills, gaps)
    left = np.isnan(filled)
    most_left = raw.shape[1] - 1 if settings.gaps == "own-average" else 0
    ranked = left.sum(axis=1) <= most_left
    if settings.least_coverage:
        ranked &= ~is_below(coverage_of(raw), settings.least_coverage)
    return Completed(readings, settings, filled, ranked)


def _filled(
    readings: Readings, settings: GapSettings, fills: dict[str, FittedCriterion], gaps: Booleans
) -> Floats:
    filled, groups = readings.raw.copy(order="F"), readings.gap_group_of_each
    for j in np.flatnonzero(gaps.any(axis=0)):
        criterion = readings.criteria[j]
        if settings.gaps in OVER_TIME:
            both_ways = settings.gaps == "interpolate"
            filled[:, j] = filled_over_time(
                filled[:, j],
                *_needed(readings.timeline, settings),
                backwards=both_ways,
                linear=both_ways and not criterion.is_ordinal,
            )
        elif criterion.name in fills:
            filled[:, j] = fills[criterion.name].filled(filled[:, j], groups)
    return filled


def _needed(part: T | None, settings: GapSettings) -> T:
    if part is None:
        raise missing_column(settings)
    return part


def missing_column(settings: GapSettings) -> StudyError:
    if settings.gaps in BY_GROUP:
        what, setting = "the objects' groups", "objects.gap_group"
    else:
        what, setting = "periods", "objects.period"
    return StudyError(
        f"The gap rule '{settings.gaps}' needs a column of {what}. Name one, or choose another"
        " rule.",
        settings=[setting, "objects.gaps"],
    )


def refuse_too_few(completed: Completed) -> None:
    """Refuse gaps that leave a criterion without values, or fewer than two objects."""
    names = np.array([each.name for each in completed.readings.criteria], dtype=object)
    gaps = np.isnan(completed.readings.raw)
    left = np.count_nonzero(completed.ranked)
    empty = gaps.all(axis=0)
    if not empty.any() and left >= 2:
        empty = np.isnan(completed.complete[completed.ranked]).all(axis=0)
    if empty.any():
        raise NothingToRank(
            f"There are no values in {listing(names[empty])}. Ignore it, or choose other objects.",
            settings=["ignore"],
        )
    if left < 2:
        covered = bool(completed.settings.least_coverage)
        remedy = "Lower the limit on coverage" if covered else "Choose a rule to fill the gaps"
        raise NothingToRank(
            f"Ranking takes at least two objects, and gaps in {listing(names[gaps.any(axis=0)])}"
            f" leave {left}. {remedy}, or ignore those criteria.",
            settings=["objects.coverage" if covered else "objects.gaps"],
        )
