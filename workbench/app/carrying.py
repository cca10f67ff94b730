"""Which of a study's settings can go along to another table."""

from workbench.expressions import columns_in
from workbench.messages.errors import WorkbenchError
from workbench.messages.wording import count, listing
from workbench.pipeline.corrections import fitting_corrections
from workbench.pipeline.fit.criteria import columns_with_a_role
from workbench.pipeline.sources import working_table
from workbench.study.input import Input
from workbench.study.outcome import Scorecard
from workbench.study.study import Study
from workbench.tables.table import Table


def readings_for(name: str, before: Input) -> list[Input]:
    """Ways to read a new file, the likeliest first.

    Only the same file is likely to have the same sheet and marks.
    """
    same = before.changed(path=name, example=None)
    own = same.changed(sheet=None, header_row=None, decimal=None)
    plain = own.changed(name=None, transposed=False)
    return [same, own, plain] if before.path == name else [own, plain, same.changed(decimal=None)]


def carried_to(source: Table, study: Study) -> tuple[Study, list[str]] | None:
    """The study less the corrections and exclusions that the table has no place for, and what was
    dropped.

    None if the study is for another kind of table. A few criteria may be missing: the Criteria page
    mends those.
    """
    corrections = fitting_corrections(source, study.input.corrections)
    exclude = source.objects_among(study.objects.exclude)
    carried = study.changed(input={"corrections": corrections}, objects={"exclude": exclude})
    if not _has_columns(source, carried):
        return None
    notes = []
    if dropped := len(study.input.corrections) - len(corrections):
        notes.append(
            f"Dropped {count(dropped, 'correction')}, of cells that it lacks or that now hold"
            " something else."
        )
    if absent := [label for label in study.objects.exclude if label not in exclude]:
        notes.append(
            f"It has no {listing(absent)} to leave out. Check that they are not there under other"
            " names."
        )
    return carried, notes


def _has_columns(source: Table, study: Study) -> bool:
    card = study.scorecard or Scorecard()
    named = [
        *card.columns,
        *(line.column for line in card.points),
        *(study.outcome.cuts if study.outcome else ()),
    ]
    try:
        table = working_table(source, study)
        for expression in study.expressions:
            columns_in(expression, table)
        for column in (*named, *columns_with_a_role(study, table)):
            table.column(column)
    except WorkbenchError:
        return False
    missing = [
        each
        for each in study.criteria
        if each.name not in table.frame and each.name not in table.names
    ]
    return not missing or 2 * len(missing) < len(study.criteria)
