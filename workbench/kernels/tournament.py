"""The weighted tournament, never stored.

The margin of i over m is the weight of the criteria that i wins less the weight of those that it
loses: 2 t(i, m) - 1 for the tournament table t.
"""

from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.codes import Coded
from workbench.kernels.strips import BANDS, TOLERANCE, multiply_tile, sort_tile
from workbench.kernels.tiles import (
    Votes,
    as_votes,
    counts_as_x,
    in_batches,
    over_tiles,
    pair_sums,
)


def copeland_scores(coded: Coded, weights: Floats) -> Floats:
    """Opponents beaten less opponents lost to, under one weighting or under each row of several."""

    def score(some: Floats) -> Floats:
        steps, unit, dtype = as_votes(coded, some)
        x, cuts = counts_as_x(coded, len(some)), np.full((len(some), 1), 2 * TOLERANCE)
        return pair_sums(
            multiply_tile, coded.codes, dtype, x, steps, unit, cuts, True, label="Copeland"
        )[0][:, 0]

    return in_batches(score, coded, weights)


class Bins(NamedTuple):
    """The pairs of objects, sorted by the size of their margin.

    Each field is weightings by bins.
    """

    largest: Floats
    """The largest size. It is 0 in an empty bin."""
    pairs: Floats
    margins: Floats
    """And by rows: the sum of an object's margins in the bin."""


def binned(coded: Coded, votes: Votes, cuts: Floats | None = None) -> Bins:
    """A margin's bin is the number of its weighting's `cuts` that its size exceeds.

    Without `cuts`, bin 0 holds the draws and bin b + 1 the rest of band b = floor(23 size + 1e-9).
    """
    cuts = np.empty((len(votes.steps), 0)) if cuts is None else cuts
    shape = len(cuts), (cuts.shape[1] or BANDS + 1) + 1
    x = np.broadcast_to(counts_as_x(coded, len(cuts)), (*shape, coded.size))
    bins = Bins(np.zeros(shape), np.zeros(shape), np.zeros(x.shape))
    tiles = over_tiles(
        sort_tile,
        coded.codes,
        votes.dtype,
        x,
        votes.steps,
        votes.unit,
        cuts,
        label="DRAPE, pass 1",
    )
    for rows, columns, y_left, y_right, (largest, pairs) in tiles:
        np.maximum(bins.largest, largest, out=bins.largest)
        bins.pairs[:] += pairs
        bins.margins[..., rows] += y_left
        bins.margins[..., columns] += y_right
    return bins


def margins_times(coded: Coded, votes: Votes, cuts: Floats, x: Floats, label: str) -> Floats:
    """S x for each weighting and lane, where S holds the margins whose size exceeds the lane's cut.

    A lane whose cut is infinite costs nothing.
    """
    return pair_sums(
        multiply_tile,
        coded.codes,
        votes.dtype,
        x,
        votes.steps,
        votes.unit,
        cuts,
        False,
        label=label,
    )[0]


def all_margins(coded: Coded, votes: Votes) -> Floats:
    """Rows by rows, under a single weighting. It is S times the identity, so only for few rows."""
    cuts, identity = np.zeros((1, coded.size)), np.eye(coded.size)[None]
    return np.asarray(margins_times(coded, votes, cuts, identity, "")[0].T)
