import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests import twins
from workbench.kernels import average_heights, encode, poset


def estimates(x):
    coded = encode(x)
    return (
        poset.lpom0(coded)[coded.inverse],
        poset.lpom_extended(poset.at_or_above(coded))[coded.inverse],
    )


def test_the_published_example(shared):
    case = pd.read_csv(shared / "cases/published/poset.csv", index_col=0, dtype={"is_below": str})
    x = np.eye(5)  # one criterion an element: whether an object is at or above it
    for element, above in case["is_below"].dropna().items():
        x[np.array(above.split(), int) - 1, element - 1] = 1
    heights, estimator = average_heights(encode(x))
    assert estimator == "exact"
    assert_allclose([heights, *estimates(x)], case[["exact", "lpom0", "lpomext"]].T, atol=1e-6)


@pytest.mark.parametrize("shape", twins.SHAPES)
@pytest.mark.parametrize(("n", "p"), [(2, 1), (5, 2), (7, 2), (7, 3)])
def test_exact_heights_against_trying_every_order(shape, n, p):
    x = twins.table(shape, n, p)
    rows, inverse = np.unique(x, axis=0, return_inverse=True)
    assert_allclose(average_heights(encode(x))[0], twins.average_heights(rows)[inverse], rtol=1e-13)


@pytest.mark.parametrize("n", [63, 64, 65, 200])
def test_exact_heights_either_side_of_a_machine_word(n):
    x = np.column_stack([np.arange(n), np.arange(n)]).astype(float)
    x[0] = [n, -1]  # incomparable with a chain, so equally likely at every height
    heights, estimator = average_heights(encode(x))
    assert estimator == "exact"
    assert_allclose(heights, [(n + 1) / 2, *(np.arange(1, n) * (n + 1) / n)])


@pytest.mark.parametrize("shape", twins.SHAPES)
def test_estimates_against_their_definitions(shape):
    x = twins.table(shape, 50, 3)
    rows, inverse = np.unique(x, axis=0, return_inverse=True)
    assert_allclose(estimates(x), np.array(twins.lpom(rows))[:, inverse], rtol=1e-13)


def test_the_estimator_follows_the_size(monkeypatch):
    monkeypatch.setattr(poset, "LARGEST_TABLE", 60)
    for n, name, which in [(60, "LPOMext", 1), (61, "LPOM0", 0)]:
        x = twins.table("random", n, 2)
        heights, estimator = average_heights(encode(x))
        assert estimator == name
        assert_allclose(heights, twins.lpom(x)[which])
