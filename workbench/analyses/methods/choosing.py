"""Choosing methods: the usual sets, what stands in a method's way, and the official ranking."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.core.problem import Problem
from workbench.core.registry import CORE_METHODS, FORMULA_METHOD, find_method, list_methods
from workbench.messages.errors import NotApplicable, StudyError
from workbench.messages.notes import Note
from workbench.pipeline.ballot import formula_decides
from workbench.pipeline.methods import settle_methods
from workbench.study.mentions import without
from workbench.study.study import Study

MOST_CELLS_TRIED = 200_000  # up to here, trying a method on the table takes no noticeable time
_LISTS_OF_METHODS = ("methods.run", "methods.by_default")


class Preset(NamedTuple):
    purpose: str
    keys: Sequence[str]


def presets() -> dict[str, Preset]:
    methods = list_methods()
    return {
        "The usual": Preset("Methods of different kinds, which check each other.", CORE_METHODS),
        "One weighted sum": Preset("The easiest to explain, and to check by hand.", ["uti"]),
        "Order only": Preset(
            "For levels and outliers: who is ahead counts, and not by how much.",
            [key for key, each in methods.items() if each.ordinal_safe],
        ),
        "Decision analysis": Preset(
            "The methods that papers on multi-criteria decisions compare.",
            ["uti", "wpm", "topsis", "vikor", "promethee", "electre"],
        ),
        "No weights": Preset(
            "For when nobody can say what matters more.",
            [key for key, each in methods.items() if not each.uses_weights],
        ),
        "All": Preset("Every method that applies.", list(methods)),
    }


def chosen_methods(study: Study) -> tuple[list[str], dict[str, str]]:
    """The methods that are to run, and the reason for each that has given way."""
    settled, passed_over, _ = settle_methods(study)
    return list(settled.methods.run), passed_over


def present_preset(study: Study) -> str | None:
    running, passed_over = chosen_methods(study)
    asked = {*running, *passed_over}
    added = {FORMULA_METHOD} if formula_decides(study) else set()
    return next((name for name, each in presets().items() if {*each.keys, *added} == asked), None)


def with_preset(study: Study, name: str) -> tuple[Study, list[Note]]:
    """The study with that set of methods, and what was lost with the others.

    None of them is named outright, so each gives way where it does not apply.
    """
    keys = list(presets()[name].keys)
    if formula_decides(study) or study.consensus.voters == (FORMULA_METHOD,):
        keys = list(dict.fromkeys([*keys, FORMULA_METHOD]))
    study, losses = _with_only(study, keys)
    unnamed = [key for key in keys if key not in study.consensus.voters]
    study = study.changed(methods={"run": keys, "by_default": unnamed})
    running, passed_over = chosen_methods(study)
    if not running:
        raise StudyError(next(iter(passed_over.values())))
    return study, losses


def with_methods(study: Study, keys: Sequence[str]) -> tuple[Study, list[Note]]:
    """The study with just these methods running, and what was lost with the others."""
    running, passed_over = chosen_methods(study)
    if not keys:
        raise StudyError("At least one method has to run.")
    if formula_decides(study):
        if FORMULA_METHOD not in keys:
            name = find_method(FORMULA_METHOD).name
            raise StudyError(
                f"{name} works out the marks, ratios and geometric means, so it stays."
            )
        if set(keys) - set(running):  # a further method is a check, and does not outvote it
            study = study.changed(consensus={"voters": [FORMULA_METHOD]})
    waiting = [key for key in passed_over if key not in keys]
    unnamed = [key for key in keys if key in running and key not in study.methods.named]
    study, losses = _with_only(study, [*keys, *waiting])
    methods = {"run": [*keys, *waiting], "by_default": [*unnamed, *waiting]}
    return study.changed(methods=methods), losses


def _with_only(study: Study, keys: Sequence[str]) -> tuple[Study, list[Note]]:
    losses = []
    for gone in [key for key in chosen_methods(study)[0] if key not in keys]:
        study, lost = without(study, "method", gone)
        losses += [each for each in lost if each.settings[0] not in _LISTS_OF_METHODS]
    return study, losses


def official_method(study: Study) -> str | None:
    """The method that the study makes the only voter."""
    if formula_decides(study):
        return FORMULA_METHOD
    voters = study.consensus.voters or chosen_methods(study)[0]
    return voters[0] if len(voters) == 1 else None


def with_official(study: Study, key: str | None) -> Study:
    """The study in which this method alone votes, beside the others. None lets them all vote."""
    running, passed_over = chosen_methods(study)
    if key is None and len(running) == 1:
        raise StudyError("A consensus takes several methods.", settings=["methods.run"])
    # A formula decides as long as no method is named, and a method that is named never gives way.
    named = key or (FORMULA_METHOD if FORMULA_METHOD in running else None)
    run = list(dict.fromkeys([*running, *passed_over, *filter(None, [named])]))
    unnamed = [each for each in run if each != named and each not in study.methods.named]
    weights = {each: vote for each, vote in study.consensus.weights.items() if each != key or vote}
    return study.changed(
        methods={"run": run, "by_default": unnamed},
        consensus={"voters": [key] if key else [], "weights": weights, "format_1_votes": False},
    )


def obstacles(study: Study, problem: Problem) -> dict[str, str]:
    """Why each of the methods that cannot rank this problem cannot.

    Methods that compare all pairs, and other people's, say so only when they are run.
    """
    reasons = {}
    for key, method in list_methods().items():
        is_quick = not method.quadratic and problem.n * problem.p <= MOST_CELLS_TRIED
        if problem.gaps is not None and not method.takes_gaps:
            reasons[key] = "It needs a value in every cell."
        elif method.built_in and is_quick:
            try:
                method.score(problem, method.settle(study.methods.params.get(key, {})))
            except (NotApplicable, StudyError) as reason:
                reasons[key] = reason.text
    return reasons


def caution(study: Study, key: str) -> str:
    """What to know before choosing a method that can be run."""
    has_levels = any(each.is_ordinal and each.weight for each in study.criteria)
    if has_levels and not find_method(key).ordinal_safe:
        return "It needs numbers. If ticked, it counts levels as equally spaced."
    return ""
