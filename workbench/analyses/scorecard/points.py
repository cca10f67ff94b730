"""Fitting points to coarse classes, and scoring each row by points that were fitted without it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.scorecard.classing import Classing, ColumnValues, find_classes
from workbench.arrays import Floats, Integers
from workbench.kernels.executor import run_pieces
from workbench.study.outcome import Outcome
from workbench.study.scorecard import Fit, Line
from workbench.tables.cells import folded, shown

POINTS_PER_LOG_ODDS = 20 / np.log(2)  # 20 points double the odds,
EVEN_ODDS = 600 - POINTS_PER_LOG_ODDS * np.log(50)  # and 600 points are odds of 50 to 1
RIDGE = 1e-3  # keeps a logistic fit finite when the classes separate goods from bads


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows with a known outcome and a positive weight, and the settings to fit them by."""

    cells: Mapping[str, ColumnValues]
    good: Floats
    weights: Floats
    classing: Outcome
    fit: Fit

    def take(self, rows: np.ndarray) -> "Sample":
        cells = {name: each[rows] for name, each in self.cells.items()}
        return Sample(cells, self.good[rows], self.weights[rows], self.classing, self.fit)


@dataclass(frozen=True, eq=False)
class Points:
    base: float
    by_class: Mapping[Classing, Floats]

    def scores(self, sample: Sample) -> Floats:
        """A value that the fit never saw gets its column's mean points, so every row is judged."""
        scores = np.full(len(sample.good), self.base)
        for classing, points in self.by_class.items():
            mean = np.average(points, weights=classing.weights)
            or_mean = np.r_[np.where(classing.weights > 0, points, mean), mean]
            scores += or_mean[classing.classes_of(sample.cells[classing.name])]
        return scores

    def lines(self) -> list[Line]:
        return [line for item in self.by_class.items() for line in _lines(*item)]


def _lines(classing: Classing, points: Floats) -> list[Line]:
    """A line for each class that holds rows, and for each special code."""
    conditions: list[dict[str, object]]
    if classing.groups is None:
        conditions = [{"at_least": low, "below": high} for low, high in classing.ranges]
    else:
        conditions = [{"categories": group} for group in classing.groups]
    conditions += [{"categories": shown(code)} for code in classing.special]
    conditions.append({"missing": True})
    # A code that no row had still needs its line, or a later table would score it as an amount.
    seen = classing.weights > 0
    mean = _whole(np.array(np.average(points, weights=classing.weights)))
    points = np.where(seen, points, mean)
    return [
        Line.parse({"column": classing.name, "points": float(points[place]), **conditions[place]})
        for place in np.flatnonzero(seen | classing.is_special)
    ]


def fit_points(sample: Sample) -> Points:
    """Class every column, and give whole points to the classes: 0 to each column's largest."""
    found = run_pieces(_classes_of, sample, list(sample.cells), "Finding classes")
    classings = [each for each in found if np.count_nonzero(each.weights) > 1]
    classes = [each.classes_of(sample.cells[each.name]) for each in classings]
    regress = _logistic if sample.fit == "logistic" else _least_squares
    base, points = regress(sample, classings, classes)
    by_class = {each: _whole(own) for each, own in zip(classings, points, strict=True)}
    return Points(float(_whole(np.array(base))), by_class)


def _classes_of(sample: Sample, name: str) -> Classing:
    return find_classes(name, sample.cells[name], sample.good, sample.weights, sample.classing)


def _whole(points: Floats) -> Floats:
    return np.asarray(points.round(7).round() + 0.0)  # rounding error must not decide a half


def _reference(classing: Classing) -> int:
    return int(np.argmax(classing.weights >= classing.weights.max() * (1 - 1e-9)))


def _least_squares(
    sample: Sample, classings: list[Classing], classes: list[Integers]
) -> tuple[float, list[Floats]]:
    """The normal equations of class indicators are cross-tables, so no design matrix is built."""
    columns = [np.zeros(len(sample.good), np.int64), *classes]
    sizes = [1, *(len(each.weights) for each in classings)]
    starts = np.r_[0, np.cumsum(sizes)]
    gram = np.zeros((starts[-1], starts[-1]))
    for i, first in enumerate(columns):
        for j, second in enumerate(columns[: i + 1]):
            cross = np.bincount(first * sizes[j] + second, sample.weights, sizes[i] * sizes[j])
            block = slice(*starts[i : i + 2]), slice(*starts[j : j + 2])
            gram[block] = cross.reshape(sizes[i], sizes[j])
    gram += np.tril(gram, -1).T
    free = np.ones(len(gram), bool)
    free[starts[1:-1] + np.array([_reference(each) for each in classings], int)] = False
    goods = np.concatenate([[sample.weights @ sample.good], *(each.goods for each in classings)])
    solution = np.zeros(len(gram))
    inverse = np.linalg.pinv(gram[np.ix_(free, free)], 1e-11, hermitian=True)
    solution[free] = 100 * inverse @ goods[free]
    return solution[0], np.split(solution, starts[1:-1])[1:]


