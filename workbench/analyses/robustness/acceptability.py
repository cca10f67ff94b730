"""Ranks under uncertain weights: stochastic multicriteria acceptability analysis (SMAA-2)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

import numpy as np
import pandas as pd

from workbench.analyses.robustness.effort import announce, piece_size, ranking_seconds
from workbench.analyses.robustness.reranking import (
    Ranker,
    robustness_settings,
    voting_notes,
    why_weights_do_nothing,
)
from workbench.analyses.robustness.weight_draws import WeightDraws, weight_draws
from workbench.arrays import Floats
from workbench.core.comparison import Comparison, whole_numbers
from workbench.core.problem import Problem
from workbench.kernels.executor import one_blas_thread, run_pieces
from workbench.kernels.tally import Tally
from workbench.study.robustness import Robustness

LABEL = "Drawing weights"
Z = 1.96


@dataclass(frozen=True, eq=False, repr=False)
class RankDistribution:
    """The ranks that objects take over many draws.

    summary        by object: the present `rank`; the `median` rank; the 90% interval from `low` to `high`;
                   the chances of being `first` and in the `top`, with 95% margins `first_error`, `top_error`
    acceptability  the chance of each rank. A column holds the ranks from its name to before the next one's
    draws          how many draws the figures rest on
    """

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

    def __repr__(self) -> str:
        return "\n".join([self._leaders().to_string(), *(f"Note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        return str(self._leaders().to_html()) + "".join(
            f"<p>{escape(note)}</p>" for note in self.notes
        )

    def _leaders(self) -> pd.DataFrame:
        return self.summary.sort_values(["median", "rank"]).head(15).round(3)


@dataclass(frozen=True, eq=False, repr=False)
class WeightRobustness(RankDistribution):
    """`summary` also has a column "weight NAME" for each criterion: its mean share where the object
    wins.

    `drawn` says which weights were drawn. If weights cannot move the ranking, `fixed` says why, and
    the intervals and chances are missing.
    """

    drawn: str
    fixed: str

    @property
    def winning_weights(self) -> pd.DataFrame:
        """SMAA's central weight vectors, objects by criteria. NaN for an object that never wins."""
        return self.summary.filter(regex="^weight ").rename(
            columns=lambda name: name.removeprefix("weight ")
        )


def robustness(
    result: Comparison,
    ranking: str | None = None,
    *,
    draws: int | None = None,
    seed: int | None = None,
    top: int | None = None,
    weights: Literal["around", "any"] | None = None,
    spread: float | None = None,
    importance: Sequence[str] | None = None,
    bounds: Mapping[str, tuple[float, float]] | None = None,
) -> WeightRobustness:
    """Rank again under many random weights, by the consensus or by the method that `ranking` names.

    Each weight is drawn within `spread` of the study's; or, with `weights="any"`, evenly from all
    possible weights; or evenly from those that keep an order of `importance` (heaviest first) and
    `bounds` on their shares. What is not given comes from the study's robustness section.

    Lahdelma and Salminen (2001), SMAA-2, Operations Research.
    """
    drawing = {"weights": weights, "spread": spread, "importance": importance, "bounds": bounds}
    settings = robustness_settings(
        result.study, ranking=ranking, draws=draws, seed=seed, top=top, **drawing
    )
    problem, key = result.problem, settings.ranking
    sampler = weight_draws(result, settings)
    tally, winning, notes = Tally(problem.n, settings.top), np.zeros(problem.values.shape), []
    if not (fixed := why_weights_do_nothing(result, key)):
        seconds = expected_seconds(result, settings)
        announce(result, LABEL, seconds)
        ranker = Ranker.of(result, key).for_weights_only(result)
        size = piece_size(problem.n, seconds / settings.draws)
        work = _Work(problem, ranker, sampler, settings.draws, size)
        with one_blas_thread():
            for drawn, ranks, midranks in run_pieces(
                _rank_piece, work, range(0, settings.draws, size), LABEL
            ):
                tally.add(ranks, midranks)
                winners = np.flatnonzero(ranks.min(axis=0) == 1)
                first = ranks[:, winners] == 1
                winning[winners] += (first / first.sum(axis=1, keepdims=True)).T @ drawn
        notes = voting_notes(result, ranker)
    totals = winning.sum(axis=1, keepdims=True)
    typical = winning / np.where(totals > 0, totals, np.nan)
    more = {
        f"weight {name}": column for name, column in zip(problem.criteria, typical.T, strict=True)
    }
    summary, acceptability = summarise(result, key, tally, more)
    return WeightRobustness(
        key,
        summary,
        acceptability,
        tally.draws,
        tally.top,
        [fixed] if fixed else notes,
        sampler.description,
        fixed,
    )


def expected_seconds(result: Comparison, settings: Robustness) -> float:
    if why_weights_do_nothing(result, settings.ranking):
        return 0.0
    return settings.draws * ranking_seconds(result, Ranker.of(result, settings.ranking).members())


@dataclass(frozen=True, eq=False)
class _Work:
    problem: Problem
    ranker: Ranker
    sampler: WeightDraws
    draws: int
    size: int


def _rank_piece(work: _Work, start: int) -> tuple[Floats, Floats, Floats]:
    weights = work.sampler.take(range(start, min(start + work.size, work.draws)))
    return weights, *work.ranker.under(work.problem, weights)


def summarise(
    result: Comparison, key: str, tally: Tally, more: Mapping[str, object]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The summary and the acceptabilities of a `RankDistribution`.

    Without draws they are missing.
    """
    objects = result.problem.objects
    low = median = high = first = top = np.full(len(objects), np.nan)
    acceptability = pd.DataFrame(index=objects)
    if tally.draws:
        low, median, high = tally.quantiles()
        first, top = tally.chance_within(1), tally.chance_within(tally.top)
        starts = pd.Index(tally.edges[:-1], name="rank")
        acceptability = pd.DataFrame(tally.counts / tally.draws, objects, starts, copy=False)
    ranks = {"rank": result.ranking(key).ranks, "median": median, "low": low, "high": high}
    columns = {name: whole_numbers(values) for name, values in ranks.items()}
    chances = {"first": first, "top": top}
    errors = {
        f"{name}_error": _margin(chance, tally.draws or 1) for name, chance in chances.items()
    }
    return (
        pd.DataFrame({**columns, **chances, **errors, **more}, objects).reindex(result.objects),
        acceptability,
    )


def _margin(chance: Floats, draws: int) -> Floats:
    """The distance to the further end of Wilson's 95% interval, which is above 0 even for a chance
    of 1.
    """
    half = Z * np.sqrt(draws * chance * (1 - chance) + Z**2 / 4)
    return np.asarray((half + Z**2 * np.abs(chance - 0.5)) / (draws + Z**2))
