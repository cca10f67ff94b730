import numpy as np
import pytest
from scipy import stats

from workbench.kernels.linear import scaled_sum
from workbench.kernels.ranks import kendall_tau, midranks, rank_scores


@pytest.mark.parametrize("n", [1, 2, 17, 5000])
def test_ranks_agree_with_scipy(n):
    scores = np.random.default_rng(n).integers(-4, n // 3 + 1, (3, n)).astype(float)
    ranks, middles = rank_scores(scores)
    np.testing.assert_array_equal(ranks, stats.rankdata(-scores, "min", axis=1))
    np.testing.assert_array_equal(middles, stats.rankdata(-scores, axis=1))
    np.testing.assert_array_equal(midranks(scores), stats.rankdata(scores, axis=1))


def test_scores_tie_within_rounding_but_values_do_not():
    assert rank_scores(np.array([0.1 + 0.2, 0.3, 0.3 + 1e-11, 0]))[0].tolist() == [2, 2, 1, 4]
    assert rank_scores(np.array([1e9, 1e9 + 1e-4, 1e9 + 1]))[0].tolist() == [2, 2, 1]
    assert midranks(np.array([1e-20, 2e-20])).tolist() == [1, 2]


def test_a_missing_score_gets_no_rank():
    np.testing.assert_array_equal(rank_scores(np.array([1, np.nan, 3]))[0], [2, np.nan, 1])
    assert np.isnan(rank_scores(np.full(2, np.nan))[0]).all()


@pytest.mark.parametrize("seed", range(5))
def test_weighted_kendall_equals_scipys_on_repeated_rows(seed):
    random = np.random.default_rng(seed)
    (x, y), times = random.integers(1, 12, (2, 60)), random.integers(0, 4, 60)
    expected = stats.kendalltau(np.repeat(x, times), np.repeat(y, times)).statistic
    assert kendall_tau(x.astype(float), y.astype(float), times.astype(float)) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("n", [1, 2047, 2048, 2049])
def test_a_row_sums_to_the_same_bits_alone_or_among_others(n):
    random = np.random.default_rng(n)
    values, (origin, span, weights) = random.normal(size=(n, 37)), random.uniform(1, 2, (3, 37))
    together = scaled_sum(values, origin, span, weights)
    np.testing.assert_allclose(together, (values - origin) / span @ weights)
    assert scaled_sum(values[-1:], origin, span, weights)[0] == together[-1]


@pytest.mark.parametrize("n", [3, 64, 65, 256, 257, 3000])
@pytest.mark.parametrize("step", [2e-16, 1e-14, 4e-13, 1e-12, 1e-9])
def test_values_that_differ_only_in_their_last_bits_follow_the_definition(n, step):
    random = np.random.default_rng(n)
    scores = random.choice([-1, 0, 0.5, 1], n) + step * random.integers(-n, n, n)
    falling = np.sort(scores)[::-1]
    opens = np.r_[True, -np.diff(falling) > 1e-12 * max(1, np.abs(scores).max())]
    expected = np.maximum.accumulate(np.where(opens, np.arange(1, n + 1), 0))
    np.testing.assert_array_equal(rank_scores(scores)[0][np.argsort(-scores)], expected)
    np.testing.assert_array_equal(midranks(scores), stats.rankdata(scores))
