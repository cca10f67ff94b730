"""Putting criteria on a common scale, on which more is better."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, Protocol

import numpy as np
from pydantic import Field

from workbench.arrays import Booleans, Floats
from workbench.kernels.linear import scaled_sum
from workbench.kernels.ranks import midranks
from workbench.kernels.tree import Tree
from workbench.messages.errors import NotApplicable
from workbench.messages.notes import Note
from workbench.messages.wording import listing

Scaling = Annotated[
    Literal["minmax", "zscore", "rank", "max", "sum", "vector", "none", "goalposts"],
    Field(description="How the criteria are put on a common scale"),
]
BETWEEN_BOUNDS = ("minmax", "goalposts")
BY_DIVISION = ("max", "sum")  # they need a true zero, and positive values
# Beyond this, shares of a total lie closer together than the tolerance for ties.
MOST_SHARES = 100_000


class Measured(Protocol):
    """What a scaling reads of a Problem."""

    @property
    def criteria(self) -> tuple[str, ...]: ...
    @property
    def values(self) -> Floats: ...
    @property
    def oriented(self) -> Floats: ...
    @property
    def directions(self) -> Floats: ...
    @property
    def worst(self) -> Floats: ...
    @property
    def best(self) -> Floats: ...
    @property
    def goalposts(self) -> Floats: ...
    @property
    def zeroless(self) -> Booleans: ...
    @property
    def marked(self) -> Booleans: ...
    @property
    def ratio(self) -> Booleans: ...
    @property
    def gaps(self) -> Booleans | None: ...
    @property
    def tree(self) -> Tree: ...
    @property
    def basis(self) -> "Measured": ...


class Scale(NamedTuple):
    """For each criterion: clip, take 1 / x if `reciprocal`, and then (x - origin) / span.

    The span is negative for a cost, and infinite where all values are the same.
    """

    origin: Floats
    span: Floats
    low: Floats
    high: Floats
    reciprocal: Booleans

    def columns(self, values: Floats) -> Iterator[Floats]:
        ends = zip(values.T, self.low, self.high, self.reciprocal, strict=True)
        for column, low, high, reciprocal in ends:
            clipped = column if low == -np.inf and high == np.inf else np.clip(column, low, high)
            yield 1 / clipped if reciprocal else clipped

    def table(self, values: Floats) -> Floats:
        table = np.array(values, dtype=float, order="F")
        if self._clips:
            np.clip(table, self.low, self.high, out=table)
        if self.reciprocal.any():
            table[:, self.reciprocal] = 1 / table[:, self.reciprocal]
        table -= self.origin
        table /= self.span
        table += 0.0  # no negative zeros
        return table

    def total(self, values: Floats, weights: Floats) -> Floats:
        """`table(values) @ weights` without that table.

        A row gives the same bits alone or among others.
        """
        if not self._clips and not self.reciprocal.any():
            return scaled_sum(values, self.origin, self.span, weights)
        total = np.zeros(len(values))
        for j, column in enumerate(self.columns(values)):
            total += scaled_sum(column[:, None], self.origin[j], self.span[j], weights[j])
        return total

    @property
    def _clips(self) -> bool:
        return bool(np.isfinite(self.low).any() or np.isfinite(self.high).any())


def fit_scale(problem: Measured, scaling: Scaling) -> Scale:
    """The scale that the problem's objects set. It can be stored, and applied to other objects."""
    if scaling == "rank":
        raise NotApplicable(
            "The scaling 'rank' has no fixed scale: a rank depends on the other objects."
        )
    problem = problem.basis
    _check(problem, scaling)
    posts, sign, worst, best = problem.goalposts, problem.directions, problem.worst, problem.best
    posted = ~np.isnan(posts[:, 0])
    low = np.where(posted, posts.min(axis=1), -np.inf)
    high = np.where(posted, posts.max(axis=1), np.inf)
    divided = problem.ratio | (scaling in BY_DIVISION)
    reciprocal = divided & (sign < 0)

    origin, span = np.zeros(len(sign)), sign
    if scaling in BETWEEN_BOUNDS:
        origin = np.where(posted, posts[:, 0], worst)
        span = np.where(posted, posts[:, 1], best) - origin
        origin[divided], span[divided] = 0, best[divided] ** sign[divided]
    elif scaling == "zscore":
        origin = np.array([each.mean() for each in _known(problem)])
        deviations = [norm(each - each.mean()) / np.sqrt(len(each)) for each in _known(problem)]
        span = np.where(worst == best, 0, sign * deviations)
    elif scaling == "max":
        span = best**sign
    elif scaling == "sum":
        columns = zip(_known(problem), reciprocal, strict=True)
        span = np.array([np.sum(1 / each if inverted else each) for each, inverted in columns])
    elif scaling == "vector":
        norms = lengths(problem)
        origin, span = zeros_of(problem) + np.where(sign < 0, norms, 0), sign * norms
    return Scale(origin, np.where(span == 0, np.inf, span), low, high, reciprocal)


def scaled_table(problem: Measured, scaling: Scaling) -> Floats:
    """Objects by criteria, under any scaling. What stands in a gap means nothing."""
    if scaling != "rank":
        return fit_scale(problem, scaling).table(problem.values)
    _check(problem, scaling)
    return scaled_ranks(problem.oriented, problem.gaps)


