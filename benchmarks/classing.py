"""Coarse classing against optbinning. Both are monotone, with at most 8 classes of 5% or more."""

import numpy as np
from timing import seconds

import workbench as wb


def optbinning_iv(values: np.ndarray, good: np.ndarray, trend: str) -> float:
    from optbinning import OptimalBinning

    binning = OptimalBinning(monotonic_trend=trend, max_n_bins=8, min_bin_size=0.05)
    table = binning.fit(values, (~good).astype(int)).binning_table
    table.build()
    return float(table.iv)


def speed(rows: int = 1_000_000) -> tuple[float, float, float, float]:
    """Our seconds, optbinning's seconds, our information value and its."""
    random = np.random.default_rng(0)
    values = random.normal(size=rows)
    good = random.random(rows) < 1 / (1 + np.exp(-1 - values))
    jobs = (
        lambda: wb.coarse_classes(values, good).iv,
        lambda: optbinning_iv(values, good, "auto_asc_desc"),
    )
    our_iv, their_iv = (job() for job in jobs)
    return seconds(jobs[0]), seconds(jobs[1]), our_iv, their_iv


def credit_information_values() -> dict[str, tuple[float, float]]:
    """By numeric column of `credit`: our information value, and optbinning's best."""
    table = wb.compare("credit", methods=["uti"]).table
    good = table.matches("creditability", ["good"])
    return {
        name: (
            wb.coarse_classes(table.numbers(name), good).iv,
            max(
                optbinning_iv(table.numbers(name), good, trend)
                for trend in ("ascending", "descending")
            ),
        )
        for name in table.numeric_columns
    }
