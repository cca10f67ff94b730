"""CSV and JSON."""

import io
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pydantic_core

from workbench.kernels.executor import run_pieces
from workbench.views.blocks import Text, View

CELLS_AT_ONCE = 1_000_000
# A spreadsheet runs a cell that starts like this, unless it is a plain number or only signs.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_LARGE = pd.DataFrame | pd.Series | pd.Index
_NUMBER = re.compile(r"(?:[+-]?[\d.,]*%?|[+-]+)")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    import pyarrow as pa

    columns = [
        cells if pd.api.types.is_numeric_dtype(cells) else _inert(cells)
        for _, cells in frame.items()
    ]
    table = pa.table(
        [pa.array(_dense(cells)) for cells in columns], names=list(_inert(pd.Series(frame.columns)))
    )
    step = max(1, CELLS_AT_ONCE // max(1, len(columns)))
    parts = [slice(start, start + step) for start in range(0, max(1, len(frame)), step)]
    buffer = io.BytesIO()
    buffer.writelines(run_pieces(_csv_part, table, parts, "Writing CSV"))
    return buffer.getvalue()


def _csv_part(table: Any, rows: slice) -> bytes:
    import pyarrow.csv

    buffer = pyarrow.BufferOutputStream()
    pyarrow.csv.write_csv(
        table[rows], buffer, pyarrow.csv.WriteOptions(include_header=not rows.start)
    )
    return bytes(buffer.getvalue())


def _dense(cells: pd.Series) -> pd.Series:
    return cells.sparse.to_dense() if isinstance(cells.dtype, pd.SparseDtype) else cells


def _inert(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    risky = text.str.match(f"(?:{_FORMULA.pattern})") & ~text.str.fullmatch(_NUMBER.pattern)
    return text.mask(risky, "'" + text) if risky.any() else text


def json_bytes(content: Any) -> bytes:
    """Anything missing or undefined is null."""
    buffer = io.BytesIO()
    _write_json(buffer, content)
    buffer.write(b"\n")
    return buffer.getvalue()


def _write_json(buffer: io.BytesIO, value: Any) -> None:
    """A column at a time, since the serialiser cannot be interrupted."""
    value = _plain(value) if isinstance(value, _LARGE) else value
    if not isinstance(value, dict) or not any(isinstance(each, _LARGE) for each in value.values()):
        buffer.write(pydantic_core.to_json(value, inf_nan_mode="null", fallback=_plain))
        return
    for place, (name, each) in enumerate(value.items()):
        buffer.write((b"," if place else b"{") + pydantic_core.to_json(name) + b":")
        _write_json(buffer, each)
    buffer.write(b"}")


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return {str(name): cells for name, cells in value.items()}
    if isinstance(value, pd.Series | pd.Index):
        return value.to_numpy(object, na_value=None).tolist() if value.hasnans else value.tolist()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def views_json(views: Sequence[View], notes: Sequence[str]) -> dict[str, Any]:
    """Each view's finding and its tables, column by column."""
    described = [
        {
            "title": view.title,
            "finding": view.finding,
            "text": [block.text for block in view.blocks if isinstance(block, Text)],
            "tables": {grid.title: grid.keyed for grid in view.grids},
        }
        for view in views
    ]
    return {"views": described, "notes": notes}
