"""Learning each criterion's treatment from the ranked objects' values."""

from dataclasses import replace

import numpy as np

from workbench.arrays import Floats
from workbench.core.fitted import FittedCriterion
from workbench.kernels.sameness import merge_same
from workbench.study.criteria import Criterion
from workbench.study.gaps import GapSettings

LOG_OFFSET = 0.01  # of the range, so that the extreme at the short end has a logarithm


def is_treated(criterion: Criterion) -> bool:
    """Whether the user's settings make its values other than its raw numbers."""
    numbers_as_levels = criterion.ordinal and not criterion.levels
    shaped = criterion.log or criterion.winsorize > 0 or criterion.target is not None
    return numbers_as_levels or shaped or criterion.bounds is not None


def is_open_to_outlier_rule(criterion: Criterion) -> bool:
    """The rule leaves alone levels, and whatever the user has treated or scaled by hand."""
    return not (criterion.is_ordinal or criterion.ratio or is_treated(criterion))


def learn_treatment(fitted: FittedCriterion, known: Floats) -> FittedCriterion:
    """`fitted` with what its settings ask to be learnt from the gapless values `known`."""
    criterion = fitted.settings
    if criterion.ordinal:
        numbers = np.unique(merge_same(known)).tolist()
        return replace(fitted, numbers=tuple(numbers[:: -1 if criterion.direction == "min" else 1]))
    if criterion.winsorize:
        low, high = np.quantile(known, [criterion.winsorize, 1 - criterion.winsorize]).tolist()
        fitted = replace(fitted, limits=(low, high))
    if criterion.bounds:
        low, high = np.log(criterion.bounds).tolist() if criterion.log else criterion.bounds
        fitted = replace(fitted, clip=(low, high))
    return fitted


def learn_outliers(
    fitted: FittedCriterion, known: Floats, settings: GapSettings
) -> FittedCriterion | None:
    """`fitted` with the treatment that the outlier rule calls for, or None if it calls for none."""
    from workbench.kernels.outliers import has_outliers, skew_and_kurtosis, winsorising_limits

    known = np.array(known)  # one compiled version serves every caller
    low, high = float(known.min()), float(known.max())
    skewness, kurtosis = skew_and_kurtosis(known, low, high)
    if not has_outliers(skewness, kurtosis):
        return None
    if ((known == low) | (known == high)).all():
        return None
    if limits := winsorising_limits(known, settings.outlier_points):
        # An end without outliers stays open, so that a later value beyond it still counts.
        lower = limits[0] if limits[0] > low else None
        upper = limits[1] if limits[1] < high else None
        return replace(fitted, limits=(lower, upper))
    offset = LOG_OFFSET * (high - low)
    return replace(fitted, skew_log=(low, offset, 1.0) if skewness > 0 else (high, offset, -1.0))
