import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.files import bundled_folder

MARKS = """Judge,Bid,Quality,Speed,Service
Ann,A,8,30,good
Bob,A,6,34,fair
Cy,A,1,20,poor
Di,A,9,36,good
Ann,B,5,50,fair
Bob,B,7,40,good
Ann,C,2,10,poor
Bob,C,4,,fair
Cy,C,6,14,good
"""
LEVELS = {"Service": ["poor", "fair", "good"]}
LONG = {"long": ("task", "score"), "repeat": "seed"}


def marks(text=MARKS, **options):
    options = {"rater": "Judge", "maximize": ["Quality"], "minimize": ["Speed"]} | options
    return wb.compare(wb.read(text.encode()), methods=["uti"], **options)


def runs(seed=0, kept=0.85):
    rng = np.random.default_rng(seed)
    keys = [[f"m{at}" for at in range(11)], ["a", "b", "c"], range(5)]
    table = pd.MultiIndex.from_product(keys, names=["model", "task", "seed"]).to_frame(index=False)
    table["score"] = rng.integers(10, size=len(table)) / 10
    return table[rng.random(len(table)) < kept]


@pytest.mark.parametrize(("combine", "pandas"), [("mean",) * 2, ("median",) * 2, ("worst", "min")])
def test_cells_counts_and_spreads_are_those_of_a_pivot_table(combine, pandas):
    table = runs()
    result = wb.compare(table, maximize="score", combine=combine, methods=["uti"], **LONG)
    repeats = result.shaped.repeats
    for ours, how in (
        (result.table.frame, pandas),
        (repeats.counts, "count"),
        (repeats.spreads, "std"),
    ):
        expected = table.pivot_table(index="model", columns="task", values="score", aggfunc=how)
        np.testing.assert_allclose(ours, expected.loc[ours.index], atol=1e-14)
    assert list(result.objects[-3:]) == ["m8", "m9", "m10"]


def test_shuffling_the_rows_changes_no_bit():
    table = runs()
    first, second = (
        wb.compare(each, maximize="*", methods="all", **LONG)
        for each in (table, table.sample(frac=1, random_state=1))
    )
    assert len(first.keys) >= 14
    pd.testing.assert_frame_equal(first.scores, second.scores, check_exact=True)
    assert first.notes == second.notes
    for over in ("criteria", "repeats"):
        pairs = [wb.significance(each, over).pairs for each in (first, second)]
        pd.testing.assert_frame_equal(*pairs, check_exact=True)


def test_levels_take_the_lower_median_and_worst_follows_the_direction():
    assert list(marks(order=LEVELS).table.frame["Service"]) == ["fair"] * 3
    assert list(marks(ordinal=["Speed"]).table.frame["Speed"]) == [34, 50, 14]
    worst = marks(order=LEVELS, combine="worst").table.frame
    assert worst.to_numpy().tolist() == [[1, 36, "poor"], [5, 50, "fair"], [2, 14, "poor"]]
    from_target = marks(maximize=[], targets={"Quality": 3}, combine="worst").table.frame
    assert list(from_target["Quality"]) == [9, 7, 6]


def test_a_long_table_may_hold_levels_beside_numbers():
    text = "Bid;What;Value\nA;cost;1,5\nA;care;good\nB;cost;2,5\nB;care;poor\n"
    order = {"care": ["poor", "good"]}
    result = wb.compare(
        wb.read(text.encode()), long=("What", "Value"), minimize=["cost"], order=order
    )
    assert result.table.frame.to_dict("list") == {"care": ["good", "poor"], "cost": [1.5, 2.5]}


def test_a_mean_that_is_a_round_number_meets_its_requirement():
    text = "Judge,Bid,Quality,Speed\n" + "".join(
        f"{judge},{bid},{mark},{speed}\n"
        for bid, speed, given in (("A", 1, (0.1, 0.7, 0.1)), ("B", 2, (1, 1, 1)))
        for judge, mark in zip("xyz", given, strict=True)
    )
    assert not len(marks(text, where="Quality >= 0.3").unranked)


def test_each_rater_counts_once_however_often_they_mark():
    text = "Judge,Bid,Try,Quality,Speed\nx,A,1,0,1\nx,A,2,2,1\ny,A,1,9,1\nx,B,1,3,2\ny,B,1,3,2\n"
    assert list(marks(text, repeat="Try").table.frame["Quality"]) == [5, 3]


def test_filters_choose_rows_before_the_reshaping_and_the_study_replays(tmp_path):
    table = pd.read_csv(bundled_folder("datasets") / "automl.csv")
    result = wb.compare("automl", keep={"type": "binary"}, where="fold < 3", methods=["uti"])
    chosen = table[(table["type"] == "binary") & (table["fold"] < 3)]
    expected = chosen.pivot_table(index="framework", columns="task", values="score")
    pd.testing.assert_frame_equal(result.table.frame[expected.columns], expected, check_names=False)
    wb.save_study(result.study, tmp_path / "study.toml")
    pd.testing.assert_frame_equal(wb.compare(study=tmp_path / "study.toml").scores, result.scores)


