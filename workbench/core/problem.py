"""The Problem: what a method sees."""

import hashlib
from collections.abc import Mapping
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.arrays import Booleans, Floats, Integers
from workbench.core.readings import some_rows
from workbench.kernels.sameness import merge_same
from workbench.kernels.tree import Tree, tree_of
from workbench.messages.errors import StudyError, unknown
from workbench.study.criteria import Criterion, Group

if TYPE_CHECKING:
    from workbench.kernels.codes import Coded

T = TypeVar("T")


# Merging the values that are the same takes a sort. In a longer table that waits for a method that
# goes by their order, since it would cost a weighted sum more than all its other work.
MERGED_AT_ONCE = 100_000


def read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view


def with_stand_ins(values: Floats, gaps: Booleans, known: Floats) -> Floats:
    """`values` with the lower median of each column of `known` in its gaps."""
    filled = values.copy(order="F")
    for j in np.flatnonzero(gaps.any(axis=0)):
        column = np.sort(known[~np.isnan(known[:, j]), j])
        filled[gaps[:, j], j] = column[(len(column) - 1) // 2]
    return filled


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """The ranked objects only, as read-only arrays of n objects by p criteria.

    raw          the cells in their own units, after any denominator and fill; text levels are
                 numbered from 1 for the worst
    values       `raw` after its treatments: winsorising, a logarithm, the distance to a target,
                 clipping to goalposts; an ordinal criterion's level, from 1 for the worst
    directions   +1 where a larger value is better, -1 where a smaller one is
    worst, best  each criterion's worst and best value
    goalposts    p x 2: the worst and best goalposts or marks in the units of `values`, else NaN
    logged       which values are logarithms: their zero moves with the unit, and means nothing
    weights      positive, summing to 1
    row_weights  non-negative, with mean 1
    settings     each criterion as the study describes it; `groups` is their tree
    gaps         None, unless objects are averaged over what they have. Then it marks the cells
                 where `raw` is NaN and `values` hold only a stand-in
    weightless   whether a criterion of the study was left out for having weight 0
    dates        the criteria whose cells are dates, counted in days; see `zeroless`
    whole        for one period, the problem of all periods, in which its objects are at `places`
    fitted_on    the problem whose scales these other values are put on; see `basis`
    """

    objects: pd.Index
    settings: tuple[Criterion, ...]
    groups: tuple[Group, ...]
    raw: Floats
    values: Floats
    directions: Floats
    worst: Floats
    best: Floats
    goalposts: Floats
    logged: Booleans
    weights: Floats
    row_weights: Floats
    gaps: Booleans | None = None
    weightless: bool = False
    dates: tuple[str, ...] = ()
    whole: "Problem | None" = None
    places: Integers | None = None
    fitted_on: "Problem | None" = None

    def __post_init__(self) -> None:
        fields = vars(self)
        for name, value in fields.items():
            if isinstance(value, np.ndarray):
                fields[name] = read_only(value)

    def __repr__(self) -> str:
        return f"<Problem: {self.n:,} objects, {self.p:,} criteria>"

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def p(self) -> int:
        return len(self.settings)

    @cached_property
    def criteria(self) -> tuple[str, ...]:
        return tuple(criterion.name for criterion in self.settings)

    @cached_property
    def ordinal(self) -> Booleans:
        return np.array([criterion.is_ordinal for criterion in self.settings])

    @cached_property
    def marked(self) -> Booleans:
        """Which criteria are marks on a closed scale."""
        return np.array([criterion.marks is not None for criterion in self.settings])

    @cached_property
    def ratio(self) -> Booleans:
        """Which criteria are scored against their best value."""
        return np.array([criterion.ratio for criterion in self.settings])

    @cached_property
    def zeroless(self) -> Booleans:
        """Which criteria have no true zero: logarithms, and dates without a target."""
        dated = [each.name in self.dates and each.target is None for each in self.settings]
        return np.asarray(self.logged | dated)

    @cached_property
    def tree(self) -> Tree:
        return tree_of(self.settings, self.groups)

    @property
    def basis(self) -> "Problem":
        """The problem from which a method learns its scales: usually this one."""
        return self.fitted_on or self.whole or self

    @cached_property
    def oriented(self) -> Floats:
        """Values times directions: more is better everywhere."""
        values = merge_same(self.values) if self.n > MERGED_AT_ONCE else self.values
        return read_only(values if (self.directions > 0).all() else values * self.directions)

    @cached_property
    def span(self) -> Floats:
        """`best - worst`, negative for a cost.

        Infinite for a constant criterion, which so scales to 0.
        """
        return read_only(np.where(self.best == self.worst, np.inf, self.best - self.worst))

    @cached_property
    def scaled(self) -> Floats:
        """Min-max scaled values: 0 for the worst object, 1 for the best."""
        scaled = self.values - self.worst
        scaled /= self.span
        scaled += 0.0  # no negative zeros
        return read_only(scaled)

    @cached_property
    def ranks(self) -> Floats:
        """Mid-ranks on each criterion, 1 for the worst."""
        from workbench.kernels.ranks import midranks

        return read_only(midranks(self.oriented.T).T)

    @cached_property
    def coded(self) -> "Coded":
        """The distinct rows as integer codes, which the pair and dominance kernels take."""
        from workbench.kernels.codes import encode

        return encode(self.oriented)

    @cached_property
    def digest(self) -> bytes:
        """A hash of everything but the criterion weights."""
        about = [each.model_dump(exclude={"weight"}) for each in (*self.settings, *self.groups)]
        digest = hashlib.sha256(repr(about).encode())
        arrays = [self.raw.T, self.row_weights, pd.util.hash_pandas_object(self.objects)]
        if not np.may_share_memory(self.values, self.raw):
            arrays.append(self.values.T)
        for array in arrays:
            digest.update(np.ascontiguousarray(array).data)
        if self.basis is not self:
            digest.update(self.basis.digest)
        return digest.digest()

    @cached_property
    def has_row_weights(self) -> bool:
        return bool(np.ptp(self.row_weights) > 0)

    @property
    def has_equal_weights(self) -> bool:
        return bool(np.ptp(self.weights) <= 1e-9 * self.weights.max())

    @property
    def weights_by_object(self) -> Floats:
        """`weights`, or with gaps n x p of them: each object's, over what it has."""
        if self.gaps is None:
            return self.weights
        return self.tree.weights_by_object(self.weights, self.gaps)

    def with_weights(self, weights: ArrayLike) -> "Problem":
        """The same data under other criterion weights. The views computed so far are shared."""
        weights = np.asarray(weights, dtype=float)
        varied = copy(self)
        vars(varied)["weights"] = read_only(weights / weights.sum())
        if self.whole is not None:
            vars(varied)["whole"] = self.whole.with_weights(weights)
        return varied

    def take(self, places: Integers, objects: pd.Index) -> "Problem":
        """The objects at `places`, under the bounds and weights of all."""
        row_weights = self.row_weights[places]
        return replace(
            self,
            objects=objects,
            raw=some_rows(self.raw, places),
            values=some_rows(self.values, places),
            row_weights=row_weights / row_weights.mean() if row_weights.any() else row_weights + 1,
            gaps=None if self.gaps is None else self.gaps[places],
            whole=self,
            places=places,
        )

    def detached(self) -> "Problem":
        """A copy that shares no array with this one.

        Compiled code can write to a read-only array, as SciPy does under `overwrite_a`.
        """
        detached = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                vars(detached)[name] = read_only(value.copy(order="K"))
            elif isinstance(value, Problem):
                vars(detached)[name] = value.detached()
            elif name in ("coded", "tree"):
                vars(detached)[name] = deepcopy(value)
        return detached

    def per_criterion(self, parameter: T | Mapping[str, T] | None, default: Any) -> list[Any]:
        """Spread a `PerCriterion` parameter over the criteria.

        `default` is one value, or an array of p.
        """
        defaults = list(default) if isinstance(default, np.ndarray | list) else [default] * self.p
        if not isinstance(parameter, Mapping):
            return defaults if parameter is None else [parameter] * self.p
        return [
            parameter.get(name, fallback)
            for name, fallback in zip(self.criteria, defaults, strict=True)
        ]

    def position(self, criterion: str) -> int:
        if criterion not in self.criteria:
            raise StudyError(unknown("criterion", criterion, self.criteria))
        return self.criteria.index(criterion)
