"""A new table keeps every setting, or lists each one that does not fit. Trying destroys nothing."""

from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from workbench.app.workspace import Workspace
from workbench.files import bundled_folder
from workbench.study.file import study_text

FILES = Path(__file__).with_name("files")
OFFERS = (
    b"name,price,quality,speed,kind\nAcme,10,1,3,a\nBorg,20,3,2,a\nCole,30,2,9,b\nWorld,1,9,9,a\n"
)


def on(name, content=None, reading=None, **options):
    space = Workspace.of_example("cars")
    space.open_table(name, content or (FILES / name).read_bytes())
    if reading:
        space.change_reading(**reading)
    space.adopt(options)
    return space


def then(space, name, content=None):
    space.message = ""
    space.open_table(name, content or (FILES / name).read_bytes())


def with_offers():
    ranking = {"minimize": "price", "maximize": ["quality", "speed"], "weights": {"price": 3}}
    space = on("offers.csv", OFFERS, exclude="World", **ranking)
    space.correct({("Borg", "price"): "5"})
    return space


def misfits(space):
    return [(each.kind, each.name) for each in space.applied.misfits]


def prices(space):
    return space.result.problem.raw[:, 0].tolist()


def test_next_months_german_workbook_keeps_the_decimal_mark_and_the_title():
    space = on("german-january.xlsx", reading={"decimal": ","}, targets={"Price": 300_000})
    space.change(title="Our flats")
    then(space, "german-february.xlsx")
    assert space.result.consensus["rank"]["Domstr. 13"] == 1  # 303.000 €, as in January
    assert space.table.frame["Price"]["Feldstr. 29"] == 307_000
    assert space.study.title == "Our flats"
    assert "same settings apply" in space.message and "decimal mark ','" in space.message


def test_an_english_csv_does_not_inherit_a_german_ones_decimal_mark():
    space = on(
        "german.csv", b"name;w;q\nA;1.200;1\nB;950;2", reading={"decimal": ","}, maximize="w"
    )
    then(space, "english.csv", b"name,w,q\nA,1.250,1\nB,3,2")
    assert prices(space) == [1.25, 3] and "without: decimal mark" in space.message


def test_a_row_without_a_name_is_found_again_by_its_values():
    space = on("no-names-before.csv", minimize="price", maximize="area", exclude=["1", "3"])
    then(space, "no-names-after.csv")
    assert prices(space) == [220, 230, 310, 280, 260]
    assert "'3' is now '5'" in space.message
    then(space, "third.csv", b"price,area\n1,2\n3,4\n5,7\n7,9\n9,8\n")
    assert prices(space) == [1, 3, 5, 7, 9] and "is not found again" in space.message


def test_a_row_without_a_name_is_found_again_on_another_sheet(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "two.xlsx") as book:
        for name, rows in (("old", [10, 25, 30]), ("new", [7, 10, 25, 30])):
            frame = pd.DataFrame({"price": rows, "area": [each / 4 for each in rows]})
            frame.to_excel(book, sheet_name=name, index=False)
    space = on("two.xlsx", path.read_bytes(), {"sheet": "old"}, minimize="price", exclude="2")
    space.change_reading(sheet="new")
    assert prices(space) == [7, 10, 30]


def test_a_table_to_score_is_read_as_the_main_one():
    space = on("german-january.xlsx", reading={"decimal": ","}, minimize="Price")
    space.hold("later", "february.xlsx", (FILES / "german-february.xlsx").read_bytes())
    assert space.later.frame["Price"]["Neustr. 1"] == 255_000


def test_a_numbered_namesake_is_found_again_by_its_values():
    rows = [b"Ash,1,5", b"Elm,2,4", b"Oak,3,9", b"Fir,5,1", b"Yew,6,2", b"Ash,4,7"]
    space = on("t.csv", b"\n".join([b"name,x,y", *rows]), maximize="x", exclude="Ash (2)")
    then(space, "t.csv", b"\n".join([b"name,x,y", *rows[::-1]]))
    assert sorted(prices(space)) == [1, 2, 3, 5, 6]


def test_a_renamed_column_gets_back_its_weight_and_its_correction():
    space = on("flats-january.xlsx", minimize="Price (€)", maximize="Area m²")
    space.correct({("Eichenstr. 14", "Price (€)"): "193000"})
    space.change_criterion("Price (€)", weight=3)
    then(space, "flats-price-renamed.xlsx")
    assert misfits(space) == [("column", "Price (€)")]
    space.change_criterion("Area m²", weight=2)  # working on meanwhile loses nothing
    space.correct({("Ahornstr. 5", "Area m²"): "90"})
    space.match("Price (€)", "Asking price")
    assert not misfits(space)
    assert {each.name: each.weight for each in space.study.criteria} == {
        "Asking price": 3,
        "Area m²": 2,
    }
    assert space.table.frame["Asking price"]["Eichenstr. 14"] == 193_000


