"""Which columns are criteria.

Column by column, options override the study, which overrides the file. A table of criteria takes
the place of the study's.
"""

from collections.abc import Collection, Mapping, Sized
from typing import Any

import pandas as pd

from workbench.expressions import columns_in
from workbench.messages.errors import NoCriteria, StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.fit.checks import check_floor, check_gap_settings, with_scheme_checked
from workbench.pipeline.fit.criteria_table import with_criteria_sheet, with_criteria_table
from workbench.pipeline.fit.keywords import Keywords, Layer, read_keywords
from workbench.pipeline.fit.wildcard import give_to_all, is_defined
from workbench.study.criteria import Criterion, starting_weight
from workbench.study.mentions import without
from workbench.study.study import Study
from workbench.tables.table import Table

_DEFINING_KEYWORDS = ("maximize", "minimize", "order", "targets", "marks")


def settle_criteria(
    table: Table, study: Study, options: Mapping[str, Any]
) -> tuple[Study, list[Note]]:
    """The study with every criterion named outright, and a note for each override."""
    notes: list[Note] = []
    if options.get("criteria") is not None:
        study, notes = with_criteria_table(study, table, options["criteria"])
    elif not study.criteria:
        given = [options.get(key, ()) for key in _DEFINING_KEYWORDS]
        stated = any(
            not isinstance(each, Sized) or len(each) for each in (table.directions, *given)
        )
        study, notes = with_criteria_sheet(study, table, search=not stated)
    keywords = read_keywords(table, study, options)
    study = with_scheme_checked(study, options, keywords)
    _check_names(table, study, keywords)
    ignore = _ignored(study, keywords)
    merged, merge_notes = _merged(table, study, keywords, ignore)
    judges = _judging_columns(study, keywords)
    notes += merge_notes + _notes_on_dropped(merged, keywords.dropped, judges - set(ignore))

    named = {each.name for each in study.criteria} | keywords.columns.keys()
    criteria = []
    for name in (*table.names, *table.frame):
        if name in ignore or name in judges:
            continue
        if is_defined(merged.get(name, {})):
            criteria.append(_criterion(name, merged[name]))
        elif name in named:
            raise StudyError(
                f"'{name}' has no direction. Say whether to maximize or minimize it, or order its"
                " levels.",
                settings=["criteria.direction", "criteria.levels"],
            )
    if not criteria:
        raise _no_criteria(table, {*ignore, *columns_with_a_role(study, table)})
    _check_roles(table, study, criteria)

    listed = {each.name for each in study.criteria}
    for name in listed.intersection([*keywords.dropped, *judges]):
        study = without(study, "criterion", name)[0]
    # A former criterion needs ignoring only if the file would bring it back. Else a scorecard may
    # still use it.
    ignore = [
        name
        for name in ignore
        if name not in listed or name not in keywords.dropped or name in table.directions
    ]
    study = study.changed(criteria=criteria, groups=list(keywords.groups.values()), ignore=ignore)
    check_gap_settings(table, study.objects)
    check_floor(study, options)
    unweighed = [each.name for each in criteria if "weight" not in merged[each.name]]
    study, weight_notes = _with_starting_weights(study, set(unweighed) - listed)
    return study, notes + weight_notes


def settled_so_far(
    table: Table, study: Study, options: Mapping[str, Any]
) -> tuple[Study, list[Note]]:
    """`settle_criteria` for a study that may have no criteria yet."""
    try:
        return settle_criteria(table, study, options)
    except NoCriteria:
        return study, []


def columns_with_a_role(study: Study, table: Table) -> set[str]:
    """Columns that the study uses for something other than ranking."""
    objects = study.objects
    roles = {objects.by, objects.period, objects.gap_group, *objects.keep, *study.references}
    roles |= {section.column for section in (study.outcome, study.experts) if section}
    roles |= {each.denominator for each in study.criteria}
    if objects.row_weights:
        roles |= set(columns_in(objects.row_weights, table))
    return {name for name in roles if name is not None}


