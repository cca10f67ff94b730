"""Coarse classes: a column's values in a few groups whose bad rates differ as much as they can."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Decimal
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.kernels.classing import best_cuts
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.study.outcome import Outcome
from workbench.tables.cells import shown
from workbench.views.blocks import View
from workbench.views.result import Result

EVERY_GAP_UP_TO = 2048  # distinct values; beyond that, cuts are sought at the quantiles
QUANTILES = 256
HALF_A_ROW = 0.5  # what a pure class counts for the side that it lacks
PURE_GAIN = 0.1  # the information value that pure classes must add
MISSING = "(missing)"

ColumnValues: TypeAlias = Floats | pd.Categorical


@dataclass(frozen=True, eq=False, repr=False)
class Classing(Result):
    """One column's coarse classes: the ordered ones, then each special code, and last the gaps.

    cuts     where the classes of a numeric column start
    groups   the categories in each class of a text column; None for numbers
    special  the numbers that are codes
    goods    the weight of the goods in each class, like `bads`
    pure     which classes lack goods or bads, and count half a row for them
    """

    name: str
    cuts: tuple[float, ...]
    groups: tuple[tuple[str, ...], ...] | None
    special: tuple[float, ...]
    goods: Floats
    bads: Floats
    pure: np.ndarray
    notes: Sequence[str] = ()

    @cached_property
    def weights(self) -> Floats:
        return self.goods + self.bads

    @cached_property
    def _shares(self) -> tuple[Floats, Floats]:
        """Each class's share of the goods and of the bads."""
        goods = np.where(self.pure & (self.goods == 0), HALF_A_ROW, self.goods)
        bads = np.where(self.pure & (self.bads == 0), HALF_A_ROW, self.bads)
        return goods / self.goods.sum(), bads / self.bads.sum()

    @cached_property
    def woe(self) -> Floats:
        """Each class's weight of evidence; 0 if it lacks a side and does not count as `pure`."""
        goods, bads = self._shares
        both = (goods > 0) & (bads > 0)
        return np.log(np.divide(goods, bads, out=np.ones(len(both)), where=both))

    @cached_property
    def contributions(self) -> Floats:
        goods, bads = self._shares
        return np.asarray(abs((goods - bads) * self.woe))

    @property
    def iv(self) -> float:
        """The information value."""
        return float(self.contributions.sum())

    @property
    def chi_square(self) -> float:
        """Pearson's statistic of the classes against good and bad."""
        observed = np.array([self.goods, self.bads])[:, self.weights > 0]
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
        return float(((observed - expected) ** 2 / expected).sum())

    @property
    def ranges(self) -> list[tuple[float | None, float | None]]:
        """For each ordered class of numbers, what it is at least and what it is below."""
        return list(zip([None, *self.cuts], [*self.cuts, None], strict=True))

    @property
    def ordered_classes(self) -> int:
        return len(self.cuts) + 1 if self.groups is None else len(self.groups)

    @property
    def is_special(self) -> np.ndarray:
        after_ordered = np.arange(len(self.goods)) - self.ordered_classes
        return np.asarray((after_ordered >= 0) & (after_ordered < len(self.special)))

    @property
    def labels(self) -> list[str]:
        if self.groups is None:
            ordered = [range_label(*ends) for ends in self.ranges]
        else:
            ordered = ["; ".join(group) for group in self.groups]
        return [*ordered, *(f"code {shown(code)}" for code in self.special), MISSING]

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each class that holds anything. Counts are sums of row weights of mean 1."""
        columns = {
            "count": self.weights,
            "share": self.weights / self.weights.sum(),
            "goods": self.goods,
            "bads": self.bads,
            "bad_rate": self.bads / np.where(self.weights > 0, self.weights, 1),
            "woe": self.woe,
            "iv": self.contributions,
        }
        return pd.DataFrame(columns, pd.Index(self.labels, name="class"))[self.weights > 0]

    def classes_of(self, values: ColumnValues) -> Integers:
        """Each value's class: the last for a gap, and -1 for a category that was never seen."""
        return _classes(values, self.cuts, self.groups or (), self.special)

    def views(self) -> list[View]:
        from workbench.analyses.scorecard.classes_view import classing_view

        return [classing_view(self)]


def range_label(at_least: float | None, below: float | None) -> str:
    if at_least is None:
        return "any value" if below is None else f"below {shown(below)}"
    if below is None:
        return f"{shown(at_least)} or more"
    return f"{shown(at_least)} to below {shown(below)}"


