"""The settings of `Objects` that say what is done about gaps and outliers."""

from typing import Literal, Self, TypedDict

from pydantic import model_validator

from workbench.study.base import Section
from workbench.study.names import (
    ColumnName,
)

Gaps = Literal["unranked", "median", "group-median", "worst", "refuse"]


class GapOptions(TypedDict, total=False):
    """Keywords of `compare`. Each replaces the setting of its name."""

    gaps: str
    gap_group: str


class GapSettings(Section):
    gaps: Gaps = "unranked"
    gap_group: ColumnName | None = None

    @model_validator(mode="after")
    def _group_goes_with_group_median(self) -> Self:
        if (self.gaps == "group-median") != (self.gap_group is not None):
            raise ValueError(
                "Filling gaps by 'group-median' and a gap group column go together: give both."
            )
        return self
