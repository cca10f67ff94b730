"""From readings to the Problem that methods see: fill, treat, bound and weigh.

It works on arrays alone and is cheap, so that a what-if can run it again.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from workbench.arrays import Booleans, Floats
from workbench.core.fitted import FittedCriterion
from workbench.core.prepared import Completed, Prepared
from workbench.core.problem import MERGED_AT_ONCE, Problem, with_stand_ins
from workbench.core.readings import Readings, some_rows
from workbench.kernels.sameness import merge_same
from workbench.messages.errors import NothingToRank, StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.fit.completing import complete, learn_fills, refuse_too_few
from workbench.pipeline.fit.treatments import (
    is_open_to_outlier_rule,
    is_treated,
    learn_outliers,
    learn_treatment,
)
from workbench.pipeline.fit.weighting import scheme_weights
from workbench.study.criteria import Criterion
from workbench.study.gaps import GapSettings
from workbench.study.study import Study

LARGEST_VALUE = 1e150  # its square must be finite
NARROW = 1e-2  # in a range this small beside its values, their rounding noise reaches the scores


def fit(readings: Readings, study: Study, *, every_fill: bool = False) -> Prepared:
    """Learn all that the study asks from `readings`, which stay as they are.

    Of the study it takes the gap settings, the groups and the weighting. With `every_fill`, a fill
    is learnt also for criteria without gaps, for use on other values.
    """
    settings = study.objects
    lacking = np.isnan(readings.raw.min(axis=0))
    columns = range(len(lacking)) if every_fill else np.flatnonzero(lacking).tolist()
    learnt = learn_fills(readings, settings, columns)
    if lacking.any():
        completed = complete(readings, settings, learnt)
        refuse_too_few(completed)
    else:
        completed = Completed(readings, settings, readings.raw, np.ones(len(readings.raw), bool))
    problem, notes = _unweighted(completed, study, learnt)
    problem, weight_notes = _weighted(problem, study)
    return Prepared(
        readings,
        settings,
        completed.complete,
        completed.ranked,
        problem,
        learnt,
        notes + weight_notes,
    )


def build_problem(
    raw: Floats, objects: pd.Index, criteria: Sequence[Criterion], study: Study, row_weights: Floats
) -> tuple[Problem, list[Note]]:
    """`fit` for values that come from no table, and have no gaps."""
    readings = Readings(
        raw, tuple(criteria), objects, np.arange(len(raw)), lambda rows: row_weights[rows]
    )
    prepared = fit(readings, study)
    return prepared.problem, prepared.notes


def best_case(prepared: Prepared, study: Study) -> Prepared | None:
    """All fitted again with those whom gaps left unranked, each gap at the best value known.

    None if gaps left nobody unranked.
    """
    if prepared.ranked.all():
        return None
    readings, raw = prepared.readings, prepared.complete.copy(order="F")
    for column, given, criterion in zip(raw.T, readings.raw.T, readings.criteria, strict=True):
        if criterion.target is not None:
            best = given[np.nanargmin(np.abs(given - criterion.target))]
        else:
            best = np.nanmin(given) if criterion.direction == "min" else np.nanmax(given)
        column[np.isnan(given) & ~prepared.ranked] = best
    if study.objects.least_coverage:
        study = study.changed(objects={"coverage": 0})
    return fit(replace(readings, raw=raw), study)


def _unweighted(
    completed: Completed, study: Study, learnt: dict[str, FittedCriterion]
) -> tuple[Problem, list[Note]]:
    """The ranked objects on the criteria that can count. Treatments are added to `learnt`."""
    readings, criteria = completed.readings, completed.readings.criteria
    raw, objects = completed.complete, readings.objects
    if not completed.ranked.all():
        positions = np.flatnonzero(completed.ranked)
        raw, objects = some_rows(raw, positions), objects[positions]
    raw, low, high = _merged(raw, criteria)
    values = _treated(raw, objects, criteria, study.objects, learnt)
    if values is not raw:
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    gaps = np.isnan(values) if study.objects.gaps == "own-average" else None
    if gaps is not None and not gaps.any():
        gaps = None

    signs = np.array([each.sign for each in criteria], dtype=float)
    goalposts = np.full((len(criteria), 2), np.nan)
    logged = np.zeros(len(criteria), dtype=bool)
    for j, each in enumerate(criteria):
        if fitted := learnt.get(each.name):
            logged[j] = fitted.logged
            if fitted.clip:
                goalposts[j] = fitted.clip[:: each.sign]
    problem = Problem(
        objects=objects,
        settings=criteria,
        groups=study.groups,
        raw=raw,
        values=values if gaps is None else with_stand_ins(values, gaps, values),
        directions=signs,
        worst=np.where(signs > 0, low, high),
        best=np.where(signs > 0, high, low),
        goalposts=goalposts,
        logged=logged,
        weights=np.full(len(criteria), 1 / len(criteria)),
        row_weights=readings.row_weights(completed.rows),
        gaps=gaps,
        weightless=readings.weightless,
        dates=tuple(name for name, kind in readings.kinds.items() if kind == "date"),
    )
    _refuse_bad_ratios(problem)
    return _without_constants(problem)


def _merged(raw: Floats, criteria: Sequence[Criterion]) -> tuple[Floats, Floats, Floats]:
    """`raw` with the values that are the same made equal, and each column's lowest and highest."""
    if len(raw) <= MERGED_AT_ONCE:
        raw = merge_same(raw)
    low, high = np.fmin.reduce(raw), np.fmax.reduce(raw)
    size = np.maximum(-low, high)
    if size.max() > LARGEST_VALUE:
        raise StudyError(
            f"'{criteria[size.argmax()].name}' reaches {size.max():g}, too large to compute with."
            " Change its unit."
        )
    if len(raw) > MERGED_AT_ONCE and (narrow := high - low < NARROW * size).any():
        raw = raw.copy(order="F")
        raw[:, narrow] = merge_same(raw[:, narrow])
        high = np.fmax.reduce(raw)
    return raw, low, high


