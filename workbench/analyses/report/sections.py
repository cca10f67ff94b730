"""The sections of a report's annex: what each holds, and when a study calls for it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from workbench.analyses.agreement import view as agreement
from workbench.analyses.decision.deciding import Decided, decide
from workbench.analyses.decision.view import decision_view, outcomes_by_group
from workbench.analyses.experts import view as experts
from workbench.analyses.explain import view as explain
from workbench.analyses.index import view as index
from workbench.analyses.index.pillars import has_pillars
from workbench.analyses.methods.view import details_view
from workbench.analyses.model import view as model
from workbench.analyses.outcomes import view as outcomes
from workbench.analyses.pareto import view as pareto
from workbench.analyses.preparation import view as preparation
from workbench.analyses.ranking import rows_view as rows
from workbench.analyses.ranking.view import notes_view, ranking_view
from workbench.analyses.raters import view as raters
from workbench.analyses.relevance import view as relevance
from workbench.analyses.report.methods_view import methods_view
from workbench.analyses.report.prose import note_in_words
from workbench.analyses.report.settings_view import settings_view
from workbench.analyses.report.values_view import values_view
from workbench.analyses.robustness import parts as robustness
from workbench.analyses.scorecard import view as scorecard
from workbench.analyses.significance import view as significance
from workbench.analyses.trends import view as trends
from workbench.analyses.weights import view as weights
from workbench.core.comparison import Comparison
from workbench.core.registry import FORMULA_METHOD
from workbench.messages.errors import PluginError, WorkbenchError
from workbench.study.report import Report, Topic
from workbench.views.blocks import Text, View
from workbench.views.document import MOST_ROWS

MOST_TABLED_CRITERIA = 20


@dataclass(eq=False)
class Subject:
    """What a report is about. Each section is worked out once, when it is first asked for.

    focus     the highlighted object
    profiled  the objects to explain
    done      the parts of a robustness analysis that have been run already
    failures  the reason, for each section that could not be worked out
    """

    result: Comparison
    focus: object = None
    profiled: tuple[object, ...] = ()
    done: robustness.Done = None
    failures: dict[Topic, str] = field(default_factory=dict)
    _views: dict[Topic, list[View]] = field(default_factory=dict)

    @cached_property
    def decided(self) -> Decided:
        return decide(self.result)

    @cached_property
    def published(self) -> Comparison:
        """The result without the default methods, where a published formula makes them idle.

        A reader who is to see their agreement or details is shown them throughout.
        """
        report = self.result.settled.report or Report()
        if _chose_its_method(self.result) or {"agreement", "details"} & set(report.sections):
            return self.result
        return _without_idle_methods(self.result)

    def views(self, topic: Topic) -> list[View]:
        """Empty if the section does not apply, or fails: one analysis does not stop a report."""
        if topic not in self._views:
            section = SECTIONS[topic]
            try:
                self._views[topic] = section.views(self) if section.applies(self.result) else []
            except WorkbenchError as error:
                if topic == "decision" or isinstance(error, PluginError):
                    raise
                self._views[topic], self.failures[topic] = [], error.text
        return self._views[topic]


def _always(result: Comparison) -> bool:
    return True


def _on_request(result: Comparison) -> bool:
    return False


class AnnexSection(NamedTuple):
    """A report holds the sections that apply and are `usual`, unless others are chosen.

    Within groups, one that is for the `whole` is made once, and the others for each group.
    """

    title: str
    views: Callable[[Subject], list[View]]
    applies: Callable[[Comparison], Any] = _always
    usual: Callable[[Comparison], Any] = _always
    whole: bool = False


def _of(module: Any) -> Callable[[Subject], list[View]]:
    return lambda subject: list(module.report_views(subject.result, subject.focus))


def _decision(subject: Subject) -> list[View]:
    if subject.result.groups:
        return [outcomes_by_group(subject.result)]
    view = decision_view(subject.decided, subject.focus)
    warnings = [Text(note, "warning") for note in subject.decided.notes]
    return [replace(view, blocks=[*warnings, *view.blocks])]


def _profiles(subject: Subject) -> list[View]:
    """Two profiles can hold the same head-to-head, which is shown once."""
    labels = subject.profiled or (subject.focus,)
    views = [view for label in labels for view in explain.report_views(subject.published, label)]
    return list({view.title: view for view in views}.values())


def _weights(subject: Subject) -> list[View]:
    return _of(weights)(subject) + _of(rows)(subject)


def _notes(subject: Subject) -> list[View]:
    result = subject.result
    notes = [note_in_words(note, result.settled) for note in result.notes]
    return [notes_view(replace(result, notes=notes))]


def _details(subject: Subject) -> list[View]:
    result = subject.result
    methods = [key for key, each in result.rankings.items() if each.kind == "method"]
    return [details_view(result, key, subject.focus) for key in methods]


def _has_own_weighting(result: Comparison) -> bool:
    return bool(result.settled.weighting.scheme != "manual" or result.settled.objects.row_weights)


def _is_small(result: Comparison) -> bool:
    return len(result.kept) <= MOST_ROWS and len(result.settled.criteria) <= MOST_TABLED_CRITERIA


def _chose_its_method(result: Comparison) -> bool:
    """An award by marks and ratios follows a published formula: other methods do not bear on it."""
    has_formula = any(each.marks or each.ratio for each in result.settled.criteria)
    return not (has_formula and result.official)


def _without_idle_methods(result: Comparison) -> Comparison:
    """Idle are those that nobody named, and that neither vote nor decide."""
    decision = result.settled.decision
    needed = {*result.voters, decision.ranking if decision else None}
    idle = set(result.settled.methods.by_default) - needed
    contests = tuple(
        replace(each, rankings={key: one for key, one in each.rankings.items() if key not in idle})
        for each in result.contests
    )
    groups = {name: _without_idle_methods(group) for name, group in result.groups.items()}
    return replace(result, contests=contests, groups=groups)


def _needs_relevance(result: Comparison) -> bool:
    """An index's audit gives each criterion's influence, and a second figure would confuse."""
    is_audited = result.official == FORMULA_METHOD and has_pillars(result)
    return _chose_its_method(result) and not is_audited


SECTIONS: dict[Topic, AnnexSection] = {
    "decision": AnnexSection(
        "Decision", _decision, lambda result: result.settled.decision, whole=True
    ),
    "ranking": AnnexSection(
        "Ranking", lambda it: [ranking_view(it.published, it.focus)], whole=True
    ),
    "values": AnnexSection(
        "Values and points", lambda it: [values_view(it.result)], usual=_is_small, whole=True
    ),
    "trends": AnnexSection(
        "Trends and movement",
        _of(trends),
        lambda result: result.periods or (result.settled.model and result.settled.model.pinned),
        whole=True,
    ),
    "model": AnnexSection(
        "Fixed model",
        _of(model),
        lambda result: result.settled.model and result.settled.model.fixed,
        whole=True,
    ),
    "pillars": AnnexSection("Pillars and coherence", _of(index), has_pillars),
    "profiles": AnnexSection("Profiles", _profiles),
    "raters": AnnexSection("Evaluators", _of(raters), lambda result: result.settled.shape.rater),
    "significance": AnnexSection(
        "Significance",
        _of(significance),
        usual=lambda result: result.settled.significance or result.settled.shape.repeat,
    ),
    "robustness": AnnexSection(
        "Robustness",
        lambda it: robustness.report_views(it.result, it.focus, it.done),
        usual=lambda result: result.settled.robustness and result.settled.robustness.parts,
    ),
    "agreement": AnnexSection(
        "Agreement",
        _of(agreement),
        usual=lambda result: len(result.keys) > 1 and _chose_its_method(result),
    ),
    "relevance": AnnexSection("Relevance", _of(relevance), usual=_needs_relevance),
    "pareto": AnnexSection("Pareto", _of(pareto), usual=_on_request),
    "outcomes": AnnexSection(
        "Known outcomes", _of(outcomes), lambda result: result.settled.outcome
    ),
    "scorecard": AnnexSection(
        "Classes and scorecard",
        _of(scorecard),
        lambda result: result.settled.outcome or result.settled.scorecard,
    ),
    "experts": AnnexSection(
        "Experts and outside rankings",
        _of(experts),
        lambda result: result.settled.experts or result.settled.references,
    ),
    "weights": AnnexSection("Weights", _weights, usual=_has_own_weighting),
    "preparation": AnnexSection("Gaps and treatments", _of(preparation)),
    "details": AnnexSection("Each method's details", _details, usual=_on_request),
    "methods": AnnexSection(
        "Methods and references", lambda it: [methods_view(it.published)], whole=True
    ),
    "notes": AnnexSection("Notes", _notes, whole=True),
    "settings": AnnexSection("Settings", lambda it: [settings_view(it.published)], whole=True),
}


def offered_sections(result: Comparison) -> list[Topic]:
    return [topic for topic, section in SECTIONS.items() if section.applies(result)]


def usual_sections(result: Comparison) -> list[Topic]:
    return [topic for topic in offered_sections(result) if SECTIONS[topic].usual(result)]