def test_a_requirement_judges_the_combined_cell():
    assert list(marks(where="Quality >= 5").unranked.index) == ["C"]


def test_a_year_can_be_the_value():
    text = (
        "Country Name,Indicator Name,Indicator Code,2019,2020\n"
        "Avia,Doctors,D,1,2\nAvia,Beds,B,5,5\nBrun,Doctors,D,3,4\nBrun,Beds,B,3,7\n"
    )
    result = wb.compare(wb.read(text.encode()), long=("Indicator Name", 2020), maximize="*")
    assert result.table.frame.to_dict("list") == {"Beds": [5, 7], "Doctors": [2, 4]}


@pytest.mark.parametrize("split", ["by", "period"])
def test_shapes_combine_with_groups_and_periods(split):
    table = pd.concat([runs(year, kept=1).assign(year=year) for year in (2020, 2021)])
    result = wb.compare(table, maximize="score", methods=["uti"], **LONG, **{split: "year"})
    for year, part in (result.groups or result.periods).items():
        own = table[table["year"] == int(year)]
        expected = own.pivot_table(index="model", columns="task", values="score", sort=False)
        np.testing.assert_allclose(part.problem.raw, expected)
        for over in ("criteria", "repeats"):
            assert len(wb.significance(part, over).pairs) == 55


def test_groups_of_a_long_table_have_their_own_criteria():
    result = wb.compare("automl", by="type", methods=["uti"])
    assert [group.problem.p for group in result.groups.values()] == [20, 15]


def test_two_rows_for_one_cell_are_named():
    with pytest.raises(wb.StudyError, match=r"rows 2 and 10 .* Bid 'A', Judge 'Bob'.*'Quality'"):
        marks(MARKS + "Bob,A,7,34,fair\n")
    with pytest.raises(wb.StudyError, match=r"task 'a', model 'm0'.* differ in 'seed'"):
        wb.compare(runs(), long=("task", "score"), maximize="*")


def test_a_blank_name_is_refused_and_never_filled_by_position():
    with pytest.raises(wb.TableError, match="'Judge' is empty in data row 5"):
        marks(MARKS.replace("Ann,B", ",B"))


def test_case_counts_only_where_it_tells_objects_apart():
    slip = marks(MARKS.replace("Bob,A", "Bob,a"))
    assert list(slip.objects) == ["A", "B", "C"]
    assert "spellings" in [note.topic for note in slip.notes]
    assert list(marks(MARKS.replace(",B,", ",c,")).objects) == ["A", "C", "c"]


def test_one_raters_bad_cell_is_named_and_can_be_corrected():
    typo = MARKS.replace("Bob,A,6", "Bob,A,16")  # the mean, 8.5, would pass
    with pytest.raises(wb.TableError, match=r"16 in column 'Quality' of 'A / Bob'"):
        marks(typo, marks={"Quality": (0, 10)})
    with pytest.raises(wb.TableError, match=r"'6x' in column 'Quality' of object 'A / Bob'"):
        marks(MARKS.replace("Bob,A,6", "Bob,A,6x"))
    mended = marks(typo, marks={"Quality": (0, 10)}, corrections=[("A / Bob", "Quality", "6")])
    assert mended.table.frame.loc["A", "Quality"] == 6
    again = wb.compare(mended.source, study=mended.study, without_raters=["Bob"])
    assert again.table.frame.loc["A", "Quality"] == 6


def test_a_correction_of_an_object_replaces_its_combined_cell():
    result = marks(corrections=[("A", "Quality", "2")])
    assert result.table.frame.loc["A", "Quality"] == 2
    assert list(result.shaped.repeats.counts["Quality"]) == [0, 2, 3]
    assert wb.compare(result.source, study=result.study).scores.equals(result.scores)


def test_a_sheet_for_each_rater(tmp_path):
    table = wb.read(MARKS.encode(), name=[]).frame
    with pd.ExcelWriter(tmp_path / "marks.xlsx", engine="xlsxwriter") as book:
        for judge, own in table.groupby("Judge"):
            own.drop(columns="Judge").iloc[::-1].to_excel(book, sheet_name=judge, index=False)
    stacked = wb.read(tmp_path / "marks.xlsx", sheets_as="Judge")
    result = wb.compare(stacked, study=marks().study)
    pd.testing.assert_frame_equal(result.scores, marks().scores)


