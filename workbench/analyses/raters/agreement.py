"""How far raters agree on one criterion: the intraclass correlation and Krippendorff's alpha."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers


@dataclass(frozen=True)
class Agreement:
    """`icc` is the reliability of one rater's mark, and `icc_of_mean` that of a cell's mean."""

    icc: float
    icc_of_mean: float
    form: str
    alpha: float
    objects: int
    marks: int


def agreement_on(objects: Integers, raters: Integers, marks: Floats, ordinal: bool) -> Agreement:
    """Both measures are NaN for marks that are all equal, or that no two raters gave together."""
    objects, raters = (np.unique(each, return_inverse=True)[1] for each in (objects, raters))
    size = len(np.bincount(objects))
    complete = len(marks) == size * len(np.bincount(raters))
    form = "ICC(2,1)" if complete else "ICC(1,1)"
    if size < 2 or len(marks) == size or np.ptp(marks) == 0:
        return Agreement(np.nan, np.nan, form, np.nan, size, len(marks))
    icc, per_object = _intraclass(objects, raters if complete else None, marks - marks.mean())
    whole = 1 + (per_object - 1) * icc  # Spearman and Brown's formula
    of_mean = per_object * icc / whole if whole > 1e-9 else np.nan
    return Agreement(icc, of_mean, form, _alpha(objects, marks, ordinal), size, len(marks))


def _intraclass(objects: Integers, raters: Integers | None, marks: Floats) -> tuple[float, float]:
    """Shrout and Fleiss's form 2 with `raters`, else form 1; and the marks that an object has.

    `marks` have mean 0. With unequal numbers of them, the usual effective number is used.
    """
    counts = np.bincount(objects)
    size, total = len(counts), len(marks)
    means = np.bincount(objects, marks) / counts
    between = counts @ means**2 / (size - 1)
    within_squares = ((marks - means[objects]) ** 2).sum()
    each = float((total - counts @ counts / total) / (size - 1))
    if raters is None:
        within = within_squares / (total - size)
        return float((between - within) / (between + (each - 1) * within)), each
    rater_squares = (np.bincount(raters, marks) ** 2).sum() / size
    judges = rater_squares / (each - 1)
    error = (within_squares - rater_squares) / ((size - 1) * (each - 1))
    whole = between + (each - 1) * error + each * (judges - error) / size
    return float((between - error) / whole) if whole > 0 else np.nan, each


def _alpha(objects: Integers, marks: Floats, ordinal: bool) -> float:
    """Krippendorff's interval alpha. On the marks' mid-ranks, it is his ordinal alpha."""
    pairable = np.bincount(objects)[objects] > 1
    values = pd.Series(marks[pairable])
    if values.nunique() < 2:
        return np.nan
    if ordinal:
        values = values.rank()
    cells = values.groupby(objects[pairable])
    return float(1 - (cells.size() * cells.var()).sum() / (len(values) * values.var()))
