"""The shaping stage: corrections, the reshaping, a joined table, and derived columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.shaped import BETWEEN_KEYS, Repeats, Shaped
from workbench.messages.errors import StudyError, WorkbenchError
from workbench.messages.notes import Note, as_note
from workbench.messages.wording import count, listing
from workbench.pipeline.corrections import corrected, with_corrected_cells
from workbench.pipeline.fit.criteria import settle_criteria
from workbench.pipeline.fit.reading import weighted_criteria
from workbench.pipeline.shape.join import joined
from workbench.pipeline.shape.leniency import separate_panels
from workbench.pipeline.shape.long_criteria import named_columns, with_long_criteria
from workbench.pipeline.shape.placement import Placement, place
from workbench.pipeline.shape.recognition import refuse_if_repeated
from workbench.pipeline.shape.reshaping import Reshaping
from workbench.pipeline.shape.source import NAME_TOPICS, UNNAMED, joined_table
from workbench.pipeline.sources import working_table
from workbench.study.criteria import Criterion
from workbench.study.input import Correction
from workbench.study.study import Study
from workbench.tables.table import Table


def shape(source: Table, study: Study, options: Mapping[str, Any] | None = None) -> Shaped:
    """The table with one row an object. `options` are the keywords that `compare` was given."""
    options = options or {}
    other = joined_table(source, study)
    if study.shape.reshapes and options.get("row_by_row"):
        raise StudyError(
            f"Rows cannot both be ranked on their own and combined by {listing(study.shape.columns)}.",
            settings=["shape.row_by_row"],
        )
    if study.shape.reshapes:
        return _reshaped(source, other, study, options)
    if not study.shape.row_by_row:
        refuse_if_repeated(source, study, {*named_columns(study, options), *source.directions})
    table = source if other is None else joined(source, other, study)
    return Shaped(working_table(table, study), with_corrected_cells(study, table), options)


def _reshaped(
    source: Table, other: Table | None, study: Study, options: Mapping[str, Any]
) -> Shaped:
    placed = place(source, study)
    source, of_rows, of_cells = _with_rows_corrected(source, placed, study)
    long_columns = () if placed.criteria is None else tuple(placed.criteria.texts())
    study, options = with_long_criteria(study, options, source, long_columns)
    filtered = placed.filtered
    shaped = Shaped(
        source, study, options, source, long_columns, None, filtered.keep, filtered.where
    )
    for_cells = study.changed(
        input={"corrections": of_cells}, objects=shaped.unapplied(study.objects)
    )
    counted = np.asarray(~placed.objects.labels.astype("str").isin(study.objects.exclude))
    reshaping = Reshaping(source, placed, study.shape, counted)

    def combined(criteria: Mapping[str, Criterion]) -> tuple[Table, Table, Repeats | None]:
        """The table before and after its cells' corrections and derived columns; its repeats."""
        table, repeats = reshaping.table(criteria)
        notes = [note for note in source.notes if as_note(note).topic not in NAME_TOPICS]
        table = replace(table, notes=(*notes, *filtered.notes, *placed.notes))
        if other is not None:
            table = joined(table, other, study, len(placed.rows) < len(source.frame))
        return table, working_table(table, for_cells), repeats

    # How a column is combined depends on what kind of criterion it is, and the criteria can only
    # be settled on a table that has its columns. So a draft with plain means comes first.
    before, table, repeats = combined({})
    criteria = _criteria_of(table, study, options)
    if any(_needs_its_settings(each, table, study) for each in criteria.values()):
        before, table, repeats = combined(criteria)

    of_cells = list(with_corrected_cells(for_cells, before).input.corrections)
    if repeats is not None and of_cells:
        repeats = _without_corrected_cells(repeats, of_cells)
    notes = [_what_was_done(placed, study), *_doubts(repeats, criteria, counted, study)]
    if study.input.corrections:
        study = study.changed(input={"corrections": [*of_rows, *of_cells]})
    table = replace(table, notes=(*table.notes, *notes))
    return replace(shaped, table=table, study=study, repeats=repeats)


def _with_rows_corrected(
    source: Table, placed: Placement, study: Study
) -> tuple[Table, list[Correction], list[Correction]]:
    """The table with the corrections of single rows; those; and those of the objects' cells."""
    objects = set(placed.objects.labels.astype("str")) if study.input.corrections else set()
    of_cells = [
        each
        for each in study.input.corrections
        if each.object in objects or BETWEEN_KEYS not in each.object
    ]
    of_rows = [each for each in study.input.corrections if each not in of_cells]
    if not of_rows:
        return source, [], of_cells
    table = labelled_rows(source, study)
    if long := study.shape.long:  # a cell is as well named by its criterion as by its column
        of_rows = [
            each if each.column in table.frame else each.changed(column=long[1]) for each in of_rows
        ]
    remembering = with_corrected_cells(study.changed(input={"corrections": of_rows}), table)
    return corrected(table, of_rows), list(remembering.input.corrections), of_cells


