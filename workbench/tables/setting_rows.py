"""Rows of directions and weights among the first and last rows, whatever they are called."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats
from workbench.messages.notes import Note
from workbench.tables.cells import flags
from workbench.tables.draft import Draft
from workbench.tables.factors import (
    are_directions,
    are_shares,
    less_their_total,
    signs_of,
    with_directions,
    with_weights,
)
from workbench.tables.numerals import looks_numeric, mostly_numbers
from workbench.tables.row_marks import is_word, marks_of, off_scale, others_than
from workbench.tables.words import direction_of, speaks_of_directions, speaks_of_weights

TOP, FOOT = 3, 12  # how many rows are looked at


def name_by_numbers(draft: Draft) -> Draft:
    """Objects called 1, 2, 3, in a first column that also holds the labels of other rows."""
    name, cells = next(iter(draft.columns.items()))
    if draft.names or draft.options.name is not None or draft.height > 5000:
        return draft
    numbers = [each for each in cells.spellings() if each.isdecimal()]
    counts = len(numbers) > 2 and numbers == [str(at + 1) for at in range(len(numbers))]
    has_labels = any(is_word(cells[row]) for row in draft.edge_rows(TOP, FOOT))
    return replace(draft, settled_names=[name]) if counts and has_labels else draft


def take_answered_rows(draft: Draft) -> Draft:
    """Do what the user says about rows, in answer to a question or unasked."""
    for key, role in draft.options.rows.items():
        rows = _rows_called(draft, key)
        if not rows:
            continue
        draft = replace(draft, answered=draft.answered | {key})
        if role == "object":
            draft = replace(draft, confirmed=draft.confirmed | set(draft.rows[rows].tolist()))
            continue
        lines = [draft.line(row) for row in rows]
        labels = [line.label for line in lines]
        if role == "directions":
            draft = with_directions(draft, lines[0]).without_settings(rows, labels)
        elif role == "weights":
            draft = with_weights(draft, lines[0]).without_settings(rows, labels)
        else:
            draft = draft.noting(*(Note(f"Left out {each}, as asked.", "rows") for each in lines))
            draft = draft.without(rows, labels)
    return draft


def take_column_numbers(draft: Draft) -> Draft:
    """Official forms number their columns under the header: 1, 2, 3, 4."""
    cells = [column[0].strip("()") for column in draft.columns.values()]
    counts = len(cells) > 2 and cells == [str(at + 1) for at in range(len(cells))]
    if not counts or draft.rows[0] in draft.confirmed or mostly_numbers(draft.labels):
        return draft
    text = f"Left out {draft.place(0)}, which numbers the columns."
    return draft.noting(Note(text, "rows", settings=["input.rows"])).without([0], cells[:1])


def take_direction_rows(draft: Draft) -> Draft:
    """A row of min and max, benefit and cost, + and -, or 1 and -1."""
    if draft.directions or draft.height < 3:
        return draft
    for row in draft.edge_rows(TOP, FOOT):
        if _gives_directions(draft, row):
            line = draft.line(row)
            return with_directions(draft, line).without_settings([row], [line.label])
    return draft


def take_weight_rows(draft: Draft) -> Draft:
    """A row that adds up to 1 or 100, or is called weights, and does not fit among the objects."""
    if draft.height < 3 or not draft.numeric:
        return draft
    rows = [row for row in draft.edge_rows(TOP, FOOT) if _gives_weights(draft, row)]
    if not rows:
        return draft
    # Marks such as 5, 3, 4 often stand next to the shares that were worked out from them.
    beside = {row + step for row in rows for step in (-1, 1)} & set(draft.edge_rows(TOP, FOOT))
    rows = sorted({*rows, *(row for row in beside if speaks_of_weights(draft.labels[row]))})
    lines = [draft.line(row) for row in rows]
    values = draft.numbers(rows)
    shares = np.nan_to_num(values / np.nansum(values, axis=1, keepdims=True))
    if draft.weights or not np.allclose(shares, shares[0], atol=0.006):
        raise draft.question(rows[-1], "is a second row of weights", ["skip", "weights", "object"])
    return with_weights(draft, lines[0]).without_settings(rows, [line.label for line in lines])


def _rows_called(draft: Draft, key: str) -> list[int]:
    labels = pc.utf8_lower(draft.labels.text)
    by_label = np.flatnonzero(flags(pc.equal(labels, key.strip().lower())))
    if len(by_label):
        return list(by_label.tolist())
    if draft.layout.transposed:
        return [row for row in range(draft.height) if draft.place(row).lower() == key.lower()]
    number = key.lower().removeprefix("row").strip()
    return np.flatnonzero(draft.rows + 1 == int(number)).tolist() if number.isdecimal() else []


def _gives_directions(draft: Draft, row: int) -> bool:
    first = [cells[row] for name, cells in draft.columns.items() if name not in draft.names][:3]
    if not any(direction_of(each) or len(each) <= 3 for each in first):  # a quick refusal
        return False
    line = draft.line(row)
    if not are_directions(line.cells):
        return False
    signs, label = signs_of(line.cells), line.label
    signed = [name for name, sign in zip(line.columns, signs, strict=True) if sign]
    if not looks_numeric(line.cells).any():
        # Words under columns of numbers. Among grades such as b and c, a label must vouch for them.
        numeric = [name for name in signed if mostly_numbers(draft.columns[name])]
        return 2 * len(numeric) >= len(signed) or speaks_of_directions(label)
    marks = marks_of(draft, row)
    if marks.in_series or marks.has_own_text or len(signed) < 2 or not draft.numeric:
        return False
    values, others = draft.numbers([row])[0], others_than(draft, row)
    if speaks_of_directions(label) and (0 not in values or -1 in values):
        return True
    if -1 not in values or np.isin(others, [1, -1]).mean() > 0.3:
        if speaks_of_directions(label):
            raise draft.question(row, "may give directions", ["directions", "skip", "object"])
        return False
    no_negatives = not (others < 0).any()
    outside = (values < np.fmin.reduce(others)) | (values > np.fmax.reduce(others))
    if no_negatives and outside.sum() >= 2 and 0 not in values:
        return True
    if no_negatives or (outside.any() and marks.at_end):
        raise draft.question(row, "holds only 1 and -1", ["directions", "object"])
    return False


def _gives_weights(draft: Draft, row: int) -> bool:
    values = draft.numbers([row])[0]
    named, adds_up = speaks_of_weights(draft.labels[row]), are_shares(values)
    if not (named or adds_up) or (values < 0).any() or np.isnan(values).all():
        return False
    marks, off = marks_of(draft, row), off_scale(draft, row)
    if marks.has_own_text or (marks.in_series and not adds_up):  # as W is after U and V
        return False
    filled = less_their_total(values)
    filled = filled[~np.isnan(filled)]
    far_off = off >= 2 and 2 * off >= len(filled)
    if named:
        if adds_up or far_off or marks.beside_taken:
            return True
        if not marks.at_end:
            return False
        raise draft.question(row, "is called weights but fits the objects", ["weights", "object"])

    others = others_than(draft, row)
    if marks.in_series or np.mean([are_shares(each) for each in others[:20]]) > 0.4:
        return False  # every row of a table of shares adds up
    chosen_by_hand = _look_chosen(filled)
    if chosen_by_hand and marks.beside_taken and (off or marks.at_end):
        return True
    if chosen_by_hand and off and marks.at_end and (marks.breaks_series or marks.nameless):
        return True
    if chosen_by_hand and far_off and (marks.at_end or marks.apart or off == len(filled)):
        return True
    in_fives = (filled % 5 == 0).all() and not (np.nan_to_num(others) % 5 == 0).all()
    unusual = marks.breaks_series or (len(filled) > 2 and (in_fives or filled.sum() < 10))
    if far_off or (marks.at_end and draft.names and (off or marks.apart or unusual)):
        raise draft.question(row, "adds up as weights do", ["weights", "skip", "object"])
    return False


def _look_chosen(shares: Floats) -> bool:
    """An object's whole numbers may well add up to 100 by chance, but rarely in steps of 5."""
    return bool(np.nansum(shares) < 10 or (shares % 5 == 0).all() or (shares % 1 > 0).all())
