"""What moves when one criterion, one group of criteria or one object is left out."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.robustness.rank_moves import reversals, shifts
from workbench.analyses.robustness.ranker import Ranker, outside_reason
from workbench.analyses.robustness.run_time import (
    announce,
    refitting_seconds,
    rereading_seconds,
    run_each,
)
from workbench.analyses.robustness.settings import robustness_settings
from workbench.analyses.robustness.what_if import WhatIf, study_without
from workbench.arrays import Booleans, Floats, Integers
from workbench.core.comparison import Comparison, whole_numbers
from workbench.core.prepared import Prepared
from workbench.core.problem import Problem
from workbench.core.ranking import CONSENSUS
from workbench.kernels.batch_swaps import swapped_pairs
from workbench.messages.errors import PluginError, WorkbenchError
from workbench.messages.notes import Note
from workbench.study.robustness import Robustness
from workbench.study.study import Study
from workbench.views.blocks import View
from workbench.views.result import Result

LABEL = "Leaving out"
FEWEST_OBJECTS, MOST_OBJECTS, SECONDS_FOR_OBJECTS = 10, 200, 30
MOVES = {
    "winners": object,
    "new_winner": bool,
    "swaps": int,
    "mean_shift": float,
    "mover": object,
    "before": "Int64",
    "after": "Int64",
}
STRETCH = {"scale": object, "stretch": float}

Kind = Literal["criterion", "group", "object"]


@dataclass(frozen=True, eq=False, repr=False)
class Fragility(Result):
    """What moves without each criterion, group and object.

    Ranks without an object are set against the present ones closed up, so its vacancy moves nobody.

    criteria   by criterion left out: the `winners` then, and whether that makes a `new_winner`; how
               many pairs swap; the mean shift in places; and the furthest `mover`, with its rank
               `before` and `after`
    groups     the same by group of criteria left out
    objects    the same by object left out, with the `scale` that it stretches most, and the share
               of that criterion's range that is due to it alone (`stretch`)
    ranks      objects by criterion left out. An object that only a gap kept unranked is among them
    swaps      pairs that swap under each ranking, by object left out
    reversals  `without` an object, `ahead` and `behind` swap under the `rankings`; `rank` was
               ahead's
    failed     the reason, for each criterion, group or object without which there is no ranking
    """

    comparison: Comparison
    ranking: str
    criteria: pd.DataFrame
    groups: pd.DataFrame
    objects: pd.DataFrame
    ranks: pd.DataFrame
    swaps: pd.DataFrame
    reversals: pd.DataFrame
    failed: dict[str, str]
    notes: list[str]

    def views(self) -> list[View]:
        from workbench.analyses.robustness.fragility_view import fragility_view

        return [fragility_view(self)]


def fragility(
    result: Comparison, ranking: str | None = None, *, leave_out: int | None = None
) -> Fragility:
    """Rank again without each criterion, each group of criteria and each object.

    Each figure is what ignoring that criterion, or excluding that object, gives.

    result     a comparison. Under `by`, the answer maps each group of objects to its own
    ranking    a method's key; by default the consensus, whose swaps are counted by each method too
    leave_out  how many objects to try. By default all, or on a large table the most influential

    Returns a `Fragility`, with the tables `criteria`, `groups`, `objects` and `reversals`.

    >>> import workbench as wb
    >>> found = wb.fragility(wb.compare("cars"), "uti", leave_out=3)
    >>> len(found.criteria), len(found.objects)
    (4, 3)
    """
    settings = robustness_settings(result.settled, ranking=ranking, leave_out=leave_out)
    announce(result, LABEL, partial(fragility_seconds, settings=settings))
    return leave_each_out(result, settings)


def fragility_seconds(result: Comparison, settings: Robustness) -> float:
    if outside_reason(result, settings.ranking):  # it is refused when it starts
        return 0.0
    cases = len(result.problem.tree.names) + _how_many_objects(result, settings)
    return cases * _seconds_each(result, settings.ranking)


@for_each_group
def leave_each_out(result: Comparison, settings: Robustness) -> Fragility:
    problem, key = result.problem, settings.ranking
    ranker = Ranker.of(result, key)
    places = _most_influential(
        problem, result.ranking(key).ranks, _how_many_objects(result, settings)
    )
    cases, failed = _criterion_cases(result, ranker)
    cases += [_Case("object", problem.objects[at], ranker, row=result.rows[at]) for at in places]
    present = {each: result.ranking(each).ranks for each in (key, *_compared(result, key))}
    work = _Work(WhatIf.of(result), problem, result.rows, present)

    effects: dict[Kind, dict[Any, _Effect]] = {"criterion": {}, "group": {}, "object": {}}
    answers = run_each(_leave_out, work, cases, _seconds_each(result, key), LABEL)
    for case, answer in zip(cases, answers, strict=True):
        if isinstance(answer, str):
            failed[f"{case.kind} {case.name}"] = answer
        else:
            effects[case.kind][case.name] = answer
    by_object = effects["object"]
    swaps = [effect.swaps for effect in by_object.values()]
    return Fragility(
        comparison=result,
        ranking=key,
        criteria=_largest_first(effects["criterion"], MOVES),
        groups=_largest_first(effects["group"], MOVES),
        objects=_largest_first(by_object, MOVES | STRETCH),
        ranks=_ranks_table(result, effects["criterion"]),
        swaps=pd.DataFrame(swaps, pd.Index(list(by_object), name="without"), list(present)),
        reversals=_reversals_table(by_object),
        failed=failed,
        notes=_notes(problem, len(places)),
    )


def _compared(result: Comparison, key: str) -> list[str]:
    """The methods under which swaps are counted. Beside an official one, the others are checks."""
    if key != CONSENSUS:
        return [key]
    if result.official:
        return [result.official]
    return [each.key for each in result.rankings.values() if each.kind == "method"]


def _seconds_each(result: Comparison, key: str) -> float:
    keys = _compared(result, key)
    seconds = refitting_seconds(result, keys) + (1e-4 + 2e-7 * result.problem.n) * (len(keys) + 1)
    return seconds + (5 * rereading_seconds(result) if result.periods else 0.0)


def _how_many_objects(result: Comparison, settings: Robustness) -> int:
    wanted = settings.leave_out
    if wanted is None:
        affordable = SECONDS_FOR_OBJECTS / _seconds_each(result, settings.ranking)
        wanted = int(np.clip(affordable, FEWEST_OBJECTS, MOST_OBJECTS))
    return min(result.problem.n, wanted)


def _most_influential(problem: Problem, ranks: Floats, wanted: int) -> Integers:
    """By turns: who alone stretches a scale most, who ranks best, and who lies furthest out."""
    scaled = problem.scaled
    ends = np.partition(scaled, [1, -2], axis=0)[[1, -2]]
    stretch = np.maximum(ends[0] - scaled, scaled - ends[1]).max(axis=1)
    distance = np.square(scaled - np.median(scaled, axis=0)).sum(axis=1)
    orders = [np.lexsort([-distance, merit])[:wanted] for merit in (-stretch, ranks, -distance)]
    return np.asarray(pd.unique(np.column_stack(orders).ravel())[:wanted])


def _notes(problem: Problem, tried: int) -> list[str]:
    if tried in (0, problem.n):
        return []
    text = (
        f"Of {problem.n:,} objects, the {tried:,} most influential were left out in turn: those"
        " that alone set the end of a scale, the leaders, and those furthest from the rest."
    )
    return [Note(text, "fragility", settings=["robustness.leave_out"])]


class _Case(NamedTuple):
    """What is left out. The `study` lacks a criterion or group; `row` is an object's."""

    kind: Kind
    name: Any
    ranker: Ranker
    study: Study | None = None
    row: int = -1


