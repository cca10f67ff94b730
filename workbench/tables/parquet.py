"""A Parquet file as a Grid whose first row is the header."""

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.core.errors import TableError
from workbench.tables.cells import Cells
from workbench.tables.columns import threaded
from workbench.tables.grid import Grid
from workbench.tables.limits import MAX_BYTES, MAX_OBJECTS, MAX_WIDTH, check_limit

SIGNATURE = b"PAR1"


def read_parquet(data: bytes) -> tuple[Grid, dict[str, pd.CategoricalDtype]]:
    """The cells, and the types of the columns that are ordered categories."""
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_limit(about.num_rows, MAX_OBJECTS, "objects")
        check_limit(about.num_columns, MAX_WIDTH, "columns")
        unpacked = sum(about.row_group(each).total_byte_size for each in range(about.num_row_groups))
        check_limit(max(unpacked, 8 * about.num_rows * about.num_columns), MAX_BYTES, "bytes when unpacked")
        frame = file.read().to_pandas()
        if not isinstance(frame.index, pd.RangeIndex) or frame.index.name:
            names = [name or "" for name in frame.index.names]
            frame = frame.reset_index(names=names, allow_duplicates=True)
        columns = threaded(lambda item: _under_heading(*item), frame.items())
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise TableError("The Parquet file is damaged or cut short. Save or download it again.") from error
    ordered = {str(name): kind for name, kind in frame.dtypes.items() if getattr(kind, "ordered", False)}
    return Grid(columns), ordered


def _under_heading(name: object, column: pd.Series) -> Cells:
    heading, cells = (
        Cells.typed([" ".join(map(str, name)) if isinstance(name, tuple) else str(name)]),
        Cells.of(column),
    )
    return Cells(Grid([heading, cells]).flat().text, np.r_[False, cells.stored])
