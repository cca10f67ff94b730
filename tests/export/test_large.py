"""Exports that are written in parts."""

import io
import json
import tempfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import workbench as wb
from workbench.export import text, workbook


def test_a_workbook_written_in_parts_has_every_row(monkeypatch, tmp_path):
    monkeypatch.setattr(workbook, "ROWS_AT_ONCE", 5)
    result = wb.compare("cars")
    wb.save(result, tmp_path / "cars.xlsx")
    rows = list(
        openpyxl.load_workbook(io.BytesIO((tmp_path / "cars.xlsx").read_bytes()))["Ranks"].values
    )
    assert {row[0]: row[1] for row in rows[1:]} == result.consensus["rank"].to_dict()


def test_an_interrupted_workbook_leaves_no_file(monkeypatch, tmp_path):
    def interrupt(label, done, total):
        if label == workbook.LABEL and done:
            raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with wb.running(progress=interrupt), pytest.raises(KeyboardInterrupt):
        wb.save(wb.compare("cars"), tmp_path / "cars.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_huge_workbook_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(workbook, "MOST_CELLS", 100)
    with pytest.raises(wb.WorkbenchError, match=r"cells takes .* CSV or JSON"):
        wb.save(wb.compare("cars"), tmp_path / "cars.xlsx")


def test_csv_written_in_parts_is_the_same(monkeypatch):
    frame = wb.compare("cars").scores.reset_index()
    whole = text.csv_bytes(frame)
    monkeypatch.setattr(text, "CELLS_AT_ONCE", 40)
    assert text.csv_bytes(frame) == whole
    assert text.csv_bytes(frame[:0]).splitlines() == whole.splitlines()[:1]


def test_json_written_by_column_is_one_document():
    frame = pd.DataFrame({'a "b"': [1.5, np.nan], 2: ["x", None]})
    content = {
        "frame": frame,
        "none": frame[[]],
        "index": frame.index,
        "inside": [{"frame": frame}],
        "empty": {},
    }
    plain = {'a "b"': [1.5, None], "2": ["x", None]}
    expected = {
        "frame": plain,
        "none": {},
        "index": [0, 1],
        "inside": [{"frame": plain}],
        "empty": {},
    }
    assert json.loads(text.json_bytes(content)) == expected
