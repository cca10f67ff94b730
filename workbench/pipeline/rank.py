"""Choosing the methods, and running them so that one's failure does not stop the others."""

from collections.abc import Collection, Hashable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.core.comparison import Ranking
from workbench.core.method import Method
from workbench.core.problem import Problem
from workbench.core.registry import CORE_METHODS, find_method, list_methods
from workbench.messages.errors import (
    NotApplicable,
    PluginError,
    StudyError,
    WorkbenchError,
    unknown,
)
from workbench.messages.wording import listing
from workbench.pipeline.fit.prepare import weighted_criteria
from workbench.study.study import Study

Result = tuple[Ranking, Sequence[str]]
Cache = MutableMapping[Hashable, Result] | None


@dataclass
class Outcomes:
    rankings: dict[str, Ranking] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)


def settle_methods(study: Study) -> tuple[Study, dict[str, str], list[str]]:
    """The study with its methods and all their parameters named outright; those passed over; and
    notes.
    """
    asked = study.methods.run or ("default",)
    named = [key for key in asked if key not in ("all", "default", *study.methods.by_default)]
    offered = list_methods() if "all" in asked else CORE_METHODS if "default" in asked else ()
    methods = {key: find_method(key) for key in (*offered, *asked) if key not in ("all", "default")}
    ordinal = [each.name for each in weighted_criteria(study)[0] if each.is_ordinal]
    unsafe = [key for key, method in methods.items() if ordinal and not method.ordinal_safe]
    reason = f"It needs measured values, and there are ordinal levels in {listing(ordinal)}."
    skipped = {key: reason for key in unsafe if key not in named}
    notes = []
    if skipped:
        notes.append(
            f"Only ordinal-safe methods run, because the levels of {listing(ordinal)} have an order"
            f" but no distances. Not run: {listing(skipped, most=20, quote=False)}. Name one to run"
            " it all the same."
        )
    if forced := [key for key in unsafe if key in named]:
        notes.append(
            f"In {listing(forced, quote=False)}, the levels of {listing(ordinal)} count as equally"
            " spaced."
        )
    run = [key for key in methods if key not in skipped]
    params = {
        key: find_method(key).settle(study.methods.params.get(key, {}))
        for key in (*run, *study.methods.params)
    }
    if unused := [
        key for key in params if key not in run and params[key] != find_method(key).settle({})
    ]:
        notes.append(
            f"Parameters are set for {listing(unused, quote=False)}, which is not among the"
            " methods."
        )
    for key in run:
        _check_criterion_names(methods[key], params[key], study)
    params = {key: values for key, values in params.items() if values and key in run}
    by_default = [key for key in run if key not in named]
    return (
        study.changed(methods={"run": run, "by_default": by_default, "params": params}),
        skipped,
        notes,
    )


def with_passed_over(study: Study, passed_over: Collection[str]) -> Study:
    """The study to save.

    Methods that gave way to an ordinal criterion stay in it, and return if that goes.
    """
    if not passed_over:
        return study
    by_default = [
        key for key in list_methods() if key in passed_over or key in study.methods.by_default
    ]
    return study.changed(
        methods={
            "run": list(dict.fromkeys([*by_default, *study.methods.run])),
            "by_default": by_default,
        }
    )


def _check_criterion_names(method: Method, params: Mapping[str, Any], study: Study) -> None:
    criteria = [each.name for each in study.criteria]
    for parameter, value in params.items():
        if isinstance(value, Mapping) and any(
            each.name == parameter and each.per_criterion for each in method.parameters
        ):
            for name in value.keys() - {*criteria, *study.ignore}:
                raise StudyError(
                    f"Parameter {method.key}.{parameter}: " + unknown("criterion", name, criteria)
                )


def _rank_by(method: Method, problem: Problem, params: Mapping[str, Any], cache: Cache) -> Result:
    if cache is not None:
        # A plugin may use the weights without declaring it, and must not get a stale ranking for
        # that.
        weights = None if method.built_in and not method.uses_weights else problem.weights.tobytes()
        key = (method, repr(params), problem.digest, weights)
        if key not in cache:
            cache[key] = _rank_by(method, problem, params, None)
        return cache[key]
    scores, scored = method.score(problem, params)
    return Ranking.of(method.key, "method", method.title, scores, scored.details), scored.notes


def run_methods(problem: Problem, study: Study, cache: Cache = None) -> Outcomes:
    done = Outcomes()
    for key in study.methods.run:
        method = find_method(key)
        try:
            ranking, notes = _rank_by(method, problem, study.methods.params.get(key, {}), cache)
        except NotApplicable as reason:
            done.skipped[key] = str(reason)
            done.notes.append(f"{key} does not apply: {reason}")
        except (Exception, SystemExit) as error:
            if isinstance(error, WorkbenchError) and not isinstance(error, PluginError):
                raise
            done.skipped[key] = done.failed[key] = f"{type(error).__name__}: {error}"
            done.notes.append(f"The method '{key}' failed and is left out. {done.failed[key]}")
        else:
            done.rankings[key] = ranking
            done.notes += notes
            if ranking.ties_all and not notes:
                done.notes.append(
                    f"{method.title} ({key}) cannot separate the objects: all {problem.n:,} tie. "
                    "Its correlations and coefficients are undefined."
                )
    if not done.rankings:
        reasons = " ".join(f"{key}: {reason}" for key, reason in done.skipped.items())
        raise (PluginError if done.failed else NotApplicable)(
            f"No method could rank the table. {reasons}"
        )
    done.notes += _notes_on_ignored_settings(problem, done.rankings)
    return done


def _notes_on_ignored_settings(problem: Problem, ran: Collection[str]) -> list[str]:
    """For each setting that only some methods respect, which of those that ran did."""
    settings = {
        "uses_row_weights": ("Row weights", problem.has_row_weights),
        "uses_goalposts": ("Goalposts", any(each.goalposts for each in problem.settings)),
        "uses_geometric_groups": (
            "Geometric groups",
            any(each.aggregation == "geometric" for each in problem.groups),
        ),
    }
    notes = []
    for flag, (name, given) in settings.items():
        able = (
            [key for key, method in list_methods().items() if getattr(method, flag)]
            if given
            else []
        )
        if given and (others := [key for key in ran if key not in able]):
            able += ["the correlations", "the retro-regression"] * (flag == "uses_row_weights")
            notes.append(
                f"{name} enter only {listing(able, 20, quote=False)}. "
                f"They are ignored by {listing(others, 20, quote=False)}."
            )
    return notes
