"""How a ranking becomes a decision."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from workbench.study.base import EMPTY, Section
from workbench.study.names import ByColumn, ByPlain, CriterionNames, MethodKey

Amount = Annotated[float, Field(ge=0)]


def _pair_as_mapping(value: Any) -> Any:
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    return {value[0]: value[1]} if is_pair else value


class Decision(Section):
    """With no rule at all, the best object is selected.

    select     how many objects at most
    budget     a column of costs, and the amount that the selected objects may cost together
    pass_over  go on past an object that the budget cannot afford, and do not stop there
    bands      each band's name, and the least score that it takes
    minimum    the least score of an object that is selected or put in a band
    tie_break  criteria, or groups of them, that decide in turn between objects of one rank
    ranking    the ranking that decides
    """

    select: Annotated[int, Field(ge=1)] | None = None
    budget: Annotated[ByColumn[Amount], BeforeValidator(_pair_as_mapping)] = EMPTY
    pass_over: bool = False
    bands: ByPlain[float] = EMPTY
    minimum: float | None = None
    tie_break: CriterionNames = ()
    ranking: MethodKey = "consensus"

    @property
    def places(self) -> int | None:
        """How many objects can be selected, if that is limited."""
        if self.budget or self.bands or self.minimum is not None:
            return self.select
        return self.select or 1

    @model_validator(mode="after")
    def _rules_agree(self) -> Self:
        if self.bands and (self.select or self.budget):
            raise ValueError("Decide by bands, or by a number of objects or a budget, not by both.")
        if self.pass_over and not self.budget:
            raise ValueError("Objects are passed over only under a budget. Give one.")
        if self.tie_break and not (self.places or self.budget):
            raise ValueError(
                "Equal scores always have the same outcome here, so there is no tie to break."
                " A tie-break needs a number of objects or a budget."
            )
        if any(not name.strip() for name in self.bands):
            raise ValueError("Every band needs a name.")
        for score, times in Counter(self.bands.values()).items():
            if times > 1:
                raise ValueError(f"Two bands start at the score {score:g}. Give each its own.")
        return self


def in_place_of_other_rules(given: Mapping[str, Any]) -> dict[str, Any]:
    """The `given` settings, as changes that also clear a study's rules of the other kind."""
    if given.get("bands"):
        return {"select": None, "budget": {}, "pass_over": False, "tie_break": (), **given}
    if given.get("select") or given.get("budget"):
        return {"bands": {}, **given}
    return dict(given)
