"""The laws that every method keeps, checked on seeded tables."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.core.method import Method
from workbench.core.problem import Problem
from workbench.core.registry import find_method
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import NotApplicable, NothingToRank, PluginError
from workbench.pipeline.fit.fitting import build_problem
from workbench.study.criteria import Criterion
from workbench.study.study import Study

Random: TypeAlias = np.random.Generator
DATA_SCHEMES = ("entropy", "critic", "sd", "pca")
CHAIN = "a chain"  # the trial table in which each object dominates the one before


@dataclass(frozen=True, eq=False)
class Trial:
    """A method with its parameters, and a table to try it on."""

    method: Method
    params: Mapping[str, Any]
    values: Floats
    criteria: tuple[Criterion, ...]
    row_weights: Floats
    study: Study = field(default_factory=Study)

    @property
    def problem(self) -> Problem:
        values, labels = self.values.copy(order="F"), pd.RangeIndex(len(self.values))
        row_weights = self.row_weights / self.row_weights.mean()
        return build_problem(values, labels, self.criteria, self.study, row_weights)[0]

    def scores(self, **changes: Any) -> Floats:
        return self.method.score(replace(self, **changes).problem, self.params)[0]


def check_method(key: str, params: Mapping[str, Any] | None = None, *, seed: int = 0) -> None:
    """Hold a registered method to the laws and to what it declares.

    Args:
        key: The method's key.
        params: Its parameters. The change of unit is tried only without them, since a threshold
            may be in a criterion's own unit.
        seed: For the trial tables.

    Raises:
        PluginError: It lists the laws that the method breaks.

    >>> check_method("uti")
    """
    method, random = find_method(key), np.random.default_rng(seed)
    settled, applied = method.settle(params or {}), False
    laws = LAWS if params else (*LAWS, keeps_ranks_in_other_units)
    broken: dict[str, str] = {}
    for name, values in _tables(random):
        trial = _trial(method, settled, values, random, all_up=name == CHAIN)
        try:
            scores, applied = trial.scores(), True
            for law in laws:
                if not law(trial, scores, random):
                    broken.setdefault(f"{law.__doc__}", name)
        except NotApplicable:
            continue
        except Exception as error:
            broken.setdefault(f"It must run without {type(error).__name__}: {error}", name)
    if broken:
        faults = " ".join(f"{law} (Broken on {table}.)" for law, table in broken.items())
        raise PluginError(f"'{key}' breaks a law. {faults}")
    if not applied:
        raise PluginError(
            f"'{key}' applies to none of the trial tables, so it could not be checked."
        )


def _trial(
    method: Method, params: Mapping[str, Any], values: Floats, random: Random, all_up: bool
) -> Trial:
    n, p = values.shape
    directions = ["max"] * p if all_up else random.choice(["max", "min"], p)
    weights = random.choice([1.0, 2.0, 0.37], p) if random.random() < 0.7 else np.ones(p)
    criteria = tuple(
        Criterion(name=f"c{j}", direction=directions[j], weight=weights[j]) for j in range(p)
    )
    row_weights = random.uniform(0.2, 3, n) if random.random() < 0.5 else np.ones(n)
    return Trial(method, params, values.astype(float), criteria, np.asarray(row_weights))


def _tables(random: Random) -> Iterator[tuple[str, Floats]]:
    def varied(table: np.ndarray) -> Floats:
        table[:2] = [table.min(axis=0), table.max(axis=0) + 1]
        return table

    for _ in range(2):
        yield "a random table", random.uniform(1, 9, (12, 4))
        yield "a table with ties", varied(random.integers(1, 4, (25, 3)))
        yield "a table with repeated objects", random.uniform(1, 9, (5, 3))[[*range(5), 0, 2, 2]]
        yield "a table with negative values", random.normal(size=(9, 3)) * [1e-3, 1, 1e4]
        yield "correlated criteria", 5 + random.random((15, 1)) + 0.1 * random.random((15, 3))
    yield CHAIN, np.arange(1.0, 8)[:, None] * [1, 2, 3]
    yield "a cycle", np.array([[1.0, 2, 3], [2, 3, 1], [3, 1, 2]])
    yield "one criterion", varied(random.integers(1, 5, (6, 1)))
    yield "two objects", random.uniform(1, 9, (2, 3))
    yield "more criteria than objects", random.uniform(1, 9, (3, 8))
    yield "a column of zeros", np.column_stack([random.uniform(1, 9, (6, 2)), np.zeros(6)])


def _same_ranks(first: Floats, second: Floats) -> bool:
    return np.array_equal(rank_scores(first)[0], rank_scores(second)[0])


def _alike(first: Floats, second: Floats) -> bool:
    return _same_ranks(first, second) and np.allclose(first, second, rtol=1e-6, atol=1e-7)


def _rows(trial: Trial, scores: Floats, random: Random) -> bool:
    """The order of the rows must not matter."""
    order = random.permutation(len(scores))
    shuffled = trial.scores(values=trial.values[order], row_weights=trial.row_weights[order])
    return _alike(shuffled, scores[order])


def _columns(trial: Trial, scores: Floats, random: Random) -> bool:
    """The order of the columns must not matter."""
    order = np.roll(np.arange(len(trial.criteria)), 1)
    criteria = tuple(trial.criteria[j] for j in order)
    return _alike(trial.scores(values=trial.values[:, order], criteria=criteria), scores)


def _twins(trial: Trial, scores: Floats, random: Random) -> bool:
    """Identical objects must tie."""
    ranks, identical = rank_scores(scores)[0], (trial.values[:, None] == trial.values).all(axis=2)
    return bool((ranks[:, None] == ranks)[identical].all())


def _dominance(trial: Trial, scores: Floats, random: Random) -> bool:
    """An object must never rank below one that it dominates."""
    ranks, oriented = rank_scores(scores)[0], trial.problem.oriented
    return bool((ranks[:, None] <= ranks)[(oriented[:, None] >= oriented).all(axis=2)].all())


def _inputs(trial: Trial, scores: Floats, random: Random) -> bool:
    """The inputs must not be modified."""
    used, fresh = trial.problem, trial.problem
    trial.method.function(used, **trial.params)  # `score` would give a plugin a copy
    views = ("values", "oriented", "scaled", "ranks", "directions", "weights", "row_weights")
    return all(np.array_equal(getattr(used, view), getattr(fresh, view)) for view in views)


def _ordinal(trial: Trial, scores: Floats, random: Random) -> bool:
    """An ordinal-safe method must give the same scores after an increasing transform."""
    if not trial.method.ordinal_safe:
        return True
    steps = [np.unique(column, return_inverse=True)[1] for column in trial.values.T]
    bent = [np.cumsum(random.exponential(size=len(step)) ** 3 + 0.01)[step] for step in steps]
    return _alike(trial.scores(values=np.column_stack(bent)), scores)


def keeps_ranks_in_other_units(trial: Trial, scores: Floats, random: Random) -> bool:
    """A change of unit must change no rank, under any treatment or weighting scheme."""
    units = 10.0 ** random.uniform(-6, 6, len(trial.criteria))
    if not _same_ranks(trial.scores(values=trial.values * units), scores):
        return False
    treatments = [_a_treatment(column, random) for column in trial.values.T]
    scheme = str(random.choice(["manual", *DATA_SCHEMES]))
    study = trial.study.changed(weighting={"scheme": scheme}, objects={"outliers": "auto"})

    def treated(units: Floats) -> Floats:
        parts = zip(trial.criteria, treatments, units, strict=True)
        criteria = tuple(each.changed(**_in_unit(given, unit)) for each, given, unit in parts)
        return trial.scores(values=trial.values * units, criteria=criteria, study=study)

    try:
        before = treated(np.ones(len(units)))
    except (NotApplicable, NothingToRank):
        return True
    try:
        return _same_ranks(treated(units), before)
    except NotApplicable:
        return False


def _a_treatment(column: Floats, random: Random) -> dict[str, Any]:
    low, high = column.min(), column.max()
    if low == high:
        return {}
    choices: list[dict[str, Any]] = [
        {},
        {"winsorize": 0.1},
        {"target": low + 0.37 * (high - low), "direction": None},
        {"goalposts": (low + 0.1 * (high - low), 2 * high - low)},
    ]
    if low > 0:
        choices += [{"log": True}, {"log": True}]
    return choices[random.integers(len(choices))]


def _in_unit(treatment: Mapping[str, Any], unit: float) -> dict[str, Any]:
    amounts = treatment.keys() & {"target", "goalposts"}
    return {**treatment, **{key: np.multiply(treatment[key], unit).tolist() for key in amounts}}


def _weights(trial: Trial, scores: Floats, random: Random) -> bool:
    """A method whose scores change with the criterion weights must declare uses_weights."""
    criteria = tuple(each.changed(weight=random.uniform(0.1, 5)) for each in trial.criteria)
    return trial.method.uses_weights or _alike(trial.scores(criteria=criteria), scores)


def _row_weights(trial: Trial, scores: Floats, random: Random) -> bool:
    """A method whose scores change with the row weights must declare uses_row_weights."""
    if trial.method.uses_row_weights:
        return True
    return _alike(trial.scores(row_weights=random.uniform(0.1, 5, len(scores))), scores)


def _batch(trial: Trial, scores: Floats, random: Random) -> bool:
    """The batch hook must give the method's own scores."""
    method, problem = trial.method, trial.problem
    if not method.batch_hook:
        return True
    weights = np.vstack([problem.weights, random.dirichlet(np.ones(problem.p), 2)])
    one_by_one = [method.score(problem.with_weights(row), trial.params)[0] for row in weights]
    return all(map(_alike, method.score_batch(problem, weights, trial.params), one_by_one))


def _contributions(trial: Trial, scores: Floats, random: Random) -> bool:
    """The contributions must add up to the scores, up to a constant."""
    try:
        terms = trial.method.terms(trial.problem, trial.params)
    except NotApplicable:
        return True
    return bool(np.ptp(terms.sum(axis=1) - scores) <= 1e-9 * max(1, np.abs(scores).max()))


LAWS: tuple[Callable[[Trial, Floats, Random], bool], ...] = (
    _rows,
    _columns,
    _twins,
    _dominance,
    _inputs,
    _ordinal,
    _weights,
    _row_weights,
    _batch,
    _contributions,
)
