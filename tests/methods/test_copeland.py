import numpy as np
import pandas as pd

import workbench as wb


def test_condorcets_cycle_ties_until_weights_break_it():
    frame = pd.DataFrame({"a": [3, 2, 1], "b": [1, 3, 2], "c": [2, 1, 3]})
    result = wb.compare(frame, maximize=["*"], methods=["copeland"])
    assert result.scores["copeland"].tolist() == [0, 0, 0]

    weights = np.array([[0.6, 0.2, 0.2], [0.1, 0.4, 0.5]])
    batch = wb.list_methods()["copeland"].score_batch(result.problem, weights, {})
    assert batch.tolist() == [[2, 0, -2], [0, -1, 1]]
