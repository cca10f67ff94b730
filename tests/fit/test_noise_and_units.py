"""Rounding noise and units decide nothing."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import workbench as wb
from workbench.core.problem import MERGED_AT_ONCE
from workbench.kernels.ranks import rank_scores
from workbench.kernels.sameness import merge_same

CARS = wb.compare("cars").table.frame[["mpg", "hp", "wt"]]


def test_values_are_the_same_within_a_trillionth_unless_both_are_whole():
    def distinct(*values):
        return len(np.unique(merge_same(np.array(values, dtype=float))))

    assert distinct(10.4 + 0.7, 10.3 + 0.8, -10.4 - 0.7, -10.3 - 0.8) == 2
    assert distinct(1, 1 + 9e-13) == 1
    assert distinct(1, 1 + 2e-12) == 2
    assert distinct(1e-300, 2e-300) == 2
    assert distinct(1e15, 1e15 + 1, 1e15 + 2) == 3
    assert distinct(*(1 + 4e-13 * np.arange(9))) == 3  # small steps do not add up to a tie


def test_noise_splits_no_tie_in_any_method():
    noisy = pd.DataFrame({"cost": [1e6 + 0.1 + 0.2, 1e6 + 0.3, 1e6 + 0.4], "x": [1, 1, 2]})
    assert noisy["cost"].is_unique
    ranks = wb.compare(noisy, minimize="cost", maximize="x", methods="all").ranks
    assert ranks.iloc[0].tolist() == ranks.iloc[1].tolist()


def test_noise_splits_no_tie_in_a_long_table():
    n = MERGED_AT_ONCE + 2
    wide = np.r_[0.1 + 0.2, 0.3, np.arange(2.0, n)]
    narrow = np.r_[1e6 + 0.1 + 0.2, 1e6 + 0.3, np.full(n - 2, 1e6 + 0.4)]
    frame = pd.DataFrame({"wide": wide, "narrow": narrow})
    ranks = wb.compare(frame, maximize="*", methods=["uti", "sar"]).ranks
    assert ranks.iloc[0].tolist() == ranks.iloc[1].tolist()


def test_tiny_products_and_tiny_sums_keep_their_order():
    frame = pd.DataFrame({"p": [1e-60, 1e-20, 1e-10, 1e-5], "effect": [2, 3, 4, 5]})
    result = wb.compare(frame, minimize="p", maximize="effect", methods="wpm")
    assert result.ranks["wpm"].tolist() == [1, 2, 3, 4]
    params = {"uti": {"scaling": "none"}}
    result = wb.compare(frame * 1e-20, maximize="effect", methods="uti", params=params)
    assert result.ranks["uti"].tolist() == [4, 3, 2, 1]
    assert rank_scores(np.array([1e-40 * 0.3, 1e-40 * (0.1 + 0.2)]), term_size=0)[0].tolist() == [
        1,
        1,
    ]


@pytest.mark.parametrize("weighting", ["manual", "entropy"])
def test_the_unit_of_a_logged_criterion_changes_nothing(weighting):
    def run(frame):
        options = {"log": "hp", "methods": "all", "weighting": weighting}
        return wb.compare(frame, maximize=["mpg", "hp"], minimize="wt", **options)

    plain = run(CARS)
    assert list(plain.skipped) == ["wpm"]
    assert_allclose(run(CARS.assign(hp=CARS["hp"] * 1000)).scores, plain.scores, atol=1e-9)


@pytest.mark.parametrize("scaling", ["vector", "zscore", "max", "sum"])
def test_a_scaling_of_a_logarithm_is_unit_free_or_does_not_apply(scaling):
    def run(unit):
        options = {"log": "hp", "methods": "uti", "params": {"uti": {"scaling": scaling}}}
        return wb.compare(CARS * unit, maximize="*", **options).scores

    if scaling in ("max", "sum"):
        with pytest.raises(wb.NotApplicable, match="true zero"):
            run(1)
    else:
        assert_allclose(run(1000), run(1))


def test_no_unit_is_too_small_for_any_method():
    plain, tiny = (wb.compare(CARS * unit, maximize="*", methods="all") for unit in (1, 1e-300))
    pd.testing.assert_frame_equal(tiny.ranks, plain.ranks)
    assert_allclose(tiny.scores["electre"], plain.scores["electre"], atol=1e-12)


def test_whole_numbers_too_long_to_tell_apart_are_refused():
    rows = "".join(f"o{step},{2**53 + step},{step}\n" for step in range(4))
    with pytest.raises(wb.TableError, match="after the 15th digit"):
        wb.compare(wb.read(f"name,a,b\n{rows}".encode()), maximize=["a", "b"])
    huge = pd.DataFrame({"a": [2**60, 2**61, 2**62]})
    assert wb.compare(huge, maximize="a").consensus["rank"].tolist() == [3, 2, 1]


def test_the_laws_catch_a_method_that_depends_on_the_unit(plugins):
    wb.method("raw-sum")(lambda problem: problem.oriented.sum(axis=1))
    with pytest.raises(wb.PluginError, match="change of unit"):
        wb.check_method("raw-sum")


@pytest.mark.parametrize("options", [{}, {"weighting": "entropy"}])
def test_the_day_from_which_dates_are_counted_changes_nothing(options):
    def compared(start):
        days = pd.Timestamp(start) + pd.to_timedelta([40, 0, 90, 10], "D")
        offers = pd.DataFrame({"ready": days.strftime("%Y-%m-%d"), "price": [90, 110, 85, 100]})
        return wb.compare(offers, minimize=["ready", "price"], methods=["all"], **options)

    early, late = compared("1950-01-01"), compared("2030-01-01")
    assert "true zero" in late.skipped["wpm"]
    assert_allclose(early.scores, late.scores, atol=1e-9)
    assert late.ranks["topsis"].iloc[2] == 4  # three months later, and a little cheaper


def test_dates_are_filled_as_dates_and_take_no_ratio():
    offers = pd.DataFrame({"ready": ["2024-03-01", None, "2024-03-05"], "price": [3, 2, 1]})
    options = {"minimize": ["ready", "price"], "gaps": "median"}
    assert list(wb.compare(offers, **options).filled["value"]) == ["2024-03-03"]
    with pytest.raises(wb.StudyError, match="no true zero"):
        wb.compare(offers, **options, ratio=["ready"])


@pytest.mark.parametrize("unit", [1, 0.1, 100])
def test_the_worst_fill_beside_a_target_is_the_worst_after_winsorising(unit):
    # The lone 0 is further from 10 than 16 is, until it is pulled in.
    frame = pd.DataFrame({"x": np.array([0, 9, 9, 9, 10, 11, 16, 16, 16, np.nan]) * unit})
    result = wb.compare(frame, targets={"x": 10 * unit}, winsorize={"x": 0.2}, gaps="worst")
    assert float(result.filled["value"].item()) == pytest.approx(16 * unit)
