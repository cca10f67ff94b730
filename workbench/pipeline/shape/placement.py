"""Where each row belongs: which object, which criterion, and which run or rater."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from workbench.arrays import Integers
from workbench.core.shaped import BETWEEN_KEYS
from workbench.messages.errors import NothingToRank, StudyError, TableError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.shape.filters import Filtered, filter_rows, has
from workbench.pipeline.shape.keys import (
    Key,
    combinations,
    distinct,
    joined_texts,
    key_of,
    one_row_of_each,
)
from workbench.pipeline.shape.source import UNNAMED
from workbench.study.study import Study
from workbench.tables.columns import threaded
from workbench.tables.limits import MAX_COLUMNS
from workbench.tables.names import made_unique
from workbench.tables.table import Table

MOST_CELLS = 100_000_000
NEARLY_ALL = 0.95  # of the rows: keys that tell these apart are right, and the rest are slips
_RUN_SETTINGS = ["shape.repeat", "shape.rater", "input.name", "objects.keep"]


@dataclass(frozen=True, eq=False)
class Placement:
    """The rows that take part, sorted by criterion, object, rater and repeat.

    rows      their positions in the table; `objects`, `criteria` and `runs` have a code for each
    runs      the raters, then the repeats, as far as the table has them
    names     by object: the columns that name it
    splits    by object: its group or period, unless that is among the names
    """

    rows: Integers
    objects: Key
    criteria: Key | None
    runs: list[Key]
    names: pd.DataFrame
    splits: pd.DataFrame
    name_columns: list[str]
    filtered: Filtered
    notes: list[Note]

    def row_labels(self, part: slice | np.ndarray = slice(None)) -> pd.Index:
        """Labels such as 'Bid A / Eval 2', by which errors and corrections name the rows."""
        keys = [key for key in (self.objects, self.criteria, *self.runs) if key is not None]
        chosen = np.arange(len(self.rows))[part]
        return joined_texts([key.take(chosen) for key in keys], BETWEEN_KEYS)


def place(table: Table, study: Study) -> Placement:
    shape, objects = study.shape, study.objects
    splitting = [name for name in (objects.by, objects.period) if name and has(table, name)]
    _check_columns(table, study, splitting)
    inner = [name for name in shape.columns if name not in shape.long[1:]]
    taken = {*shape.columns, *splitting}
    chosen = [name for name in study.input.name or () if name not in taken]
    naming = chosen or [name for name in table.names if name not in taken]
    columns = [*naming, *inner, *splitting]
    found = dict(zip(columns, threaded(partial(key_of, table), columns), strict=True))
    names, within, splits = ([found[name] for name in part] for part in (naming, inner, splitting))
    if not chosen:
        names = _name_keys(table, taken, names, within, splits)
    filtered = filter_rows(table, study, [*names, *splits])
    rows = _without_blank_rows(table, study, filtered.rows, [*names, *within])
    keys = [*names, *splits, *within]
    if len(rows) < len(table.frame):
        keys = [key.take(rows).used() for key in keys]

    # The criterion goes first, so that each criterion's rows come to stand together.
    about_objects = len(names) + len(splits)
    if shape.long:
        keys.insert(0, keys.pop(about_objects))
    keys, order, notes = _sorted_rows(keys, table, rows)
    criteria = keys.pop(0) if shape.long else None
    names, splits = keys[: len(names)], keys[len(names) : about_objects]
    object_key, named, split = _objects(names, splits, table, rows)
    _check_size(object_key, criteria)
    placing = [object_key, *keys[about_objects:], *([] if criteria is None else [criteria])]
    object_key, *runs = threaded(lambda key: key.take(order), placing)
    return Placement(
        rows=order if len(rows) == len(table.frame) else rows[order],
        objects=object_key,
        criteria=runs.pop() if shape.long else None,
        runs=runs,
        names=named,
        splits=split,
        name_columns=[key.column for key in names],
        filtered=filtered,
        notes=notes,
    )


def _check_columns(table: Table, study: Study, splitting: list[str]) -> None:
    kinds = [table.column(name).dtype.kind for name in study.shape.columns]  # raises if one lacks
    if both := [name for name in splitting if name in study.shape.columns]:
        raise StudyError(
            f"The column '{both[0]}' cannot both shape the table and split its objects.",
            settings=["objects.by" if both[0] == study.objects.by else "objects.period"],
        )
    if study.shape.long and kinds[0] == "f" and kinds[1] == "O":
        numbers, words = study.shape.long
        raise StudyError(
            f"'{numbers}' holds numbers and '{words}' words. The column that names the criterion"
            " comes first, and then the one with its value.",
            settings=["shape.long"],
        )


def _name_keys(
    table: Table, taken: set[str], found: list[Key], within: list[Key], splits: list[Key]
) -> list[Key]:
    """The names that the reader `found` if they will do, or else the likeliest column."""
    is_row_number = any(
        key.column.startswith(UNNAMED) and key.labels.dtype.kind in "iu" for key in found
    )
    # A column of row numbers or review numbers is unique, and so looked like the names.
    never_repeat = found and all(len(key) == len(table.frame) for key in found[:1])
    several_rows_each = any(len(key) > 1 for key in within)
    if found and not is_row_number and not (never_repeat and several_rows_each):
        return found

    others = [name for name in table.frame if name not in taken]
    whole = [name for name in others if table.frame[name].dtype.kind in "iu"]
    texts = [name for name in others if name not in table.numeric_columns]
    # Numbers name the objects only in the first column, as in "proposal, reviewer, mark".
    numbers = [name for name in others[:1] if name in whole and (not found or never_repeat)]
    in_order = [name for name in others if name in texts or name in numbers]
    candidates = [key_of(table, name) for name in in_order[:20]]
    if several_rows_each:
        candidates = [key for key in candidates if len(key) < len(table.frame)]
    if not candidates and found and not (is_row_number and never_repeat):
        return found
    if not candidates:
        raise StudyError(
            f"{table.source} has no column that names the objects. Choose one.",
            settings=["input.name"],
        )
    for key in candidates:
        if distinct([key, *splits, *within]) >= NEARLY_ALL * len(table.frame):
            return [key]
    return candidates[:1]


def _without_blank_rows(table: Table, study: Study, rows: Integers, keys: list[Key]) -> Integers:
    """A row with a blank key is left out if it holds no value either, and otherwise refused."""
    for key in keys:
        if key.codes.min(initial=0) >= 0:
            continue
        blank = rows[key.codes[rows] < 0]
        holding = list(study.shape.long[1:]) or table.numeric_columns
        holding = [name for name in holding if name in table.frame and name != key.column]
        filled = blank[table.frame[holding].iloc[blank].notna().any(axis=1).to_numpy()]
        if len(filled):
            raise TableError(
                f"{table.source}: '{key.column}' is empty in {_data_rows(filled)}. Fill it in on"
                " every row, as rows are matched by name and never by position."
            )
        rows = rows[key.codes[rows] >= 0]
    if not len(rows):
        raise NothingToRank(f"The filters leave no row of {table.source}.")
    return rows


def _sorted_rows(
    keys: list[Key], table: Table, rows: Integers
) -> tuple[list[Key], Integers, list[Note]]:
    """The keys with their spellings merged, the rows' order by them, and notes.

    'Bid a' is a slip for 'Bid A', unless both have a row for the same cell: then case matters, as
    in the formulas of molecules.
    """
    notes, keys = [], list(keys)
    for at, key in enumerate(keys):
        merged, pairs = key.with_spellings_merged()
        if not pairs:
            continue
        if distinct([*keys[:at], merged, *keys[at + 1 :]]) == distinct(keys):
            keys[at] = merged
            said = listing([f"'{other}' as '{usual}'" for other, usual in pairs], quote=False)
            text = f"In '{key.column}', read {said}: they differ only in case or spacing."
        else:
            said = listing([f"'{other}' from '{usual}'" for other, usual in pairs], quote=False)
            text = f"In '{key.column}', kept apart {said}, as both have rows for the same cells."
        notes.append(Note(text, "spellings", "warning"))
    order = one_row_of_each(keys)
    if len(order) < len(rows):
        raise _two_rows_for_one_cell(keys, table, rows)
    return keys, order, notes


def _two_rows_for_one_cell(keys: list[Key], table: Table, rows: Integers) -> StudyError:
    codes, bound = combinations(keys)
    crowded = np.flatnonzero(np.bincount(codes, minlength=bound) > 1)
    alike = np.flatnonzero(codes == crowded[0])
    cell = [f"{key.column} '{key.take(alike[:1]).row_texts()[0]}'" for key in keys]
    text = f"{table.source}: {_data_rows(rows[alike])} are for the same cell, {', '.join(cell)}."
    if len(crowded) > 1:
        text += f" The same holds for {count(len(crowded) - 1, 'other cell')}."
    used = {key.column for key in keys}
    others = table.frame.iloc[rows[alike]]
    differing = [name for name in others if name not in used and others[name].nunique() > 1]
    if differing:
        text += (
            f" They differ in {listing(differing)}. Say which column tells the runs or the raters"
            " apart, or keep one of its values."
        )
    else:
        text += " Delete the copies."
    return StudyError(text, settings=_RUN_SETTINGS if differing else ())


def _data_rows(rows: Integers) -> str:
    numbers = listing([f"{row + 1}" for row in rows[:1000]], quote=False)
    return f"data {'row' if len(rows) == 1 else 'rows'} {numbers}"


def _objects(
    names: list[Key], splits: list[Key], table: Table, rows: Integers
) -> tuple[Key, pd.DataFrame, pd.DataFrame]:
    """A code for each row's object, with the objects' labels; their names; and their groups."""
    if len(names) == 1 and not splits:
        codes, first = names[0].codes, np.arange(len(names[0]))
        names = [replace(names[0], codes=first)]
    else:
        numbers, bound = combinations([*names, *splits])
        first = one_row_of_each([*names, *splits])
        places = np.empty(bound, np.intp)
        places[numbers[first]] = np.arange(len(first))
        codes = places[numbers]
        names, splits = [key.take(first) for key in names], [key.take(first) for key in splits]
    if distinct(names) < len(first):  # the same name in several groups or periods
        texts = joined_texts(names, " ") + " (" + joined_texts(splits, " ") + ")"
        labels, names, splits = made_unique(texts, "names")[0], [*names, *splits], []
    elif len(names) == 1 and table.layout.format == "DataFrame":
        labels = names[0].labels[names[0].codes]
    else:
        labels = made_unique(joined_texts(names, " "), "names")[0]
    headings = [key.column.replace(UNNAMED, "name") for key in names]
    labels = labels.rename(None if names[0].column == UNNAMED else " ".join(headings))
    named = pd.DataFrame(
        {
            heading: key.labels.array.take(key.codes, allow_fill=bool(key.codes.min() < 0))
            for heading, key in zip(headings, names, strict=True)
            if len(names) > 1 or key.column != UNNAMED
        },
        index=labels,
    )
    split = pd.DataFrame(
        {key.column: table.as_written(key.column).array.take(rows[first]) for key in splits},
        index=labels,
    )
    return Key("", codes, labels), named, split


def _check_size(objects: Key, criteria: Key | None) -> None:
    if criteria is None:
        return
    if len(criteria) > MAX_COLUMNS or len(criteria) * len(objects) > MOST_CELLS:
        raise StudyError(
            f"'{criteria.column}' names {len(criteria):,} criteria for {len(objects):,} objects."
            f" The limits are {MAX_COLUMNS:,} criteria and {MOST_CELLS:,} cells. Check that it is"
            " the column that names the criterion, or keep a part of it.",
            settings=["shape.long", "objects.keep"],
        )
