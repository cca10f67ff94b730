"""Cells that look like gaps or like other numbers than they are."""

import pytest

import workbench as wb


def test_dashes_beside_pluses_are_grades():
    table = wb.read(b"name,grade,x\nA,+,1\nB,-,2\nC,--,3\nD,++,4\nE,n/a,5")
    assert table.frame["grade"].isna().tolist() == [False] * 4 + [True]
    assert "Read marks for a missing value as gaps in 'grade'." in table.notes
    assert list(wb.compare(table, maximize="x", where="grade != '--'").unranked.index) == ["C", "E"]
    with pytest.raises(wb.TableError, match="'--' in column 'grade'"):
        wb.compare(table, order={"grade": ["-", "+", "++"]})
    assert (
        wb.validate(wb.compare(table, maximize="x", exclude=["C", "D"]), "grade", good="+")
        .summary["gini"]
        .max()
        == -1
    )


def test_a_column_of_none_alone_is_words_or_gaps_as_it_is_used():
    table = wb.read(b"name,defects,x\nA,none,1\nB,none,2")
    assert wb.compare(table, maximize="x", where="defects != 'major'").unranked.empty
    with pytest.raises(wb.WorkbenchError, match="no values in 'defects'"):
        wb.compare(table, minimize="defects")


@pytest.mark.parametrize(
    "cells", [(" $-   ", " $1,200.50 ", " $(3.00)"), ("- €", "1.200,50 €", "-3,00 €")]
)
def test_the_accounting_formats_dash_is_zero(cells):
    lines = [f"{name}\t{cell}\t1" for name, cell in zip("ABC", cells, strict=True)]
    assert wb.read("\n".join(["name\tdebt\tx", *lines]).encode()).numbers("debt").tolist() == [
        0,
        1200.5,
        -3,
    ]


def test_a_correction_with_a_point_among_decimal_commas():
    table = wb.read(b"name;m\nA;1,5\nB;2,5\nC;3,5")
    with pytest.raises(wb.TableError, match="Write 2,125 or 2125"):
        table.corrected([("B", "m", "2.125")])
    for text in ("2,125", table.spelt(2.125)):
        corrected = table.corrected([("B", "m", text)])
        assert corrected.numbers("m").tolist() == [1.5, 2.125, 3.5]
        assert "from '2,5' to" in "".join(corrected.notes)


def test_a_percentage_among_fractions_is_the_cell_that_is_blamed():
    table = wb.read(b"name,m\nA,0.12\nB,0.3\nC,0.4").corrected([("B", "m", "6%")])
    with pytest.raises(wb.TableError, match=r"'6%' .* of object 'B' .* written 0.06"):
        table.numbers("m")


def test_a_bad_cell_of_an_object_that_is_left_out_does_not_stop_a_derivation():
    table = wb.read(b"name,gdp,pop\nA,10,2\nB,21,3\nC,#DIV/0!,4\nD,4,4")
    options = {"derive": {"each": "gdp/pop"}, "maximize": "each"}
    with pytest.raises(wb.StudyError, match=r"#DIV/0!.*leave out the object"):
        wb.compare(table, **options)
    assert wb.compare(table, exclude="C", **options).problem.values.ravel().tolist() == [5, 7, 1]


def test_gaps_in_the_grouping_column_are_noted():
    result = wb.compare(wb.read(b"name,g,x\nA,n,1\nB,n,2\nC,,3"), maximize="x", by="g")
    assert "Gaps in 'g' leave 1 object unranked: 'C'." in result.notes
