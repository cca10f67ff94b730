"""COINr's worked example, step by step."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import workbench as wb

FILLED = {"gaps": "group-mean", "gap_group": "EurAsia_group"}


@pytest.fixture(scope="module")
def asem(shared):
    table = wb.read(shared / "data" / "asem_2018.csv", name="uCode")
    criteria = shared / "data" / "asem_2018_meta.csv"
    return lambda **options: wb.compare(
        table, **{"criteria": criteria, "methods": "composite", **options}
    )


@pytest.fixture(scope="module")
def coinr(shared):
    return lambda name, index=0: pd.read_csv(
        shared / "cases" / "coinr" / f"{name}.csv", index_col=index
    )


def assert_same(values, result, expected):
    found = pd.DataFrame(values, result.problem.objects, result.problem.criteria)
    assert found.shape == expected.shape
    assert_allclose(found.loc[expected.index, expected.columns], expected, rtol=1e-12, atol=1e-15)


def assert_aggregates(result, expected):
    found = result.details["composite"].subindices
    assert found.shape[1] == 11
    assert_allclose(found * 100, expected.loc[found.index, found.columns], atol=1e-9, rtol=0)
    ranks = result.ranks["composite"][found.index]
    assert ranks.tolist() == expected.loc[found.index, "Index_rank"].tolist()


def test_every_step_of_the_published_index(asem, coinr):
    result = asem(outliers="auto", **FILLED)
    assert_same(result.prepared.readings.raw, result, coinr("01_denominated"))
    assert_same(result.problem.raw, result, coinr("03_imputed"))
    assert_same(result.problem.values, result, coinr("04_treated"))
    assert_aggregates(result, coinr("06_aggregates"))
    assert_allclose(result.scores["composite"]["CHE"], 0.68383724, atol=1e-8)

    tree = result.problem.tree
    effective = coinr("09_effective_weights").loc[list(tree.names), "EffWeight"]
    assert_allclose(tree.totals(result.problem.weights), effective)

    found, expected = wb.preparation(result).outliers, coinr("04_treatment")
    expected = expected[expected["treatment"] != "none"]
    assert list(found.index) == list(expected.index)
    assert [" ".join(sorted(each)) for each in found["objects"]] == list(
        expected["units_winsorised"]
    )
    assert_allclose(
        found[["skewness", "kurtosis", "skewness_after", "kurtosis_after"]],
        expected[["skew_before", "kurt_before", "skew_final", "kurt_final"]],
    )


def test_with_two_points_eight_criteria_are_logged(asem, coinr):
    found = wb.preparation(asem(outliers="auto", outlier_points=2, **FILLED)).outliers
    expected = coinr("04_treatment_winmax2").loc[found.index]
    assert list(found["treatment"] == "logarithm") == list(expected["treatment"] == "log")
    assert (found["treatment"] == "logarithm").sum() == 8
    assert_allclose(
        found[["skewness_after", "kurtosis_after"]], expected[["skew_final", "kurt_final"]]
    )


def test_geometric_groups_are_scaled_from_a_hundredth(asem, coinr):
    groups = [group.name for group in asem(**FILLED).study.groups]
    result = asem(outliers="auto", geometric=groups, **FILLED)
    assert_aggregates(result, coinr("06_aggregates_geometric_1_100"))


def test_own_average_rescales_the_weights_at_every_level(asem, coinr):
    result = asem(gaps="own-average", methods=["composite", "uti"])
    assert_aggregates(result, coinr("07_aggregates_with_gaps", [0, 1]).loc[0])
    assert_allclose(result.scores["uti"], result.scores["composite"])
    assert result.filled.empty


@pytest.mark.parametrize(("rule", "case"), [("earlier", "latest"), ("interpolate", "linear")])
def test_gaps_are_filled_over_time(coinr, rule, case):
    cases = coinr("11_panel")
    given = cases.loc["input"].set_index("uCode")
    order = np.random.default_rng(0).permutation(len(given))
    options = {"maximize": "*", "minimize": "CO2", "period": "Time", "methods": "uti"}
    result = wb.compare(given.iloc[order], gaps=rule, **options)
    columns = ["LPI", "Flights", "CO2"]
    assert_allclose(result.pooled.complete, cases.loc[case, columns].iloc[order])
    if rule == "interpolate":
        pooled = cases.loc["pooled_minmax_of_linear", columns].iloc[order]
        assert_allclose(result.pooled.problem.scaled * 100, pooled, atol=1e-9)


def test_the_example_is_that_index():
    scores = wb.compare("asem").scores["composite"].nlargest(3)
    assert list(scores.index) == ["Switzerland", "Netherlands", "Denmark"]
    assert_allclose(scores, [68.383724, 64.819516, 64.804080], atol=1e-6)
