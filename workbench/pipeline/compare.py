"""The one way from a table and its settings to a Comparison."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from workbench.core.comparison import Comparison
from workbench.core.provenance import changed_data_notes
from workbench.core.registry import plugin_failures
from workbench.core.selection import Selection
from workbench.core.shaped import Shaped
from workbench.expressions import doubts
from workbench.messages.notes import Note, as_note
from workbench.pipeline.column_names import with_columns_found
from workbench.pipeline.contests import Outside, Run, rank_selection
from workbench.pipeline.fit.criteria import settle_criteria
from workbench.pipeline.methods import settle_methods, with_passed_over
from workbench.pipeline.periods import rank_periods
from workbench.pipeline.rank import Cache
from workbench.pipeline.select import labels_of_dated, select
from workbench.pipeline.shape.source import NAME_TOPICS, load_source
from workbench.pipeline.shape.stage import shape
from workbench.pipeline.sources import Data, name_source
from workbench.pipeline.voters import settle_voters
from workbench.study.file import load_study
from workbench.study.mentions import mentions
from workbench.study.options import Options, given_options, with_options
from workbench.study.study import Study
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class SetUp:
    """All that is decided before anything is fitted or ranked."""

    run: Run
    selection: Selection
    passed_over: dict[str, str]
    notes: list[str]


def compare(
    data: Data = None,
    *,
    study: Study | str | Path | None = None,
    cache: Cache = None,
    outside: Outside = (),
    **options: Unpack[Options],
) -> Comparison:
    """`workbench.compare`, with the rankings that analyses add given as `outside`."""
    ready = set_up(data, study, options)
    run = replace(ready.run, cache=cache, outside=outside)
    table = run.shaped.table
    formulas = [each for each in run.study.expressions if each not in run.shaped.applied_where]
    # Before the ranking, since a sure slip in a formula is refused.
    doubtful = [note for text in formulas for note in doubts(text, table)]
    rank = rank_periods if run.study.objects.period else rank_selection
    result = rank(run, ready.selection)
    broken = plugin_failures()
    notes = [
        *changed_data_notes(run.study.provenance, run.source),
        *(note for note in table.notes if not _outdated(note, run.study)),
        *doubtful,
        *ready.notes,
        *(Note(text, "plugins", "warning") for text in broken.values()),
        *result.notes,
    ]
    return replace(
        result,
        settled=_with_voters_named(result),
        notes=[as_note(each) for each in notes],
        skipped=ready.passed_over | broken | result.skipped,
        failed=broken | result.failed,
    )


def set_up(data: Data, study: Study | str | Path | None, options: Mapping[str, Any]) -> SetUp:
    """The stages up to the selection. They take no time to speak of, and run no method."""
    source, shaped = read_and_shape(data, study, options)
    settled, criteria_notes = settle_criteria(shaped.table, shaped.study, shaped.options)
    settled, passed_over, method_notes = settle_methods(settled, shaped.options)
    settled, voter_notes = settle_voters(settled, shaped.options)
    selection = select(shaped.table, shaped.unapplied(settled.objects))
    run = Run(source, shaped, settled, with_passed_over(settled, passed_over))
    return SetUp(
        run,
        selection,
        passed_over,
        [*criteria_notes, *selection.notes, *method_notes, *voter_notes],
    )


def read_and_shape(
    data: Data, study: Study | str | Path | None, options: Mapping[str, Any]
) -> tuple[Table, Shaped]:
    """The table as read, and with one row an object. This much needs no criteria."""
    given = given_options(options)
    join = given.pop("join", None)
    if isinstance(study, str | Path):
        study = load_study(study)
    source, study = load_source(data, with_options(name_source(data, study), given), join)
    if not (study.shape.long or study.shape.join or join is not None):
        study = _with_dated_corrections(with_columns_found(study, source), source)
        return source, shape(source, study, given)
    # Most columns of a long or joined table are known only after the shaping.
    shaped = shape(source, with_columns_found(study, source, study.shape.columns), given)
    known = {*source.frame, *source.names}
    others = [name for name in mentions(shaped.study, "column") if name not in known]
    return source, replace(shaped, study=with_columns_found(shaped.study, shaped.table, others))


def _with_dated_corrections(study: Study, source: Table) -> Study:
    """Over periods, a correction may name its row by object and period."""
    period, corrections = study.objects.period, study.input.corrections
    if not period or not corrections or study.shape.reshapes or period in study.input.derive:
        return study
    labels = labels_of_dated(source, period, [each.object for each in corrections])
    named = [each.changed(object=label) for each, label in zip(corrections, labels, strict=True)]
    return study.changed(input={"corrections": named})


def _outdated(note: str, study: Study) -> bool:
    """Over periods, an object keeps its name, however the reader told its rows apart."""
    return bool(study.objects.period) and as_note(note).topic in NAME_TOPICS


def _with_voters_named(result: Comparison) -> Study:
    """Finish the migration of a format 1 study: only the table can tell which voters it had."""
    study = result.settled
    if not study.consensus.format_1_votes:
        return study
    for contest in result.contests:
        voting = [each for each in contest.rankings.values() if each.votes]
        differs = [each.key for each in voting] != result.voters
        if differs or any(each.ties_all for each in voting):  # named, it would have no vote
            return study
    return study.changed(consensus={"voters": result.voters, "format_1_votes": False})
