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


def test_shares_are_the_published_ones_and_sum_to_the_least_squares_r_squared():
    fit = wb.retro_regression(wb.compare("states"), ridge=0)
    expected = {"violent": 0.187, "murder": 0.148, "hs_grad": 0.355, "poverty": 0.263}
    assert fit.shares["consensus"].to_dict() == pytest.approx(expected, abs=6e-4)
    assert fit.shares.sum().to_numpy() == pytest.approx(fit.r_squared.to_numpy())


@pytest.mark.parametrize("n", [40, 3000])
def test_intervals_are_those_of_a_plain_bootstrap(n):
    random = np.random.default_rng(n)
    frame = pd.DataFrame(random.exponential(size=(n, 3)), columns=list("abc"))
    result = wb.compare(frame, maximize="*", methods="sar")
    x, y = result.problem.scaled, result.scores["sar"].to_numpy()
    draws = []
    for rows in random.integers(0, n, (1500, n)):
        f, scores = x[rows] - x[rows].mean(axis=0), y[rows] - y[rows].mean()
        slopes = np.linalg.solve(f.T @ f + 0.01 * np.eye(3), f.T @ scores)
        draws.append(slopes * f.std(axis=0) / scores.std())
    low, high = np.quantile(draws, [0.05, 0.95], axis=0)
    fit, slack = wb.retro_regression(result), 0.12 * (high - low).max()
    assert fit.low["sar"].to_numpy() == pytest.approx(low, abs=slack)
    assert fit.high["sar"].to_numpy() == pytest.approx(high, abs=slack)
    shuffled = wb.compare(frame.sample(frac=1, random_state=1), maximize="*", methods="sar")
    pd.testing.assert_frame_equal(wb.retro_regression(shuffled).low, fit.low)


def finding_of(data, **options):
    return wb.view(wb.retro_regression(wb.compare(data, **options))).finding


def test_the_finding_names_a_driver_only_when_the_resamples_agree():
    assert "qsec, wt and mpg cannot be told apart" in finding_of("cars")
    assert "driven most by hs_grad" in finding_of("states", weights={"hs_grad": 5})


def test_a_table_with_more_criteria_than_objects_is_too_small_to_tell():
    frame = pd.DataFrame(np.random.default_rng(0).random((8, 128))).add_prefix("c")
    assert "too small to tell" in finding_of(frame, maximize="*")


def test_each_threshold_has_its_charts():
    fit = wb.retro_regression(wb.compare("cars"), within="drape")
    assert fit.low.shape == fit.shares.shape == fit.coefficients.shape
    charted = [view for view in fit.views() if len(view.charts) == 2]
    assert len(charted) == len(fit.coefficients.columns)
