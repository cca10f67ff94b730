"""Coarse classes: a column's values in a few groups that differ as much as they can in their bad
rate.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Decimal
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.arrays import Floats, Integers
from workbench.kernels.classing import best_cuts
from workbench.messages.errors import StudyError
from workbench.messages.wording import count, listing
from workbench.study.outcome import MAX_CLASSES, MIN_SHARE, Outcome
from workbench.tables.cells import folded, shown
from workbench.tables.frames import from_frame
from workbench.tables.table import Table

EVERY_GAP_UP_TO, QUANTILES = 2048, 256
FEW_CATEGORIES = (
    20  # up to which a mix of numbers and text, such as 1, 2-3 and 4+, is taken as categories
)
Cells: TypeAlias = Floats | pd.Categorical


class OneSidedOutcome(StudyError):
    """The rows that count have too few goods or too few bads."""


@dataclass(frozen=True, eq=False, repr=False)
class Classing:
    """A numeric column's classes start at its `cuts`; a text column's are `groups` of categories.

    `goods` and `bads` hold each class's weight, and last that of the gaps.
    """

    name: str
    cuts: tuple[float, ...]
    groups: tuple[tuple[str, ...], ...] | None
    goods: Floats
    bads: Floats
    notes: tuple[str, ...] = ()

    @cached_property
    def weights(self) -> Floats:
        return self.goods + self.bads

    @cached_property
    def woe(self) -> Floats:
        """Each class's weight of evidence; 0 if it lacks goods or bads."""
        mixed = (self.goods > 0) & (self.bads > 0)
        odds = np.divide(self.goods, self.bads, out=np.ones(len(mixed)), where=mixed)
        return np.where(mixed, np.log(odds * self.bads.sum() / self.goods.sum()), 0.0)

    @cached_property
    def contributions(self) -> Floats:
        return np.asarray(
            abs((self.goods / self.goods.sum() - self.bads / self.bads.sum()) * self.woe)
        )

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
    def labels(self) -> list[str]:
        if self.groups is not None:
            return [*("; ".join(group) for group in self.groups), "(missing)"]
        ends = zip([None, *self.cuts], [*self.cuts, None], strict=True)
        return [*(range_label(*each) for each in ends), "(missing)"]

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each class that holds anything.

        Counts are sums of row weights, whose mean is 1.
        """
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

    def classes_of(self, cells: Cells) -> Integers:
        """Each cell's class: the last for a gap, and -1 for a category that was never seen."""
        if not isinstance(cells, pd.Categorical):
            return np.where(
                np.isnan(cells), len(self.cuts) + 1, np.searchsorted(self.cuts, cells, "right")
            )
        places = {name: place for place, group in enumerate(self.groups or ()) for name in group}
        known = [places.get(name, -1) for name in cells.categories]
        return np.asarray(np.array([*known, len(self.groups or ())])[cells.codes])

    def __repr__(self) -> str:
        heading = f"{self.name}: information value {self.iv:.4f}, chi-square {self.chi_square:.1f}"
        return "\n".join(
            [heading, self.table.to_string(), *(f"Note: {note}" for note in self.notes)]
        )


def range_label(at_least: float | None, below: float | None) -> str:
    if at_least is None:
        return "any value" if below is None else f"below {shown(below)}"
    return (
        f"{shown(at_least)} or more"
        if below is None
        else f"{shown(at_least)} to below {shown(below)}"
    )


def coarse_classes(
    values: ArrayLike,
    good: ArrayLike,
    *,
    row_weights: ArrayLike | None = None,
    max_classes: int = MAX_CLASSES,
    min_share: float = MIN_SHARE,
    cuts: Sequence[float] | None = None,
) -> Classing:
    """The classes with the highest information value whose bad rate only rises or only falls.

    `good` is true or 1 for a good row and false or 0 for a bad one; a row where it is missing is
    left out. Each class holds goods, bads and `min_share` of the weight. Give `cuts` to judge your
    own instead.

    >>> coarse_classes([1, 1, 1, 2, 2, 2], [0, 0, 1, 0, 1, 1]).cuts
    (2.0,)
    """
    cells, outcome, weights = _aligned(values, good, row_weights)
    name = "values" if cells.name is None else str(cells.name)
    limits = {"max_classes": max_classes, "min_share": min_share}
    settings = Outcome.parse(
        {"column": "good", **limits, "cuts": {} if cuts is None else {name: list(cuts)}}
    )
    rows = np.flatnonzero(~np.isnan(outcome) & (weights > 0))
    if not 0 < outcome[rows].sum() < len(rows):
        raise OneSidedOutcome(
            f"`good` has {count(int(outcome[rows].sum()), 'good')} among the"
            f" {count(len(rows), 'row')} that count. Classing takes both goods and bads."
        )
    table = from_frame(cells.reset_index(drop=True).rename(name))
    weights = weights[rows] / weights[rows].max()
    found = find_classes(
        name, read_cells(table, name, rows), outcome[rows], weights / weights.mean(), settings
    )
    gaps = int(np.isnan(outcome).sum())
    left_out = [f"Left out for having no outcome: {count(gaps, 'row')}."] * bool(gaps)
    return replace(found, notes=(*table.notes, *left_out, *found.notes))


