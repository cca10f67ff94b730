"""Scores and ranks from period to period, on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from workbench.analyses.index.pillars import pillar_columns
from workbench.analyses.trends.causes import causes_of_change
from workbench.analyses.trends.movement import Movement, moves
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.errors import StudyError, unknown
from workbench.tables.table import locate
from workbench.views.blocks import View, distinct
from workbench.views.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Trends(Result):
    """One ranking over time.

    scores, ranks  objects x periods; missing where an object is absent or unranked
    measures       whether a score can be compared with another period's. If not, use the ranks
    since, until   the periods between which change is counted
    movement       who rose, fell, came and went between those two
    """

    scores: pd.DataFrame
    ranks: pd.DataFrame
    measures: bool
    since: str
    until: str
    movement: Movement
    ranking: str
    comparison: Comparison
    notes: Sequence[str] = ()

    @property
    def gains(self) -> pd.Series:
        """The change of score of each object that is ranked both times, the largest first."""
        gains = (self.scores[self.until] - self.scores[self.since]).dropna()
        return gains.sort_values(ascending=False, kind="stable").rename("gain")

    def causes(self, *objects: object) -> pd.DataFrame:
        """Objects x criteria: what each criterion added to the change of score. Rows sum to it."""
        periods = self.comparison.periods
        return causes_of_change(periods[self.since], periods[self.until], self.ranking, objects)

    def views(self, focus: object = None) -> list[View]:
        from workbench.analyses.trends.view import trends_views

        objects = self.ranks.index
        return trends_views(self, None if focus is None else objects[locate(objects, [focus])[0]])


def trends(result: Comparison, ranking: str = CONSENSUS, *, since: object = None) -> Trends:
    """Follow one ranking through the periods of a comparison that has a `period` column.

    Args:
        result: A comparison over periods. Change is counted up to its own period.
        ranking: The key of the ranking to follow.
        since: The period that change is counted from; by default the study's, or else the first.

    Returns:
        `scores` and `ranks`, both objects by periods.

    >>> import workbench as wb
    >>> found = trends(wb.compare("gapminder"), "uti", since=1982)
    >>> found.ranks.loc["China", ["1982", "2007"]].tolist()
    [91, 71]
    """
    _need_periods(result)
    for period in result.periods.values():
        period.ranking(ranking)  # says why, if the ranking is unknown or did not run
    start, end = _span(result, since)
    scores, ranks = (_by_period(result, ranking, kind) for kind in ("scores", "ranks"))
    old, new = (ranks[name].dropna().sort_values(kind="stable") for name in (start, end))
    return Trends(
        scores=scores,
        ranks=ranks.astype("Int64"),
        measures=all(each.measures(ranking) for each in result.periods.values()),
        since=start,
        until=end,
        movement=moves(old, new, [old.index, new.index], []),
        ranking=ranking,
        comparison=result,
    )


def period_table(result: Comparison) -> pd.DataFrame:
    """One row an object and period: the consensus, each ranking, and the pillars.

    A score that cannot be compared between periods is left out.
    """
    _need_periods(result)
    pieces = []
    for name, period in result.periods.items():
        official = ["rank", "score"] if result.measures() else ["rank"]
        measuring = [key for key in period.keys if result.measures(key)]
        columns = [
            pd.DataFrame({"object": period.objects, "period": name}, period.objects),
            period.consensus[official].add_prefix("consensus_"),
            period.ranks.add_suffix("_rank"),
            period.scores[measuring].add_suffix("_score"),
            pillar_columns(period),
        ]
        piece = pd.concat(columns, axis=1)
        pieces.append(piece.set_axis(distinct(piece.columns), axis=1))
    return pd.concat(pieces, ignore_index=True)


def _need_periods(result: Comparison) -> None:
    if not result.periods:
        raise StudyError(
            "Trends need a table with several periods. Say which column holds them.",
            settings=["objects.period"],
        )


def _by_period(result: Comparison, ranking: str, kind: str) -> pd.DataFrame:
    columns = {
        name: pd.Series(period.column(ranking, kind), period.objects)
        for name, period in result.periods.items()
    }
    return pd.concat(columns, axis=1, names=[result.settled.objects.period], sort=False)


def _span(result: Comparison, since: object) -> tuple[str, str]:
    """From `since` to the result's period or, if that is no later, to the last."""
    names = list(result.periods)
    if since is None and result.settled.index:
        since = result.settled.index.since
    start = names[0] if since is None else str(since)
    if start not in names:
        raise StudyError(unknown("period", start, names), settings=["index.since"])
    later = names[names.index(start) + 1 :]
    if not later:
        raise StudyError(
            f"No period comes after {start}, so there is no change to count.",
            settings=["index.since" if len(names) > 1 else "objects.period"],
        )
    return start, result.period if result.period in later else later[-1]
