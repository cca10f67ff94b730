"""The criteria, and the groups that they form."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Annotated, Any, Literal, Protocol, Self, TypedDict

from pydantic import Field, model_validator

from workbench.study.base import Direction, Section, Weight
from workbench.study.names import ColumnName, CriterionName, Plain, Plains


class CriterionOptions(TypedDict, total=False):
    """Keywords of `compare` about single criteria and groups."""

    criteria: Any  # a table of criteria: a path or a DataFrame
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
    marks: Mapping[str, tuple[float, float]]
    ratio: Iterable[str]
    denominators: Mapping[str, str]
    labels: Mapping[str, str]
    units: Mapping[str, str]
    groups: Mapping[str, Sequence[str]]
    geometric: Iterable[str]


# The setting of a Criterion that each keyword gives. A keyword that lists names turns it on.
SETTING_OF_KEYWORD = {
    "ordinal": "ordinal",
    "weights": "weight",
    "targets": "target",
    "log": "log",
    "winsorize": "winsorize",
    "goalposts": "goalposts",
    "marks": "marks",
    "ratio": "ratio",
    "denominators": "denominator",
    "labels": "label",
    "units": "unit",
}


class Criterion(Section):
    """One column's role.

    `levels` run from worst to best; with a `target`, closer is better. `marks` are the ends of a
    closed scale, and `ratio` scores each value against the best one.
    """

    name: CriterionName
    label: Plain = ""
    unit: Plain = ""
    direction: Direction | None = None
    weight: Weight = 1.0
    group: CriterionName | None = None
    denominator: ColumnName | None = None
    levels: Plains = ()
    ordinal: bool = False
    target: float | None = None
    log: bool = False
    winsorize: Annotated[float, Field(ge=0, lt=0.5)] = 0.0
    goalposts: tuple[float, float] | None = None
    marks: tuple[float, float] | None = None
    ratio: bool = False

    @property
    def called(self) -> str:
        """Its name for a reader."""
        return self.label or self.name

    @property
    def is_ordinal(self) -> bool:
        return self.ordinal or bool(self.levels)

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The fixed ends of its scale, low and high, in the column's own units."""
        return self.marks or self.goalposts

    @property
    def sign(self) -> int:
        """The direction of the treated values: levels count up, a distance to a target down."""
        if self.ordinal or self.levels:
            return 1
        return -1 if self.target is not None or self.direction == "min" else 1

    @property
    def treatments(self) -> list[str]:
        """What is done to the numbers, in words and in order. Empty for a plain criterion."""
        words = []
        if self.denominator:
            words.append(f"divided by {self.denominator}")
        if self.winsorize:
            words.append(f"winsorised by {self.winsorize * 100:g}% at each end")
        if self.log:
            words.append("logarithm")
        if self.target is not None:
            words.append(f"distance from {self.target:g}")
        if self.goalposts:
            words.append("goalposts {:g} to {:g}".format(*self.goalposts))
        if self.marks:
            words.append("marks from {:g} to {:g}".format(*self.marks))
        if self.ratio:
            words.append("lowest / value" if self.direction == "min" else "value / highest")
        return words

    def text(self, value: float) -> str:
        """A raw value as the user would write it."""
        return self.levels[int(value) - 1] if self.levels else f"{value:.10g}"

    @model_validator(mode="after")
    def _levels_are_an_order(self) -> Self:
        if not self.is_ordinal:
            return self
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
        if self.treatments:
            raise ValueError(
                "Levels are not numbers: they take no target, logarithm, winsorising, goalposts,"
                " marks, ratio or denominator."
            )
        return self

    @model_validator(mode="after")
    def _treatments_agree(self) -> Self:
        for kind, ends in (("Goalposts", self.goalposts), ("Marks", self.marks)):
            if ends and ends[0] >= ends[1]:
                raise ValueError(f"{kind} are the low value and then the high one, not {ends}.")
        if sum(map(bool, (self.goalposts, self.marks, self.ratio))) > 1:
            raise ValueError("Goalposts, marks and a ratio each set the scale. Choose one.")
        if (self.marks or self.ratio) and (self.log or self.winsorize or self.target is not None):
            raise ValueError(
                "Marks and ratios score the values as they are: they take no target,"
                " logarithm or winsorising."
            )
        fixed = [value for value in (*(self.goalposts or ()), self.target) if value is not None]
        if self.log and min(fixed, default=1) <= 0:
            raise ValueError("With a logarithm, the goalposts and the target must be positive.")
        if self.target is not None and (self.goalposts or self.direction):
            raise ValueError(
                "With a target, closer is better: it takes no direction and no goalposts."
            )
        return self


class Group(Section):
    """A node of the tree of criteria.

    Its weight defaults to the sum of its members'. The direction "min" says that what its members
    measure together is bad, and turns each of them round.
    """

    name: CriterionName
    label: Plain = ""
    unit: Plain = ""
    direction: Direction = "max"
    parent: CriterionName | None = None
    weight: Weight | None = None
    aggregation: Literal["arithmetic", "geometric"] = "arithmetic"


class HasCriteria(Protocol):
    """A Study, or anything else that holds criteria and their groups."""

    @property
    def criteria(self) -> Sequence[Criterion]: ...
    @property
    def groups(self) -> Sequence[Group]: ...


def states_a_formula(study: HasCriteria) -> bool:
    """Whether the study says how the score is worked out, so that only `composite` can give it."""
    geometric = any(group.aggregation == "geometric" for group in study.groups)
    return geometric or any(each.marks or each.ratio for each in study.criteria)


def starting_weight(study: HasCriteria, group: str | None = None) -> float:
    """The weight for a criterion that is added to `group`."""
    return usual_weight(study.criteria, study.groups, group)


def usual_weight(
    criteria: Sequence[Criterion], groups: Sequence[Group], group: str | None
) -> float:
    """The weight of an average member of `group`: 1, unless that is out of scale.

    Beside weights such as 70 and 30, or 0.7 and 0.3, it is their mean, which gives a newcomer an
    equal part.
    """
    beside = [each.weight for each in groups if each.parent == group]
    stated = [weight for weight in beside if weight]
    if not stated or None in beside:
        return 1.0
    siblings = [each.weight for each in criteria if each.group == group]
    stated += [weight for weight in siblings if weight not in (0, 1)]
    percentages = min(stated) > 1 and fmean(stated) >= 10
    fractions = len(stated) > 1 and abs(sum(stated) - 1) <= 0.011
    return float(f"{fmean(stated):.3g}") if percentages or fractions else 1.0
