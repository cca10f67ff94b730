"""Finding the header, the rows of data and the names."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.twins import table_contents
from workbench.messages.errors import TableError
from workbench.tables.read import read

HEADER, ROWS = "name,a,b\n", "A,1,2\nB,3,4\nC,5,6\nD,7,8\n"
VALUES = [[1, 2], [3, 4], [5, 6], [7, 8]]


def table_of(text, **options):
    return read(text.encode(), **options)


def test_a_clean_file_has_no_notes():
    table = table_of(HEADER + ROWS)
    assert (table.notes, table.layout.name_columns, table.layout.header_row) == ((), ("name",), 1)


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Offers\n" + HEADER + ROWS, "Offers"),
        ("Offers, spring\n" + HEADER + ROWS, "Offers"),
        ("Offers,spring,\n" + HEADER + ROWS, "Offers"),
        ("Offers, spring, draft\n\n" + HEADER + ROWS, "Offers"),
        ("Offers, spring, first draft, by Ann\n" + HEADER + ROWS, "Offers"),
        ("# made by Ann, Bo, Cy\n" + HEADER + ROWS, "made by"),
        ("Year,2023\nVersion,3\n\n" + HEADER + ROWS, "Version"),
        ("sep=,\n" + HEADER + ROWS, "sep="),
        (HEADER + ROWS + "\nPrices without tax,,\n", "Prices"),
        (HEADER + ROWS + "Source: survey, 2023\n", "Source"),
        (HEADER + ROWS + "Source: survey, 2023, 2024, 2025\n", "Source"),
        (HEADER + ROWS + "* estimated,,\n", "estimated"),
        (HEADER + ROWS + "\nUpdated:,2023,\n", "Updated"),
        (HEADER + ROWS + "Total,16,20\n", "Total"),
        (HEADER + ROWS + "Total,16,20\nAverage,4,5\n", "Average"),
        (HEADER + "A,1,2\nB,3,4\n" + HEADER + "C,5,6\nD,7,8\n", "repeating the header"),
        (HEADER + "A,1,2\n# checked, twice\nB,3,4\nC,5,6\nD,7,8\n", "checked"),
        (HEADER + "North,,\nA,1,2\nB,3,4\nSouth,,\nC,5,6\nD,7,8\n", "South"),
        (HEADER + "North,,\nA,1,2\n,,\nSouth,,\nB,3,4\nC,5,6\nD,7,8\n", "North"),
        ("|name|a|b|\n|---|---|---|\n|A|1|2|\n|B|3|4|\n|C|5|6|\n|D|7|8|\n", "---"),
    ],
)
def test_what_is_no_data_is_left_out_with_a_note(text, left_out):
    table = table_of(text)
    assert (list(table.frame.index), list(table.frame)) == (list("ABCD"), ["a", "b"])
    assert_array_equal(table.frame, VALUES)
    assert any(left_out in note for note in table.notes)


@pytest.mark.parametrize("spacing", ["\n", "\n\n"])
@pytest.mark.parametrize("corner", ["name", ""])
@pytest.mark.parametrize("place", range(5))
@pytest.mark.parametrize(
    "row",
    [
        "E,,",
        "E,n/a,-",
        "E,tbd,tbd",
        "E,2000,1950",
        "#1 Pizza,1,1",
        "Weight Watchers,1,1",
        "Total,900,1",
        "Note,,3",
    ],
)
def test_an_odd_row_of_data_is_still_an_object(row, place, corner, spacing):
    lines = ROWS.splitlines()
    lines.insert(place, row)
    table = table_of(spacing.join([f"{corner},a,b", *lines]))
    assert (list(table.frame.index), list(table.frame)) == (
        [line.split(",")[0] for line in lines],
        ["a", "b"],
    )


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("name,a,b\n,kg,EUR\n", ["a kg", "b EUR"]),
        ("name,a,b\n,kg,-\n", ["a kg", "b"]),
        ("name,a,b\nUnit,kg,EUR\n", ["a kg", "b EUR"]),
        ("name,Cost,\n,buy,run\n", ["Cost buy", "Cost run"]),
        ("name,Cost,\n,2022,2023\n", ["Cost 2022", "Cost 2023"]),
        (",Cost,\nname,buy,run\n", ["buy", "run"]),
        (",Cost,Cost\nname,buy,run\n", ["Cost buy", "Cost run"]),
        ('name,"net\nprice",b\n', ["net price", "b"]),
        ("name,a,a\n", ["a", "a (2)"]),
        ("name,a,\n", ["a", "Column C"]),
        ("name,2022,2023\n", ["2022", "2023"]),
        ("name,a,b\n,-,-\n", ["a", "b"]),
    ],
)
def test_headers(header, columns):
    table = table_of(header + ROWS)
    assert list(table.frame) == columns
    assert_array_equal(table.frame, VALUES)
    assert table_contents(
        table_of(header + ROWS, header_row=table.layout.header_row)
    ) == table_contents(table)


def test_a_first_row_of_numbers_is_not_taken_for_a_header():
    with pytest.raises(TableError, match="or 0 if there is none"):
        table_of(ROWS)
    assert_array_equal(table_of(ROWS, header_row=0).frame, VALUES)
    assert list(table_of(ROWS, header_row=1).frame) == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("name,a\nNA,1\nNone,2\n007,3\n-,4\n", ["NA", "None", "007", "-"]),
        ("name,a\nA,1\nA,2\nA (2),3\n,4\nB,5\nC,6", ["A", "A (3)", "A (2)", "Row 5", "B", "C"]),
        ("name,a\nZoe\u0308,1\nZoë,2\nA\u00a0B,3\n", ["Zoë", "Zoë (2)", "A B"]),
        ("rank,firm,a\n1,X,5\n2,Y,6\n", ["X", "Y"]),
        ("code,country,a\nDE,Germany,5\nFR,France,6\n", ["Germany", "France"]),
        ("region,town,a\nN,X,1\nN,Y,2\nS,Z,3\n", ["X", "Y", "Z"]),
        ("id,a\n17,1\n4,2\n", ["17", "4"]),
        (",a\n0,1.5\n1,2\n", ["0", "1"]),
        (",who,a\n0,X,1\n1,Y,2\n", ["X", "Y"]),
        ("price,a\n17,1\n4,2\n", [1, 2]),
        ("size,a\nbig,1\nbig,2\nsmall,3\nsmall,4\n", [1, 2, 3, 4]),
        (
            "geo,year,a\nX,2020,1\nX,2021,2\nY,2020,3\nY,2021,4\n",
            ["X 2020", "X 2021", "Y 2020", "Y 2021"],
        ),
        ("a\n1\n2\n", [1, 2]),
        ("a\tb\nX\t1\t2\nY\t3\t4\n", ["X", "Y"]),
        ("name,a,b\nX,low,high\nY,high,low\n", ["X", "Y"]),
        (",a,b\nX,low,high\nY,high,low\n", ["X", "Y"]),
    ],
)
def test_names(text, labels):
    assert list(table_of(text).frame.index) == labels


def test_a_row_index_is_no_criterion():
    assert table_of(",who,a\n0,X,1\n1,Y,2\n").numeric_columns == ["a"]


def test_options_override_the_names():
    assert list(table_of(HEADER + ROWS, name=["name", "b"]).frame.index) == [
        "A 2",
        "B 4",
        "C 6",
        "D 8",
    ]
    assert list(table_of(HEADER + ROWS, name=[]).frame) == ["name", "a", "b"]
    with pytest.raises(TableError, match="Did you mean 'name'"):
        table_of(HEADER + ROWS, name="nme")


@pytest.mark.parametrize(
    ("rows", "directions", "weights"),
    [
        ("Factor,+1,−1\n", {"a": 1, "b": -1}, {}),
        ("FACTOR,Max,min\n", {"a": 1, "b": -1}, {}),
        ("factor,cost,benefit\nWeight,2,0.5\n", {"a": -1, "b": 1}, {"a": 2, "b": 0.5}),
        ("weights,,3\nFactor,0,1\n", {"b": 1}, {"b": 3}),
        ("Direction,+,-\n", {"a": 1, "b": -1}, {}),
    ],
)
def test_factor_and_weight_rows(rows, directions, weights):
    for text in (HEADER + rows + ROWS, ",a,b\n" + rows + ROWS, HEADER + ROWS + rows):
        table = table_of(text)
        assert (table.directions, table.weights) == (directions, weights)
        assert_array_equal(table.frame, VALUES)


def test_transposed_under_a_title():
    table = table_of(
        "Offers\n\n,Factor,A,B,C,D\na,1,1,3,5,7\nb,-1,2,4,6,8\n\nSource: us\n", transposed=True
    )
    assert (list(table.frame.index), table.directions) == (list("ABCD"), {"a": 1, "b": -1})
    assert_array_equal(table.frame, VALUES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("\n ,, \n", "empty"),
        (HEADER, "no rows under the header"),
        (HEADER + "Factor,1,1\n", "no objects"),
        (HEADER + "Factor,1,2\n" + ROWS, "'2' in column 'b'"),
        (HEADER + "Factor,1,1\nWeight,1,-2\n" + ROWS, "'-2' in column 'b'"),
        (HEADER + ROWS + "Acme, Inc,1,2\n", "Row 6 .* has 4 cells"),
        (HEADER + ROWS + "E,9", "cut short"),
        (HEADER + "A,1,5,2\nB,3,5,4\n", "Row 2 .* has 4 cells"),
        (HEADER + '"A",1,2\n"B,3,4\nC,5,6\n"D",7,8\n"E",1,1\n', "Line 3 has a quotation mark"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(TableError, match=message):
        table_of(text)


def test_a_short_row_has_gaps_and_a_note():
    table = table_of(HEADER + ROWS + "E,9\n")
    assert_array_equal(table.frame.loc["E"], [9, np.nan])
    assert "fewer cells" in table.notes[0]