def _criterion_cases(result: Comparison, ranker: Ranker) -> tuple[list[_Case], dict[str, str]]:
    """The cases of the criteria and groups, and the reason for each that cannot be set up."""
    problem = result.problem
    # A group that holds every criterion is the index itself.
    shares = problem.tree.totals(problem.weights)[problem.p :]
    groups = [
        name for name, share in zip(problem.tree.groups, shares, strict=True) if share < 1 - 1e-12
    ]
    named: list[tuple[Kind, str]] = [("criterion", name) for name in problem.criteria]
    named += [("group", name) for name in groups]
    cases, failed = [], {}
    for kind, name in named:
        try:
            study = study_without(result.settled, name, kind == "group")
            cases.append(_Case(kind, name, Ranker.of(result, ranker.key, study), study))
        except WorkbenchError as error:
            failed[f"{kind} {name}"] = error.text
    return cases, failed


@dataclass(frozen=True, eq=False)
class _Work:
    what_if: WhatIf
    problem: Problem
    rows: Integers
    present: Mapping[str, Floats]  # the ranks under each ranking, the examined one first


class _Effect(NamedTuple):
    moves: dict[str, Any]
    rows: Integers
    ranks: Floats
    swaps: dict[str, int]
    reversals: list[tuple[Any, ...]]


