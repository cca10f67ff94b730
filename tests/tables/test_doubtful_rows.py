"""Worked sheets in several languages: the clean table, or a question that names the row."""

import io

import numpy as np
import pytest

import workbench as wb
from tests.tables.sheets import as_csv, as_workbook, beside
from workbench.analyses.inspection.view import inspection_view
from workbench.tables.draft import RowQuestion

NAMES = ["Budi", "Siti", "Andi", "Dewi", "Rina"]
CODES = ["A1", "A2", "A3", "A4", "A5"]
HEADER = ["Alt", "C1", "C2", "C3", "C4"]
RAW = [[250, 16, 12, 5], [200, 16, 8, 3], [300, 32, 16, 4], [275, 32, 8, 4], [225, 16, 16, 2]]
MARKS = [[4, 3, 5, 2], [3, 4, 2, 5], [5, 2, 4, 3], [2, 5, 3, 4], [4, 4, 3, 3]]
BEST, WORST = [200, 32, 16, 5], [300, 16, 8, 2]
SHARES, SIGNS = [0.35, 0.25, 0.25, 0.15], [-1, 1, 1, 1]
WEIGHTS, TYPES = ["Weight", *SHARES], ["Type", "min", "max", "max", "max"]
Q, P = ["q", 10, 2, 1, 0.5], ["p", 50, 8, 6, 2]


def body(values, names=NAMES):
    return [[name, *row] for name, row in zip(names, values, strict=True)]


def read_skipping(rows):
    """The table after 'skip' was answered to every question, and the rows asked about."""
    answers = {}
    while True:
        try:
            return wb.read(as_csv(rows), rows=answers), set(answers)
        except RowQuestion as question:
            assert question.key not in answers
            answers[question.key] = "skip"


@pytest.mark.parametrize(
    ("above", "values", "below"),
    [
        ([], RAW, [WEIGHTS, Q, P]),
        ([], RAW, [Q, P, WEIGHTS]),
        ([TYPES, ["Función", "Lineal", "Usual", "Gauss", "Usual"], Q, P], RAW, []),
        ([], RAW, [[], WEIGHTS, TYPES, ["Raja", 100, 12, 6, 2]]),
        ([], RAW, [["熵", 0.99, 0.96, 0.97, 0.98], ["差异", 0.01, 0.04, 0.03, 0.02], WEIGHTS]),
        ([], RAW, [["Paras", *BEST], ["Huonoin", *WORST]]),
        ([TYPES], RAW, [["Paras", *BEST]]),
        ([TYPES, ["Paras", *BEST]], RAW, []),
        ([], MARKS, [[], ["Merkitys", 5, 3, 4, 2]]),
        ([], MARKS, [["Tingkat Kepentingan", 5, 3, 4, 2]]),
    ],
)
def test_a_row_that_is_no_object_is_left_out_or_asked_about(above, values, below):
    table, _ = read_skipping([HEADER, *above, *body(values), *below])
    assert list(table.frame.index) == NAMES
    assert table.frame.to_numpy().tolist() == values


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        ([TYPES, ["A0", *BEST], *body(RAW, CODES)], "A0"),
        ([*body(MARKS, CODES), ["Merkitys", 5, 3, 4, 2]], "Merkitys"),
    ],
)
def test_a_row_outside_the_numbered_objects_is_asked_about(rows, label):
    table, asked = read_skipping([HEADER, *rows])
    assert (list(table.frame.index), asked) == (CODES, {label})


@pytest.mark.parametrize(
    "names",
    [
        ["Viktor", *NAMES[1:]],
        ["Ponderosa", *NAMES[1:]],
        list("WXYZV"),
        list("pqrsv"),
        [*NAMES[:4], "Optima"],
    ],
)
def test_objects_with_names_like_those_of_settings_stay(names):
    table = wb.read(as_csv([HEADER, TYPES, *body([*MARKS[:4], [5, 5, 5, 5]], names)]))
    assert (list(table.frame.index), table.weights) == (names, {})


def test_an_object_added_under_the_weights_stays():
    rows = body(RAW, CODES)
    assert list(wb.read(as_csv([HEADER, *rows[:4], WEIGHTS, rows[4]])).frame.index) == CODES


