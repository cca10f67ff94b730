import numpy as np
import pytest

from tests import twins
from workbench.kernels import encode


def check(x):
    coded = encode(x)
    rows, inverse, counts = np.unique(-x, axis=0, return_inverse=True, return_counts=True)
    assert coded.size == len(rows)
    assert np.array_equal(coded.inverse, inverse)
    assert np.array_equal(coded.counts, counts)
    assert np.array_equal(
        coded.codes, [np.unique(-column, return_inverse=True)[1] for column in rows.T]
    )
    return coded


@pytest.mark.parametrize("shape", twins.SHAPES)
@pytest.mark.parametrize(
    ("n", "p"), [(2, 1), (40, 3), (256, 2), (257, 2), (300, 200), (500, 3), (501, 3)]
)
def test_distinct_rows_come_in_falling_order(shape, n, p):
    check(np.asfortranarray(twins.table(shape, n, p)))


@pytest.mark.parametrize(("levels", "dtype"), [(2**15, np.int16), (2**15 + 1, np.int32)])
def test_codes_widen_when_they_must(levels, dtype):
    x = np.column_stack(
        [np.arange(levels) % 3, np.random.default_rng(0).permutation(levels)]
    ).astype(float)
    assert check(x).codes.dtype == dtype


def test_rows_that_differ_only_in_the_last_of_many_criteria_stay_apart():
    x = np.repeat(twins.table("ties", 20, 100), 2, axis=0)
    x[:, -1] = np.arange(40)
    assert check(x).size == 40


def test_negative_zero_is_zero():
    assert encode(np.array([[0.0], [-0.0], [1.0]])).counts.tolist() == [1, 2]
