"""What is exported beside the ranks must be what the user typed."""

import io

import pandas as pd
import pytest

import workbench as wb
from workbench.export.applied import applied_bytes
from workbench.export.files import comparison_bytes


def exported(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


def table_with(cells, times=1):
    lines = [f"o{row},{cell},{row}" for row, cell in enumerate(cells * times)]
    return wb.read("\n".join(["name,other,x", *lines]).encode())


@pytest.mark.parametrize("times", [1, 6000])
@pytest.mark.parametrize(
    "cells",
    [
        ["01", "02", "36"],
        ["+4930123456", "+4420123456", "+3312345678"],
        ["12E3", "1200", "77"],
        ["1.9", "1.10", "1.1"],
        ["+", "-", "++"],
        ["NA", "NA", "NA"],
        ["red", "n/a", "?"],
    ],
)
def test_other_columns_go_out_as_typed(cells, times):
    result = wb.compare(table_with(cells, times), maximize="x", methods="uti")
    assert exported(comparison_bytes(result, "csv"))["other"].tolist() == cells * times


def test_measurements_stay_numbers():
    table = table_with(["1.50", "2.25", "3.00"])
    assert table.as_written("other").tolist() == [1.5, 2.25, 3]
    assert table_with(["07", "12", "09"]).numeric_columns == ["other", "x"]


def test_sections_that_are_equal_as_numbers_are_kept_apart():
    table = table_with(["1.1", "1.10"], 2)
    groups = wb.compare(table, maximize="x", by="other").groups
    assert {name: list(group.objects) for name, group in groups.items()} == {
        "1.1": ["o0", "o2"],
        "1.10": ["o1", "o3"],
    }
    assert list(wb.compare(table, maximize="x", keep={"other": "1.10"}).objects) == ["o1", "o3"]


def test_the_levels_of_a_multi_index_are_columns():
    index = pd.MultiIndex.from_product([["Chad", "Peru"], [2020, 2021]], names=["country", "year"])
    result = wb.compare(pd.DataFrame({"x": [1, 4, 2, 3]}, index), maximize="x", by="year")
    back = exported(comparison_bytes(result, "csv"))
    assert back[["country", "year", "consensus_rank"]].agg(" ".join, axis=1).tolist() == [
        "Chad 2020 2",
        "Chad 2021 1",
        "Peru 2020 1",
        "Peru 2021 2",
    ]


def test_a_sparse_column_is_exported():
    frame = pd.DataFrame({"x": [1, 2, 3], "rare": pd.arrays.SparseArray([0, 5, 0])})
    assert exported(comparison_bytes(wb.compare(frame, maximize="x"), "csv"))["rare"].tolist() == [
        "0",
        "5",
        "0",
    ]


def test_a_models_scores_carry_the_columns_and_mark_filled_cells():
    table = wb.read(b"name,code,x\nA,a1,1\nB,b2,\nC,c3,5")
    applied = wb.fit_model(wb.compare(table, maximize="x", gaps="median"), "uti").apply(table)
    back = exported(applied_bytes(applied, "csv"))
    assert back.iloc[1].to_dict() == {
        "object": "B",
        "score": "0.5",
        "rank": "2",
        "earlier_score": "0.5",
        "earlier_rank": "2",
        "filled": "x = 3",
        "code": "b2",
        "x": "",
    }


def test_other_commands_mark_filled_cells_and_name_the_group(cli, tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("name,year,x,pub\nA,2020,1,1\nB,2020,,2\nC,2020,5,3\nD,2021,1,\nE,2021,2,")
    ranking = [path, "--maximize", "x", "--gaps", "median", "--format", "csv"]
    assert "x = 1.5" in exported(cli("pareto", *ranking)[1].encode())["Filled"].tolist()
    weights = exported(
        cli("experts", *ranking, "--by", "year", "--expert-column", "pub")[1].encode()
    )
    assert weights["Group"].tolist() == ["2020"]


def test_p_values_are_exported_as_numbers(cli):
    table = pd.read_csv(io.StringIO(cli("validate", "credit", "--format", "csv")[1]), index_col=0)
    assert table["Adjusted p"].tolist() == pytest.approx(
        wb.validate(wb.compare("credit")).summary["p_adjusted"].tolist(), nan_ok=True
    )


@pytest.mark.parametrize("cells", [["2.50", "3.5", "10"], ["05", "3.5", "1e3"]])
def test_loosely_typed_measurements_stay_numbers(cells):
    assert table_with(cells).as_written("other").tolist() == list(map(float, cells))


def test_a_leading_zero_splits_no_group():
    table = table_with(["01", "1", "2", "02"])
    assert list(wb.compare(table, maximize="x", by="other").groups) == ["1", "2"]
    assert list(wb.compare(table, maximize="x", keep={"other": "1"}).objects) == ["o0", "o1"]
