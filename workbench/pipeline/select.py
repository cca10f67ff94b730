"""Which rows take part: filters take rows out of the results, requirements leave them unranked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.arrays import Integers
from workbench.core.selection import Selection
from workbench.expressions import evaluate
from workbench.messages.errors import StudyError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.period_order import periods_of
from workbench.study.objects import Objects
from workbench.tables.table import Table, locate

_NO_ROWS = np.array([], dtype=np.int64)
_NO_REASONS = np.array([], dtype=object)


def select(table: Table, settings: Objects) -> Selection:
    """The rows that take part, split into their groups or periods.

    Requirements are judged before the split, so that they can look at the rows of other groups.
    A period is never chosen here: all periods are needed for their shared scale.
    """
    kept, notes = kept_rows(table, settings)
    selection = _admitting(Selection(kept, _NO_ROWS, _NO_REASONS, notes), table, settings)
    column = settings.by or settings.period
    if column is None:
        return selection
    categories = table.categories(column) if settings.by else periods_of(table, column)
    selection = _split(selection, table, column, categories)
    if settings.by and settings.only is not None:
        name = group_named(selection, column, settings.only)
        return replace(selection.groups[name], notes=selection.notes)
    return selection


def group_named(selection: Selection, column: str, name: str) -> str:
    """A group's name as the table spells it."""
    for each in selection.groups:
        if each.casefold() == name.strip().casefold():
            return each
    raise StudyError(
        f"Column '{column}': " + unknown("value", name, selection.groups), settings=["objects.only"]
    )


def kept_rows(table: Table, settings: Objects) -> tuple[Integers, list[str]]:
    """The rows that no filter takes out, and notes."""
    labels = table.frame.index
    notes: list[str] = []
    kept = np.ones(len(labels), dtype=bool)
    for column, values in settings.keep.items():
        matching = _matching(table, column, values)
        left_out = count(int((kept & ~matching).sum()), "object")
        text = (
            f"Kept only the objects whose '{column}' is one of {listing(values)}, "
            f"leaving out {left_out}."
        )
        notes.append(Note(text, "filters"))
        kept &= matching
    if settings.exclude:
        kept[_rows_named(table, settings)] = False
        notes.append(Note(f"Left out by name: {listing(settings.exclude, most=12)}.", "filters"))
        names = labels.astype("str").str.replace(r" \(\d+\)$", "", regex=True)
        if len(namesakes := labels[kept & names.isin(settings.exclude)]):
            text = f"Objects with the same name are kept apart, so {listing(namesakes)} stayed in."
            notes.append(Note(text, "filters", "warning", ["objects.exclude"]))
    return np.flatnonzero(kept), notes


def _rows_named(table: Table, settings: Objects) -> Integers:
    """The rows to leave out. Over periods, an object's name stands for all its rows."""
    wanted = [name for name in settings.exclude if name not in table.set_aside]
    if not settings.period:
        return locate(table.frame.index, wanted)
    from workbench.pipeline.shape.source import plain_names

    names = plain_names(table, without=[settings.period])
    known = set(names)
    others = [name for name in wanted if name not in known]
    single_rows = locate(table.frame.index, labels_of_dated(table, settings.period, others))
    return np.concatenate([np.flatnonzero(names.isin(wanted)), single_rows])


def labels_of_dated(table: Table, period: str, names: Sequence[str]) -> list[str]:
    """`names`, with one such as "Kuwait 1952", which notes use, as its row's label in the table."""
    labels = table.frame.index.astype("str")
    if pd.Index(names).isin(labels).all():
        return list(names)
    from workbench.pipeline.shape.source import plain_names

    periods = pd.Series(table.categories(period)).astype("str")
    dated = plain_names(table, without=[period]) + " " + periods
    alone = ~dated.duplicated(keep=False) & ~dated.isin(labels)
    label_of = dict(zip(dated[alone], labels[alone], strict=True))
    return [label_of.get(name, name) for name in names]


def _matching(table: Table, column: str, values: tuple[str, ...]) -> np.ndarray:
    for value in values:
        if not table.matches(column, [value]).any():
            known = table.categories(column).categories
            raise StudyError(
                f"Column '{column}': " + unknown("value", value, known), settings=["objects.keep"]
            )
    return table.matches(column, values)


def _admitting(selection: Selection, table: Table, settings: Objects) -> Selection:
    for requirement in settings.where:
        selection = _requiring(selection, table, requirement)
    return selection


def _requiring(selection: Selection, table: Table, requirement: str) -> Selection:
    met = evaluate(requirement, table, selection.kept)
    failing = ~(met > 0)
    if not failing.any():
        return selection
    wordings = [f"it does not meet {requirement}", f"a gap leaves {requirement} unknown"]
    reasons = np.array(wordings, dtype=object)[np.isnan(met[failing]).astype(int)]
    text = f"The requirement {requirement} leaves {count(len(reasons), 'object')} unranked."
    selection = selection.refusing(selection.kept[failing], reasons)
    return replace(selection, notes=[*selection.notes, Note(text, "requirements")])


def _split(
    selection: Selection, table: Table, column: str, categories: pd.Categorical
) -> Selection:
    codes = categories.codes
    if len(homeless := selection.kept[codes[selection.kept] < 0]):
        labels = table.frame.index[homeless]
        text = (
            f"Gaps in '{column}' leave {count(len(labels), 'object')} unranked: {listing(labels)}."
        )
        selection = selection.refusing(homeless, f"no value for '{column}'")
        selection = replace(selection, notes=[*selection.notes, Note(text, "gaps", "warning")])
    kept = _places_by_code(codes[selection.kept])
    failing = _places_by_code(codes[selection.failing])
    groups = {}
    for code, name in enumerate(categories.categories):
        if code in kept:
            refused = failing.get(code, _NO_ROWS)
            groups[name] = Selection(
                selection.kept[kept[code]], selection.failing[refused], selection.reasons[refused]
            )
    return replace(selection, groups=groups)


def _places_by_code(codes: np.ndarray) -> dict[int, Integers]:
    return dict(pd.Series(codes).groupby(codes).indices)


def failed_requirements(
    table: Table, rows: Integers, settings: Objects
) -> tuple[pd.Series, list[str]]:
    """For a saved model's own requirements: the reason for each of `rows` that fails, and notes."""
    selection = _admitting(Selection(rows, _NO_ROWS, _NO_REASONS), table, settings)
    return selection.refused, list(selection.notes)
