"""What experts say about the objects and the criteria."""

from collections import Counter
from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from workbench.messages.errors import StudyError
from workbench.study.base import EMPTY, Direction, Section, Weight
from workbench.study.names import ByCriterion, ByObject, ColumnName, ObjectNames

LONGEST_ORDER = 1_000


class Experts(Section):
    """Objects are judged by `column`, `scores` or `order` (best first); criteria by `weights`.

    `direction` is "min" where a lower score is better. `trust` is how far the judged objects count
    against the stated weights; in the ridge form, `gamma` is how hard the stated weights pull.
    """

    column: ColumnName | None = None
    scores: ByObject[float] = EMPTY
    order: Annotated[ObjectNames, Field(max_length=LONGEST_ORDER)] = ()
    direction: Direction = "max"
    weights: ByCriterion[Weight] = EMPTY
    form: Literal["concordance", "ridge"] = "concordance"
    trust: Annotated[float, Field(ge=0, le=1)] = 0.5
    gamma: Annotated[float, Field(ge=0, le=1e6)] = 1.0

    @property
    def judges_objects(self) -> bool:
        return self.column is not None or bool(self.scores or self.order)

    def refuse_idle(self, given: Collection[str]) -> None:
        """Refuse those of the `given` settings that can have no effect on this opinion."""
        reasons = {}
        if not (self.judges_objects and self.weights):
            reason = "it takes both stated weights and judged objects to have anything to reconcile"
            reasons = dict.fromkeys(("trust", "form", "gamma"), reason)
        elif self.form == "ridge":
            reasons["trust"] = "the ridge form is set by gamma"
        else:
            reasons["gamma"] = "only the ridge form has one"
        if not self.judges_objects and self.direction == "min":
            reasons["direction"] = "they give no scores"
        if idle := [name for name in reasons if name in given]:
            raise StudyError(
                f"The experts' {idle[0]} has no effect: {reasons[idle[0]]}.",
                settings=[f"experts.{idle[0]}"],
            )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        ways = sum([self.column is not None, bool(self.scores), bool(self.order)])
        if ways > 1:
            raise ValueError(
                "Experts judge the objects by a column, by scores or by an order: give only one."
            )
        if not ways and not self.weights:
            raise ValueError(
                "Give the experts' scores, their order of some objects, or their weights."
            )
        if self.weights and not any(self.weights.values()):
            raise ValueError("The experts' weights are all 0. Give at least one a positive weight.")
        if repeated := [label for label, times in Counter(self.order).items() if times > 1]:
            raise ValueError(f"'{repeated[0]}' is in the experts' order twice.")
        if self.order and self.form == "ridge":
            raise ValueError(
                "The ridge form needs scores. With an order, use the concordance form."
            )
        if self.order and self.direction == "min":
            raise ValueError("An order already runs from best to worst, so it takes no direction.")
        return self
