"""A table of objects and columns, and the ways to take a column out of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.messages.errors import TableError, unknown
from workbench.messages.wording import listing
from workbench.tables.cells import GAPS, Cells, folded, shown
from workbench.tables.columns import (
    Column,
    are_sections,
    read_column,
    repair_notes,
    spelling_matters,
)
from workbench.tables.lookup import fitting_columns
from workbench.tables.names import locate
from workbench.tables.numerals import Convention, mostly_numbers, read_numbers

OR_IGNORE = ", or leave out the column (--ignore COLUMN)"

__all__ = ["Layout", "Table", "locate"]


@dataclass(frozen=True)
class Layout:
    """Where in the file the table was found, and how it was written."""

    format: str = "DataFrame"
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None  # the header's first row, from 1; 0 if there is none
    name_columns: tuple[str, ...] = ()
    transposed: bool = False
    decimal: str | None = None  # as given, or as the cells show it
    encoding: str | None = None
    delimiter: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """Objects in rows under unique labels, with all that was guessed or repaired on the way in."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    source: str = "the table"
    directions: Mapping[str, int] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    layout: Layout = Layout()
    names: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    recipe: Mapping[str, Any] = field(
        default_factory=dict, repr=False
    )  # the path and options of `read`
    typed: Mapping[str, Cells] = field(
        default_factory=dict, repr=False
    )  # where the frame does not say all
    heading_lines: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    unclear: frozenset[str] = field(default=frozenset(), repr=False)
    convention: Convention = field(default=Convention(), repr=False)

    @property
    def numeric_columns(self) -> list[str]:
        return [name for name, kind in self.frame.dtypes.items() if _is_numeric(kind)]

    @property
    def unclear_columns(self) -> list[str]:
        """Columns of mostly numbers, with a cell that is no number or that reads in two ways."""
        return [name for name in self.frame if name in self.unclear]

    def resolve(self, typed: str, also: Iterable[str] = ()) -> str:
        """The column that a person means by `typed`.

        Case and spacing do not count, and a unit or an upper heading may be left off. `also` are
        further names to choose from, such as those of groups. A name that fits nothing comes back
        as it is, and one that fits several columns is refused.
        """
        known = dict.fromkeys([*self.names, *self.frame, *also])
        fitting = fitting_columns(typed, known, self.heading_lines)
        if len(fitting) > 1:
            raise TableError(
                f"{self.source}: '{typed}' fits the columns {listing(fitting)}. Give the full name."
            )
        return fitting[0] if fitting else typed

    def column(self, name: str) -> pd.Series:
        for frame in (self.frame, self.names):
            if name in frame:
                return frame[name]
        raise TableError(f"{self.source}: " + unknown("column", name, [*self.names, *self.frame]))

    def objects_among(self, labels: Iterable[str]) -> list[str]:
        wanted = pd.Index(list(labels), dtype="str")
        names = self.frame.index.astype("str")
        return list(
            wanted[wanted.isin(names[names.isin(wanted)])]
        )  # hashes only the few that are wanted

    def plain_cells(self, name: str, rows: np.ndarray) -> list[str]:
        """Cells as text, with a number spelt the same however it was written."""
        cells = self._cells(name).take(rows)
        numbers = read_numbers(cells, self.convention).values
        return [
            cells[at] if np.isnan(number) else shown(number) for at, number in enumerate(numbers)
        ]

    def as_written(self, name: str) -> pd.Series:
        """A column to hand back: text and identifiers as they were typed, and other numbers as
        numbers.
        """
        column = self.column(name)
        if name in self.typed and (may_be_text(column.dtype) or spelling_matters(self.typed[name])):
            return pd.Series(self.typed[name].as_typed(), column.index, name=name)
        return column

    def numbers(self, name: str, rows: np.ndarray | None = None) -> np.ndarray:
        """A column as finite numbers, with NaN for gaps.

        With `rows` (positions), the others do not count.
        """
        column, part = self.column(name), slice(None) if rows is None else rows
        if _is_numeric(column.dtype):
            values = np.asarray(column.array, dtype=float)[part]
        else:
            cells = self._cells(name)
            reading = read_numbers(cells, self.convention)
            if rows is not None:
                seen = reading.marks.pop() if len(reading.marks) == 1 else self.convention.seen
                reading = read_numbers(cells.take(rows), replace(self.convention, seen=seen))
            if reading.fault:
                row, why = reading.fault
                remedy = ""
                if "rank differently" in why or "decimal" in why:
                    remedy = "Say whether the decimal mark is a point or a comma (--decimal). "
                elif not mostly_numbers(cells):
                    remedy = (
                        "If the column holds levels, give their order from worst to best"
                        " (--order). "
                    )
                raise self._error(name, row, rows, why, remedy)
            values = reading.values
        if (infinite := np.isinf(values)).any():
            raise self._error(name, int(infinite.argmax()), rows, "is infinite")
        return values

    def levels(
        self, name: str, levels: Sequence[str], rows: np.ndarray | None = None
    ) -> np.ndarray:
        """Each cell's place in `levels`, from 1, with NaN for gaps. `rows` is as in `numbers`."""
        codes, spellings, places = self._match(name, levels, rows)
        gaps = (
            spellings.among(GAPS)
            if _is_numeric(self.column(name).dtype)
            else spellings.gaps_among_levels()
        )
        if (strange := np.r_[np.isnan(places) & ~gaps, False][codes]).any():
            why = f"is none of the levels {listing(levels, most=12)}"
            raise self._error(
                name, int(strange.argmax()), rows, why, "Add it to the levels if it is one. "
            )
        return np.asarray(np.r_[places, np.nan][codes])

    def matches(self, name: str, values: Sequence[str]) -> np.ndarray:
        """Which cells equal one of `values`, whatever the case and spacing."""
        codes, _, places = self._match(name, values)
        return np.asarray(np.r_[~np.isnan(places), False][codes])

    def categories(self, name: str) -> pd.Categorical:
        """The cells as text, each under the first of its spellings."""
        column = self.column(name)
        ordered = getattr(column.dtype, "ordered", False)
        if ordered:
            codes, found = column.cat.codes.to_numpy(), column.cat.categories
        elif self._are_sections(name):
            codes, found = _factorized(self.as_written(name).where(column.notna()), sort=True)
        else:
            codes, found = _factorized(column, sort=_is_numeric(column.dtype))
        spellings = pd.Series(Cells.of(pd.Series(found)).as_typed())
        merged, _ = pd.factorize(spellings.map(folded, na_action="ignore"))
        titles = spellings[(merged >= 0) & ~pd.Series(merged).duplicated()]
        return pd.Categorical.from_codes(
            np.r_[merged, -1][codes], pd.Index(titles), ordered=ordered
        )

    def corrected(self, corrections: Iterable[tuple[str, str, str]]) -> "Table":
        """The table with cells retyped.

        A correction is an object's label, a column and the new text.
        """
        corrections = list(corrections)
        if not corrections:
            return self
        rows = locate(self.frame.index, [label for label, _, _ in corrections])
        old = {name: self._cells(name) for name in {name for _, name, _ in corrections}}
        edits: dict[str, dict[int, str]] = defaultdict(dict)
        notes = list(self.notes)
        for row, (label, name, text) in zip(rows, corrections, strict=True):
            if name not in self.frame:
                raise TableError(
                    f"{self.source}: '{name}' names the objects. Change a name in the file itself."
                )
            was = old[name][row]
            if self.layout.decimal == "," and _is_numeric(self.frame[name].dtype):
                if re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}", text.strip()):
                    raise TableError(
                        f"{self.source} has decimal commas, so the correction '{text}' of '{label}'"
                        f" is unclear. Write {text.replace('.', ',')} or {text.replace('.', '')}."
                    )
                was = was if name in self.typed else was.replace(".", ",")
            notes.append(f"Corrected '{name}' of '{label}' from '{was}' to '{text}'.")
            edits[name][int(row)] = text
        return replace(self, notes=tuple(notes), recipe={})._reread(
            {name: old[name].edited(edits[name]) for name in edits}
        )

    def spelt(self, value: float | str | None) -> str:
        """A cell's value as text that `corrected` reads back in just one way."""
        if value is None or isinstance(value, str):
            return value or ""
        text = np.format_float_positional(value, trim="-")
        text += "0" * (text[-4:-3] == ".")  # 1.234 could be a thousand or so
        return text.replace(".", self.layout.decimal or ".")

    def _reread(self, cells: Mapping[str, Cells]) -> "Table":
        columns = {name: read_column(each, self.convention) for name, each in cells.items()}
        frame = self.frame.copy(deep=False)
        for name, column in columns.items():
            frame[name] = column.values
            if getattr(self.frame[name].dtype, "ordered", False):
                levels = self.categories(name).categories
                places = replace(self, frame=frame, typed=cells).levels(name, list(levels))
                frame[name] = pd.Categorical.from_codes(
                    np.nan_to_num(places).astype(int) - 1, levels, ordered=True
                )
        unclear = self.unclear - set(cells) | {
            name for name, column in columns.items() if column.unclear
        }
        mended = {name: column for name, column in columns.items() if name in self.unclear}
        notes = tuple(dict.fromkeys([*self.notes, *repair_notes(mended)]))
        return replace(
            self, frame=frame, notes=notes, typed={**self.typed, **cells}, unclear=unclear
        )

    def _are_sections(self, name: str) -> bool:
        return (
            name in self.typed
            and _is_numeric(self.frame[name].dtype)
            and are_sections(self.typed[name])
        )

    def _cells(self, name: str) -> Cells:
        return self.typed[name] if name in self.typed else Cells.of(self.column(name))

    def _match(
        self, name: str, wanted: Sequence[str], rows: np.ndarray | None = None
    ) -> tuple[np.ndarray, Cells, np.ndarray]:
        """Each cell's code (-1 if blank), the spelling of each code, and its place in `wanted` or
        NaN.
        """
        column = pd.Series(self.typed[name].as_typed()) if name in self.typed else self.column(name)
        codes, found = _factorized(column if rows is None else column.iloc[rows], sort=False)
        spellings, targets = Cells.of(pd.Series(found)), Cells.typed([str(each) for each in wanted])
        by_text = {folded(targets[at]): at + 1 for at in reversed(range(len(targets)))}
        places = np.array(
            [by_text.get(folded(each or ""), np.nan) for each in spellings.text.to_pylist()], float
        )
        values = read_numbers(spellings, self.convention).values
        if column.dtype.kind == "b":
            values = np.asarray(found, float)
        spelt = set(places) if self._are_sections(name) else set()
        for place, number in enumerate(read_numbers(targets, Convention()).values, 1):
            places[np.isnan(places) & (values == number) & (place not in spelt)] = place
        return codes, spellings, places

    def _error(
        self, name: str, at: int, rows: np.ndarray | None, why: str, remedy: str = ""
    ) -> TableError:
        row = at if rows is None else int(rows[at])
        cell = (
            self.typed[name][row]
            if name in self.typed
            else Cells.of(self.column(name).iloc[[row]])[0]
        )
        cell = cell if len(cell) <= 80 else cell[:77] + "..."
        if not cell.isascii() and not (
            encoding := self.layout.encoding or "utf"
        ).lower().startswith("utf"):
            remedy = (
                f"The text was read as {encoding}: if a letter looks wrong, save the file as UTF-8."
                f" {remedy}"
            )
        return TableError(
            f"{self.source}: '{cell}' in column '{name}' of object '{self.frame.index[row]}' {why}."
            f" {remedy}{'Or correct' if remedy else 'Correct'} or empty the cell (--correct OBJECT"
            f" COLUMN VALUE), leave out the object (--exclude OBJECT){OR_IGNORE}."
        )


def assembled(index: pd.Index, columns: Mapping[str, Column], convention: Convention) -> Table:
    return Table(
        pd.DataFrame(
            {name: column.values for name, column in columns.items()}, index=index, copy=False
        ),
        notes=tuple(repair_notes(columns)),
        names=pd.DataFrame(index=index),
        typed={name: column.typed for name, column in columns.items() if column.typed is not None},
        unclear=frozenset(name for name, column in columns.items() if column.unclear),
        convention=convention,
    )


def _is_numeric(kind: np.dtype) -> bool:
    return kind.kind in "biuf"


def may_be_text(kind: np.dtype) -> bool:
    return kind.kind in "OU" and not isinstance(kind, pd.CategoricalDtype)


def _factorized(column: pd.Series, sort: bool) -> tuple[np.ndarray, pd.Index]:
    codes, found = pd.factorize(column, sort=sort)
    return codes, (
        found.astype(found.categories.dtype) if isinstance(found, pd.CategoricalIndex) else found
    )
