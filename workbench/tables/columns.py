"""Decide for each column whether it holds numbers or text, and say what was repaired."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.tables.cells import Cells, Numbers
from workbench.tables.numerals import (
    GAP_REPAIR,
    Convention,
    Reading,
    mostly_numbers,
    read_numbers,
    read_plain,
)

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Column:
    values: Any  # what the frame shows: an array of numbers or of text
    typed: Cells | None = None  # kept unless the values say it all
    reading: Reading | None = None

    @property
    def unclear(self) -> bool:
        return self.reading is not None and self.reading.fault is not None


def threaded(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, items))


def read_column(cells: Cells, convention: Convention) -> Column:
    if isinstance(cells, Numbers):
        values = np.asarray(cells.values)
        return Column(values, reading=Reading(values))
    plain = read_plain(cells, convention)
    if plain is None and (not mostly_numbers(cells) or cells.minus_grades().any()):
        return _words(cells)
    reading = plain or read_numbers(cells, convention)
    no_numbers = not plain and not reading.fault and np.isnan(reading.values).all()
    if no_numbers and (words := _words(cells)).values.dropna().size:
        return words  # nothing but 'none' or 'NA', which are gaps only among numbers
    if reading.fault:
        return Column(cells.as_words(), cells, reading)
    if are_codes(cells):
        why = "numbers with leading zeros or very many digits look like codes"
        reading.repairs = [Note(f"Kept {{}} as text, because {why}.", "cells")]
        return Column(cells.as_words(), cells, reading)
    says_it_all = plain and not np.isinf(reading.values).any() and not spelling_matters(cells)
    return Column(_narrowed(reading.values), None if says_it_all else cells, reading)


def _words(cells: Cells) -> Column:
    words = cells.as_words()
    repairs = [GAP_REPAIR] if words.isna().sum() > cells.blanks else []
    return Column(words, cells, Reading(np.empty(0), repairs=repairs))


def read_columns(
    cells: Mapping[str, Cells], convention: Convention
) -> tuple[dict[str, Column], Convention]:
    """Read every column; those that prove a decimal mark settle it for those that do not."""
    columns = dict(
        zip(
            cells, threaded(lambda each: read_column(each, convention), cells.values()), strict=True
        )
    )
    readings = {name: column.reading for name, column in columns.items() if column.reading}
    marks = {mark for reading in readings.values() if not reading.fault for mark in reading.marks}
    if len(marks) > 1:
        convention = replace(convention, usual=None)
    elif marks:
        convention = replace(convention, seen=marks.pop())
    for name, reading in readings.items():
        if reading.guessed:
            columns[name] = read_column(cells[name], convention)
    return columns, convention


def repair_notes(columns: Mapping[str, Column]) -> list[Note]:
    """One note for each kind of repair, with the columns that had it."""
    repaired = defaultdict(list)
    for name, column in columns.items():
        if column.reading and not column.unclear:
            for repair in column.reading.repairs:
                repaired[repair].append(name)
    return [
        Note(repair.format(listing(names)), repair.topic, repair.level, repair.settings)
        for repair, names in repaired.items()
    ]


def are_codes(cells: Cells) -> bool:
    """As postcodes and account numbers: whole, with leading zeros or very many digits."""
    sample = cells.sample()
    return bool(sample.like(r"^(0\d\d|\d{16})").any() and not sample.like(r"\d\D|\D\d").any())


def spelling_matters(cells: Cells) -> bool:
    """Identifiers that would not survive as numbers: 01, +4930123, 12E3, or sections."""
    first = cells.take(slice(5000))
    if first.stored.all() or not first.like(r"^(0\d+|\+\d{7,}|\d+[eE]\d+|\d+\.10)$").any():
        return False
    return not first.like("[.,]").any() or are_sections(first)


def are_sections(cells: Cells) -> bool:
    """As in 1.9, 1.10, 1.11, where 1.10 is not 1.1."""
    first = cells.take(slice(5000))
    numbered = first.like(r"^\d+\.([1-9]|[12]\d)$")
    return bool(
        (numbered == first.filled).all()
        and first.like(r"\.10$").any()
        and first.like(r"\.\d$").any()
    )


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers without gaps as integers, so that years and identifiers are shown as typed."""
    if not all((part == np.rint(part)).all() for part in (values[:100], values)):
        return values
    return values.astype(np.int64) if np.abs(values).max(initial=0) < 2**53 else values
