"""The study's scorecard, typed or fitted, and its ranking beside the methods."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.outcomes.outcome import OneSidedOutcome
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.analyses.scorecard.cases import gather_cases
from workbench.analyses.scorecard.fitted import FittedScorecard, fitted_scorecard
from workbench.analyses.scorecard.typed import TypedScorecard, typed_scorecard
from workbench.arrays import Integers
from workbench.core.details import Details, detail
from workbench.core.problem import Problem
from workbench.core.ranking import Ranking
from workbench.messages.notes import Note
from workbench.study.study import Study
from workbench.tables.table import Table

SCORECARD = "scorecard"
Card = FittedScorecard | TypedScorecard


@dataclass(frozen=True, eq=False)
class ScorecardDetails(Details):
    card: Card
    points: pd.DataFrame = detail("table", "Table of points")  # noqa: RUF009

    @property
    def model(self) -> ScorecardModel:
        return self.card.model

    @property
    def fitted(self) -> FittedScorecard | None:
        return self.card if isinstance(self.card, FittedScorecard) else None


def scorecard_of(table: Table, study: Study, admitted: Integers) -> Card:
    """The study's typed points if it has any, and else a card fitted to the `admitted` rows."""
    if study.scorecard and study.scorecard.points:
        return typed_scorecard(table, study, admitted)
    return fitted_scorecard(gather_cases(table, study, admitted))


def scorecard_ranking(
    table: Table, rows: Integers, problem: Problem, study: Study, admitted: Integers
) -> tuple[Ranking, list[str]]:
    """The card's own points rank `rows`. It learns from every admitted row, ranked or not."""
    try:
        card = scorecard_of(table, study, admitted)
    except OneSidedOutcome as error:  # as in one group of many: the methods still rank it
        unscored = Ranking.of(SCORECARD, "scorecard", "Scorecard", np.full(problem.n, np.nan))
        text = f"No scorecard was fitted. {error.text}"
        return unscored, [Note(text, "scorecard", "warning", error.settings)]
    return ranking_by_card(card, rows), list(card.notes)


def ranking_by_card(card: Card, rows: Integers) -> Ranking:
    details = ScorecardDetails(card, card.model.points_table())
    scores = card.model.score(card.table, rows).scores
    return Ranking.of(SCORECARD, "scorecard", "Scorecard", scores, details)
