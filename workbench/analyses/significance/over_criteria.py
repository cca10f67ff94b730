"""Tests that take the criteria as a sample, such as the data sets of a benchmark."""

from dataclasses import dataclass
from math import ceil, log2, log10

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.kernels.signed_ranks import MOST_EXACT, signed_rank_tests

_DIFFERENCES_AT_ONCE = 250_000
_NOISE = 1e-13  # of the largest value: differences that are closer than this are tied


@dataclass(frozen=True)
class Friedman:
    """Friedman's test that all objects are alike, on the `criteria` that have no gap."""

    statistic: float
    p: float
    kendall_w: float
    criteria: int


def mean_ranks(merits: Floats) -> tuple[Floats, Friedman | None]:
    """Each object's mean rank on the complete criteria, and the test. NaN and None without any."""
    from scipy.special import chdtrc

    complete = merits[:, ~np.isnan(merits).any(axis=0)]
    objects, criteria = complete.shape
    if not criteria:
        return np.full(objects, np.nan), None
    ranks = pd.DataFrame(complete).rank(ascending=False).to_numpy()
    centred = ranks - (objects + 1) / 2
    squares = float((centred**2).sum())
    statistic = (objects - 1) * float((centred.sum(axis=1) ** 2).sum()) / (squares or 1.0)
    chance = float(chdtrc(objects - 1, statistic))
    concordance = statistic / (criteria * (objects - 1))
    return ranks.mean(axis=1), Friedman(statistic, chance, concordance, criteria)


def compare_pairs(merits: Floats, test: str) -> dict[str, np.ndarray]:
    """Wins, ties, losses, the statistic and p of each pair, in the order of `np.triu_indices`.

    `merits` is objects by criteria, more being better. A pair uses the criteria that both have.
    """
    first, second = np.triu_indices(len(merits), 1)
    merits = np.ascontiguousarray(merits)
    largest = float(np.nanmax(np.abs(merits))) or 1.0
    tolerance = _NOISE * largest
    if test == "wilcoxon" and merits.shape[1] > MOST_EXACT:
        # The convention of reference values. It can split a tie, which only an exact test minds.
        merits = merits.round(12 - ceil(log10(largest)))
    wins, ties, losses = np.empty((3, len(first)), np.int16)
    statistic, chance = np.empty((2, len(first)))
    step = _DIFFERENCES_AT_ONCE // merits.shape[1] + 1
    for start in range(0, len(first), step):
        part = slice(start, start + step)
        differences = merits[first[part]] - merits[second[part]]
        wins[part] = (differences > 0).sum(axis=1, dtype=np.int16)
        ties[part] = (differences == 0).sum(axis=1, dtype=np.int16)
        losses[part] = (differences < 0).sum(axis=1, dtype=np.int16)
        if test == "wilcoxon":
            statistic[part], chance[part] = signed_rank_tests(differences, tolerance)
    if test == "sign":
        statistic, chance = (wins - losses).astype(float), _sign_test(wins, losses)
    return {"wins": wins, "ties": ties, "losses": losses, "statistic": statistic, "p": chance}


def _sign_test(wins: np.ndarray, losses: np.ndarray) -> Floats:
    from scipy.special import bdtr

    decided = (wins + losses).astype(int)
    base = int(decided.max()) + 1
    which, records = pd.factorize(decided * base + np.minimum(wins, losses))
    return np.asarray(np.minimum(1.0, 2 * bdtr(records % base, records // base, 0.5))[which])


def fewest_criteria(objects: int, alpha: float) -> int:
    """How many criteria it takes for even a win on every one to be significant."""
    return ceil(1 + log2(objects * (objects - 1) / 2 / alpha))
