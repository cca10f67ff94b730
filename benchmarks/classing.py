"""Coarse classing against optbinning, under the same constraints: monotone, 8 classes, 5% in each."""

import time
from collections.abc import Callable

import numpy as np

import workbench as wb


def optbinning_iv(values: np.ndarray, good: np.ndarray, trend: str) -> float:
    from optbinning import OptimalBinning

    binning = OptimalBinning(monotonic_trend=trend, max_n_bins=8, min_bin_size=0.05)
    table = binning.fit(values, (~good).astype(int)).binning_table
    table.build()
    return float(table.iv)


def _timed(job: Callable[[], float]) -> tuple[float, float]:
    """The least time of three warm runs, and the job's result."""
    value, seconds = job(), []
    for _ in range(3):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds), value


def speed(rows: int = 1_000_000) -> tuple[float, float, float, float]:
    """Our seconds, optbinning's seconds, our information value and its."""
    random = np.random.default_rng(0)
    values = random.normal(size=rows)
    good = random.random(rows) < 1 / (1 + np.exp(-1 - values))
    ours, our_iv = _timed(lambda: wb.coarse_classes(values, good).iv)
    theirs, their_iv = _timed(lambda: optbinning_iv(values, good, "auto_asc_desc"))
    return ours, theirs, our_iv, their_iv


def credit_information_values() -> dict[str, tuple[float, float]]:
    """By numeric column of `credit`: our information value and the better of optbinning's directions."""
    table = wb.compare("credit", methods=["uti"]).table
    good = table.matches("creditability", ["good"])
    return {
        name: (
            wb.coarse_classes(table.numbers(name), good).iv,
            max(optbinning_iv(table.numbers(name), good, trend) for trend in ("ascending", "descending")),
        )
        for name in table.numeric_columns
    }