def scaled_ranks(oriented: Floats, gaps: Booleans | None) -> Floats:
    """Each criterion's mid-ranks, from 0 to 1 among the objects that have it. A gap gets 0."""
    if gaps is None:
        return (midranks(oriented.T).T - 1) / (len(oriented) - 1)
    ranks = midranks(np.where(gaps, np.nan, oriented).T).T
    steps = np.maximum((~gaps).sum(axis=0) - 1, 1)
    return np.where(gaps, 0.0, (ranks - 1) / steps)


def floors(problem: Measured, scaling: Scaling, floor: float) -> Floats:
    """What the worst object gets on each criterion.

    It is `floor` where a 0 would wipe out a geometric group merely because someone has to be last.
    """
    if scaling not in ("minmax", "rank"):
        return np.zeros(len(problem.criteria))
    free = (np.isnan(problem.goalposts[:, 0]) | (scaling == "rank")) & ~problem.ratio
    return np.asarray(floor * (free & problem.tree.in_geometric))


def lifted(table: Floats, floors: Floats) -> Floats:
    """A table scaled from 0 to 1, as one from `floors` to 1."""
    return floors + (1 - floors) * table if floors.any() else table


def index_table(problem: Measured, scaling: Scaling, floor: float) -> Floats:
    """The table that a composite index averages."""
    return lifted(scaled_table(problem, scaling), floors(problem, scaling, floor))


def term_size(problem: Measured, scaling: Scaling, weights: Floats) -> float | None:
    """The size of what is added up in a weighted sum, where it may be far below 1."""
    if scaling == "none":
        return float(weights @ np.maximum(np.abs(problem.worst), np.abs(problem.best)))
    # Nothing is subtracted in a sum of ratios, so its noise is a share of the sum itself.
    return 0.0 if scaling in BY_DIVISION or problem.ratio.all() else None


def scaling_notes(problem: Measured, scaling: Scaling, method: str) -> list[Note]:
    if scaling in BETWEEN_BOUNDS or np.isnan(problem.goalposts).all():
        return []
    posted = np.array(problem.criteria, dtype=object)[~np.isnan(problem.goalposts[:, 0])]
    text = (
        f"In {method}, the goalposts of {listing(posted)} only clip the values: the scaling is"
        f" '{scaling}'."
    )
    return [Note(text, "scaling", settings=["methods.params"])]


def zeros_of(problem: Measured) -> Floats:
    """From where each criterion's amounts are measured.

    The zero of a logarithm or a date is arbitrary, so the lowest value takes its place.
    """
    return np.where(problem.zeroless, np.minimum(problem.worst, problem.best), 0.0)


def lengths(problem: Measured) -> Floats:
    """The Euclidean length of each criterion's amounts."""
    columns = zip(_known(problem.basis), zeros_of(problem), strict=True)
    return np.array([norm(column - zero if zero else column) for column, zero in columns])


def norm(column: Floats) -> float:
    """The Euclidean length, also of values whose squares underflow."""
    length = float(np.sqrt(np.einsum("i,i", column, column)))
    return length if length > 1e-140 else float(np.hypot.reduce(column, initial=0))


def _known(problem: Measured) -> Iterator[Floats]:
    """Each criterion's values, without the stand-ins for gaps."""
    for j, column in enumerate(problem.values.T):
        yield column if problem.gaps is None else column[~problem.gaps[:, j]]


def _check(problem: Measured, scaling: Scaling) -> None:
    if scaling == "minmax":
        return
    names = np.array(problem.criteria, dtype=object)
    stated = problem.marked | problem.ratio
    unbounded = np.isnan(problem.goalposts[:, 0]) & ~problem.ratio
    if scaling == "goalposts" and unbounded.any():
        raise NotApplicable(
            "The scaling 'goalposts' needs them for every criterion, and there are none for"
            f" {listing(names[unbounded])}. Give them, or choose 'minmax', which uses those that"
            " there are."
        )
    if scaling != "goalposts" and stated.any():
        raise NotApplicable(
            f"The scaling '{scaling}' would undo the marks or the ratio of"
            f" {listing(names[stated])}. Choose 'minmax', which keeps them."
        )
    if scaling not in BY_DIVISION:
        return
    least = np.minimum(problem.worst, problem.best)
    if problem.zeroless.any():
        raise NotApplicable(
            f"The scaling '{scaling}' needs a true zero, which the logarithms or dates of"
            f" {listing(names[problem.zeroless])} lack. Choose another, such as 'minmax'."
        )
    if least.min() <= 0:
        raise NotApplicable(
            f"The scaling '{scaling}' needs positive values, and '{names[least.argmin()]}' goes"
            f" down to {least.min():g}. Choose another, such as 'minmax'."
        )
    if scaling == "sum" and len(problem.values) > MOST_SHARES:
        raise NotApplicable(
            f"The scaling 'sum' takes at most {MOST_SHARES:,} objects: the shares of"
            f" {len(problem.values):,} are too small to tell apart. Choose 'max'."
        )
