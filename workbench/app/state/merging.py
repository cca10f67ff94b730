"""Making a change without losing the settings that are set aside.

Pages see and change the study that fits the table. What they changed is then made in the whole
study too.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from workbench.app.state.applying import Applied
from workbench.app.state.work import Work
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.study import Study

_ABSENT: Any = object()
_UNORDERED = ("corrections", "exclude", "where")  # lists to which an item can return anywhere


def with_what_is_set_aside(work: Work, changed: Study, apply: Callable[[Work], Applied]) -> Study:
    """The work's whole study, after the part that fits has become `changed`.

    What is set aside is given up where it would alter the meaning of the change, and when a table
    that fitted none of the criteria gets its own.
    """
    before = apply(work)
    if not before.misfits or (changed.criteria and not before.study.criteria):
        return changed
    with suppress(StudyError):
        whole = _with_change(work.study, before.study, changed)
        if (changed.shape, changed.outcome) != (before.study.shape, before.study.outcome):
            return whole  # these two decide what fits, so settings may now come back
        alone, together = (apply(work.with_study(each)).study for each in (changed, whole))
        if alone.changed(ignore=()) == together.changed(ignore=()):
            return whole
    return changed


def what_was_dropped(before: Applied, after: Applied) -> str:
    still = {(each.kind, each.name): set(each.settings) for each in after.misfits}
    names = [
        each.name
        for each in before.misfits
        if each.kind != "clash" and not still.get((each.kind, each.name), set()) >= {*each.settings}
    ]
    if not names:
        return ""
    return f"This drops settings that were set aside for {listing(names)}. Undo restores them."


def _with_change(whole: Study, before: Study, after: Study) -> Study:
    """`whole`, in which all that differs between `before` and `after` is as in `after`."""
    return Study.parse(_merged(whole.model_dump(), before.model_dump(), after.model_dump()))


def _merged(whole: Any, before: Any, after: Any, setting: str = "") -> Any:
    versions = whole, before, after
    if before == after:
        return after if whole is _ABSENT else whole
    if all(isinstance(each, dict) for each in versions):
        merged = {}
        for key in after | whole:
            in_whole, in_before, in_after = (each.get(key, _ABSENT) for each in versions)
            merged[key] = _merged(in_whole, in_before, in_after, key)
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    if setting in _UNORDERED and all(isinstance(each, tuple) for each in versions):
        return [*after, *(each for each in whole if each not in before and each not in after)]
    if before and all(map(_is_named_list, versions)):
        whole, before, after = ({item["name"]: item for item in each} for each in versions)
        return list(_merged(whole, before, after).values())
    return after


def _is_named_list(value: Any) -> bool:
    """Criteria and groups. Other lists may be orders, in which an absent item has no place."""
    return isinstance(value, tuple) and all(
        isinstance(item, dict) and "name" in item for item in value
    )
