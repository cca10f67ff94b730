"""Where the table comes from, and which of its objects are ranked."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from workbench.study.base import EMPTY, ByName, Names, Section

Gaps = Literal["unranked", "median", "group-median", "worst", "refuse"]


class Correction(Section):
    """`was` is what the cell held when it was corrected."""

    object: str
    column: str
    value: str
    was: str | None = None


class Input(Section):
    path: str | None = None
    example: str | None = None
    sheet: int | str | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    name: Names | None = None
    transposed: bool = False
    decimal: Literal[".", ","] | None = None
    corrections: tuple[Correction, ...] = ()
    derive: ByName[str] = EMPTY


class Objects(Section):
    exclude: Names = ()
    keep: ByName[Names] = EMPTY
    where: Names = ()
    by: str | None = None
    row_weights: str | None = None
    gaps: Gaps = "unranked"
    gap_group: str | None = None

    @model_validator(mode="after")
    def _group_goes_with_group_median(self) -> Self:
        if (self.gaps == "group-median") != (self.gap_group is not None):
            raise ValueError(
                "Filling gaps by 'group-median' and a gap group column go together: give both."
            )
        return self
