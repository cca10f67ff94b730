import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.files import bundled_folder

MARKS = pd.read_csv(bundled_folder("datasets") / "tender.csv")


@pytest.fixture(scope="module")
def tender():
    return wb.raters(wb.compare("tender"))


def panel(rows, **options):
    table = pd.DataFrame(rows, columns=["bid", "judge", "mark"]).set_index("bid")
    return wb.compare(table, rater="judge", **{"maximize": ["mark"]} | options)


def test_a_raters_own_scores_are_the_formula_with_their_marks(tender):
    own = wb.compare("tender", keep={"Evaluator": ["Eval 2"]}).consensus["score"]
    reviews = tender.reviews[tender.reviews["rater"] == "Eval 2"].set_index("object")
    assert "Bid D" not in reviews.index  # a recusal
    np.testing.assert_allclose(reviews["score"], own[reviews.index])
    expected = reviews["score"].corr(reviews["panel_score"], method="spearman")
    assert tender.summary.loc["Eval 2", "correlation"] == pytest.approx(expected)


def test_the_widest_marks_come_first(tender):
    ranges = MARKS.drop(columns="Evaluator").groupby("Bid").agg(np.ptp).stack()
    assert list(tender.disputes["range"]) == sorted(ranges[ranges > 0], reverse=True)
    first = tender.disputes.iloc[0]
    assert tuple(first) == ("Bid C", "Method", 4, ("Eval 3",), 9, ("Eval 1",), 5)


def test_a_winner_who_depends_on_one_rater_is_found():
    marks = {"A": (10, 6, 6), "B": (5, 7, 7), "C": (1, 2, 3)}
    rows = [(bid, *each) for bid in marks for each in zip("xyz", marks[bid], strict=True)]
    found = wb.raters(panel(rows))
    assert found.without.to_dict("list") == {
        "first": [("B",), ("A",), ("A",)],
        "winner_rank": [2, 1, 1],
        "holds": [False, True, True],
    }
    assert "changes without x" in wb.view(found).finding


def test_in_a_large_panel_the_deciding_rater_is_among_those_tried():
    rows = [(f"b{at}", f"j{2 * at + turn}", 3 + turn) for at in range(20) for turn in (0, 1)]
    rows += [("top", "u", 7), ("top", "v", 7), ("next", "w", 9), ("next", "harsh", 2)]
    without = wb.raters(panel(rows, methods=["uti"])).without
    assert list(without.index[~without["holds"]]) == ["harsh"]


def test_the_correction_undoes_the_luck_of_the_draw():
    rng = np.random.default_rng(0)
    merit, leniency = rng.normal(size=60), 2 * rng.normal(size=12)
    rows = [
        (bid, judge, merit[bid] + leniency[judge] + 0.2 * rng.normal())
        for bid in range(60)
        for judge in rng.choice(12, 3, replace=False)
    ]
    plain, corrected = (
        panel(rows, correct_leniency=each, methods=["uti"]) for each in (False, True)
    )
    assert np.corrcoef(plain.scores["uti"], merit)[0, 1] < 0.8
    assert np.corrcoef(corrected.scores["uti"], merit)[0, 1] > 0.98
    np.testing.assert_allclose(wb.raters(plain).leniency, leniency - leniency.mean(), atol=0.2)
    costs = panel(rows, maximize=[], minimize=["mark"], methods=["uti"])
    np.testing.assert_allclose(wb.raters(costs).leniency, -wb.raters(plain).leniency, atol=1e-5)


def test_panels_without_a_common_object_get_a_warning():
    rows = [("A", "w", 1), ("A", "x", 2), ("B", "y", 3), ("B", "z", 5)]
    assert any("2 panels" in note for note in panel(rows, correct_leniency=True).notes)


@pytest.mark.parametrize(
    "rows",
    [
        [("A", "x", 1), ("B", "x", 2)],
        [("A", "x", 1), ("B", "y", 2)],
        [("A", "x", 1), ("A", "y", 1), ("B", "x", 2), ("B", "y", 2)],
        [("A", "x", 1), ("A", "y", 4), ("B", "x", 2), ("C", "z", 3)],
    ],
)
def test_the_smallest_panels_can_be_shown(rows):
    result = panel(rows)
    for found in (wb.raters(result), wb.significance(result)):
        shown = wb.view(found)
        assert "nan" not in " ".join(shown.findings).split()
        assert all(chart.to_dict() for chart in shown.charts.values())
