"""Whole files: every format, published tables, large and damaged files, and the limits."""

import csv
import io
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from numpy.testing import assert_array_equal

from tests.twins import table_contents
from workbench.messages.errors import TableError
from workbench.tables import build, delimited, workbook
from workbench.tables.read import read


def as_text(rows, delimiter=",", encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows, merges=(), cover=False):
    book, file = openpyxl.Workbook(), io.BytesIO()
    if cover:
        book.active.append(["Edition", 2024])
    sheet = book.create_sheet("Data") if cover else book.active
    for row in rows:
        sheet.append(row)
    for merge in merges:
        sheet.merge_cells(merge)
    book.save(file)
    return file.getvalue()


def as_xls(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for at, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(at, column, value)
    book.save(file)
    return file.getvalue()


def as_ods(rows):
    file = io.BytesIO()
    pd.DataFrame(map(pd.Series, rows)).to_excel(file, engine="odf", header=False, index=False)
    return file.getvalue()


def as_parquet(rows):
    return pd.DataFrame(rows[1:], columns=rows[0]).to_parquet()


def written(value, style):
    point, group, pattern, negative = style
    text = pattern.format(f"{abs(value):,.2f}".translate({ord("."): point, ord(","): group}))
    return negative.format(text) if value < 0 else text


@pytest.mark.parametrize("seed", range(120))
def test_a_table_survives_any_way_of_saving_it(seed):
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    height, width = random.integers(3, 30), random.integers(2, 7)
    values = (random.normal(size=(height, width)) * 10.0 ** random.integers(0, 6, width)).round(2)
    values[random.random(values.shape) < 0.05] = np.nan
    names = [
        pick("Acme", "O'Neil", "Big, Small & Co", "NA", 'The "X"') + f" {row}"
        for row in range(height)
    ]
    columns = [f"c{column}" for column in range(width)]
    point = pick(".", ",")
    groups, units = (
        ("", " ", "'", "," if point == "." else "."),
        (
            "{}",
            "{}",
            "${}",
            "{} €",
            "{}%",
            " {} ",
        ),
    )
    styles = [(point, pick(*groups), pick(*units), pick("-{}", "−{}", "({})")) for _ in columns]
    save = (as_xlsx, as_xls, as_ods, as_xlsx)[seed % 20] if seed % 20 < 4 else None
    stored, gap = save and pick(True, False), pick("", "n/a", "..", ":", "-")
    rows = [[pick("name", ""), *columns]]
    directions = {name: pick(1, -1) for name in columns} if pick(True, False) else {}
    words = pick({1: "1", -1: "-1"}, {1: "max", -1: "min"})
    rows += [["Factor", *(words[sign] for sign in directions.values())]] if directions else []
    for name, row in zip(names, values.tolist(), strict=True):
        cells = zip(row, styles, strict=True)
        rows.append(
            [
                name,
                *(gap if np.isnan(v) else v if stored else written(v, style) for v, style in cells),
            ]
        )
    if transposed := pick(False, False, False, True):
        rows = [list(row) for row in zip(*rows, strict=True)]
    if pick(False, False, True):
        rows = [[*row[:2], "", *row[2:]] for row in rows]
    rows = (
        pick([], [["Review, spring"]], [["Review"], ["# draft"], []])
        + rows
        + pick([], [[], ["Source: us"]])
    )
    if save:
        data = save(rows)
    else:
        encoding, ending = pick("utf-8", "utf-8-sig", "utf-16"), pick("\n", "\r\n", "\r")
        data = as_text(rows, pick(",", ";", "\t"), encoding, lineterminator=ending)

    table = read(data, transposed=transposed)
    assert (list(table.frame.index), list(table.frame), table.directions) == (
        names,
        columns,
        directions,
    )
    assert_array_equal(np.transpose([table.numbers(name) for name in columns]), values)


ROWS = [["name", "a", "b"], ["007", 1.234, 5], ["NA", 950.0, 6], ["C", 3.0, 7]]


@pytest.mark.parametrize("save", [as_xlsx, as_xls, as_ods, as_parquet])
def test_stored_numbers_are_never_reinterpreted(save, tmp_path):
    (path := tmp_path / "wrong ending.csv").write_bytes(save(ROWS))
    table = read(path, decimal=",")
    assert (list(table.frame.index), table.notes) == (["007", "NA", "C"], ())
    assert table.layout.format.lower() == save.__name__.removeprefix("as_")
    assert_array_equal(table.numbers("a"), [1.234, 950, 3])


def test_sheets_merges_and_error_cells():
    rows = [["Offers"], ["name", "zone", "Cost", None], [None, None, "buy", "run"]]
    rows += [["A", "N", 1, 2], ["B", None, "#DIV/0!", 4], ["C", "S", 5, 6]]
    data = as_xlsx(rows, ["A1:D1", "A2:A3", "B2:B3", "C2:D2", "B4:B5"], cover=True)
    table = read(data)
    assert (table.layout.sheet, table.layout.sheets) == ("Data", ("Sheet", "Data"))
    assert (list(table.frame), list(table.frame["zone"])) == (
        ["zone", "Cost buy", "Cost run"],
        ["N", "N", "S"],
    )
    assert table_contents(read(data, sheet=2)) == table_contents(table)
    with pytest.raises(TableError, match="#DIV/0!"):
        table.numbers("Cost buy")
    with pytest.raises(TableError, match="Did you mean 'Data'"):
        read(data, sheet="Date")


def test_parquet_keeps_its_index_and_ordered_categories():
    size = pd.Categorical(["big", "small"], ["small", "big"], ordered=True)
    table = read(pd.DataFrame({"a": [1.5, None], "size": size}, index=["X", "Y"]).to_parquet())
    assert (list(table.frame.index), list(table.categories("size").categories)) == (
        ["X", "Y"],
        ["small", "big"],
    )
    assert_array_equal(table.numbers("a"), [1.5, np.nan])


def test_standard_input_and_missing_files(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(as_text(ROWS))))
    assert read("-", decimal=".").frame.shape == (3, 2)
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(TableError, match="Cannot open"):
            read(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: lines,
        lambda lines: ["Title", "", *lines, "", "Source: us"],
        lambda lines: [lines[0], "Factor,1,-1,", *lines[1:]],
        lambda lines: [*lines, "", "Prices without tax,,,"],
        lambda lines: [*lines[:-9], "", *lines[-9:]],
        lambda lines: [*lines, "late,n/a,1.200,x"],
        lambda lines: [*lines, "late,nan,,x", "object 7,inf,3,"],
        lambda lines: [*lines, 'late,1.5,3,"two\nlines"', "short,1", ""],
        lambda lines: [*lines, lines[0], "late,1.5,3,x"],
    ],
)
def test_the_short_cuts_for_large_files_change_nothing(change, monkeypatch):
    lines = ["name,a,b,kind"] + [
        f"object {row},{row / 7},{row % 1000},k{row % 3}" for row in range(8000)
    ]
    data = "\n".join(change(lines)).encode()
    assert len(data) > delimited.LARGE_BYTES
    quick = read(data)
    monkeypatch.setattr(delimited, "LARGE_BYTES", len(data) + 1)
    slow = read(data)
    pd.testing.assert_frame_equal(quick.frame, slow.frame, check_exact=True)
    assert (quick.notes, quick.directions, quick.layout) == (
        slow.notes,
        slow.directions,
        slow.layout,
    )