def _leave_out(work: _Work, case: _Case) -> _Effect | str:
    ranker = case.ranker
    try:
        if case.study is None:
            prepared = work.what_if.without_object(case.row)
            compared = [key for key in work.present if key != CONSENSUS]
            keys = tuple(dict.fromkeys([*ranker.members, *compared]))
        else:
            prepared, keys = work.what_if.with_study(case.study), ranker.members
        found = ranker.each_under(prepared.problem, prepared.problem.weights[None], keys)
    except PluginError:
        raise
    except WorkbenchError as error:
        return error.text
    compared = [key for key in work.present if key in found] if case.study is None else [ranker.key]
    return _effect(work, case, prepared, {key: found[key].ranks[0] for key in compared})


def _effect(work: _Work, case: _Case, prepared: Prepared, found: Mapping[str, Floats]) -> _Effect:
    """Moves count among the objects that have a rank both now and then."""
    keys, labels = list(found), prepared.problem.objects
    _, now, then = np.intersect1d(work.rows, prepared.rows, assume_unique=True, return_indices=True)
    present, ranks = work.present[keys[0]], found[keys[0]]
    closed_up = present - (present > present[work.rows == case.row].min(initial=np.inf))
    before = np.array([work.present[key][now] for key in keys])
    after = np.array([found[key][then] for key in keys])
    swaps = dict(zip(keys, swapped_pairs(before, after).tolist(), strict=True))
    leading = work.rows[(closed_up == 1) & (work.rows != case.row)]
    moves = {
        "winners": tuple(labels[ranks == 1]),
        "new_winner": not np.array_equal(leading, prepared.rows[ranks == 1]),
        "swaps": swaps[keys[0]],
    }
    common = labels if len(then) == len(labels) else labels[then]
    moves |= shifts(closed_up[now], after[0], common)
    if case.kind != "object":
        return _Effect(moves, prepared.rows, ranks, swaps, [])
    moves |= _stretch(work.problem, prepared.problem, work.rows == case.row)
    return _Effect(moves, now[:0], ranks[:0], swaps, reversals(before, after, keys, common))


def _stretch(whole: Problem, without: Problem, left_out: Booleans) -> dict[str, Any]:
    """The criterion whose range shrinks most without an object, unless its scale is fixed."""
    spans = dict(zip(without.criteria, without.best - without.worst, strict=True))
    left = np.array([spans.get(name, 0.0) for name in whole.criteria]) / whole.span
    # A range also shrinks when other outliers are pulled in, which is not this object's doing.
    own, others = whole.values[left_out][0], whole.values[~left_out]
    beyond = np.maximum(own - others.max(axis=0), others.min(axis=0) - own) / np.abs(whole.span)
    is_fitted = np.isnan(whole.goalposts[:, 0]) & ~whole.ratio
    lost = np.where(is_fitted, np.minimum(1 - left, beyond), 0)
    if lost.max() <= 1e-9:
        return {}
    return {"scale": whole.criteria[lost.argmax()], "stretch": lost.max()}


def _largest_first(effects: Mapping[Any, _Effect], kinds: Mapping[str, Any]) -> pd.DataFrame:
    names = sorted(
        effects,
        key=lambda name: (not effects[name].moves["new_winner"], -effects[name].moves["swaps"]),
    )
    index = pd.Index(names, name="without")
    columns = {
        column: pd.Series([effects[name].moves.get(column, np.nan) for name in names], index, kind)
        for column, kind in kinds.items()
    }
    return pd.DataFrame(columns, index)


def _ranks_table(result: Comparison, effects: Mapping[str, _Effect]) -> pd.DataFrame:
    ranked = np.zeros(len(result.table.frame), dtype=bool)
    for rows in (result.rows, *(effect.rows for effect in effects.values())):
        ranked[rows] = True
    columns = {}
    for name, effect in effects.items():
        ranks = np.full(len(ranked), np.nan)
        ranks[effect.rows] = effect.ranks
        columns[name] = whole_numbers(ranks[ranked])
    return pd.DataFrame(columns, result.table.frame.index[ranked])


def _reversals_table(effects: Mapping[Any, _Effect]) -> pd.DataFrame:
    rows = [(label, *each) for label, effect in effects.items() for each in effect.reversals]
    rows.sort(key=lambda row: (row[3], -len(row[4])))
    return pd.DataFrame(rows, columns=["without", "ahead", "behind", "rank", "rankings"])
