"""How the settings of criteria are spelt in the headings and cells of a table."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any, TypeAlias

import numpy as np

from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.fit.keywords import Settings
from workbench.study.criteria import Criterion
from workbench.tables.cells import Cells, folded
from workbench.tables.numerals import Convention, read_numbers

Rows: TypeAlias = list[list[str]]
TITLE_ROWS = 10  # that may stand above the headings

# Each setting is read under its own name, and under these. COINr's begin with an i.
_OTHER_HEADINGS = {
    "name": "icode code id column variable criterion criteria indicator",
    "label": "iname title description",
    "unit": "units",
    "direction": "factor polarity sense",
    "weight": "weights",
    "group": "parent pillar",
    "levels": "order",
    "goalposts": "bounds",
    "low": "min minimum lower lowerbound lowerlimit",
    "high": "max maximum upper upperbound upperlimit",
    "winsorize": "winsorise",
    "log": "logarithm",
    "aggregation": "",
    "kind": "type",
}
_SETTING_OF_HEADING = {name: name for name in Criterion.model_fields} | {
    heading: name for name, others in _OTHER_HEADINGS.items() for heading in (name, *others.split())
}
_MORE = ("1", "+1", "+", "max", "maximize", "maximise", "benefit", "b", "higher", "positive")
_LESS = ("-1", "-", "min", "minimize", "minimise", "cost", "nb", "lower", "negative")
_DIRECTIONS = dict.fromkeys(_MORE, "max") | dict.fromkeys(_LESS, "min")
_TRUTHS = dict.fromkeys(("yes", "y", "true", "1", "x"), True)
_TRUTHS |= dict.fromkeys(("no", "n", "false", "0"), False)
_KINDS = {"criterion": "criterion", "indicator": "criterion", "group": "group"}
_KINDS |= {"aggregate": "group", "denominator": "other", "other": "other"}


def is_criteria_table(rows: Rows, columns: Collection[str] | None = None) -> bool:
    """Whether the rows have the headings of one and, if `columns` are given, name some of them."""
    top = _heading_row(rows)
    if top is None:
        return False
    settings = _settings_of(rows[top])
    if not {"direction", "levels", "marks", "kind"} & set(settings):
        return False
    place = settings.index("name")
    names = {folded(row[place]) for row in rows[top + 1 :] if len(row) > place}
    return columns is None or not names.isdisjoint(map(folded, columns))


def settings_by_row(rows: Rows) -> tuple[list[Settings], list[Note]]:
    """The settings that each row states, and notes on what is passed over.

    A row's "kind", where the table tells it, is "criterion" or "group".
    """
    top = _heading_row(rows)
    if top is None:
        raise StudyError(
            "A table of criteria needs a column 'name', and others such as 'direction', 'weight'"
            " and 'group'."
        )
    headings, settings = rows[top], _settings_of(rows[top])
    body = [[_unguarded(cell) for cell in row] for row in rows[top + 1 :] if any(row)]
    body = [row + [""] * (len(headings) - len(row)) for row in body]
    columns = {name: [row[at] for row in body] for at, name in enumerate(settings) if name}
    passed_over = [each for each, name in zip(headings, settings, strict=True) if each and not name]
    notes = []
    if "icode" in map(_plain, headings):
        notes = _from_coinr(columns)
        passed_over = [each for each in passed_over if _plain(each) != "level"]
    if "kind" in columns and not _holds_only(columns["kind"], _KINDS):
        kinds = columns.pop("kind")
        if "direction" not in columns:  # as in 'Type: benefit'
            columns["direction"] = kinds
        else:
            passed_over.append(headings[settings.index("kind")])
    if passed_over:
        text = f"In the table of criteria, {listing(passed_over)} is no setting, and is not read."
        notes.append(Note(text, "criteria table", "warning"))

    entries = []
    for at in range(len(body)):
        cells = {name: column[at] for name, column in columns.items() if column[at]}
        if cells and _KINDS.get(_plain(cells.get("kind", ""))) != "other":
            entries.append(_entry(cells))
    return entries, notes


def _unguarded(cell: str) -> str:
    """Our CSV files put an apostrophe before text that a spreadsheet would run as a formula."""
    return re.sub(r"^'(?=[-+=@])", "", cell.strip())


def _heading_row(rows: Rows) -> int | None:
    for at, row in enumerate(rows[:TITLE_ROWS]):
        settings = list(filter(None, _settings_of(row)))
        if "name" in settings and len(settings) > 1:
            return at
    return None


def _settings_of(headings: list[str]) -> list[str]:
    """The setting under each heading, or ''. Beside a code, a 'name' is the label."""
    settings = [_SETTING_OF_HEADING.get(_plain(each), "") for each in headings]
    naming = [at for at, setting in enumerate(settings) if setting == "name"]
    for at in naming[1:]:
        coded = _plain(headings[at]) in ("code", "id", "column", "variable")
        settings[naming[0] if coded else at] = "label"
    return [name if name not in settings[:at] else "" for at, name in enumerate(settings)]


def _from_coinr(columns: dict[str, list[str]]) -> list[Note]:
    """Its type 'Group' is a column of the objects' groups, and its 'Target' a goal to scale by."""
    for name, cells in columns.items():
        if name != "name":
            columns[name] = ["" if cell == "NA" else cell for cell in cells]
    if "kind" in columns:
        columns["kind"] = ["other" if _plain(each) == "group" else each for each in columns["kind"]]
    if not any(columns.pop("target", ())):
        return []
    text = "COINr's 'Target' is left out: here a target would mean that closer to it is better."
    return [Note(text, "criteria table")]


