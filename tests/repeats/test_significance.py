import runpy
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench as wb
from workbench.analyses.significance.pairs import bars
from workbench.kernels.signed_ranks import signed_rank_tests

SIMULATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "repeats.py"))


def ranked(table, **options):
    return wb.compare(table, **{"maximize": "*", "methods": ["uti"]} | options)


def test_exact_wilcoxon_counts_every_way_to_give_the_signs():
    differences = np.random.default_rng(0).integers(-3, 5, size=(40, 9)).astype(float)
    differences[::3, 0], differences[1] = np.nan, 0
    statistics, chances = signed_rank_tests(differences, 0.0)
    for row, statistic, chance in zip(differences, statistics, chances, strict=True):
        row = row[~np.isnan(row)]
        ranks = stats.rankdata(np.abs(row))
        sums = np.array(list(product((-1, 1), repeat=len(row)))) @ (ranks * (row != 0))
        assert statistic == ranks @ np.sign(row)
        assert chance == pytest.approx(np.mean(np.abs(sums) >= abs(statistic)))


def test_large_wilcoxon_is_scipys():
    differences = np.random.default_rng(0).integers(-6, 8, size=(20, 90)).astype(float)
    expected = stats.wilcoxon(differences, zero_method="pratt", method="asymptotic", axis=1)
    np.testing.assert_allclose(signed_rank_tests(differences, 0.0)[1], expected.pvalue)


def test_a_change_of_unit_keeps_the_ties():
    table = pd.DataFrame(np.random.default_rng(1).integers(9, size=(5, 14)) / 10)
    tests = [wb.significance(ranked(table * unit), test="wilcoxon") for unit in (1, 1e-9 / 7)]
    pd.testing.assert_frame_equal(tests[0].pairs, tests[1].pairs)


def test_bars_are_the_longest_stretches_without_a_decided_pair():
    rng = np.random.default_rng(0)
    for _ in range(100):
        decided = [pair for pair in combinations(range(7), 2) if rng.random() < 0.25]
        free = [
            (start, end)
            for start, end in combinations(range(7), 2)
            if not any(start <= a and b <= end for a, b in decided)
        ]
        longest = [
            x for x in free if not any(y != x and y[0] <= x[0] and x[1] <= y[1] for y in free)
        ]
        assert bars(*np.array(decided, int).reshape(-1, 2).T, 7) == longest


def test_the_jackknife_drops_each_rater_under_fixed_bounds():
    rng = np.random.default_rng(0)
    marks = rng.uniform(1, 9, size=(4, 5, 2))  # objects, raters, columns
    table = pd.DataFrame(marks.reshape(20, 2), np.repeat(list("abcd"), 5), ["x", "y"])
    result = ranked(
        table.assign(judge=list("vwxyz") * 4),
        rater="judge",
        derive={"z": "x * y"},
        maximize=["z"],
        minimize=["x"],
        log=["x"],
        weights={"z": 3},
    )

    def treated(cells):
        return np.c_[cells[:, 0] * cells[:, 1], -np.log(cells[:, 0])]

    span = np.ptp(treated(marks.mean(axis=1)), axis=0)
    without = [
        treated(np.delete(marks, at, 1).mean(axis=1)) / span @ [0.75, 0.25] for at in range(5)
    ]
    without = pd.DataFrame(without, columns=list("abcd"))
    pairs = wb.significance(result).pairs
    for pair in pairs.itertuples():
        error = np.sqrt(4 * (without[pair.a] - without[pair.b]).var(ddof=0))
        assert (pair.error, pair.df) == pytest.approx((error, 4))
        scores = result.scores["uti"]
        assert pair.difference == pytest.approx(scores[pair.a] - scores[pair.b])
    assert len(pairs) == 6


def test_one_criterion_is_a_paired_t_test():
    values = np.random.default_rng(0).normal(size=(2, 6))
    table = pd.DataFrame({"x": values.ravel(), "run": [*range(6)] * 2}, np.repeat(["a", "b"], 6))
    found = wb.significance(ranked(table, repeat="run"))
    assert found.pairs["p"][0] == pytest.approx(stats.ttest_rel(*values).pvalue)


def test_a_pair_without_noise_is_undecided():
    table = pd.DataFrame({"x": [1, 2, 3, 4, 2, 3, 4, 5], "run": [*range(4)] * 2}, [*"aaaabbbb"])
    found = wb.significance(ranked(table / [10, 1], repeat="run"))
    assert found.pairs["p"][0] == 1
    assert any("same in every repeat" in note for note in found.notes)


@pytest.mark.parametrize(
    "design",
    [
        "the same, 30% of runs missing",
        "long, each run yields all criteria",
        "5 raters, 10% recusals, 5% blanks",
        "5 raters, a geometric mean",
        "30 objects, 3 of 15 raters each",
    ],
)
def test_equal_objects_are_seldom_told_apart(design):
    assert SIMULATION["false_findings"](design, 60) <= 0.1


def test_unequal_objects_are_told_apart():
    table = SIMULATION["equal_objects"](np.random.default_rng(0), cells_kept=0.8)
    table["value"] += 4 * (table.index == "o3")
    found = wb.significance(ranked(table, **SIMULATION["LONG"]), over="repeats")
    assert found.summary.loc["o3", ["low", "high"]].tolist() == [1, 1]


def test_too_few_criteria_or_repeats_are_said():
    assert "with 15 criteria or more" in wb.view(wb.significance(wb.compare("cars"))).finding
    three = wb.compare("tender", without_raters=["Eval 1", "Eval 5"])
    assert any("too few" in note for note in wb.significance(three).notes)
    one = wb.compare("automl", keep={"fold": [0]}, methods=["uti"])
    assert "cannot be measured" in wb.view(wb.significance(one, over="repeats")).finding


def test_missing_runs_are_shown_and_gaps_can_count_as_the_worst():
    found = wb.significance(wb.compare("automl", methods=["uti"]))
    assert wb.view(found).tables["Missing runs"]["Missing"].sum() == 34
    worst = wb.significance(wb.compare("automl", methods=["uti"], gaps="worst"))
    assert (found.friedman.criteria, worst.friedman.criteria) == (33, 35)


@pytest.mark.parametrize(
    ("example", "settings", "why"),
    [
        ("tender", {"over": "criteria"}, "unequal weights"),
        ("tender", {"independent": True}, "dropped whole"),
        ("tender", {"over": "repeats", "test": "sign"}, "not over repeats"),
        ("cars", {"over": "repeats"}, "No criterion has repeats"),
        ("cars", {"test": "t"}, "wilcoxon"),
        ("car-evaluation", {"test": "wilcoxon"}, "levels"),
    ],
)
def test_a_test_that_does_not_fit_is_refused(example, settings, why):
    with pytest.raises(wb.StudyError, match=why):
        wb.significance(wb.compare(example, methods=["composite"]), **settings)
