"""What moves when one criterion, or one object, is left out."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.analyses.robustness.effort import announce, ranking_seconds, rebuilding_seconds
from workbench.analyses.robustness.reranking import Ranker, robustness_settings
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison, whole_numbers
from workbench.core.problem import Problem
from workbench.kernels.executor import one_blas_thread, run_pieces
from workbench.kernels.ranks import kendall_tau
from workbench.messages.errors import NotApplicable, WorkbenchError
from workbench.messages.wording import listing
from workbench.pipeline.fit.prepare import prepare
from workbench.study.robustness import Robustness
from workbench.study.study import Study
from workbench.tables.table import Table

LABEL = "Leaving out"
FEWEST_OBJECTS, MOST_OBJECTS, SECONDS_FOR_OBJECTS = 10, 200, 30
NAMED_REVERSALS = 20  # for each object left out
MOVES = ["winners", "new_winner", "swaps", "mean_shift", "mover", "before", "after"]


@dataclass(frozen=True, eq=False)
class Fragility:
    """Ranks without an object are set against the present ones closed up, so its vacancy moves
    nobody.

    criteria   by criterion left out: the `winners` then, and whether that makes a `new_winner`; how many
               pairs swap; the mean shift in places; and the furthest `mover`, with its rank before and after
    objects    the same by object left out, with the `scale` that it stretches most, and the share of that
               criterion's range that is due to it alone (`stretch`)
    ranks      objects by criterion left out
    swaps      pairs that swap under each ranking, by object left out
    reversals  `without` an object, `ahead` and `behind` swap under the `rankings`; `rank` was ahead's
    failed     the reason, for each criterion or object without which there is no ranking
    """

    ranking: str
    criteria: pd.DataFrame
    objects: pd.DataFrame
    ranks: pd.DataFrame
    swaps: pd.DataFrame
    reversals: pd.DataFrame
    failed: dict[str, str]
    notes: list[str]


def fragility(
    result: Comparison, ranking: str | None = None, *, leave_out: int | None = None
) -> Fragility:
    """Rank again without each criterion and without each object; for the consensus, by every method
    too.

    On a large table only the most influential objects are left out; `leave_out` says how many.
    """
    settings = robustness_settings(result.study, ranking=ranking, leave_out=leave_out)
    problem, ranker = result.problem, Ranker.of(result, settings.ranking)
    announce(result, LABEL, expected_seconds(result, settings))
    places = _most_influential(
        problem, result.ranking(ranker.key).ranks, _how_many(result, settings)
    )
    present = {key: result.ranking(key).ranks for key in (ranker.key, *ranker.methods)}
    work = _Work(result.table, result.study, result.rows, problem, ranker, present)
    cases: list[str | int] = [*problem.criteria, *places.tolist()]
    by_criterion, by_object, failed = {}, {}, {}
    with one_blas_thread():
        effects = list(run_pieces(_leave_out, work, cases, LABEL))
    for case, found in zip(cases, effects, strict=True):
        if isinstance(found, str):
            name = (
                f"criterion {case}" if isinstance(case, str) else f"object {problem.objects[case]}"
            )
            failed[name] = found
        elif isinstance(case, str):
            by_criterion[case] = found
        else:
            by_object[problem.objects[case]] = found
    reversals = [(label, *each) for label, found in by_object.items() for each in found.reversals]
    named = pd.DataFrame(reversals, columns=["without", "ahead", "behind", "rank", "rankings"])
    notes = []
    if len(places) < problem.n:
        notes.append(
            f"Of {problem.n:,} objects, the {len(places):,} most influential were left out in turn:"
            " those that alone set the end of a scale, the leaders, and those furthest from the"
            " rest."
        )
    if result.skipped:
        notes.append(
            "The methods stay the same throughout, without"
            f" {listing(result.skipped, 20, quote=False)}."
        )
    if len(result.unranked):
        notes.append("Objects that have no rank now stay out throughout.")
    ranks = {name: whole_numbers(found.ranks) for name, found in by_criterion.items()}
    swaps = [found.swaps for found in by_object.values()]
    return Fragility(
        ranker.key,
        _by_effect(by_criterion, MOVES),
        _by_effect(by_object, [*MOVES, "scale", "stretch"]),
        pd.DataFrame(ranks, problem.objects),
        pd.DataFrame(swaps, pd.Index(list(by_object), name="without"), list(present)),
        named.iloc[np.lexsort([-named["rankings"].map(len), named["rank"]])].reset_index(drop=True),
        failed,
        notes,
    )


def expected_seconds(result: Comparison, settings: Robustness) -> float:
    return (result.problem.p + _how_many(result, settings)) * _seconds_each(result, settings)


def _seconds_each(result: Comparison, settings: Robustness) -> float:
    keys = Ranker.of(result, settings.ranking).methods
    comparing = (1e-3 + 5e-7 * result.problem.n) * (len(keys) + 1)
    return rebuilding_seconds(result) + comparing + 2 * ranking_seconds(result, keys, False)


def _how_many(result: Comparison, settings: Robustness) -> int:
    affordable = np.clip(
        SECONDS_FOR_OBJECTS / _seconds_each(result, settings), FEWEST_OBJECTS, MOST_OBJECTS
    )
    return min(
        result.problem.n, int(affordable) if settings.leave_out is None else settings.leave_out
    )


def _most_influential(problem: Problem, ranks: Floats, wanted: int) -> Integers:
    """In turn: whoever alone stretches a scale most, whoever ranks best, whoever lies furthest
    out.
    """
    scaled = problem.scaled
    ends = np.partition(scaled, [1, -2], axis=0)[[1, -2]]
    stretch = np.maximum(ends[0] - scaled, scaled - ends[1]).max(axis=1)
    distance = np.square(scaled - np.median(scaled, axis=0)).sum(axis=1)
    orders = [np.lexsort([-distance, merit])[:wanted] for merit in (-stretch, ranks, -distance)]
    return np.asarray(pd.unique(np.column_stack(orders).ravel())[:wanted])


@dataclass(frozen=True, eq=False)
class _Work:
    table: Table
    study: Study
    rows: Integers
    problem: Problem
    ranker: Ranker
    present: Mapping[str, Floats]


class _Effect(NamedTuple):
    moves: dict[str, Any]
    ranks: Floats
    swaps: dict[str, int]
    reversals: list[tuple[Any, ...]]


def _leave_out(work: _Work, case: str | int) -> _Effect | str:
    """Without the criterion of that name, or the object at that place."""
    study, staying, key = work.study, np.arange(work.problem.n) != case, work.ranker.key
    if isinstance(case, str):
        if work.problem.p == 1:
            return "It is the only criterion."
        criteria = [
            each.changed(weight=0) if each.name == case else each for each in study.criteria
        ]
        study = study.changed(criteria=criteria)
    try:
        problem = prepare(work.table, study, work.rows[staying]).problem
        if problem.n < staying.sum():
            raise NotApplicable("The gaps of other objects cannot be filled without it.")
        after = work.ranker.every_ranking(problem)
    except WorkbenchError as error:
        return str(error)
    before = {name: _closed_up(ranks, staying) for name, ranks in work.present.items()}
    swaps = {name: _swapped_pairs(before[name], after[name]) for name in before}
    moves = _moves(before[key], after[key], problem.objects) | {"swaps": swaps[key]}
    if isinstance(case, str):
        return _Effect(moves, after[key], swaps, [])
    reversals = _reversals(
        {name: ranks[staying] for name, ranks in work.present.items()}, after, problem.objects
    )
    return _Effect(moves | _stretch(work.problem, problem), np.empty(0), swaps, reversals)


def _closed_up(ranks: Floats, staying: np.ndarray) -> Floats:
    return np.asarray(ranks[staying] - (ranks[staying] > ranks[~staying].min(initial=np.inf)))


def _moves(before: Floats, after: Floats, labels: pd.Index) -> dict[str, Any]:
    shifts = np.abs(after - before)
    moves = {
        "winners": tuple(labels[after == 1]),
        "new_winner": bool(((before == 1) != (after == 1)).any()),
        "mean_shift": shifts.mean(),
    }
    furthest = np.where(shifts == shifts.max(), before, np.inf).argmin()
    mover = {"mover": labels[furthest], "before": before[furthest], "after": after[furthest]}
    return moves | (mover if shifts.any() else {})


def _stretch(whole: Problem, without: Problem) -> dict[str, Any]:
    spans = dict(zip(without.criteria, without.best - without.worst, strict=True))
    left = np.array([spans.get(name, 0.0) for name in whole.criteria]) / whole.span
    lost = np.where(np.isnan(whole.goalposts[:, 0]), 1 - left, 0)
    return (
        {"scale": whole.criteria[lost.argmax()], "stretch": lost.max()} if lost.max() > 1e-9 else {}
    )


def _swapped_pairs(before: Floats, after: Floats) -> int:
    """Pairs in strictly opposite order, from Kendall's tau and the numbers of tied pairs."""
    n = len(before)

    def untied(values: Floats) -> float:
        return (n**2 - float(np.square(np.unique(values, return_counts=True)[1]).sum())) / 2

    first, second = untied(before), untied(after)
    if not first or not second:
        return 0
    balance = kendall_tau(before, after, np.ones(n)) * math.sqrt(first * second)
    return round((first + second - untied(before * (n + 1) + after) - balance) / 2)


