"""A file gives the same table through the library, the command line and an upload."""

import json

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import workbench as wb
from tests.twins import table_contents
from workbench.app.launch import SCRIPT
from workbench.app.workspace import Workspace
from workbench.files import bundled_folder
from workbench.study.file import study_text

FILES = {
    "template.csv": 7,
    "template_pasted.tsv": 7,
    "suppliers.csv": 8,
    "HDR25_Statistical_Annex_HDI_Table.xlsx": 210,
    "API_SH.MED.PHYS.ZS_DS2_en_csv_v2_993645.csv": 264,
    "btw17_strukturdaten.csv": 316,
    "une_rt_a__custom_14324113_page_spreadsheet.xlsx": 21,
}


@pytest.mark.parametrize("name", FILES)
def test_published_files_read_alike_through_every_front(name, shared, cli):
    path = shared / "files" / name
    table = wb.read(path)
    app = AppTest.from_file(str(SCRIPT), default_timeout=200).run()
    app.sidebar.file_uploader[0].upload(name, path.read_bytes()).run()
    app.switch_page("screens/data.py").run()
    assert not app.exception and table_contents(
        app.session_state.workspace.table
    ) == table_contents(table)
    column = table.frame[table.numeric_columns].std().idxmax()
    ranked = json.loads(
        cli("rank", path, "--maximize", column, "--method", "sar", "--format", "json")[1]
    )
    assert (
        ranked["objects"] == list(table.frame.index.astype("str"))
        and len(ranked["objects"]) == FILES[name]
    )
    assert ranked["columns"][column] == table.frame[column].to_numpy(object, na_value=None).tolist()


def test_an_examples_settings_follow_a_table_with_the_same_columns():
    space = Workspace.of_example("cars")
    space.change_criterion("hp", weight=3)
    space.open_table("next.csv", (bundled_folder("datasets") / "cars.csv").read_bytes())
    assert "same settings apply" in space.message
    assert space.result.scores.equals(wb.compare("cars", weights={"hp": 3}).scores)


OFFERS = b"name,price,quality,speed\nAcme,10,1,3\nBorg,20,3,2\nCole,30,2,9\nWorld,1,9,9\n"


def with_offers():
    space = Workspace.of_example("cars")
    space.open_table("offers.csv", OFFERS)
    space.adopt(
        {
            "minimize": "price",
            "maximize": ["quality", "speed"],
            "exclude": "World",
            "weights": {"price": 3},
        }
    )
    space.correct({("Borg", "price"): "5"})
    return space


def test_the_same_file_again_keeps_every_setting():
    space = with_offers()
    before = space.study
    space.open_table("offers.csv", OFFERS)
    assert space.study == before and space.result.problem.raw[:, 0].tolist() == [10, 5, 30]


def test_next_years_table_keeps_the_exclusions_but_not_a_correction_of_a_changed_cell():
    space, later = with_offers(), OFFERS.replace(b"Borg,20", b"Borg,21")
    saved = study_text(space.result.study).encode()
    with pytest.raises(wb.StudyError, match="corrects 'price' of 'Borg' from '20' to '5'"):
        wb.compare(wb.read(later), study=wb.load_study(saved))
    anew = wb.compare(
        wb.read(later), study=wb.load_study(saved), corrections=[("Borg", "price", "6")]
    )
    assert anew.problem.raw[:, 0].tolist() == [10, 6, 30]
    for arrive in (lambda: space.open_table("next.csv", later), lambda: space.open_study(saved)):
        arrive()
        assert "Dropped 1 correction" in space.message and space.result.problem.raw[
            :, 0
        ].tolist() == [10, 21, 30]


def test_the_chosen_sheet_survives_a_new_upload(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "two.xlsx") as book:
        for year, values in (("2023", [1, 2]), ("2024", [4, 3])):
            pd.DataFrame({"name": ["a", "b"], "x": values, "y": values}).to_excel(
                book, sheet_name=year, index=False
            )
    space = Workspace.of_example("cars")
    space.open_table("two.xlsx", path.read_bytes())
    space.change_criterion("x", direction="max")
    space.change_reading(sheet="2024")
    space.open_table("two.xlsx", path.read_bytes())
    assert space.result.problem.raw.ravel().tolist() == [4, 3]


