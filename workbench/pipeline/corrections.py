"""Corrections remember what their cells held, so that they cannot spoil another year's table."""

from collections.abc import Sequence

from workbench.messages.errors import StudyError
from workbench.study.input import Correction
from workbench.study.study import Study
from workbench.tables.table import Table, locate


def corrected(table: Table, corrections: Sequence[Correction]) -> Table:
    remembering = [each for each in corrections if each.was is not None]
    fitting = set(fitting_corrections(table, remembering))
    if misfits := [each for each in remembering if each not in fitting]:
        each = misfits[0]
        raise StudyError(
            f"The study corrects '{each.column}' of '{each.object}' from '{each.was}' to"
            f" '{each.value}', but {table.source} has no such cell. Delete that correction from the"
            " study, or give it anew.",
            settings=["input.corrections"],
        )
    return table.corrected((each.object, each.column, each.value) for each in corrections)


def fitting_corrections(table: Table, corrections: Sequence[Correction]) -> list[Correction]:
    """Those whose cell is there, and holds what it did or the correction already."""
    held = _held(table, corrections)
    return [
        each
        for each in corrections
        if each in held and (each.was is None or held[each] in (each.was, each.value))
    ]


def with_corrected_cells(study: Study, table: Table) -> Study:
    """The study in which each correction says what its cell holds in the table as read."""
    if not (held := _held(table, [each for each in study.input.corrections if each.was is None])):
        return study
    corrections = [
        each.changed(was=held[each]) if each in held else each for each in study.input.corrections
    ]
    return study.changed(input={"corrections": corrections})


def _held(table: Table, corrections: Sequence[Correction]) -> dict[Correction, str]:
    if not corrections:
        return {}
    present = set(table.objects_among(each.object for each in corrections))
    found = [each for each in corrections if each.object in present and each.column in table.frame]
    rows = locate(table.frame.index, [each.object for each in found])
    held: dict[Correction, str] = {}
    for column in {each.column for each in found}:
        places = [at for at, each in enumerate(found) if each.column == column]
        held |= dict(
            zip((found[at] for at in places), table.plain_cells(column, rows[places]), strict=True)
        )
    return held
