import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

import workbench as wb

TABLES = {
    "random": lambda random: random.random((40, 5)),
    "levels": lambda random: random.integers(0, 3, (50, 6)),
    "binary": lambda random: random.integers(0, 2, (40, 9)),
    "a flat frontier": lambda random: random.multinomial(6, [0.25] * 4, 40),
    "correlated": lambda random: random.random((30, 1)) + 1e-3 * random.random((30, 4)),
    "skewed": lambda random: random.lognormal(0, 3, (40, 4)),
    "wide": lambda random: random.random((8, 30)),
}


@pytest.mark.parametrize("floor", [0, 0.5])
@pytest.mark.parametrize("shape", TABLES)
def test_against_one_linear_programme_an_object(shape, floor):
    frame = pd.DataFrame(TABLES[shape](np.random.default_rng(0))).rename(columns=str)
    result = wb.compare(
        frame, maximize="*", weights={"0": 3}, methods="bod", params={"bod": {"floor": floor}}
    )
    problem, scores = result.problem, result.scores["bod"]
    limits = np.vstack([problem.scaled, floor * problem.weights[:, None] - np.eye(problem.p)])
    bounds = np.repeat([1, 0], [problem.n, problem.p])
    assert_allclose(
        scores, [-linprog(-row, limits, bounds).fun for row in problem.scaled], atol=1e-7
    )

    shares = result.details["bod"].shares.to_numpy()
    sums = shares @ problem.scaled.T
    assert_allclose(sums.diagonal() / sums.max(axis=1), scores, atol=1e-9)
    assert (shares >= floor * problem.weights - 1e-12).all()
    assert result.details["bod"].efficient == (result.ranks["bod"] == 1).sum()


def test_mirror_images_tie_among_thousands():
    half = np.random.default_rng(1).random((1500, 6))
    frame = pd.DataFrame(np.vstack([half, half[:, ::-1]])).rename(columns=str)
    result = wb.compare(frame, maximize="*", methods="bod")
    ranks = result.ranks["bod"].to_numpy()
    assert (ranks[:1500] == ranks[1500:]).all()
    assert len(set(ranks)) > 1400
    assert not wb.dominance_audit(result)["violations"].any()


@pytest.mark.parametrize("whole", [False, True])
def test_a_large_frontier_is_found_bit_by_bit(whole):
    random = np.random.default_rng(2)
    values = random.integers(0, 3, (700, 12)) if whole else random.random((700, 12))
    frame = pd.DataFrame(values).rename(columns=str)
    result = wb.compare(frame, maximize="*", methods="bod", params={"bod": {"floor": 0}})
    scaled, scores = result.problem.scaled, result.scores["bod"]
    expected = [-linprog(-row, scaled, np.ones(700)).fun for row in scaled[:15]]
    assert_allclose(scores[:15], expected, atol=1e-7)
    sums = result.details["bod"].shares.to_numpy() @ scaled.T
    assert_allclose(sums.diagonal() / sums.max(axis=1), scores, atol=1e-9)
