from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pymcdm import correlations as peer
from scipy import stats

import workbench as wb
from workbench.analyses.agreement import measures as agreement
from workbench.analyses.agreement import shuffles


def outside(**columns):
    """A comparison of these scores as outside rankings, the first also being the only criterion."""
    frame = pd.DataFrame(columns, dtype=float)
    return wb.compare(
        frame.assign(x=frame.iloc[:, 0]), maximize="x", methods="uti", references=list(frame)
    )


@pytest.mark.parametrize("seed", range(4))
def test_measures_against_pymcdm(seed):
    x, y = np.argsort(np.random.default_rng(seed).random((2, 15))) + 1
    result = outside(a=-x, b=-y)
    for measure, theirs in {
        "weighted-spearman": peer.weighted_spearman,
        "ws": peer.rank_similarity_coef,
    }.items():
        matrix = wb.correlation(result, measure)
        assert_allclose(
            [matrix.loc["ref:a", "ref:b"], matrix.loc["ref:b", "ref:a"]],
            [theirs(x, y), theirs(y, x)],
        )
    overlap = wb.correlation(result, "overlap", top=4).loc["ref:a", "ref:b"]
    assert overlap == ((x <= 4) & (y <= 4)).sum() / 4


def test_spearman_and_kendall_with_ties_and_row_weights():
    x, y, times = np.random.default_rng(0).integers(1, 5, (3, 30))
    frame = pd.DataFrame({"x": x, "y": y, "times": times})
    result = wb.compare(frame, maximize="x", methods="uti", references=["y"], row_weights="times")
    for measure, theirs in {"spearman": stats.spearmanr, "kendall": stats.kendalltau}.items():
        assert wb.correlation(result, measure).iloc[0, 1] == pytest.approx(
            theirs(x.repeat(times), y.repeat(times))[0]
        )


def test_ties_at_the_top_do_not_flatter():
    halves = np.repeat([1, 0], 50)
    result = outside(a=halves, b=np.arange(100), c=-np.arange(100))
    assert wb.correlation(result, "ws").loc["ref:a", "ref:b"] == pytest.approx(1 - 50 / 74.5)
    assert_allclose(
        wb.correlation(result, "overlap").loc["ref:a", ["uti", "ref:b", "ref:c"]], [1, 0, 0.2]
    )


@pytest.mark.parametrize("measure", agreement.MEASURES)
def test_a_ranking_that_ties_all_is_undefined_and_a_partial_one_is_compared_on_its_objects(measure):
    matrix = wb.correlation(
        outside(a=[1, 2, 3, 4, 5], flat=[1] * 5, some=[1, np.nan, 2, np.nan, 3]), measure
    )
    assert matrix["ref:flat"].isna().all()
    assert matrix.loc["uti", "ref:some"] == pytest.approx(float(measure != "srd"))


def test_published_sums_of_ranking_differences(shared):
    table = pd.read_csv(shared / "cases" / "published" / "srd_input.csv", index_col=0)
    expected = pd.read_csv(shared / "cases" / "published" / "srd_expected.csv", index_col=0)
    found = agreement.ranking_differences(outside(mean=table.mean(axis=1), **table), "ref:mean")
    assert_allclose(
        100 * found.loc["ref:" + expected.index, "srd"], expected["published_percent"], atol=1e-5
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_p_value_against_all_permutations(seed):
    x, y = stats.rankdata(np.random.default_rng(seed).integers(0, 3 + seed**2, (2, 7)), axis=1)
    sums = np.abs(np.array(list(permutations(x))) - y).sum(axis=1)
    assert shuffles.chance_as_close(x, y) == pytest.approx(np.mean(sums <= np.abs(x - y).sum()))
    assert_allclose(shuffles._moments(x, y), [sums.mean(), sums.var()])


@pytest.mark.parametrize("levels", [5, 1000])
def test_the_approximate_p_value_is_near_the_exact_one(levels, monkeypatch):
    x, y = stats.rankdata(np.random.default_rng(3).integers(0, levels, (2, 61)), axis=1)
    approximate = shuffles.chance_as_close(x, y)
    monkeypatch.setattr(shuffles, "EXACT_UP_TO", 61)
    assert approximate == pytest.approx(shuffles.chance_as_close(x, y), abs=0.02)


def test_the_family_tree_joins_twins_first_and_leaves_out_the_undefined():
    keys, joins = agreement.family_tree(
        wb.correlation(outside(a=[1, 2, 3, 4], flat=[1] * 4, b=[2, 1, 4, 3]))
    )
    assert keys == ["uti", "ref:a", "ref:b"]
    assert_allclose(joins[:, :3], [[0, 1, 0], [2, 3, 0.4]], atol=1e-12)


def test_the_audit_catches_a_wrong_plugin_and_a_wrong_reference(plugins):
    wb.method("upside-down")(lambda problem: problem.values.sum(axis=1))
    frame = pd.DataFrame(
        {"gain": [3, 2, 1, 0], "cost": [1, 5, 9, 0], "jury": [1, np.nan, 2, 3]},
        index=["best", "fair", "poor", "odd"],
    )
    result = wb.compare(
        frame, maximize="gain", minimize="cost", methods=["uti", "upside-down"], references=["jury"]
    )
    audit = wb.dominance_audit(result)
    assert list(audit["violations"][:3]) == [0, 2, 1]
    assert list(audit.loc["upside-down"])[1:] == ["best", 3, "poor", 1]
    assert list(audit.loc["ref:jury"])[1:] == ["best", 3, "poor", 2]
    assert audit.loc["uti"][1:].isna().all()


@pytest.mark.parametrize("rule", ["borda", "median", "copeland", "kemeny", "pca"])
def test_no_built_in_method_or_rule_breaks_dominance(rule):
    assert not wb.dominance_audit(wb.compare("states", methods="all", consensus=rule))[
        "violations"
    ].any()
