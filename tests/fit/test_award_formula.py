"""Marks and ratios."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import workbench as wb

BIDS = pd.DataFrame(
    {"quality": [8, 6.5, 9, 3], "price": [100, 80, 160, 10], "years": [2, 0, 4, 9]},
    index=list("ABCD"),
)
AWARD = {
    "marks": {"quality": (0, 10)},
    "minimize": "price",
    "maximize": "years",
    "ratio": ["price", "years"],
    "weights": {"quality": 60, "price": 30, "years": 10},
    "where": "quality >= 5",
}


def test_they_mix_in_one_score_among_the_admitted():
    result = wb.compare(BIDS, params={"composite": {"out_of": 100}}, **AWARD)
    totals = [48 + 24 + 5, 39 + 30 + 0, 54 + 15 + 10]
    assert result.voters == ["composite"]
    assert_allclose(result.consensus["score"].drop("D"), totals)
    assert_allclose(result.scores["uti"].drop("D") * 100, totals)


def test_equal_prices_still_earn_their_points():
    result = wb.compare(BIDS.assign(price=50, years=1), **AWARD)
    assert_allclose(result.scores["composite"].drop("D"), [0.88, 0.79, 0.94])


def test_marks_for_all_go_to_those_that_can_take_them():
    result = wb.compare(BIDS, marks={"*": (0, 10)}, minimize="price", ratio="price")
    assert [each.marks for each in result.study.criteria] == [(0, 10), None, (0, 10)]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (BIDS.assign(quality=[8, 76, 9, 3]), {}, "mark 76 in column 'quality' of 'B'"),
        (BIDS.assign(price=[1, 0, 2, 3]), {}, "'price' is 0 for 'B'"),
        (BIDS, {"minimize": ()}, "'price' has no direction"),
        (BIDS, {"goalposts": {"quality": (0, 5)}}, "Choose one"),
        (BIDS, {"log": "price"}, "as they are"),
        (BIDS, {"methods": "uti", "params": {"uti": {"scaling": "zscore"}}}, "would undo"),
    ],
)
def test_what_would_break_the_formula_is_refused(frame, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.compare(frame, **AWARD | options)


def test_marks_for_all_pass_over_comments_without_a_note():
    bids = pd.DataFrame({"Plan": [7, 5, 9], "Team": [4, 8, 6], "Comment": ["thin", "late", "fine"]})
    result = wb.compare(bids, marks={"*": (0, 10)})
    assert result.problem.criteria == ("Plan", "Team")
    assert not [note for note in result.notes if "Comment" in note]
