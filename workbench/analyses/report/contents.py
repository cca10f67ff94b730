"""A report on a comparison: one page for the reader who decides, then an annex."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from workbench.analyses.groups import titled
from workbench.analyses.ranking.view import ranking_view
from workbench.analyses.report.first_page import first_page
from workbench.analyses.report.sections import SECTIONS, Subject, usual_sections
from workbench.analyses.report.settings_view import stamp_of
from workbench.analyses.robustness.parts import Done
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError
from workbench.study.report import TOPICS, USUAL, Report, Topic
from workbench.views.blocks import Chart, View
from workbench.views.document import Document

MOST_GROUPS = 12  # that are all analysed one by one


class Contents:
    """The parts of a report, each worked out when it is asked for.

    `focus` is an object to highlight. `done` holds robustness results that need not run again.
    """

    def __init__(self, result: Comparison, focus: object = None, done: Done = None) -> None:
        self.result, self.settings = result, result.settled.report or Report()
        profiled = tuple(_kept_label(result, name) for name in self.settings.profiles)
        self.whole = Subject(result, focus, profiled, done)

    @property
    def topics(self) -> list[Topic]:
        """The sections of the annex, in their order."""
        chosen = set(self.settings.sections)
        if USUAL in chosen:
            chosen.update(usual_sections(self.result))
        if self.settings.profiles:
            chosen.add("profiles")
        return [topic for topic in TOPICS if topic in chosen]

    def document(self) -> Document:
        study, front = self.result.study, self.front()
        return Document(
            study.title or f"Ranking of {self.result.table.source}",
            front,
            [_without_charts_of(front[0], view) for view in self.annex()],
            study.description,
            stamp_of(self.result),
            self.whole.focus,
        )

    def front(self) -> list[View]:
        return first_page(self.whole)

    def annex(self, topics: Sequence[Topic] = ()) -> list[View]:
        """The study's sections, or these. One that was asked for and is empty says so."""
        chosen = asked = list(topics)
        if not topics:
            chosen, usual = self.topics, usual_sections(self.result)
            asked = [topic for topic in chosen if topic not in usual]
        views = []
        for topic in chosen:
            found = self._section(topic)
            if not found and topic in asked and not self._is_left_out(topic):
                found = [View(SECTIONS[topic].title, "This study has nothing to show here.")]
            views += found
        if any(map(self._is_left_out, chosen)):
            views.append(self._further_groups())
        return views

    def charts(self) -> Iterator[Chart]:
        """Every chart, those that are quickest to reach first."""
        yield from ranking_view(self.result, self.whole.focus).charts
        unusual: list[Topic] = ["agreement", "relevance", "pareto", "weights", "details"]
        for topic in dict.fromkeys([*usual_sections(self.result), *unusual]):
            for view in self._section(topic):
                yield from view.charts
        for view in self.front():
            yield from view.charts

    def _section(self, topic: Topic) -> list[View]:
        if SECTIONS[topic].whole or not self.result.groups:
            return _views_or_reason(self.whole, topic)
        return [
            view
            for name, group in self._groups.items()
            if topic != "profiles" or group.profiled or not self.whole.profiled
            for view in titled(name, _views_or_reason(group, topic))
        ]

    @cached_property
    def _groups(self) -> dict[str, Subject]:
        """All groups if they are few, and else those that hold a profiled or highlighted object."""
        subjects, focus = {}, self.whole.focus
        for name, group in self.result.groups.items():
            profiled = tuple(label for label in self.whole.profiled if label in group.objects)
            has_focus = focus is not None and focus in group.objects
            if profiled or has_focus or len(self.result.groups) <= MOST_GROUPS:
                subjects[name] = Subject(group, focus if has_focus else None, profiled)
        return subjects

    def _is_left_out(self, topic: Topic) -> bool:
        return not SECTIONS[topic].whole and len(self._groups) < len(self.result.groups)

    def _further_groups(self) -> View:
        return View(
            "Further groups",
            f"All {len(self.result.groups):,} groups are ranked, but of more than {MOST_GROUPS},"
            " only those that hold a profiled object are analysed one by one.",
        )


def _without_charts_of(shown: View, view: View) -> View:
    """The annex does not repeat the first page's chart."""
    repeated = {(chart.title, chart.caption) for chart in shown.charts}
    repeats = [chart for chart in view.charts if (chart.title, chart.caption) in repeated]
    return replace(view, blocks=[block for block in view.blocks if block not in repeats])


def _views_or_reason(subject: Subject, topic: Topic) -> list[View]:
    views = subject.views(topic)
    if topic in subject.failures:
        return [View(SECTIONS[topic].title, f"This was not worked out. {subject.failures[topic]}")]
    return views


def _kept_label(result: Comparison, name: str) -> object:
    label = result.label(name)
    if label not in result.objects:
        raise StudyError(
            f"'{name}' is left out of this ranking, so it cannot be profiled.",
            settings=["report.profiles"],
        )
    return label
