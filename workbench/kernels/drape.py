"""DRAPE: power-weakness ratios of the tournament at several thresholds, and their consensus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Booleans, Floats
from workbench.kernels.codes import Coded
from workbench.kernels.compiled import lean_kernel
from workbench.kernels.executor import one_blas_thread
from workbench.kernels.perron import perron_vectors
from workbench.kernels.strips import BANDS, TOLERANCE, WIDTH
from workbench.kernels.tiles import Votes, as_votes, in_batches
from workbench.kernels.tournament import Bins, all_margins, binned, margins_times

SHRINK = 1 - 1e-6  # keeps the table positive, and so its Perron vectors unique
STORED_ROWS = 32  # so few cost less to keep as a table than to call a kernel in every pass
FLAT = 1e-9  # a standard deviation of PWR that counts as none


@dataclass(frozen=True, eq=False)
class Drape:
    """`scores` is by object and `pwr` thresholds by objects; the others are by threshold."""

    scores: Floats
    pwr: Floats
    thresholds: Floats
    shares: Floats
    drawn: Floats
    loadings: Floats


def drape_by_threshold(
    coded: Coded,
    weights: Floats,
    alpha: float | None = None,
    thresholds: Sequence[float] | None = None,
) -> Drape:
    """The consensus power-weakness ratio and what it is made of. `alpha` defaults to 1 / n."""
    coded = _by_strength(coded, weights)
    votes = as_votes(coded, np.asarray(weights / weights.sum())[None])
    with one_blas_thread():
        levels, shares, bins = _thresholds(coded, votes, thresholds)
        pwr = _ratios(coded, votes, levels, bins, alpha)
        scores, loadings = _consensus(pwr, shares, coded)
    objects = len(coded.inverse)
    drawn = 1 - _beyond(levels, bins)[0] @ bins.pairs[0] / (objects * (objects - 1) / 2)
    return Drape(
        scores[0, coded.inverse], pwr[0][:, coded.inverse], levels[0], shares[0], drawn, loadings[0]
    )


def drape_scores(
    coded: Coded,
    weights: Floats,
    alpha: float | None = None,
    thresholds: Sequence[float] | None = None,
) -> Floats:
    """The consensus power-weakness ratio alone, under one weighting or each row of several."""

    def score(some: Floats) -> Floats:
        votes = as_votes(coded, some)
        levels, shares, bins = _thresholds(coded, votes, thresholds)
        return _consensus(_ratios(coded, votes, levels, bins, alpha), shares, coded)[0]

    return in_batches(score, coded, weights)


def _by_strength(coded: Coded, weights: Floats) -> Coded:
    """The rows from weak to strong.

    Neighbours then have like margins, so whole strips are all draws, or have none.
    """
    if coded.size <= WIDTH:
        return coded
    strength = np.zeros(coded.size)
    for codes, weight in zip(coded.codes, weights, strict=True):
        rows = np.bincount(codes)
        strength += weight * (np.cumsum(rows) - rows / 2)[codes]
    order = np.argsort(strength, kind="stable")
    return Coded(coded.codes[:, order], coded.counts[order], np.argsort(order)[coded.inverse])


def _thresholds(
    coded: Coded, votes: Votes, given: Sequence[float] | None
) -> tuple[Floats, Floats, Bins]:
    """Thresholds and shares, weightings by lanes; and the pairs in bins that none divides."""
    if given is not None:
        levels = np.tile(np.asarray(given, dtype=np.float64), (len(votes.steps), 1))
        return levels, np.full(levels.shape, 1 / len(given)), binned(coded, votes, _cuts(levels))
    bins = binned(coded, votes)
    levels, shares = _tops_of_bands(bins.largest[:, 1:])
    starts = (np.arange(1, BANDS + 1) - 2 * TOLERANCE) / BANDS
    divided = (starts < _cuts(levels)[..., None]) & _beyond(levels, bins)[..., 2:]
    return levels, shares, binned(coded, votes, _cuts(levels)) if divided.any() else bins


def _tops_of_bands(largest: Floats) -> tuple[Floats, Floats]:
    """Thresholds and their shares. A lane that a weighting does not need is infinite."""
    entries = np.where(largest > 0, 0.5 + largest / 2, np.inf)
    entries[:, 0] = 0.5
    entries.sort(axis=1)
    wanted = np.isfinite(entries[:, 1:])  # every occupied band but the last
    steps = np.diff(np.minimum(entries, 2), axis=1) * wanted
    steps[~wanted[:, 0], 0] = 1  # with one band, 0.5 stands alone
    wanted[:, 0] = True
    lanes = min(BANDS, int(wanted.sum(axis=1).max()))
    shares = steps / steps.sum(axis=1, keepdims=True)
    return np.where(wanted, entries[:, :-1], np.inf)[:, :lanes], shares[:, :lanes]


def _cuts(levels: Floats) -> Floats:
    """The largest margin that is a draw at each threshold."""
    return 2 * (levels - 0.5 + TOLERANCE)


def _beyond(levels: Floats, bins: Bins) -> Booleans:
    """Weightings by lanes by bins: whose pairs are not drawn."""
    return bins.largest[:, None] > _cuts(levels)[..., None]


def _ratios(coded: Coded, votes: Votes, levels: Floats, bins: Bins, alpha: float | None) -> Floats:
    """PWR, weightings by lanes by rows."""
    objects, cuts = len(coded.inverse), _cuts(levels)
    tables = None
    if len(levels) == 1 and coded.size <= STORED_ROWS:
        margins = all_margins(coded, votes)
        tables = SHRINK * margins * (np.abs(margins) > cuts[..., None, None])

    def skew_times(x: Floats, active: Booleans, number: int) -> Floats:
        if number == 1:  # x is counts / sqrt(n), so the bins hold the answer
            return np.asarray(_beyond(levels, bins) * (SHRINK / np.sqrt(objects)) @ bins.margins)
        if tables is not None:
            return np.asarray((tables @ x[..., None])[..., 0])
        open_cuts = np.where(active, cuts, np.inf)
        return SHRINK * margins_times(coded, votes, open_cuts, x, f"DRAPE, pass {number}")

    power, weakness = perron_vectors(
        skew_times, coded.counts.astype(np.float64), np.isfinite(levels)
    )
    damping = 1 / objects if alpha is None else alpha
    return (damping + power) / (damping + weakness)


def _consensus(pwr: Floats, shares: Floats, coded: Coded) -> tuple[Floats, Floats]:
    """The first principal component of each weighting's lanes, and its loadings: NaN if flat."""
    mass = coded.counts / len(coded.inverse)
    centred = pwr - (pwr @ mass)[..., None]
    deviation = np.sqrt(centred**2 @ mass)
    kept = deviation > FLAT
    shares = shares * kept
    root = np.sqrt(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300))
    centred *= (root / np.maximum(deviation, FLAT))[..., None]
    axis, repeated = _first_axes((centred * mass) @ centred.mT, root)
    unclear = ((axis <= 1e-6) & kept).any(axis=1) | repeated
    loadings = np.where(unclear[:, None], root, axis)
    return np.einsum("wk,wki->wi", loadings, centred), np.where(kept, loadings, np.nan)


