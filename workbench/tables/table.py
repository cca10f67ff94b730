"""A table of objects and columns, and the ways to take a column out of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from workbench.messages.errors import TableError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.tables.cells import GAPS, Cells, folded, shown
from workbench.tables.columns import (
    Column,
    are_sections,
    read_column,
    repair_notes,
    spelling_matters,
)
from workbench.tables.faults import cell_error, lost_digits, misread_sign, wrong_quantity
from workbench.tables.layout import Layout
from workbench.tables.lookup import fitting_columns
from workbench.tables.names import locate
from workbench.tables.numerals import Convention, Fault, mostly_numbers, read_numbers
from workbench.tables.quantities import Kind, kind_of_text, read_quantities, written
from workbench.tables.retyping import retyped_numbers, typed_number

__all__ = ["Table", "locate"]


@dataclass(frozen=True, eq=False)
class Table:
    """Objects in rows under unique labels, with all that was guessed or repaired on the way in.

    Attributes:
        frame: The objects and their columns, less those that name them.
        notes: Each guess and repair.
        source: What messages call the table.
        directions: By column, 1 or -1, as the file gives them.
        weights: By column, as the file gives them.
        layout: Where in the file the table was found.
        names: The columns that name the objects, as typed and with their repeats.
        set_aside: The labels of rows that are no objects, such as a total.
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    source: str = "the table"
    directions: Mapping[str, int] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    layout: Layout = field(default_factory=Layout)
    names: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    set_aside: tuple[str, ...] = ()
    # The path and the options of `read`.
    recipe: Mapping[str, Any] = field(default_factory=dict, repr=False)
    # The cells as typed, of the columns about which the frame does not say all.
    typed: Mapping[str, Cells] = field(default_factory=dict, repr=False)
    # The parts of each heading that was joined from several lines.
    heading_lines: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    unclear: frozenset[str] = field(default=frozenset(), repr=False)
    convention: Convention = field(default=Convention(), repr=False)

    @property
    def numeric_columns(self) -> list[str]:
        return list(self._numeric_columns)

    @cached_property
    def _numeric_columns(self) -> list[str]:
        return [name for name, kind in self.frame.dtypes.items() if _is_numeric(kind)]

    @property
    def unclear_columns(self) -> list[str]:
        """Columns of mostly numbers, with a cell that is no number or that reads in two ways."""
        return [name for name in self.frame if name in self.unclear]

    @property
    def measurable_columns(self) -> list[str]:
        """The columns of numbers, dates, durations or truth values."""
        return [name for name in self.frame if self.kind_of(name) != "text"]

    def kind_of(self, name: str) -> Kind:
        """Dates, durations and truth values stay text in the frame, but `numbers` reads them."""
        column = self.column(name)
        if _is_numeric(column.dtype):
            return "truth" if column.dtype.kind == "b" else "number"
        if name in self.typed:
            return kind_of_text(self.typed[name])
        return kind_of_text(Cells.of(column.dropna().head(200)))

    def shown(self, name: str, value: float) -> str:
        """A number as a cell of this column: a date, if it holds dates."""
        return written(value, self.kind_of(name))

    def number_of(self, name: str, text: str) -> float:
        """What a person typed for this column, such as a target, as a number."""
        kind, cells = self.kind_of(name), self._cells(name)
        if kind in ("number", "text"):
            value = typed_number(text, cells, self.convention)
        else:  # the column's other dates tell day from month
            beside = Cells.stacked([Cells.typed([text]), cells])
            found = read_quantities(beside, kind, self.convention.dates)
            value = np.nan if found.twofold == 0 else found.values[0]
        if np.isnan(value):
            example = {"date": "2024-03-01", "duration": "1:30:00", "truth": "TRUE"}.get(kind, 1.5)
            raise TableError(f"'{text}' is no clear value for '{name}'. Write it like {example}.")
        return float(value)

    def take(self, rows: np.ndarray) -> "Table":
        """The objects at these positions."""
        names = self.names.iloc[rows] if len(self.names) else self.names
        typed = {name: cells.take(rows) for name, cells in self.typed.items()}
        return replace(self, frame=self.frame.iloc[rows], names=names, typed=typed)

    def resolve(self, typed: str, also: Iterable[str] = ()) -> str:
        """The column that a person means by `typed`.

        Case and spacing do not count, and a unit or an upper heading may be left off. `also` are
        further names to choose from, such as those of groups. A name that fits nothing comes back
        as it is, and one that fits several columns is refused.
        """
        if typed in self.frame:
            return typed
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
        present = names[names.isin(wanted)]  # hashes only the few that are wanted
        return list(wanted[wanted.isin(present)])

    def plain_cells(self, name: str, rows: np.ndarray) -> list[str]:
        """Cells as text, with a number spelt the same however it was written."""
        cells = self._cells(name).take(rows)
        numbers = read_numbers(cells, self.convention).values
        return [
            cells[at] if np.isnan(number) else shown(number) for at, number in enumerate(numbers)
        ]

    def as_written(self, name: str) -> pd.Series:
        """A column to hand back: text and identifiers as typed, and other numbers as numbers."""
        column = self.column(name)
        if name in self.typed and (may_be_text(column.dtype) or spelling_matters(self.typed[name])):
            return pd.Series(self.typed[name].as_typed(), column.index, name=name)
        return column

    def numbers(self, name: str, rows: np.ndarray | None = None) -> np.ndarray:
        """A column as finite numbers, with NaN for gaps.

        With `rows` (positions), the others do not count.
        """
        part = slice(None) if rows is None else rows
        if (ready := self._small_numbers.get(name)) is not None:
            return ready[part]
        column = self.column(name)
        if _is_numeric(column.dtype):
            values, fault = np.asarray(column.array, dtype=float), None
            if np.fmax.reduce(np.abs(values), initial=0) < 2**53:
                self._small_numbers[name] = values
            values = values[part]
        else:
            values, fault = self._read_text(name, rows)
        if not fault and np.fmax.reduce(np.abs(values), initial=0) >= 2**53:
            fault = lost_digits(self._cells(name).take(part), values)
        if fault:
            raise self._error(name, fault, rows)
        return values

    @cached_property
    def _small_numbers(self) -> dict[str, np.ndarray]:
        """The columns that need no further check. Ranking many groups asks for each many times."""
        return {}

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
            remedy = "Add it to the levels if it is one, or say that it marks a gap."
            fault = Fault(int(strange.argmax()), why, remedy, ("criteria.levels", "input.missing"))
            raise self._error(name, fault, rows)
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

        A correction is an object's label, a column and the new text. It is read in its column's
        own style, and does not change how the other cells are read.
        """
        corrections = [(label, self.resolve(name), text) for label, name, text in corrections]
        if not corrections:
            return self
        rows = locate(self.frame.index, [label for label, _, _ in corrections])
        old = {name: self._cells(name) for name in {name for _, name, _ in corrections}}
        edits: dict[str, dict[int, str]] = defaultdict(dict)
        notes = list(self.notes)
        for row, (label, name, text) in zip(rows, corrections, strict=True):
            if name not in self.frame:
                raise TableError(
                    f"{self.source}: '{name}' names the objects. Change a name in the file itself.",
                    settings=["input.corrections"],
                )
            was = old[name][row]
            if self.layout.decimal == "," and name not in self.typed:
                was = was.replace(".", ",")
            change = f"Corrected '{name}' of '{label}' from '{was}' to '{text}'."
            notes.append(Note(change, "corrections"))
            edits[name][int(row)] = text
        new = {name: self._retyped(name, old[name], edits[name]) for name in edits}
        return replace(self, notes=tuple(notes), recipe={}).with_cells(new)

    def _retyped(self, name: str, cells: Cells, edits: Mapping[int, str]) -> Cells:
        if not (_is_numeric(self.frame[name].dtype) or name in self.unclear):
            return cells.edited(edits)
        try:
            return retyped_numbers(cells, edits, self.convention)
        except TableError as error:
            raise TableError(
                f"{self.source}: In the correction of '{name}', {error.text}",
                settings=["input.corrections"],
            ) from None

    def spelt(self, value: float | str | None) -> str:
        """A cell's value as text that `corrected` reads back in just one way."""
        if value is None or isinstance(value, str):
            return value or ""
        text = np.format_float_positional(value, trim="-")
        if text[-4:-3] == ".":  # 1.234 could be a thousand or so
            text += "0"
        return text.replace(".", self.layout.decimal or ".")

    def with_cells(self, cells: Mapping[str, Cells]) -> "Table":
        """The table with some columns read again, from these cells."""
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

    def _read_text(self, name: str, rows: np.ndarray | None) -> tuple[np.ndarray, Fault | None]:
        """The numbers in a column that the frame holds as text."""
        cells, kind = self._cells(name), self.kind_of(name)
        part = slice(None) if rows is None else rows
        if kind != "text":
            found = read_quantities(cells, kind, self.convention.dates)
            return found.values[part], wrong_quantity(cells.take(part), found, part, kind)
        reading = read_numbers(cells, self.convention)
        if rows is not None:
            seen = reading.marks.pop() if len(reading.marks) == 1 else self.convention.seen
            reading = read_numbers(cells.take(rows), replace(self.convention, seen=seen))
        fault = reading.fault
        if fault and not fault.remedy and not mostly_numbers(cells) and name not in self.unclear:
            remedy = "If the column holds levels, give their order from worst to best."
            fault = fault._replace(remedy=remedy, settings=("criteria.levels",))
        return reading.values, fault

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
        """Each cell's code (-1 if blank), and each code's spelling and place in `wanted`."""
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

    def _error(self, name: str, fault: Fault, rows: np.ndarray | None) -> TableError:
        row = fault.row if rows is None else int(rows[fault.row])
        if name in self.typed:
            cell = self.typed[name][row]
        else:
            cell = Cells.of(self.column(name).iloc[[row]])[0]
        fault = misread_sign(fault, cell, self.layout.encoding)
        return cell_error(fault, cell, name, self.frame.index[row]).within(f"{self.source}: ")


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