def _check_names(table: Table, study: Study, keywords: Keywords) -> None:
    listed = {each.name for each in study.criteria}
    needed = [
        *(name for name in keywords.dropped if name not in listed),
        *keywords.columns,
        *(listed - {*keywords.dropped, *study.ignore}),
        *(name for name in study.weighting.named if name not in keywords.dropped),
    ]
    columns = {*table.names, *table.frame}
    for name in needed:
        if name not in columns:
            table.column(name)  # raises, with the nearest name


def _ignored(study: Study, keywords: Keywords) -> list[str]:
    """An option that defines a criterion takes it off the study's list of ignored columns."""
    if both := [name for name in keywords.dropped if name in keywords.columns]:
        raise StudyError(f"{listing(both)} cannot be both a criterion and ignored.")
    chosen = {name for name, settings in keywords.columns.items() if is_defined(settings)}
    ignore = [name for name in (*study.ignore, *keywords.dropped) if name not in chosen]
    if idle := [name for name in keywords.columns if name in ignore]:
        raise StudyError(
            f"The study ignores {listing(idle)}. To use it, give its direction or order as well.",
            settings=["criteria.direction", "criteria.levels"],
        )
    return list(dict.fromkeys(ignore))


def _merged(
    table: Table, study: Study, keywords: Keywords, ignore: Collection[str]
) -> tuple[Layer, list[Note]]:
    """Each column's settings from all three layers."""
    merged: Layer = {
        name: {"direction": "max" if sign > 0 else "min"} for name, sign in table.directions.items()
    }
    for name, weight in table.weights.items():
        merged.setdefault(name, {})["weight"] = weight
    from_study = {
        each.name: each.model_dump(exclude_unset=True, exclude_none=True) for each in study.criteria
    }
    kinds = table.frame.dtypes.to_dict()
    for layer in (merged, from_study, keywords.columns):
        _order_categoricals(layer, kinds)

    texts = _lay_over(merged, from_study, "The study overrides the file")
    added = [name for name in table.directions if name not in from_study and name not in ignore]
    if from_study and added:
        texts.append(f"The file's own directions add {listing(added)} to the study's criteria.")
    below = "study" if from_study else "file"
    texts += _lay_over(merged, keywords.columns, f"An option overrides the {below}")
    notes = [Note(text, "overrides") for text in texts]
    if keywords.for_all:
        busy = columns_with_a_role(study, table)
        busy |= {each.get("denominator", "") for each in (*merged.values(), keywords.for_all)}
        notes += give_to_all(merged, keywords.for_all, keywords.columns, table, ignore, busy)
    chosen = [name for name in merged if is_defined(merged[name]) and name not in ignore]
    unweighed = [name for name in chosen if "weight" not in merged[name] and name not in from_study]
    if table.weights and unweighed:
        text = f"The file gives no weight for {listing(unweighed)}, which counts as 1."
        notes.append(Note(text, "weights", "warning", ["criteria.weight"]))
    return merged, notes


def _lay_over(merged: Layer, layer: Layer, opening: str) -> list[str]:
    """Change `merged`, and say what is overridden."""
    texts = []
    for name, settings in layer.items():
        below = merged.setdefault(name, {})
        if settings.get("levels") and "direction" not in settings:
            settings = {"direction": "max", **settings}
        if "direction" in settings and "target" not in settings and "target" in below:
            target = below.pop("target")
            texts.append(f"{opening}: '{name}' has a direction, not the target {target:g}.")
        if "target" in settings and "direction" not in settings and below.pop("direction", None):
            texts.append(f"{opening}: '{name}' has a target, not a direction.")
        scales = ("goalposts", "marks", "ratio")
        if given := [key for key in scales if settings.get(key)]:
            for key in scales:
                if key not in settings and below.pop(key, None):
                    texts.append(f"{opening}: '{name}' is scaled by {given[0]}, not by {key}.")
        texts += [
            f"{opening}: the {key} of '{name}' is {_shown(value)}, not {_shown(below[key])}."
            for key, value in settings.items()
            if below.get(key, ()) not in ((), "", value) and key != "name"
        ]
        below.update(settings)
    return texts


