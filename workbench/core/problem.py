"""The Problem: what a method sees."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from workbench.arrays import Floats
from workbench.messages.errors import StudyError, unknown
from workbench.study.criteria import Criterion, Group

if TYPE_CHECKING:
    from workbench.kernels.codes import Coded

T = TypeVar("T")


def read_only(array: ArrayLike) -> Floats:
    view = np.asarray(array, dtype=float).view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """The ranked objects only, as read-only arrays of n objects by p criteria, with no gaps.

    raw          the cells in their own units; text levels are numbered from 1 for the worst
    values       `raw` after its treatments: a logarithm, winsorising, the distance to a target;
                 an ordinal criterion's level, from 1 for the worst
    directions   +1 where a larger value is better, -1 where a smaller one is
    worst, best  each criterion's worst and best value
    goalposts    p x 2: the worst and best goalposts in the units of `values`, NaN where there are none
    weights      positive, summing to 1
    row_weights  non-negative, with mean 1
    settings     each criterion as the study describes it; `groups` is their tree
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
    weights: Floats
    row_weights: Floats

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                object.__setattr__(self, name, read_only(value))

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
    def ordinal(self) -> NDArray[np.bool_]:
        return np.array([criterion.is_ordinal for criterion in self.settings])

    @cached_property
    def oriented(self) -> Floats:
        """Values times directions: more is better everywhere."""
        return (
            self.values if (self.directions > 0).all() else read_only(self.values * self.directions)
        )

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
        return read_only(np.abs(scaled, out=scaled))  # no negative zeros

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
        for array in (self.raw.T, self.row_weights, pd.util.hash_pandas_object(self.objects)):
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()

    @cached_property
    def has_row_weights(self) -> bool:
        return bool(np.ptp(self.row_weights) > 0)

    @property
    def has_equal_weights(self) -> bool:
        return bool(np.ptp(self.weights) <= 1e-9 * self.weights.max())

    def with_weights(self, weights: ArrayLike) -> "Problem":
        """The same data under other criterion weights. The views computed so far are shared."""
        weights = np.asarray(weights, dtype=float)
        varied = replace(self, weights=weights / weights.sum())
        vars(varied).update(vars(self) | vars(varied))
        return varied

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
