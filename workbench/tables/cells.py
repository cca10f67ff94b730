"""A column's cells as they were typed, and what counts as a gap or as the same text."""

import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from numbers import Real
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

UNCALCULATED = "(formula)"  # stands in a cell whose formula has no saved value
_SIGNS = "- -- --- – — − . .. ... … : ? #n/a #nv <na> (x)".split()  # noqa: SIM905
_SHORT = ["n/a", "n.a.", "n.a", "n/d", "n.d.", "k.a.", "nan"]
_SHORT += [f"[{each}]" for each in ascii_lowercase]
_WORDS = ["na", "none", "null", "missing", "no data", "not available", "\\n"]


def _spellings(marks: list[str]) -> pa.Array:
    cases = (
        str.lower,
        str.upper,
        str.title,
        str.capitalize,
        lambda mark: mark.replace("nan", "NaN"),
    )
    return pa.array({case(mark) for mark in marks for case in cases}, pa.large_string())


GAPS_AMONG_WORDS = _spellings(_SIGNS + _SHORT)  # there 'NA' may be Namibia, and 'none' a level
GAPS = _spellings(_SIGNS + _SHORT + _WORDS)
_PLUSES = _spellings(["+", "++", "+++"])


def flags(answers: pa.Array) -> np.ndarray:
    """Arrow booleans as a NumPy mask, in which a blank cell is False."""
    return np.array(answers.fill_null(False) if answers.null_count else answers, dtype=bool)


def blanked(text: pa.Array, where: np.ndarray) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, text.type), text) if where.any() else text


