"""What sets a row apart from the objects, other than its arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats
from workbench.tables.cells import GAPS, Cells
from workbench.tables.draft import Draft
from workbench.tables.factors import are_shares
from workbench.tables.words import is_one_of_a_series, share_of_summary_words

SAMPLE = 300


@dataclass(frozen=True)
class RowMarks:
    summary_words: float  # the share of its label that speaks of a summary
    nameless: bool  # while the others have names
    anonymous: bool  # the table has no names at all
    in_series: bool  # its name is built like the others'
    breaks_series: bool  # theirs are built alike, and its own is not
    apart: bool  # a blank or taken row is above it, and that is rare in this table
    beside_taken: bool  # next to a row that is no object
    at_end: bool  # the first or the last row
    has_blanks: bool  # in columns that nearly all others fill
    nearly_empty: bool  # one number under three or more columns, as a parameter has
    has_own_text: bool  # in a column of text other than the names, as an object has

    @property
    def is_telling(self) -> bool:
        """Whether the row's look alone is reason enough to ask about it."""
        return bool(self.summary_words) or self.nameless or (self.apart and self.nearly_empty)


def marks_of(draft: Draft, row: int) -> RowMarks:
    label, first_rows = draft.labels[row], [at for at in range(min(draft.height, 12)) if at != row]
    labels = [draft.labels[at] for at in first_rows]
    others = [name for name in draft.columns if name not in draft.names]
    blank = [name for name in others[:60] if not draft.columns[name][row]]
    texts = [name for name in others[:60] if name not in draft.numeric and name not in blank]
    gaps = np.diff(draft.rows[: SAMPLE + 1]) > 1
    in_series = is_one_of_a_series(label, labels)
    numbers = int((~np.isnan(draft.numbers([row]))).sum())
    place = int(draft.rows[row])
    return RowMarks(
        summary_words=share_of_summary_words(label),
        nameless=not label and 2 * sum(map(bool, labels)) > len(labels),
        anonymous=not label and not any(labels),
        in_series=in_series,
        breaks_series=not in_series and len(labels) > 2 and is_one_of_a_series(labels[1], labels),
        apart=bool(
            row and place - draft.rows[row - 1] > 1 and (gaps.sum() < 3 or gaps.mean() < 0.4)
        ),
        beside_taken=bool({place - 1, place + 1} & draft.taken_rows),
        at_end=row in (0, draft.height - 1),
        has_blanks=any(draft.columns[name].blanks <= 2 + draft.height / 10 for name in blank),
        nearly_empty=numbers == 1 and len(draft.numeric) > 2,
        has_own_text=bool(label)
        and any(draft.columns[name].blanks < draft.height / 2 for name in texts),
    )


def is_word(cell: str) -> bool:
    return cell.replace(" ", "").isalpha() and not Cells.typed([cell]).among(GAPS).any()


def others_than(draft: Draft, *left_out: int) -> Floats:
    """The numbers of a sample of the other rows."""
    rows = np.arange(0, draft.height, draft.height // SAMPLE + 1)
    return draft.numbers(rows[~np.isin(rows, left_out)])


def off_scale(draft: Draft, row: int, strictly: bool = False, along: Sequence[int] = ()) -> int:
    """In how many columns a row is far beyond all others, or a fraction under whole numbers.

    `strictly` asks for more where the others differ widely, as the sizes of countries do.
    `along` are rows in the same doubt, which would otherwise vouch for it.
    """
    values, others = draft.numbers([row])[0], others_than(draft, row, *along)
    if len(others) < 30:  # a second row of weights must not hide the first
        ordinary = others[[not are_shares(each) for each in others]]
        others = ordinary if len(ordinary) > 1 else others
    low, high = np.fmin.reduce(others), np.fmax.reduce(others)
    mostly_whole = (others % 1 == 0).mean(axis=0) >= 0.5
    times = np.fmax(3, high / np.where(low > 0, low, np.nan)) if strictly else 3
    far = ((low > 0) & (values < low / times)) | ((high > 0) & (values / times > high))
    return int((far | (mostly_whole & (low >= 1) & (values > 0) & (values < 1))).sum())
