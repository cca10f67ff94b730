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
from workbench.core.details import Details, detail
from workbench.core.problem import Problem
from workbench.core.ranking import Ranking
from workbench.kernels.linear import scaled_sum
from workbench.messages.errors import StudyError, TableError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.study.experts import Experts
from workbench.study.study import Study
from workbench.tables.table import Table, locate

EXPERT = "expert"


@dataclass(frozen=True, eq=False)
class ExpertDetails(Details):
    """`weights` has those of the columns stated, implied and reconciled that the opinion gives."""

    weights: pd.DataFrame = detail("by_criterion", "The experts' weights")  # noqa: RUF009


@dataclass(frozen=True, eq=False)
class Judged:
    """The judged objects' `places` in the problem, best first, and `scores` with higher better."""

    places: Integers
    scores: Floats
    notes: list[Note]


def expert_ranking(
    table: Table, rows: Integers, problem: Problem, study: Study
) -> tuple[Ranking, list[str]]:
    settings = study.experts
    assert settings is not None
    if problem.gaps is not None:
        raise StudyError(
            "The experts' ranking needs every cell, and the gap rule 'own-average' fills none."
            " Choose a rule that fills gaps.",
            settings=["objects.gaps"],
        )
    stated, stated_notes = _stated_weights(table, problem, settings)
    judged = judged_objects(table, rows, problem, settings)
    implied, implied_notes = _implied_weights(problem, judged, settings)
    notes: list[str] = [*stated_notes, *judged.notes, *implied_notes]

    if stated is None or implied is None:
        weights = implied if stated is None else stated
    elif settings.form == "ridge":
        scaled, row_weights = problem.scaled[judged.places], problem.row_weights[judged.places]
        weights = ridge_weights(scaled, judged.scores, row_weights, stated, settings.gamma)
    else:
        weights = blend(stated, implied, settings.trust)

    if weights is None:
        text = "The experts' opinion gives no weights, so their ranking ties every object."
        notes.append(Note(text, "experts", "warning"))
    elif problem.ordinal.any():
        ordinal = listing(np.array(problem.criteria)[problem.ordinal])
        text = f"In the experts' ranking, the levels of {ordinal} count as equally spaced."
        notes.append(Note(text, "experts"))
    found = {"stated": stated, "implied": implied, "reconciled": weights}
    columns = {name: each for name, each in found.items() if each is not None}
    details = ExpertDetails(pd.DataFrame(columns, problem.criteria))
    index = np.zeros(problem.n) if weights is None else index_under(problem, weights)
    return Ranking.of(EXPERT, "expert", "Experts", index, details), notes


def blend(stated: Floats, implied: Floats, trust: float) -> Floats:
    """The concordance form: `trust` of the way from the stated to the implied."""
    return trust * implied + (1 - trust) * stated


def index_under(problem: Problem, weights: Floats) -> Floats:
    return scaled_sum(problem.values, problem.worst, problem.span, weights)


def judged_objects(table: Table, rows: Integers, problem: Problem, settings: Experts) -> Judged:
    if not settings.judges_objects:
        return Judged(np.empty(0, dtype=int), np.empty(0), [])
    try:
        if settings.column is None:
            scores, notes = _scores_by_name(table, rows, problem, settings)
        else:
            scores, notes = table.numbers(settings.column, rows), []
    except TableError as error:
        text = f"The experts' opinion does not fit the table. {error.text}"
        raise StudyError(text, settings=[_setting(settings)]) from None
    if settings.direction == "min":
        scores = -scores
    places = np.flatnonzero(~np.isnan(scores) & (problem.row_weights > 0))
    places = places[np.argsort(-scores[places], kind="stable")]
    if len(places) < 2:
        text = (
            f"The experts judge {count(len(places), 'ranked object')}; implying weights takes two."
        )
        notes.append(Note(text, "experts", "warning", [_setting(settings)]))
    return Judged(places, scores[places], notes)


def _setting(settings: Experts) -> str:
    """The setting that holds the judgement of the objects."""
    if settings.column is not None:
        return "experts.column"
    return "experts.order" if settings.order else "experts.scores"


def _scores_by_name(
    table: Table, rows: Integers, problem: Problem, settings: Experts
) -> tuple[Floats, list[Note]]:
    """The scores of `rows`. An object that the table lacks is passed over, while two remain."""
    by_place = {label: -float(place) for place, label in enumerate(settings.order, 1)}
    given = dict(settings.scores) or by_place
    labels = table.frame.index
    present = table.objects_among(given)
    notes = []
    if absent := sorted(given.keys() - present):
        if len(present) < 2:
            raise TableError(unknown("object", absent[0], labels[:20_000]))
        text = f"The experts' judgement of {listing(absent)} is not used: it is not in the table."
        notes.append(Note(text, "experts", "warning", [_setting(settings)]))
    scores = np.full(len(labels), np.nan)
    scores[locate(labels, present)] = [given[label] for label in present]
    scores = scores[rows]
    used = set(problem.objects[~np.isnan(scores) & (problem.row_weights > 0)].astype("str"))
    if idle := [label for label in present if label not in used]:
        text = (
            f"The experts' judgement of {listing(idle)} is not used: not ranked here, or of row"
            " weight 0."
        )
        notes.append(Note(text, "experts"))
    return scores, notes


def _implied_weights(
    problem: Problem, judged: Judged, settings: Experts
) -> tuple[Floats | None, list[Note]]:
    if len(judged.places) < 2:
        return None, []
    scaled, row_weights = problem.scaled[judged.places], problem.row_weights[judged.places]
    if settings.order:
        weights = order_weights(scaled, row_weights)
    else:
        weights = implied_weights(scaled, judged.scores, row_weights)
    if weights is None:
        text = (
            "No criterion rises with the experts' judgement, so the weights it implies are all 0."
        )
        return None, [Note(text, "experts", "warning")]
    if settings.order or is_determined(scaled):
        return weights, []
    text = (
        f"The experts' scores of {count(len(scaled), 'object')} do not pin down {problem.p}"
        " weights. The implied ones are the most even of those that fit best."
    )
    return weights, [Note(text, "experts")]


def _stated_weights(
    table: Table, problem: Problem, settings: Experts
) -> tuple[Floats | None, list[Note]]:
    if not settings.weights:
        return None, []
    idle = [name for name in settings.weights if name not in problem.criteria]
    if strange := [name for name in idle if name not in table.frame and name not in table.names]:
        text = "The experts' weights: " + unknown("criterion", strange[0], problem.criteria)
        raise StudyError(text, settings=["experts.weights"])
    texts = []
    if idle:
        texts.append(
            f"The experts' weight for {listing(idle)} is not used: it is no criterion here."
        )
    if unnamed := [name for name in problem.criteria if name not in settings.weights]:
        texts.append(f"The experts give no weight to {listing(unnamed)}, which is taken as 0.")
    notes = [Note(text, "experts", settings=["experts.weights"]) for text in texts]
    weights = np.array([settings.weights.get(name, 0.0) for name in problem.criteria])
    if not weights.any():
        return None, notes
    weights /= weights.max()  # so that their sum cannot overflow
    return weights / weights.sum(), notes
