import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import workbench as wb
from tests import twins


def compare(frame, **params):
    return wb.compare(
        frame, maximize=["a", "b"], minimize=["c"], methods=["electre"], params={"electre": params}
    )


def test_a_case_worked_by_hand():
    # The first leads on a and b, by 3 and 2, and is 9 behind on c.
    result = compare(pd.DataFrame({"a": [3, 0], "b": [2, 0], "c": [9, 0]}), q=1, p=5, v=10)
    first = 2 / 3 * (1 - 0.8) / (1 - 2 / 3)
    second = (0.5 + 0.75 + 1) / 3
    assert_allclose(result.scores["electre"], [first - second, second - first])


def test_default_thresholds_one_override_and_a_batch():
    x, weights = twins.table("random", 30, 3), np.array([[1 / 3] * 3, [0.6, 0.3, 0.1]])
    result = compare(pd.DataFrame(x * [1, 1, -1], columns=list("abc")), v={"c": 2.5})
    q, p, v = np.outer([0.05, 0.2, 0.8], np.ptp(x, axis=0))
    v[2] = 2.5
    expected = [twins.electre(x, row, q, p, v) for row in weights]
    assert_allclose(result.scores["electre"], expected[0])
    assert_allclose(result.details["electre"].thresholds.T, [q, p, v])
    assert_allclose(
        wb.list_methods()["electre"].score_batch(result.problem, weights, {"v": {"c": 2.5}}),
        expected,
    )


def test_thresholds_out_of_order():
    with pytest.raises(wb.StudyError, match="for 'b', q is 5, p is 2 and v is 8"):
        compare(pd.DataFrame({"a": [3, 0], "b": [10, 0], "c": [9, 0]}), q={"b": 5})
