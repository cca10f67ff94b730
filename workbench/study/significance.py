"""How differences between objects are tested."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from workbench.study.base import Section

Over = Literal["criteria", "repeats"]
Test = Literal["sign", "wilcoxon"]


class Significance(Section):
    """What is left unset is chosen to suit the table.

    over         what could have come out otherwise: the choice of criteria, or the runs or marks
    test         over criteria: "sign" suits any units, "wilcoxon" only criteria in one unit
    alpha        the chance of any false finding, among all pairs together
    independent  over repeats: whether each criterion has runs of its own
    """

    over: Over | None = None
    test: Test | None = None
    alpha: Annotated[float, Field(gt=0, lt=0.5)] = 0.05
    independent: bool | None = None

    def overridden(self, **given: Any) -> Self:
        """With those of `given` that are not None. They drop what belongs to the other design."""
        given = {name: value for name, value in given.items() if value is not None}
        dropped: dict[str, None] = {}
        if given.get("over") == "repeats" or "independent" in given:
            dropped |= {"over": None, "test": None}
        if given.get("over") == "criteria" or "test" in given:
            dropped |= {"over": None, "independent": None}
        return self.changed(**(dropped | given))

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        if self.test is not None and (self.over == "repeats" or self.independent is not None):
            raise ValueError(f"The {self.test} test is over criteria, not over repeats.")
        if self.independent is not None and self.over == "criteria":
            raise ValueError("Whether runs are independent matters only to a test over repeats.")
        return self
