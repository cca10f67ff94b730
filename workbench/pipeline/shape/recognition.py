"""Recognising a table that has several rows for each object, before it is ranked row by row."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from workbench.messages.errors import StudyError
from workbench.messages.wording import count, listing
from workbench.pipeline.shape.filters import columns_named, has
from workbench.pipeline.shape.keys import Key, distinct, key_of
from workbench.pipeline.shape.placement import NEARLY_ALL
from workbench.pipeline.shape.reshaping import YEAR_HEADING
from workbench.pipeline.shape.source import plain_names
from workbench.study.study import Study
from workbench.tables.table import Table

_HEADINGS = {
    "rater": (
        "rater|evaluator|reviewer|judge|assessor|juror|panell?ist|examiner|expert|observer"
        "|annotator|grader|marker|scorer|referee|interviewer|taster|gutachter|bewerter"
        "|[ée]valuateur|evaluador|valutatore"
    ),
    "repeat": "run|seed|fold|repeat|repetition|rep|replicate|replication|trial|iteration|resample",
    "criterion": (
        "criterion|criteria|task|data ?set|metric|indicator|variable|measure|benchmark|assay"
        "|series|attribute|question|kriterium|crit[èe]re|criterio"
    ),
    "period": "year|date|period|quarter|month|time period|jahr|année|año",
}
_VALUE = re.compile(r"(?i)(obs.)?value|score|result|mark|rating|wert|valeur|valor")
_FULL_GRID = 0.8  # of the pairs of an object and a key
_MOST_COLUMNS = 8  # of each kind that are tried as keys


class NeedsShape(StudyError):
    """The table looks long or repeated. `study.changed(**error.changes)` has the proposed shape."""

    def __init__(self, finding: str, changes: dict[str, dict[str, Any]]) -> None:
        self.finding, self.changes = finding, changes
        self.proposal = _in_words(changes)
        settings = [f"shape.{name}" for name in changes["shape"]]
        super().__init__(
            f"{finding} {self.proposal} Confirm that, or say that each row is an object.",
            settings=[*settings, "shape.row_by_row"],
        )


def _in_words(changes: dict[str, dict[str, Any]]) -> str:
    shape, roles = changes["shape"], []
    if "long" in shape:
        roles.append("'{}' names the criterion whose value is in '{}'".format(*shape["long"]))
    for role, meaning in (("rater", "the rater"), ("repeat", "the run")):
        if role in shape:
            roles.append(f"'{shape[role]}' is {meaning}")
    if "objects" in changes:
        roles.append(f"'{changes['objects']['period']}' is the period")
    return f"It seems that {listing(roles, quote=False)}."


@dataclass(frozen=True, eq=False)
class _Rows:
    """The rows that the filters keep, and the keys by which the study splits them already."""

    table: Table
    rows: np.ndarray
    splits: list[Key]

    def key(self, column: str) -> Key:
        return key_of(self.table, column).take(self.rows).used()

    def distinct(self, *keys: Key) -> int:
        return distinct([*keys, *self.splits])


def refuse_if_repeated(table: Table, study: Study, criteria: Collection[str]) -> None:
    """Raise NeedsShape if each object has several rows, which some columns tell apart.

    Namesakes alone prove nothing, and neither does a designed experiment whose rows have no names.
    So it takes a telling heading, or a full grid of names against another column.
    """
    roles = {
        name: role
        for name in (*table.names, *table.frame)
        if name not in criteria and (role := _role_of(name, study))
    }
    named = _names_repeat(table)
    has_heading = any(role != "period" for role in roles.values())
    if named is False or (named is None and not has_heading and not _has_one_number(table)):
        return
    objects = study.objects
    splitting = {name for name in (objects.by, objects.period) if name and has(table, name)}
    splitting |= {name for each in objects.where for name in columns_named(each, table)} & {*roles}
    kept = np.ones(len(table.frame), bool)
    for column, values in objects.keep.items():
        if has(table, column):
            kept &= table.matches(column, values)
    if kept.sum() < 4:
        return
    rows = _Rows(table, np.flatnonzero(kept), [])
    rows.splits.extend(rows.key(name) for name in sorted(splitting))
    free = [name for name in table.frame if name not in criteria and name not in splitting]
    texts = [
        name for name in free if name not in table.numeric_columns and name not in table.unclear
    ]
    telling = [name for name in roles if name not in splitting][:_MOST_COLUMNS]
    plain = [name for name in texts if name not in roles][:_MOST_COLUMNS]
    keys = {name: rows.key(name) for name in (*telling, *plain)}
    keys = {name: key for name, key in keys.items() if 1 < len(key) < len(rows.rows)}
    for names in _possible_names(rows, study, roles, keys, free):
        if rows.distinct(names) > 0.6 * len(rows.rows):
            return  # most objects have one row, as when some car models have namesakes
        others = {name: key for name, key in keys.items() if name != names.column}
        if (found := _telling_apart(rows, names, others, roles, named is True)) is not None:
            _propose(rows, study, names, found, roles)
            return


def _role_of(heading: str, study: Study) -> str | None:
    """'Reviewer ID', 'random_seed' and 'Indicator Name' say what they are; 'Run time' does not."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)).strip().lower()
    for role, pattern in _HEADINGS.items():
        if re.fullmatch(rf"(random |cv )?({pattern})( (id|name|no|nr|number|code|index))?", words):
            return role
    return "rater" if heading == study.input.sheets_as else None


