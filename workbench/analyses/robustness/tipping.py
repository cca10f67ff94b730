"""How far one weight, or one value, can move before the result changes."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.robustness.effort import announce, piece_size, ranking_seconds
from workbench.analyses.robustness.lifting import smallest_changes
from workbench.analyses.robustness.reranking import (
    Ranker,
    robustness_settings,
    voting_notes,
    why_weights_do_nothing,
)
from workbench.analyses.robustness.searching import search_together
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.kernels.executor import one_blas_thread, run_pieces
from workbench.messages.wording import listing
from workbench.study.robustness import Robustness

__all__ = ["TippingPoints", "expected_seconds", "smallest_changes", "tipping_points"]

LABEL = "Finding tipping points"
HALVINGS = 15
PRECISION = 1e-6  # of a tipping point, as a share of the whole weight
# Steps of 1%, off the round numbers, where exact ties and equal weights give results that hold
# nowhere near.
GRID = np.r_[PRECISION, (np.arange(100) + 2**-0.5) / 100, 1 - PRECISION]
TRACKED = 12


@dataclass(frozen=True, eq=False)
class TippingPoints:
    """One criterion's share of the weight moves, and the others keep their proportions.

    ranges  by criterion: its `share`; the shares from `low` to `high` under which the `top` stays the same
            set (0 and 1 if it always does); and how it changes just `below` and `above` these. Where the
            study's weights are typed, `weight`, `low_weight` and `high_weight` are in those units
    paths   the leading objects' ranks at each share tried: columns criterion, share, object, rank
    fixed   why weights cannot move this ranking, if they cannot. The tables are then empty
    """

    ranking: str
    top: int
    leaders: pd.Index
    ranges: pd.DataFrame
    paths: pd.DataFrame
    fixed: str
    notes: list[str]


def tipping_points(
    result: Comparison, ranking: str | None = None, *, top: int | None = None
) -> TippingPoints:
    """For each criterion, the range of its weight over which the winner, or the `top` few, stay."""
    settings = robustness_settings(result.study, ranking=ranking, tipping_top=top)
    problem, key, top = result.problem, settings.ranking, settings.tipping_top
    leading = result.ranking(key).ranks <= top
    if fixed := why_weights_do_nothing(result, key):
        return TippingPoints(
            key, top, problem.objects[leading], pd.DataFrame(), pd.DataFrame(), fixed, [fixed]
        )
    announce(result, LABEL, expected_seconds(result, settings))
    ranker = Ranker.of(result, key).for_weights_only(result)
    size = piece_size(problem.n, ranking_seconds(result, ranker.members()))
    work = _Scan(problem, ranker, leading, top)
    pieces = [
        (j, GRID[start : start + size])
        for j in range(problem.p)
        for start in range(0, len(GRID), size)
    ]
    with one_blas_thread():
        holding, paths = zip(*run_pieces(_scan, work, pieces, "Moving each weight"), strict=True)
    holds = np.concatenate(holding).reshape(problem.p, -1)
    sides = [
        _narrow(work, j, *_bracket(problem.weights[j], holds[j], way))
        for j in range(problem.p)
        for way in (-1, 1)
    ]
    ends, changes = zip(*search_together(_leading, work, sides, LABEL, HALVINGS), strict=True)
    ranges = pd.DataFrame(
        {
            "share": problem.weights,
            "low": ends[::2],
            "high": ends[1::2],
            "below": changes[::2],
            "above": changes[1::2],
        },
        pd.Index(problem.criteria, name="criterion"),
    )
    if result.study.weighting.scheme == "manual" and not problem.groups:
        typed = np.array([each.weight for each in problem.settings])
        ranges["weight"] = typed
        for end in ("low", "high"):
            ranges[f"{end}_weight"] = ranges[end] / (1 - ranges[end]) * (typed.sum() - typed)
    path_table = pd.concat(paths, ignore_index=True)
    return TippingPoints(
        key, top, problem.objects[leading], ranges, path_table, "", voting_notes(result, ranker)
    )


def expected_seconds(result: Comparison, settings: Robustness) -> float:
    if why_weights_do_nothing(result, settings.ranking):
        return 0.0
    each = ranking_seconds(result, Ranker.of(result, settings.ranking).members())
    return result.problem.p * ((len(GRID) + 2 * HALVINGS) * each + 0.05)


@dataclass(frozen=True, eq=False)
class _Scan:
    problem: Problem
    ranker: Ranker
    leading: np.ndarray
    top: int

    def ranks(self, criterion: int, shares: Floats) -> Floats:
        others = np.where(np.arange(self.problem.p) == criterion, 0, self.problem.weights)
        weights = np.outer(1 - shares, others / others.sum())
        weights[:, criterion] = shares
        return self.ranker.under(self.problem, weights)[0]


def _scan(work: _Scan, piece: tuple[int, Floats]) -> tuple[np.ndarray, pd.DataFrame]:
    criterion, shares = piece
    ranks = work.ranks(criterion, shares)
    n, tracked = work.problem.n, TRACKED + min(work.top, 50)
    keys = (ranks * n + np.arange(n)).astype(
        np.int64
    )  # by rank and then by place, without sorting them all
    first = np.sort(np.partition(keys, min(tracked, n - 1))[:, :tracked]) % n
    path = {
        "criterion": work.problem.criteria[criterion],
        "share": np.repeat(shares, first.shape[1]),
        "object": work.problem.objects[first.ravel()],
        "rank": np.take_along_axis(ranks, first, axis=1).ravel().astype(int),
    }
    return ((ranks <= work.top) == work.leading).all(axis=1), pd.DataFrame(path)


def _bracket(present: float, holds: np.ndarray, way: int) -> tuple[float, float | None]:
    """Going one way from the present share: the last share that holds, and the first that does
    not.
    """
    inside = present
    for share, held in zip(GRID[::way], holds[::way], strict=True):
        if (share - present) * way > 0:
            if not held:
                return inside, share
            inside = share
    return max(way, 0.0), None


def _leading(work: _Scan, trial: tuple[int, float]) -> np.ndarray:
    return np.asarray(work.ranks(trial[0], np.array([trial[1]]))[0] <= work.top)


def _narrow(
    work: _Scan, criterion: int, inside: float, outside: float | None
) -> Generator[tuple[int, float], np.ndarray, tuple[float, str]]:
    """The last share that holds, and what changes just beyond it."""
    if outside is None:
        return inside, ""
    while abs(outside - inside) > PRECISION:
        middle = (inside + outside) / 2
        held = np.array_equal((yield criterion, middle), work.leading)
        inside, outside = (middle, outside) if held else (inside, middle)
    leading = yield criterion, outside
    labels = work.problem.objects
    prefix = "row " * pd.api.types.is_integer_dtype(labels)
    entering, leaving = (
        listing([f"{prefix}{label}" for label in labels[who]], 3, quote=False)
        for who in (leading & ~work.leading, work.leading & ~leading)
    )
    if entering and leaving:
        return inside, f"{entering} ahead of {leaving}"
    return inside, f"a tie with {entering}" if entering else f"{leaving} behind"
