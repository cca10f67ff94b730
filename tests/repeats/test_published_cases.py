"""Numbers from papers and from peers (SciPy, statsmodels, pingouin, psych, lme4)."""

import json

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.pipeline.shape.leniency import fit_leniency

BENCHMARKS = {
    "demsar2006.csv": ("data", {"long": ("dataset", "auc")}),
    "ucr128.csv": ("data", {"long": ("dataset", "accuracy"), "repeat": "run"}),
    "automl2019.csv": ("examples", {"long": ("task", "score"), "repeat": "fold"}),
}


@pytest.fixture(scope="module")
def cases(shared):
    return json.loads((shared / "cases" / "repeats.json").read_text())


def ranked(path, **options):
    return wb.compare(path, methods=["uti"], **options)


@pytest.mark.parametrize("file", BENCHMARKS)
def test_tests_over_criteria(shared, cases, file):
    folder, shape = BENCHMARKS[file]
    case = cases[file].get("as_printed", cases[file])
    result = ranked(shared / folder / file, maximize="*", **shape)
    wilcoxon, sign = (wb.significance(result, "criteria", test) for test in ("wilcoxon", "sign"))

    assert wilcoxon.summary["mean_rank"].to_dict() == pytest.approx(case["mean_ranks"])
    assert wilcoxon.friedman.criteria == case["complete_criteria"]
    assert wilcoxon.friedman.statistic == pytest.approx(case["friedman_chi2"])
    assert wilcoxon.friedman.p == pytest.approx(case["friedman_p"], rel=1e-7, abs=0)
    assert wilcoxon.friedman.kendall_w == pytest.approx(case["kendall_W"])
    intervals = {name: [row.low, row.high] for name, row in wilcoxon.summary.iterrows()}
    assert intervals == case["rank_intervals"]
    assert [list(bar) for bar in wilcoxon.bars] == case["bars"]
    outside = wilcoxon.outside_bars[["a", "b"]].to_numpy().tolist()
    assert outside == case["undecided_pairs_outside_bars"]
    expected = pd.DataFrame(case["pairs"])
    counted = ["a", "b", "wins", "ties", "losses"]
    assert wilcoxon.pairs[counted].to_numpy().tolist() == expected[counted].to_numpy().tolist()
    np.testing.assert_allclose(
        sign.pairs[["p", "p_holm"]], expected[["p_sign", "p_sign_holm"]], 1e-8
    )
    np.testing.assert_allclose(wilcoxon.pairs["statistic"], expected["T"])
    np.testing.assert_allclose(wilcoxon.pairs[["p", "p_holm"]], expected[["p", "p_holm"]], 1e-8)


def test_jackknife_of_mean_accuracy(shared, cases):
    case = cases["ucr128.csv"]["fixed_criteria_jackknife_of_mean_accuracy"]
    shape = BENCHMARKS["ucr128.csv"][1]
    result = ranked(shared / "data/ucr128.csv", maximize="*", goalposts={"*": (0, 1)}, **shape)
    found = wb.significance(result, over="repeats")
    assert found.test == "by criterion"
    assert found.summary["score"].to_dict() == pytest.approx(case["score"])
    assert {k: [row.low, row.high] for k, row in found.summary.iterrows()} == case["rank_intervals"]
    pairs = {frozenset((row.a, row.b)): row for row in found.pairs.itertuples()}
    for each in case["pairs"]:
        row = pairs[frozenset((each["a"], each["b"]))]
        expected = abs(each["d"]), each["se"], each["df"], each["p_holm"]
        assert (row.difference, row.error, row.df, row.p_holm) == pytest.approx(
            expected, rel=1e-7, abs=0
        )


def test_intraclass_correlations(shared, cases):
    case = cases["shrout_fleiss1979.csv"]
    result = ranked(shared / "data/shrout_fleiss1979.csv", rater="judge", maximize=["rating"])
    found = wb.raters(result).agreement.loc["rating"]
    expected = case["icc"]["2,1"], case["icc"]["2,k"], case["interval_alpha"]
    assert (found["icc"], found["icc_of_mean"], found["alpha"]) == pytest.approx(expected)


@pytest.mark.parametrize(("kind", "ordinal"), [("interval", []), ("ordinal", ["value"])])
def test_krippendorffs_example(shared, cases, kind, ordinal):
    path = shared / "data/krippendorff2011.csv"
    result = ranked(path, rater="observer", maximize=["value"], ordinal=ordinal)
    expected = cases["krippendorff2011.csv"]["alpha"][kind]
    assert wb.raters(result).agreement.loc["value", "alpha"] == pytest.approx(expected)


def test_agreement_of_an_incomplete_panel(shared, cases):
    case = cases["aibs.csv"]
    result = ranked(shared / "data/aibs.csv", rater="reviewer", minimize=["overall"])
    found = wb.raters(result).agreement.loc["overall"]
    expected = case["icc_1_1"], case["icc_1_k"], case["interval_alpha"]
    assert (found["icc"], found["icc_of_mean"], found["alpha"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "column", ["overall", "innovation", "approach", "investigator", "significance"]
)
def test_the_correction_for_leniency_is_lme4s(shared, cases, column):
    case = cases["aibs.csv"]["additive_reml_lme4"][column]
    path = shared / "data/aibs.csv"
    result = ranked(path, rater="reviewer", minimize=[column], correct_leniency=True)
    assert result.table.frame[column].to_dict() == pytest.approx(case["theta"], abs=2e-5)
    fit = fit_leniency(*result.shaped.repeats.of(column))
    variances = case["rater_variance"], case["residual_variance"]
    assert (fit.rater_variance, fit.noise_variance) == pytest.approx(variances, abs=1e-5)

    pairs = wb.significance(result).pairs
    assert pairs["significant"].sum() == case["holm_significant_pairs_of_2556"]
    first = pairs[pairs["a"].isin(["1", "2"]) & pairs["b"].isin(["1", "2"])].iloc[0]
    error = first["error"] * np.ptp(result.table.frame[column])
    expected = case["se_of_difference_of_first_two_proposals"], case["df"]
    assert (error, first["df"]) == pytest.approx(expected, rel=1e-4)


def test_years_can_describe_as_criteria(shared, cases):
    case = cases["gapminder.csv"]
    result = ranked(shared / "examples/gapminder.csv", long=("year", "lifeExp"), maximize="lifeExp")
    for year, leaders in case["lifeExp_top3"].items():
        assert list(result.table.frame[year].nlargest(3).index) == leaders
    found = wb.significance(result).friedman.kendall_w
    assert found == pytest.approx(case["lifeExp_kendall_W_over_years"])
