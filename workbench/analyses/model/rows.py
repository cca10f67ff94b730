"""The rows of a table that a saved model is to score."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from workbench.analyses.model.saved import SavedModel
from workbench.analyses.trends.earlier import objects_in
from workbench.analyses.trends.movement import table_title
from workbench.arrays import Integers
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note, as_note
from workbench.pipeline.select import group_named, select
from workbench.pipeline.shape.source import NAME_TOPICS, load_source, plain_names
from workbench.pipeline.shape.stage import shape
from workbench.pipeline.sources import Data, name_source
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class Rows:
    """A table made ready for a model. Of several periods, `shown` is one and `every` is all."""

    table: Table
    shown: Integers
    every: Integers
    title: str
    split_by: str | None
    notes: list[str]


def rows_to_score(
    model: SavedModel,
    data: Data,
    study: Study,
    join: Data = None,
    only: str | None = None,
    foreign: bool = False,
) -> Rows:
    """The model says how rows become objects, and the study how to read and which rows to take.

    A `foreign` table is not the study's own: it takes no corrections, and only filters that fit.
    """
    recipe = model.recipe()
    reading = study.input.changed(derive=recipe.input.derive)
    shaping: dict[str, Any] = {"join": study.shape.join}
    if foreign:
        reading = reading.changed(corrections=())
    elif recipe.shape.rater:
        shaping["without_raters"] = study.shape.without_raters
    recipe = recipe.changed(input=reading, shape=shaping)
    source, recipe = load_source(data, name_source(data, recipe), join)
    source = model.as_fitted(source)
    chosen = _fitting(study.objects, source) if foreign else study.objects
    recipe = recipe.changed(objects=_merged(model.rules_for(source), chosen, only or chosen.only))
    shaped = shape(source, recipe)
    objects = shaped.unapplied(recipe.objects)
    table = model.ready(shaped.table, objects)

    selection = select(table, objects)
    shown, only, notes = selection.kept, objects.only, [*table.notes, *selection.notes]
    if objects.period and selection.groups:
        notes = [note for note in notes if as_note(note).topic not in NAME_TOPICS]
        if only is None:
            only = list(selection.groups)[-1]
            text = f"Of the periods in '{objects.period}', the latest is scored: {only}."
            notes.append(Note(text, "periods", settings=["objects.only"]))
        only = group_named(selection, objects.period, only)
        shown = selection.groups[only].kept
        table = _with_plain_names(table, shown, objects.period)
    title = table_title(table, only)
    return Rows(table, shown, selection.kept, title, objects.period or objects.by, notes)


def _with_plain_names(table: Table, shown: Integers, period: str) -> Table:
    """The `shown` rows are called "Kuwait", and the others "Kuwait 1952"."""
    names = plain_names(table, [period]).to_numpy(object)
    labels = (
        names + " " + pd.Series(table.categories(period)).astype("str").fillna("").to_numpy(object)
    )
    labels[shown] = names[shown]
    index = pd.Index(labels, dtype="str")
    if index.has_duplicates:
        return table
    named = table.names.set_axis(index) if len(table.names) else table.names
    return replace(table, frame=table.frame.set_axis(index), names=named)


def _merged(rules: Objects, chosen: Objects, only: str | None) -> Objects:
    changes: dict[str, Any] = {"keep": chosen.keep, "exclude": chosen.exclude, "only": only}
    if chosen.by and not rules.period:
        changes["by"] = chosen.by
    elif not rules.period:
        changes["period"] = chosen.period
    if only and not (rules.period or chosen.by or chosen.period):
        raise StudyError(
            f"There are no periods to choose '{only}' from. Keep the rows with that value instead.",
            settings=["objects.keep"],
        )
    return rules.changed(**changes)


def _fitting(objects: Objects, table: Table) -> Objects:
    """The filters that name what this table has. Its latest period counts, not the study's."""
    columns = {*table.names, *table.frame}

    def present(column: str | None, values: tuple[str, ...]) -> list[str]:
        if column is None or column not in columns:
            return []
        return [value for value in values if table.matches(column, [value]).any()]

    keep = {column: present(column, values) for column, values in objects.keep.items()}
    in_group = objects.only and present(objects.by, (objects.only,))
    return Objects(
        keep={column: values for column, values in keep.items() if values},
        exclude=objects_in(table, objects.exclude, objects.period),
        by=objects.by if in_group else None,
        only=objects.only if in_group else None,
        period=objects.period if objects.period in columns else None,
    )
