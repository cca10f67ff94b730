"""How the criteria get their weights."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from workbench.study.base import Section
from workbench.study.names import (
    CriterionName,
    CriterionNames,
)

Scheme = Literal["manual", "roc", "ahp", "entropy", "critic", "sd", "pca"]


class Judgement(Section):
    """The criterion `more` matters `times` as much as the criterion `less`, on Saaty's scale."""

    more: CriterionName
    less: CriterionName
    times: Annotated[float, Field(ge=1, le=9)]

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((self.more, self.less))


class Weighting(Section):
    """`roc` reads `importance`, the criteria with the most important first.

    `ahp` reads `judgements`.
    """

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
