"""DRAPE: power-weakness ratios of the tournament at several thresholds, and their consensus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.kernels.codes import Coded, Floats
from workbench.kernels.perron import perron_vectors
from workbench.kernels.tiles import Votes, as_votes, in_batches
from workbench.kernels.tournament import BANDS, TOLERANCE, largest_in_bands, margins_times

SHRINK = 1 - 1e-6  # keeps the table positive, and so its Perron vectors unique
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
    coded: Coded, weights: Floats, alpha: float | None = None, thresholds: Sequence[float] | None = None
) -> Drape:
    """The consensus power-weakness ratio and what it is made of. `alpha` defaults to 1 / n."""
    votes = as_votes(coded, np.asarray(weights / weights.sum())[None])
    levels, shares = _thresholds(coded, votes, thresholds)
    pwr, decided = _ratios(coded, votes, levels, alpha, count=True)
    scores, loadings = _consensus(pwr, shares, coded)
    objects = len(coded.inverse)
    drawn = np.clip(1 - decided[0] / (objects * (objects - 1) / 2), 0, 1)
    return Drape(scores[0, coded.inverse], pwr[0][:, coded.inverse], levels[0], shares[0], drawn, loadings[0])


def drape_scores(
    coded: Coded, weights: Floats, alpha: float | None = None, thresholds: Sequence[float] | None = None
) -> Floats:
    """The consensus power-weakness ratio alone, under one weighting or under each row of several."""

    def score(some: Floats) -> Floats:
        votes = as_votes(coded, some)
        levels, shares = _thresholds(coded, votes, thresholds)
        return _consensus(_ratios(coded, votes, levels, alpha, count=False)[0], shares, coded)[0]

    return in_batches(score, coded, weights)


def _thresholds(coded: Coded, votes: Votes, given: Sequence[float] | None) -> tuple[Floats, Floats]:
    """Thresholds and their shares, weightings by lanes. A lane that a weighting does not need is infinite."""
    if given is not None:
        levels = np.tile(np.asarray(given, dtype=np.float64), (len(votes.steps), 1))
        return levels, np.full(levels.shape, 1 / len(given))
    largest = largest_in_bands(coded, votes)
    entries = np.where(largest < 0, np.inf, 0.5 + largest / 2)
    entries[:, 0] = 0.5
    entries.sort(axis=1)
    wanted = np.isfinite(entries[:, 1:])  # every occupied band but the last
    steps = np.diff(np.minimum(entries, 2), axis=1) * wanted
    steps[~wanted[:, 0], 0] = 1  # with one band, 0.5 stands alone
    wanted[:, 0] = True
    lanes = min(BANDS, int(wanted.sum(axis=1).max()))
    shares = steps / steps.sum(axis=1, keepdims=True)
    return np.where(wanted, entries[:, :-1], np.inf)[:, :lanes], shares[:, :lanes]


def _ratios(coded: Coded, votes: Votes, levels: Floats, alpha: float | None, count: bool) -> tuple[Floats, Floats]:
    """PWR, weightings by lanes by rows, and with `count` the number of pairs that are not drawn."""
    objects = len(coded.inverse)
    cuts = 2 * (levels - 0.5 + TOLERANCE)
    decided = np.zeros(levels.shape)

    def skew_times(x: Floats, active: NDArray[np.bool_], number: int) -> Floats:
        live = np.where(active, cuts, np.inf)
        y, counted = margins_times(coded, votes, live, x, count and number == 1, f"DRAPE, pass {number}")
        decided[:] += counted * objects  # the first x is counts / sqrt(n)
        return SHRINK * y

    power, weakness = perron_vectors(skew_times, coded.counts.astype(np.float64), np.isfinite(levels))
    damping = 1 / objects if alpha is None else alpha
    return (damping + power) / (damping + weakness), np.rint(decided)


def _consensus(pwr: Floats, shares: Floats, coded: Coded) -> tuple[Floats, Floats]:
    """The first principal component of each weighting's lanes, and its loadings (NaN for a flat lane)."""
    mass = coded.counts / len(coded.inverse)
    centred = pwr - (pwr @ mass)[..., None]
    deviation = np.sqrt(centred**2 @ mass)
    kept = deviation > FLAT
    shares = shares * kept
    root = np.sqrt(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300))
    centred *= (root / np.maximum(deviation, FLAT))[..., None]
    squares, axes = np.linalg.eigh((centred * mass) @ centred.mT)
    axis = axes[..., -1] * np.sign(np.vecdot(axes[..., -1], root))[:, None]
    second = squares[:, -2] if squares.shape[1] > 1 else 0.0
    unclear = ((axis <= 1e-6) & kept).any(axis=1) | (second >= squares[:, -1] * (1 - 1e-6) ** 2)
    loadings = np.where(unclear[:, None], root, axis)
    return np.einsum("wk,wki->wi", loadings, centred), np.where(kept, loadings, np.nan)
