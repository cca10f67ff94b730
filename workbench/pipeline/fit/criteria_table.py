"""The table of criteria: one row a criterion or group. This puts it into a study, and back."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError, TableError, WorkbenchError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.criteria_cells import (
    Rows,
    cell_of,
    is_criteria_table,
    settings_by_row,
)
from workbench.pipeline.fit.keywords import Settings, with_amounts
from workbench.pipeline.fit.wildcard import is_defined
from workbench.study.criteria import Criterion, Group
from workbench.study.mentions import without
from workbench.study.study import Study
from workbench.tables.cells import folded
from workbench.tables.read import read_cells
from workbench.tables.table import Table

Source: TypeAlias = str | Path | bytes | pd.DataFrame
SHEET_NAMES = ("criteria", "indicators", "meta", "imeta", "metadata")
MOST_SHEETS = 8  # that are opened in search of the table
_DESCRIPTIVE = {"name", "label", "unit"}


def criteria_table(source: Comparison | Study, table: Table | None = None) -> pd.DataFrame:
    """A study's criteria and groups, one a row, to edit and give back to `compare` as `criteria`.

    Args:
        source: A comparison, or a study.
        table: If given, its other numeric columns are listed too, without a direction.

    Returns:
        A table indexed by name, with a column for each setting. An empty cell is a default.

    >>> import workbench as wb
    >>> criteria = criteria_table(wb.compare("cars"))
    >>> criteria.loc["mpg", "weight"] = 3
    >>> wb.compare("cars", criteria=criteria).problem.weights.max().item()
    0.5
    """
    study = source if isinstance(source, Study) else source.study
    listed = {each.name for each in study.criteria} | {each.denominator for each in study.criteria}
    others = [name for name in table.measurable_columns if name not in listed] if table else []
    nodes: list[Criterion | Group] = [*study.criteria, *study.groups]
    rows = [_row_of(node) for node in nodes] + [{"name": name} for name in others]
    columns = list(Criterion.model_fields)
    if study.groups:
        columns += ["aggregation", "kind"]
    frame = pd.DataFrame(rows, columns=columns, dtype=object).set_index("name")
    return frame.astype(dict.fromkeys(("weight", "target", "winsorize"), float))


def _row_of(node: Criterion | Group) -> Settings:
    settings = node.model_dump(exclude_defaults=True) | {"weight": node.weight}
    if isinstance(node, Group):
        settings |= {"kind": "group", "group": node.parent, "aggregation": node.aggregation}
    else:
        settings["kind"] = "criterion"
    return {name: cell_of(name, value) for name, value in settings.items() if value is not None}


def with_criteria_table(study: Study, table: Table, source: Source) -> tuple[Study, list[Note]]:
    """The study with the criteria and groups of `source` in place of its own, and notes."""
    owner = Path(source).name if isinstance(source, str | Path) else "The table of criteria"
    rows = None
    try:
        rows = _rows_of(source)
        return _with_rows(study, table, rows)
    except WorkbenchError as error:
        names_the_file = rows is None and isinstance(error, TableError)
        if not names_the_file:
            error.within(f"{owner}: ")
        error.settings = ("input.criteria",)
        raise


def with_criteria_sheet(
    study: Study, table: Table, search: bool, content: bytes | None = None
) -> tuple[Study, list[Note]]:
    """The study with the table of criteria on another sheet of the table's workbook, if any.

    A sheet is opened if its name says so, and the others only in a `search`. `content` is the
    workbook itself, if it has no path.
    """
    workbook = content or table.recipe.get("path") or study.input.path
    if not workbook:
        return study, []
    read = (table.layout.sheet, *table.layout.stacked)
    others = [name for name in table.layout.sheets if name not in read]
    for name in _likeliest_first(others, search):
        try:
            rows = read_cells(workbook, name)[0]
        except TableError:
            continue  # the user has not asked for this sheet
        if not is_criteria_table(rows, [*table.names, *table.frame]):
            continue
        try:
            study, notes = _with_rows(study, table, rows)
        except WorkbenchError as error:
            raise error.within(f"{table.source}, sheet '{name}': ") from None
        text = f"Took {count(len(study.criteria), 'criterion', 'criteria')} from sheet '{name}'."
        return study, [Note(text, "criteria table"), *notes]
    return study, []


def _likeliest_first(sheets: Sequence[str], search: bool) -> list[str]:
    named = [name for name in sheets if folded(name) in SHEET_NAMES]
    return list(dict.fromkeys([*named, *sheets]))[:MOST_SHEETS] if search else named


def _rows_of(source: Source) -> Rows:
    if isinstance(source, pd.DataFrame):
        return _rows_of_frame(source)
    if not isinstance(source, str | Path | bytes):
        raise StudyError(f"It is a path or a pandas DataFrame, not a {type(source).__name__}.")
    first, sheets = read_cells(source)
    if len(sheets) < 2:
        return first
    for name in _likeliest_first(sheets, search=True):
        with suppress(TableError):
            if is_criteria_table(rows := read_cells(source, name)[0]):
                return rows
    return first


def _rows_of_frame(frame: pd.DataFrame) -> Rows:
    """The index gives the names, unless it only numbers the rows."""
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(names=frame.index.name or "code", allow_duplicates=True)
    cells = frame.astype(object).to_numpy().tolist()
    return [list(map(str, frame.columns)), *([_text(cell) for cell in row] for row in cells)]


def _text(cell: Any) -> str:
    if isinstance(cell, list | tuple):
        numeric = len(cell) == 2 and not any(isinstance(each, str) for each in cell)
        return str(cell_of("goalposts" if numeric else "levels", tuple(cell)))
    if isinstance(cell, float):
        return "" if pd.isna(cell) else repr(float(cell)).removesuffix(".0")
    return "" if pd.isna(cell) else str(cell)


def _with_rows(study: Study, table: Table, rows: Rows) -> tuple[Study, list[Note]]:
    entries, notes = settings_by_row(rows)
    parents = dict.fromkeys(each["group"] for each in entries if "group" in each)
    groups: dict[str, Group] = {}
    criteria: list[Settings] = []
    for entry in entries:
        name, kind = entry["name"], entry.pop("kind", None)
        holds_others = name in parents and entry.get("group") != name
        if kind == "group" or (kind is None and holds_others):
            if name in groups:
                raise StudyError(f"The group '{name}' is listed twice.")
            groups[name] = _group(entry)
        else:
            criteria.append(entry)
    groups |= {name: Group(name=name) for name in parents if name not in groups}

    # Among rows with directions, one with just a name is a column that was offered and not chosen.
    if any(map(is_defined, criteria)):
        unused = [each["name"] for each in criteria if each.keys() <= _DESCRIPTIVE]
        criteria = [each for each in criteria if each["name"] not in unused]
        if unused:
            text = f"In the table of criteria, {listing(unused)} has no direction, and is not used."
            notes.append(Note(text, "criteria table"))
    parsed = [_criterion(each, table) for each in criteria]

    chosen, ignored = {each.name for each in parsed}, study.ignore
    for name in [each.name for each in study.criteria if each.name not in chosen]:
        study = without(study, "criterion", name)[0]
    ignore = [name for name in dict.fromkeys([*ignored, *table.directions]) if name not in chosen]
    return study.changed(criteria=parsed, groups=list(groups.values()), ignore=ignore), notes


def _group(entry: Settings) -> Group:
    settings = {"parent" if name == "group" else name: value for name, value in entry.items()}
    if strangers := [name for name in settings if name not in Group.model_fields]:
        raise StudyError(f"'{entry['name']}' is a group, which takes no {strangers[0]}.")
    return Group.parse(settings, f"Group '{entry['name']}'")


def _criterion(entry: Settings, table: Table) -> Criterion:
    columns = [*table.names, *table.frame]
    settings = dict(entry)
    for role in ("name", "denominator"):
        if role in entry:
            settings[role] = table.resolve(entry[role])
            if settings[role] not in columns:
                raise StudyError(unknown(f"column of {table.source} called", entry[role], columns))
    if settings.pop("aggregation", "arithmetic") != "arithmetic":
        raise StudyError(f"'{entry['name']}' has an aggregation, but no row names it as its group.")
    settings = with_amounts(settings, table, settings["name"])
    return Criterion.parse(settings, f"Criterion '{entry['name']}'")
