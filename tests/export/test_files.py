import base64
import csv
import json
import re
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

import workbench as wb
from workbench.export.table import table_csv

NAMES = ["=1+1", "</script><b>*Hale*</b>", "007", "https://example.org", "Müller", "Müller"]


@pytest.fixture(scope="module")
def result():
    columns = {
        "a.b[0]": [1, 2, 3, None, 5, 9],
        '=c:"d"': [4, 1, 6, 2, 2, 3],
        "object": list("uvwxyz"),
        "id": ["@x", *"abcde"],
    }
    return wb.compare(
        pd.DataFrame(columns, index=NAMES), maximize=["a.b[0]", '=c:"d"'], gaps="median"
    )


def saved(result, path, **options):
    wb.save(result, path, **options)
    return path


def test_csv_joins_back_marks_filled_cells_and_holds_no_formula(result, tmp_path):
    rows = list(
        csv.DictReader(saved(result, tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    )
    assert [row["object"] for row in rows] == ["'=1+1", *NAMES[1:5], "Müller (2)"]
    assert [int(row["consensus_rank"]) for row in rows] == result.consensus["rank"].tolist()
    assert [float(row["drape_score"]) for row in rows] == result.scores["drape"].tolist()
    assert [row["object (2)"] for row in rows] == list("uvwxyz")
    assert (rows[0]["id"], rows[0]['\'=c:"d"'], rows[3]["filled"]) == ("'@x", "4", "a.b[0] = 3")


def test_json_carries_the_other_columns_and_the_filled_cells(result, tmp_path):
    found = json.loads(saved(result, tmp_path / "r.json").read_bytes())
    assert found["columns"]["id"][0] == "@x" and found["columns"]["a.b[0]"][3] is None
    assert found["filled"] == [
        {"object": "https://example.org", "criterion": "a.b[0]", "value": "3"}
    ]


def test_the_workbook_has_its_sheets_and_only_text_and_numbers(result, tmp_path):
    book = openpyxl.load_workbook(saved(result, tmp_path / "r.xlsx"))
    assert {"Ranks", "Scores", "Agreement", "Relevance", "Notes", "Settings"} <= set(
        book.sheetnames
    )
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"} and not any(
        cell.hyperlink for cell in cells
    )
    header, *rows = book["Ranks"].values
    assert {row[0]: row[1] for row in rows} == result.consensus["rank"].to_dict()
    assert "filled" in header


def test_the_report_is_self_contained_and_names_stay_text(result, tmp_path):
    html = saved(result, tmp_path / "r.html").read_text("utf-8")
    assert "&lt;/script&gt;&lt;b&gt;*Hale*" in html and "<script" not in html and "<b>" not in html
    assert all(
        link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)"', html)
    )
    assert all(part in html for part in ("Filled 1 gap", "Ramanujacharyulu", "format = 2"))
    pictures = [
        ElementTree.fromstring(base64.b64decode(each))
        for each in re.findall(r'base64,([^"]*)', html)
    ]
    drawn = {text for picture in pictures for text in picture.itertext()}
    assert {"a.b[0]", '=c:"d"', NAMES[1]} <= drawn


def test_the_report_does_not_reveal_the_authors_folders(tmp_path):
    (tmp_path / "t.csv").write_text("n,a\nx,1\ny,2\n")
    html = saved(wb.compare(tmp_path / "t.csv", maximize="a"), tmp_path / "r.html").read_text(
        "utf-8"
    )
    assert "t.csv" in html and tmp_path.name not in html


def test_a_chart_is_saved_as_a_picture(result, tmp_path):
    assert saved(result, tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")
    assert "R² 1.00" in saved(result, tmp_path / "c.svg", chart="each ranking").read_text("utf-8")
    with pytest.raises(wb.WorkbenchError, match="no chart 'pie'"):
        wb.save(result, tmp_path / "c.svg", chart="pie")


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx", "html"])
def test_a_grouped_comparison_is_exported(tmp_path, ending):
    result = wb.compare("auto-mpg", by="Origin", methods=["uti", "sar"])
    path = saved(result, tmp_path / f"r.{ending}")
    text = (
        str(openpyxl.load_workbook(path).sheetnames)
        if ending == "xlsx"
        else path.read_text("utf-8")
    )
    assert "Japan" in text


def test_a_corrected_table_reads_back_with_its_factor_row():
    table = wb.compare("template", corrections=[("Object2", "Feature1", "9.5")]).table
    again = wb.read(table_csv(table))
    pd.testing.assert_frame_equal(again.frame, table.frame)
    assert again.directions == table.directions and again.frame.loc["Object2", "Feature1"] == 9.5
