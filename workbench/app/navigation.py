"""The pages, grouped by the question that they answer, and the menu that shows them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from workbench.app import address
from workbench.study.consensus import Consensus
from workbench.study.study import Study

FOLDER = Path(__file__).with_name("screens")


@dataclass(frozen=True)
class Screen:
    """A script in screens/. One with `applies` is in the menu only for such studies, and the Add
    page tells the others of it with `offer`.
    """

    name: str
    title: str
    applies: Callable[[Study], object] | None = None
    offer: str = ""


SECTIONS = {
    "Ranking": [
        Screen("ranking", "Ranking"),
        Screen(
            "decision",
            "Decision",
            lambda study: study.decision,
            "Take the best few, spend a budget, or sort the objects into bands.",
        ),
        Screen(
            "pillars",
            "Pillars",
            lambda study: study.groups,
            "With the criteria in groups, see each group's own scores and ranks.",
        ),
        Screen(
            "trends",
            "Trends",
            lambda study: study.objects.period or (study.model and study.model.pinned),
            "See who rose and who fell: over the years, or since a ranking that you pin.",
        ),
        Screen(
            "model",
            "Fixed model",
            lambda study: study.model and study.model.fixed,
            "Fix today's scales and weights, and score next year's table on them.",
        ),
    ],
    "Data": [Screen("data", "Data")],
    "What counts": [
        Screen("criteria", "Criteria"),
        Screen(
            "weights",
            "Weights and groups",
            lambda study: study.groups or study.weighting.scheme != "manual",
            "Put criteria in groups, or get weights from an order, from pairs or from the data.",
        ),
        Screen("methods", "Methods"),
        Screen(
            "consensus",
            "Consensus",
            # One voter is the official ranking, which the Methods page sets.
            lambda study: study.consensus != Consensus() and len(study.consensus.voters) != 1,
            "Choose which methods vote, and how their votes are counted.",
        ),
    ],
    "Why": [
        Screen("explain", "Explain an object"),
        Screen("relevance", "Relevance"),
        Screen("pareto", "Pareto"),
    ],
    "How sure": [
        Screen("robustness", "Robustness"),
        Screen("fragility", "Fragility"),
        Screen("agreement", "Agreement"),
        Screen(
            "significance",
            "Significance",
            lambda study: study.significance or study.shape.reshapes,
            "Test which differences are more than chance, over repeats or over many criteria.",
        ),
        Screen(
            "raters",
            "Raters",
            lambda study: study.shape.rater,
            "Where several people gave marks: do they agree, and who is harsh?",
        ),
        Screen(
            "coherence",
            "Coherence",
            lambda study: study.groups,
            "Audit an index: does each criterion go with its group?",
        ),
    ],
    "Does it hold": [
        Screen(
            "outcomes",
            "Outcomes",
            lambda study: study.outcome,
            "Check the rankings against what really happened, such as repaid or defaulted.",
        ),
        Screen(
            "scorecard",
            "Scorecard",
            lambda study: study.scorecard or (study.outcome and study.outcome.good),
            "Fit or type a table of points, and score new rows with it.",
        ),
        Screen(
            "experts",
            "Experts",
            lambda study: study.experts or study.references,
            "Compare with the view of experts, or with a published ranking.",
        ),
    ],
    "Report": [Screen("report", "Report")],
    "Add": [Screen("add", "Add an analysis")],
}
RECENT_WORK = Screen("work", "Recent work")  # reached from the sidebar
SCREENS = {
    each.name: each
    for each in (*(screen for screens in SECTIONS.values() for screen in screens), RECENT_WORK)
    if (FOLDER / f"{each.name}.py").exists()
}


def current_page() -> tuple[str, Any]:
    """The name of the screen that the address asks for, and its page to run."""
    pages = {
        name: st.Page(f"screens/{name}.py", title=each.title) for name, each in SCREENS.items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    return next(name for name, each in SCREENS.items() if each.title == page.title), page


def in_menu(study: Study, current: str = "") -> dict[str, list[Screen]]:
    """The sections that have a page for this study, and those pages."""

    def is_shown(screen: Screen) -> bool:
        return screen.applies is None or screen.name == current or bool(screen.applies(study))

    sections = {
        section: [each for each in screens if each.name in SCREENS and is_shown(each)]
        for section, screens in SECTIONS.items()
    }
    return {section: screens for section, screens in sections.items() if screens}


def link(screen: str, label: str, tab: str | None = None, **more: Any) -> None:
    """A link to a screen, and to one of its tabs. `label` is Markdown."""
    query = {key: value for key, value in (("work", address.name()), ("tab", tab)) if value}
    st.page_link(f"screens/{screen}.py", label=label, query_params=query, **more)


def menu(study: Study, current: str) -> None:
    """The sections in one row, and under it the pages of the open one."""
    opened: list[Screen] = []
    with st.container(key="menu"):
        with st.container(key="sections", horizontal=True):
            for section, screens in in_menu(study, current).items():
                icon = ":material/add:" if section == "Add" else None
                if any(each.name == current for each in screens):
                    opened = screens
                    with st.container(key="open-section", width="content"):
                        link(screens[0].name, section, icon=icon)
                else:
                    link(screens[0].name, section, icon=icon)
        if len(opened) > 1 or (opened and opened[0].applies):
            with st.container(key="pages", horizontal=True):
                for each in opened:
                    if each.name == current:
                        with st.container(key="open-page", width="content"):
                            link(each.name, each.title)
                    else:
                        link(each.name, each.title)
