"""Measuring on a comparison all that a fixed index needs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.analyses.outcomes.outcome import sources_of
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.core.registry import find_method
from workbench.expressions import columns_in, depends_on_other_rows
from workbench.kernels.scaling import Scale, fit_scale
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.pipeline.fit.gaps import fill_gaps
from workbench.pipeline.fit.prepare import read_criteria
from workbench.pipeline.select import failed_requirements
from workbench.tables.percentages import percent_forms

FIXABLE = ("pca", "uti")


def index_of(problem: Problem, method: str, params: Mapping[str, Any]) -> tuple[Floats, Scale]:
    """The coefficients and the scale that give a method's scores."""
    if method == "uti":
        return problem.weights, fit_scale(problem, params.get("scaling", "minmax"))
    details = find_method(method).score(problem, {})[1].details
    weights = next(each.value for each in details or () if each.name == "weights")
    free = np.full(problem.p, np.inf)
    return weights.to_numpy(), Scale(
        problem.worst, problem.span, -free, free, np.zeros(problem.p, dtype=bool)
    )


def check_fixable(method: str) -> None:
    if method not in FIXABLE:
        raise StudyError(
            f"Only pca and uti can be fixed, not '{method}': a model is a weighted sum on stored"
            " scales."
        )


def measure(result: Comparison, method: str) -> dict[str, Any]:
    """The settings of an `IndexFile`."""
    check_fixable(method)
    problem, study = result.problem, result.study
    params = find_method(method).settle(study.methods.params.get(method, {}))
    coefficients, scale = index_of(problem, method, params)
    criteria = [
        _measure_criterion(problem, j, coefficients[j], scale) | fills
        for j, fills in enumerate(_fills(result))
    ]
    scored, needed = _columns_used(result)
    return {
        "method": method,
        "params": params,
        "source": result.table.source,
        "objects": problem.n,
        "notes": _caveats(problem, method),
        "derive": {
            name: expression for name, expression in study.input.derive.items() if name in needed
        },
        "percent_forms": percent_forms(result.table, sorted(scored - study.input.derive.keys())),
        "where": study.objects.where,
        "gap_group": study.objects.gap_group,
        "criteria": criteria,
        "groups": study.groups,
        "weighting": study.weighting if method == "uti" else None,
        "row_weights": study.objects.row_weights,
    }


def _measure_criterion(
    problem: Problem, j: int, coefficient: float, scale: Scale
) -> dict[str, Any]:
    criterion, raw = problem.settings[j], problem.raw[:, j]
    clipped, varies = np.isfinite(scale.low[j]), np.isfinite(scale.span[j])
    worst, best = problem.goalposts[j] if clipped else (problem.worst[j], problem.best[j])
    measured = criterion.model_dump() | {
        "coefficient": coefficient if varies else 0,
        "worst": worst,
        "best": best,
        "origin": scale.origin[j],
        "span": scale.span[j] if varies else 1,
        "clip": (scale.low[j], scale.high[j]) if clipped else None,
        "reciprocal": bool(scale.reciprocal[j]),
    }
    if criterion.winsorize:
        measured["limits"] = np.quantile(
            raw, [criterion.winsorize, 1 - criterion.winsorize]
        ).tolist()
    if criterion.ordinal and not criterion.levels:
        measured["numbers"] = np.unique(raw)[:: -1 if criterion.direction == "min" else 1].tolist()
    return measured


def _fills(result: Comparison) -> list[dict[str, Any]]:
    """What the study's rule puts in a gap, found by adding an empty row for each group."""
    table, settings, criteria = result.table, result.study.objects, result.problem.settings
    if settings.gaps in ("unranked", "refuse"):
        return [{} for _ in criteria]
    rows = np.setdiff1d(
        result.kept, failed_requirements(table, result.kept, settings)[0].index.astype(int)
    )
    groups = table.categories(settings.gap_group) if settings.gap_group else None
    probes = (
        rows[:1] if groups is None else rows[np.unique(groups.codes[rows], return_index=True)[1]]
    )
    raw = np.vstack(
        [read_criteria(table, criteria, rows), np.full((len(probes), len(criteria)), np.nan)]
    )
    fill_gaps(raw, criteria, table, np.r_[rows, probes], settings)
    if groups is None:
        return [{"fill": value} for value in raw[-1]]
    return [
        {
            "fill_by_group": {
                name: x for name, x in zip(groups[probes], fills, strict=True) if not np.isnan(x)
            }
        }
        for fills in raw[len(rows) :].T
    ]


def _columns_used(result: Comparison) -> tuple[set[str], set[str]]:
    """The columns that an object's index rests on, and those together with the ones that only the
    refit needs.
    """
    table, study, objects = result.table, result.study, result.study.objects
    direct = [*result.problem.criteria, *filter(None, [objects.gap_group])]
    scored = sources_of(
        [*direct, *(name for each in objects.where for name in columns_in(each, table))],
        study,
        table,
    )
    parts = {
        f"derived column '{name}' = {each}": each
        for name, each in study.input.derive.items()
        if name in scored
    }
    for part, expression in (
        parts | {f"requirement {each}": each for each in objects.where}
    ).items():
        if depends_on_other_rows(expression, table):
            raise StudyError(
                f"The {part} depends on other rows, so an index could change while the object's"
                " data did not. Put it in the table as a column, or leave it out."
            )
    evidence = columns_in(objects.row_weights, table) if objects.row_weights else []
    return scored, scored | sources_of(evidence, study, table)


def _caveats(problem: Problem, method: str) -> list[str]:
    notes = []
    if ordinal := [each.name for each in problem.settings if each.is_ordinal]:
        notes.append(f"In {method}, the levels of {listing(ordinal)} count as equally spaced.")
    if method == "pca" and not problem.has_equal_weights:
        notes.append(
            "pca finds its own weights and ignores the study's. To keep those, fix uti instead."
        )
    return notes
