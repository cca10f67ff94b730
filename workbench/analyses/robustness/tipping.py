"""How far one weight can move before the leaders change."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.robustness.batched_search import search_together
from workbench.analyses.robustness.ranker import (
    Ranker,
    deciding_methods,
    steady_voter_notes,
    why_weights_do_nothing,
)
from workbench.analyses.robustness.run_time import (
    CALL_SECONDS,
    announce,
    piece_size,
    weighting_seconds,
)
from workbench.analyses.robustness.settings import robustness_settings
from workbench.arrays import Booleans, Floats, Integers
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.kernels.executor import one_blas_thread, run_pieces
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.study.robustness import Robustness
from workbench.views.blocks import View
from workbench.views.result import Result

LABEL = "Finding tipping points"
PRECISION = 1e-6  # of a tipping point, as a share of the whole weight
# Steps of 1%, off the round numbers, where exact ties give results that hold nowhere near.
GRID = np.r_[PRECISION, (np.arange(100) + 2**-0.5) / 100, 1 - PRECISION]
TYPICAL_TRIALS = 60  # for one criterion: both ways out to the first change, then halving
ROUND_SECONDS = 0.004  # a round of the search is made at least this long, to outweigh its start
TRACKED = 12

Trial = tuple[int, Floats]  # a criterion's place, and shares to give it


@dataclass(frozen=True, eq=False, repr=False)
class TippingPoints(Result):
    """One criterion's share of the weight moves, and the others keep their proportions.

    ranges  by criterion: its `share`; the shares from `low` to `high` under which the `top` stays
            the same set (0 and 1 if it always does); and how it changes just `below` and `above`
            these. Where the study's weights are typed, `weight`, `low_weight` and `high_weight`
            are in those units
    fixed   why nothing can tip, if that is so. The tables are then empty
    """

    comparison: Comparison
    ranking: str
    top: int
    leaders: pd.Index
    ranges: pd.DataFrame
    fixed: str
    notes: list[str]

    @cached_property
    def paths(self) -> pd.DataFrame:
        """`paths_of` every criterion. They are worked out when first asked for."""
        return pd.DataFrame() if self.fixed else self.paths_of(list(self.ranges.index))

    def paths_of(self, criteria: Sequence[str]) -> pd.DataFrame:
        """The leading objects' ranks at each 1% of weight: criterion, share, object and rank."""
        problem = self.comparison.problem
        scan = _Scan.of(self.comparison, self.ranking, self.top)
        places = np.repeat([problem.position(name) for name in criteria], len(GRID))
        shares = np.tile(GRID, len(criteria))
        with one_blas_thread():
            pieces = run_pieces(_first_places, scan, scan.pieces(places, shares), "Moving weights")
            keys = np.concatenate(list(pieces))
        ranks, objects = np.divmod(keys.ravel(), problem.n)
        columns = {
            "criterion": np.array(problem.criteria, dtype=object)[places].repeat(keys.shape[1]),
            "share": shares.repeat(keys.shape[1]),
            "object": problem.objects[objects],
            "rank": ranks,
        }
        return pd.DataFrame(columns)

    def views(self) -> list[View]:
        from workbench.analyses.robustness.tipping_view import tipping_view

        return [tipping_view(self)]


def tipping_points(
    result: Comparison, ranking: str | None = None, *, top: int | None = None
) -> TippingPoints:
    """For each criterion, the range of its weight over which the leaders stay the same.

    result   a comparison. Under `by`, the answer maps each group to its own
    ranking  a method's key; by default the consensus
    top      how many objects must keep the first places, in any order (1)

    Returns `TippingPoints`, whose `ranges` have a row for each criterion.

    >>> import workbench as wb
    >>> ranges = wb.tipping_points(wb.compare("cars"), "uti").ranges
    >>> bool(ranges["share"].between(ranges["low"], ranges["high"]).all())
    True
    """
    settings = robustness_settings(result.settled, ranking=ranking, tipping_top=top)
    announce(result, LABEL, partial(tipping_seconds, settings=settings))
    return find_tipping_points(result, settings)


def tipping_seconds(result: Comparison, settings: Robustness) -> float:
    if why_weights_do_nothing(result, settings.ranking):
        return 0.0
    keys = deciding_methods(result, settings.ranking)
    rounds = TYPICAL_TRIALS / 2 * len(keys) * CALL_SECONDS
    return rounds + result.problem.p * TYPICAL_TRIALS * weighting_seconds(result, keys)


