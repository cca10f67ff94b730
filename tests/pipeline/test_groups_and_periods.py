"""The rows are selected once; groups have scales of their own, and periods share one."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.ranking.view import ranking_view
from workbench.pipeline.period_order import order_notes, periods_of
from workbench.tables.frames import from_frame

FIRMS = pd.DataFrame(
    {
        "firm": [*"ABCD", *"ABCE", "F"],
        "year": [2020] * 4 + [2021] * 4 + [2022],
        "sales": [5, 3, 1, 9, 6, 8, 2, 4, 7],
        "debt": [2, 1, 4, 3, 2, 5, 1, 9, 3],
    }
)
SENSES = {"maximize": "sales", "minimize": "debt"}


def test_an_object_that_fails_a_requirement_stays_in_its_group():
    result = wb.compare(FIRMS, by="year", where="sales > 1", **SENSES)
    group = result.groups["2020"]
    assert list(group.objects) == [0, 1, 2, 3]
    assert group.unranked.to_dict() == {2: "it does not meet sales > 1"}


def test_a_group_of_one_can_be_shown():
    view = ranking_view(wb.compare(FIRMS, by="year", **SENSES), group="2022")
    assert "It has 1 object" in view.finding
    assert list(view.grids[0].frame.index) == [8]


def test_a_group_replays_though_its_requirement_looks_at_other_groups():
    result = wb.compare(FIRMS, by="year", where="occurrences(firm) == 2", **SENSES)
    group = result.groups["2021"]
    pd.testing.assert_frame_equal(wb.compare(FIRMS, study=group.study).scores, group.scores)
    assert list(group.problem.objects) == [4, 5, 6]
    assert list(wb.weights_by_scheme(group)["manual"]) == [0.5, 0.5]
    with pytest.raises(wb.StudyError, match="depends on other rows"):
        wb.fit_model(group)


@pytest.mark.parametrize("name", ["retro_regression", "fragility", "tipping_points"])
def test_every_analysis_gives_a_result_for_each_group(name):
    found = getattr(wb, name)(wb.compare(FIRMS, by="year", **SENSES))
    assert isinstance(found, wb.ByGroup)
    assert list(found) == ["2020", "2021"]
    assert wb.view(found).finding


def test_a_number_comes_as_one_for_each_group():
    result = wb.compare(FIRMS, by="year", **SENSES)
    assert wb.kendall_w(result).to_dict() == {n: wb.kendall_w(g) for n, g in result.groups.items()}


def panel(**options):
    frame = FIRMS[:8].set_index("firm")
    return wb.compare(frame, period="year", **SENSES, **options)


def test_periods_share_one_scale_and_rank_among_themselves():
    result = panel(methods=["uti", "sar"])
    by_hand = ((FIRMS["sales"] - 1) / 8 + (9 - FIRMS["debt"]) / 8) / 2
    assert (result.period, list(result.objects)) == ("2021", list("ABCE"))
    assert list(result.scores["uti"]) == pytest.approx(list(by_hand[4:8]))
    assert list(result.periods["2020"].scores["uti"]) == pytest.approx(list(by_hand[:4]))
    alone = wb.compare(FIRMS[4:8], methods="sar", **SENSES)
    assert list(result.scores["sar"]) == list(alone.scores["sar"])


@pytest.mark.parametrize("method", ["pca", "topsis", "vikor", "wpm"])
def test_an_object_that_does_not_change_keeps_its_score(method):
    frame = FIRMS[:8].set_index("firm")
    frame.iloc[4, 1:] = frame.iloc[0, 1:]
    periods = wb.compare(frame, period="year", methods=method, **SENSES).periods.values()
    assert np.ptp([each.scores.loc["A", method] for each in periods]) < 1e-12


def test_a_chosen_period_replays_and_a_name_is_left_out_of_every_period():
    result = panel(only=2020, exclude="B")
    assert [list(each.objects) for each in result.periods.values()] == [list("ACD"), list("ACE")]
    assert "first of 3 in 2020" in wb.view(result).finding
    assert wb.compare(result.source, study=result.study).scores.equals(result.scores)


def test_an_object_twice_in_one_period_is_refused():
    frame = FIRMS.assign(firm=[*"AACD", *"ABCE", "F"]).set_index("firm")
    with pytest.raises(wb.StudyError, match="'A' occurs more than once in 2020"):
        wb.compare(frame, period="year", **SENSES)


@pytest.mark.parametrize(
    "in_order",
    [
        ["2019/20", "2020/21", "2021/22"],
        ["Q4 2019", "Q1 2020", "Q2 2020"],
        ["wave 2", "wave 9", "wave 10"],
        ["31.12.2019", "15.01.2020", "01.02.2020"],
        ["30.11.20", "01.12.20", "05.01.21"],
        ["11/30/2020", "12/01/2020", "12/31/2020"],
        ["01/04/2020", "01/07/2020", "01/10/2020"],
        ["11/2019", "12/2019", "01/2020"],
        ["Jan 2020", "Feb 2020", "March 2020"],
        ["Nov-99", "Dec-99", "Jan-00"],
        ["Q3 20", "Q4 20", "Q1 21"],
        ["3Q20", "4Q20", "1Q21"],
        ["FY20 H1", "FY20 H2", "FY21 H1"],
        ["2019-W52", "2020-W01", "2020-W10"],
        ["2011/12", "2012/13", "2013/14"],
        ["98/99", "99/00", "00/01"],
        ["2019", "2020", "2021 (estimate)"],
    ],
)
def test_periods_in_words_are_put_in_order_of_time(in_order):
    table = from_frame(pd.DataFrame({"when": in_order[::-1], "x": [1, 2, 3]}))
    assert len(periods_of(table, "when").categories) == 3
    assert list(periods_of(table, "when").codes) == [2, 1, 0]
    assert order_notes(table, "when") == []


@pytest.mark.parametrize(
    "as_listed",
    [
        ["before", "after"],
        ["Spring 2020", "Autumn 2020"],
        ["Jan 2020", "Mär 2020"],
        ["12/19", "01/20"],
        ["6 months", "1 year"],
    ],
)
def test_periods_whose_names_do_not_tell_keep_the_order_of_the_table_with_a_warning(as_listed):
    table = from_frame(pd.DataFrame({"when": as_listed, "x": [1, 2]}))
    assert list(periods_of(table, "when").categories) == as_listed
    assert [note.level for note in order_notes(table, "when")] == ["warning"]


def test_dates_whose_order_depends_on_how_they_are_read_are_refused():
    table = from_frame(pd.DataFrame({"when": ["01/02/2020", "02/01/2020"], "x": [1, 2]}))
    with pytest.raises(wb.StudyError, match="the day or the month first"):
        periods_of(table, "when")


def test_a_correction_by_a_plain_name_says_which_period_it_changes():
    result = panel(corrections=[("A", "sales", "7")], methods="uti")
    assert any("The correction of 'A' holds for 2020 only." in note for note in result.notes)


def test_one_row_is_corrected_or_left_out_by_its_object_and_period():
    result = panel(corrections=[("A 2021", "sales", "77")], exclude="B 2020", methods="uti")
    earlier = result.periods["2020"]
    assert (list(earlier.objects), list(result.objects)) == (list("ACD"), list("ABCE"))
    assert (earlier.problem.raw[0, 0], result.problem.raw[0, 0]) == (FIRMS["sales"][0], 77)
    assert wb.compare(result.source, study=result.study).scores.equals(result.scores)