def _classes(
    values: ColumnValues,
    cuts: Sequence[float],
    groups: Sequence[Sequence[str]],
    special: Sequence[float],
) -> Integers:
    if isinstance(values, pd.Categorical):
        places = {name: place for place, group in enumerate(groups) for name in group}
        known = [places.get(name, -1) for name in values.categories]
        return np.asarray(np.array([*known, len(groups)])[values.codes])
    classes = np.searchsorted(cuts, values, "right")
    for place, code in enumerate(special, start=len(cuts) + 1):
        classes[values == code] = place
    classes[np.isnan(values)] = len(cuts) + 1 + len(special)
    return classes


@dataclass(frozen=True, eq=False)
class _Bins:
    """The distinct values of a column, in the order that its classes must keep."""

    values: np.ndarray  # rising numbers, or the categories' codes by rising bad rate
    goods: Floats
    bads: Floats


def find_classes(
    name: str, values: ColumnValues, good: Floats, weights: Floats, settings: Outcome
) -> Classing:
    """The best classes, or those at the cuts that `settings` has for the column.

    The weights are positive, with mean 1.
    """
    goods, bads = weights * good, weights * (1 - good)
    special = settings.special.get(name, ())
    if isinstance(values, pd.Categorical):
        _refuse_numbers_for_text(name, settings)

    def tallied(cuts: tuple[float, ...], groups: tuple[tuple[str, ...], ...] | None) -> Classing:
        classes = _classes(values, cuts, groups or (), special)
        size = (len(cuts) + 1 if groups is None else len(groups)) + len(special) + 1
        sums = _totals(classes, goods, size), _totals(classes, bads, size)
        found = Classing(name, cuts, groups, special, *sums, np.zeros(size, bool))
        return _with_telling_pure_classes(found) if settings.pure_classes else found

    def split_at(bins: _Bins, starts: list[int]) -> Classing:
        if isinstance(values, pd.Categorical):
            parts = np.split(bins.values, starts)
            return tallied((), tuple(tuple(values.categories[np.sort(part)]) for part in parts))
        cuts = tuple(_roundest(bins.values[at - 1], bins.values[at]) for at in starts)
        return tallied(cuts, None)

    if name in settings.cuts:
        found = tallied(settings.cuts[name], None)
    else:
        bins = _bins(values, goods, bads, special)
        totals = float(goods.sum()), float(bads.sum())
        least = (settings.min_share - 1e-9) * sum(totals)
        found = split_at(bins, _starts(bins, (*totals, least, 0.0), settings.max_classes))
        if settings.pure_classes and _has_pure_end(bins, least):
            starts = _starts(bins, (*totals, least, HALF_A_ROW), settings.max_classes)
            rival = _counting_ordered_pure_classes(split_at(bins, starts))
            if starts and rival.iv >= found.iv + PURE_GAIN - 1e-12:
                found = rival
    return replace(found, notes=(*_pure_notes(found), *_setting_notes(found, settings)))


def _refuse_numbers_for_text(name: str, settings: Outcome) -> None:
    if name in settings.cuts:
        raise StudyError(
            f"'{name}' holds text, so it cannot be cut at numbers. Remove its cuts.",
            settings=["outcome.cuts"],
        )
    if settings.special.get(name):
        raise StudyError(
            f"'{name}' holds text, so none of its values is taken as an amount. Remove its special"
            " codes.",
            settings=["outcome.special"],
        )


def _bins(values: ColumnValues, goods: Floats, bads: Floats, special: Sequence[float]) -> _Bins:
    if isinstance(values, pd.Categorical):
        codes = values.codes.astype(int) + 1  # 0 for a gap
        good_bins, bad_bins = _totals(codes, goods)[1:], _totals(codes, bads)[1:]
        seen = np.flatnonzero(good_bins + bad_bins)
        rates = bad_bins[seen] / (good_bins + bad_bins)[seen]
        order = seen[np.argsort(rates.round(12), kind="stable")]
        return _Bins(order, good_bins[order], bad_bins[order])
    amounts = np.where(np.isin(values, special), np.nan, values) if special else values
    order = np.argsort(amounts)[: np.count_nonzero(~np.isnan(amounts))]
    rising = amounts[order]
    firsts = np.flatnonzero(np.r_[len(order) > 0, rising[1:] != rising[:-1]])
    sums = np.add.reduceat(goods[order], firsts), np.add.reduceat(bads[order], firsts)
    return _Bins(rising[firsts], *sums)


def _starts(bins: _Bins, limits: tuple[float, float, float, float], most: int) -> list[int]:
    """The first bin of each class but the first."""
    if len(bins.values) < 2:
        return []
    candidates = _candidates(bins.goods + bins.bads)
    merged = np.add.reduceat(bins.goods, candidates), np.add.reduceat(bins.bads, candidates)
    return [int(candidates[cut]) for cut in best_cuts(*merged, limits, most)]


