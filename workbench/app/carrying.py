"""Which of a study's settings can go along to another table."""

from workbench.core.errors import WorkbenchError
from workbench.core.sections.outcome import Scorecard
from workbench.core.study import Study
from workbench.core.wording import count, listing
from workbench.expressions import columns_in
from workbench.pipeline.criteria import columns_with_a_role
from workbench.pipeline.sources import was_made_for, working_table
from workbench.tables.table import Table


def carried_to(source: Table, study: Study) -> tuple[Study, list[str]] | None:
    """The study less the corrections and exclusions that the table has no place for, and what was dropped.

    None if the study is for another kind of table. A few criteria may be missing: the Criteria page mends those.
    """
    corrections = [each for each in study.input.corrections if was_made_for(source, each)]
    exclude = source.objects_among(study.objects.exclude)
    carried = study.changed(input={"corrections": corrections}, objects={"exclude": exclude})
    if not _has_columns(source, carried):
        return None
    notes = []
    if dropped := len(study.input.corrections) - len(corrections):
        notes.append(f"Dropped {count(dropped, 'correction')}, as those cells now hold something else.")
    if absent := [label for label in study.objects.exclude if label not in exclude]:
        notes.append(f"It has no {listing(absent)} to leave out. Check that they are not there under other names.")
    return carried, notes


def _has_columns(source: Table, study: Study) -> bool:
    card = study.scorecard or Scorecard()
    named = [*card.columns, *(line.column for line in card.points), *(study.outcome.cuts if study.outcome else ())]
    try:
        table = working_table(source, study)
        for expression in study.expressions:
            columns_in(expression, table)
        for column in (*named, *columns_with_a_role(study, table)):
            table.column(column)
    except WorkbenchError:
        return False
    return 2 * sum(each.name in table.frame or each.name in table.names for each in study.criteria) > len(
        study.criteria
    )