def trimmed(text: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(text)
    return blanked(text, flags(pc.equal(pc.binary_length(text), 0)))


def shown(value: object) -> str:
    """A value as a person would type it: 2020.0 is '2020'."""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def shifted(number: str, places: int) -> str:
    """A number with its decimal point moved, which unlike a product adds no rounding noise.

    >>> shifted("0.07", 2)
    '7'
    """
    return format(Decimal(number).scaleb(places), "f")


def one_spelling(text: str) -> str:
    """The text with accents joined to their letters, and one space between words."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(text: str) -> str:
    """What is left of a text when case and spacing do not count."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


class Cells:
    """Trimmed text, null where blank.

    `stored` marks cells that held a true number, not text to interpret. A workbook's
    percentage is stored as it shows, with its sign: '12%'.
    """

    def __init__(self, text: pa.Array, stored: np.ndarray) -> None:
        self.text, self.stored = text, stored

    @classmethod
    def typed(cls, text: pa.Array | Iterable[str | None]) -> "Cells":
        array: Any = (
            text
            if isinstance(text, pa.Array | pa.ChunkedArray)
            else pa.array(text, pa.large_string())
        )
        return cls(trimmed(array.cast(pa.large_string())), np.zeros(len(array), bool))

    @classmethod
    def of(cls, column: pd.Series) -> "Cells":
        if isinstance(column.dtype, pd.StringDtype):
            return cls.typed(pa.array(column))
        if column.dtype.kind in "iuf" and not isinstance(column.dtype, pd.SparseDtype):
            return Numbers(pa.array(column, from_pandas=True))
        values = column.astype(object).where(column.notna(), None).tolist()
        stored = [
            isinstance(each, Real | Decimal) and not isinstance(each, bool) for each in values
        ]
        text = cls.typed([None if each is None else shown(each) for each in values]).text
        return cls(text, np.array(stored, bool))

    @classmethod
    def of_numbers(cls, values: np.ndarray, percent: np.ndarray) -> "Cells":
        text = pa.array(values, from_pandas=True).cast(pa.large_string())
        if percent.any():
            sign, nothing = pa.scalar("%", text.type), pa.scalar("", text.type)
            text = pc.if_else(percent, pc.binary_join_element_wise(text, sign, nothing), text)
        return cls(text, ~np.isnan(values))

    @classmethod
    def stacked(cls, parts: Iterable["Cells"]) -> "Cells":
        """The cells of all parts, one after another."""
        parts = list(parts)
        chunks = [chunk for part in parts for chunk in getattr(part.text, "chunks", [part.text])]
        text = pa.concat_arrays(chunks) if chunks else pa.array([], pa.large_string())
        return Cells(text, np.concatenate([part.stored for part in parts]))

    def __len__(self) -> int:
        return len(self.text)

    @property
    def blanks(self) -> int:
        return int(self.text.null_count)

    def __getitem__(self, row: int) -> str:
        return self.text[int(row)].as_py() or ""

    @property
    def filled(self) -> np.ndarray:
        return flags(self.text.is_valid()) if self.blanks else np.ones(len(self), bool)

    def take(self, rows: np.ndarray | slice) -> "Cells":
        return Cells(
            self.text[rows] if isinstance(rows, slice) else self.text.take(rows), self.stored[rows]
        )

    def sample(self, most: int = 1000) -> "Cells":
        """Filled cells from all over the column."""
        if len(self) <= most:
            return self
        rows = np.flatnonzero(self.filled) if self.blanks else range(len(self))
        return self.take(np.array(rows[:: len(rows) // most + 1], int))

    def like(self, pattern: str) -> np.ndarray:
        return flags(pc.match_substring_regex(self.text, pattern))

    def among(self, marks: pa.Array) -> np.ndarray:
        return flags(pc.is_in(self.text, marks))

    def edited(self, edits: Mapping[int, str], stored: bool = False) -> "Cells":
        """With new text in some rows. `stored` says whether it is a true number."""
        where = np.zeros(len(self), bool)
        where[list(edits)] = True
        new = Cells.typed([edits[row] for row in sorted(edits)]).text
        text = pc.replace_with_mask(self.text, pa.array(where), new)
        return Cells(text, np.where(where, stored, self.stored))

    def without(self, where: np.ndarray) -> "Cells":
        """With some cells emptied."""
        return Cells(blanked(self.text, where), self.stored & ~where) if where.any() else self

    def as_fractions(self) -> "Cells":
        """With a workbook's percentages as it stores them: 0.12 for 12%."""
        rows: list[int] = np.flatnonzero(self.stored & self.like("%$")).tolist()
        fractions = {row: shown(float(shifted(self[row][:-1], -2))) for row in rows}
        return self.edited(fractions, stored=True) if fractions else self

    def spellings(self) -> list[str]:
        """The different texts, in order of appearance."""
        return list(pc.unique(self.text).drop_null().to_pylist())

    def as_typed(self) -> pd.api.extensions.ExtensionArray:
        return pd.array(self.text, dtype="str")

    def as_words(self) -> pd.api.extensions.ExtensionArray:
        return pd.array(
            blanked(self.text, self.among(GAPS_AMONG_WORDS) & ~self.minus_grades()), dtype="str"
        )

    def minus_grades(self) -> np.ndarray:
        """Dashes mark a gap, except beside + or ++."""
        return self.like("^-+$") if self.among(_PLUSES).any() else np.zeros(len(self), bool)

    def gaps_among_levels(self) -> np.ndarray:
        """Here 'none' is more likely a level than a gap."""
        return np.asarray(self.among(GAPS) & ~self.like("(?i)^none$") & ~self.minus_grades())


class Numbers(Cells):
    """Cells that are numbers already. Their text is made only if it is asked for."""

    def __init__(self, values: pa.Array) -> None:
        self.values = values

    @cached_property
    def text(self) -> pa.Array:
        return self.values.cast(pa.large_string())

    @cached_property
    def stored(self) -> np.ndarray:  # type: ignore[override]
        return self.filled

    @property
    def filled(self) -> np.ndarray:
        return flags(self.values.is_valid()) if self.blanks else np.ones(len(self), bool)

    @property
    def blanks(self) -> int:
        return int(self.values.null_count)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, row: int) -> str:
        return self.take(slice(row, row + 1)).text[0].as_py() or ""

    def take(self, rows: np.ndarray | slice) -> Cells:
        return Numbers(self.values[rows] if isinstance(rows, slice) else self.values.take(rows))
