"""The Study: every setting of a comparison, as one immutable recipe to save and replay."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from workbench.messages.errors import unknown
from workbench.study.base import EMPTY, Direction, Section
from workbench.study.consensus import Consensus
from workbench.study.criteria import Criterion, Group
from workbench.study.decision import Decision
from workbench.study.experts import Experts
from workbench.study.index import Index
from workbench.study.input import Input
from workbench.study.methods import Methods, Relevance
from workbench.study.migration import migrated
from workbench.study.model import HeldModel
from workbench.study.names import ByColumn, ColumnNames, Plain
from workbench.study.objects import Objects
from workbench.study.outcome import Outcome
from workbench.study.provenance import Provenance
from workbench.study.report import Report
from workbench.study.robustness import Robustness
from workbench.study.scorecard import Scorecard
from workbench.study.shape import Shape
from workbench.study.significance import Significance
from workbench.study.weighting import Weighting


class Study(Section):
    """Every setting of a comparison.

    `study.changed(methods={"run": ["uti"]})` gives a varied copy.
    """

    format: Literal[2] = 2
    title: Plain = ""
    description: Plain = ""
    ignore: ColumnNames = ()
    input: Input = Field(default_factory=Input)
    shape: Shape = Field(default_factory=Shape)
    objects: Objects = Field(default_factory=Objects)
    criteria: tuple[Criterion, ...] = ()
    groups: tuple[Group, ...] = ()
    weighting: Weighting = Field(default_factory=Weighting)
    methods: Methods = Field(default_factory=Methods)
    consensus: Consensus = Field(default_factory=Consensus)
    relevance: Relevance = Field(default_factory=Relevance)
    references: ByColumn[Direction] = EMPTY
    experts: Experts | None = None
    outcome: Outcome | None = None
    scorecard: Scorecard | None = None
    robustness: Robustness | None = None
    index: Index | None = None
    report: Report | None = None
    model: HeldModel | None = None
    significance: Significance | None = None
    decision: Decision | None = None
    provenance: Provenance | None = None

    @property
    def nodes(self) -> tuple[Criterion | Group, ...]:
        """The criteria, and then their groups."""
        return (*self.criteria, *self.groups)

    def label_of(self, name: str, unit: bool = False) -> str:
        """A criterion's or group's name for a reader, with its `unit` if asked for and known."""
        for each in self.nodes:
            if each.name == name:
                label = each.label or name
                return f"{label} ({each.unit})" if unit and each.unit else label
        return name

    @property
    def expressions(self) -> list[str]:
        """The formulas of the derived columns, the requirements and the row weights."""
        return [
            *self.input.derive.values(),
            *self.objects.where,
            *filter(None, [self.objects.row_weights]),
        ]

    @model_validator(mode="before")
    @classmethod
    def _of_the_present_format(cls, data: Any) -> Any:
        return migrated(data) if isinstance(data, Mapping) else data

    @model_validator(mode="after")
    def _criteria_form_a_tree(self) -> Self:
        for kind, nodes in (("criterion", self.criteria), ("group", self.groups)):
            for name, times in Counter(node.name for node in nodes).items():
                if times > 1:
                    raise ValueError(f"The {kind} '{name}' is listed {times} times.")
        parents = {group.name: group.parent for group in self.groups}
        for parent in [criterion.group for criterion in self.criteria] + list(parents.values()):
            seen = set()
            while parent is not None:
                if parent not in parents:
                    raise ValueError(unknown("group", parent, parents))
                if parent in seen:
                    raise ValueError(f"The group '{parent}' contains itself. Change its parent.")
                seen.add(parent)
                parent = parents[parent]
        return self
