"""Taking a study along to a new table: how to read it, and what the old table can tell of it.

Settings name columns and objects, so nearly all of them go along as they are.
"""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from workbench.app.state.applying import AUTOMATIC, Applied, Reader, settings_on
from workbench.app.state.work import Origin, Work
from workbench.messages.wording import listing
from workbench.pipeline.shape.source import plain_names
from workbench.study.mentions import mentions, renamed, without
from workbench.study.study import Study
from workbench.tables.table import Table

_READING_WORDS = {
    "decimal": "decimal mark",
    "name": "column of names",
    "transposed": "objects in columns",
    "missing": "marks for a gap",
    "dates": "order of dates",
    "rows": "your answers on the rows",
    "sheets_as": "sheets stacked under",
    "percent_cells": "percentages as",
    "plain": "no search for further tables",
}
_NUMBERED_NAMESAKE = re.compile(r" \(\d+\)$")


def carried(work: Work, origin: Origin, reader: Reader) -> tuple[Work, list[str]]:
    """The work with `origin` as its main table, and what to tell the user of it."""
    before = settings_on(work, reader)
    # A study that was uploaded ahead of its table says nothing of the table that is open.
    old = None if _is_for_another_table(work.study, before) else before.source
    moved, told = work.with_table("main", origin), list[str]()
    if old is not None and origin.digest != work.main.digest:
        moved = _without_numbered_answers(moved, told)
    moved = _best_read(_without_foreign_decimal(moved, old, reader), reader)
    after = settings_on(moved, reader)
    if work.main.example and not (before.misfits or before.error):
        if _is_for_another_table(work.study, after):
            return Work({"main": origin}, Study(model=work.study.model)), []
        moved = moved.with_study(moved.study.changed(title="", description=""))
    if _shares_no_criterion(work.study, after):
        return _as_another_table(moved, work)

    study = moved.study
    told += _on_reading(work.study, study)
    if old is not None and after.source is not None:
        if not study.shape.reshapes:
            study = _with_rows_followed(study, old, after.source, told)
        study = _with_new_factors(study, old, after.source, told)
    moved = moved.with_study(study)
    after = settings_on(moved, reader)
    if study.criteria and not after.misfits and not after.error:
        same = "The same settings" if study == work.study or work.main.example else "Your settings"
        told.insert(0, f"{same} apply to {origin.name}.")
    return moved, told


def advice_to_join(before: Applied, after: Applied) -> list[str]:
    """For a table of prices uploaded after the table of marks: the same objects, other columns."""
    if before.shaped is None or after.source is None:
        return []
    old, new = before.shaped.table, after.source
    if set(old.frame) & set(new.frame) or not new.layout.name_columns:
        return []
    if 2 * new.frame.index.isin(old.frame.index).sum() <= len(new.frame):
        return []
    return [
        f"It has the objects of {old.source}, with other columns. To use both tables, press Undo"
        " and upload it under Data, as a second table."
    ]


def read_anew(work: Work, before: Applied, reader: Reader) -> tuple[Work, list[str]]:
    """The same file, read another way. On another sheet, row 3 is another object."""
    after, told = settings_on(work, reader), list[str]()
    if before.source is None or after.source is None or work.study.shape.reshapes:
        return work, told
    places = [
        (len(each.frame), each.layout.sheet, each.layout.header_row)
        for each in (before.source, after.source)
    ]
    if places[0] == places[1]:
        return work, told  # the same rows, whose cells may now be read otherwise
    if before.missing("column") or after.missing("column"):
        return work, told  # one of the two readings is wrong, and says nothing of the objects
    return work.with_study(_with_rows_followed(work.study, before.source, after.source, told)), told


def read_alike(work: Work, origin: Origin, reader: Reader) -> Table:
    """Another table, read as it would be if it replaced the work's main one."""
    old = reader.read(work.main, work.study.input)
    alone = Work({"main": origin}, work.study.changed(shape={"join": None}))
    alone = _without_numbered_answers(alone, [])
    settings = _best_read(_without_foreign_decimal(alone, old, reader), reader).study.input
    return reader.read(origin, settings.changed(sheet=origin.sheet or settings.sheet))


def _absent_criteria(study: Study, applied: Applied) -> int:
    return len({each.name for each in study.criteria} - {e.name for e in applied.study.criteria})


def _is_for_another_table(study: Study, applied: Applied) -> bool:
    return 2 * _absent_criteria(study, applied) >= len(study.criteria) > 0


def _shares_no_criterion(study: Study, applied: Applied) -> bool:
    return _absent_criteria(study, applied) == len(study.criteria) > 0


def _as_another_table(moved: Work, work: Work) -> tuple[Work, list[str]]:
    """How the old file was read and joined says nothing of a table about something else."""
    study = moved.study.changed(input=AUTOMATIC, shape={"join": None, "row_by_row": False})
    told = _on_reading(work.study, study)
    if joined := work.tables.get("join"):
        told.append(f"{joined.name} is no longer joined.")
    return moved.with_table("join", None).with_study(study), told


def _given_reading(study: Study) -> dict[str, Any]:
    present = {name: getattr(study.input, name) for name in AUTOMATIC}
    return {name: value for name, value in present.items() if value != AUTOMATIC[name]}


def _read_without(work: Work, *names: str) -> Work:
    return work.with_study(work.study.changed(input={name: AUTOMATIC[name] for name in names}))


