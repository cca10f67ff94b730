import numpy as np
import pytest
from scipy import stats

import workbench as wb


def test_spearman_kendall_and_w_agree_with_scipy():
    result = wb.compare("cars")
    ranks = result.ranks.astype(float)
    np.testing.assert_allclose(wb.correlation(result, "spearman"), stats.spearmanr(ranks).statistic)
    np.testing.assert_allclose(wb.correlation(result, "kendall"), ranks.corr("kendall"))
    friedman = stats.friedmanchisquare(*ranks.to_numpy()).statistic
    assert wb.kendall_w(result) == pytest.approx(friedman / (6 * 31))


def test_a_method_that_ties_everything_is_undefined_not_zero(shared):
    result = wb.compare(shared / "data/ssi_2016.csv", maximize="*")
    assert wb.correlation(result)["pareto"].isna().all()
    assert wb.relevance(result)["pareto"].isna().all()
    assert wb.relevance(result).drop(columns="pareto").notna().all(axis=None)
    assert result.spread["best"].max() > 100
