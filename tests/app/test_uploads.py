"""A file gives the same table through the library, the command line and an upload."""

import json

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import workbench as wb
from tests.twins import table_contents
from workbench.app.launch import SCRIPT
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


def test_methods_that_gave_way_to_levels_return_whether_or_not_the_study_was_saved():
    frame = pd.DataFrame({"x": [1, 2, 3], "grade": ["low", "high", "low"]})
    first = wb.compare(frame, maximize="x", order={"grade": ["low", "high"]})
    saved = wb.load_study(study_text(first.study).encode())
    assert wb.compare(frame, study=saved).skipped == first.skipped != {}
    assert (
        wb.compare(frame, study=saved, ignore="grade").keys == wb.compare(frame, maximize="x").keys
    )


def test_a_correction_knows_its_cell_however_the_column_is_read():
    before = b"name,price\nA,12.50\nB,n/a\nC,30.25"
    study = wb.compare(wb.read(before), minimize="price", corrections=[("A", "price", "15")]).study
    assert (
        wb.compare(wb.read(before.replace(b"n/a", b"20.00")), study=study).problem.raw[0, 0] == 15
    )


def test_a_saved_correction_is_refused_where_its_cell_has_changed():
    before = b"name,price\nAcme,10\nBorg,20\nCole,30\n"
    later = wb.read(before.replace(b"20", b"21"))
    fixed = [("Borg", "price", "5")]
    study = wb.compare(wb.read(before), minimize="price", corrections=fixed).study
    with pytest.raises(wb.StudyError, match="corrects 'price' of 'Borg' from '20' to '5'"):
        wb.compare(later, study=study)
    anew = wb.compare(later, study=study, corrections=[("Borg", "price", "6")])
    assert anew.problem.raw[:, 0].tolist() == [10, 6, 30]
