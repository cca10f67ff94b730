"""Sheets on which someone has already worked out a ranking."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import workbench as wb
from tests.tables.sheets import as_csv, as_workbook, beside
from workbench.tables.draft import RowQuestion

INPUTS = Path(__file__).parent / "inputs"
OFFERS = [[420, 7.5, 12], [380, 6, 9], [510, 9, 15], [450, 8, 7]]
SIGNS, SHARES = [-1, 1, -1], [0.5, 0.3, 0.2]

PHONES = ["Nokia", "Samsung", "Apple", "Xiaomi", "Oppo"]
HEADINGS = ["Price", "Storage", "Camera", "Looks"]
RAW = np.array(
    [[250, 16, 12, 5], [200, 16, 8, 3], [300, 32, 16, 4], [275, 32, 8, 4], [225, 16, 16, 2]]
)
NORMS = np.sqrt((RAW**2).sum(axis=0))
WEIGHTS = [0.25, 0.25, 0.3, 0.2]


def rows_of(values, names=PHONES):
    return [[name, *row] for name, row in zip(names, values.tolist(), strict=False)]


HEADER = ["Phone", *HEADINGS]
TABLE, NORMALISED = [HEADER, *rows_of(RAW)], [HEADER, *rows_of(RAW / NORMS)]


@pytest.mark.parametrize(
    ("file", "signs", "weights"),
    [
        ("stacked.xlsx", [], []),
        ("stacked-side-weights.xlsx", [], SHARES),
        ("settings-above-header.xlsx", SIGNS, SHARES),
        ("weights-above-header.xlsx", [], SHARES),
        ("type-row.csv", SIGNS, []),
        ("weights-and-type-rows.csv", SIGNS, SHARES),
        ("weight-row-alone.csv", [], SHARES),
    ],
)
def test_the_objects_and_their_settings_are_told_apart(file, signs, weights):
    table = wb.read(INPUTS / file)
    assert list(table.frame.index) == ["Alder", "Birch", "Cedar", "Damson"]
    assert_allclose(table.frame, OFFERS)
    assert ([*table.directions.values()], [*table.weights.values()]) == (signs, weights)
    listed = [note for note in table.notes if note.topic == "settings"]
    assert len(listed) == bool(signs) + bool(weights)


def test_two_published_exercises(shared):
    cars = wb.read(shared / "files" / "worked_cars.xlsx")
    assert (cars.frame.shape, [*cars.weights.values()]) == ((5, 4), [0.2, 0.3, 0.25, 0.25])
    retailers = wb.read(shared / "files" / "worked_retailers.xlsx")
    assert (retailers.frame.shape, len(retailers.weights)) == ((3, 9), 9)
    assert [*retailers.directions.values()] == [-1, -1, 1, 1, 1, 1, -1, -1, 1]


@pytest.mark.parametrize(
    "rows",
    [
        [*TABLE, *NORMALISED],
        [*TABLE, [], ["Normalisiert"], *NORMALISED[1:]],
        beside(TABLE, NORMALISED, gap=0),
        beside(TABLE, [row[1:] for row in NORMALISED]),
        [["Scale", "Value"], ["Low", 1], ["Good", 4], ["Excellent", 5], [], *TABLE],
        [*TABLE, [], ["Rank", "Phone"], [1, "Apple"], [2, "Oppo"], [3, "Nokia"]],
        [["North"], *TABLE[:4], [], ["South"], HEADER, *TABLE[4:]],
        [HEADER, [1, 2, 3, 4, 5], *TABLE[1:]],
        [*TABLE, [], HEADER, *rows_of(RAW**2, "VWXYZ")],
        [*TABLE, ["", *NORMS]],
        [*TABLE, ["Meðaltal", 250, 22.4, "", 3.6]],
        [*TABLE, [], ["Min", *RAW.min(axis=0)], ["Max", *RAW.max(axis=0)]],
        [*TABLE[:4], ["Asia", *RAW[:3].sum(0)], *TABLE[4:], ["Total", *RAW[3:].sum(0)]],
        [HEADER, ["Kaikki", *RAW.sum(axis=0)], *TABLE[1:]],
    ],
)
def test_only_the_objects_remain(rows):
    table = wb.read(as_csv(rows))
    assert (list(table.frame.index), list(table.frame)) == (PHONES, HEADINGS)
    assert_allclose(table.frame, RAW)


def test_a_list_of_criteria_above_the_table_gives_its_settings():
    listed = zip(HEADINGS, ["cost", "benefit", "benefit", "benefit"], [30, 25, 25, 20], strict=True)
    table = wb.read(
        as_csv([["Kriteria", "Atribut", "Bobot"], *listed, ["Total", "", 100], [], *TABLE])
    )
    assert (list(table.frame.index), [*table.directions.values()]) == (PHONES, [-1, 1, 1, 1])
    assert [*table.weights.values()] == [30, 25, 25, 20]


@pytest.mark.parametrize(
    "side",
    [
        [[], ["Weights", *WEIGHTS]],
        [["w1", "w2", "w3", "w4"], WEIGHTS],
        [["Kriter", "Ağırlık"], *([f"K{at}", each] for at, each in enumerate(WEIGHTS))],
    ],
)
def test_weights_at_the_side_under_other_headings(side):
    table = wb.read(as_csv(beside(TABLE, side)))
    assert table.weights == dict(zip(table.frame, WEIGHTS, strict=True))


def test_objects_that_are_called_by_numbers():
    rows = [["Alt", *HEADINGS], *rows_of(RAW, range(1, 6)), ["Kaikki", *RAW.sum(0)], ["", *WEIGHTS]]
    table = wb.read(as_csv(rows))
    assert (list(table.frame.index), [*table.weights.values()]) == (list("12345"), WEIGHTS)


def test_settings_in_headings_but_not_minutes_or_extremes():
    def read(header):
        return wb.read(f"name,{header}\nA,4,7\nB,5,9".encode())

    table = read('"Price (min, 70%)",Quality (max; 30%)')
    assert ([*table.directions.values()], [*table.weights.values()]) == ([-1, 1], [70, 30])
    for header in ("Prep (min),Cooking (min)", "Temp (min),Temp (max)", "Speed (max),Price"):
        assert read(header).directions == {}


def test_another_table_is_chosen_by_number_or_cells():
    first = wb.read(INPUTS / "stacked.xlsx")
    assert [each.cells for each in first.layout.tables] == ["A1:D5", "A8:D12", "A15:D19"]
    assert (first.notes[0].topic, first.notes[0].level) == ("tables", "warning")
    for options in ({"table": 2}, {"table": "a8:d12"}, {"header_row": 8}):
        table = wb.read(INPUTS / "stacked.xlsx", **options)
        assert_allclose(table.frame, OFFERS / np.linalg.norm(OFFERS, axis=0), atol=1e-4)
    for wrong in (0, 4, "second", "K1:L2"):
        with pytest.raises(wb.TableError) as caught:
            wb.read(INPUTS / "stacked.xlsx", table=wrong)
        assert caught.value.settings == ("input.table",)


def test_a_doubtful_row_is_asked_about_and_either_answer_holds():
    data = as_csv([HEADER, ["Tärkeys", 3, 2, 2, 1], *TABLE[1:]])
    with pytest.raises(RowQuestion, match=r"Row 2 \('Tärkeys'\)"):
        wb.read(data)
    assert [*wb.read(data, rows={"Tärkeys": "weights"}).weights.values()] == [3, 2, 2, 1]
    assert list(wb.read(data, rows={2: "skip"}).frame.index) == PHONES
    assert len(wb.read(data, rows={"row 2": "object"}).frame) == 6
    with pytest.raises(wb.TableError, match="no row 'Other'"):
        wb.read(data, rows={2: "skip", "Other": "skip"})


def test_a_row_that_was_left_out_can_be_kept_or_excluded_as_before():
    path, label = INPUTS / "regional-average.csv", "REGIONAL AVERAGE"
    assert wb.read(path).set_aside == (label,)
    assert len(wb.compare(path, maximize="score", exclude=label).problem.values) == 5
    for options in ({"rows": {label: "object"}}, {"plain": True}):
        assert wb.read(path, **options).frame.index[-1] == label


def test_units_join_the_headings_of_a_transposed_table():
    table = wb.read(INPUTS / "transposed-units.csv", transposed=True)
    assert list(table.frame) == ["freight kt", "output m EUR", "riders million"]
    assert table.frame[table.resolve("Output")].to_dict() == {
        "Avalon": 14.2,
        "Brill": 18.9,
        "Corvia": 11,
    }


def test_sheets_that_share_a_header_are_stacked():
    turned = [[row[0], *row[:0:-1]] for row in TABLE]
    data = as_workbook(Notes=[["About"]], Ann=[*TABLE, ["Mean", *RAW.mean(axis=0)]], Bo=turned)
    table = wb.read(data, sheets_as="rater")
    assert list(table.frame["rater"]) == ["Ann"] * 5 + ["Bo"] * 5
    assert list(table.names["Phone"]) == PHONES * 2
    assert_allclose(table.frame[HEADINGS], np.vstack([RAW, RAW]))
    slip = as_workbook(Ann=TABLE, Bo=TABLE, Cy=[[*HEADER[:-1], "Look"], *TABLE[1:]])
    with pytest.raises(wb.TableError, match="Sheet 'Cy' lacks 'Looks'"):
        wb.read(slip, sheets_as="rater")
    assert wb.read(slip, sheets_as="rater", sheet=["Ann", "Bo"]).layout.stacked == ("Ann", "Bo")


@pytest.mark.parametrize(
    "options",
    [{"sheet": [1, 2]}, {"sheets_as": "x"}, {"encoding": "klingon"}, {"rows": {2: "sum"}}],
)
def test_a_setting_that_cannot_take_effect_is_refused(options):
    with pytest.raises(wb.TableError) as caught:
        wb.read(as_csv(TABLE), **options)
    assert f"input.{next(iter(options))}" in caught.value.settings