LIST = [["Kode", "Sifat", "Bobot"], *zip(HEADER[1:], TYPES[1:], SHARES, strict=True)]
NUMBERED = [["No", *HEADER], *([at, *row] for at, row in enumerate(body(RAW), 1))]
LEGEND = [["Harga", "Arti", "Nilai"], ["< 2", "Baik", 3], ["2-3", "Cukup", 2], ["> 3", "Kurang", 1]]
IDEALS = [["正理想解", *BEST], ["负理想解", *WORST]]


@pytest.mark.parametrize(
    ("rows", "signs", "weights"),
    [
        ([*LIST, [], *NUMBERED], SIGNS, SHARES),
        ([["Alt", "a (C1)", "b (C2)", "c (C3)", "d (C4)"], *body(RAW), [], *LIST], SIGNS, SHARES),
        ([*LEGEND, [], HEADER, *body(RAW)], [], []),
        ([["", "D", "S", "S", "S"], HEADER, *body(RAW)], SIGNS, []),
        ([["", "Cost", "Benefit", "", ""], HEADER, *body(RAW)], SIGNS, []),
        ([HEADER, ["", *"abcd"], ["", *TYPES[1:]], *body(RAW)], SIGNS, []),
        ([HEADER, *body(RAW), ["Цель", "→min", "→max", "→max", "→max"]], SIGNS, []),
        ([HEADER, ["类型", "极小型", *["极大型"] * 3], *body(RAW), *IDEALS], SIGNS, []),
        ([HEADER, *body(RAW), [], ["", "W1", "W2", "W3", "W4"], ["W =", 7, 5, 5, 3]], [], SHARES),
        (beside([HEADER, *body(RAW)], [[f"w{n}", w] for n, w in enumerate(SHARES, 1)]), [], SHARES),
    ],
)
def test_settings_are_found_without_a_question(rows, signs, weights):
    table = wb.read(as_csv(rows))
    assert list(table.frame.index) == NAMES
    assert table.frame.iloc[:, -4:].to_numpy().tolist() == RAW
    assert list(table.directions.values()) == signs
    total = sum(table.weights.values())
    assert [each / total for each in table.weights.values()] == pytest.approx(weights)


def test_weights_as_marks_and_as_shares_are_both_taken_out():
    rows = [HEADER, *body(MARKS), ["Bobot", 4, 3, 2, 1], ["Perbaikan", 0.4, 0.3, 0.2, 0.1]]
    table = wb.read(as_csv(rows))
    assert (list(table.frame.index), list(table.weights.values())) == (NAMES, [4, 3, 2, 1])


def test_a_column_of_weights_points_to_criteria_in_rows():
    columns = [HEADER, ["Gewichtung", *SHARES], *body(MARKS)]
    sheet = as_workbook(one=list(zip(*columns, strict=True)))
    assert [note.settings for note in wb.read(sheet).notes] == [("input.transposed",)]
    turned = wb.read(sheet, transposed=True)
    assert (list(turned.frame.index), list(turned.weights.values())) == (NAMES, SHARES)


def test_means_above_another_working_row_are_found_in_a_large_table():
    values = np.random.default_rng(0).uniform(1, 99, (8000, 3)).round(2)
    rows = body(values.tolist(), [f"Site {at}" for at in range(8000)])
    last = [["Site mid", *values.mean(axis=0)], ["Site spread", *values.std(axis=0)]]
    assert len(wb.read(as_csv([HEADER[:4], *rows, *last])).frame) == 8000


def test_leaving_a_row_out_by_name_answers_the_question(tmp_path, monkeypatch):
    content = as_csv([HEADER, *body(RAW), WEIGHTS, Q, P])
    (path := tmp_path / "offers.csv").write_bytes(content)
    options = {"maximize": "*", "methods": ["sar"]}
    with pytest.raises(RowQuestion, match="'q'"):
        wb.compare(path, exclude="p", **options)
    result = wb.compare(path, exclude=["p", "q"], **options)
    assert list(result.table.frame.index) == NAMES
    assert result.study.input.rows == {"p": "skip", "q": "skip"}
    assert list(wb.compare(study=result.study).table.frame.index) == NAMES
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert list(wb.compare("-", exclude=["p", "q"], **options).table.frame.index) == NAMES


def test_inspection_says_that_the_study_reshapes_the_table():
    shape = wb.list_examples()["automl"].shape
    table = wb.read(b"framework,task,fold,score\na,x,1,3\na,x,2,4\nb,x,1,5\nb,x,2,1")
    finding = inspection_view(table, shape=shape).finding
    assert "4 rows" in finding
    assert "each value of 'task' becomes a column" in finding
    assert "Nothing needed repair" in finding
