"""From a criterion's cells to the values that methods see."""

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.messages.errors import StudyError
from workbench.study.criteria import Criterion


def sign_of(criterion: Criterion) -> int:
    """The direction of the treated values.

    Levels count upwards; a distance to a target counts down.
    """
    if criterion.is_ordinal:
        return 1
    return -1 if criterion.target is not None or criterion.direction == "min" else 1


def is_treated(criterion: Criterion) -> bool:
    numbers_as_levels = criterion.ordinal and not criterion.levels
    return (
        numbers_as_levels
        or criterion.log
        or criterion.winsorize > 0
        or criterion.target is not None
    )


def treat(raw: Floats, criterion: Criterion, labels: pd.Index) -> Floats:
    """Winsorise, take the logarithm, then measure the distance to the target, as far as each is
    asked for.
    """
    if criterion.levels:
        return raw
    if criterion.ordinal:
        return np.add(
            np.unique(-raw if criterion.direction == "min" else raw, return_inverse=True)[1],
            1,
            dtype=float,
        )
    if criterion.winsorize:
        raw = np.clip(raw, *np.quantile(raw, [criterion.winsorize, 1 - criterion.winsorize]))
    if criterion.log and raw.min() <= 0:
        raise StudyError(
            f"'{criterion.name}' cannot take a logarithm: it is {raw.min():g} for"
            f" '{labels[raw.argmin()]}'. Turn the logarithm off, or derive a column that is"
            " positive."
        )
    values = np.log(raw) if criterion.log else raw
    if criterion.target is None:
        return values
    target = np.log(criterion.target) if criterion.log else criterion.target
    # 0.1 and 0.3 are equally far from 0.2, though not in binary
    decimals = 13 - np.floor(np.log10(np.maximum(np.abs(values), max(abs(target), 1e-280))))
    return np.asarray(np.rint(np.abs(values - target) * 10.0**decimals) / 10.0**decimals)


def goalposts_of(criterion: Criterion) -> Floats:
    """The worst and the best goalpost in treated units, or NaN."""
    posts = np.array(criterion.goalposts or (np.nan, np.nan), dtype=float)
    return (np.log(posts) if criterion.log else posts)[:: sign_of(criterion)]


def cell_text(value: float, criterion: Criterion) -> str:
    """A raw value as the user would write it."""
    return criterion.levels[int(value) - 1] if criterion.levels else f"{value:.10g}"