@for_each_group
def find_tipping_points(result: Comparison, settings: Robustness) -> TippingPoints:
    problem, key, top = result.problem, settings.ranking, settings.tipping_top
    leaders = problem.objects[result.ranking(key).ranks <= top]
    fixed = why_weights_do_nothing(result, key)
    if not fixed and top >= problem.n:
        fixed = f"All {problem.n:,} objects are in the top {top:,}, whatever the weights."
    if fixed:
        notes: list[str] = [Note(fixed, "weights")]
        return TippingPoints(result, key, top, leaders, pd.DataFrame(), fixed, notes)

    scan = _Scan.of(result, key, top)
    sides = [_first_change(scan, j, way) for j in range(problem.p) for way in (-1, 1)]
    with one_blas_thread():
        ends, changes = zip(*search_together(scan.leading_under, sides, LABEL), strict=True)
    columns = {
        "share": problem.weights,
        "low": ends[::2],
        "high": ends[1::2],
        "below": changes[::2],
        "above": changes[1::2],
    }
    ranges = pd.DataFrame(columns, pd.Index(problem.criteria, name="criterion"))
    if result.settled.weighting.scheme == "manual" and not problem.groups:
        typed = np.array([each.weight for each in problem.settings])
        ranges["weight"] = typed
        for end in ("low", "high"):
            ranges[f"{end}_weight"] = ranges[end] / (1 - ranges[end]) * (typed.sum() - typed)
    return TippingPoints(result, key, top, leaders, ranges, "", steady_voter_notes(scan.ranker))


@dataclass(frozen=True, eq=False)
class _Scan:
    problem: Problem
    ranker: Ranker
    leading: Booleans
    top: int
    seconds_each: float

    @classmethod
    def of(cls, result: Comparison, key: str, top: int) -> "_Scan":
        ranker = Ranker.of(result, key).for_other_weights(result)
        seconds = weighting_seconds(result, deciding_methods(result, key))
        return cls(result.problem, ranker, result.ranking(key).ranks <= top, top, seconds)

    def pieces(self, places: Integers, shares: Floats) -> list[tuple[Integers, Floats]]:
        size = piece_size(self.problem.n, self.seconds_each)
        parts = [slice(start, start + size) for start in range(0, len(places), size)]
        return [(places[part], shares[part]) for part in parts]

    def ranks(self, places: Integers, shares: Floats) -> Floats:
        """The ranks when the criterion at each of `places` has its share."""
        moved = np.arange(self.problem.p) == places[:, None]
        others = np.where(moved, 0, self.problem.weights)
        others *= ((1 - shares) / others.sum(axis=1))[:, None]
        return self.ranker.under(self.problem, np.where(moved, shares[:, None], others)).ranks

    def leading_under(self, trials: list[Trial]) -> list[Booleans]:
        """For each trial, shares by objects: who is in the top."""
        sizes = [len(shares) for _, shares in trials]
        places = np.repeat([place for place, _ in trials], sizes)
        pieces = self.pieces(places, np.concatenate([shares for _, shares in trials]))
        leading = np.concatenate(list(run_pieces(_leading, self, pieces)))
        return np.split(leading, np.cumsum(sizes)[:-1])


def _leading(scan: _Scan, piece: tuple[Integers, Floats]) -> Booleans:
    return scan.ranks(*piece) <= scan.top


def _first_places(scan: _Scan, piece: tuple[Integers, Floats]) -> Integers:
    """For each share, rank * n + position of the first few objects, without sorting them all."""
    n, tracked = scan.problem.n, TRACKED + min(scan.top, 50)
    keys = (scan.ranks(*piece) * n + np.arange(n)).astype(np.int64)
    return np.sort(np.partition(keys, min(tracked, n - 1))[:, :tracked])


def _first_change(
    scan: _Scan, criterion: int, way: int
) -> Generator[Trial, Booleans, tuple[float, str]]:
    """Going one way from the present share: the last that holds, and what changes beyond it."""
    inside = float(scan.problem.weights[criterion])
    ahead = GRID[(GRID - inside) * way > 0][::way]
    stride = int(np.clip(ROUND_SECONDS / scan.seconds_each / scan.problem.p, 1, 25))
    cuts = np.array([0.25, 0.5, 0.75] if stride > 3 else [0.5])  # a round costs more than a trial
    outside = None
    while outside is None or abs(outside - inside) > PRECISION:
        if outside is not None:
            shares = inside + (outside - inside) * cuts
        elif len(ahead):
            shares, ahead = ahead[:stride], ahead[stride:]
        else:
            return max(way, 0.0), ""
        for share, leading in zip(shares.tolist(), (yield criterion, shares), strict=True):
            if not np.array_equal(leading, scan.leading):
                outside, changed = share, leading
                break
            inside = share
    return inside, _change_in_words(scan.problem.objects, scan.leading, changed)


def _change_in_words(labels: pd.Index, before: Booleans, after: Booleans) -> str:
    prefix = "row " if pd.api.types.is_integer_dtype(labels) else ""
    entering, leaving = (
        listing([f"{prefix}{label}" for label in labels[who]], 3, quote=False)
        for who in (after & ~before, before & ~after)
    )
    if entering and leaving:
        return f"{entering} ahead of {leaving}"
    return f"a tie with {entering}" if entering else f"{leaving} behind"


from workbench.analyses.robustness.smallest_change import smallest_changes as smallest_changes  # noqa
