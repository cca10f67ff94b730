"""The criteria, and the groups that they form."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal, Self, TypedDict

from pydantic import Field, model_validator

from workbench.study.base import Direction, Section, Weight
from workbench.study.names import (
    CriterionName,
    Plains,
)


class CriterionOptions(TypedDict, total=False):
    """Keywords of `compare` about single criteria and groups."""

    maximize: Iterable[str]
    minimize: Iterable[str]
    order: Mapping[str, Sequence[str | float]]
    ordinal: Iterable[str]
    ignore: Iterable[str]
    weights: Mapping[str, float]
    targets: Mapping[str, float]
    log: Iterable[str]
    winsorize: Mapping[str, float]
    goalposts: Mapping[str, tuple[float, float]]
    groups: Mapping[str, Sequence[str]]
    geometric: Iterable[str]


class Criterion(Section):
    """One column's role. `levels` run from worst to best; with a `target`, closer is better."""

    name: CriterionName
    direction: Direction | None = None
    weight: Weight = 1.0
    levels: Plains = ()
    ordinal: bool = False
    target: float | None = None
    log: bool = False
    winsorize: Annotated[float, Field(ge=0, lt=0.5)] = 0.0
    goalposts: tuple[float, float] | None = None
    group: CriterionName | None = None

    @property
    def is_ordinal(self) -> bool:
        return self.ordinal or bool(self.levels)

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        spellings = Counter("".join(level.split()).casefold() for level in self.levels)
        if repeated := [level for level, times in spellings.items() if times > 1]:
            raise ValueError(f"The level '{repeated[0]}' is listed twice.")
        if len(self.levels) == 1 or "" in spellings:
            raise ValueError(
                "An order needs two or more levels, from worst to best, such as low<med<high."
            )
        if self.levels and self.direction == "min":
            raise ValueError(
                "An order already runs from worst to best, so it cannot also be minimised. If"
                f" '{self.levels[0]}' is the best level, give the order as"
                f" {'<'.join(self.levels[::-1])}."
            )
        if self.is_ordinal and (
            self.target is not None or self.log or self.winsorize or self.goalposts
        ):
            raise ValueError(
                "Levels are not numbers: they take no target, logarithm, winsorising or goalposts."
            )
        if self.goalposts and self.goalposts[0] >= self.goalposts[1]:
            raise ValueError(
                f"Goalposts are the low value and then the high one, not {self.goalposts}."
            )
        if self.log and any(
            value is not None and value <= 0 for value in (*(self.goalposts or ()), self.target)
        ):
            raise ValueError("With a logarithm, the goalposts and the target must be positive.")
        if self.target is not None and (self.goalposts or self.direction):
            raise ValueError(
                "With a target, closer is better: it takes no direction and no goalposts."
            )
        return self


class Group(Section):
    """A node of the tree of criteria. Its weight defaults to the sum of its members'."""

    name: CriterionName
    parent: CriterionName | None = None
    weight: Weight | None = None
    aggregation: Literal["arithmetic", "geometric"] = "arithmetic"
