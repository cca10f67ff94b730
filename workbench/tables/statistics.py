"""How strongly a row's numbers say that it was computed from other rows."""

import warnings
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats

UNEXPLAINED = 0.1  # the share of working rows that are none of the statistics below
_SHARE_OF_EACH = 0.1
_SHARE_OF_TOLERANCES = (0.5, 0.25, 0.15)  # how often a working row is as near as each tolerance
_SAMPLE = 300
# Marks out of 5 agree by chance in many columns at once, since people answer alike throughout.
_MOST_FROM_COARSE_COLUMNS = np.log(1000)
# Among many statistics, one or two numbers would too often agree with some by chance.
_USUAL = (
    "the sum",
    "the mean",
    "the sum of squares",
    "the root of the sum of squares",
    "the standard deviation",
)
BEST_OR_WORST = "the best or worst values"


@dataclass(frozen=True)
class Match:
    """`ratio` is how much likelier the numbers are for a working row than for an object."""

    ratio: float = UNEXPLAINED
    what: str = ""  # such as 'the sum'
    complete: bool = False  # every number of the row agrees
    off_scale: bool = False  # no statistic explains it, but every number is far from the objects'


class Statistics:
    """The usual summaries of some objects, column by column."""

    def __init__(self, objects: Floats) -> None:
        self.sample = objects[:: len(objects) // _SAMPLE + 1]
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            self.low, self.high = np.fmin.reduce(objects), np.fmax.reduce(objects)
            self.computed = _computed(objects, self.high - self.low)
            self.median = np.nanmedian(objects, axis=0) if len(objects) < 50_000 else self.low
            filled = np.where(np.isnan(self.sample), self.computed["the mean"], self.sample)
            alike = np.abs(np.atleast_2d(np.corrcoef(filled, rowvar=False))) > 0.995
        self.counts = (~np.isnan(objects)).sum(axis=0)
        self.alike = alike | np.eye(len(alike), dtype=bool)  # such columns are one witness
        self.decimals = _decimals(self.sample).max(axis=0)

    def match(self, row: Floats) -> Match:
        """The statistic that explains the row best."""
        filled = ~np.isnan(row) & (self.counts > 1)
        if not filled.any():
            return Match()
        with np.errstate(all="ignore"):
            decimals = _decimals(row)
            step = self._step(row, decimals)
            tried = list(self.computed if filled.sum() > 2 else _USUAL)
            targets = np.array([self.computed[what] for what in tried])
            tolerances = _tolerances(targets, decimals)
            agrees = np.asarray((np.abs(row - targets) <= tolerances).any(axis=0))[:, filled]
            found = [
                self._near(tried[at], row, filled, step, tolerances[:, at])
                for at in np.flatnonzero(2 * agrees.sum(axis=1) >= filled.sum())
            ]
            is_copy = ((self.sample == row) | ~filled).all(axis=1).any() and filled.sum() > 1
            found += self._picked(row, filled, step)
        if filled.sum() > 1 and (row == self.counts)[filled].all():
            found.append(Match(5.0, "the number", True))
        best = max(found, key=lambda match: match.ratio, default=Match(0.0))
        if is_copy:  # of an object, which shows that an object can look like this
            best = Match(min(best.ratio, 1.0), best.what, best.complete)
        if best.ratio > UNEXPLAINED or best.complete:
            return best
        far = (row < self.low / 3) & (self.low > 0) | (row / 3 > self.high) & (self.high > 0)
        return Match(2.0, off_scale=True) if far[filled].all() else Match()

    def _step(self, row: Floats, decimals: np.ndarray) -> Floats:
        """The spacing of the values that each column could hold: 10 for 380, 420 and 510."""
        scale = 10.0 ** np.maximum(self.decimals, decimals)
        whole = np.nan_to_num(np.rint(np.vstack([self.sample, row]) * scale)).clip(-1e18, 1e18)
        steps = np.maximum(np.gcd.reduce(whole.astype(np.int64)), 1)
        finer = decimals > self.decimals  # an object rarely has more decimals than all others
        return np.asarray(np.where(finer, 0.3, steps) / scale)

    def _chance(self, target: Floats, tolerance: Floats, step: Floats, own: int = 0) -> Floats:
        """That an object comes this near to the target. `own` objects do so by definition."""
        spread = self.high - self.low + step
        beyond = np.maximum(0, np.maximum(target - self.high, self.low - target)) / spread
        even = np.minimum(1, np.maximum(step, 2 * tolerance) / spread) / (1 + beyond) ** 2
        seen = (np.abs(self.sample - target) <= tolerance).sum(axis=0) - own
        return np.asarray(np.maximum(even, seen / len(self.sample)))

    def _near(
        self, what: str, row: Floats, filled: np.ndarray, step: Floats, tolerances: Floats
    ) -> Match:
        """The evidence for a computed statistic that half of the row's numbers agree with."""
        target = self.computed[what]
        ratios, agrees = np.full(len(row), 0.1), np.zeros(len(row), bool)
        for share, tolerance in zip(_SHARE_OF_TOLERANCES, tolerances, strict=True):
            near = np.abs(row - target) <= tolerance
            ratio = share / self._chance(target, tolerance, step)
            ratios, agrees = np.where(near, np.fmax(ratios, ratio), ratios), agrees | near
        return Match(self._joined(ratios, filled), what, bool(agrees[filled].all()))

    def _picked(self, row: Floats, filled: np.ndarray, step: Floats) -> list[Match]:
        """Statistics that are some object's value. They must agree in every column."""
        choices = {
            "the largest values": [self.high],
            "the smallest values": [self.low],
            BEST_OR_WORST: [self.low, self.high],
            "the median": [self.median],
        }
        found = []
        for what, targets in choices.items():
            same = np.abs(row - targets) <= 1e-9 * np.abs(targets)
            if same[:, filled].any(axis=0).all():
                chance = sum(self._chance(each, 0 * step, step, own=1) for each in targets)
                found.append(Match(self._joined(1 / np.clip(chance, 0.02, 1), filled), what, True))
        return found

    def _joined(self, ratios: Floats, filled: np.ndarray) -> float:
        logs = (np.log(ratios) / np.maximum(1, self.alike[:, filled].sum(axis=1)))[filled]
        coarse = (ratios[filled] > 1) & (ratios[filled] < 20)
        total = logs[~coarse].sum() + min(logs[coarse].sum(), _MOST_FROM_COARSE_COLUMNS)
        return float(_SHARE_OF_EACH * np.exp(min(total, 40)))


def _computed(objects: Floats, spread: Floats) -> dict[str, Floats]:
    count = (~np.isnan(objects)).sum(axis=0)
    total, squares = np.nansum(objects, axis=0), np.nansum(objects**2, axis=0)
    variance = np.nanvar(objects, axis=0)
    return {
        "the sum": total,
        "the mean": total / count,
        "the sum of squares": squares,
        "the root of the sum of squares": np.sqrt(squares),
        "the standard deviation": np.sqrt(variance * count / (count - 1)),
        "the population's standard deviation": np.sqrt(variance),
        "the variance": variance * count / (count - 1),
        "the range": spread,
        "the sum of reciprocals": np.nansum(1 / objects, axis=0),
        "the geometric mean": np.exp(
            np.log(np.where(np.isnan(objects), 1, objects)).sum(0) / count
        ),
    }


def _tolerances(targets: Floats, decimals: np.ndarray) -> Floats:
    """A statistic is exact, rounded as the row is, or computed from unrounded data."""
    exact = 1e-9 * np.abs(targets)
    return np.array([exact, exact + 0.5 * 10.0**-decimals, 0.002 * np.abs(targets)])


def _decimals(values: Floats) -> np.ndarray:
    """How many decimals each number is written with, up to 12."""
    with np.errstate(all="ignore"):
        shifted = np.multiply.outer(10.0 ** np.arange(12), values)
        return np.asarray((np.abs(shifted - np.rint(shifted)) > 1e-13 * np.abs(shifted)).sum(0))
