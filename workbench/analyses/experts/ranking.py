"""The experts' opinion as one more ranking."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.experts.weights import (
    implied_weights,
    is_determined,
    order_weights,
    ridge_weights,
)
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Ranking
from workbench.core.details import Details, detail
from workbench.core.problem import Problem
from workbench.kernels.linear import scaled_sum
from workbench.messages.errors import StudyError, TableError, unknown
from workbench.messages.wording import count, listing
from workbench.study.experts import Experts
from workbench.study.study import Study
from workbench.tables.table import Table, locate

EXPERT = "expert"


@dataclass(frozen=True, eq=False)
class ExpertDetails(Details):
    """`weights` has those of the columns stated, implied and reconciled that the opinion gives."""

    weights: pd.DataFrame = detail("by_criterion", "The experts' weights")  # noqa: RUF009


def expert_ranking(
    table: Table, rows: Integers, problem: Problem, study: Study
) -> tuple[Ranking, list[str]]:
    settings = study.experts
    assert settings is not None
    stated, notes = _stated_weights(table, problem, settings)
    places, scores, judged_notes = judged_objects(table, rows, problem, settings)
    notes += judged_notes
    scaled, evidence = problem.scaled[places], problem.row_weights[places]
    implied = None
    if len(places) > 1:
        implied = (
            order_weights(scaled, evidence)
            if settings.order
            else implied_weights(scaled, scores, evidence)
        )
        if implied is None:
            notes.append(
                "No criterion rises with the experts' judgement, so the weights it implies are"
                " all 0."
            )
        elif not settings.order and not is_determined(scaled):
            notes.append(
                f"The experts' scores of {count(len(places), 'object')} do not pin down {problem.p}"
                " weights. The implied ones are the most even of those that fit best."
            )

    if stated is None or implied is None:
        weights = implied if stated is None else stated
    elif settings.form == "ridge":
        weights = ridge_weights(scaled, scores, evidence, stated, settings.gamma)
    else:
        weights = concordance(stated, implied, settings.trust)
    if weights is None:
        notes.append("The experts' opinion gives no weights, so their ranking ties every object.")
    elif problem.ordinal.any():
        ordinal = np.array(problem.criteria)[problem.ordinal]
        notes.append(
            f"In the experts' ranking, the levels of {listing(ordinal)} count as equally spaced."
        )
    found = {"stated": stated, "implied": implied, "reconciled": weights}
    frame = pd.DataFrame(
        {name: each for name, each in found.items() if each is not None}, problem.criteria
    )
    index = np.zeros(problem.n) if weights is None else index_under(problem, weights)
    return Ranking.of(EXPERT, "expert", "Experts", index, ExpertDetails(frame)), notes


def concordance(stated: Floats, implied: Floats, trust: float) -> Floats:
    return trust * implied + (1 - trust) * stated


def index_under(problem: Problem, weights: Floats) -> Floats:
    return scaled_sum(problem.values, problem.worst, problem.span, weights)


def judged_objects(
    table: Table, rows: Integers, problem: Problem, settings: Experts
) -> tuple[Integers, Floats, list[str]]:
    """Where the judged objects stand in the problem, best first, and their scores, with higher
    better.
    """
    if settings.column is None and not settings.scores and not settings.order:
        return np.empty(0, dtype=int), np.empty(0), []
    given = dict(settings.scores) or {
        label: -place for place, label in enumerate(settings.order, 1)
    }
    try:
        if settings.column is not None:
            scores = table.numbers(settings.column, rows)
        else:
            scores = np.full(len(table.frame), np.nan)
            scores[locate(table.frame.index, list(given))] = list(given.values())
            scores = scores[rows]
    except TableError as error:
        raise StudyError(f"The experts' opinion does not fit the table. {error}") from None
    scores = scores * (1 if settings.direction == "max" else -1)
    places = np.flatnonzero(~np.isnan(scores) & (problem.row_weights > 0))
    places, notes = places[np.argsort(-scores[places], kind="stable")], []
    if len(places) < len(given):
        used = set(problem.objects[places].astype("str"))
        idle = listing([label for label in given if label not in used])
        notes.append(
            f"The experts' judgement of {idle} is not used: not ranked here, or of row weight 0."
        )
    if len(places) < 2:
        notes.append(
            f"The experts judge {count(len(places), 'ranked object')}; implying weights takes two."
        )
    return places, scores[places], notes


def _stated_weights(
    table: Table, problem: Problem, settings: Experts
) -> tuple[Floats | None, list[str]]:
    if not settings.weights:
        return None, []
    idle = [name for name in settings.weights if name not in problem.criteria]
    for name in idle:
        if name not in table.frame and name not in table.names:
            raise StudyError(
                "The experts' weights: " + unknown("criterion", name, problem.criteria)
            )
    notes = (
        [f"The experts' weight for {listing(idle)} is not used: it is no criterion here."]
        if idle
        else []
    )
    if unnamed := [name for name in problem.criteria if name not in settings.weights]:
        notes.append(f"The experts give no weight to {listing(unnamed)}, which is taken as 0.")
    weights = np.array([settings.weights.get(name, 0.0) for name in problem.criteria])
    if not weights.any():
        return None, notes
    weights /= weights.max()
    return weights / weights.sum(), notes
