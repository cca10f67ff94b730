"""What the rules for gaps and outliers, and the goalposts, did to the criteria."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.fitted import FittedCriterion
from workbench.core.prepared import Prepared
from workbench.kernels.outliers import has_outliers, skew_and_kurtosis
from workbench.pipeline.fit.treatments import is_open_to_outlier_rule
from workbench.study.study import Study
from workbench.views.blocks import View
from workbench.views.result import Result

OUTLIER_COLUMNS = (
    "treatment",
    "changed",
    "objects",
    "skewness",
    "kurtosis",
    "skewness_after",
    "kurtosis_after",
)


@dataclass(frozen=True, eq=False, repr=False)
class Preparation(Result):
    """What was done to the data before any method saw them.

    Attributes:
        gaps: Objects by criteria: true where the table has no value.
        coverage: Each object's share of the criteria on which it has data, before filling.
        filled: The filled cells: object, criterion, value.
        clipped: The cells beyond their goalposts: object, criterion, value, bound.
        outliers: One row for each criterion that has outliers: its `treatment` ("winsorised",
            "logarithm" or "none"), how many values were `changed`, the `objects` that were pulled
            in, and its `skewness` and excess `kurtosis`, before and after.
    """

    gaps: pd.DataFrame
    coverage: pd.Series
    filled: pd.DataFrame
    clipped: pd.DataFrame
    outliers: pd.DataFrame
    study: Study
    prepared: Prepared
    notes: Sequence[str] = field(default=())

    def views(self) -> list[View]:
        from workbench.analyses.preparation.view import preparation_views

        return preparation_views(self)


@for_each_group
def preparation(result: Comparison) -> Preparation:
    """Show who lacks what, what was filled or clipped, and how outliers were treated.

    Args:
        result: A comparison. Over periods, outliers are those of all periods together.

    Returns:
        Each object's `gaps` and `coverage`, the `filled` and `clipped` cells, and the `outliers`.

    >>> import workbench as wb
    >>> found = preparation(wb.compare("asem"))
    >>> int(found.gaps.sum().sum()), found.outliers.loc["Flights", "objects"]
    (65, ['Malta'])
    """
    prepared = result.prepared
    readings = prepared.readings
    names = pd.Index([each.name for each in readings.criteria], name="criterion")
    return Preparation(
        gaps=pd.DataFrame(np.isnan(readings.raw), index=readings.objects, columns=names),
        coverage=pd.Series(prepared.coverage, index=readings.objects, name="coverage"),
        filled=prepared.filled,
        clipped=prepared.clipped,
        outliers=_outliers(prepared),
        study=result.settled,
        prepared=prepared,
    )


def before_and_after(prepared: Prepared, criterion: str) -> tuple[pd.Index, Floats, Floats]:
    """The objects that a criterion was fitted on, with their raw and their treated values."""
    problem = prepared.problem.basis
    j = problem.position(criterion)
    known = ~np.isnan(problem.raw[:, j])
    return problem.objects[known], problem.raw[known, j], problem.values[known, j]


def _outliers(prepared: Prepared) -> pd.DataFrame:
    rows = {}
    for fitted in prepared.fitted:
        if not is_open_to_outlier_rule(fitted.settings):
            continue
        objects, before, after = before_and_after(prepared, fitted.name)
        shape = _shape(before)
        if not has_outliers(*shape) or len(np.unique(before)) == 2:
            continue
        changed = before != after
        pulled = list(objects[changed]) if fitted.limits else []
        rows[fitted.name] = (_treatment(fitted), int(changed.sum()), pulled, *shape, *_shape(after))
    found = pd.DataFrame.from_dict(rows, orient="index", columns=list(OUTLIER_COLUMNS))
    return found.rename_axis("criterion")


def _shape(values: Floats) -> tuple[float, float]:
    return skew_and_kurtosis(values, float(values.min()), float(values.max()))


def _treatment(fitted: FittedCriterion) -> str:
    if fitted.skew_log:
        return "logarithm"
    return "winsorised" if fitted.limits else "none"
