"""The keyword options of `compare`, laid over a Study."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from workbench.messages.errors import StudyError, unknown
from workbench.study.base import Direction
from workbench.study.criteria import CriterionOptions
from workbench.study.gaps import GapOptions
from workbench.study.names import (
    as_tuple,
)
from workbench.study.shape import ShapeOptions
from workbench.study.study import Study


class Options(CriterionOptions, GapOptions, ShapeOptions, total=False):
    weighting: str | Mapping[str, Any]
    corrections: Iterable[tuple[str, str, str]]
    derive: Mapping[str, str]
    exclude: Iterable[str]
    keep: Mapping[str, Any]
    where: str | Sequence[str]
    by: str
    row_weights: str
    period: str
    only: str
    methods: str | Sequence[str]
    params: Mapping[str, Mapping[str, Any]]
    allow_large: bool
    consensus: str
    voters: Sequence[str]
    official: str
    method_weights: Mapping[str, float]
    ridge: float
    references: Mapping[str, Direction] | Sequence[str]
    experts: Mapping[str, Any]
    outcome: Mapping[str, Any]
    scorecard: Mapping[str, Any]
    robustness: Mapping[str, Any]
    significance: Mapping[str, Any]
    index: Mapping[str, Any]
    model: Mapping[str, Any]
    decision: Mapping[str, Any]
    report: Mapping[str, Any]


# The section and the setting that an option replaces. Those about single columns are in
# criteria.py.
_REPLACES = {
    "by": ("objects", "by"),
    "row_weights": ("objects", "row_weights"),
    "period": ("objects", "period"),
    "only": ("objects", "only"),
    **{name: ("objects", name) for name in GapOptions.__annotations__},
    **{name: ("shape", name) for name in ShapeOptions.__annotations__},
    "methods": ("methods", "run"),
    "allow_large": ("methods", "allow_large"),
    "consensus": ("consensus", "rule"),
    "voters": ("consensus", "voters"),
    "ridge": ("relevance", "ridge"),
}
_WHOLE_SECTIONS = (
    "weighting",
    "experts",
    "outcome",
    "scorecard",
    "robustness",
    "significance",
    "index",
    "model",
    "decision",
    "report",
)


def given_options(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None}
    for name in options.keys() - Options.__annotations__.keys():
        raise StudyError(unknown("option", name, Options.__annotations__))
    for name, value in given.items():
        if getattr(Options.__annotations__[name], "__origin__", None) is Mapping:
            inner = value.values() if name == "params" and isinstance(value, Mapping) else ()
            if not all(hasattr(each, "items") for each in (value, *inner)):
                raise StudyError(
                    f"The option '{name}' takes a dict{' of dicts' * (name == 'params')}, not"
                    f" {value!r}."
                )
            given[name] = dict(value.items())
    for column, levels in given.get("order", {}).items():
        if isinstance(levels, set | frozenset):
            raise StudyError(
                f"A set has no order. Give the levels of '{column}' as a list, from worst to best."
            )
    return given


def with_options(study: Study, options: Mapping[str, Any]) -> Study:
    """The study with every option that does not depend on the table.

    Filters add to the study's own.
    """
    changes: dict[str, Any] = {
        section: {}
        for section in ("input", "shape", "objects", "methods", "consensus", "relevance")
    }
    if "gaps" in options or "gap_group" in options:
        changes["objects"] = {"gaps": "group-median", "gap_group": None}
        if options.get("gaps") == "group-median":
            changes["objects"]["gap_group"] = study.objects.gap_group
    for name, (section, setting) in _REPLACES.items():
        if name in options:
            changes[section][setting] = options[name]
    if "methods" in options:
        changes["methods"]["by_default"] = ()
    if "official" in options:
        if "voters" in options:
            raise StudyError("The official ranking is the only voter, so name no other voters.")
        run = as_tuple(options.get("methods", study.methods.run or "default"))
        changes["methods"]["run"] = (*run, options["official"])
        changes["consensus"]["voters"] = options["official"]
    for section in set(_WHOLE_SECTIONS) & set(options):
        value = options[section]
        changes[section] = (
            {"scheme": value} if section == "weighting" and isinstance(value, str) else dict(value)
        )

    corrections = [
        {"object": label, "column": column, "value": value}
        for label, column, value in options.get("corrections", ())
    ]
    anew = {(str(each["object"]), str(each["column"])) for each in corrections}
    earlier = [each for each in study.input.corrections if (each.object, each.column) not in anew]
    changes["input"]["corrections"] = (*earlier, *corrections)
    changes["input"]["derive"] = {**study.input.derive, **options.get("derive", {})}
    for name in ("exclude", "where"):
        changes["objects"][name] = tuple(
            dict.fromkeys(getattr(study.objects, name) + as_tuple(options.get(name, ())))
        )
    changes["objects"]["keep"] = {**study.objects.keep, **options.get("keep", {})}
    changes["consensus"]["weights"] = {
        **study.consensus.weights,
        **options.get("method_weights", {}),
    }
    changes["references"] = {**study.references, **_references(options.get("references", {}))}
    params = options.get("params", {})
    changes["methods"]["params"] = {
        key: {**study.methods.params.get(key, {}), **params.get(key, {})}
        for key in {**study.methods.params, **params}
    }
    return study.changed(**changes)


def _references(references: Any) -> Mapping[str, str]:
    """A column named without a direction is a score: higher is better."""
    return (
        references
        if isinstance(references, Mapping)
        else dict.fromkeys(as_tuple(references), "max")
    )
