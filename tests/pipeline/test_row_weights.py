"""Whole-number row weights are repeated rows, and only the weights' proportions matter."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

import workbench as wb
from workbench.pipeline.fit.row_weights import effective_rows

CRITERIA = ["a", "b", "c"]
SEEDS = st.integers(0, 10_000)
quickly = settings(max_examples=12, derandomize=True, deadline=None)


def weighted_table(seed):
    """Few distinct values, so there are ties.

    The rows that set the bounds are never of weight 0.
    """
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 6, (16, 3)), columns=CRITERIA)
    frame.iloc[:2] = [[0, 5, 0], [5, 0, 5]]
    frame["judged"] = frame[CRITERIA] @ rng.uniform(0.2, 1, 3) + rng.normal(0, 0.5, 16)
    frame["published"] = np.where(np.arange(16) % 5 == 4, np.nan, rng.integers(0, 8, 16))
    return frame.assign(times=np.r_[1, 3, rng.integers(0, 5, 14)])


def compared(frame, **options):
    """Methods whose scores do not change when rows repeat, and rankings that are columns."""
    options = {"references": ["published"], "experts": {"column": "judged"}, "ridge": 0} | options
    return wb.compare(frame, maximize=CRITERIA, methods=["pca", "uti"], **options)


def fitted(result):
    regression = wb.retro_regression(result)
    return {
        "pca": result.details["pca"].weights,
        "spearman": wb.correlation(result, "spearman"),
        "kendall": wb.correlation(result, "kendall"),
        "coefficients": regression.coefficients[result.keys],
        "correlations": regression.correlations[result.keys],
        "r squared": regression.r_squared[result.keys],
        "experts": wb.expert_opinion(result).weights,
        "explained": wb.expert_opinion(result).explained,
    }


def assert_same_fits(first, second):
    for (name, found), expected in zip(fitted(first).items(), fitted(second).values(), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-9, err_msg=name)


@quickly
@given(SEEDS)
def test_whole_number_weights_equal_repeated_rows(seed):
    frame = weighted_table(seed)
    repeated = frame.loc[frame.index.repeat(frame["times"])].reset_index(drop=True)
    assert_same_fits(compared(frame, row_weights="times"), compared(repeated))


@quickly
@given(SEEDS, st.sampled_from([1e-200, 0.37, 1e6, 1e300]))
def test_scaling_all_weights_changes_nothing(seed, factor):
    experts = {"column": "judged", "weights": {"a": 3, "b": 1, "c": 1}, "form": "ridge"}
    plain, scaled = (
        compared(weighted_table(seed), row_weights=text, ridge=0.5, experts=experts)
        for text in ("times", f"times * {factor}")
    )
    assert_same_fits(plain, scaled)


def test_weights_change_every_fit_but_no_other_methods_scores():
    plain, weighted = compared(weighted_table(1)), compared(weighted_table(1), row_weights="times")
    for (name, found), unweighted in zip(
        fitted(weighted).items(), fitted(plain).values(), strict=True
    ):
        assert not np.allclose(found, unweighted), name
    assert weighted.scores["uti"].equals(plain.scores["uti"])
    assert any("ignored by Weighted sum" in note for note in weighted.notes)


@quickly
@given(SEEDS, st.sampled_from([0.01, 2.0]))
def test_weighted_ridge_agrees_with_scikit_learn(seed, k):
    frame = weighted_table(seed)
    result = wb.compare(
        frame, maximize=CRITERIA, methods=["dom"], row_weights="times + 0.3", ridge=k
    )
    x, y = frame[CRITERIA].to_numpy() / 5, result.scores["dom"].to_numpy()
    weights = (frame["times"] + 0.3) / (frame["times"] + 0.3).mean()
    peer = Ridge(alpha=k).fit(x, y, sample_weight=weights)
    deviations = np.sqrt(np.diag(np.cov(np.c_[x, y].T, aweights=weights)))
    fit = wb.retro_regression(result)
    np.testing.assert_allclose(fit.coefficients["dom"], peer.coef_ * deviations[:3] / deviations[3])
    assert fit.r_squared["dom"] == pytest.approx(peer.score(x, y, sample_weight=weights))


def test_occurrences_give_each_group_the_same_say_among_the_ranked():
    result = wb.compare("auto-mpg", methods="uti", row_weights="1/occurrences(Origin)")
    origins = result.table.frame["Origin"].iloc[result.rows].to_numpy()
    totals = pd.Series(result.problem.row_weights).groupby(origins).sum()
    assert totals.tolist() == pytest.approx([392 / 3] * 3)


def test_effective_rows():
    assert effective_rows(np.array([1.0, 1, 2, 0])) == pytest.approx(16 / 6)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x - 2", r"negative \(-1\) for 'p' \(data row 1\)"),
        ("1/abs(x - y)", r"infinite for 'q' \(data row 2\)"),
        ("holed", r"missing for 'r' \(data row 3\)"),
        ("9^9^9^9", "infinite for 'p'"),
        ("x > 9", "0 for every ranked object"),
    ],
)
def test_a_bad_weight_names_its_row(text, said):
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [3, 2, 1], "holed": [1, 1, None]}, index=list("pqr"))
    with pytest.raises(wb.StudyError, match=said):
        wb.compare(frame, maximize="x", methods="uti", row_weights=text)