def test_a_renamed_filter_column_and_a_missing_object_leave_the_rest_ranked():
    space = with_offers()
    space.change(objects={"keep": {"kind": ["a"]}}, experts={"order": ["Acme", "World", "Borg"]})
    then(space, "next.csv", OFFERS.replace(b"kind", b"type").replace(b"World", b"Dune"))
    assert misfits(space) == [("column", "kind"), ("object", "World")]
    assert prices(space) == [10, 5, 30, 1]
    space.match("kind", "type")
    assert prices(space) == [10, 5, 1]


def test_a_renamed_column_that_the_factor_row_names_gets_the_old_settings():
    table = b"name,price,y\nFactor,-1,1\na,1,2\nb,2,4\n"
    space = on("t.csv", table, weights={"price": 4})
    then(space, "next.csv", table.replace(b"price", b"cost"))
    space.change_criterion("y", weight=2)
    space.match("price", "cost")
    assert [(each.name, each.weight) for each in space.study.criteria] == [("cost", 4), ("y", 2)]


def test_a_formula_follows_a_renamed_column():
    space = with_offers()
    space.adopt({"derive": {"value": "quality / speed"}, "maximize": "value", "where": "speed > 2"})
    before = space.result.scores
    then(space, "next.csv", OFFERS.replace(b"speed", b"top pace"))
    assert [each.name for each in space.study.criteria] == ["price", "quality"]
    space.match("speed", "top pace")
    assert space.result.scores.equals(before)


def test_a_correction_waits_while_its_cell_holds_something_else():
    space = with_offers()
    then(space, "next.csv", OFFERS.replace(b"Borg,20", b"Borg,21"))
    assert misfits(space) == [("cell", "Borg, price")] and prices(space) == [10, 21, 30]
    then(space, "offers.csv", OFFERS)
    assert not misfits(space) and prices(space) == [10, 5, 30]


def test_a_filter_on_a_value_that_is_gone_is_listed():
    space = with_offers()
    space.change(objects={"keep": {"kind": ["a", "b"]}})
    then(space, "next.csv", OFFERS.replace(b",b\n", b",c\n"))
    assert misfits(space) == [("value", "kind: b")] and prices(space) == [10, 5]


def test_replacing_an_order_drops_what_was_set_aside_in_it_and_says_so():
    space = with_offers()
    space.change(robustness={"importance": ["price", "speed", "quality"]})
    then(space, "next.csv", OFFERS.replace(b"speed", b"pace"))
    space.change(robustness={"importance": ["quality", "price"]})
    assert "drops settings that were set aside for 'speed'" in space.message


def test_a_study_uploaded_earlier_does_not_overwrite_newer_edits():
    space = on("part.csv", OFFERS.partition(b"World")[0])
    space.open_study(study_text(with_offers().study).encode())
    space.change_criterion("speed", weight=7)
    then(space, "offers.csv", OFFERS)
    assert [each.weight for each in space.study.criteria] == [3, 1, 7]
    assert prices(space) == [10, 5, 30]


def test_a_study_uploaded_ahead_of_its_table_applies_whole():
    first = on(
        "german-january.xlsx",
        reading={"decimal": ",", "name": "Flat"},
        minimize="Price",
        exclude="Seestr. 1",
    )
    space = Workspace.of_example("cars")
    space.open_study(study_text(first.result.study).encode())
    assert "upload that next" in space.message
    then(space, "german-january.xlsx")
    assert space.result.scores.equals(first.result.scores)


def test_a_study_asks_for_its_second_table_and_opens_no_file(tmp_path):
    (second := tmp_path / "sizes.csv").write_text("name,size\nAcme,3\nBorg,2\nCole,9\nWorld,1\n")
    study = wb.compare(wb.read(OFFERS), join=second, maximize=["size", "speed"]).study
    space = on("offers.csv", OFFERS)
    space.open_study(study_text(study).encode())
    assert misfits(space) == [("join", "sizes.csv"), ("column", "size")]
    then(space, "sizes.csv", second.read_bytes())
    assert not misfits(space) and space.table.frame["size"].tolist() == [3, 2, 9, 1]


