"""First and last rows that no step could explain, but that may well be no objects.

These steps only ask or warn: a wrong guess either way would change the ranking.
"""

import re

import numpy as np

from workbench.messages.notes import Note
from workbench.tables.draft import Draft
from workbench.tables.factors import are_shares
from workbench.tables.row_marks import RowMarks, is_word, marks_of, off_scale, others_than
from workbench.tables.words import speaks_of_parameters, speaks_of_weights

_LONGEST_RUN = 4  # of rows that are in doubt together


def ask_about_words(draft: Draft) -> Draft:
    """Words under columns of numbers: directions in a language unknown here, or other settings."""
    if draft.height < 3 or len(draft.numeric) < 3:
        return draft
    for row in draft.edge_rows(1, 1):
        words = {draft.columns[name][row] for name in draft.numeric}
        if not all(map(is_word, words)):
            continue
        if len(words) == 2 and not draft.directions:
            why = "may give directions, in unknown words. Write min and max in the file"
            raise draft.question(row, why, ["skip", "object"])
        if draft.directions or draft.weights:
            raise draft.question(row, "has words where the others have numbers", ["skip", "object"])
    return draft


def ask_about_rows_cut_off(draft: Draft) -> Draft:
    """Directions and weights stand outside the objects, so the few rows beyond them are suspect.

    They may be thresholds or steps of the working, or objects that were added later.
    """
    for place in sorted(draft.setting_rows):
        above = int(np.searchsorted(draft.rows, place))
        beyond = range(above) if 2 * above < draft.height else range(above, draft.height)
        for row in beyond:
            if draft.rows[row] not in draft.confirmed and not marks_of(draft, row).in_series:
                why = "is cut off from the objects by the directions or weights"
                raise draft.question(row, why, ["skip", "object"])
    return draft


def ask_about_thresholds(draft: Draft) -> Draft:
    """PROMETHEE's q and p are in the criteria's units, so only their labels give them away."""
    for row in draft.edge_rows(1, 1):
        label = draft.labels[row]
        if draft.height < 4 or not draft.numeric or not speaks_of_parameters(label):
            continue
        marks = marks_of(draft, row)
        middle = draft.labels[draft.height // 2]
        is_lettered_alike = marks.in_series and label.islower() == middle.islower()  # p, q, r, s
        if not (marks.has_own_text or is_lettered_alike):
            raise draft.question(row, "may hold thresholds", ["skip", "object"])
    return draft


def ask_about_ideals(draft: Draft) -> Draft:
    """The best and worst values under unknown names, where the odds alone are too short to ask."""
    if draft.height < 5 or not draft.numeric:
        return draft
    last, free = draft.height - 1, draft.edge_rows(2, 2)
    for run in ([last - 1, last], [0, 1], [last], [0]):
        if set(run) <= set(free) and _are_ideals(draft, run):
            why = "may be an object, or the best or worst values of the other rows"
            raise draft.question(run[0], why, ["skip", "object"])
    return draft


def ask_about_odd_ends(draft: Draft) -> Draft:
    """A first or last row that is unlike the objects may be weights such as 3, 2, 1."""
    if draft.height < 3 or len(draft.numeric) < 2:
        return draft
    for row in draft.edge_rows(1, 1):
        values, marks = draft.numbers([row])[0], marks_of(draft, row)
        if marks.in_series or marks.has_own_text:
            continue
        off, filled = off_scale(draft, row, strictly=True), values[~np.isnan(values)]
        like_weights = np.isin(filled, np.arange(11)).all() or (abs(filled) <= 1).all()
        mostly_off = off >= 2 and 2 * off > len(filled)
        why = "is on quite another scale than the other rows"
        if mostly_off and like_weights and draft.names:
            raise draft.question(row, why, ["weights", "directions", "skip", "object"])
        if like_weights and _is_odd_one_out(draft, row, marks) and not draft.weights:
            why = "stands apart from the other rows, and may hold weights"
            raise draft.question(row, why, ["weights", "skip", "object"])
        if marks.beside_taken and _opens_a_run_off_scale(draft, row):
            raise draft.question(row, why, ["weights", "skip", "object"])
    return draft


def warn_of_criteria_in_rows(draft: Draft) -> Draft:
    """A scoring sheet often has a row for each criterion, and the weights in a column."""
    if draft.layout.transposed or draft.height > 100:
        return draft
    for name in filter(speaks_of_weights, draft.numeric[:3]):
        if are_shares(draft.values(name)):
            text = (
                f"Column '{name}' adds up as weights do, so the rows may be the criteria. If the"
                " objects are in columns, read the table transposed."
            )
            return draft.noting(Note(text, "layout", "warning", ["input.transposed"]))
    return draft


def _is_odd_one_out(draft: Draft, row: int, marks: RowMarks) -> bool:
    """Weights from 1 to 5 look like marks from 1 to 5, so only their label or place can tell."""
    label, values = draft.labels[row], draft.numbers([row])[0]
    if len(values) < 3 or not (values > 0).all() or not np.ptp(values):
        return False
    after_blank_row = marks.apart and not marks.beside_taken
    return bool(label) and (marks.breaks_series or after_blank_row or speaks_of_weights(label))


def _opens_a_run_off_scale(draft: Draft, end: int) -> bool:
    """Steps of the working, such as the entropies above the weights, come several in a row."""
    inwards = 1 if end == 0 else -1
    for length in range(1, min(_LONGEST_RUN, max(1, draft.height - 3)) + 1):
        run = [end + inwards * at for at in range(length)]
        filled = (~np.isnan(draft.numbers(run))).sum(axis=1)
        if all(
            2 <= count == off_scale(draft, row, strictly=True, along=run)
            for row, count in zip(run, filled, strict=True)
        ):
            return True
    return False


def _are_ideals(draft: Draft, run: list[int]) -> bool:
    """Two rows that share out each column's extremes, or one that is best as the sheet directs."""
    values, others = draft.numbers(run), others_than(draft, *run)
    low, high = np.fmin.reduce(others), np.fmax.reduce(others)
    if len(run) == 2:
        fits = (values.min(axis=0) == low) & (values.max(axis=0) == high)
    elif "skip" in draft.options.rows.values() and marks_of(draft, run[0]).beside_taken:
        fits = (values[0] == low) | (values[0] == high)  # the user has left out its partner
    else:
        signs = np.array([draft.directions.get(name, 0) for name in draft.numeric])
        fits = (values[0] == np.where(signs > 0, high, low)) | (signs == 0)
        fits &= np.count_nonzero(signs) > 2
    # In a column of two values, such as yes and no, every object is at an extreme.
    telling = ((others > low) & (others < high)).any(axis=0)
    if not fits.all() or telling.sum() < 3:
        return False
    marks = [marks_of(draft, row) for row in run]
    is_number_zero = re.fullmatch(r"\D+0", draft.labels[run[0]])  # ARAS calls its optimum A0
    if any(each.has_own_text or each.anonymous for each in marks):
        return False
    if any(each.in_series for each in marks):
        return bool(is_number_zero)
    top_marks_throughout = len(run) == 1 and not np.ptp(values[0])  # as real objects often have
    return not top_marks_throughout or marks[0].breaks_series or bool(marks[0].summary_words)
