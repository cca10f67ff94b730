"""Ranks under uncertain weights: stochastic multicriteria acceptability analysis (SMAA-2)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.robustness.rank_distribution import RankDistribution, summarise
from workbench.analyses.robustness.ranker import Ranker, steady_voter_notes, why_weights_do_nothing
from workbench.analyses.robustness.run_time import announce, few_draws_notes
from workbench.analyses.robustness.settings import robustness_settings
from workbench.analyses.robustness.weight_draws import weight_draws
from workbench.analyses.robustness.weight_runs import LABEL, run_weight_draws, weight_run_seconds
from workbench.core.comparison import Comparison
from workbench.kernels.tally import Tally
from workbench.messages.notes import Note
from workbench.study.robustness import Robustness
from workbench.views.blocks import View


@dataclass(frozen=True, eq=False, repr=False)
class WeightRobustness(RankDistribution):
    """Ranks under random weights.

    `summary` also has a column "weight NAME" for each criterion: its mean share where the object
    wins. `drawn` says which weights were drawn. If weights cannot move the ranking, `fixed` says
    why, and the intervals and chances are missing.
    """

    drawn: str
    fixed: str

    @property
    def winning_weights(self) -> pd.DataFrame:
        """SMAA's central weight vectors, objects by criteria. NaN for an object that never wins."""
        weights = self.summary.filter(regex="^weight ")
        return weights.rename(columns=lambda name: name.removeprefix("weight "))

    def views(self) -> list[View]:
        from workbench.analyses.robustness.draws_view import weights_view

        return [weights_view(self)]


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
    """Rank again under many random weights, and count the ranks that each object takes.

    What is not given comes from the study's robustness section. With groups of criteria, the
    weights vary at every level.

    result       a comparison. Under `by`, the answer maps each group to its own
    ranking      a method's key; by default the consensus
    draws, seed  how many draws (1,000, or fewer on a large table), and which
    top          the chance of being among this many is given (3)
    weights      "around" the study's, each by a share `spread` at most (0.5); or "any" at all
    importance   criteria or groups, heaviest first: draws any weights that keep this order
    bounds       by criterion or group, the least and the greatest share of the whole weight

    Returns a `WeightRobustness`, whose `summary` has a row for each object.

    >>> import workbench as wb
    >>> found = wb.robustness(wb.compare("cars"), "uti", draws=200)
    >>> round(float(found.summary["first"].sum()), 6)
    1.0

    Lahdelma and Salminen (2001), SMAA-2, Operations Research.
    """
    drawing = {"weights": weights, "spread": spread, "importance": importance, "bounds": bounds}
    settings = robustness_settings(
        result.settled, ranking=ranking, draws=draws, seed=seed, top=top, **drawing
    )
    announce(result, LABEL, partial(weight_run_seconds, settings=settings))
    return under_drawn_weights(result, settings)


@for_each_group
def under_drawn_weights(result: Comparison, settings: Robustness) -> WeightRobustness:
    problem, key = result.problem, settings.ranking
    sampler = weight_draws(result, settings)
    tally = Tally(problem.n, settings.top)
    winning = np.zeros((problem.n, problem.p))
    if fixed := why_weights_do_nothing(result, key):
        notes: list[str] = [Note(fixed, "weights")]
    else:
        ranker = Ranker.of(result, key)
        for batch in run_weight_draws(result, settings, ranker, sampler):
            tally.add(batch.ranks, batch.midranks)
            winners = np.flatnonzero(batch.ranks.min(axis=0) == 1)
            first = batch.ranks[:, winners] == 1
            winning[winners] += (first / first.sum(axis=1, keepdims=True)).T @ batch.weights
        notes = steady_voter_notes(ranker) + few_draws_notes(settings, tally.draws)
    totals = winning.sum(axis=1, keepdims=True)
    typical = winning / np.where(totals > 0, totals, np.nan)
    more = {f"weight {name}": typical[:, j] for j, name in enumerate(problem.criteria)}
    summary, acceptability = summarise(result, key, tally, more)
    return WeightRobustness(
        comparison=result,
        ranking=key,
        summary=summary,
        acceptability=acceptability,
        draws=tally.draws,
        top=tally.top,
        notes=notes,
        drawn=sampler.description,
        fixed=fixed,
    )
