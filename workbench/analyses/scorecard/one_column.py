"""The coarse classes of one column of values, without a table or a study."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.analyses.outcomes.outcome import OneSidedOutcome
from workbench.analyses.scorecard.classing import Classing, find_classes
from workbench.analyses.scorecard.predictors import code_questions, column_values, unanswered_codes
from workbench.arrays import Floats
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import count
from workbench.study.outcome import MAX_CLASSES, MIN_SHARE, Outcome
from workbench.tables.frames import from_frame


def coarse_classes(
    values: ArrayLike,
    good: ArrayLike,
    *,
    row_weights: ArrayLike | None = None,
    max_classes: int = MAX_CLASSES,
    min_share: float = MIN_SHARE,
    cuts: Sequence[float] | None = None,
    special: Sequence[float] | None = None,
    pure_classes: bool = True,
) -> Classing:
    """The classes with the highest information value whose bad rate only rises or only falls.

    Args:
        values: Numbers or categories, with gaps or without.
        good: True or 1 for a good row, false or 0 for a bad one. A row with neither is left out.
        row_weights: How much each row counts.
        max_classes: The most classes, besides those of gaps and special codes.
        min_share: The least share of the weight in a class.
        cuts: Your own cuts, to be judged in place of the best.
        special: The numbers that are codes, each a class of its own; [] says that there are none.
        pure_classes: Whether a class may hold only goods or only bads.

    Returns:
        The classes, with `cuts` or `groups`, `iv`, `chi_square`, a `table` and `notes`.

    >>> coarse_classes([1, 1, 1, 2, 2, 2], [0, 0, 1, 0, 1, 1]).cuts
    (2.0,)
    """
    cells, outcome, weights = _aligned(values, good, row_weights)
    name = "values" if cells.name is None else str(cells.name)
    settings = Outcome.parse(
        {
            "column": "good",
            "max_classes": max_classes,
            "min_share": min_share,
            "cuts": {} if cuts is None else {name: cuts},
            "special": {} if special is None else {name: special},
            "pure_classes": pure_classes,
        }
    )
    rows = np.flatnonzero(~np.isnan(outcome) & (weights > 0))
    goods = int(outcome[rows].sum())
    if not 0 < goods < len(rows):
        raise OneSidedOutcome(
            f"`good` has {count(goods, 'good')} among the {count(len(rows), 'row')} that count."
            " Classing takes both goods and bads."
        )
    table = from_frame(cells.reset_index(drop=True).rename(name))
    column = column_values(table, name, rows)
    weights = weights[rows] / weights[rows].max()  # so that their sum cannot overflow
    found = find_classes(name, column, outcome[rows], weights / weights.mean(), settings)

    notes = list(table.notes)
    if gaps := int(np.isnan(outcome).sum()):
        notes.append(Note(f"Left out for having no outcome: {count(gaps, 'row')}.", "outcome"))
    notes += code_questions(unanswered_codes({name: column}, settings))
    return replace(found, notes=(*notes, *found.notes))


def _aligned(
    values: ArrayLike, good: ArrayLike, row_weights: ArrayLike | None
) -> tuple[pd.Series, Floats, Floats]:
    given = [values, good, np.ones(np.shape(good)) if row_weights is None else row_weights]
    if len(shapes := {np.shape(each) for each in given}) > 1 or np.ndim(good) != 1:
        raise StudyError(
            f"The values, `good` and row weights must be equally long columns, not {shapes}."
        )
    indexes = [each.index for each in given if isinstance(each, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise StudyError(
            "The values, `good` and row weights have different indexes. Align them first."
        )
    cells, flags, given_weights = map(pd.Series, given)
    outcome, weights = (
        pd.to_numeric(each, errors="coerce").to_numpy(float, na_value=np.nan)
        for each in (flags, given_weights)
    )
    if (strange := flags.notna().to_numpy() & (outcome != 0) & (outcome != 1)).any():
        raise StudyError(
            f"`good` must be true or false (1 or 0), but holds '{flags.iloc[strange.argmax()]}'. "
            "Pass a comparison, such as frame['outcome'] == 'repaid'."
        )
    if (strange := ~np.isfinite(weights) | (weights < 0)).any():
        raise StudyError(
            "Row weights must be finite and not negative, not"
            f" {given_weights.iloc[strange.argmax()]}."
        )
    return cells, outcome, weights
