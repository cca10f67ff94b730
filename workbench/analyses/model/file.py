"""What the file of a fixed index holds. Every later release must read it."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from workbench.arrays import Floats
from workbench.kernels.scaling import Scale
from workbench.study.base import EMPTY, Section, Weight
from workbench.study.criteria import Criterion, Group
from workbench.study.names import ByPlain, Plains
from workbench.study.weighting import Weighting
from workbench.tables.percentages import PercentForm

FORMAT = 1


class FixedCriterion(Criterion):
    """A criterion with all that the fit measured on it.

    A cell becomes a term of the index in this order:

    fill, fill_by_group  stand in for a gap
    numbers              an ordinal criterion's numbers, worst first, which become the levels 1, 2, ...
    limits               winsorise; then come the logarithm and the distance to the target
    clip, reciprocal     as the scaling asks
    coefficient * (value - origin) / span

    `worst` and `best` are the bounds that the drift check holds new values against.
    """

    coefficient: Weight
    worst: float
    best: float
    origin: float
    span: float
    clip: tuple[float, float] | None = None
    reciprocal: bool = False
    limits: tuple[float, float] | None = None
    numbers: tuple[float, ...] = ()
    fill: float | None = None
    fill_by_group: ByPlain[float] = EMPTY

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.span:
            raise ValueError("The span cannot be 0.")
        if bool(self.winsorize) != bool(self.limits):
            raise ValueError("Winsorising and its limits go together.")
        if (self.ordinal and not self.levels) != bool(self.numbers) or len(set(self.numbers)) < len(
            self.numbers
        ):
            raise ValueError(
                "Ordinal numbers, and only they, need their distinct values in 'numbers'."
            )
        return self

    @property
    def settings(self) -> Criterion:
        return Criterion.parse(self.model_dump(include=set(Criterion.model_fields)))


class IndexFile(Section):
    """`groups`, `weighting` and `row_weights` serve only the refit of the drift check."""

    format: Literal[1] = 1
    kind: Literal["index"] = "index"
    method: Literal["pca", "uti"]
    params: ByPlain[str] = EMPTY
    source: str
    objects: Annotated[int, Field(ge=2)]
    notes: tuple[str, ...] = ()
    derive: ByPlain[str] = EMPTY
    where: Plains = ()
    percent_forms: ByPlain[PercentForm] = EMPTY
    gap_group: str | None = None
    criteria: Annotated[tuple[FixedCriterion, ...], Field(min_length=1)]
    groups: tuple[Group, ...] = ()
    weighting: Weighting | None = None
    row_weights: str | None = None

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if not self.coefficients.any():
            raise ValueError("Every coefficient is 0.")
        if len({each.name for each in self.criteria}) < len(self.criteria):
            raise ValueError("A criterion is listed twice.")
        return self

    @property
    def coefficients(self) -> Floats:
        return np.array([each.coefficient for each in self.criteria])

    @property
    def scale(self) -> Scale:
        rows = [
            (each.origin, each.span, *(each.clip or (-np.inf, np.inf))) for each in self.criteria
        ]
        origin, span, low, high = np.array(rows).T
        return Scale(origin, span, low, high, np.array([each.reciprocal for each in self.criteria]))
