"""The Factor row, which gives each criterion's direction, and the Weight row next to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from workbench.messages.errors import TableError
from workbench.tables.cells import GAPS, Cells, folded
from workbench.tables.numerals import Convention, read_numbers

FACTOR = ("factor", "factors", "faktor", "facteur", "direction", "directions", "polarity", "impact")
WEIGHT = ("weight", "weights", "weighting", "weightings", "gewicht", "gewichtung", "poids")
_UP = ("+", "max", "maximize", "maximise", "maximum", "benefit")
_DOWN = ("min", "minimize", "minimise", "minimum", "cost")


@dataclass(frozen=True)
class Factors:
    rows: list[int] = field(
        default_factory=list
    )  # the Factor row, then the Weight row if there is one
    label_column: str | None = None
    notes: list[str] = field(default_factory=list)


def find_factors(columns: Mapping[str, Cells]) -> Factors:
    """Look for the two rows at the top of the data, then at its foot."""
    height = len(next(iter(columns.values())))
    labels = {
        row: _label(columns, row)
        for row in (0, 1, 2, height - 3, height - 2, height - 1)
        if 0 <= row < height
    }
    weighing = [row for row, (_, label) in labels.items() if label in WEIGHT]
    for row, (column, label) in labels.items():
        beside = sorted(weighing, key=lambda each: abs(each - row))[:1]
        on_top = row == 0 or (row, beside) == (1, [0])
        if label not in FACTOR or (
            label == "impact" and not on_top
        ):  # further down, it is an object's name
            continue
        signs = _signs(_across(columns, row, column))
        plain = on_top and label == FACTOR[0]
        if plain or (signs.any() and not np.isnan(signs).any()):
            notes = (
                []
                if plain
                else [f"Read the row '{columns[column][row]}' as the directions, not as an object."]
            )
            notes += [
                "Read the row 'Weight' as the weights, not as an object."
                for at in beside
                if abs(at - row) > 1
            ]
            return Factors([row, *beside], column, notes)
    if weighing:
        return Factors(
            notes=["The row 'Weight' was read as an object, because there is no 'Factor' row."]
        )
    if height and set(np.nan_to_num(_signs(_across(columns, 0, labels[0][0])), nan=2)) == {1, -1}:
        return Factors(
            notes=["The first row was read as an object. If it gives directions, call it 'Factor'."]
        )
    return Factors()


def read_factors(
    columns: Mapping[str, Cells], found: Factors, convention: Convention
) -> tuple[dict[str, int], dict[str, float]]:
    """Directions and weights, by column."""
    if not found.rows:
        return {}, {}
    names = [name for name in columns if name != found.label_column]
    cells = _across(columns, found.rows[0], found.label_column)
    signs = _signs(cells)
    if np.isnan(signs).any():
        at = int(np.isnan(signs).argmax())
        raise TableError(
            f"The Factor row has '{cells[at]}' in column '{names[at]}'. Write 1, max or benefit"
            " where more is better, -1, min or cost where less is, and nothing under any other"
            " column."
        )
    directions = {name: int(sign) for name, sign in zip(names, signs, strict=True) if sign}
    if len(found.rows) == 1:
        return directions, {}
    cells = _across(columns, found.rows[1], found.label_column)
    reading = read_numbers(cells, convention)
    wrong = (reading.values < 0) | np.isinf(reading.values)
    if reading.fault or wrong.any():
        at, why = reading.fault or (int(wrong.argmax()), "is negative or infinite")
        raise TableError(
            f"The Weight row has '{cells[at]}' in column '{names[at]}', which {why}. Write a plain"
            " number, 0 or more."
        )
    weights = {
        name: float(v) for name, v in zip(names, reading.values, strict=True) if not np.isnan(v)
    }
    blank = [name for name in directions if name not in weights]
    if (
        blank and any(weights.values()) and not 1 <= max(weights.values()) < 10
    ):  # shares, beside which 1 is arbitrary
        raise TableError(
            f"The Weight row is empty in column '{blank[0]}'. Give its share too, or 0 to leave it"
            " out."
        )
    return directions, weights


def _label(columns: Mapping[str, Cells], row: int) -> tuple[str, str]:
    """The column and the word by which a row calls itself Factor or Weight."""
    texts = (
        (name, folded(cells[row]).rstrip(":").removesuffix("(%)").removesuffix("%"))
        for name, cells in columns.items()
        if cells[row]
    )
    name, text = next(((name, text) for name, text in texts if text[:1].isalpha()), ("", ""))
    return name, text


def _across(columns: Mapping[str, Cells], row: int, skipped: str | None) -> Cells:
    others = [cells for name, cells in columns.items() if name != skipped]
    text = Cells.typed([cells[row] for cells in others]).text
    return Cells(text, np.array([cells.stored[row] for cells in others], bool))


def _signs(cells: Cells) -> np.ndarray:
    """1, -1, 0 for no criterion, and NaN for a cell that is none of these."""
    words = np.array([folded(cells[at]) for at in range(len(cells))], object)
    values = read_numbers(cells, Convention()).values
    dash = np.isin(words, ["-", "−", "–"])
    minus = (
        dash if "+" in words else np.zeros(len(cells), bool)
    )  # a dash alone could be a minus or a gap
    blank = ~cells.filled | (cells.among(GAPS) & ~dash)
    cases = [np.isin(words, _UP), np.isin(words, _DOWN) | minus, blank, np.isin(values, [1, 0, -1])]
    return np.select(cases, [1, -1, 0, values], np.nan)
