"""The settings of `Objects` that say what is done about gaps and outliers."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypedDict

from pydantic import Field, field_validator, model_validator

from workbench.study.base import Section
from workbench.study.names import ColumnName

Gaps = Literal[
    "unranked",
    "refuse",
    "worst",
    "median",
    "mean",
    "group-median",
    "group-mean",
    "own-average",
    "earlier",
    "interpolate",
]
GAP_RULES = {
    "unranked": "Leave the object unranked",
    "refuse": "Stop, and name the gap",
    "worst": "Fill with the worst value",
    "median": "Fill with the median",
    "mean": "Fill with the mean",
    "group-median": "Fill with the median of the object's group",
    "group-mean": "Fill with the mean of the object's group",
    "own-average": "Average over the criteria that the object has",
    "earlier": "Fill with the object's last earlier value",
    "interpolate": "Fill between the object's earlier and later values",
}
BY_GROUP = ("group-median", "group-mean")
OVER_TIME = ("earlier", "interpolate")
COMPLETE_ONLY = ("unranked", "refuse")  # no object with a gap is ranked
OWN_AVERAGE_COVERAGE = 2 / 3


class GapOptions(TypedDict, total=False):
    """Keywords of `compare`. Each replaces the setting of its name."""

    gaps: str
    gap_group: str
    coverage: float
    outliers: str
    outlier_points: int


class GapSettings(Section):
    """`coverage` is the least share of the criteria on which a ranked object has data.

    Under `outliers = "auto"`, up to `outlier_points` values of a criterion are pulled in.
    `format_1_worst` keeps an old study's ranks: of the values that winsorising makes equally bad,
    its rule 'worst' took the first in the table.
    """

    gaps: Gaps = "unranked"
    gap_group: ColumnName | None = None
    coverage: float | None = None
    outliers: Literal["none", "auto"] = "none"
    outlier_points: Annotated[int, Field(ge=0)] = 5
    format_1_worst: bool = False

    @property
    def least_coverage(self) -> float:
        if self.coverage is not None:
            return self.coverage
        return OWN_AVERAGE_COVERAGE if self.gaps == "own-average" else 0.0

    @field_validator("coverage")
    @classmethod
    def _coverage_is_a_share(cls, share: float | None) -> float | None:
        if share is not None and not 0 <= share <= 1:
            raise ValueError(f"Coverage is a share from 0 to 1, such as 0.8, not {share:g}.")
        return share

    @model_validator(mode="after")
    def _each_setting_takes_effect(self) -> Self:
        if (self.gaps in BY_GROUP) != (self.gap_group is not None):
            raise ValueError(
                "Filling gaps by 'group-median' or 'group-mean' and a gap group column go"
                " together: give both."
            )
        if self.coverage is not None and self.gaps in COMPLETE_ONLY:
            raise ValueError(
                f"Under the gap rule '{self.gaps}' no object with a gap is ranked, so a limit on"
                " coverage does nothing. Choose a rule such as 'own-average' or 'mean' as well."
            )
        default_points = GapSettings.model_fields["outlier_points"].default
        if self.outliers == "none" and self.outlier_points != default_points:
            raise ValueError("A number of outlier points needs the outlier rule 'auto'.")
        return self


def gap_changes(present: GapSettings, options: Mapping[str, Any]) -> dict[str, Any]:
    """The changes that `options` make to the gap settings.

    A gap group alone asks for its median. What a new rule cannot take is dropped.
    """
    changes = {name: options[name] for name in GapOptions.__annotations__ if name in options}
    if changes.get("gap_group") and present.gaps not in BY_GROUP:
        changes.setdefault("gaps", "group-median")
    rule = changes.get("gaps", present.gaps)
    if rule not in BY_GROUP:
        changes.setdefault("gap_group", None)
    if rule in COMPLETE_ONLY:
        changes.setdefault("coverage", None)
    if changes.get("outliers") == "none":
        changes.setdefault("outlier_points", GapSettings.model_fields["outlier_points"].default)
    return changes
