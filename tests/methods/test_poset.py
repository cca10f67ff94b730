import pandas as pd
from numpy.testing import assert_allclose

import workbench as wb
from tests import twins


def test_identical_objects_count_as_one():
    frame = pd.DataFrame({"a": [1, 2, 2, 0], "b": [1, 2, 2, 3]})
    result = wb.compare(frame, maximize=["*"], methods=["poset"])
    assert_allclose(result.scores["poset"], [4 / 3, 8 / 3, 8 / 3, 2])
    assert (result.details["poset"].estimator, result.details["poset"].distinct) == ("exact", 3)


def test_an_estimate_says_so():
    x = twins.table("random", 80, 4)
    result = wb.compare(pd.DataFrame(x, columns=list("abcd")), maximize=["*"], methods=["poset"])
    assert_allclose(result.scores["poset"], twins.lpom(x)[1])
    assert any("LPOMext estimate" in str(note) for note in result.notes)