def _overtakings(before: Floats, after: Floats) -> Iterator[tuple[int, int]]:
    """The highest objects that are overtaken, each with the highest few that overtake it."""
    order = np.argsort(before * (len(before) + 1) + after, kind="stable")
    best_below = np.minimum.accumulate(after[order][::-1])[::-1]
    for ahead in order[best_below < after[order]][:NAMED_REVERSALS]:
        passing = (before > before[ahead]) & (after < after[ahead])
        yield from ((int(ahead), int(behind)) for behind in order[passing[order]][:3])


def _reversals(
    before: Mapping[str, Floats], after: Mapping[str, Floats], labels: pd.Index
) -> list[tuple[Any, ...]]:
    found: dict[frozenset[int], tuple[int, int, int]] = {}
    for each in sorted(
        (int(before[key][a]), a, b)
        for key in before
        for a, b in _overtakings(before[key], after[key])
    ):
        found.setdefault(frozenset(each[1:]), each)

    def swapping(a: int, b: int) -> tuple[str, ...]:
        return tuple(
            key
            for key in before
            if (before[key][a] - before[key][b]) * (after[key][a] - after[key][b]) < 0
        )

    return [
        (labels[a], labels[b], rank, swapping(a, b))
        for rank, a, b in list(found.values())[:NAMED_REVERSALS]
    ]


def _by_effect(effects: Mapping[Any, _Effect], columns: list[str]) -> pd.DataFrame:
    moves = [each.moves for each in effects.values()]
    frame = pd.DataFrame(moves, pd.Index(list(effects), name="without"), columns, dtype=object)
    kinds = {
        "new_winner": bool,
        "swaps": int,
        "mean_shift": float,
        "before": "Int64",
        "after": "Int64",
    }
    frame = frame.astype(kinds | ({"stretch": float} if "stretch" in columns else {}))
    return frame.sort_values(["new_winner", "swaps"], ascending=False, kind="stable")
