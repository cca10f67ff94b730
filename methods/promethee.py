from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
import pandas as pd

import workbench as wb

Shape = Literal["usual", "ushape", "vshape", "level", "linear", "gaussian"]
Threshold: TypeAlias = wb.PerCriterion[Annotated[float, wb.Param("", ge=0)]] | None
USES = {"usual": "", "ushape": "q", "vshape": "p", "level": "qp", "linear": "qp", "gaussian": "s"}


@dataclass(frozen=True, eq=False)
class PrometheeDetails(wb.Details):
    preferences: pd.DataFrame = wb.detail("by_criterion", "Preference function and thresholds")
    flows: pd.DataFrame = wb.detail("by_object", "Net flow on each criterion")


@wb.method(
    "promethee",
    title="PROMETHEE II",
    name="PROMETHEE",
    measures=False,
    uses_weights=True,
    suits=(
        "Measured criteria where a small lead counts little,"
        " and a huge one no more than a clear one."
    ),
    references=[
        wb.Reference(
            ["Brans, J. P.", "Vincke, P.", "Mareschal, B."],
            1986,
            "How to select and how to rank projects: the PROMETHEE method",
            "European Journal of Operational Research",
            "24",
            "228-238",
            "10.1016/0377-2217(86)90044-5",
        )
    ],
)
def promethee(
    problem: wb.Problem,
    *,
    preference: Annotated[
        wb.PerCriterion[Shape], wb.Param("How a lead becomes a preference")
    ] = "vshape",
    q: Annotated[
        Threshold, wb.Param("A lead up to this is none. Default: 0.25 standard deviations")
    ] = None,
    p: Annotated[
        Threshold, wb.Param("A lead over this counts in full. Default: 1 standard deviation")
    ] = None,
    s: Annotated[
        Threshold, wb.Param("Spread of the Gaussian shape. Default: 1 standard deviation")
    ] = None,
) -> wb.Scored:
    """Turn each lead over another object into a preference from 0 to 1, and take the net flow.

        score(i) = sum over j and the other objects m of w(j) (P(i, m, j) - P(m, i, j)) / (n - 1)

    For a lead d > 0 on criterion j, P is:

        usual     1                       level     0 up to q, 0.5 up to p, then 1
        ushape    0 up to q, then 1       linear    0 up to q, rising straight to 1 at p
        vshape    d / p, at most 1        gaussian  1 - exp(-d^2 / (2 s^2))

    Thresholds are in the criterion's own units, after any treatment such as a logarithm. Their
    defaults, from its population standard deviation, are a choice of this project.
    """
    preferences = _preferences(problem, preference=preference, q=q, p=p, s=s)
    flows = wb.kernels.promethee_flows(problem.oriented, preferences)
    scores = wb.kernels.scaled_sum(flows, 0.0, 1.0, problem.weights)
    notes = _idle_thresholds(problem, preferences, {"q": q, "p": p, "s": s})
    return wb.Scored(scores, partial(_details, problem, preferences, flows), notes)


def _details(
    problem: wb.Problem, preferences: "list[wb.kernels.Preference]", flows: np.ndarray
) -> PrometheeDetails:
    shown = [
        {"preference": each.shape} | {name: getattr(each, name) for name in USES[each.shape]}
        for each in preferences
    ]
    return PrometheeDetails(
        preferences=pd.DataFrame(shown, index=problem.criteria),
        flows=pd.DataFrame(flows, index=problem.objects, columns=problem.criteria, copy=False),
    )


@promethee.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray, **params: Any) -> np.ndarray:
    return np.asarray(
        weights @ wb.kernels.promethee_flows(problem.oriented, _preferences(problem, **params)).T
    )


@promethee.contributions
def terms(problem: wb.Problem, **params: Any) -> np.ndarray:
    return (
        wb.kernels.promethee_flows(problem.oriented, _preferences(problem, **params))
        * problem.weights
    )


def _preferences(problem: wb.Problem, **params: Any) -> "list[wb.kernels.Preference]":
    deviation = problem.scaled.std(axis=0) * np.abs(problem.best - problem.worst)
    defaults = {"preference": "vshape", "q": deviation / 4, "p": deviation, "s": deviation}
    columns = [
        problem.per_criterion(params.get(name), default) for name, default in defaults.items()
    ]
    preferences = [wb.kernels.Preference(*each) for each in zip(*columns, strict=True)]
    for name, (shape, q, p, _), spread in zip(
        problem.criteria, preferences, deviation, strict=True
    ):
        if USES[shape] == "qp" and q - p > 1e-9 * p and spread > 0:
            raise wb.StudyError(
                f"Method 'promethee': for '{name}', q is {q:g} and p is {p:g}, but q must not"
                " exceed p. Set both; one that is not set comes from the criterion's standard"
                " deviation.",
                settings=["methods.params"],
            )
    return preferences


def _idle_thresholds(
    problem: wb.Problem, preferences: "list[wb.kernels.Preference]", thresholds: dict[str, Any]
) -> "list[wb.Note]":
    """Refuse a lone threshold that no shape uses. A set may serve several shapes in turn."""
    given = {name: value for name, value in thresholds.items() if value is not None}
    notes = []
    for name, value in given.items():
        pairs = zip(preferences, problem.per_criterion(value, None), strict=True)
        shapes = [each.shape for each, threshold in pairs if threshold is not None]
        if not shapes or any(name in USES[shape] for shape in shapes):
            continue
        takers = " or ".join(shape for shape, uses in USES.items() if name in uses)
        text = (
            f"PROMETHEE's preference '{shapes[0]}' has no threshold {name}. Choose {takers}, or"
            f" leave {name} out."
        )
        if len(given) == 1:
            raise wb.StudyError(text, settings=["methods.params"])
        notes.append(wb.Note(text, "parameters", "warning", ["methods.params"]))
    return notes
