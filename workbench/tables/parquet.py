"""A Parquet file as a CellGrid."""

import pandas as pd
import pyarrow as pa

from workbench.messages.errors import TableError
from workbench.tables.cells import Cells
from workbench.tables.grid import CellGrid
from workbench.tables.limits import MAX_BYTES, MAX_OBJECTS, MAX_WIDTH, check_limit
from workbench.tables.names import joined

SIGNATURE = b"PAR1"


def read_parquet(data: bytes) -> tuple[CellGrid, list[str], dict[str, pd.CategoricalDtype]]:
    """The cells, the headings, and the types of the columns that are ordered categories."""
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_limit(about.num_rows, MAX_OBJECTS, "objects")
        check_limit(about.num_columns, MAX_WIDTH, "columns")
        unpacked = sum(
            about.row_group(each).total_byte_size for each in range(about.num_row_groups)
        )
        check_limit(
            max(unpacked, 8 * about.num_rows * about.num_columns), MAX_BYTES, "bytes when unpacked"
        )
        frame = file.read().to_pandas()
        if not isinstance(frame.index, pd.RangeIndex) or frame.index.name:
            names = [name or "" for name in frame.index.names]
            frame = frame.reset_index(names=names, allow_duplicates=True)
        columns = [Cells.of(column) for _, column in frame.items()]
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise TableError(
            "The Parquet file is damaged or cut short. Save or download it again."
        ) from error
    ordered = {
        str(name): kind for name, kind in frame.dtypes.items() if getattr(kind, "ordered", False)
    }
    return CellGrid(columns), [str(name).strip() for name in joined(frame.columns)], ordered
