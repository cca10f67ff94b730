"""Rows that look like objects but are not, and objects that look like such rows."""

import pytest

import workbench as wb

BODY = "X,1,5\nY,2,3\nZ,6,4\n"


def read(rows):
    return wb.read(f"name,a,b\n{rows}".encode())


@pytest.mark.parametrize("last", ["Impact,0,1", "Max,6,5", "Max,2,2"])
def test_an_object_with_a_telling_name_stays_an_object(last):
    table = read(BODY + last + "\n")
    assert (len(table.frame), table.directions) == (4, {})


@pytest.mark.parametrize(
    "rows", [f"{BODY}Weight,2,1\n", f"Weight (%),2,1\n{BODY}", f"Weighting,2,1\n{BODY}"]
)
def test_a_weight_row_is_never_ranked(rows):
    table = read("Factor,1,-1\n" + rows)
    assert (list(table.frame.index), table.weights) == (["X", "Y", "Z"], {"a": 2, "b": 1})


def test_an_empty_weight_is_one_unless_the_others_are_shares():
    result = wb.compare(read("Factor,1,-1\nWeight,3,\n" + BODY))
    assert (
        result.problem.weights.tolist() == [0.75, 0.25] and "which counts as 1" in result.notes[0]
    )
    with pytest.raises(wb.TableError, match="Weight row is empty in column 'b'"):
        read("Factor,1,-1\nWeight,50%,\n" + BODY)


def test_a_block_of_statistics_is_left_out_and_a_total_on_top_is_pointed_out():
    assert list(read(BODY + "\nMin,1,3\nMax,6,5\nMean,3,4\nStd dev,2.65,1\n").frame.index) == [
        "X",
        "Y",
        "Z",
    ]
    assert "Kept row 2 ('Total') among the objects" in read("Total,9,70\n" + BODY).notes[0]
    assert read("Total,9,12\n" + BODY).set_aside == ("Total",)


def test_long_identifiers_keep_every_digit():
    table = read("X,12345678901234567890,1\nY,12345678901234567891,2\nZ,,3\n")
    assert table.frame["a"].head(2).tolist() == ["12345678901234567890", "12345678901234567891"]


def test_a_small_file_from_a_german_excel_is_decoded():
    text = (
        "Lieferant;Preis;Qualität\r\nMüller;950,00 €;8\r\nSchäfer;1.200,00 €;7\r\nBorg;800,00"
        " €;9\r\n"
    )
    assert wb.read(text.encode("cp1252")).frame["Preis"].to_dict() == {
        "Müller": 950,
        "Schäfer": 1200,
        "Borg": 800,
    }
