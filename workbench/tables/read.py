"""Read a file into a Table."""

import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Literal

import pandas as pd

from workbench.tables.table import Layout, Table, from_frame


def read(
    source: str | Path | bytes | BinaryIO,
    *,
    sheet: str | int | None = None,
    header_row: int | None = None,
    name: str | Sequence[str] | None = None,
    transposed: bool = False,
    decimal: Literal[".", ","] | None = None,
    source_name: str | None = None,
) -> Table:
    if isinstance(source, str | Path):
        source_name = source_name or Path(source).name
        source = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    data = source if isinstance(source, bytes) else source.read()
    frame = pd.read_csv(
        io.BytesIO(data), skipinitialspace=True, skiprows=(header_row or 1) - 1, decimal=decimal or "."
    )
    first = frame.iloc[:, 0]
    if name is None:
        name = [first.name] if first.dtype == "str" and first.nunique() > len(first) / 2 else []
    columns = [name] if isinstance(name, str) else list(name)
    frame = frame.set_index(columns) if columns else frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    directions = frame.loc["Factor"].astype(int).to_dict() if "Factor" in frame.index else {}
    frame = frame.drop("Factor", errors="ignore")
    table = from_frame(frame)
    return replace(
        table,
        source=source_name or "the file",
        directions=directions,
        layout=Layout("CSV", header_row=header_row or 1, name_columns=tuple(columns)),
        names=frame.reset_index()[columns].set_axis(table.frame.index),
    )
