"""Putting criteria on a common scale, on which more is better."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from workbench.arrays import Floats
from workbench.kernels.linear import scaled_sum
from workbench.kernels.ranks import midranks
from workbench.messages.errors import NotApplicable
from workbench.messages.wording import listing

Scaling = Annotated[
    Literal["minmax", "zscore", "rank", "max", "sum", "vector", "none", "goalposts"],
    Field(description="How the criteria are put on a common scale"),
]
MOST_SHARES = (
    100_000  # beyond this, shares of a total lie closer together than the tolerance for ties
)


class Measured(Protocol):
    """What a scaling reads of a Problem."""

    @property
    def criteria(self) -> tuple[str, ...]: ...
    @property
    def values(self) -> Floats: ...
    @property
    def directions(self) -> Floats: ...
    @property
    def worst(self) -> Floats: ...
    @property
    def best(self) -> Floats: ...
    @property
    def goalposts(self) -> Floats: ...


class Scale(NamedTuple):
    """For each criterion: clip to `low` and `high`, take 1 / x if `reciprocal`, then (x - origin) /
    span.

    The span is negative for a cost, and infinite where all values are the same.
    """

    origin: Floats
    span: Floats
    low: Floats
    high: Floats
    reciprocal: NDArray[np.bool_]

    def columns(self, values: Floats) -> Iterator[Floats]:
        for column, low, high, reciprocal in zip(
            values.T, self.low, self.high, self.reciprocal, strict=True
        ):
            clipped = column if np.isinf(low) and np.isinf(high) else np.clip(column, low, high)
            yield 1 / clipped if reciprocal else clipped

    def table(self, values: Floats) -> Floats:
        table = np.empty(values.shape, order="F")
        for j, column in enumerate(self.columns(values)):
            table[:, j] = (column - self.origin[j]) / self.span[j] + 0.0  # no negative zeros
        return table

    def total(self, values: Floats, weights: Floats) -> Floats:
        """`table(values) @ weights` without that table.

        A row gives the same bits alone or among others.
        """
        if np.isinf([self.low, self.high]).all() and not self.reciprocal.any():
            return scaled_sum(values, self.origin, self.span, weights)
        total = np.zeros(len(values))
        for j, column in enumerate(self.columns(values)):
            total += scaled_sum(column[:, None], self.origin[j], self.span[j], weights[j])
        return total


def fit_scale(problem: Measured, scaling: Scaling) -> Scale:
    """The scale that the problem's objects set. It can be stored, and applied to other objects."""
    if scaling == "rank":
        raise NotApplicable(
            "The scaling 'rank' has no fixed scale: a rank depends on the other objects."
        )
    posts, sign = problem.goalposts, problem.directions
    posted = ~np.isnan(posts[:, 0])
    low, high = (
        np.where(posted, posts.min(axis=1), -np.inf),
        np.where(posted, posts.max(axis=1), np.inf),
    )
    worst, best = np.clip([problem.worst, problem.best], low, high)
    _check(problem, scaling, posted, np.minimum(worst, best))
    zeros, inverted = np.zeros(len(sign)), (sign < 0) & (scaling in ("max", "sum"))
    unit = Scale(zeros, sign, low, high, inverted)
    columns = unit.columns(problem.values)
    if scaling == "none":
        return unit
    if scaling == "zscore":
        origin, span = np.array([(mean := each.mean(), norm(each - mean)) for each in columns]).T
        span = np.where(worst == best, 0, sign * span / np.sqrt(len(problem.values)))
    elif scaling == "max":
        origin, span = zeros, best**sign
    elif scaling == "sum":
        origin, span = zeros, np.array([each.sum() for each in columns])
    elif scaling == "vector":
        norms = np.array([norm(each) for each in columns])
        origin, span = np.where(sign < 0, norms, 0), sign * norms
    else:
        origin = np.where(posted, posts[:, 0], worst)
        span = np.where(posted, posts[:, 1], best) - origin
    return unit._replace(origin=origin, span=np.where(span == 0, np.inf, span))


def scaled_table(problem: Measured, scaling: Scaling) -> Floats:
    """Objects by criteria, under any scaling."""
    if scaling != "rank":
        return fit_scale(problem, scaling).table(problem.values)
    oriented = scaled_table(problem, "none")
    return (midranks(oriented.T).T - 1) / (len(oriented) - 1)


def scaling_notes(problem: Measured, scaling: Scaling, method: str) -> list[str]:
    posted = [
        name
        for name, post in zip(problem.criteria, problem.goalposts[:, 0], strict=True)
        if not np.isnan(post)
    ]
    if not posted or scaling in ("minmax", "goalposts"):
        return []
    return [
        f"In {method}, the goalposts of {listing(posted)} only clip the values: the scaling is"
        f" '{scaling}'."
    ]


def norm(column: Floats) -> float:
    """The Euclidean length, also of values whose squares underflow."""
    length = float(np.sqrt(np.einsum("i,i", column, column)))
    return length if length > 1e-140 else float(np.hypot.reduce(column, initial=0))


def _check(problem: Measured, scaling: Scaling, posted: NDArray[np.bool_], least: Floats) -> None:
    names = np.array(problem.criteria, dtype=object)
    if scaling == "goalposts" and not posted.all():
        raise NotApplicable(
            "The scaling 'goalposts' needs them for every criterion, and there are none for"
            f" {listing(names[~posted])}. Give them, or choose 'minmax', which uses those that"
            " there are."
        )
    if scaling in ("max", "sum") and least.min() <= 0:
        raise NotApplicable(
            f"The scaling '{scaling}' needs positive values, and '{names[least.argmin()]}' goes"
            f" down to {least.min():g}. Choose another, such as 'minmax'."
        )
    if scaling == "sum" and len(problem.values) > MOST_SHARES:
        raise NotApplicable(
            f"The scaling 'sum' takes at most {MOST_SHARES:,} objects: the shares of"
            f" {len(problem.values):,} are too small to tell apart. Choose 'max'."
        )
