"""Whether a fixed index still holds: refit it on the new data, and compare."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.analyses.model.fit import weights_of
from workbench.analyses.model.index_model import Indexed, IndexModel
from workbench.arrays import Floats
from workbench.core.registry import find_method
from workbench.kernels.ranks import kendall_tau, rank_scores
from workbench.messages.errors import WorkbenchError
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.fitting import fit
from workbench.study.gaps import gap_changes
from workbench.study.model import DriftLimits

SLACK = 1e-9  # rounding does not cross a limit
SHIFT = 0.1  # of the stored range: both ends must move this far for a criterion to have shifted


@dataclass(frozen=True, eq=False)
class Drift:
    """`verdict` says in a sentence whether the model holds. What could not be measured is NaN.

    angle    between the stored and the refitted weights, in degrees
    tau      Kendall's tau-b between the fixed and the refitted index
    weights  criteria x stored, refitted
    outside  the values beyond the stored bounds, furthest first: object, criterion, value, and
             ranges, which is positive beyond the best bound and negative beyond the worst
    shifts   for each criterion whose worst and best values both moved one way, by how many ranges
    """

    refit_advised: bool
    verdict: str
    angle: float
    tau: float
    weights: pd.DataFrame
    outside: pd.DataFrame
    shifts: dict[str, float]


def check_drift(model: IndexModel, indexed: Indexed, limits: DriftLimits) -> Drift:
    stored, n = model.coefficients, len(indexed.scores)
    refitted, angle, tau = np.full(len(stored), np.nan), np.nan, np.nan
    obstacle = "That takes two or more objects."
    if n > 1:
        try:
            refitted, tau = _refit(model, indexed)
        except WorkbenchError as error:
            obstacle = error.text
        else:
            angle = _angle(stored, refitted)
    positions = _positions(model, indexed)
    outside = _outside(model, indexed, positions)
    far = outside[outside["ranges"].abs() > limits.max_outside + SLACK]
    signs = _signs(model, angle, tau, far, limits)
    few = n < model.objects / 2
    if signs:
        verdict = f"A refit is advised: {listing(signs, quote=False)}."
        if few and far.empty:
            verdict += (
                f" But this rests on {count(n, 'object')}, against {model.objects:,} in the model."
            )
    elif np.isnan(angle):
        verdict = f"No value lies far outside the stored bounds. Nothing was refitted. {obstacle}"
    else:
        verdict = _still_holds(angle, tau)
    shifts = {} if few or n < 2 else _shifts(model, positions)
    weights = pd.DataFrame({"stored": model.weights, "refitted": refitted}).rename_axis("criterion")
    verdict += _shifts_in_words(model, shifts)
    return Drift(bool(signs), verdict, angle, tau, weights, outside, shifts)


def _refit(model: IndexModel, indexed: Indexed) -> tuple[Floats, float]:
    """The weights that the scored rows alone would give, and tau between the two rankings."""
    completed, study = indexed.completed, model.recipe()
    readings = replace(completed.readings, raw=completed.complete)
    readings = readings.of_objects(np.flatnonzero(completed.ranked))
    if study.objects.gaps != "own-average":  # the stored fills are in place
        study = study.changed(objects=gap_changes(study.objects, {"gaps": "unranked"}))
    problem = fit(readings, study).problem
    method = find_method(model.method)
    scores = method.score(problem, method.settle(model.params))[0]
    weights = pd.Series(weights_of(problem, model.method), problem.criteria)
    fixed, fresh = (rank_scores(each)[0] for each in (indexed.scores, scores))
    refitted = weights.reindex(model.weights.index, fill_value=0).to_numpy()
    return refitted, kendall_tau(fixed, fresh, problem.row_weights)


def _angle(stored: Floats, refitted: Floats) -> float:
    """In degrees. Unlike the arc cosine, this form is accurate near 0."""
    old, new = stored / np.linalg.norm(stored), refitted / np.linalg.norm(refitted)
    return float(np.degrees(2 * np.atan2(np.linalg.norm(old - new), np.linalg.norm(old + new))))


def _positions(model: IndexModel, indexed: Indexed) -> Floats:
    """The treated values, from 0 at the stored worst to 1 at the stored best."""
    worst = np.array([each.fitted.worst for each in model.terms])
    best = np.array([each.fitted.best for each in model.terms])
    positions: Floats = (indexed.values - worst) / np.where(best == worst, np.inf, best - worst)
    # Any value between goalposts is one that the model was made for.
    positions[:, [each.fitted.clip is not None for each in model.terms]] = np.nan
    return positions


def _outside(model: IndexModel, indexed: Indexed, positions: Floats) -> pd.DataFrame:
    completed = indexed.completed
    objects = completed.readings.objects[completed.ranked]
    raw = completed.complete[completed.ranked]
    ranges = positions - np.clip(positions, 0, 1)
    columns, rows = np.nonzero(np.abs(ranges.T) > SLACK)
    criteria = model.criteria
    cells = [
        criteria[j].text(value) if criteria[j].levels else value
        for j, value in zip(columns.tolist(), raw[rows, columns].tolist(), strict=True)
    ]
    outside = pd.DataFrame(
        {
            "object": objects[rows],
            "criterion": model.weights.index[columns],
            "value": cells,
            "ranges": ranges[rows, columns],
        }
    )
    return outside.sort_values("ranges", key=abs, ascending=False, kind="stable", ignore_index=True)


def _shifts(model: IndexModel, positions: Floats) -> dict[str, float]:
    at_worst, at_best = np.fmin.reduce(positions), np.fmax.reduce(positions) - 1
    together = np.sign(at_worst) * np.minimum(np.abs(at_worst), np.abs(at_best))
    shifted = (at_worst * at_best > 0) & (np.abs(together) >= SHIFT)
    shifts = pd.Series(together, model.weights.index)[shifted]
    return dict(shifts.sort_values(key=abs, ascending=False, kind="stable").items())


def _signs(
    model: IndexModel, angle: float, tau: float, far: pd.DataFrame, limits: DriftLimits
) -> list[str]:
    signs = []
    if angle > limits.max_angle + SLACK:
        signs.append(f"the weights would turn by {angle:.1f}° (limit {limits.max_angle:g}°)")
    if tau < limits.min_tau - SLACK:
        signs.append(f"the order would change (Kendall's tau {tau:.3f}, limit {limits.min_tau:g})")
    if len(far):
        label, name, _, ranges = far.iloc[0]
        criterion = model.recipe().label_of(name)
        signs.append(
            f"'{criterion}' of '{label}' lies {abs(ranges):,.2f} ranges outside the stored bounds"
            f" (limit {limits.max_outside:g})"
        )
    return signs


def _still_holds(angle: float, tau: float) -> str:
    turn = "keep the weights" if angle < 0.05 else f"turn the weights by {angle:.1f}°"
    order = "" if np.isnan(tau) else f", and its order agrees (Kendall's tau {tau:.3f})"
    return f"The model still holds: a refit would {turn}{order}."


def _shifts_in_words(model: IndexModel, shifts: dict[str, float]) -> str:
    if not shifts:
        return ""
    label = model.recipe().label_of
    cases = [
        f"{label(name)} is {'better' if shift > 0 else 'worse'} by {abs(shift):.2f} of its range"
        for name, shift in shifts.items()
    ]
    return (
        f" The whole table has shifted, which a refit would hide: {listing(cases, 3, quote=False)}."
    )
