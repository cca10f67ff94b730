"""The checksum of a table, and the record that a result leaves in its study."""

import hashlib
from datetime import date
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

import workbench
from workbench.messages.notes import Note
from workbench.study.provenance import Provenance
from workbench.tables.table import Table

_checksums: WeakKeyDictionary[Table, str] = WeakKeyDictionary()


def checksum(table: Table) -> str:
    """The first 16 digits of the SHA-256 of the names, headings and cells, whatever the format."""
    if table not in _checksums:
        digest = hashlib.sha256(_as_bytes(table.frame.index.to_series()))
        for name, column in table.frame.items():
            digest.update(str(name).encode(errors="replace"))
            digest.update(_as_bytes(column))
        for carried in vars(table).values():
            if isinstance(carried, Table):  # the one to join
                digest.update(checksum(carried).encode())
        _checksums[table] = digest.hexdigest()[:16]
    return _checksums[table]


def _as_bytes(column: pd.Series) -> bytes:
    if column.dtype.kind in "biuf":
        numbers = column.to_numpy(float, na_value=np.nan)
        # Gaps and zeros each have several bit patterns.
        return np.where(np.isnan(numbers), np.nan, numbers + 0.0).astype("<f8").tobytes()
    texts = column.astype("str").fillna("").tolist()
    return "\x1f".join(texts).encode(errors="replace")


def provenance_of(table: Table) -> Provenance:
    today = date.today().isoformat()
    return Provenance(date=today, version=workbench.__version__, checksum=checksum(table))


def changed_data_notes(earlier: Provenance | None, table: Table) -> list[Note]:
    if earlier is None or earlier.checksum == checksum(table):
        return []
    text = (
        f"The data have changed since this study was run on {earlier.date}: the checksum was "
        f"{earlier.checksum}, and is now {checksum(table)}."
    )
    return [Note(text, "provenance", "warning")]