def _names_repeat(table: Table) -> bool | None:
    """Whether the reader had to number many namesakes; None if the rows have no names."""
    labels = table.frame.index
    if labels.dtype.kind in "iu" and not len(table.names.columns):
        return None
    if labels.name is None and [kind.kind for kind in table.names.dtypes] == ["i"]:
        return None  # the row numbers of DataFrames that were put one under the other
    sample = labels[:: len(labels) // 2000 + 1].astype("str")
    return bool(np.mean(sample.str.contains(r" \(\d+\)$")) >= 0.3)


def _has_one_number(table: Table) -> bool:
    return len(table.numeric_columns) == 1 and len(table.frame.columns) <= 3


def _possible_names(
    rows: _Rows, study: Study, roles: dict[str, str], keys: dict[str, Key], free: list[str]
) -> Iterator[Key]:
    table = rows.table
    splitting = [key.column for key in rows.splits]
    read = [name for name in table.names if name not in roles and name not in splitting]
    if len(read) == 1:
        yield rows.key(read[0])
    elif read or (not len(table.names.columns) and table.frame.index.dtype.kind not in "iu"):
        codes, labels = plain_names(table, [*roles, *splitting]).iloc[rows.rows].factorize()
        yield Key("", codes, labels)
    else:
        # Numbered objects, as in "proposal, reviewer, mark", stand in the first two columns.
        first = [name for name in table.frame.columns[:2] if name in free and name not in roles]
        yield from (rows.key(name) for name in first[:1] if table.frame[name].dtype.kind in "iu")
        yield from (key for name, key in keys.items() if name not in roles)


def _telling_apart(
    rows: _Rows, names: Key, keys: dict[str, Key], roles: dict[str, str], named: bool
) -> list[Key] | None:
    """The fewest columns that tell an object's rows apart, but for a few slips."""
    objects = rows.distinct(names)

    def is_full_grid(key: Key) -> bool:
        return rows.distinct(names, key) >= _FULL_GRID * objects * len(key)

    def fits_its_role(key: Key, may_guess: bool) -> bool:
        if key.column not in roles:
            return may_guess and is_full_grid(key)
        # Objects share their tasks and seeds, unlike a brand's "Series". A rater may mark just one.
        return roles[key.column] == "rater" or rows.distinct(names, key) >= 1.5 * len(key)

    for size in (1, 2, 3):
        for chosen in combinations(keys.values(), size):
            kinds = {roles.get(key.column) for key in chosen}
            if len(kinds) < size or rows.distinct(names, *chosen) < NEARLY_ALL * len(rows.rows):
                continue
            may_guess = bool(kinds - {None, "period"}) or named or _has_one_number(rows.table)
            if all(fits_its_role(key, may_guess) for key in chosen):
                return list(chosen)
    # Runs that no column tells apart: the reshaping then names the rows that share a cell.
    for key in keys.values():
        if named and roles.get(key.column) == "criterion" and is_full_grid(key):
            return [key]
    return None


def _propose(
    rows: _Rows, study: Study, names: Key, found: list[Key], roles: dict[str, str]
) -> None:
    table = rows.table
    by_role: dict[str | None, str] = {roles.get(key.column): key.column for key in found}
    if list(by_role) == ["period"]:
        return  # an object in a year is a fair thing to rank
    taken = {names.column, *by_role.values(), *(key.column for key in rows.splits)}
    numbers = [*table.numeric_columns, *table.unclear_columns]
    numbers = [name for name in numbers if name not in taken and name not in roles]
    value = _value_column(table, numbers)
    if None in by_role:  # a column whose heading says nothing
        is_long = value is not None and (len(numbers) == 1 or YEAR_HEADING.fullmatch(value))
        role = "criterion" if is_long and "criterion" not in by_role else "repeat"
        if role in by_role:
            return
        by_role[role] = by_role.pop(None)
    shape: dict[str, Any] = {}
    if "criterion" in by_role:
        if value is None:
            return
        shape["long"] = (by_role["criterion"], value)
    shape |= {role: by_role[role] for role in ("rater", "repeat") if role in by_role}
    changes = {"shape": shape}
    if names.column and list(table.names) != [names.column]:
        changes["input"] = {"name": [names.column]}
    if "period" in by_role:
        changes["objects"] = {"period": by_role["period"]}
    objects = count(len(names), "object") + (f" in '{names.column}'" if names.column else "")
    raise NeedsShape(
        f"There are several rows for each object in {table.source}:"
        f" {len(rows.rows):,} rows for {objects}.",
        changes,
    )


def _value_column(table: Table, numbers: list[str]) -> str | None:
    """The column called Value or Score; or the latest year that is well filled; or the first."""
    years = [name for name in numbers if YEAR_HEADING.fullmatch(name)]
    if years:
        filled = table.frame[years].count()
        return str(max(filled.index[filled >= 0.8 * filled.max()]))
    called = [name for name in table.frame if _VALUE.fullmatch(name)]
    return next(iter(called + numbers), None)