@pytest.mark.parametrize(
    "prices",
    [
        pd.DataFrame({"Price": [3, 1, 2]}, index=["C", "A", "b"]),
        pd.DataFrame({"Price": [3, 1, 2], "bid": ["C", "A", "B"]}),
        pd.DataFrame({"Offer": ["C", "A", "B"], "Price": [3, 1, 2]}),
    ],
)
def test_a_join_matches_by_name_and_stays_with_the_result(prices):
    result = marks(join=prices, minimize=["Price"])
    assert list(result.table.frame["Price"]) == [1, 2, 3]
    assert wb.compare(result.source, study=result.study).scores.equals(result.scores)


def test_a_join_lists_the_names_that_do_not_match_with_the_nearest():
    firms = pd.DataFrame({"x": [1, 2, 3]}, index=["Acme Ltd", "Bolt", "Crane"])
    prices = pd.DataFrame({"Price": [1, 2, 3]}, index=["Acme Limited", "Bolt", "Crane"])
    result = wb.compare(firms, join=prices, maximize="*")
    assert list(result.unranked.index) == ["Acme Ltd"]
    assert any("'Acme Ltd' (nearest: 'Acme Limited')" in note for note in result.notes)
    for other, why in (
        (prices.iloc[[1, 1]], "more than one row"),
        (firms, "Both"),
        (prices[:1], "No name"),
    ):
        with pytest.raises(wb.StudyError, match=why):
            wb.compare(firms, join=other, maximize="*")


def test_facts_by_country_join_a_table_by_country_and_year():
    text = "country,year,x\nAvia,2020,1\nAvia,2021,2\nBrun,2020,3\nBrun,2021,4\n"
    areas = pd.DataFrame({"area": [20, 10]}, index=["Brun", "Avia"])
    result = wb.compare(wb.read(text.encode()), join=areas, period="year", maximize="*")
    assert list(result.table.frame["area"]) == [10, 10, 20, 20]


def test_the_tender_has_its_known_totals():
    scores = wb.compare("tender").consensus["score"].dropna().round(2)
    assert (len(scores), scores.idxmin()) == (11, "Bid G")
    assert list(scores[["Bid J", "Bid A", "Bid G"]]) == [87.76, 81.64, 53.77]


@pytest.mark.parametrize(
    "options",
    [
        {"rater": None, "combine": "median"},
        {"rater": None, "repeat": "Judge", "correct_leniency": True},
        {"combine": "worst", "correct_leniency": True},
        {"repeat": "Judge"},
        {"by": "Judge"},
        {"row_by_row": True},
        {"without_raters": ["Anne"]},
        {"maximize": [], "minimize": [], "order": LEVELS, "correct_leniency": True},
    ],
)
def test_a_setting_that_cannot_take_effect_is_refused(options):
    with pytest.raises(wb.StudyError):
        marks(**options)


def test_one_order_for_all_finds_the_columns_on_which_raters_differ():
    assert marks(order={"*": LEVELS["Service"]}).study.criteria[-1].name == "Service"
    text = "Judge,Bid,Q\nx,A,1\ny,A,2\nx,B,2\ny,B,3\n"
    result = marks(text, maximize=[], minimize=[], order={"*": [1, 2, 3]})
    assert list(result.table.frame["Q"]) == [1, 2]


def test_a_stray_word_is_refused_wherever_its_column_is_used():
    typo = MARKS.replace("Bob,A,6", "Bob,A,6x")
    for use in ({"maximize": "*"}, {"maximize": [], "where": "Quality > 1"}):
        with pytest.raises(wb.TableError, match="A / Bob"):
            marks(typo, **use)
    assert len(marks(typo, maximize=[]).objects) == 3


def test_a_corrected_worst_cell_replays():
    result = marks(combine="worst", corrections=[("A", "Quality", "3")])
    assert result.study.input.corrections[0].was == "1"
    assert wb.compare(result.source, study=result.study).scores.equals(result.scores)


def test_a_name_is_left_out_of_every_group_and_runs_are_missed_only_within_one():
    result = wb.compare("automl", by="type", exclude=["autoweka"], methods=["uti"])
    assert [group.problem.n for group in result.groups.values()] == [6, 6]
    assert any(note.startswith("Missing runs: 7 of 2,100") for note in result.notes)
    assert list(marks(keep={"Bid": ["A", "B"]}, exclude=["C"]).objects) == ["A", "B"]
    with pytest.raises(wb.TableError, match="no object 'D'"):
        marks(exclude=["D"])


def test_a_criterion_named_like_a_used_up_column_replays():
    table = runs(kept=1).replace({"task": {"a": "seed (kg)", "b": "score (%)"}})
    result = wb.compare(table, maximize="*", methods=["uti"], **LONG)
    assert wb.compare(table, study=result.study).scores.equals(result.scores)
