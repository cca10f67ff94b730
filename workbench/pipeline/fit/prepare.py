"""From a table's rows to the Problem that methods see."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.core.prepared import Prepared
from workbench.core.problem import Problem
from workbench.messages.errors import NothingToRank, StudyError
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.gaps import fill_gaps, gap_reasons, no_fills
from workbench.pipeline.fit.row_weights import row_weights_of
from workbench.pipeline.fit.treatments import goalposts_of, is_treated, sign_of, treat
from workbench.pipeline.fit.tree import tree_weights
from workbench.pipeline.fit.weighting import scheme_weights
from workbench.study.criteria import Criterion
from workbench.study.study import Study
from workbench.tables.table import Table


def weighted_criteria(study: Study) -> tuple[list[Criterion], list[str]]:
    """The criteria that carry weight. A gap in any other leaves no object unranked."""
    weights = tree_weights(
        study.criteria, study.groups, np.array([each.weight for each in study.criteria])
    )
    if not weights.any():
        raise StudyError("Every criterion has weight 0. Give at least one a positive weight.")
    idle = [each.name for each, weight in zip(study.criteria, weights, strict=True) if not weight]
    criteria = [each for each in study.criteria if each.name not in idle]
    return criteria, [f"Left out for having weight 0: {listing(idle)}."] if idle else []


def read_criteria(table: Table, criteria: Sequence[Criterion], rows: Integers) -> Floats:
    """The cells of `rows` as numbers, column-major, with NaN for gaps."""
    raw = np.empty((len(rows), len(criteria)), order="F")
    some = None if len(rows) == len(table.frame) else rows
    for column, each in zip(raw.T, criteria, strict=True):
        column[:] = (
            table.levels(each.name, each.levels, some)
            if each.levels
            else table.numbers(each.name, some)
        )
    return raw


def prepare(table: Table, study: Study, rows: Integers) -> Prepared:
    """The problem that `rows` make under a study whose criteria are settled."""
    if len(rows) < 2:
        raise NothingToRank(
            f"Ranking takes at least two objects, and {table.source} leaves {len(rows)}."
        )
    criteria, notes = weighted_criteria(study)
    raw = read_criteria(table, criteria, rows)
    filled, unranked = no_fills(), pd.Series(dtype="str")
    if np.isnan(raw.min()):
        if empty := [
            each.name
            for each, column in zip(criteria, raw.T, strict=True)
            if np.isnan(column).all()
        ]:
            raise NothingToRank(
                f"There are no values in {listing(empty)}. Ignore it, or choose other objects."
            )
        filled, fill_notes = fill_gaps(raw, criteria, table, rows, study.objects)
        gaps = np.isnan(raw)
        lacking = gaps.any(axis=1)
        unranked = pd.Series(gap_reasons(gaps[lacking], criteria), index=rows[lacking], dtype="str")
        notes += fill_notes + _gap_notes(table.frame.index[rows], gaps, criteria)
        rows, raw = rows[~lacking], raw.T[:, ~lacking].copy().T
    objects = table.frame.index if len(rows) == len(table.frame) else table.frame.index[rows]
    row_weights = row_weights_of(study.objects.row_weights, table, rows)
    problem, problem_notes = build_problem(raw, objects, criteria, study, row_weights)
    return Prepared(problem, rows, unranked, filled, notes + problem_notes)


def _gap_notes(labels: pd.Index, gaps: np.ndarray, criteria: Sequence[Criterion]) -> list[str]:
    lacking = labels[gaps.any(axis=1)]
    where = listing(
        [each.name for each, column in zip(criteria, gaps.T, strict=True) if column.any()]
    )
    if len(labels) - len(lacking) < 2:
        raise NothingToRank(
            f"Ranking takes at least two objects, and gaps in {where} leave"
            f" {len(labels) - len(lacking)}. Choose a rule to fill the gaps, or ignore those"
            " criteria."
        )
    note = f"Gaps in {where} leave {count(len(lacking), 'object')} unranked: {listing(lacking)}."
    return [note] if len(lacking) else []


def build_problem(
    raw: Floats, objects: pd.Index, criteria: Sequence[Criterion], study: Study, row_weights: Floats
) -> tuple[Problem, list[str]]:
    """Treat gapless `raw` values, remove the criteria that cannot count, and weigh the others."""
    values = raw
    if any(map(is_treated, criteria)):
        values = np.array(
            [treat(column, each, objects) for column, each in zip(raw.T, criteria, strict=True)]
        ).T
    low, high = values.min(axis=0), values.max(axis=0)
    size = np.maximum(-low, high)
    if size.max() > 1e150:
        name = criteria[size.argmax()].name
        raise StudyError(
            f"'{name}' reaches {size.max():g}, too large to compute with. Change its unit."
        )
    constant = high - low <= 2 * np.spacing(size)  # 0.1 + 0.2 is 0.3
    high = np.where(constant, low, high)
    signs = np.array([sign_of(each) for each in criteria], dtype=float)
    goalposts = np.array([goalposts_of(each) for each in criteria])

    def problem_of(kept: np.ndarray, weights: Floats) -> Problem:
        columns = slice(None) if kept.all() else kept
        return Problem(
            objects=objects,
            settings=tuple(each for each, keep in zip(criteria, kept, strict=True) if keep),
            groups=study.groups,
            raw=raw.T[columns].T,
            values=values.T[columns].T,
            directions=signs[kept],
            worst=np.where(signs > 0, low, high)[kept],
            best=np.where(signs > 0, high, low)[kept],
            goalposts=goalposts[kept],
            weights=weights[kept] / weights[kept].sum(),
            row_weights=row_weights,
        )

    names = np.array([each.name for each in criteria], dtype=object)
    kept = ~constant | ~np.isnan(goalposts[:, 0])
    if constant.all():
        raise NothingToRank(
            f"No criterion tells the objects apart: all have the same value in {listing(names)}."
        )
    notes = (
        []
        if kept.all()
        else [f"Left out for being constant over the ranked objects: {listing(names[~kept])}."]
    )
    notes += [
        f"The target {each.target:g} lies outside the values of '{each.name}', {column.min():g} to"
        f" {column.max():g}. Check its unit: a workbook stores 12% as 0.12."
        for each, column in zip(criteria, raw.T, strict=True)
        if each.target is not None and not column.min() <= each.target <= column.max()
    ]
    problem = problem_of(kept, np.ones(len(criteria)))
    own, scheme_notes = scheme_weights(problem, study.weighting)
    weights = np.zeros(len(criteria))
    weights[kept] = tree_weights(problem.settings, study.groups, own)
    if weights[kept].all():
        return problem.with_weights(weights[kept]), notes + scheme_notes
    notes.append(
        f"Left out for getting weight 0 from the scheme: {listing(names[kept & (weights == 0)])}."
    )
    return problem_of(weights > 0, weights), scheme_notes + notes