def _treated(
    raw: Floats,
    objects: pd.Index,
    criteria: Sequence[Criterion],
    settings: GapSettings,
    learnt: dict[str, FittedCriterion],
) -> Floats:
    """The treated values, or `raw` itself if no criterion has a treatment."""
    values = raw
    for j, criterion in enumerate(criteria):
        automatic = settings.outliers == "auto" and is_open_to_outlier_rule(criterion)
        if not automatic and not is_treated(criterion):
            continue
        column = raw[:, j]
        known = column[~np.isnan(column)] if settings.gaps == "own-average" else column
        start = learnt.get(criterion.name) or FittedCriterion(criterion)
        fitted = (
            learn_outliers(start, known, settings) if automatic else learn_treatment(start, known)
        )
        if fitted is None:
            continue
        if values is raw:
            values = raw.copy(order="F")
        learnt[criterion.name] = fitted
        values[:, j] = fitted.treat(column, objects)
    return values


def _refuse_bad_ratios(problem: Problem) -> None:
    """Lowest / value needs positive values. Value / highest can take a 0, but not only zeros."""
    for j, each in enumerate(problem.settings):
        if not each.ratio:
            continue
        low, high = sorted((problem.worst[j], problem.best[j]))
        if low < 0 or high == 0 or (low == 0 and each.direction == "min"):
            label = problem.objects[np.nanargmin(problem.raw[:, j])]
            raise StudyError(
                f"'{each.name}' is {low:g} for '{label}', but a ratio needs positive values."
                " Correct the cell, or score the criterion in another way.",
                settings=["input.corrections", "criteria.ratio"],
            )


def _without_constants(problem: Problem) -> tuple[Problem, list[Note]]:
    """A constant criterion on a fixed scale stays, since it is part of the total."""
    constant = problem.worst == problem.best
    if not constant.any():
        return problem, []
    names = np.array([each.called for each in problem.settings], dtype=object)
    if constant.all():
        raise NothingToRank(
            f"No criterion tells the objects apart: all have the same value in {listing(names)}."
        )
    kept = ~constant | ~np.isnan(problem.goalposts[:, 0]) | problem.ratio
    if kept.all():
        return problem, []
    text = f"Left out for being constant over the ranked objects: {listing(names[~kept])}."
    return _of_criteria(problem, kept), [Note(text, "criteria")]


def _weighted(problem: Problem, study: Study) -> tuple[Problem, list[Note]]:
    own, notes = scheme_weights(problem, study.weighting)
    weights = problem.tree.weights(own) if problem.groups else own
    if weights.all():
        return problem.with_weights(weights), notes
    idle = [each.called for each in compress(problem.settings, weights == 0)]
    text = f"Left out for getting weight 0 from the scheme: {listing(idle)}."
    notes.append(Note(text, "weights", settings=["weighting.scheme"]))
    fewer = replace(_of_criteria(problem, weights > 0), weightless=True)
    return fewer.with_weights(weights[weights > 0]), notes


def _of_criteria(problem: Problem, kept: Booleans) -> Problem:
    gaps = None if problem.gaps is None else problem.gaps[:, kept]
    if gaps is not None and gaps.all(axis=1).any():
        raise NothingToRank(
            f"'{problem.objects[gaps.all(axis=1).argmax()]}' has data only on criteria that are"
            " constant. Leave it out, or raise the limit on coverage.",
            settings=["objects.coverage"],
        )
    return replace(
        problem,
        settings=tuple(compress(problem.settings, kept)),
        raw=problem.raw.T[kept].T,
        values=problem.values.T[kept].T,
        directions=problem.directions[kept],
        worst=problem.worst[kept],
        best=problem.best[kept],
        goalposts=problem.goalposts[kept],
        logged=problem.logged[kept],
        weights=problem.weights[kept] / problem.weights[kept].sum(),
        gaps=gaps if gaps is not None and gaps.any() else None,
    )