def _logistic(
    sample: Sample, classings: list[Classing], classes: list[Integers]
) -> tuple[float, list[Floats]]:
    from scipy.optimize import minimize
    from scipy.special import expit

    woe = (each.woe[own] for each, own in zip(classings, classes, strict=True))
    design = np.column_stack([np.ones(len(sample.good)), *woe])
    weights = sample.weights
    ridge = np.r_[0, np.full(len(classings), RIDGE)]

    def loss(slopes: Floats) -> tuple[float, Floats]:
        odds = design @ slopes
        value = weights @ (np.logaddexp(0, odds) - sample.good * odds) + ridge @ slopes**2 / 2
        return value, (weights * (expit(odds) - sample.good)) @ design + ridge * slopes

    def curvature(slopes: Floats) -> Floats:
        chance = expit(design @ slopes)
        return np.asarray(design.T * (weights * chance * (1 - chance)) @ design + np.diag(ridge))

    start = np.zeros(len(ridge))
    slopes = minimize(loss, start, jac=True, hess=curvature, method="trust-exact", tol=1e-8).x
    points = [
        POINTS_PER_LOG_ODDS * slope * each.woe
        for slope, each in zip(slopes[1:], classings, strict=True)
    ]
    zeros = [own[_reference(each)] for own, each in zip(points, classings, strict=True)]
    base = EVEN_ODDS + POINTS_PER_LOG_ODDS * slopes[0] + sum(zeros)
    return base, [own - zero for own, zero in zip(points, zeros, strict=True)]


def assign_folds(sample: Sample, folds: int, tie_break: np.ndarray) -> Integers:
    """Random folds with equal shares of goods and bads, the same in whatever order the rows come.

    Rows are sorted by content, and by `tie_break` where that is the same, before they are shuffled.
    """
    content = {
        name: cells.rename_categories(folded) if isinstance(cells, pd.Categorical) else cells + 0.0
        for name, cells in sorted(sample.cells.items())
    }
    hashes = pd.util.hash_pandas_object(pd.DataFrame(content), index=False)
    order = np.lexsort([tie_break, sample.weights, sample.good, hashes])
    order = order[np.random.default_rng(0).permutation(len(order))]
    order = order[np.argsort(sample.good[order], kind="stable")]
    return np.argsort(order) % folds


def cross_validated_percentiles(sample: Sample, folds: Integers) -> Floats:
    """Where each row stands among all rows, by classes and points fitted to the other folds.

    Points would not do. A fold's card is shifted and stretched against that fold's own outcomes,
    which it lacks, so that pooled points have too low a Gini. Percentiles are spread alike under
    every card.
    """
    standing, held_out = np.empty(len(folds)), [folds == fold for fold in np.unique(folds)]
    judged = run_pieces(_judge_fold, sample, held_out, "Cross-validating")
    for rows, own in zip(held_out, judged, strict=True):
        standing[rows] = own
    return standing


def _judge_fold(sample: Sample, held_out: np.ndarray) -> Floats:
    scores = fit_points(sample.take(~held_out)).scores(sample)
    return np.asarray(_percentiles(scores, sample.weights)[held_out])


def _percentiles(scores: Floats, weights: Floats) -> Floats:
    """The share of the weight that scores less, and half of that which scores the same."""
    steps = np.unique(scores.round(7), return_inverse=True)[1]
    mass = np.bincount(steps, weights) / weights.sum()
    return np.asarray((np.cumsum(mass) - mass / 2).round(10)[steps])


def as_points(percentiles: Floats, scores: Floats, weights: Floats) -> Floats:
    """Percentiles on the scale of `scores`, in the same order, so that a cut-off is in points."""
    knots, firsts = np.unique(_percentiles(scores, weights), return_index=True)
    points = np.r_[scores.min() - 0.5, scores[firsts], scores.max() + 0.5]
    return np.asarray(np.interp(percentiles, np.r_[0, knots, 1], points))