def _aligned(
    values: ArrayLike, good: ArrayLike, row_weights: ArrayLike | None
) -> tuple[pd.Series, Floats, Floats]:
    given = [values, good, np.ones(np.shape(good)) if row_weights is None else row_weights]
    if len(shapes := {np.shape(each) for each in given}) > 1 or np.ndim(good) != 1:
        raise StudyError(
            f"The values, `good` and row weights must be equally long columns, not {shapes}."
        )
    indexes = [each.index for each in given if isinstance(each, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise StudyError(
            "The values, `good` and row weights have different indexes. Align them first."
        )
    cells, flags, evidence = map(pd.Series, given)
    outcome, weights = (
        pd.to_numeric(each, errors="coerce").to_numpy(float, na_value=np.nan)
        for each in (flags, evidence)
    )
    if (strange := flags.notna().to_numpy() & (outcome != 0) & (outcome != 1)).any():
        raise StudyError(
            f"`good` must be true or false (1 or 0), but holds '{flags.iloc[strange.argmax()]}'. "
            "Pass a comparison, such as frame['outcome'] == 'repaid'."
        )
    if (strange := ~np.isfinite(weights) | (weights < 0)).any():
        raise StudyError(
            f"Row weights must be finite and not negative, not {evidence.iloc[strange.argmax()]}."
        )
    return cells, outcome, weights


def read_cells(table: Table, name: str, rows: Integers) -> Cells:
    """A column's numbers, or its categories in an order that does not depend on that of the
    rows.
    """
    column = table.column(name)
    if column.dtype.kind in "biuf" or (name in table.unclear and column.nunique() > FEW_CATEGORIES):
        return table.numbers(name, rows)
    categories = table.categories(name)[rows]
    return categories.reorder_categories(sorted(categories.categories, key=folded))


def find_classes(
    name: str, cells: Cells, good: Floats, weights: Floats, settings: Outcome
) -> Classing:
    """The best classes, or those at the cuts that `settings` has for the column.

    The weights are positive.
    """
    goods, bads = weights * good, weights * (1 - good)
    totals = float(goods.sum()), float(bads.sum())

    def class_starts(good_bins: Floats, bad_bins: Floats) -> list[int]:
        if len(good_bins) < 2:
            return []
        starts = _candidates(good_bins + bad_bins)
        merged = np.add.reduceat(good_bins, starts), np.add.reduceat(bad_bins, starts)
        least = (settings.min_share - 1e-9) * sum(totals)
        return [
            int(starts[cut]) for cut in best_cuts(*merged, (*totals, least), settings.max_classes)
        ]

    cuts, groups = settings.cuts.get(name), None
    if isinstance(cells, pd.Categorical):
        if cuts is not None:
            raise StudyError(
                f"'{name}' holds text, so it cannot be cut at numbers. Remove its cuts."
            )
        good_bins, bad_bins = (
            _totals(cells.codes.astype(int) + 1, each)[1:] for each in (goods, bads)
        )
        seen = np.flatnonzero(good_bins + bad_bins)
        order = seen[
            np.argsort((bad_bins[seen] / (good_bins + bad_bins)[seen]).round(12), kind="stable")
        ]
        parts = np.split(order, class_starts(good_bins[order], bad_bins[order]))
        groups = tuple(tuple(cells.categories[np.sort(part)]) for part in parts)
    elif cuts is None:
        order = np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))]
        ordered = cells[order]
        firsts = np.flatnonzero(np.r_[len(order) > 0, ordered[1:] != ordered[:-1]])
        starts = class_starts(
            np.add.reduceat(goods[order], firsts), np.add.reduceat(bads[order], firsts)
        )
        cuts = tuple(_roundest(ordered[at - 1], ordered[at]) for at in firsts[starts])
    found = Classing(name, cuts or (), groups, goods, bads)
    classes, size = found.classes_of(cells), len(found.labels)
    found = replace(found, goods=_totals(classes, goods, size), bads=_totals(classes, bads, size))
    return replace(found, notes=tuple(_remarks(found, settings)))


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


def _remarks(found: Classing, settings: Outcome) -> list[str]:
    name, labels, shares = found.name, np.array(found.labels), found.weights / found.weights.sum()
    notes = []
    if len(pure := labels[(shares > 0) & ((found.goods == 0) | (found.bads == 0))]):
        notes.append(
            f"In '{name}', {listing(pure)} lacks goods or bads, so its weight of evidence is taken"
            " as 0."
        )
    if name in settings.cuts:
        if len(small := labels[:-1][shares[:-1] < settings.min_share - 1e-9]):
            notes.append(
                f"Your cuts of '{name}' leave under {settings.min_share:.1%} in {listing(small)}."
            )
        steps = np.diff(found.table["bad_rate"].drop("(missing)", errors="ignore"))
        if (steps > 1e-12).any() and (steps < -1e-12).any():
            notes.append(f"With your cuts of '{name}', the bad rate both rises and falls.")
    elif len(labels) == 2:
        notes.append(
            f"'{name}' cannot be split: no cut gives classes that differ in their bad rate and each"
            f" hold goods, bads and {settings.min_share:.1%} of the rows."
        )
    return notes
