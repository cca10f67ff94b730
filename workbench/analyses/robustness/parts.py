"""The parts of a robustness analysis: how each is run, how long it takes, and how it is shown."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from workbench.analyses.explain.view import pair_to_explain
from workbench.analyses.groups import views_by_group
from workbench.analyses.robustness import acceptability, fragility, tipping, uncertainty
from workbench.analyses.robustness.draws_view import choices_view, sureness, weights_view
from workbench.analyses.robustness.fragility_view import fragility_view
from workbench.analyses.robustness.ranker import outside_reason
from workbench.analyses.robustness.run_time import FEWEST_DRAWS, announce, group_by_group
from workbench.analyses.robustness.settings import refuse_idle_weights, robustness_settings
from workbench.analyses.robustness.smallest_change import (
    ahead_and_behind,
    smallest_change_seconds,
    smallest_changes,
)
from workbench.analyses.robustness.tipping_view import changes_view, tipping_view
from workbench.analyses.robustness.weight_runs import weight_run_seconds
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.errors import PluginError, StudyError, WorkbenchError
from workbench.messages.wording import listing
from workbench.study.robustness import PARTS, Part, Robustness
from workbench.study.study import Study
from workbench.views.blocks import View
from workbench.views.phrases import asides

Done = Mapping[Part, Any] | None  # the results of parts that need not run again

LABEL = "Robustness"
SECONDS_FOR_A_SENTENCE = 3
SHOWING_SECONDS = 0.015  # to lay out one part's tables


class Analysis(NamedTuple):
    """`run` and `seconds` take one ungrouped result. `view` takes what `run` gave, and a focus."""

    title: str
    run: Callable[[Comparison, Robustness], Any]
    seconds: Callable[[Comparison, Robustness], float]
    view: Callable[[Any, object], View]
    settings: set[str]  # those of the section on which its result depends


_DRAWING = {"ranking", "draws", "seed", "top", "weights", "spread", "importance", "bounds"}
ANALYSES: dict[Part, Analysis] = {
    "weights": Analysis(
        "Uncertain weights",
        acceptability.under_drawn_weights,
        weight_run_seconds,
        weights_view,
        _DRAWING,
    ),
    "choices": Analysis(
        "All choices at once",
        uncertainty.under_drawn_choices,
        uncertainty.uncertainty_seconds,
        choices_view,
        _DRAWING | {"vary", "scalings", "noise"},
    ),
    "fragility": Analysis(
        "Fragility",
        fragility.leave_each_out,
        fragility.fragility_seconds,
        fragility_view,
        {"ranking", "leave_out"},
    ),
    "tipping": Analysis(
        "Tipping points",
        tipping.find_tipping_points,
        tipping.tipping_seconds,
        tipping_view,
        {"ranking", "tipping_top"},
    ),
}


def part_seconds(result: Comparison, part: Part, settings: Robustness) -> float:
    """The time to run one part and to lay out its views."""
    seconds = SHOWING_SECONDS + ANALYSES[part].seconds(result, settings)
    if part == "tipping":
        seconds += smallest_change_seconds(result, settings.ranking)
    return seconds


def settings_for_parts(study: Study, named: Sequence[str], given: dict[str, Any]) -> Robustness:
    """The settings for the parts `named`, and for any part that alone takes a `given` setting.

    With neither, the parts are the study's. A setting that none of them takes is refused.
    """
    given = {name: value for name, value in given.items() if value is not None}
    takers = {name: [part for part in PARTS if name in ANALYSES[part].settings] for name in given}
    implied = [parts[0] for parts in takers.values() if len(parts) == 1]
    usual = study.robustness.parts if study.robustness else ()
    parts = PARTS if "all" in named else list(dict.fromkeys([*named, *implied]))
    settings = robustness_settings(study, parts=parts or usual or ["weights"], **given)
    for name, able in takers.items():
        if not set(able) & set(settings.parts):
            raise StudyError(
                f"The setting '{name}' has no effect on {listing(settings.parts)}. It is for the"
                f" parts {listing(able)}.",
                settings=[f"robustness.{name}", "robustness.parts"],
            )
    if "weights" not in settings.parts:
        refuse_idle_weights(settings, given)
    return settings


def announce_parts(result: Comparison) -> None:
    """Refuse or announce the study's parts together, and for all groups together."""
    settings = robustness_settings(result.settled)

    def seconds_of(group: Comparison) -> float:
        seconds = 0.0
        for part in settings.parts:
            with suppress(WorkbenchError):  # it is said when the part runs
                seconds += part_seconds(group, part, settings)
        return seconds

    announce(result, LABEL, seconds_of)


def asked_views(result: Comparison) -> tuple[list[View], list[str]]:
    """The study's parts for every group, and their notes, each said once."""
    settings = robustness_settings(result.settled)
    notes: dict[str, None] = {}

    def views_of(group: Comparison) -> list[View]:
        views = []
        for part in settings.parts:
            found = ANALYSES[part].run(group, settings)
            if not getattr(found, "fixed", ""):  # then the finding says it
                notes.update(dict.fromkeys(found.notes))
            views += _part_views(found, part, None)
        return views

    return views_by_group(result, group_by_group(result, LABEL, views_of)), list(notes)


def report_views(result: Comparison, focus: object = None, done: Done = None) -> list[View]:
    """The parts that the study asks for. One that cannot run says why, and the report goes on."""
    settings, views = robustness_settings(result.settled), []
    for part in dict.fromkeys(settings.parts):
        analysis, found = ANALYSES[part], (done or {}).get(part)
        try:
            if found is None:
                announce(
                    result, analysis.title, partial(part_seconds, part=part, settings=settings)
                )
                found = analysis.run(result, settings)
            first, *others = _part_views(found, part, focus)
        except PluginError:
            raise
        except WorkbenchError as error:
            views.append(View(analysis.title, f"This was not worked out. {error.text}"))
        else:
            notes = [note for note in found.notes if note != first.finding]
            views += [replace(first, blocks=[*asides(notes), *first.blocks]), *others]
    return views


def _part_views(found: Any, part: Part, focus: object) -> list[View]:
    """Tipping points come with the smallest change of a value."""
    result, key = found.comparison, found.ranking
    views = [ANALYSES[part].view(found, focus)]
    if part == "tipping" and not outside_reason(result, key):
        above, lift = ahead_and_behind(result, *pair_to_explain(result, focus, key), key)
        changes = smallest_changes(result, lift, above, key)
        views.append(changes_view(result, changes, lift, above, key))
    return views


def how_sure(result: Comparison, done: Done = None) -> str:
    """One sentence on how often the leader stays first under other weights.

    It takes a few seconds at most, with fewer draws if need be.
    """
    found = (done or {}).get("weights")
    if found and found.ranking in (CONSENSUS, result.official):
        return sureness(found)
    usual = robustness_settings(result.settled, ranking=CONSENSUS)
    try:
        for settings in (usual, usual.changed(draws=FEWEST_DRAWS)):
            if weight_run_seconds(result, settings) <= SECONDS_FOR_A_SENTENCE:
                return sureness(acceptability.under_drawn_weights(result, settings))
    except PluginError:
        raise
    except WorkbenchError as error:
        return f"Other weights were not tried. {error.text}"
    return "Other weights were not tried, as that takes a while on a table of this size."
