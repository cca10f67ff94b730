from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeAlias

import numpy as np
import pandas as pd

import workbench as wb

FLOOR = 0.01
Limit: TypeAlias = wb.PerCriterion[float] | None
Exponent: TypeAlias = wb.PerCriterion[Annotated[float, wb.Param("", gt=0, le=100)]]


@dataclass(frozen=True, eq=False)
class DesirabilityDetails(wb.Details):
    vetoed: int = wb.detail("figure", "Objects vetoed by a limit")
    desirabilities: pd.DataFrame = wb.detail("by_object", "Desirability on each criterion")


@wb.method(
    "desirability",
    title="Desirability",
    name="Desirability",
    uses_weights=True,
    suits="Measured criteria that must all be acceptable: a very poor value cannot be made up for.",
    references=[
        wb.Reference(
            ["Derringer, G.", "Suich, R."],
            1980,
            "Simultaneous optimization of several response variables",
            "Journal of Quality Technology",
            "12",
            "214-219",
            "10.1080/00224065.1980.11980968",
        )
    ],
)
def desirability(
    problem: wb.Problem,
    *,
    low: Annotated[Limit, wb.Param("The lower limit, in the criterion's own units")] = None,
    high: Annotated[Limit, wb.Param("The upper limit, in the criterion's own units")] = None,
    exponent: Annotated[
        Exponent, wb.Param("Above 1, only values near the best are desirable")
    ] = 1.0,
) -> wb.Scored:
    """Turn each value into a desirability from 0 to 1, and take their weighted geometric mean.

        score(i) = product over j of d(i, j) ^ w(j)
        d        = ((x - low) / (high - low)) ^ exponent, kept within 0 and 1

    Where less is better the limits change places. With a target, d rises from 0 at the lower limit
    to 1 at the target, and falls to 0 at the upper one. A value at or past a bad limit vetoes the
    object.

    Choices: a limit that is not given is the best or worst value found; and where the bad one is
    not given, d is drawn in to 0.01 + 0.99 d, so that being last on one criterion is no veto.
    """
    table, notes = _desirabilities(problem, low=low, high=high, exponent=exponent)
    vetoed = int(np.count_nonzero((table == 0).any(axis=1)))
    if vetoed:
        text = (
            f"The limits of desirability veto {vetoed:,} of {problem.n:,} objects, which score 0."
        )
        notes.append(wb.Note(text, "vetoes"))
    scores = _means(table, problem.weights[None])[0]
    return wb.Scored(scores, partial(_details, problem, table, vetoed), notes, term_size=0.0)


def _details(problem: wb.Problem, table: np.ndarray, vetoed: int) -> DesirabilityDetails:
    frame = pd.DataFrame(table, index=problem.objects, columns=problem.criteria, copy=False)
    return DesirabilityDetails(vetoed, frame)


@desirability.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray, **params: Any) -> np.ndarray:
    return _means(_desirabilities(problem, **params)[0], weights)


def _means(table: np.ndarray, weights: np.ndarray) -> np.ndarray:
    logs = np.log(table, out=np.zeros_like(table), where=table > 0)
    return np.asarray(np.exp(weights @ logs.T) * table.all(axis=1))


def _desirabilities(problem: wb.Problem, **params: Any) -> tuple[np.ndarray, list[str]]:
    defaults = {"low": np.nan, "high": np.nan, "exponent": 1.0}
    columns = [problem.per_criterion(params.get(name), each) for name, each in defaults.items()]
    table, notes = np.empty(problem.values.shape, order="F"), []
    for j, (each, low, high, exponent) in enumerate(zip(problem.settings, *columns, strict=True)):
        low, target, high = _limits(each, low, high)
        limited = not np.isnan([low, high]).all()
        if limited and problem.logged[j] and not each.log:
            raise wb.NotApplicable(
                f"Its limits for '{each.name}' are in the criterion's own units, and the rule for"
                " outliers has taken a logarithm of that. Treat the criterion by hand instead."
            )
        values, known = problem.values[:, j], problem.basis.values[:, j]
        if each.target is not None:
            widths = np.where(problem.raw[:, j] < each.target, target - low, high - target)
            table[:, j] = _curve(-values, -known, -widths, 0.0, exponent)
            if not np.isclose(target - low, high - target, rtol=1e-9, atol=0, equal_nan=True):
                notes.append(
                    f"The limits of desirability lie unevenly about the target of '{each.name}', so"
                    " an object can rank above one that is closer to the target, on its other side."
                )
            continue
        less_is_better = problem.directions[j] < 0
        if each.is_ordinal and limited:  # the limits are in the numbers that were typed
            values, known = problem.raw[:, j], problem.basis.raw[:, j]
            less_is_better = each.direction == "min"
        if less_is_better:
            values, known, low, high = -values, -known, -high, -low
        table[:, j] = _curve(values, known, low, high, exponent)
    return table, notes


def _limits(criterion: wb.Criterion, low: float, high: float) -> np.ndarray:
    """The lower limit, the target and the upper limit in treated units, NaN where there is none."""
    limits = np.array([low, criterion.target, high], dtype=float)
    given = limits[~np.isnan(limits)]
    if (np.diff(given) <= 0).any() or (criterion.log and (given <= 0).any()):
        order = "low, the target and high" if criterion.target is not None else "low and high"
        start = " from above 0" if criterion.log else ""
        raise wb.StudyError(
            f"Method 'desirability': for '{criterion.name}', {order} must rise in that"
            f" order{start}, but are {', '.join(f'{each:g}' for each in given)}.",
            settings=["methods.params"],
        )
    return np.log(limits) if criterion.log else limits


def _curve(
    values: np.ndarray, known: np.ndarray, bad: float | np.ndarray, good: float, exponent: float
) -> np.ndarray:
    """Rising from `bad` to `good`. Either may be NaN, for the end of the `known` values."""
    vetoes = ~np.isnan(bad)
    start = np.where(vetoes, bad, known.min())
    span = (known.max() if np.isnan(good) else good) - start
    # With no span, either every value is vetoed or every one is good enough.
    way = np.where(span > 0, (values - start) / np.where(span > 0, span, 1), ~vetoes)
    curve = np.clip(way, 0, 1) ** exponent
    return np.asarray(np.where(vetoes, curve * (way > 1e-9), FLOOR + (1 - FLOOR) * curve))
