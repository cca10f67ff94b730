"""How well a ranking separates outcomes: Somers' D, and the curves behind KS, ROC and deciles.

Only the order of the objects counts. It is given as `standing`: numbers that are higher for better
objects, and equal exactly where the ranking ties. So a change of scale can change no figure.
"""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.kernels.concordance import concordance_by_row

Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class SomersD:
    """Somers' D of a score given the outcome, which for two outcomes is the Gini coefficient.

    The squares of `influence` sum to its variance: DeLong's, for two outcomes and equal weights.
    """

    value: float
    influence: Floats

    @property
    def interval(self) -> tuple[float, float]:
        margin = Z_95 * np.linalg.norm(self.influence)
        low, high = np.clip([self.value - margin, self.value + margin], -1, 1)
        return float(low), float(high)

    def p_value(self, other: "SomersD") -> float:
        """The two-sided paired test that another score of the same rows does equally well."""
        gap = abs(self.value - other.value)
        error = float(np.linalg.norm(self.influence - other.influence))
        if np.isnan(gap + error):
            return np.nan
        if gap <= 1e-12:
            return 1.0
        return erfc(gap / error / sqrt(2)) if error else 0.0


def _steps(standing: Floats) -> Integers:
    """The distinct standings numbered from 0, the worst."""
    return np.unique(standing, return_inverse=True)[1].astype(np.int64)


def somers_d(standing: Floats, outcome: Floats, weights: Floats) -> SomersD:
    """A higher outcome is better. The weights are positive, and nothing is missing."""
    distinct, levels = np.unique(outcome, return_inverse=True)
    if len(distinct) < 2:
        return SomersD(np.nan, np.full(len(standing), np.nan))
    balance = concordance_by_row(_steps(standing), levels, weights)
    mass = np.bincount(levels, weights)
    worse = np.r_[0, np.cumsum(mass[:-1])]
    better = np.r_[np.cumsum(mass[:0:-1])[::-1], 0]
    unlike = (worse + better)[levels]  # for each row, the weight of those with another outcome
    pairs = weights @ unlike
    value = float(np.clip(weights @ balance / pairs, -1, 1))
    # DeLong takes goods and bads as two samples, each with its own n / (n - 1).
    samples = levels if len(distinct) == 2 else np.zeros_like(levels)
    size = np.bincount(samples, weights) ** 2 / np.bincount(samples, weights**2)
    small_sample = np.sqrt(size / np.where(size > 1 + 1e-9, size - 1, np.nan))
    return SomersD(value, 2 * weights * (balance - value * unlike) / pairs * small_sample[samples])


@dataclass(frozen=True, eq=False)
class Curve:
    """The weight and the outcome so far, for each set of tied scores from the lowest up."""

    scores: Floats
    weight: Floats
    outcome: Floats
    # of the outcome from 1: the weight of the bads, if the outcome is good (1) or bad (0)
    shortfall: Floats

    @classmethod
    def of(cls, scores: Floats, standing: Floats, outcome: Floats, weights: Floats) -> "Curve":
        steps = _steps(standing)
        highest = np.full(steps.max() + 1, -np.inf)
        np.maximum.at(highest, steps, scores)
        sums = (
            np.bincount(steps, weights * each).cumsum(dtype=float)
            for each in (1, outcome, 1 - outcome)
        )
        return cls(highest, *sums)

    @property
    def goods(self) -> Floats:
        return np.asarray(self.outcome / self.outcome[-1])

    @property
    def bads(self) -> Floats:
        return np.asarray(self.shortfall / self.shortfall[-1])

    def ks(self) -> tuple[float, float]:
        """The widest gap between the shares of bads and of goods, and the lowest score with it."""
        gaps = np.abs(self.bads - self.goods)
        if gaps.max() <= 1e-12:
            return 0.0, np.nan
        return float(gaps.max()), float(self.scores[np.argmax(gaps >= gaps.max() - 1e-12)])

    def decile_means(self) -> Floats:
        """The mean outcome of each tenth of the weight, best scores first.

        Ties are shared out evenly.
        """
        edges = np.linspace(0, self.weight[-1], 11)
        sums = np.interp(edges, np.r_[0, self.weight], np.r_[0, self.outcome])
        return np.asarray(np.diff(sums) / np.diff(edges))[::-1]
