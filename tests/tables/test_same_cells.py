"""A cell means the same in every format, and a name or a correction as people type it."""

import datetime as dt
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt
from numpy.testing import assert_allclose
from odf import opendocument
from odf import table as ods

import workbench as wb
from tests.tables.sheets import as_csv, as_workbook
from workbench.expressions import evaluate
from workbench.tables.frames import from_frame
from workbench.tables.percentages import as_when_fitted

INPUTS = Path(__file__).parent / "inputs"
ROWS = [["name", "share", "size"], ["A", 0.07, 0.5], ["B", 0.29, 0.25]]


def percent_xlsx():
    return as_workbook({"B2": "0%", "B3": "0.0%;[Red]-0.0%", "C2": '0.0"%"'}, Data=ROWS)


def percent_xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for (row, column), value in np.ndenumerate(np.array(ROWS, object)):
        sheet.write(
            row, column, value, xlwt.easyxf(num_format_str="0.0%" if column == 1 else "0.0")
        )
    book.save(file)
    return file.getvalue()


def percent_ods(far_sheet=False):
    book, file, sheet = opendocument.OpenDocumentSpreadsheet(), io.BytesIO(), ods.Table(name="Data")
    for at, values in enumerate(ROWS):
        sheet.addElement(row := ods.TableRow())
        row.addElement(ods.TableCell(valuetype="string", stringvalue=values[0]))
        for kind, value in zip(("percentage", "float"), values[1:], strict=True):
            cell = (
                {"valuetype": kind, "value": value}
                if at
                else {"valuetype": "string", "stringvalue": value}
            )
            row.addElement(ods.TableCell(**cell))
    if far_sheet:
        book.spreadsheet.addElement(far := ods.Table(name="Far"))
        for rows in (1, 1_000_000):
            far.addElement(row := ods.TableRow(numberrowsrepeated=rows))
            row.addElement(ods.TableCell(numbercolumnsrepeated=1 if rows == 1 else 1000))
            row.addElement(ods.TableCell(valuetype="float", value=1))
    book.spreadsheet.addElement(sheet)
    book.write(file)
    return file.getvalue()


@pytest.mark.parametrize("save", [percent_xlsx, percent_xls, percent_ods])
def test_what_shows_as_a_percentage_is_one(save):
    table = wb.read(save())
    assert table.frame.to_numpy().tolist() == [[7, 0.5], [29, 0.25]]
    for stored in (wb.read(save(), percent_cells="stored"), as_when_fitted(table, {}, "stored")):
        assert stored.numbers("share").tolist() == [0.07, 0.29]


@pytest.mark.parametrize("file", ["percent.csv", "percent.xlsx"])
def test_a_requirement_on_percentages(file):
    result = wb.compare(INPUTS / file, maximize="quality", where="defects <= 5")
    assert list(result.unranked.index) == ["C", "D"]


def test_a_study_of_format_1_still_means_fractions(tmp_path):
    (path := tmp_path / "old.toml").write_text(
        'format = 1\n[objects]\nwhere = ["defects <= 0.05"]\n'
        '[[criteria]]\nname = "quality"\ndirection = "max"\n'
    )
    for data in (INPUTS / "percent.xlsx", wb.read(INPUTS / "percent.xlsx")):
        assert list(wb.compare(data, study=wb.load_study(path)).unranked.index) == ["C", "D"]


def test_dates_durations_and_truths_in_a_workbook_a_text_file_and_a_frame():
    header = ["name", "due", "lap", "stay", "insured"]
    stored = [
        ["A", dt.date(2024, 3, 1), dt.time(1, 30), dt.timedelta(hours=36), True],
        ["B", dt.date(2024, 2, 13), dt.time(0, 45), dt.timedelta(hours=6), False],
    ]
    typed = [
        ["A", "01.03.2024", "1:30", "36:00:00", "WAHR"],
        ["B", "13.02.2024", "0:45", "6:00:00", "FALSCH"],
    ]
    tables = [
        wb.read(as_workbook(Data=[header, *stored])),
        wb.read(as_csv([header, *typed])),
        from_frame(pd.DataFrame(stored, columns=header).set_index("name")),
    ]
    for table in tables:
        expected = [[45352, 45335], [1.5 / 24, 0.75 / 24], [1.5, 0.25], [1, 0]]
        assert_allclose([table.numbers(name) for name in table.measurable_columns], expected)
        assert table.shown("due", 45352) == "2024-03-01"
        assert evaluate("due < '2024-02-20' and not(insured)", table).tolist() == [0, 1]
    with pytest.raises(wb.StudyError, match="in quotes"):
        evaluate("due < 2024-02-20", tables[0])


@pytest.mark.parametrize(
    "text", ["3/14/2024", "14/03/24", "14 Mar 2024", "March 14, 2024", "2024/3/14"]
)
def test_ways_to_write_a_date(text):
    assert wb.read(as_csv([["name", "due"], ["A", text], ["B", text]])).numbers("due")[0] == 45365


