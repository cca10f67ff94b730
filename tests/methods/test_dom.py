import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import workbench as wb
from tests import twins


def test_a_case_worked_by_hand_and_a_batch():
    frame = pd.DataFrame({"gain": [3, 2, 2], "cost": [2, 1, 2]})
    result = wb.compare(
        frame, maximize=["gain"], minimize=["cost"], weights={"gain": 3}, methods=["dom"]
    )
    ratios = np.array([[1.75 / 1.25, 1.75], [1.25 / 1.75, 1.25], [1 / 1.75, 1 / 1.25]])
    assert_allclose(result.scores["dom"], (ratios.mean(axis=1) - 0.5) / 1.5)

    weights = np.array([[0.2, 0.8], [0.5, 0.5]])
    batch = wb.list_methods()["dom"].score_batch(result.problem, weights, {})
    assert_allclose(batch, [twins.dom(result.problem.oriented, row) for row in weights])
