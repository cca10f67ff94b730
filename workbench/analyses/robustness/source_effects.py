"""How much of the variation in ranks is due to each source: Sobol's indices, with their error.

Each draw A has an independent partner B. For each source there is a third ranking C: A, with that
source taken from B. With the mid-ranks as vectors, these are unbiased (Jansen 1999):

    variance            |A - B|^2 / 2
    total effect        |A - C|^2 / 2                   all that the source has a part in
    first-order effect  (|A - B|^2 - |C - B|^2) / 2     what it accounts for alone
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.analyses.robustness.rank_distribution import Z
from workbench.arrays import Floats


def effect_moments(first: Floats, partner: Floats, mixed: Floats) -> Floats:
    """The sums of products of the estimates, which can be added up over batches of draws.

    `first` and `partner` are mid-ranks, draws by objects, and `mixed` has those for each source. A
    draw counts only if all of its rankings could run; the others hold NaN.
    """

    def half_square(difference: Floats) -> Floats:
        return np.asarray(np.vecdot(difference, difference) / 2)

    variance = half_square(first - partner)
    total = half_square(mixed - first)
    alone = variance - half_square(mixed - partner)
    terms = np.vstack([np.ones(len(variance)), variance, alone, total])
    terms = terms[:, ~np.isnan(terms).any(axis=0)]
    return np.asarray(terms @ terms.T)


def effects_table(moments: Floats, sources: Sequence[str]) -> pd.DataFrame:
    """By source: its effects as shares of the variance, and their 95% Monte Carlo margins.

    They are NaN if no rank ever moved.
    """
    variance = moments[0, 1] or np.nan
    effects = moments[0, 2:] / variance
    # The error of a ratio of means is that of: term - ratio * variance.
    residual = np.diag(moments)[2:] - 2 * effects * moments[1, 2:] + effects**2 * moments[1, 1]
    errors = Z * np.sqrt(np.maximum(residual, 0)) / variance
    first, total = np.split(np.clip(effects, 0, 1), 2)
    first_error, total_error = np.split(errors, 2)
    columns = {
        "first": np.minimum(first, total),  # only chance can put it above the total
        "first_error": first_error,
        "total": total,
        "total_error": total_error,
    }
    return pd.DataFrame(columns, pd.Index(sources, name="source"))
