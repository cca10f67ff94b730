import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import entropy

import workbench as wb
from tests import twins

X, WEIGHTS = twins.table("ties", 40, 4), np.array([0.1, 0.2, 0.3, 0.4])


def compare(**params):
    frame, weights = pd.DataFrame(X, columns=list("abcd")), dict(zip("abcd", WEIGHTS, strict=True))
    return wb.compare(
        frame, maximize=["*"], weights=weights, methods=["drape"], params={"drape": params}
    )


def test_scores_and_the_report_for_each_threshold():
    result = compare()
    scores, thresholds, pwr, drawn = twins.drape(X, WEIGHTS)
    details = result.details["drape"]
    assert_allclose(result.scores["drape"], scores, atol=1e-8)
    assert_allclose(details.pwr.columns, thresholds)
    assert_allclose(details.pwr, pwr.T, rtol=1e-9)
    ranks = pd.DataFrame(pwr.T.round(10)).rank(ascending=False, method="min")
    assert np.array_equal(details.ranks, ranks)
    table = details.thresholds
    assert_allclose(table["pairs drawn"], drawn)
    assert_allclose(table["standard deviation"], pwr.std(axis=1))
    assert_allclose(
        table["entropy"], [entropy(ranks[each].value_counts(), base=40) for each in ranks]
    )
    standard = (pwr.T - pwr.mean(axis=1)) / pwr.std(axis=1)
    assert_allclose(standard @ (np.sqrt(table["share"]) * table["loading"]), scores, atol=1e-8)


def test_parameters_reach_the_method_and_its_batch():
    params = {"alpha": 0.2, "thresholds": [0.7, 0.5]}
    result, expected = compare(**params), twins.drape(X, WEIGHTS, **params)[0]
    assert_allclose(result.scores["drape"], expected, atol=1e-8)
    batch = wb.list_methods()["drape"].score_batch(
        result.problem, np.array([WEIGHTS, WEIGHTS[::-1]]), params
    )
    assert_allclose(batch, [expected, twins.drape(X, WEIGHTS[::-1], **params)[0]], atol=1e-8)


@pytest.mark.parametrize(
    "params", [{"alpha": -1}, {"thresholds": [0.4]}, {"thresholds": [0.6] * 101}]
)
def test_parameters_out_of_range(params):
    with pytest.raises(wb.StudyError, match=next(iter(params))):
        compare(**params)