def _shown(value: Any) -> str:
    if isinstance(value, tuple | list):
        return " < ".join(map(_shown, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def _order_categoricals(layer: Layer, kinds: Mapping[Any, Any]) -> None:
    """An ordered Categorical with a direction becomes levels from worst to best."""
    for name, settings in layer.items():
        kind = kinds.get(name)
        if not isinstance(kind, pd.CategoricalDtype) or not kind.ordered:
            continue
        if "direction" in settings and not settings.get("levels"):
            levels = tuple(map(str, kind.categories))
            settings["levels"] = levels[::-1] if settings["direction"] == "min" else levels
            settings["direction"] = "max"


def _judging_columns(study: Study, keywords: Keywords) -> set[str]:
    """Outside rankings and the experts' column, which a ranking is held against."""
    judges = set(study.references)
    if study.experts and study.experts.column:
        judges.add(study.experts.column)
    if both := [name for name in keywords.columns if name in judges]:
        raise StudyError(
            f"{listing(both)} cannot be both a criterion and a ranking to compare with, since it"
            " would then vote for itself. Choose one role.",
            settings=["references" if both[0] in study.references else "experts.column"],
        )
    return judges


def _notes_on_dropped(merged: Layer, dropped: list[str], judges: set[str]) -> list[Note]:
    notes = []
    if names := [name for name in dropped if is_defined(merged.get(name, {}))]:
        text = f"{listing(names)} would be among the criteria, but an option says to ignore it."
        notes.append(Note(text, "overrides"))
    if names := [name for name in merged if name in judges and is_defined(merged[name])]:
        text = f"{listing(names)} is a ranking to compare with, and so is no longer a criterion."
        notes.append(Note(text, "criteria", "warning"))
    return notes


def _criterion(name: str, settings: Mapping[str, Any]) -> Criterion:
    implied = {"weight": 1.0, "direction": "max"} if settings.get("marks") else {"weight": 1.0}
    return Criterion.parse({**implied, **settings, "name": name}, f"Criterion '{name}'")


def _check_roles(table: Table, study: Study, criteria: list[Criterion]) -> None:
    for each in criteria:
        if study.outcome and each.name == study.outcome.column:
            raise StudyError(
                f"The outcome '{each.name}' cannot also be a criterion. Ignore it as a criterion.",
                settings=["ignore"],
            )
        needs_zero = each.log or each.ratio or each.denominator
        if needs_zero and table.kind_of(each.name) == "date":
            raise StudyError(
                f"'{each.name}' holds dates, which have no true zero, and so no logarithm or ratio."
                " Derive a number of days, and use that.",
                settings=["input.derive"],
            )
        if each.denominator == each.name:
            raise StudyError(
                f"'{each.name}' cannot be divided by itself.", settings=["criteria.denominator"]
            )
        if each.denominator:
            table.column(each.denominator)  # raises, with the nearest name


def _with_starting_weights(study: Study, new: set[str]) -> tuple[Study, list[Note]]:
    """`new` criteria without a weight get one that is in scale with the groups beside them."""
    if not new or not study.groups or study.weighting.scheme != "manual":
        return study, []
    criteria, notes = [], []
    for each in study.criteria:
        if each.name in new and (weight := starting_weight(study, each.group)) != 1:
            each = each.changed(weight=weight)
            text = f"'{each.name}' has no weight, and gets {weight:g}: the mean of those beside it."
            notes.append(Note(text, "weights", "warning", ["criteria.weight"]))
        criteria.append(each)
    return study.changed(criteria=criteria), notes


def _no_criteria(table: Table, taken: set[str]) -> NoCriteria:
    free = [name for name in table.frame if name not in taken]
    all_numeric = set(table.numeric_columns)
    numeric = [name for name in free if name in all_numeric and table.frame[name].count()]
    texts = [name for name in free if name not in all_numeric and table.kind_of(name) == "text"]
    others = [name for name in free if name not in all_numeric and name not in texts]
    message = (
        f"{table.source} has no criteria yet: say which columns to maximize,"
        " to minimize or to order."
    )
    for kind, names in (("Numeric", numeric), ("Date, time or yes/no", others), ("Text", texts)):
        if names:
            message += f" {kind} columns: {listing(names, most=60)}."
    return NoCriteria(message, numeric)