def _has_pure_end(bins: _Bins, least: float) -> bool:
    """Whether a pure class is possible at all. Its bad rate is 0 or 1, so it is first or last."""
    for lacking, other in ((bins.goods, bins.bads), (bins.bads, bins.goods)):
        held = np.flatnonzero(lacking)
        if len(held):
            heavier_end = max(other[: held[0]].sum(), other[held[-1] + 1 :].sum())
            if heavier_end > 0 and heavier_end >= least:
                return True
    return False


def _one_sided(found: Classing) -> np.ndarray:
    return np.asarray((found.goods == 0) != (found.bads == 0))


def _with_telling_pure_classes(found: Classing) -> Classing:
    """Count each pure class that adds enough by itself, with the sign that its rows have."""
    counted = replace(found, pure=_one_sided(found))
    right_sign = (counted.woe > 0) == (found.goods > 0)
    enough = counted.contributions >= PURE_GAIN - 1e-12
    return replace(found, pure=counted.pure & right_sign & enough)


def _counting_ordered_pure_classes(found: Classing) -> Classing:
    """The search judges the pure classes at its two ends together."""
    ordered = np.arange(len(found.pure)) < found.ordered_classes
    return replace(found, pure=found.pure | (ordered & _one_sided(found)))


def _totals(codes: Integers, weights: Floats, size: int = 0) -> Floats:
    return np.asarray(np.bincount(codes, weights, size), dtype=float)


def _candidates(weights: Floats) -> Integers:
    """The bins at which a class may start: all of them, or those after each weighted quantile."""
    if len(weights) <= EVERY_GAP_UP_TO:
        return np.arange(len(weights))
    so_far = np.cumsum(weights)
    after = np.searchsorted(so_far, (np.arange(1, QUANTILES) / QUANTILES - 1e-10) * so_far[-1]) + 1
    return np.unique(np.r_[0, after[after < len(weights)]])


def _roundest(above: float, up_to: float) -> float:
    """The number with the fewest digits that is more than `above` and at most `up_to`."""
    top = Decimal(str(up_to))
    powers = range(top.adjusted() + 1, top.adjusted() - 18, -1)
    rounded = (float(top.quantize(Decimal(1).scaleb(power), ROUND_FLOOR)) for power in powers)
    return next(each for each in rounded if each > above) + 0.0


def _pure_notes(found: Classing) -> list[Note]:
    name, labels = found.name, np.array(found.labels)
    notes = []
    pure = [
        f"every row of the class '{labels[place]}' is {'good' if found.goods[place] else 'bad'}"
        for place in np.flatnonzero(found.pure)
    ]
    if pure:
        text = (
            f"In '{name}', {listing(pure, quote=False)}. Check that the column was known before"
            " the outcome: if not, it is a leak, and must be left out."
        )
        notes.append(Note(text, "leak", "warning", ["outcome.ignore"]))
    if len(silent := labels[_one_sided(found) & ~found.pure]):
        text = (
            f"In '{name}', {listing(silent)} lacks goods or bads, so its weight of evidence is"
            " taken as 0."
        )
        notes.append(Note(text, "classes"))
    return notes


def _setting_notes(found: Classing, settings: Outcome) -> list[Note]:
    """What the user's cuts, codes and limits have led to."""
    name, labels = found.name, np.array(found.labels)
    ordered = slice(found.ordered_classes)
    notes = []
    if len(absent := labels[found.is_special & (found.weights == 0)]):
        text = f"In '{name}', no row has {listing(absent, quote=False)}. Check how it is spelt."
        notes.append(Note(text, "classes", "warning", ["outcome.special"]))
    if name in settings.cuts:
        weights = found.weights[ordered]
        too_small = weights / found.weights.sum() < settings.min_share - 1e-9
        if too_small.any():
            small = listing(labels[ordered][too_small])
            text = f"Your cuts of '{name}' leave under {settings.min_share:.1%} in {small}."
            notes.append(Note(text, "classes", "warning", ["outcome.cuts"]))
        steps = np.diff(found.bads[ordered][weights > 0] / weights[weights > 0])
        if (steps > 1e-12).any() and (steps < -1e-12).any():
            text = f"With your cuts of '{name}', the bad rate both rises and falls."
            notes.append(Note(text, "classes", "warning", ["outcome.cuts"]))
    elif found.ordered_classes == 1:
        text = (
            f"'{name}' cannot be split: no cut gives classes that differ enough in their bad rate"
            f" and each hold {settings.min_share:.1%} of the rows."
        )
        notes.append(Note(text, "classes", settings=["outcome.min_share"]))
    return notes
