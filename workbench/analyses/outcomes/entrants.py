"""The rankings that are set against an outcome."""

from typing import NamedTuple

import numpy as np

from workbench.analyses.outcomes.outcome import outcome_of, sources_of
from workbench.analyses.scorecard.fitted import FittedScorecard
from workbench.analyses.scorecard.look_alikes import seeming_codes
from workbench.analyses.scorecard.predictors import codes_in_words
from workbench.analyses.scorecard.ranking import (
    SCORECARD,
    Card,
    ScorecardDetails,
    ranking_by_card,
    scorecard_of,
)
from workbench.analyses.scorecard.scope import Scope
from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison
from workbench.core.ranking import Ranking
from workbench.messages.notes import Note, as_note
from workbench.messages.wording import listing
from workbench.pipeline.references import reference_rankings
from workbench.study.study import Study
from workbench.tables.table import Table

IN_SAMPLE = f"{SCORECARD} (in-sample)"


class Entrant(NamedTuple):
    """A ranking to judge. `standing` ties exactly where it does; both are NaN for the unscored."""

    name: str
    scores: Floats
    standing: Floats

    @classmethod
    def of(cls, name: str, ranking: Ranking) -> "Entrant":
        return cls(name, ranking.scores, -ranking.midranks)


def entrants_of_comparison(
    result: Comparison, outcome: str
) -> tuple[dict[str, Entrant], list[Note]]:
    """Every ranking of the ranked objects, by key, and notes."""
    entrants = {
        key: Entrant.of(result.name_of(key), each)
        for key, each in result.rankings_and_consensus.items()
    }
    details = result.details.get(SCORECARD)
    card = details.card if isinstance(details, ScorecardDetails) else None
    notes = _drop_circular(entrants, card, outcome, result.settled, result.table)
    if card and SCORECARD in entrants:
        notes += _judge_card_fairly(entrants, card, result.rows)
    return entrants, notes


def entrants_of_scope(scope: Scope, outcome: str) -> tuple[dict[str, Entrant], list[Note]]:
    """The outside rankings and the scorecard of the admitted objects, by key, and notes."""
    table, study, rows = scope.table, scope.settled, scope.selection.admitted
    rankings = [ranking for ranking, _ in reference_rankings(table, rows, study)]
    card = scorecard_of(table, study, rows) if study.scorecard else None
    if card:
        rankings.append(ranking_by_card(card, rows))
    entrants = {each.key: Entrant.of(each.title, each) for each in rankings}
    notes = _drop_circular(entrants, card, outcome, study, table)
    if card and SCORECARD in entrants:
        notes += [*map(as_note, card.notes), *_judge_card_fairly(entrants, card, rows)]
    return entrants, list(dict.fromkeys(notes))


def entrants_of_card(card: FittedScorecard) -> tuple[dict[str, Entrant], list[Note]]:
    """A card on the objects that it was fitted to, and notes."""
    ranking = ranking_by_card(card, card.cases.rows)
    entrants = {SCORECARD: Entrant.of(ranking.title, ranking)}
    return entrants, _judge_card_fairly(entrants, card, card.cases.rows)


def without_codes(
    entrants: dict[str, Entrant], study: Study, table: Table, rows: Integers
) -> list[Note]:
    """An outside score does not score an object for which it has a special code."""
    special = outcome_of(study).special
    notes = []
    for name in study.references:
        if (key := f"ref:{name}") not in entrants:
            continue
        values, entrant = table.numbers(name, rows), entrants[key]
        coded = np.isin(values, special.get(name, ()))
        entrants[key] = entrant._replace(
            scores=np.where(coded, np.nan, entrant.scores),
            standing=np.where(coded, np.nan, entrant.standing),
        )
        if name not in special and (codes := seeming_codes(values)):
            text = (
                f"Are these special codes: {codes_in_words({name: codes})}? Name the codes, or say"
                " that there are none. Until then they are judged as scores."
            )
            notes.append(Note(text, "special codes", "warning", ["outcome.special"]))
    return notes


def _drop_circular(
    entrants: dict[str, Entrant], card: Card | None, outcome: str, study: Study, table: Table
) -> list[Note]:
    """Take out the rankings that are built on the outcome itself."""
    columns = {f"ref:{name}": [name] for name in study.references}
    if study.experts and study.experts.column and "expert" in entrants:
        columns["expert"] = [study.experts.column]
    if isinstance(card, FittedScorecard):
        columns[SCORECARD] = list(card.sample.cells)
    elif card:
        columns[SCORECARD] = card.model.columns
    circular = [key for key, names in columns.items() if outcome in sources_of(names, study, table)]
    if not circular:
        return []
    names = [entrants.pop(key).name for key in circular]
    text = f"Left out for being built on the outcome '{outcome}' itself: {listing(names)}."
    return [Note(text, "outcome")]


def _judge_card_fairly(entrants: dict[str, Entrant], card: Card, rows: Integers) -> list[Note]:
    """A fitted card has seen the outcome, so it enters with its cross-validated scores."""
    as_it_stands = entrants.pop(SCORECARD)
    name = as_it_stands.name
    if not isinstance(card, FittedScorecard):
        entrants[SCORECARD] = as_it_stands._replace(name=f"{name} (as typed)")
        text = "The scorecard is judged as typed: too well, if it was fitted to these rows."
        return [Note(text, "scorecard")]
    entrants[IN_SAMPLE] = as_it_stands._replace(name=f"{name} (in-sample)")
    if card.folds:
        scores = card.held_out_scores(rows)
        entrants[SCORECARD] = Entrant(f"{name} (cross-validated)", scores, scores)
    # A possible leak, or an open question about codes, bears on the card's figure.
    return [note for note in map(as_note, card.notes) if note.level == "warning"]
