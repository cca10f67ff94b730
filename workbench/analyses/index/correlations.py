"""How the members of an index move together."""

from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats

FEWEST_PAIRS = 3  # any two points lie on a line


class Moments(NamedTuple):
    """Square tables, each entry from the objects that have both columns. NaN is undefined."""

    covariance: Floats
    correlation: Floats
    objects: Floats


def moments(columns: Floats, row_weights: Floats) -> Moments:
    """Covariances and Pearson's correlations of the columns, which may have gaps."""
    known = ~np.isnan(columns)
    # Counting from a value of the column itself makes a constant column exactly 0.
    origins = columns[known.argmax(axis=0), np.arange(columns.shape[1])]
    values = np.where(known, columns - origins, 0.0)
    counted = known * row_weights[:, None]
    objects = (counted > 0).T.astype(float) @ known
    with np.errstate(divide="ignore", invalid="ignore"):
        total = known.T @ counted
        mean = values.T @ counted / total
        variance = (values**2).T @ counted / total - mean**2
        covariance = values.T @ (values * row_weights[:, None]) / total - mean * mean.T
        correlation = np.clip(covariance / np.sqrt(variance * variance.T), -1, 1)
    varies = variance > 1e-24  # less is rounding, as in the mean of two opposite members
    defined = varies & varies.T & (objects >= FEWEST_PAIRS)
    return Moments(covariance, np.where(defined, correlation, np.nan), objects)


def cronbach_alpha(covariance: Floats) -> float:
    """Unstandardised alpha, from the covariances of a group's members."""
    members, total = len(covariance), covariance.sum()
    if members < 2 or not total > 1e-12 * np.trace(covariance):
        return np.nan
    return float(members / (members - 1) * (1 - np.trace(covariance) / total))


def first_share(correlation: Floats) -> float:
    """The first principal component's share of the variance of the standardised members."""
    varies = ~np.isnan(np.diag(correlation))
    varying = correlation[np.ix_(varies, varies)]
    if len(varying) < 2 or np.isnan(varying).any():
        return np.nan
    return float(np.linalg.eigvalsh(varying)[-1] / len(varying))


def p_value(correlation: float, objects: float) -> float:
    """The two-sided chance of a correlation at least this strong between unrelated columns."""
    from scipy.special import betainc

    return float(betainc((objects - 2) / 2, 0.5, 1 - correlation**2))
