"""A file gives the same table through the library, the command line and an upload."""

import json

import pytest
from streamlit.testing.v1 import AppTest

import workbench as wb
from workbench.app.launch import SCRIPT
from workbench.app.workspace import Workspace
from workbench.core.files import bundled_folder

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
    assert not app.exception and app.session_state.workspace.table.frame.equals(table.frame)
    column = table.frame[table.numeric_columns].std().idxmax()
    ranked = json.loads(cli("rank", path, "--maximize", column, "--method", "sar", "--format", "json")[1])
    assert ranked["objects"] == list(table.frame.index.astype("str")) and len(ranked["objects"]) == FILES[name]
    assert ranked["columns"][column] == table.frame[column].to_numpy(object, na_value=None).tolist()


def test_settings_follow_a_table_with_the_same_columns_but_corrections_do_not():
    space = Workspace.of_example("cars")
    space.change_criterion("hp", weight=3)
    space.change(input={"corrections": [{"object": "Valiant", "column": "hp", "value": "900"}]})
    space.open_table("next.csv", (bundled_folder("datasets") / "cars.csv").read_bytes())
    assert "same settings apply" in space.message
    assert space.result.scores.equals(wb.compare("cars", weights={"hp": 3}).scores)
    space.open_table("other.csv", b"name,x\na,1\nb,2\n")
    assert space.study.criteria == ()
    space.undo()
    assert space.result.problem.n == 32
