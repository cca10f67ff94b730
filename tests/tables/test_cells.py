"""Numbers, gaps and levels, read a whole column at a time."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from workbench.messages.errors import TableError
from workbench.tables.frames import from_frame
from workbench.tables.read import read
from workbench.tables.table import locate

NAN = np.nan


def column_of(cells, separator="\t", beside="1", **options):
    rows = [["name", "x", "y"]] + [[f"o{row}", cell, beside] for row, cell in enumerate(cells)]
    return read(
        "\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows).encode(), **options
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "2", "1,250"], [1.5, 2, 1.25]),
        (["1.234,5", "2.000", "7"], [1234.5, 2000, 7]),
        (["1,234.5", "2,000", "7"], [1234.5, 2000, 7]),
        (["1.234.567", "2.000", "7"], [1234567, 2000, 7]),
        (["1 234,5", "2\u00a0000", "3\u202f000"], [1234.5, 2000, 3000]),
        (["1'234.5", "2’000", "7"], [1234.5, 2000, 7]),
        (["12,34,567", "1,000", "7"], [1234567, 1000, 7]),
        (["12%", "-3 %", "0"], [12, -3, 0]),
        (["$1,200", "$950", "-$5"], [1200, 950, -5]),
        (["1.200,50 €", "950 €", "−5 €"], [1200.5, 950, -5]),
        (["EUR 5", "EUR -6", "7"], [5, -6, 7]),
        (["(1,200.50)", "($3)", "4"], [-1200.5, -3, 4]),
        ([" 1 ", "+2", "1e-3"], [1, 2, 0.001]),
        (["1,5E-3", ",5", "-2,5e2"], [0.0015, 0.5, -250]),
        (["1,5", "2.25", "3"], [1.5, 2.25, 3]),
        (["1", "n/a", "-", "..", ":", "[z]", "NA", "", "#N/A", "NaN", "2"], [1, *[NAN] * 9, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    table = column_of(cells)
    assert "x" in table.numeric_columns
    assert_array_equal(table.numbers("x"), expected)


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (["1", "201-250", "3"], "201-250"),
        (["1", "#DIV/0!", "3"], "#DIV/0!"),
        (["1", "inf", "3"], "inf"),
        (["1,5", "1e999", "3"], "1e999"),
        (["1", "1 2", "3"], "1 2"),
        (["1", "<5", "3"], "<5"),
        (["1", "0x10", "3"], "0x10"),
        (["1", "1.2.3", "3"], "1.2.3"),
        (["950", "1.200", "3"], "1.200"),
        (["950", "1,200", "3"], "1,200"),
        (["1,5", "1,200", "2.5"], "1,200"),
        (["$5", "€6", "$7"], "€6"),
        (["12%", "0.15", "9%"], "0.15"),
    ],
)
def test_a_bad_cell_is_named_and_blocks_only_its_column(cells, named):
    table = column_of(cells, source_name="offers.tsv")
    with pytest.raises(TableError) as caught:
        table.numbers("x")
    assert all(part in str(caught.value) for part in ("offers.tsv", f"'{named}'", "'x'", "'o1'"))
    assert "input.corrections" in caught.value.settings
    assert "x" in table.unclear_columns + table.numeric_columns
    assert_array_equal(table.numbers("y"), [1, 1, 1])


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1.200", "950"], {"beside": "0,5"}, [1200, 950]),
        (["1.200", "950"], {"beside": "0.5"}, [1.2, 950]),
        (["1.200", "950"], {"decimal": ","}, [1200, 950]),
        (["1,200", "950"], {"decimal": ","}, [1.2, 950]),
        (["1,200", "950"], {"separator": ","}, [1200, 950]),
        (["1.125", "2"], {"separator": ","}, [1.125, 2]),
        (["1,125", "2,375"], {"separator": ";"}, [1.125, 2.375]),
    ],
)
def test_what_settles_a_twofold_column(cells, options, expected):
    assert_array_equal(column_of(cells, **options).numbers("x"), expected)


@pytest.mark.parametrize(("separator", "beside"), [(",", "1"), (";", "3.1"), ("\t", "1.")])
def test_weak_signs_do_not_settle_points_that_look_like_thousands(separator, beside):
    with pytest.raises(TableError, match=r"could be 1\.2 or 1200"):
        column_of(["1.200", "950"], separator, beside).numbers("x")


def test_a_given_decimal_mark_is_held_to():
    with pytest.raises(TableError, match="not a number with a decimal comma"):
        column_of(["1.5", "2.5"], decimal=",").numbers("x")


def test_codes_stay_as_typed():
    table = column_of(["01234", "99501"])
    assert list(table.frame["x"]) == ["01234", "99501"]
    assert list(column_of(["9007199254740993", "1"]).frame["x"]) == ["9007199254740993", "1"]


def test_levels():
    table = column_of(["Very  good", "None", "very good ", "n/a", "-", ""])
    assert_array_equal(table.levels("x", ["none", "VERY GOOD"]), [2, 1, 2, NAN, NAN, NAN])
    assert_array_equal(table.levels("x", ["-", "None", "very good"]), [3, 2, 3, NAN, 1, NAN])
    assert_array_equal(table.matches("x", ["very good"]), [1, 0, 1, 0, 0, 0])
    assert list(table.categories("x").categories) == ["Very  good", "None"]
    with pytest.raises(TableError, match=r"'None'.*'o1' is none of the levels"):
        table.levels("x", ["very good"])


def test_levels_among_numbers():
    table = column_of(["2", "2.0", "None", "10"])
    assert_array_equal(table.levels("x", ["None", "2", "10"]), [2, 2, 1, 3])
    assert_array_equal(table.levels("x", ["10", "2"]), [2, 2, NAN, 1])
    assert list(table.categories("x").categories) == ["2", "10"]


def test_cells_of_other_rows_do_not_count():
    table = column_of(["1.200", "tbd", "950", "0,5"])
    assert_array_equal(table.numbers("x", np.array([0, 2])), [1200, 950])
    assert_array_equal(table.levels("x", ["950"], np.array([2])), [1])
    with pytest.raises(TableError, match="'o1'"):
        table.numbers("x", np.array([3, 1]))


def test_corrections():
    table = column_of(["1,5", "tbd", "3"])
    mended = table.corrected([("o1", "x", "2,5"), ("o0", "y", "")])
    assert_array_equal(mended.frame, [[1.5, NAN], [2.5, 1], [3, 1]])
    assert (table.unclear_columns, mended.unclear_columns) == (["x"], [])
    assert "Corrected 'x' of 'o1' from 'tbd' to '2,5'." in mended.notes
    assert mended.corrected([("o2", "y", "many")]).unclear_columns == ["y"]
    with pytest.raises(TableError, match="Did you mean 'o1'"):
        table.corrected([("oo1", "x", "2")])


def test_frames_of_every_type():
    frame = pd.DataFrame(
        {
            "flag": [True, False, True],
            "nullable": pd.array([1, None, 3], "Int64"),
            "maybe": pd.array([True, None, False], "boolean"),
            "arrow": pd.array([1.5, None, 3], "double[pyarrow]"),
            "text": ["1,5", "n/a", "2"],
            "mixed": [1.234, "5", None],
            2020: pd.Categorical(["lo", "hi", None], ["lo", "mid", "hi"], ordered=True),
            "when": pd.to_datetime(["2020-01-01", "2021-01-01", None]),
        },
        index=["A", "A", "A (2)"],
    )
    before = frame.copy()
    table = from_frame(frame)
    assert list(table.frame.index) == ["A", "A (3)", "A (2)"]
    expected = [[1, 0, 1], [1, NAN, 3], [1, NAN, 0], [1.5, NAN, 3], [1.5, NAN, 2], [1.234, 5, NAN]]
    assert_array_equal([table.numbers(name) for name in table.numeric_columns], expected)
    assert list(table.categories("2020").categories) == ["lo", "mid", "hi"]
    assert_array_equal(table.levels("2020", ["hi", "lo"]), [2, 1, NAN])
    assert_array_equal(table.levels("flag", ["false", "true"]), [2, 1, 2])
    assert_array_equal(table.matches("flag", ["0"]), [0, 1, 0])
    assert list(table.corrected([("A", "2020", "MID")]).frame["2020"].cat.codes) == [1, 2, -1]
    assert_array_equal(table.numbers("when"), [43831, 44197, NAN])  # as a spreadsheet counts
    pd.testing.assert_frame_equal(frame, before)


def test_a_frame_is_not_copied_and_keeps_its_labels():
    frame = pd.DataFrame({"a": [1.0, 2.0]}, index=[7, 9])
    table = from_frame(frame)
    assert np.shares_memory(table.numbers("a"), frame["a"].to_numpy())
    assert list(locate(table.frame.index, ["9", 7])) == [1, 0]
    stacked = from_frame(pd.Series([1, 2], pd.MultiIndex.from_tuples([("A", 2020), ("A", 2021)])))
    assert list(stacked.frame.index) == ["A 2020", "A 2021"]


def test_a_frame_may_have_a_factor_row():
    table = from_frame(
        pd.DataFrame({"a": [1, 5, 6], "b": ["min", "2", "3"]}, index=["Factor", "x", "y"])
    )
    assert table.directions == {"a": 1, "b": -1}
    assert_array_equal(table.frame, [[5, 2], [6, 3]])
