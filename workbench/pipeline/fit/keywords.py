"""The keywords of `compare` that are about criteria, as settings by column."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from workbench.messages.errors import StudyError, unknown
from workbench.study.criteria import SETTING_OF_KEYWORD, Group
from workbench.study.names import as_tuple
from workbench.study.study import Study
from workbench.tables.table import Table

ALL = "*"
Settings = dict[str, Any]
Layer = dict[str, Settings]  # by column


@dataclass
class Keywords:
    """`for_all` is what was said of '*'. `groups` are the study's too, changed as asked."""

    columns: Layer
    for_all: Settings
    groups: Layer
    dropped: list[str]


def read_keywords(table: Table, study: Study, options: Mapping[str, Any]) -> Keywords:
    groups = {group.name: group.model_dump(exclude_unset=True) for group in study.groups}
    for name in map(str, options.get("groups", {})):
        groups.setdefault(name, {"name": name})
    columns: Layer = {}

    def is_group(name: str) -> bool:
        return name in groups and name not in table.frame and name not in table.names

    def found(typed: object) -> str:
        return ALL if typed == ALL else table.resolve(str(typed), also=groups)

    for typed, setting, value in _statements(options):
        name = found(typed)
        if is_group(name):
            _say_of_group(groups[name], setting, value)
            continue
        if setting == "denominator":
            value = found(value)
        settings = columns.setdefault(name, {})
        if setting in settings and settings[setting] != value:
            raise _contradiction(name, setting)
        settings[setting] = value
    for name in map(str, as_tuple(options.get("geometric", ()))):
        if name not in groups:
            raise StudyError(unknown("group", name, groups), settings=["groups"])
        groups[name]["aggregation"] = "geometric"
    for name, settings in columns.items():
        if "levels" in settings and name != ALL:
            settings.setdefault("direction", "max")
        if name in table.frame:
            settings |= with_amounts(settings, table, name)

    # An ignored column of the study may be absent, and must not then stand for another.
    known = {*study.ignore, *(each.name for each in study.criteria)}
    ignored = as_tuple(options.get("ignore", ()))
    dropped = [name if name in known else found(name) for name in ignored]
    for_all = {} if ALL in table.frame else columns.pop(ALL, {})
    return Keywords(columns, for_all, groups, dropped)


def with_amounts(settings: Settings, table: Table, column: str) -> Settings:
    """The settings with a target or bounds that are typed like the column's cells as numbers."""

    def number(value: Any) -> Any:
        typed = isinstance(value, str | date)
        return table.number_of(column, str(value)) if typed else value

    amounts = {}
    for key in settings.keys() & {"target", "goalposts", "marks"}:
        given = settings[key]
        amounts[key] = tuple(map(number, given)) if isinstance(given, tuple) else number(given)
    return settings | amounts


def _statements(options: Mapping[str, Any]) -> Iterator[tuple[object, str, Any]]:
    """Each thing that is said: of which name, which setting, and its value."""
    for keyword, direction in (("maximize", "max"), ("minimize", "min")):
        for name in as_tuple(options.get(keyword, ())):
            yield name, "direction", direction
    for name, levels in options.get("order", {}).items():
        yield name, "levels", as_tuple(levels)
    for keyword, setting in SETTING_OF_KEYWORD.items():
        given = options.get(keyword, ())
        values = given if isinstance(given, Mapping) else dict.fromkeys(as_tuple(given), True)
        for name, value in values.items():
            yield name, setting, _comparable(value)
    for group, members in options.get("groups", {}).items():
        for name in as_tuple(members):
            yield name, "group", str(group)


def _comparable(value: Any) -> Any:
    """Bounds may come as a list or an array."""
    values = as_tuple(value)
    return value if len(values) == 1 else values


def _say_of_group(group: Settings, setting: str, value: Any) -> None:
    setting = "parent" if setting == "group" else setting
    if setting not in Group.model_fields:
        raise StudyError(
            f"'{group['name']}' is a group, which takes no {setting}. Give that to its criteria.",
            settings=[f"criteria.{setting}"],
        )
    group[setting] = value


def _contradiction(name: str, setting: str) -> StudyError:
    texts = {
        "direction": f"'{name}' cannot be both maximized and minimized.",
        "group": f"'{name}' cannot be in two groups.",
    }
    return StudyError(texts.get(setting, f"'{name}' is given two values for its {setting}."))
