import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import Ridge

import workbench as wb


def ridge(design, response, penalty=0.01):
    model = Ridge(alpha=penalty).fit(design, response)
    return model.coef_ * design.std(axis=0) / response.std(), model.score(design, response)


@pytest.mark.parametrize("shape", [(40, 4), (5, 12)])
def test_coefficients_and_fit_agree_with_scikit_learn(shape):
    result = wb.compare(
        pd.DataFrame(np.random.default_rng(0).random(shape)), maximize="*", ridge=0.3
    )
    fit = wb.retro_regression(result)
    for key in ("drape", "uti", "consensus"):
        scores = result.ranking(key).scores
        coefficients, r_squared = ridge(result.problem.scaled, scores, 0.3)
        np.testing.assert_allclose(fit.coefficients[key], coefficients, atol=1e-9)
        assert fit.r_squared[key] == pytest.approx(r_squared)
        assert fit.correlations[key].iloc[1] == pytest.approx(
            np.corrcoef(result.problem.scaled[:, 1], scores)[0, 1]
        )


def test_each_drape_threshold_is_regressed():
    result = wb.compare("cars")
    pwr, coefficients = result.details["drape"].pwr, wb.relevance(result, within="drape")
    assert list(coefficients) == [0.5, 0.625, 0.75, 0.875]
    for threshold in pwr:
        np.testing.assert_allclose(
            coefficients[threshold], ridge(result.problem.scaled, pwr[threshold].to_numpy())[0]
        )


def test_an_ordinal_criterion_enters_by_its_midranks():
    frame = pd.DataFrame({"grade": [1, 1, 1, 2, 50, 50, 3], "size": [3.0, 1, 4, 1, 5, 9, 2]})
    result = wb.compare(frame, maximize="*", ordinal="grade")
    design = frame.assign(grade=stats.rankdata(frame["grade"])).to_numpy()
    design = (design - design.min(axis=0)) / np.ptp(design, axis=0)
    np.testing.assert_allclose(
        wb.relevance(result)["dom"], ridge(design, result.scores["dom"].to_numpy())[0]
    )


def test_correlated_criteria_are_pointed_out():
    pairs = wb.retro_regression(wb.compare("cars")).correlated
    assert pairs.round(2).to_numpy().tolist() == [["mpg", "wt", 0.87]]