def labelled_rows(source: Table, study: Study) -> Table:
    """The table before its reshaping, under the labels by which corrections name its rows."""
    try:
        # A correction of a row that a filter leaves out still has to find it.
        no_filters = {"objects": {"keep": {}, "where": ()}, "shape": {"without_raters": ()}}
        placed = place(source, study.changed(**no_filters))
    except WorkbenchError:
        placed = place(source, study)  # only the filters tell the rows apart
    labels = np.array([f"Row {row + 1}" for row in range(len(source.frame))], dtype=object)
    labels[placed.rows] = placed.row_labels()
    index = pd.Index(labels, dtype="str")
    return replace(source, frame=source.frame.set_axis(index), names=source.names.set_axis(index))


def _criteria_of(table: Table, study: Study, options: Mapping[str, Any]) -> dict[str, Criterion]:
    try:
        settled = settle_criteria(table, study, options)[0]
        counting = weighted_criteria(settled)  # turned round, in a group where less is better
    except WorkbenchError:
        return {}  # the next stage says so, and a table without criteria can still be shown
    return {each.name: each for each in (*settled.criteria, *counting)}


def _needs_its_settings(criterion: Criterion, draft: Table, study: Study) -> bool:
    """Whether the draft's mean may be wrong for this criterion, or hide a bad cell."""
    if study.shape.combine == "worst" or study.shape.correct_leniency:
        return True
    if criterion.is_ordinal or criterion.marks:
        return True
    cells = draft.column(criterion.name)
    return cells.dtype.kind not in "biuf" or bool(np.isinf(cells.to_numpy(float)).any())


def _without_corrected_cells(repeats: Repeats, corrections: list[Correction]) -> Repeats:
    """A cell that was typed anew no longer rests on its repeats."""
    columns = dict(repeats.columns)
    rows = repeats.objects.astype("str").get_indexer([each.object for each in corrections])
    for row, each in zip(rows, corrections, strict=True):
        if (marks := columns.get(each.column)) is not None:
            columns[each.column] = marks.where(marks.rows != row)
    return replace(repeats, columns=columns)


def _what_was_done(placed: Placement, study: Study) -> Note:
    settings = study.shape
    names = [name for name in placed.name_columns if not name.startswith(UNNAMED)]
    text = f"{count(len(placed.rows), 'row')} make {count(len(placed.objects), 'object')}"
    if names:
        text += f", named by {listing(names)}"
    if placed.criteria is not None:
        text += f", with {count(len(placed.criteria), 'column')} from '{settings.long[0]}'"
    text += "."
    if placed.runs:
        text += f" A cell is the {settings.combine} over '{placed.runs[0].column}'"
        text += ", corrected for leniency." if settings.correct_leniency else "."
    return Note(text, "shape")


def _doubts(
    repeats: Repeats | None, criteria: Mapping[str, Criterion], counted: np.ndarray, study: Study
) -> list[Note]:
    if repeats is None:
        return []
    settings, notes = study.shape, []
    repeated = [name for name in criteria if name in repeats.columns]
    counts = repeats.counts[repeated].to_numpy()[counted]
    if not repeats.are_raters and counts.size and (counts < counts.max(axis=0)).any():
        lacking = counts.max(axis=0) - counts
        text = (
            f"Of {int(counts.sum() + lacking.sum()):,} runs, {int(lacking.sum()):,} are missing,"
            f" from {listing(repeats.objects[counted][lacking.any(axis=1)])}. Each cell rests on"
            " the runs that it has, which flatters an object whose bad runs failed."
        )
        notes.append(Note(text, "missing-runs", "warning"))
    derived = [name for name in criteria if name in study.input.derive]
    if derived and (settings.combine == "worst" or settings.correct_leniency):
        text = (
            f"{listing(derived)} is derived from combined cells. In a column that is no criterion,"
            " those are plain means."
        )
        notes.append(Note(text, "shape", "warning"))
    if settings.correct_leniency and repeated:
        notes += _leniency_doubts(repeats, [criteria[name] for name in repeated])
    return notes


def _leniency_doubts(repeats: Repeats, criteria: list[Criterion]) -> list[Note]:
    setting, notes = ["shape.correct_leniency"], []
    levels = [each.name for each in criteria if each.is_ordinal]
    if len(levels) == len(criteria):
        raise StudyError(
            f"Leniency cannot be taken off the levels of {listing(levels)}: they are not numbers.",
            settings=setting,
        )
    if levels:
        text = f"The levels of {listing(levels)} are not corrected for leniency."
        notes.append(Note(text, "leniency", "warning", setting))
    rows, raters, _ = map(
        np.concatenate, zip(*(repeats.of(each.name) for each in criteria), strict=True)
    )
    if len(rows) and (panels := separate_panels(rows, raters)) > 1:
        text = (
            f"The raters form {panels:,} panels with no object in common. A harsh panel cannot be"
            " told from one that got weak objects, so the correction holds only within each."
        )
        notes.append(Note(text, "leniency", "warning", setting))
    return notes