def _holds_only(cells: list[str], words: Collection[str]) -> bool:
    return all(_plain(cell) in words for cell in cells if cell)


def _plain(text: str) -> str:
    return re.sub(r"[\s_]", "", text).casefold()


def _entry(cells: dict[str, str]) -> Settings:
    if "name" not in cells:
        raise StudyError(f"The row with {listing(cells.values())} has no name.")
    entry: Settings = {}
    for setting, cell in cells.items():
        reader, form = _READERS.get(setting, (str, ""))
        try:
            entry[setting] = reader(cell)
        except (KeyError, ValueError):
            raise StudyError(
                f"The {setting} of '{cells['name']}' is '{cell}'. Write {form}."
            ) from None
    ends = [entry.pop(end) for end in ("low", "high") if end in entry]
    if len(ends) == 1 or (ends and "goalposts" in entry):
        raise StudyError(f"'{cells['name']}' needs one low bound and one high bound, or neither.")
    if ends:
        entry["goalposts"] = tuple(ends)
    if entry.get("direction") == "min" and "levels" in entry:
        entry |= {"direction": "max", "levels": entry["levels"][::-1]}
    return entry


def _number(cell: str) -> float:
    reading = read_numbers(Cells.typed([cell]), Convention(usual="."))
    if reading.fault or not np.isfinite(reading.values[0]):
        raise ValueError(cell)
    return float(reading.values[0])


def _share(cell: str) -> float:
    return _number(cell) / 100 if cell.endswith("%") else _number(cell)


def _amount(cell: str) -> float | str:
    """A number, or else text that only its column can read, such as a date."""
    try:
        return _number(cell)
    except ValueError:
        return cell


def _ends(cell: str) -> tuple[float | str, float | str]:
    between = " to " if " to " in cell else r":|\.\.+|–|(?<=\d) ?-(?=[ \d])"
    low, high = re.split(between, cell)
    return _amount(low.strip()), _amount(high.strip())


def _levels(cell: str) -> tuple[str, ...]:
    if cell.startswith('["'):
        return tuple(map(str, json.loads(cell)))
    return tuple(level.strip() for level in cell.split(" < " if " < " in cell else "<"))


def _word_in(words: dict[str, Any]) -> Callable[[str], Any]:
    return lambda cell: words[_plain(cell).replace("−", "-").removesuffix(".0")]


_READERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "direction": (_word_in(_DIRECTIONS), "max or min"),
    "kind": (_word_in(_KINDS), "criterion or group"),
    "aggregation": (str.casefold, ""),
    "levels": (_levels, "levels from worst to best, as in low < mid < high"),
    "winsorize": (_share, "a share, such as 0.05"),
    "weight": (_number, "a number"),
    **dict.fromkeys(("target", "low", "high"), (_amount, "")),
    **dict.fromkeys(("goalposts", "marks"), (_ends, "two numbers, as in 0 to 10")),
    **dict.fromkeys(("ordinal", "log", "ratio"), (_word_in(_TRUTHS), "yes, or leave it empty")),
}


def cell_of(setting: str, value: Any) -> str | float:
    """A setting's value as a cell that reads back the same, also after a spreadsheet has had it."""
    if setting == "levels":
        text = " < ".join(map(str, value))
        return text if _levels(text) == value else json.dumps(value, ensure_ascii=False)
    if isinstance(value, tuple):  # a spreadsheet would take 0:10 for a time of day
        return " to ".join(repr(float(end)).removesuffix(".0") for end in value)
    return "yes" if value is True else value
