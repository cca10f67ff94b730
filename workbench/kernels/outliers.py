"""The rule for outliers that composite indices use: skewness and kurtosis together."""

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.compiled import kernel

MOST_SKEWNESS = 2.0
MOST_KURTOSIS = 3.5


@kernel
def skew_and_kurtosis(values: Floats, low: float, high: float) -> tuple[float, float]:
    """Skewness and excess kurtosis, bias-corrected as in Excel, with values clipped to the limits.

    NaN for fewer than four values, or for equal ones.
    """
    n = float(len(values))
    if n < 4 or low == high:
        return np.nan, np.nan
    mean = 0.0
    for value in values:
        mean += (min(max(value, low), high) - low) / (high - low) / n
    second = third = fourth = 0.0
    for value in values:
        deviation = (min(max(value, low), high) - low) / (high - low) - mean
        second += deviation**2
        third += deviation**3
        fourth += deviation**4
    variance = second / (n - 1)
    skewness = n / ((n - 1) * (n - 2)) * third / variance**1.5
    kurtosis = (n * (n + 1) / (n - 1) * fourth / variance**2 - 3 * (n - 1) ** 2) / (
        (n - 2) * (n - 3)
    )
    return skewness, kurtosis


def has_outliers(skewness: float, kurtosis: float) -> bool:
    return abs(skewness) >= MOST_SKEWNESS and kurtosis >= MOST_KURTOSIS


def winsorising_limits(values: Floats, points: int) -> tuple[float, float] | None:
    """The limits within which `values` pass the rule, or None if `points` values are too few.

    Each step replaces the extreme on the skewed side, ties included, by the next distinct value.
    """
    ordered = np.sort(values)
    first, last = 0, len(ordered) - 1
    while True:
        low, high = float(ordered[first]), float(ordered[last])
        skewness, kurtosis = skew_and_kurtosis(ordered, low, high)
        if not has_outliers(skewness, kurtosis):
            return low, high
        if first + len(ordered) - 1 - last >= points:
            return None
        if skewness > 0:
            last = int(ordered.searchsorted(high, "left")) - 1
        else:
            first = int(ordered.searchsorted(low, "right"))
        if ordered[first] == ordered[last]:
            return None
