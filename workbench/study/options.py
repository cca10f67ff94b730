"""The keyword options of `compare`, laid over a Study."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_origin

from workbench.messages.errors import StudyError, unknown
from workbench.study.base import Direction, Section
from workbench.study.criteria import CriterionOptions
from workbench.study.gaps import GapOptions, gap_changes
from workbench.study.names import as_tuple
from workbench.study.shape import ShapeOptions
from workbench.study.study import Study


class TableOptions(ShapeOptions, total=False):
    """The keywords of `compare` that choose rows or give columns a role."""

    corrections: Iterable[tuple[str, str, str]]
    derive: Mapping[str, str]
    exclude: Iterable[str]
    keep: Mapping[str, Any]
    where: str | Sequence[str]
    by: str
    row_weights: str
    only: str
    references: Mapping[str, Direction] | Sequence[str]


class Options(CriterionOptions, GapOptions, TableOptions, total=False):
    weighting: str | Mapping[str, Any]
    period: str
    methods: str | Sequence[str]
    params: Mapping[str, Mapping[str, Any]]
    allow_large: bool
    consensus: str
    voters: Sequence[str]
    official: str
    method_weights: Mapping[str, float]
    ridge: float
    experts: Mapping[str, Any]
    outcome: Mapping[str, Any]
    scorecard: Mapping[str, Any]
    robustness: Mapping[str, Any]
    significance: Mapping[str, Any]
    index: Mapping[str, Any]
    model: Mapping[str, Any]
    decision: Mapping[str, Any]
    report: Mapping[str, Any]


# The section and the setting that an option replaces. The fitting stage takes those about criteria.
_REPLACES = {
    **{name: ("shape", name) for name in ShapeOptions.__annotations__},
    "by": ("objects", "by"),
    "period": ("objects", "period"),
    "only": ("objects", "only"),
    "row_weights": ("objects", "row_weights"),
    "methods": ("methods", "run"),
    "allow_large": ("methods", "allow_large"),
    "consensus": ("consensus", "rule"),
    "voters": ("consensus", "voters"),
    "ridge": ("relevance", "ridge"),
}
# Options that are a section of the study, given as a dict.
_SECTIONS = [name for name, each in Study.model_fields.items() if each.default is None]


def given_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are not None, checked for their names and their kinds."""
    known: dict[str, Any] = Options.__annotations__
    if strangers := [name for name in options if name not in known]:
        raise StudyError(unknown("option", strangers[0], known))
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        container: Any = get_origin(known[name])
        if container is Mapping:
            given[name] = _as_dict(value, f"The option '{name}' takes a dict")
    for values in given.get("params", {}).values():
        _as_dict(values, "The option 'params' takes a dict of dicts")
    for column, levels in given.get("order", {}).items():
        if isinstance(levels, set | frozenset):
            raise StudyError(
                f"A set has no order. Give the levels of '{column}' as a list, from worst to best."
            )
    return given


def _as_dict(value: Any, demand: str) -> dict[Any, Any]:
    if not hasattr(value, "items"):
        raise StudyError(f"{demand}, not {value!r}.")
    return dict(value.items())


def with_options(study: Study, options: Mapping[str, Any]) -> Study:
    """The study with every option that does not depend on the table."""
    if not options:
        return study
    changes = _additions(study, options)
    changes["objects"] |= gap_changes(study.objects, options)
    for name, (section, setting) in _REPLACES.items():
        if name in options:
            changes.setdefault(section, {})[setting] = options[name]
    if {"by", "period"} & options.keys():
        changes["objects"].setdefault("only", None)
    if "methods" in options:
        changes["methods"]["by_default"] = ()
    if "official" in options:
        _make_official(changes, study, options)
    if "weighting" in options:
        value = options["weighting"]
        changes["weighting"] = (
            dict(value) if isinstance(value, Mapping | Section) else {"scheme": value}
        )
    changes |= {section: options[section] for section in _SECTIONS if section in options}
    study = study.changed(**changes)
    if study.experts and "experts" in options:
        study.experts.refuse_idle(options["experts"])
    if study.scorecard and "scorecard" in options:
        study.scorecard.refuse_idle(options["scorecard"])
    return study


def _additions(study: Study, options: Mapping[str, Any]) -> dict[str, Any]:
    """Filters, corrections and settings by name add to the study's own."""

    def joined(own: tuple[str, ...], option: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(own + as_tuple(options.get(option, ()))))

    params = {key: dict(values) for key, values in study.methods.params.items()}
    for key, values in options.get("params", {}).items():
        params.setdefault(key, {}).update(values.items())
    references = options.get("references", {})
    if not isinstance(references, Mapping):  # a column without a direction is a score
        references = dict.fromkeys(as_tuple(references), "max")
    return {
        "input": {
            "corrections": _corrections(study, options.get("corrections", ())),
            "derive": {**study.input.derive, **options.get("derive", {})},
        },
        "objects": {
            "exclude": joined(study.objects.exclude, "exclude"),
            "where": joined(study.objects.where, "where"),
            "keep": {**study.objects.keep, **options.get("keep", {})},
        },
        "methods": {"params": params},
        "consensus": {"weights": {**study.consensus.weights, **options.get("method_weights", {})}},
        "references": {**study.references, **references},
    }


def _corrections(study: Study, given: Iterable[tuple[str, str, str]]) -> list[Any]:
    added: dict[tuple[str, str], dict[str, Any]] = {}
    for each in given:
        if len(parts := as_tuple(each)) != 3:
            raise StudyError(
                f"Each correction is an object, a column and a value, not {each!r}.",
                settings=["input.corrections"],
            )
        label, column, value = parts
        correction = {"object": label, "column": column, "value": value}
        if added.setdefault((str(label), str(column)), correction) != correction:
            raise StudyError(
                f"'{column}' of '{label}' is corrected twice, to different values. Keep one.",
                settings=["input.corrections"],
            )
    earlier = [each for each in study.input.corrections if (each.object, each.column) not in added]
    return [*earlier, *added.values()]


def _make_official(changes: dict[str, Any], study: Study, options: Mapping[str, Any]) -> None:
    if not isinstance(options["official"], str):
        raise StudyError(f"One method's key names the official one, not {options['official']!r}.")
    if "voters" in options:
        raise StudyError(
            "The official ranking is the only voter, so name no other voters.",
            settings=["consensus.voters"],
        )
    run = as_tuple(options.get("methods", study.methods.run or "default"))
    changes["methods"]["run"] = (*run, options["official"])
    changes["consensus"]["voters"] = options["official"]
    if options["official"] not in options.get("method_weights", {}):
        changes["consensus"]["weights"].pop(options["official"], None)  # the study's may be 0
