"""Whether a fixed index still holds: refit it on the new data, and compare."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.analyses.model.file import IndexFile
from workbench.analyses.model.fit import index_of
from workbench.analyses.model.scores import Indexed
from workbench.arrays import Floats
from workbench.kernels.ranks import kendall_tau, rank_scores
from workbench.messages.errors import WorkbenchError
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.prepare import build_problem
from workbench.pipeline.fit.row_weights import row_weights_of
from workbench.study.base import Section
from workbench.study.study import Study
from workbench.tables.table import Table

SLACK = 1e-9  # rounding does not cross a limit


class DriftLimits(Section):
    """A refit is advised past any of these. `max_outside` is in ranges of the criterion."""

    max_angle: Annotated[float, Field(ge=0, le=90)] = 5.0
    min_tau: Annotated[float, Field(ge=-1, le=1)] = 0.95
    max_outside: Annotated[float, Field(ge=0)] = 0.5


@dataclass(frozen=True, eq=False)
class Drift:
    """`verdict` says in a sentence whether the model holds. What could not be measured is NaN.

    angle    between the stored and the refitted weights, in degrees
    tau      Kendall's tau-b between the fixed and the refitted index
    weights  criteria x stored, refitted
    outside  the values beyond the stored bounds, furthest first: object, criterion, value, and ranges,
             which is positive beyond the best bound and negative beyond the worst
    """

    refit_advised: bool
    verdict: str
    angle: float
    tau: float
    weights: pd.DataFrame
    outside: pd.DataFrame


def check_drift(model: IndexFile, table: Table, indexed: Indexed, limits: DriftLimits) -> Drift:
    stored, n = model.coefficients, len(indexed.rows)
    refitted, angle, tau = np.full(len(stored), np.nan), np.nan, np.nan
    obstacle = "That takes two or more objects."
    if n > 1:
        try:
            refitted, tau = _refit(model, table, indexed)
        except WorkbenchError as error:
            obstacle = str(error)
        else:
            old, new = stored / np.linalg.norm(stored), refitted / np.linalg.norm(refitted)
            angle = float(
                np.degrees(2 * np.atan2(np.linalg.norm(old - new), np.linalg.norm(old + new)))
            )
    outside, signs = _outside(model, table, indexed), []
    if angle > limits.max_angle + SLACK:
        signs.append(f"the weights would turn by {angle:.1f}° (limit {limits.max_angle:g}°)")
    if tau < limits.min_tau - SLACK:
        signs.append(f"the order would change (Kendall's tau {tau:.3f}, limit {limits.min_tau:g})")
    if len(far := outside[outside["ranges"].abs() > limits.max_outside + SLACK]):
        label, criterion, _, ranges = far.iloc[0]
        signs.append(
            f"'{criterion}' of '{label}' lies {abs(ranges):,.2f} ranges outside the stored bounds "
            f"(limit {limits.max_outside:g})"
        )
    if signs:
        verdict = f"A refit is advised: {listing(signs, quote=False)}."
        if 1 < n < model.objects / 2 and far.empty:
            verdict += (
                f" But this rests on {count(n, 'object')}, against {model.objects:,} in the model."
            )
    elif np.isnan(angle):
        verdict = (
            "No value lies far outside the stored bounds. The weights were not refitted."
            f" {obstacle}"
        )
    else:
        order = "" if np.isnan(tau) else f", and its order agrees (Kendall's tau {tau:.3f})"
        verdict = f"The model still holds: a refit would turn the weights by {angle:.1f}°{order}."
    names = pd.Index([each.name for each in model.criteria], name="criterion")
    weights = pd.DataFrame({"stored": stored, "refitted": refitted}, index=names)
    return Drift(bool(signs), verdict, angle, tau, weights, outside)


def _refit(model: IndexFile, table: Table, indexed: Indexed) -> tuple[Floats, float]:
    criteria = [each.settings for each in model.criteria]
    study = Study.parse(
        {"criteria": criteria, "groups": model.groups, "weighting": model.weighting or {}}
    )
    evidence = row_weights_of(model.row_weights, table, indexed.rows)
    problem, _ = build_problem(
        indexed.raw, table.frame.index[indexed.rows], criteria, study, evidence
    )
    weights, scale = index_of(problem, model.method, model.params)
    fixed, fresh = (
        rank_scores(each)[0] for each in (indexed.scores, scale.total(problem.values, weights))
    )
    named = pd.Series(np.where(np.isinf(scale.span), 0, weights), index=problem.criteria)
    refitted = named.reindex([each.name for each in criteria], fill_value=0).to_numpy()
    return refitted, kendall_tau(fixed, fresh, evidence)


def _outside(model: IndexFile, table: Table, indexed: Indexed) -> pd.DataFrame:
    pieces = []
    for criterion, raw, values in zip(model.criteria, indexed.raw.T, indexed.values.T, strict=True):
        counted = np.clip(values, *criterion.clip) if criterion.clip else values
        scaled = (counted - criterion.worst) / (criterion.best - criterion.worst or np.inf)
        ranges = scaled - np.clip(scaled, 0, 1)
        beyond = np.abs(ranges) > SLACK
        cells = (
            np.array(criterion.levels)[raw[beyond].astype(int) - 1]
            if criterion.levels
            else raw[beyond]
        )
        found = {"object": table.frame.index[indexed.rows[beyond]], "criterion": criterion.name}
        pieces.append(pd.DataFrame(found | {"value": cells, "ranges": ranges[beyond]}))
    together = pd.concat([each for each in pieces if len(each)] or pieces[:1])
    return together.sort_values(
        "ranges", key=abs, ascending=False, kind="stable", ignore_index=True
    )