@pytest.mark.parametrize("save", [as_text, as_xlsx, as_xls, as_ods, as_parquet])
def test_damaged_files_give_a_table_or_a_message(save):
    data, random, refused = save(ROWS), np.random.default_rng(0), 0
    for _ in range(5):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[random.integers(len(data), size=8)] = random.integers(256, size=8)
        for each in (damaged.tobytes(), data[: random.integers(len(data))]):
            try:
                assert len(read(each).frame) <= len(ROWS)
            except TableError:
                refused += 1
    assert refused


@pytest.mark.parametrize(
    "data", [b"%PDF-1.7\n" + bytes(range(256)), b"<!DOCTYPE html><table></table>", bytes(99)]
)
def test_other_kinds_of_file_are_refused(data):
    with pytest.raises(TableError, match="not a table"):
        read(data)


@pytest.mark.parametrize("cell", ["XFD1048576", "H1048576"])
def test_a_far_away_cell_is_refused(cell):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active[cell] = 1
    book.save(file)
    with pytest.raises(TableError, match="stray cells"):
        read(file.getvalue())


def test_limits(monkeypatch):
    with pytest.raises(TableError, match="2,001 columns besides the names, and the limit is 2,000"):
        read(
            as_text(
                [
                    ["name"] + [f"c{at}" for at in range(2001)],
                    ["A"] + [5] * 2001,
                    ["B"] + [6] * 2001,
                ]
            )
        )
    monkeypatch.setattr(build, "MAX_OBJECTS", 2)
    with pytest.raises(TableError, match="3 objects, and the limit is 2"):
        read(as_text(ROWS))
    monkeypatch.setattr(workbook, "MAX_BYTES", 100_000)
    with zipfile.ZipFile(file := io.BytesIO(as_xlsx(ROWS)), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(100_000))
    with pytest.raises(TableError, match="unpacked workbook"):
        read(file.getvalue())


@pytest.mark.parametrize(
    ("file", "objects", "header_row", "label", "column", "value"),
    [
        ("template.csv", 7, 1, "Object7", "Feature2", 5.5),
        ("template_pasted.tsv", 7, 1, "Object7", "Feature2", 5.5),
        ("suppliers.csv", 8, 3, "Acme (2)", "price", 1300),
        (
            "HDR25_Statistical_Annex_HDI_Table.xlsx",
            210,
            5,
            "Iceland",
            "Life expectancy at birth (years) 2023",
            82.691,
        ),
        ("API_SH.MED.PHYS.ZS_DS2_en_csv_v2_993645.csv", 264, 5, "Germany", "2015", 4.1383),
        (
            "btw17_strukturdaten.csv",
            316,
            9,
            "Flensburg – Schleswig",
            "Fläche am 31.12.2015 (km²)",
            2128.1,
        ),
        ("une_rt_a__custom_14324113_page_spreadsheet.xlsx", 21, 10, "2023", "Germany", 3.1),
    ],
)
def test_published_files(shared, file, objects, header_row, label, column, value):
    table = read(shared / "files" / file)
    assert (len(table.frame), table.layout.header_row, table.unclear_columns) == (
        objects,
        header_row,
        [],
    )
    assert table.frame.loc[label, column] == value


def test_places_in_columns_can_be_turned(shared):
    table = read(
        shared / "files" / "une_rt_a__custom_14324113_page_spreadsheet.xlsx", transposed=True
    )
    assert (table.frame.shape, table.frame.loc["Germany", "2023"]) == ((37, 21), 3.1)


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("mtcars", ["name"]),
        ("auto_mpg", ["Name"]),
        ("car_evaluation", []),
        ("diamonds", []),
        ("statlog_german_credit", []),
    ],
)
def test_clean_examples_read_as_pandas_reads_them(shared, file, names):
    path = shared / "examples" / f"{file}.csv"
    expected = pd.read_csv(path).drop(columns=names)
    pd.testing.assert_frame_equal(read(path).frame.reset_index(drop=True), expected)
