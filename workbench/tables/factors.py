"""Lines of directions and of weights: what their cells mean, and the rows that are called so."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.arrays import Floats
from workbench.messages.errors import TableError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.tables.cells import GAPS, Cells, folded
from workbench.tables.draft import Draft, SheetLine
from workbench.tables.numerals import Convention, read_numbers
from workbench.tables.words import FACTOR, WEIGHT, direction_of

_DASHES = ["-", "−", "–", "(-)"]


def take_factor_rows(draft: Draft) -> Draft:
    """A row called Factor gives the directions, and one called Weight beside it the weights."""
    labels = {row: _label(draft.columns, row) for row in draft.edge_rows(3, 3)}
    weighing = [row for row, (_, label) in labels.items() if label in WEIGHT]
    for row, (column, label) in labels.items():
        beside = sorted(weighing, key=lambda each: abs(each - row))[:1]
        on_top = row == 0 or (row, beside) == (1, [0])
        if label not in FACTOR or (label == "impact" and not on_top):  # lower down, it is a name
            continue
        line = draft.line(row, [column])
        is_template = on_top and label == FACTOR[0]
        if not (is_template or are_directions(line.cells)):
            continue
        taken = with_directions(replace(draft, label_column=column), line)
        for each in beside:
            taken = with_weights(taken, draft.line(each, [column]))
        if is_template and all(abs(each - row) == 1 for each in beside):
            taken = replace(taken, notes=draft.notes)  # the documented layout needs no note
        rows = [row, *beside]
        return taken.without_settings(rows, [draft.columns[column][each] for each in rows])
    return draft


def with_directions(draft: Draft, line: SheetLine) -> Draft:
    signs = signs_of(line.cells)
    if np.isnan(signs).any():
        at = int(np.isnan(signs).argmax())
        raise TableError(
            f"The {line.label or 'direction'} row has '{line.cells[at]}' in column"
            f" '{line.columns[at]}'. Write 1, max or benefit where more is better, -1, min or cost"
            " where less is, and nothing under any other column."
        )
    directions = {name: int(sign) for name, sign in zip(line.columns, signs, strict=True) if sign}
    return replace(draft, directions=directions).noting(directions_note(directions, str(line)))


def with_weights(draft: Draft, line: SheetLine) -> Draft:
    reading = read_numbers(line.cells, draft.convention)
    wrong = (reading.values < 0) | np.isinf(reading.values)
    if reading.fault or wrong.any():
        at, why = reading.fault[:2] if reading.fault else (int(wrong.argmax()), "is out of range")
        raise TableError(
            f"The Weight row has '{line.cells[at]}' in column '{line.columns[at]}', which {why}."
            " Write a plain number, 0 or more."
        )
    values = less_their_total(reading.values)
    weights = {
        name: float(value)
        for name, value in zip(line.columns, values, strict=True)
        if not np.isnan(value)
    }
    return replace(draft, weights=weights).noting(weights_note(weights, str(line)))


def leave_no_default(weights: Mapping[str, float]) -> bool:
    """An empty weight is 1, but beside shares or percentages that would be arbitrary."""
    return any(weights.values()) and not 1 <= max(weights.values()) < 10


def check_shares(draft: Draft) -> Draft:
    blank = [name for name in draft.directions if name not in draft.weights]
    if blank and leave_no_default(draft.weights):
        raise TableError(
            f"The Weight row is empty in column '{blank[0]}'. Give its share too, or 0 to leave it"
            " out."
        )
    return draft


def directions_note(directions: Mapping[str, int], source: str) -> Note:
    parts = [
        f"{word} is better in {listing(names, most=12)}"
        for word, sign in (("more", 1), ("less", -1))
        if (names := [name for name in directions if directions[name] == sign])
    ]
    return Note(f"Took the directions from {source}: {'; '.join(parts) or 'none'}.", "settings")


def weights_note(weights: Mapping[str, float], source: str) -> Note:
    listed = listing([f"'{name}' {value:.4g}" for name, value in weights.items()], 12, quote=False)
    return Note(f"Took the weights from {source}: {listed or 'none'}.", "settings")


def signs_of(cells: Cells) -> Floats:
    """1, -1, 0 for no criterion, and NaN for a cell that is none of these."""
    words = [folded(cells[at]) for at in range(len(cells))]
    worded = np.array([direction_of(word) for word in words])
    if set(words) - {""} == {"s", "d"}:  # Polish stimulants and destimulants; alone, s is a unit
        worded = np.array([{"s": 1, "d": -1}.get(word, 0) for word in words])
    values = read_numbers(cells, Convention()).values
    dash = np.isin(words, _DASHES)
    minus = dash & ("+" in words or "(+)" in words)  # a dash alone could be a minus or a gap
    blank = ~cells.filled | (cells.among(GAPS) & ~dash)
    cases = [worded != 0, minus, blank, np.isin(values, [1, 0, -1])]
    return np.select(cases, [worded, -1, 0, values], np.nan)


def are_directions(cells: Cells) -> bool:
    signs = signs_of(cells)
    return bool(signs.any() and not np.isnan(signs).any())


def less_their_total(values: Floats) -> Floats:
    """Weights without a last cell that holds their sum, as a check that they add up."""
    filled = np.flatnonzero(~np.isnan(values))
    if len(filled) < 3 or not np.isclose(values[filled[-1]], [1, 100]).any():
        return values
    if not np.isclose(values[filled[:-1]].sum(), values[filled[-1]], rtol=0.011):
        return values
    return np.where(np.arange(len(values)) == filled[-1], np.nan, values)


def are_shares(values: Floats) -> bool:
    """Whether numbers add up to 1 or 100, but for their rounding: 0.33, 0.33 and 0.33 do."""
    values = less_their_total(values)
    values = values[~np.isnan(values)]
    if (values > 0).sum() < 2 or (values < 0).any():
        return False
    total = values.sum()
    whole = 1 if total < 10 else 100
    decimals = next((each for each in range(7) if np.allclose(values, values.round(each), 0)), 7)
    rounding = len(values) * 10.0**-decimals / 2 if decimals or np.ptp(values) == 0 else 0
    return bool(abs(total - whole) <= min(rounding, 0.011 * whole) + 1e-6)


def _label(columns: Mapping[str, Cells], row: int) -> tuple[str, str]:
    """The column and the word by which a row calls itself Factor or Weight."""
    for name, cells in columns.items():
        text = folded(cells[row]).rstrip(":").removesuffix("(%)").removesuffix("%")
        if text[:1].isalpha():
            return name, text
    return "", ""