def test_an_examples_settings_follow_only_a_table_with_its_columns():
    space = Workspace.of_example("cars")
    space.change_criterion("hp", weight=3)
    then(space, "next.csv", (bundled_folder("datasets") / "cars.csv").read_bytes())
    assert space.result.scores.equals(wb.compare("cars", weights={"hp": 3}).scores)
    space.undo()
    then(space, "offers.csv", OFFERS)
    assert not space.study.criteria and not misfits(space)


def test_an_unrelated_table_lists_the_old_settings_until_it_has_its_own():
    space = with_offers()
    then(space, "other.csv", b"name,x\na,1\nb,2\n")
    assert ("column", "price") in misfits(space)
    space.change_criterion("x", direction="max")
    assert not misfits(space) and "drops settings" in space.message


def test_other_columns_on_the_same_objects_bring_the_advice_to_join():
    space = with_offers()
    then(space, "sizes.csv", b"name,size\nAcme,3\nBorg,2\nCole,9\n")
    assert "as a second table" in space.message


def test_the_chosen_sheet_is_kept_while_the_workbook_has_it(tmp_path):
    def workbook(**sheets):
        with pd.ExcelWriter(path := tmp_path / "two.xlsx") as book:
            for name, values in sheets.items():
                frame = pd.DataFrame({"name": ["a", "b"], "x": values, "y": values})
                frame.to_excel(book, sheet_name=name, index=False)
        return path.read_bytes()

    space = on("two.xlsx", workbook(old=[1, 2], new=[4, 3]), maximize="x")
    space.change_reading(sheet="new")
    then(space, "later.xlsx", workbook(old=[1, 2], new=[6, 5]))
    assert prices(space) == [6, 5]
    then(space, "last.xlsx", workbook(only=[7, 8]))
    assert prices(space) == [7, 8] and "without: sheet 'new'" in space.message


def test_an_edited_factor_cell_counts_and_an_unchanged_one_does_not():
    table = b"name,x,y\nFactor,1,%d\na,1,2\nb,2,4\n"
    space = on("t.csv", table % 1)
    space.change_criterion("x", weight=4, direction="min")
    then(space, "t.csv", table % -1)
    assert [(each.direction, each.weight) for each in space.study.criteria] == [
        ("min", 4),
        ("min", 1),
    ]
    assert "less of 'y' is better" in space.message


def test_a_file_that_is_no_table_changes_nothing():
    space = with_offers()
    before = space.work
    with pytest.raises(wb.TableError):
        space.open_table("paper.pdf", b"%PDF-1.7\n\x00\x01\x02 stream \xff\xfe")
    assert space.work is before


@pytest.mark.parametrize(
    "wrong", [{"transposed": True, "rows": {"kind": "skip"}}, {"header_row": 3}], ids=str
)
def test_reading_it_wrongly_and_then_rightly_loses_nothing(wrong):
    space = with_offers()
    before = space.study
    space.change_reading(**wrong)
    assert ("column", "price") in misfits(space)
    space.change_reading(transposed=False, rows={}, header_row=None)
    assert space.study == before


def test_a_criterion_that_was_tried_as_the_outcome_comes_back_as_it_was():
    space = with_offers()
    space.change(robustness={"importance": ["price", "speed"]})
    before = space.study
    space.change(outcome={"column": "price"})
    assert [each.name for each in space.study.criteria] == ["quality", "speed"]
    space.change_criterion("speed", weight=2)
    space.change_criterion("speed", weight=1)
    space.change(outcome=None)
    assert space.study == before


def test_a_scorecard_waits_while_the_good_value_is_cleared():
    space = Workspace.of_example("credit")
    space.change(scorecard={"folds": 3})
    before = space.study
    space.change(outcome={"good": []})
    assert space.study.scorecard is None
    space.change(outcome={"good": before.outcome.good})
    assert space.study == before


def test_removing_a_criterion_takes_it_out_of_every_setting():
    space = Workspace.of_example("cars")
    space.change(
        methods={"run": ["promethee"], "params": {"promethee": {"p": {"hp": 20}}}},
        robustness={"importance": ["hp", "mpg", "wt"]},
    )
    space.remove_criterion("hp")
    assert "hp" not in space.result.problem.criteria
    assert space.study.robustness.importance == ("mpg", "wt") and "robustness" in space.message


def test_the_highlight_and_the_group_follow_each_other():
    table = b"name,year,x\nAsh,2020,1\nElm,2020,2\nAsh,2021,4\nElm,2021,3\n"
    space = on("long.csv", table, maximize="x", by="year")
    space.highlight("Elm 2021")
    assert space.group == "2021"
    space.show_only("2020")
    assert (space.focus, prices(space)) == ("Elm 2020", [1, 2])
    space.highlight("Ash 2021")
    assert prices(space) == [4, 3]
