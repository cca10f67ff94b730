"""The shaping stage: corrections, the reshaping, a joined table, and derived columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.arrays import Booleans
from workbench.core.shaped import BETWEEN_KEYS, Repeats, Shaped
from workbench.expressions import names_in
from workbench.messages.errors import StudyError, WorkbenchError
from workbench.messages.notes import as_note
from workbench.messages.wording import listing
from workbench.pipeline.corrections import corrected, with_corrected_cells
from workbench.pipeline.derived import with_derived
from workbench.pipeline.fit.criteria import settle_criteria
from workbench.pipeline.fit.reading import weighted_criteria
from workbench.pipeline.shape.join import joined
from workbench.pipeline.shape.keys import joined_texts, key_of
from workbench.pipeline.shape.long_criteria import named_columns, with_long_criteria
from workbench.pipeline.shape.notes import shape_notes
from workbench.pipeline.shape.placement import Placement, place
from workbench.pipeline.shape.recognition import refuse_if_repeated
from workbench.pipeline.shape.reshaping import Reshaping
from workbench.pipeline.shape.source import NAME_TOPICS, joined_table
from workbench.pipeline.sources import working_table
from workbench.study.criteria import Criterion
from workbench.study.input import Correction
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.table import Table


def shape(source: Table, study: Study, options: Mapping[str, Any] | None = None) -> Shaped:
    """The table with one row an object. `options` are the keywords that `compare` was given."""
    options = options or {}
    other = joined_table(source, study)
    if study.shape.reshapes and options.get("row_by_row"):
        raise StudyError(
            f"Rows cannot be both ranked each alone and shaped by {listing(study.shape.columns)}.",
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
    excluded, counted = _excluded(source, placed, study)
    filtered = placed.filtered
    shaped = Shaped(
        table=source,
        study=study,
        options=options,
        unshaped=source,
        long_columns=long_columns,
        applied_keep=filtered.keep,
        applied_where=filtered.where,
        excluded=excluded,
    )
    for_cells = study.changed(
        input={"corrections": of_cells}, objects=shaped.unapplied(study.objects)
    )
    in_formulas = {name for formula in study.expressions for name in names_in(formula)}
    reshaping = Reshaping(source, placed, study.shape, counted, in_formulas)

    def with_facts(table: Table) -> Table:
        notes = [note for note in source.notes if as_note(note).topic not in NAME_TOPICS]
        table = replace(table, notes=(*notes, *filtered.notes, *placed.notes))
        some_are_gone = len(placed.rows) < len(source.frame)
        return table if other is None else joined(table, other, study, some_are_gone)

    # How a column is combined depends on what kind of criterion it is, and the criteria can only
    # be settled on a table that has its columns. So a draft with plain means comes first.
    table, repeats = reshaping.table({})
    has_text = bool({*(long_columns or table.frame)} - {*table.numeric_columns})
    draft = reshaping.samples() if has_text or options.get("order") else table
    criteria = _criteria_of(with_facts(draft), for_cells.objects, study, options)
    own = [each for name, each in criteria.items() if name in table.frame]
    if any(_needs_its_settings(each, table, study) for each in own):
        table, repeats = reshaping.table(criteria)
    table = with_facts(table)

    if study.input.corrections:
        of_cells = list(with_corrected_cells(for_cells, table).input.corrections)
        study = study.changed(input={"corrections": [*of_rows, *of_cells]})
    table = working_table(table, for_cells)
    if repeats is not None and of_cells:
        repeats = _without_corrected_cells(repeats, of_cells)
    notes = shape_notes(placed, repeats, criteria, counted, study)
    table = replace(table, notes=(*table.notes, *notes))
    return replace(shaped, table=table, study=study, repeats=repeats)


def _excluded(source: Table, placed: Placement, study: Study) -> tuple[tuple[str, ...], Booleans]:
    """The labels of the objects that are left out by name, and which objects are not.

    A name stands for its rows in every group or period, and may have been filtered out already.
    """
    wanted = study.objects.exclude
    if not wanted:
        return (), np.ones(len(placed.objects), bool)
    labels = placed.objects.labels.astype("str")
    names = joined_texts([key_of(source, column) for column in placed.name_columns], " ")
    is_out = np.asarray(labels.isin(wanted))
    is_out = is_out | (np.bincount(placed.objects.codes, names.isin(wanted)[placed.rows]) > 0)
    unknown = [name for name in wanted if name not in labels and name not in names]
    return (*labels[is_out], *unknown), ~is_out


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


def _criteria_of(
    draft: Table, filters: Objects, study: Study, options: Mapping[str, Any]
) -> dict[str, Criterion]:
    try:
        table = with_derived(draft, study.input.derive, filters)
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
