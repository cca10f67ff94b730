"""How the criteria get their weights."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import model_validator

from workbench.study.base import Section
from workbench.study.names import CriterionName, CriterionNames

Scheme = Literal["manual", "roc", "ahp", "entropy", "critic", "sd", "pca"]


class Judgement(Section):
    """The criterion `more` matters `times` as much as the criterion `less`, on Saaty's scale.

    A fraction such as "1/3" is taken too, and stored the other way round.
    """

    more: CriterionName
    less: CriterionName
    times: float

    @model_validator(mode="before")
    @classmethod
    def _from_one_to_nine(cls, data: Any) -> Any:
        if not isinstance(data, Mapping) or not {"more", "less", "times"} <= data.keys():
            return data
        top, _, bottom = str(data["times"]).partition("/")
        try:
            above, below = float(top), float(bottom or 1)
        except ValueError:
            above = below = 0
        # 0.11 and 0.111 are how people write 1/9
        if not (above > 0 and below > 0 and 0.11 <= above / below <= 9):
            raise ValueError(
                f"A judgement is a number from 1/9 to 9, such as 3 or 1/3, not '{data['times']}'."
            )
        if above >= below:
            return {**data, "times": above / below}
        return {**data, "more": data["less"], "less": data["more"], "times": min(below / above, 9)}

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((self.more, self.less))


class Weighting(Section):
    """`roc` reads `importance`, with the most important first. `ahp` reads `judgements`."""

    scheme: Scheme = "manual"
    importance: CriterionNames = ()
    judgements: tuple[Judgement, ...] = ()

    @property
    def named(self) -> tuple[str, ...]:
        """The columns that the chosen scheme's settings name."""
        judged = dict.fromkeys(name for each in self.judgements for name in (each.more, each.less))
        return {"roc": self.importance, "ahp": tuple(judged)}.get(self.scheme, ())

    @model_validator(mode="after")
    def _nothing_is_said_twice(self) -> Self:
        for name, times in Counter(self.importance).items():
            if times > 1:
                raise ValueError(
                    f"'{name}' stands {times} times in the order of importance. Give it once."
                )
        for pair, times in Counter(each.pair for each in self.judgements).items():
            if len(pair) == 1:
                raise ValueError(f"'{min(pair)}' is judged against itself. Name two criteria.")
            if times > 1:
                raise ValueError(
                    f"'{min(pair)}' and '{max(pair)}' are judged {times} times. Keep one."
                )
        return self