def _first_axes(covariances: Floats, root: Floats) -> tuple[Floats, Booleans]:
    """Each matrix's first eigenvector, signed to agree with `root`, and whether it is repeated."""
    axes, repeated = root.copy(), np.zeros(len(root), dtype=bool)
    hard = np.ones(len(root), dtype=bool)
    if len(root) > 1:  # for many small matrices, this is far quicker than `eigh`
        _iterate_to_axes(covariances, axes, np.empty(root.shape[1]), hard)
    if hard.any():
        squares, vectors = np.linalg.eigh(covariances[hard])
        first = vectors[..., -1]
        axes[hard] = first * np.sign(np.vecdot(first, root[hard]))[:, None]
        second = squares[:, -2] if squares.shape[1] > 1 else 0.0
        repeated[hard] = second >= squares[:, -1] * (1 - 1e-6) ** 2
    return axes, repeated


@lean_kernel
def _iterate_to_axes(covariances: Floats, axes: Floats, product: Floats, hard: Booleans) -> None:
    """Power iteration from `axes`. It clears `hard` where it has the first eigenvector for certain.

    A trace is 1, so an eigenvalue above 0.6 is the largest. Lanes nearly always agree that well.
    """
    for w in range(len(axes)):
        for _ in range(80):
            square = 0.0
            for a in range(len(product)):
                total = 0.0
                for b in range(len(product)):
                    total += covariances[w, a, b] * axes[w, b]
                product[a] = total
                square += total * total
            if square <= 0.6**2:
                break
            moved = 0.0
            for a in range(len(product)):
                entry = product[a] / np.sqrt(square)
                moved = max(moved, abs(entry - axes[w, a]))
                axes[w, a] = entry
            if moved <= 1e-14:
                hard[w] = False
                break
