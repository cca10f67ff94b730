"""The one rule for a result that was ranked within groups: analyse each group on its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar

import pandas as pd

from workbench.messages.errors import PluginError, WorkbenchError
from workbench.messages.notes import Note, as_note
from workbench.study.study import Study
from workbench.views.blocks import View
from workbench.views.result import Result

P = ParamSpec("P")
T = TypeVar("T")


class Splits(Protocol):
    """A Comparison, or anything else that `by` splits into groups of its own kind."""

    @property
    def groups(self) -> Mapping[str, Self]: ...

    @property
    def settled(self) -> Study: ...


Whole = TypeVar("Whole", bound=Splits)


class ByGroup(Result, dict[str, Any]):
    """An analysis's result for each group. `refusals` has the reason for each group without one."""

    def __init__(self, results: Mapping[str, Any], refusals: Mapping[str, str]) -> None:
        dict.__init__(self, results)
        self.refusals = dict(refusals)
        self.notes = [
            as_note(note).within(f"In '{name}': ")
            for name, each in results.items()
            for note in getattr(each, "notes", ())
        ]
        for name, reason in refusals.items():
            self.notes.append(Note(f"In '{name}': {reason}", "groups", "warning"))

    def views(self) -> list[View]:
        return [view for name, each in self.items() for view in titled(name, each.views())]


def for_each_group(
    analysis: Callable[Concatenate[Whole, P], T],
) -> Callable[Concatenate[Whole, P], T]:
    """Under `by`, tables and numbers come stacked by group, and other results as a `ByGroup`."""

    @wraps(analysis)
    def grouped(result: Whole, /, *args: P.args, **kwargs: P.kwargs) -> Any:
        if not result.groups:
            return analysis(result, *args, **kwargs)
        found, errors = _each_group(result, lambda group: analysis(group, *args, **kwargs))
        if not isinstance(next(iter(found.values())), pd.DataFrame | pd.Series | float):
            return ByGroup(found, {name: error.text for name, error in errors.items()})
        if errors:  # a table has no place to say that a group is missing
            name, error = next(iter(errors.items()))
            raise error.within(f"In '{name}': ")
        if all(isinstance(each, float) for each in found.values()):
            return pd.Series(found).rename_axis(result.settled.objects.by)
        return pd.concat(found, names=[result.settled.objects.by])

    return grouped


def views_by_group(result: Whole, make: Callable[[Whole], Sequence[View]]) -> list[View]:
    """The views that `make` gives of the result or, under `by`, of each group."""
    if not result.groups:
        return list(make(result))
    found, errors = _each_group(result, make)
    views = [view for name, each in found.items() for view in titled(name, each)]
    for name, error in errors.items():
        views += titled(name, [View("Not analysed", error.text)])
    return views


def titled(group: str, views: Sequence[View]) -> list[View]:
    return [replace(view, title=f"{group}: {view.title}", group=group) for view in views]


def _each_group(
    result: Whole, analysis: Callable[[Whole], T]
) -> tuple[dict[str, T], dict[str, WorkbenchError]]:
    """A group that does not suit the analysis does not stop the others, unless none suits it."""
    found, errors = {}, {}
    for name, group in result.groups.items():
        try:
            found[name] = analysis(group)
        except PluginError:
            raise
        except WorkbenchError as error:
            errors[name] = error
    if not found:
        raise next(iter(errors.values()))
    return found, errors
