"""An outside ranking: how far it agrees with the others, and which criteria really drive it."""

from dataclasses import dataclass

import pandas as pd

from workbench.analyses.agreement.measures import correlation
from workbench.analyses.relevance.regression import RetroRegression, retro_regression
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS


@dataclass(frozen=True, eq=False)
class OutsideRanking:
    """One outside ranking, set beside the comparison.

    agreement  by other ranking, Spearman's correlation with it, highest first
    closest    the method that agrees with it most, if several ran
    drivers    the retro-regression that has it among its responses
    """

    key: str
    agreement: pd.Series
    closest: str | None
    drivers: RetroRegression

    @property
    def separates(self) -> bool:
        return bool(self.drivers.coefficients[self.key].notna().any())

    @property
    def runs_backwards(self) -> bool:
        """As a rank does that was taken for a score."""
        return bool(self.agreement.get(CONSENSUS, 0) < 0)


def outside_rankings(result: Comparison) -> list[OutsideRanking]:
    keys = [key for key, each in result.rankings.items() if each.kind == "reference"]
    if not keys:
        return []
    matrix, drivers = correlation(result, consensus=True), retro_regression(result)
    found = []
    for key in keys:
        agreement = matrix[key].drop(key).dropna().sort_values(ascending=False)
        methods = [other for other in agreement.index if result.ranking(other).kind == "method"]
        closest = methods[0] if len(methods) > 1 else None
        found.append(OutsideRanking(key, agreement, closest, drivers))
    return found
