"""Which columns are criteria.

Column by column, options override the study, which overrides the file.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from workbench.expressions import columns_in
from workbench.messages.errors import NoCriteria, StudyError, unknown
from workbench.messages.wording import listing
from workbench.study.criteria import Criterion
from workbench.study.names import as_tuple
from workbench.study.study import Study
from workbench.tables.table import Table

Layer = dict[str, dict[str, Any]]  # settings by column
_VALUE_OPTIONS = {
    "weights": "weight",
    "targets": "target",
    "winsorize": "winsorize",
    "goalposts": "goalposts",
}
_DEFINING = ("direction", "levels", "target")
_FOR_LEVELS = ("weight", "group")


def settle_criteria(
    table: Table, study: Study, options: Mapping[str, Any]
) -> tuple[Study, list[str]]:
    """The study with every criterion named outright, and a note for each override."""
    kinds = {**dict.fromkeys(table.names), **table.frame.dtypes.to_dict()}
    from_study = {
        each.name: each.model_dump(exclude_unset=True, exclude_none=True) for each in study.criteria
    }
    from_options, groups = _option_layer(study, options, set(kinds))
    for_all = {} if "*" in kinds else from_options.pop("*", {})
    dropped = [str(name) for name in as_tuple(options.get("ignore", ()))]
    for name in (
        *dropped,
        *study.weighting.named,
        *from_options,
        *(from_study.keys() - {*dropped, *study.ignore}),
    ):
        if name not in kinds:
            table.column(name)  # raises, with the nearest name
    chosen = {name for name, settings in from_options.items() if _is_defined(settings)}
    if both := chosen.intersection(dropped):
        raise StudyError(f"{listing(both)} cannot be both a criterion and ignored.")
    ignore = [name for name in dict.fromkeys([*study.ignore, *dropped]) if name not in chosen]

    if idle := [name for name in from_options if name in ignore and name not in dropped]:
        raise StudyError(
            f"The study ignores {listing(idle)}. To use it, give its direction or order as well."
        )

    merged: Layer = {
        name: {"direction": "max" if sign > 0 else "min"} for name, sign in table.directions.items()
    }
    for name, weight in table.weights.items():
        merged.setdefault(name, {})["weight"] = weight
    for layer in (merged, from_study, from_options):
        _order_categoricals(layer, kinds)
    notes = _lay_over(merged, from_study, "The study overrides the file")
    if added := [
        name for name in table.directions if from_study and name not in (*from_study, *ignore)
    ]:
        notes.append(f"The file's Factor row adds {listing(added)} to the study's criteria.")
    overriding = "An option overrides the " + ("study" if from_study else "file")
    notes += _lay_over(merged, from_options, overriding)
    if overridden := [name for name in dropped if _is_defined(merged.get(name, {}))]:
        notes.append(
            f"{listing(overridden)} would be among the criteria, but an option says to ignore it."
        )
    if sense := {key: for_all.pop(key) for key in _DEFINING if key in for_all}:
        notes += _give_to_all(merged, sense, table, ignore, columns_with_a_role(study, table))
    for name, settings in (
        merged.items() if for_all else ()
    ):  # any other setting of '*' is for every criterion
        fitting = {
            key: value
            for key, value in for_all.items()
            if key in _FOR_LEVELS or not settings.get("levels")
        }
        if _is_defined(settings) and name not in ignore:
            settings |= fitting | from_options.get(name, {})
    if unweighed := [
        name for name in table.directions if table.weights and "weight" not in merged[name]
    ]:
        notes.append(f"The Weight row is empty under {listing(unweighed)}, which counts as 1.")

    criteria = []
    for name, settings in ((name, merged[name]) for name in kinds if name in merged):
        if name not in ignore and _is_defined(settings):
            criteria.append(
                Criterion.parse({"weight": 1.0, **settings, "name": name}, f"Criterion '{name}'")
            )
        elif name not in ignore and (name in from_study or name in from_options):
            raise StudyError(
                f"'{name}' has no direction. Say whether to maximize or minimize it, or order its"
                " levels."
            )
    if not criteria:
        raise _no_criteria(table, {*ignore, *columns_with_a_role(study, table)})
    if study.outcome and any(each.name == study.outcome.column for each in criteria):
        raise StudyError(
            f"The outcome '{study.outcome.column}' cannot also be a criterion. Ignore it as a"
            " criterion."
        )
    return study.changed(criteria=criteria, groups=groups, ignore=ignore), notes


def columns_with_a_role(study: Study, table: Table) -> set[str]:
    """Columns that the study uses for something other than ranking."""
    objects = study.objects
    roles = {objects.by, objects.gap_group, *objects.keep, *study.references}
    roles |= {section.column for section in (study.outcome, study.experts) if section}
    if objects.row_weights:
        roles |= set(columns_in(objects.row_weights, table))
    return {name for name in roles if name is not None}


def _option_layer(
    study: Study, options: Mapping[str, Any], columns: set[str]
) -> tuple[Layer, list[Any]]:
    layer: Layer = {}
    groups = {group.name: group.model_dump() for group in study.groups}
    for name in options.get("groups", {}):
        groups.setdefault(name, {"name": name})

    def settings_of(name: object) -> dict[str, Any]:
        return layer.setdefault(str(name), {})

    for option, direction in (("maximize", "max"), ("minimize", "min")):
        for name in as_tuple(options.get(option, ())):
            if settings_of(name).setdefault("direction", direction) != direction:
                raise StudyError(f"'{name}' cannot be both maximized and minimized.")
    for name, levels in options.get("order", {}).items():
        settings_of(name).setdefault("direction", "max")
        settings_of(name)["levels"] = as_tuple(levels)
    for flag in ("ordinal", "log"):
        for name in as_tuple(options.get(flag, ())):
            settings_of(name)[flag] = True
    for option, setting in _VALUE_OPTIONS.items():
        for name, value in options.get(option, {}).items():
            of_group = option == "weights" and name in groups and name not in columns
            (groups[name] if of_group else settings_of(name))[setting] = value
    for group, members in options.get("groups", {}).items():
        for member in as_tuple(members):
            if member in groups and member not in columns:
                groups[member]["parent"] = group
            elif settings_of(member).setdefault("group", group) != group:
                raise StudyError(f"'{member}' cannot be in two groups.")
    for name in as_tuple(options.get("geometric", ())):
        if name not in groups:
            raise StudyError(unknown("group", name, groups))
        groups[name]["aggregation"] = "geometric"
    return layer, list(groups.values())


def _is_defined(settings: Mapping[str, Any]) -> bool:
    return any(settings.get(key) not in (None, ()) for key in _DEFINING)


def _lay_over(merged: Layer, layer: Layer, sentence: str) -> list[str]:
    notes = []
    for name, settings in layer.items():
        below = merged.setdefault(name, {})
        if settings.get("levels") and "direction" not in settings:
            settings = {"direction": "max", **settings}
        if "direction" in settings and "target" not in settings and "target" in below:
            notes.append(
                f"{sentence}: '{name}' has a direction, not the target {below.pop('target'):g}."
            )
        if "target" in settings and "direction" not in settings and below.pop("direction", None):
            notes.append(f"{sentence}: '{name}' has a target, not a direction.")
        notes += [
            f"{sentence}: the {key} of '{name}' is {_shown(value)}, not {_shown(below[key])}."
            for key, value in settings.items()
            if below.get(key, ()) not in ((), value) and key != "name"
        ]
        below.update(settings)
    return notes


def _shown(value: Any) -> str:
    if isinstance(value, tuple | list):
        return " < ".join(map(_shown, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def _give_to_all(
    merged: Layer, everything: dict[str, Any], table: Table, ignore: list[str], busy: set[str]
) -> list[str]:
    """Apply the settings of '*' to every numeric column without another role, and name those left
    out.
    """
    numeric, left_out = {*table.numeric_columns, *table.unclear_columns}, defaultdict(list)
    for name in table.frame:
        if name in ignore or _is_defined(merged.get(name, {})):
            continue
        if name in busy:
            left_out["the study has another use for them"].append(name)
        elif name not in numeric:
            left_out["text needs an order of its levels"].append(name)
        elif not table.frame[name].count():
            left_out["there are no values"].append(name)
        else:
            merged[name] = everything | merged.get(name, {})
    return [f"'*' leaves out {listing(names)}: {why}." for why, names in left_out.items()]


def _order_categoricals(layer: Layer, kinds: Mapping[str, Any]) -> None:
    """An ordered Categorical with a direction becomes levels from worst to best."""
    for name, settings in layer.items():
        kind: Any = kinds.get(name)
        ordered = (
            isinstance(kind, pd.CategoricalDtype) and kind.ordered and not settings.get("levels")
        )
        if ordered and "direction" in settings:
            levels = tuple(map(str, kind.categories))
            settings |= {
                "levels": levels[::-1] if settings["direction"] == "min" else levels,
                "direction": "max",
            }


def _no_criteria(table: Table, taken: set[str]) -> NoCriteria:
    numeric = [
        name for name in table.numeric_columns if name not in taken and table.frame[name].count()
    ]
    other = [
        name for name in table.frame if name not in taken and name not in table.numeric_columns
    ]
    message = (
        f"{table.source} has no criteria yet: say which columns to maximize, to minimize or to"
        " order."
    )
    for kind, names in (("Numeric", numeric), ("Text", other)):
        message += f" {kind} columns: {listing(names, most=60)}." if names else ""
    return NoCriteria(message, numeric)
