"""Making a change without losing the settings that are set aside.

Pages see and change the study that fits the table. What they changed is then made in the whole
study too.
"""

from typing import Any

from workbench.study.study import Study

_ABSENT: Any = object()


def with_change(whole: Study, before: Study, after: Study) -> Study:
    """`whole`, in which all that differs between `before` and `after` is as in `after`."""
    dumps = (each.model_dump() for each in (whole, before, after))
    return Study.parse(_merged(*dumps))


def _merged(whole: Any, before: Any, after: Any) -> Any:
    versions = whole, before, after
    if before == after:
        return after if whole is _ABSENT else whole
    if all(isinstance(each, dict) for each in versions):
        merged = {
            key: _merged(*(each.get(key, _ABSENT) for each in versions)) for key in after | whole
        }
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    if before and all(map(_is_named_list, versions)):
        by_name = ({item["name"]: item for item in each} for each in versions)
        return list(_merged(*by_name).values())
    return after


def _is_named_list(value: Any) -> bool:
    """Criteria and groups. Other lists may be orders, in which an absent item has no place."""
    return isinstance(value, tuple) and all(
        isinstance(item, dict) and "name" in item for item in value
    )
