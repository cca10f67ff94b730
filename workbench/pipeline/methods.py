"""Which methods run, and with which parameters."""

from collections.abc import Collection, Mapping
from typing import Any

from workbench.core.method import Method
from workbench.core.registry import (
    CORE_METHODS,
    FORMULA_METHOD,
    find_method,
    list_methods,
    method_names,
)
from workbench.messages.errors import StudyError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.ballot import formula_decides
from workbench.pipeline.fit.reading import weighted_criteria
from workbench.study.criteria import states_a_formula
from workbench.study.study import Study


def settle_methods(
    study: Study, options: Mapping[str, Any] | None = None
) -> tuple[Study, dict[str, str], list[str]]:
    """The study with its methods and all their parameters named outright.

    Also the reason for each default method that is passed over, and notes.
    """
    asked = _asked_for(study)
    passed_over, notes = _giving_way_to_levels(asked, study)
    unable, gap_notes = _giving_way_to_gaps([key for key in asked if key not in passed_over], study)
    passed_over |= unable
    run = [key for key in asked if key not in passed_over]
    _refuse_unused_formula(asked, study)
    for key in study.methods.params:
        find_method(key).settle(study.methods.params[key])
        if key in (options or {}).get("params", {}) and key not in run:
            raise StudyError(
                f"Parameters are set for '{key}', which is not among the methods that run.",
                settings=["methods.run", "methods.params"],
            )
    params = {}
    for key in run:
        if settled := find_method(key).settle(study.methods.params.get(key, {})):
            _check_criterion_names(find_method(key), settled, study)
            params[key] = settled
    by_default = [key for key in run if key not in study.methods.named]
    methods = {"run": run, "by_default": by_default, "params": params}
    return study.changed(methods=methods), passed_over, notes + gap_notes


def with_passed_over(study: Study, passed_over: Collection[str]) -> Study:
    """The study to save. Methods that gave way to levels stay in it, and return if those go."""
    if not passed_over:
        return study
    unnamed = {*passed_over, *study.methods.by_default}
    by_default = [key for key in list_methods() if key in unnamed]
    run = list(dict.fromkeys([*by_default, *study.methods.run]))
    return study.changed(methods={"run": run, "by_default": by_default})


def _asked_for(study: Study) -> list[str]:
    settings = study.methods
    keys = [key for key in settings.run if key not in ("all", "default")]
    if "all" in settings.run:
        keys = [*list_methods(), *keys]
    elif "default" in settings.run or not settings.run:
        keys = [*CORE_METHODS, *keys]
    ran_for_a_formula = set(settings.by_default) == {*CORE_METHODS, FORMULA_METHOD}
    if formula_decides(study):
        keys.append(FORMULA_METHOD)
    elif ran_for_a_formula and not states_a_formula(study) and len(keys) > 1:
        keys = [key for key in keys if key != FORMULA_METHOD]
    return [find_method(key).key for key in dict.fromkeys(keys)]


def _giving_way_to_levels(asked: list[str], study: Study) -> tuple[dict[str, str], list[str]]:
    ordinal = listing([each.name for each in weighted_criteria(study) if each.is_ordinal])
    if not ordinal:
        return {}, []
    if formula_decides(study):
        raise StudyError(
            f"Marks, ratios and geometric groups need numbers, and the levels of {ordinal} have "
            f"an order but no distances. To count them as equally spaced, name the method "
            f"'{FORMULA_METHOD}'.",
            settings=["methods.run"],
        )
    unsafe = [key for key in asked if not find_method(key).ordinal_safe]
    forced = [key for key in unsafe if key in study.methods.named]
    reason = f"It needs measured values, and there are ordinal levels in {ordinal}."
    passed_over = {key: reason for key in unsafe if key not in forced}
    notes: list[str] = []
    if passed_over:
        text = (
            f"Only ordinal-safe methods run, because the levels of {ordinal} have an order but no "
            f"distances. Not run: {method_names(passed_over)}. Any that you choose still runs."
        )
        notes.append(Note(text, "levels"))
    if forced:
        text = f"In {method_names(forced)}, the levels of {ordinal} count as equally spaced."
        notes.append(Note(text, "levels", "warning"))
    return passed_over, notes


def _giving_way_to_gaps(asked: list[str], study: Study) -> tuple[dict[str, str], list[str]]:
    if study.objects.gaps != "own-average":
        return {}, []
    unable = [key for key in asked if not find_method(key).takes_gaps]
    able = method_names(key for key, each in list_methods().items() if each.takes_gaps)
    reason = f"Only {able} can average an object over the criteria that it has."
    if named := [key for key in unable if key in study.methods.named]:
        raise StudyError(
            f"{reason} For {method_names(named)}, choose another rule for gaps.",
            settings=["methods.run", "objects.gaps"],
        )
    note = Note(f"{reason} Not run: {method_names(unable)}.", "gaps")
    return dict.fromkeys(unable, reason), [note] if unable else []


def _refuse_unused_formula(asked: Collection[str], study: Study) -> None:
    methods = [find_method(key) for key in asked]
    geometric = [each.name for each in study.groups if each.aggregation == "geometric"]
    ratios = [each.name for each in study.criteria if each.ratio]
    if geometric and not any(each.uses_geometric_groups for each in methods):
        ignored = f"The geometric mean of {listing(geometric)}"
    elif ratios and not any(each.uses_goalposts for each in methods):
        ignored = f"The ratio for {listing(ratios)}"
    else:
        return
    raise StudyError(
        f"{ignored} would be ignored by {method_names(asked)}. Add the method "
        f"'{FORMULA_METHOD}', or name no methods.",
        settings=["methods.run"],
    )


def _check_criterion_names(method: Method, params: Mapping[str, Any], study: Study) -> None:
    criteria = [each.name for each in study.criteria]
    for parameter in method.parameters:
        value = params[parameter.name]
        if not (parameter.per_criterion and isinstance(value, Mapping)):
            continue
        if strangers := sorted(value.keys() - {*criteria, *study.ignore}):
            raise StudyError(
                f"Parameter {method.key}.{parameter.name}: "
                + unknown("criterion", strangers[0], criteria),
                settings=["methods.params"],
            )
