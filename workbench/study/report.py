"""What a report holds."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator

from workbench.messages.errors import unknown
from workbench.study.base import Section
from workbench.study.names import ObjectNames, Plains

# The sections of the annex, in their order.
Topic = Literal[
    "decision",
    "ranking",
    "values",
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
USUAL = "default"  # stands for the sections that the study calls for


def _known_sections(names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if name not in (*TOPICS, USUAL):
            raise ValueError(unknown("section", name, [USUAL, *TOPICS]))
    return names


class Report(Section):
    """The first page is always there.

    sections  those of the annex; "default" stands for the ones that the study calls for
    profiles  the objects to explain one by one. By default, the winner
    """

    sections: Annotated[Plains, AfterValidator(_known_sections)] = (USUAL,)
    profiles: ObjectNames = ()
