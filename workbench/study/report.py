"""What a report holds."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from workbench.study.base import Section
from workbench.study.names import ObjectNames, as_tuple

# The sections of the annex, in their order.
Topic = Literal[
    "decision",
    "ranking",
    "trends",
    "model",
    "pillars",
    "profiles",
    "raters",
    "significance",
    "robustness",
    "agreement",
    "relevance",
    "pareto",
    "outcomes",
    "scorecard",
    "experts",
    "weights",
    "preparation",
    "details",
    "methods",
    "notes",
    "settings",
]
TOPICS: tuple[Topic, ...] = get_args(Topic)


class Report(Section):
    """The first page is always there.

    sections  those of the annex. By default, the ones that the study calls for
    profiles  the objects to explain one by one. By default, the winner
    """

    sections: Annotated[tuple[Topic, ...], BeforeValidator(as_tuple)] | None = None
    profiles: ObjectNames = ()
