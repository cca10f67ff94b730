"""The criteria of a long table, which are values in a column and not headings."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.pipeline.shape.keys import key_of
from workbench.study.criteria import CriterionOptions
from workbench.study.mentions import without
from workbench.study.names import as_tuple
from workbench.study.study import Study
from workbench.tables.cells import folded
from workbench.tables.table import Table

# Of the options that name criteria, those that say which way is better.
_DEFINING = ("maximize", "minimize", "order", "targets")
_NOT_BY_COLUMN = ("criteria", "groups", "geometric", "labels")


def named_columns(study: Study, options: Mapping[str, Any]) -> set[str]:
    """The columns that the study or the options call criteria by name."""
    names = {each.name for each in study.criteria}
    return names | {
        name for option in (*_DEFINING, "marks") for name in _names_in(options.get(option))
    }


def with_long_criteria(
    study: Study, options: Mapping[str, Any], source: Table, columns: Sequence[str]
) -> tuple[Study, Mapping[str, Any]]:
    """What is said of the value column goes to each of `columns` that has no such setting itself.

    The study's criteria whose rows were all filtered out are dropped.
    """
    if not study.shape.long:
        return study, options
    criterion_column, value = study.shape.long
    if study.objects.keep or study.objects.where or study.shape.without_raters:
        gone = set(key_of(source, criterion_column).texts()) - set(columns)
        for name in [each.name for each in study.criteria if each.name in gone]:
            study = without(study, "column", name)[0]
    if value in columns:
        return study, options

    listed = {each.name: each for each in study.criteria}
    if (common := listed.pop(value, None)) is not None:
        others = [common.changed(name=name) for name in columns if name not in listed]
        study = study.changed(criteria=[*listed.values(), *others])
    defined = {name for option in _DEFINING for name in _names_in(options.get(option))}
    ignored = _names_in(options.get("ignore"))
    expanded = dict(options)
    for option in CriterionOptions.__annotations__.keys() - set(_NOT_BY_COLUMN):
        given = options.get(option)
        names = _names_in(given)
        typed = next((name for name in names if folded(name) == folded(value)), None)
        if typed is None or typed in columns:
            continue
        own = {*names, *ignored, *(defined if option in _DEFINING else ())}
        rest = [name for name in columns if name not in own]
        if isinstance(given, Mapping):
            settings = {str(name): setting for name, setting in given.items()}
            expanded[option] = dict.fromkeys(rest, settings.pop(typed)) | settings
        else:
            expanded[option] = [*(name for name in names if name != typed), *rest]
    return study, expanded


def _names_in(option: Any) -> list[str]:
    if option is None:
        return []
    return [str(name) for name in (option if isinstance(option, Mapping) else as_tuple(option))]