def test_a_date_that_reads_in_two_ways_is_asked_about():
    data = b"name,due\nA,01/02/2024\nB,02/01/2024"
    with pytest.raises(wb.TableError, match="day or the month first"):
        wb.read(data).numbers("due")
    assert wb.read(data, dates="day-first").numbers("due").tolist() == [45323, 45293]
    assert wb.read(data, dates="month-first").numbers("due").tolist() == [45293, 45323]


def test_formulas_without_saved_values_ask_for_a_recalculation():
    rows = [["name", "a", "twice"], ["A", 1, "=2*B2"], ["B", 2, "=2*B3"]]
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:  # which saves 0 for every formula
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    for data in (as_workbook(Data=rows), file.getvalue()):
        assert wb.read(data).numbers("a").tolist() == [1, 2]
        with pytest.raises(wb.TableError, match="recalculate"):
            wb.read(data).numbers("twice")


def test_a_far_cell_on_another_sheet_does_no_harm():
    book = openpyxl.load_workbook(io.BytesIO(percent_xlsx()))
    far = book.create_sheet("Far", 0)
    far["A1"] = far["XFD1048576"] = 1
    book.save(file := io.BytesIO())
    for data in (file.getvalue(), percent_ods(far_sheet=True)):
        assert wb.read(data).layout.sheet == "Data"
        with pytest.raises(wb.TableError, match="Sheet 'Far' is nearly empty but reaches row 1,0"):
            wb.read(data, sheet="Far")


def test_a_pound_sign_is_read_or_names_the_encoding():
    with pytest.raises(wb.TableError) as caught:
        wb.compare(wb.read(INPUTS / "pounds.csv", encoding="windows-1250"), maximize="*")
    assert "input.encoding" in caught.value.settings
    assert wb.read(INPUTS / "pounds.csv", encoding="windows-1252").numbers("price")[0] == 629


def test_an_answer_can_be_a_gap_and_a_scale_finds_its_columns():
    table = wb.read(INPUTS / "no-opinion.csv", missing="no opinion")
    assert_allclose(table.levels("view", ["Poor", "Fair", "Good"])[:3], [3, np.nan, 1])
    with pytest.raises(wb.TableError, match="Did you mean 'No opinion'"):
        wb.read(INPUTS / "no-opinion.csv", missing="No opinon")
    assert_allclose(wb.read(b"name,a\nA,-99.0\nB,2", missing=-99).numbers("a"), [np.nan, 2])
    likert = wb.compare(INPUTS / "likert.csv", order={"*": ["Disagree", "Neutral", "Agree"]})
    assert [each.name for each in likert.study.criteria] == ["q1", "q2", "q3"]


def test_names_as_people_type_them():
    table = wb.read(b",,,Values,Values\nname,Weight (kg),fuel use,cost,size\nA,1,2,3,4\nB,2,3,4,5")
    found = [table.resolve(each) for each in ("COST", "weight", "Fuel_Use", "use")]
    assert found == ["Values cost", "Weight (kg)", "fuel use", "use"]
    with pytest.raises(wb.TableError, match="fits the columns"):
        wb.read(b"name,cost $,cost (EUR)\nA,1,2").resolve("cost")


@pytest.mark.parametrize("text", ["193000", "193,000", "€193,000"])
def test_a_correction_is_read_in_its_columns_style_and_changes_no_other_cell(text):
    table = wb.read(INPUTS / "flats-january.xlsx")
    expected = table.numbers("Price (€)").copy()
    expected[3] = 193_000
    corrected = table.corrected(
        [("Eichenstr. 14", "price", text), ("Seestr. 1", "distance", "8,5")]
    )
    assert_allclose(corrected.numbers("Price (€)"), expected)
    assert corrected.frame.loc["Seestr. 1", "Distance km"] == 8.5
    with pytest.raises(wb.TableError, match="not in €"):
        table.corrected([("Eichenstr. 14", "price", "$5")])


def test_a_correction_among_stored_numbers_goes_by_their_size():
    table = wb.read(as_workbook(Data=[["name", "price"], ["A", 190_000], ["B", 19_300]]))
    assert table.corrected([("B", "price", "193,000")]).numbers("price")[1] == 193_000


def test_whole_numbers_that_a_float_would_merge_are_refused():
    for table in (wb.read(INPUTS / "bigint.csv"), from_frame(pd.read_csv(INPUTS / "bigint.csv"))):
        with pytest.raises(wb.TableError, match="15th digit"):
            table.numbers("a")


def test_rounding_noise_of_a_difference_and_a_division_by_zero():
    frame = pd.DataFrame({"a": [25000.10, 100.30, 7.0], "b": [24999.90, 100.10, 0]})
    first, second, _ = evaluate("2 * (a - b)", from_frame(frame))
    assert first == second
    assert evaluate("a - b == 0.2", from_frame(frame)).tolist() == [1, 1, 0]
    assert list(wb.compare(frame, derive={"r": "a / b"}, maximize="r").unranked.index) == [2]
