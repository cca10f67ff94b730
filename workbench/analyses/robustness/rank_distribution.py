"""The ranks that objects take over many draws."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.core.comparison import Comparison, whole_numbers
from workbench.kernels.tally import Tally
from workbench.views.result import Result

Z = 1.96  # standard errors on either side of a 95% interval


@dataclass(frozen=True, eq=False, repr=False)
class RankDistribution(Result):
    """The ranks that objects take over many draws.

    summary        by object: the present `rank`; the `median` rank; the 90% interval from `low` to
                   `high`; the chances of being `first` and in the `top`, with their 95% margins
                   `first_error` and `top_error`
    acceptability  the chance of each rank. A column holds the ranks from its name to before the
                   next one's
    draws          how many draws the figures rest on
    """

    comparison: Comparison
    ranking: str
    summary: pd.DataFrame
    acceptability: pd.DataFrame
    draws: int
    top: int
    notes: list[str]

    @property
    def error(self) -> float:
        """The largest 95% Monte Carlo margin that any chance can have."""
        return float(Z / 2 / np.sqrt(self.draws)) if self.draws else np.nan

    @property
    def binned(self) -> bool:
        return 0 < len(self.acceptability.columns) < len(self.acceptability)


def summarise(
    result: Comparison, key: str, tally: Tally, more: Mapping[str, object]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The summary, with `more` columns, and the acceptabilities. Without draws they are missing."""
    objects = result.problem.objects
    if tally.draws:
        low, median, high = tally.quantiles()
        first, top = tally.chance_within(1), tally.chance_within(tally.top)
        starts = pd.Index(tally.edges[:-1], name="rank")
        acceptability = pd.DataFrame(tally.counts / tally.draws, objects, starts, copy=False)
    else:
        low = median = high = first = top = np.full(len(objects), np.nan)
        acceptability = pd.DataFrame(index=objects)
    columns = {
        "rank": whole_numbers(result.ranking(key).ranks),
        "median": whole_numbers(median),
        "low": whole_numbers(low),
        "high": whole_numbers(high),
        "first": first,
        "top": top,
        "first_error": _margin(first, tally.draws),
        "top_error": _margin(top, tally.draws),
    }
    return pd.DataFrame({**columns, **more}, objects).reindex(result.objects), acceptability


def tiers_of(tally: Tally, present: Floats) -> Floats:
    """Each object's tier, from 1.

    A tier's leader is the best object that has no tier yet, by median and then by `present` rank.
    The tier holds all such objects whose interval overlaps the leader's.
    """
    low, median, high = tally.quantiles()
    by_low = np.argsort(low, kind="stable")
    reached = np.searchsorted(low[by_low], high, side="right")
    tiers, tier, placed = np.zeros(len(low)), 0, 0
    for leader in np.lexsort([high, present, median]).tolist():
        if not tiers[leader]:
            tier += 1
            tiers[by_low[placed : reached[leader]]] = tier
            placed = reached[leader]
    return tiers


def _margin(chance: Floats, draws: int) -> Floats:
    """The distance to the further end of Wilson's interval, which is above 0 even at certainty."""
    half = Z * np.sqrt(draws * chance * (1 - chance) + Z**2 / 4)
    return np.asarray((half + Z**2 * np.abs(chance - 0.5)) / (draws + Z**2))
