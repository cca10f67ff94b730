"""How often each object takes each rank, in memory that does not grow with the number of draws."""

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.kernels.compiled import kernel

EXACT_OBJECTS = 2000
EXACT_RANKS = 30
CELLS = 10_000_000


class Tally:
    """Bin b holds the ranks from `edges[b]` to before `edges[b + 1]`.

    Tied objects share their places.
    """

    def __init__(self, objects: int, top: int) -> None:
        self.top = min(top, objects)
        self.edges = _edges(objects, self.top)
        self.counts = np.zeros((objects, len(self.edges) - 1))
        self.draws = 0
        self._bin_of = np.searchsorted(self.edges, np.arange(objects + 1), side="right") - 1

    def add(self, ranks: Floats, midranks: Floats) -> None:
        """Count draws by objects."""
        _count(ranks, midranks, self._bin_of, self.edges, self.counts)
        self.draws += len(ranks)

    def chance_within(self, rank: int) -> Floats:
        """The chance of this rank or a better one. It is exact for rank 1 and for `top`."""
        within: Floats = self.counts[:, : self._bin_of[rank] + 1].sum(axis=1)
        return np.minimum(within / self.draws, 1)

    def quantiles(self) -> tuple[Floats, Floats, Floats]:
        """The 5% point, the median and the 95% point.

        With bins, the outer two are rounded outwards.
        """
        parts = [
            self._quantiles(self.counts[start : start + 10_000])
            for start in range(0, len(self.counts), 10_000)
        ]
        low, median, high = np.concatenate(parts, axis=1)
        return low, median, high

    def _quantiles(self, counts: Floats) -> tuple[Floats, Floats, Floats]:
        reached = np.cumsum(counts, axis=1)
        low, middle, high = (
            (reached >= share * self.draws).argmax(axis=1)
            for share in (0.05 + 1e-9, 0.5 - 1e-9, 0.95 - 1e-9)
        )
        cell = np.arange(len(reached)), middle
        into_bin = 1 - (reached[cell] - (0.5 - 1e-9) * self.draws) / counts[cell]
        median = self.edges[middle] + np.floor(into_bin * np.diff(self.edges)[middle])
        return self.edges[low] + 0.0, median, self.edges[high + 1] - 1.0


def _edges(objects: int, top: int) -> NDArray[np.int64]:
    if objects <= EXACT_OBJECTS:
        return np.arange(1, objects + 2)
    bins = int(np.clip(CELLS // objects, 64, 160)) - EXACT_RANKS
    widening = EXACT_RANKS + 1 + (objects - EXACT_RANKS) * np.linspace(0, 1, bins) ** 3
    return np.unique(np.r_[1 : EXACT_RANKS + 1, top + 1, np.rint(widening)]).astype(np.int64)


@kernel
def _count(
    ranks: Floats,
    midranks: Floats,
    bin_of: NDArray[np.intp],
    edges: NDArray[np.int64],
    counts: Floats,
) -> None:
    alone = np.empty(ranks.shape, np.int32)  # the bin of each untied rank, or -1
    for k in range(len(ranks)):
        for i in range(len(counts)):
            first, last = int(ranks[k, i]), int(2 * midranks[k, i] - ranks[k, i])
            alone[k, i] = bin_of[np.uintp(first)] if first == last else -1
            if first < last:
                for b in range(bin_of[first], bin_of[last] + 1):
                    places = min(last + 1, edges[b + 1]) - max(first, edges[b])
                    counts[i, b] += places / (last - first + 1)
    for i in range(len(counts)):  # one object at a time, so that its counts stay in the cache
        for k in range(len(ranks)):
            if alone[k, i] >= 0:
                counts[i, np.uintp(alone[k, i])] += 1
