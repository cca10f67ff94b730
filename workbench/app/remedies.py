"""A message names the settings that mend it. Here each setting has the place of its control."""

from collections.abc import Iterable
from typing import NamedTuple

from workbench.app.navigation import SCREENS

READING = "What was read"
LAYOUT = "Repeats, groups and periods"
OBJECTS = "Who takes part"
GAPS = "Gaps and outliers"
FORMULAS = "Formulas"
CELLS = "Correct cells"


class Place(NamedTuple):
    screen: str
    tab: str | None = None

    @property
    def label(self) -> str:
        title = SCREENS[self.screen].title
        return f"{title}: {self.tab}" if self.tab else title


# By setting, or else by section.
PLACES = {
    "title": Place("report"),
    "input": Place("data", READING),
    "input.corrections": Place("data", CELLS),
    "input.derive": Place("data", FORMULAS),
    "shape": Place("data", LAYOUT),
    "objects": Place("data", GAPS),
    "objects.by": Place("data", LAYOUT),
    "objects.period": Place("data", LAYOUT),
    "objects.only": Place("data", LAYOUT),
    "objects.exclude": Place("data", OBJECTS),
    "objects.keep": Place("data", OBJECTS),
    "objects.where": Place("data", OBJECTS),
    "objects.row_weights": Place("data", FORMULAS),
    "ignore": Place("criteria"),
    "criteria": Place("criteria"),
    "groups": Place("weights"),
    "weighting": Place("weights"),
    "methods": Place("methods"),
    "methods.params": Place("methods", "Parameters and details"),
    "consensus": Place("consensus"),
    "relevance": Place("relevance"),
    "references": Place("experts", "Outside rankings"),
    "experts": Place("experts", "Experts"),
    "outcome": Place("outcomes"),
    **{
        f"outcome.{name}": Place("scorecard", "Classes")
        for name in ("cuts", "special", "ignore", "min_share", "max_classes")
    },
    "scorecard": Place("scorecard", "Scorecard"),
    "robustness": Place("robustness"),
    "robustness.leave_out": Place("fragility"),
    "index": Place("pillars"),
    "index.since": Place("trends"),
    "model": Place("model"),
    "model.pinned": Place("trends"),
    "report": Place("report"),
    "significance": Place("significance"),
    "decision": Place("decision"),
}


def places_of(settings: Iterable[str]) -> list[Place]:
    """Where these settings, such as "outcome.good", are changed."""
    found = []
    for setting in settings:
        steps = setting.split(".")
        place = PLACES.get(".".join(steps[:2])) or PLACES.get(steps[0])
        if place and place.screen in SCREENS and place not in found:
            found.append(place)
    return found
