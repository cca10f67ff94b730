"""The largest input that is read."""

from workbench.messages.errors import TableError

MAX_BYTES = 2_000_000_000
MAX_OBJECTS = 5_000_000
MAX_COLUMNS = 2_000
MAX_WIDTH = 16_384  # a spreadsheet's width: blank columns count, and a transposed table's objects
FREE_CELLS = 5_000_000  # a table may span this many cells however few of them are filled


def check_limit(found: int, most: int, what: str) -> None:
    if found > most:
        raise TableError(
            f"There are {found:,} {what}, and the limit is {most:,}. Keep only the part to be"
            " ranked."
        )
