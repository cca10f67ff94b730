"""What is varied to find out how sure the ranks are."""

from collections import Counter
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from workbench.study.base import EMPTY, Section
from workbench.study.names import (
    ByCriterion,
    CriterionNames,
    MethodKey,
    Plains,
    as_tuple,
)

Part = Literal["weights", "choices", "fragility", "tipping"]
Source = Literal["method", "scaling", "weights", "gaps", "noise"]
Share = Annotated[float, Field(ge=0, le=1)]
PARTS: tuple[Part, ...] = get_args(Part)
SOURCES: tuple[Source, ...] = get_args(Source)
_ONE_OR_MORE = BeforeValidator(lambda value: as_tuple(value) if isinstance(value, str) else value)
_FOR_ALL = BeforeValidator(lambda value: {"*": value} if isinstance(value, int | float) else value)


class Robustness(Section):
    """`parts` are those that go in the report. docs/robustness.md describes every setting."""

    parts: Annotated[tuple[Part, ...], _ONE_OR_MORE] = PARTS
    ranking: MethodKey = "consensus"
    draws: Annotated[int, Field(ge=10, le=10_000_000)] = 1000
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    top: Annotated[int, Field(ge=1)] = 3
    weights: Literal["around", "any"] = "around"
    spread: Annotated[float, Field(gt=0, le=1)] = 0.5
    importance: CriterionNames = ()
    bounds: ByCriterion[tuple[Share, Share]] = EMPTY
    vary: Annotated[tuple[Source, ...], _ONE_OR_MORE] = SOURCES
    scalings: Plains = ()
    noise: Annotated[ByCriterion[Share], _FOR_ALL] = EMPTY
    leave_out: Annotated[int, Field(ge=0)] | None = None
    tipping_top: Annotated[int, Field(ge=1)] = 1

    @model_validator(mode="after")
    def _limits_make_sense(self) -> Self:
        for name, times in Counter(self.importance).items():
            if times > 1:
                raise ValueError(f"'{name}' is listed {times} times in the order of importance.")
        for name, (low, high) in self.bounds.items():
            if low > high or high == 0:
                raise ValueError(
                    f"The bounds of '{name}' are {low:g} and {high:g}. Give its least share of the"
                    " weight, and then its greatest, which must be above 0."
                )
        return self
