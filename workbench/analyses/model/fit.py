"""Fixing a comparison's index, with all that was learnt for it."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np
import pandas as pd

from workbench.analyses.model.index_model import FixableMethod, IndexModel, Term
from workbench.analyses.outcomes.outcome import sources_of
from workbench.analyses.trends.movement import remembered
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.prepared import Prepared
from workbench.core.problem import Problem
from workbench.core.registry import find_method
from workbench.expressions import columns_in, depends_on_other_rows
from workbench.kernels.scaling import Scale, fit_scale, floors
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.criteria import states_a_formula
from workbench.study.model import MOST_REMEMBERED
from workbench.study.study import Study
from workbench.tables.percentages import percent_forms

FIXABLE: tuple[str, ...] = get_args(FixableMethod)


def fit_model(result: Comparison, method: str | None = None) -> IndexModel:
    """Fix an index, so that later tables are scored on the same scales and weights.

    Args:
        result: A comparison.
        method: "composite", "uti" or "pca". By default the one that the study describes, which is
            "pca" only if it has neither groups nor weights.

    Returns:
        The model, which has `apply` and `save`.

    >>> import workbench as wb
    >>> model = fit_model(wb.compare("strijov"))
    >>> model.method, model.apply("strijov").drift.refit_advised
    ('pca', False)
    """
    study = result.settled
    method = method or usual_method(study)
    check_fixable(method, study)
    prepared = result.pooled or result.prepared
    problem = prepared.problem
    params = find_method(method).settle(study.methods.params.get(method, {}))
    where = result.shaped.unapplied(study.objects).where
    scored, needed = _columns_used(result, where)
    rules = study.objects.changed(exclude=(), keep={}, by=None, only=None)
    content = {
        "method": method,
        "params": params,
        "source": result.table.source,
        "objects": problem.n,
        "notes": _caveats(problem, method),
        "derive": {name: text for name, text in study.input.derive.items() if name in needed},
        "percent_forms": percent_forms(result.table, sorted(scored - study.input.derive.keys())),
        "percent_cells": study.input.percent_cells,
        "where": where,
        "shape": study.shape.changed(join=None, without_raters=()),
        "rules": rules.changed(where=[each for each in rules.where if each not in where]),
        "terms": _terms(prepared, method, params),
        # The criteria of a group in which less is better have been turned round already.
        "groups": [group.changed(direction="max") for group in study.groups],
        "weighting": Study().weighting if method == "pca" else study.weighting,
    }
    numbered = pd.api.types.is_integer_dtype(result.objects)
    if not numbered and result.problem.n <= MOST_REMEMBERED:
        scores = find_method(method).score(result.problem, params)[0]
        content["earlier"] = remembered(result, scores=scores)
    return IndexModel.parse(content, "The model")


def _terms(prepared: Prepared, method: str, params: Mapping[str, Any]) -> list[Term]:
    problem = prepared.problem
    coefficients, scale = weights_of(problem, method), _scale_of(problem, method, params)
    lifts = np.zeros(problem.p)
    if method == "composite":
        lifts = floors(problem, params["scaling"], params["floor"])
    varies = np.isfinite(scale.span)
    return [
        Term(
            fitted=fitted,
            coefficient=coefficients[j] if varies[j] else 0,
            origin=scale.origin[j],
            span=scale.span[j] if varies[j] else 1,
            reciprocal=bool(scale.reciprocal[j]),
            floor=lifts[j],
        )
        for j, fitted in enumerate(prepared.fitted)
    ]


def usual_method(study: Study) -> str:
    """The fixable method that gives effect to all that a settled study says."""
    named = study.consensus.voters or study.methods.run
    if len(named) == 1 and named[0] in FIXABLE:
        return named[0]
    if study.groups or states_a_formula(study) or _is_tuned("composite", study):
        return "composite"
    asks_for_a_sum = _is_tuned("uti", study) or study.objects.gaps == "own-average"
    return "uti" if asks_for_a_sum or states_weights(study) else "pca"


def _is_tuned(key: str, study: Study) -> bool:
    method = find_method(key)
    return method.settle(study.methods.params.get(key, {})) != method.settle({})


def states_weights(study: Study) -> bool:
    """A weight of 0 only leaves a criterion out."""
    weights = {each.weight for each in study.criteria if each.weight}
    by_group = any(each.weight is not None for each in study.groups)
    return len(weights) > 1 or by_group or study.weighting.scheme != "manual"


def fixable_methods(study: Study) -> list[str]:
    """The methods that can be fixed under a settled study, the usual one first."""
    check_fixable("composite", study)
    methods = dict.fromkeys([usual_method(study), *FIXABLE])
    return [method for method in methods if not _obstacle(method, study)]


def check_fixable(method: str, study: Study) -> None:
    if obstacle := _obstacle(method, study):
        raise StudyError(obstacle, settings=["methods.run"])


def _obstacle(method: str, study: Study) -> str:
    if method not in FIXABLE:
        return (
            f"Only {listing(FIXABLE, quote=False)} can be fixed, not '{method}': a model scores"
            " each object alone, on stored scales."
        )
    if study.shape.correct_leniency:
        return "The correction for leniency depends on the other objects, so it cannot be fixed."
    if method != "composite" and any(each.aggregation == "geometric" for each in study.groups):
        return f"{method} is a sum, and would ignore the geometric groups. Fix composite."
    if method == "pca" and states_a_formula(study):
        return "pca would ignore the marks and ratios. Fix composite."
    if method == "pca" and study.objects.gaps == "own-average":
        return "pca cannot leave gaps open. Fix uti, or fill them."
    return ""


def weights_of(problem: Problem, method: str) -> Floats:
    if method != "pca":
        return problem.weights
    details: Any = find_method("pca").score(problem, {})[1].made_details()
    return np.asarray(details.weights)


def _scale_of(problem: Problem, method: str, params: Mapping[str, Any]) -> Scale:
    if method != "pca":
        return fit_scale(problem, params["scaling"])
    free = np.full(problem.p, np.inf)
    return Scale(problem.worst, problem.span, -free, free, np.zeros(problem.p, dtype=bool))


def _columns_used(result: Comparison, where: tuple[str, ...]) -> tuple[set[str], set[str]]:
    """The columns that a score rests on; and those with the ones that only the refit needs."""
    table, study = result.table, result.settled
    direct = [name for each in result.problem.settings for name in (each.name, each.denominator)]
    direct += [study.objects.gap_group]
    direct += [name for formula in where for name in columns_in(formula, table)]
    scored = sources_of(filter(None, direct), study, table)
    formulas = {
        f"derived column '{name}' = {formula}": formula
        for name, formula in study.input.derive.items()
        if name in scored
    }
    formulas |= {f"requirement {formula}": formula for formula in where}
    for description, formula in formulas.items():
        if depends_on_other_rows(formula, table):
            raise StudyError(
                f"The {description} depends on other rows, so an index could change while the"
                " object's data did not. Put it in the table as a column, or leave it out."
            )
    row_weights = study.objects.row_weights
    for_the_refit = set(columns_in(row_weights, table)) if row_weights else set()
    return scored, scored | sources_of(for_the_refit, study, table)


def _caveats(problem: Problem, method: str) -> list[str]:
    notes, name = [], find_method(method).name
    if ordinal := [each.name for each in problem.settings if each.is_ordinal]:
        notes.append(f"In {name}, the levels of {listing(ordinal)} count as equally spaced.")
    if method == "pca" and not problem.has_equal_weights:
        notes.append(
            "The PCA index finds its own weights and ignores the study's. To keep those, fix the "
            "weighted sum instead."
        )
    return notes
