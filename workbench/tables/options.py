"""What the user says about how a file is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from workbench.messages.errors import TableError
from workbench.messages.wording import listing
from workbench.tables.quantities import DateOrder

Role = Literal["object", "skip", "weights", "directions"]
PercentCells = Literal["shown", "stored"]
DecimalMark = Literal[".", ","]


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read`, which documents them."""

    sheet: str | int | tuple[str, ...] | None = None
    table: int | str | None = None
    header_row: int | None = None
    name: tuple[str, ...] | None = None
    transposed: bool = False
    decimal: DecimalMark | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    sheets_as: str | None = None
    dates: DateOrder | None = None
    rows: Mapping[str, Role] = field(default_factory=dict)
    percent_cells: PercentCells = "shown"
    plain: bool = False

    @property
    def sheets(self) -> tuple[str | int, ...]:
        if self.sheet is None:
            return ()
        return self.sheet if isinstance(self.sheet, tuple) else (self.sheet,)

    def check(self) -> None:
        """Refuse values that are none of the choices, and options that contradict each other."""
        _check_choice("The decimal mark", "decimal", self.decimal, DecimalMark)
        _check_choice("The order of dates", "dates", self.dates, DateOrder)
        _check_choice("A percent cell", "percent_cells", self.percent_cells, PercentCells)
        for label, role in self.rows.items():
            _check_choice(f"The role of row '{label}'", "rows", role, Role)
        if len(self.sheets) > 1 and self.sheets_as is None:
            raise TableError(
                f"The sheets {listing(self.sheets)} are chosen. Choose one, or stack them by naming"
                " a column for the sheets' names.",
                settings=["input.sheet", "input.sheets_as"],
            )
        if self.sheets_as is not None and not self.sheets_as.strip():
            raise TableError("The sheets' column needs a name.", settings=["input.sheets_as"])


def _check_choice(what: str, setting: str, value: object, choices: object) -> None:
    if value is not None and value not in get_args(choices):
        allowed = " or ".join(f"'{each}'" for each in get_args(choices))
        raise TableError(f"{what} is {allowed}, not '{value}'.", settings=[f"input.{setting}"])