def test_a_factor_row_replaces_the_settings_only_if_it_changed():
    space, table = Workspace.of_example("cars"), b"name,x,y\nFactor,1,%d\na,1,2\nb,2,4\n"
    space.open_table("t.csv", table % 1)
    space.change_criterion("x", weight=4)
    space.open_table("t.csv", table % 1)
    assert [each.weight for each in space.study.criteria] == [4, 1]
    space.open_table("t.csv", table % -1)
    assert [each.direction for each in space.study.criteria] == [
        "max",
        "min",
    ] and "afresh" in space.message


def test_ones_own_table_waits_behind_an_example_and_another_table_can_be_undone():
    space = with_offers()
    before = space.study
    space.open_example("states")
    space.open_own()
    assert space.study == before
    space.open_table("other.csv", b"name,x\na,1\nb,2\n")
    assert space.study.criteria == ()
    space.undo()
    assert space.study == before


def test_a_waiting_study_is_not_forced_on_another_table():
    space = Workspace.of_example("cars")
    space.open_study(study_text(with_offers().study).encode())
    space.open_table("other.csv", b"name,x\na,1\nb,2\n")
    assert space.study.criteria == () and "does not fit other.csv" in space.message


def test_a_renamed_column_keeps_its_settings():
    space = with_offers()
    before = space.result.scores
    space.open_table("next.csv", OFFERS.replace(b"speed", b"pace"))
    app = AppTest.from_file(str(SCRIPT), default_timeout=200)
    app.session_state.workspace = space
    app.run().switch_page("screens/criteria.py").run()
    app.selectbox(key="renamed speed").select("pace").run()
    assert not app.exception and space.result.scores.equals(before)


def test_cells_that_are_no_numbers_become_gaps_at_a_click():
    app = AppTest.from_file(str(SCRIPT), default_timeout=200).run()
    app.sidebar.file_uploader[0].upload(
        "t.csv", b"name,x\nFactor,1\na,1\nb,<5\nc,3\nd,hidden\ne,4"
    ).run()
    shown = "".join(each.proto.body for each in app.main.get("html"))
    assert "(under Data, Correct cells)" in shown and "--correct" not in shown
    app.switch_page("screens/data.py").run()
    next(each for each in app.button if each.label.endswith("as gaps")).click().run()
    assert list(app.session_state.workspace.result.unranked.index) == ["b", "d"]


def test_the_highlight_and_the_group_follow_each_other():
    space = Workspace.of_example("cars")
    space.open_table("long.csv", b"name,year,x\nAsh,2020,1\nElm,2020,2\nAsh,2021,4\nElm,2021,3\n")
    space.adopt({"maximize": "x", "by": "year"})
    space.highlight("Elm 2021")
    assert space.group == "2021"
    space.show_group("2020")
    assert space.focus == "Elm 2020"


def test_methods_that_gave_way_to_levels_return_whether_or_not_the_study_was_saved():
    frame = pd.DataFrame({"x": [1, 2, 3], "grade": ["low", "high", "low"]})
    first = wb.compare(frame, maximize="x", order={"grade": ["low", "high"]})
    saved = wb.load_study(study_text(first.study).encode())
    assert wb.compare(frame, study=saved).skipped == first.skipped != {}
    assert (
        wb.compare(frame, study=saved, ignore="grade").keys == wb.compare(frame, maximize="x").keys
    )


def test_another_file_does_not_inherit_the_decimal_mark():
    space = Workspace.of_example("cars")
    space.open_table("german.csv", b"name;w;q\nA;1.200;1\nB;950;2")
    space.change_reading(decimal=",")
    space.change_criterion("w", direction="max")
    space.open_table("english.csv", b"name,w,q\nA,1.250,1\nB,3,2")
    assert space.result.problem.raw.ravel().tolist() == [1.25, 3]


@pytest.mark.parametrize("criteria", [True, False])
def test_a_study_that_fits_the_open_table_in_part_still_applies_whole_to_its_own(criteria):
    study = with_offers().study
    space = Workspace.of_example("cars")
    space.open_table("part.csv", OFFERS.partition(b"World")[0])
    space.open_study(study_text(study if criteria else study.changed(criteria=())).encode())
    space.open_table("offers.csv", OFFERS)
    assert space.study.objects.exclude == ("World",) and len(space.study.input.corrections) == 1


def test_a_correction_knows_its_cell_however_the_column_is_read():
    before = b"name,price\nA,12.50\nB,n/a\nC,30.25"
    study = wb.compare(wb.read(before), minimize="price", corrections=[("A", "price", "15")]).study
    assert (
        wb.compare(wb.read(before.replace(b"n/a", b"20.00")), study=study).problem.raw[0, 0] == 15
    )