def _without_numbered_answers(work: Work, told: list[str]) -> Work:
    """What the user said of row 8 of one file does not hold for row 8 of the next."""
    answers = work.study.input.rows
    if numbered := [key for key in answers if key.isdigit()]:
        told.append(f"What you said of the last file's rows no longer holds: {listing(numbered)}.")
    kept = {key: role for key, role in answers.items() if key not in numbered}
    return work.with_study(work.study.changed(input={"rows": kept}))


def _without_foreign_decimal(work: Work, old: Table | None, reader: Reader) -> Work:
    """For an English CSV after a German one: another separator means another country's marks."""
    if old is None or work.study.input.decimal is None:
        return work
    automatic = _read_without(work, "decimal")
    new = settings_on(automatic, reader).source
    delimiters = {old.layout.delimiter, new and new.layout.delimiter}
    return automatic if len(delimiters - {None}) == 2 else work


def _best_read(work: Work, reader: Reader) -> Work:
    """The file is read as the last one was, unless more settings fit it when read otherwise."""

    def trouble(way: Work) -> tuple[bool, int]:
        applied = settings_on(way, reader)
        return applied.source is None, len(applied.misfits)

    given = _given_reading(work.study)
    if not given or not any(trouble(work)):
        return work
    ways = [work, *(_read_without(work, name) for name in given), _read_without(work, *given)]
    return min(ways, key=trouble)


def _on_reading(before: Study, after: Study) -> list[str]:
    kept: list[str] = []
    dropped: list[str] = []
    for name, value in _given_reading(before).items():
        words = _READING_WORDS.get(name, name.replace("_", " "))
        if value is not True:
            words += (
                f" {listing(value if isinstance(value, tuple | Mapping) else [value]) or 'none'}"
            )
        (kept if name in _given_reading(after) else dropped).append(words)
    told = []
    if kept:
        told.append(f"It is read as before: {', '.join(kept)}.")
    if dropped:
        told.append(f"It is laid out otherwise, and is read without: {', '.join(dropped)}.")
    return told


def _with_rows_followed(study: Study, old: Table, new: Table, told: list[str]) -> Study:
    """An object that is known only by its place, such as row 3, is found again by its values."""
    placed = _known_by_place(old, mentions(study, "object"))
    if placed and study.objects.period:  # there a repeated name is one object
        names = set(plain_names(old, without=[study.objects.period]))
        placed = [label for label in placed if label not in names]
    if not placed:
        return study
    columns = [name for name in (*old.names, *old.frame) if name in (*new.names, *new.frame)]
    old_rows, new_rows = _row_texts(old, columns), _row_texts(new, columns)
    moves = {}
    for label in placed:
        same = list(new_rows.index[new_rows == old_rows[label]]) if columns else []
        if label in same:
            continue
        if len(same) == 1:
            moves[label] = same[0]
            told.append(f"The object '{label}' is now '{same[0]}', and its settings follow it.")
        else:
            study, losses = without(study, "object", label)
            told += [f"'{label}' was known only by its place, and is not found again.", *losses]
    # In two steps, because one object may take the label that another is leaving.
    for label in moves:
        study = renamed(study, "object", label, f"\0{label}")[0]
    for label, target in moves.items():
        study = renamed(study, "object", f"\0{label}", target)[0]
    return study


def _known_by_place(table: Table, labels: list[str]) -> list[str]:
    """Those that are row numbers, or that share their name and are numbered in order."""
    present = table.objects_among(labels)
    if not table.layout.name_columns:
        return present
    seconds = set(table.objects_among(f"{label} (2)" for label in present))
    firsts = set(table.objects_among(_NUMBERED_NAMESAKE.sub("", label) for label in present))
    return [
        label
        for label in present
        if f"{label} (2)" in seconds
        or (_NUMBERED_NAMESAKE.search(label) and _NUMBERED_NAMESAKE.sub("", label) in firsts)
    ]


def _row_texts(table: Table, columns: list[str]) -> pd.Series:
    """Each row's cells as one text, by label. 2 and 2.0 are the same."""
    texts = pd.Series("", table.frame.index.astype("str"), dtype="str")
    for name in columns:
        cells = table.column(name)
        cells = cells.astype(float) if name in table.numeric_columns else cells
        texts += "\0" + cells.astype("str").fillna("").array
    return texts


def _with_new_factors(study: Study, old: Table, new: Table, told: list[str]) -> Study:
    """Whoever edits a Factor or Weight cell in the file means it to count."""
    criteria = []
    for each in study.criteria:
        sign, weight = new.directions.get(each.name), new.weights.get(each.name)
        direction = "max" if (sign or 0) > 0 else "min"
        is_turned = sign not in (None, old.directions.get(each.name))
        if is_turned and each.direction not in (None, direction) and not each.levels:
            each = each.changed(direction=direction)
            more = "more" if direction == "max" else "less"
            told.append(f"Its Factor row now says that {more} of '{each.name}' is better.")
        if weight not in (None, old.weights.get(each.name), each.weight):
            each = each.changed(weight=weight)
            told.append(f"Its Weight row now gives '{each.name}' {weight:g}.")
        criteria.append(each)
    if study.criteria:
        known = {*(each.name for each in criteria), *study.ignore}
        if added := [name for name in new.directions if name not in known]:
            told.append(f"Its Factor row adds {listing(added)} to the criteria.")
    return study.changed(criteria=criteria)
