"""What classes and scorecards are asked of: a table, its study and its rows, without criteria."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

from workbench.analyses.outcomes.outcome import with_outcome
from workbench.core.comparison import Comparison
from workbench.core.selection import Selection
from workbench.expressions import doubts
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import listing
from workbench.pipeline.compare import read_and_shape
from workbench.pipeline.select import select
from workbench.pipeline.sources import Data
from workbench.study.names import as_tuple
from workbench.study.options import Options, TableOptions
from workbench.study.study import Study
from workbench.tables.table import Table


class ClassOptions(TypedDict, total=False):
    """Keywords that replace or add to the outcome's settings of the same name."""

    cuts: Mapping[str, Sequence[float]]
    special: Mapping[str, Sequence[float]]
    ignore: str | Sequence[str]
    max_classes: int
    min_share: float
    pure_classes: bool


class ScopeOptions(TableOptions, ClassOptions, total=False):
    pass


@dataclass(frozen=True, eq=False)
class Scope:
    """Like a Comparison, it has `groups` under `by`, and so follows the same rule for them."""

    table: Table
    settled: Study
    selection: Selection
    notes: Sequence[str] = ()

    @cached_property
    def groups(self) -> dict[str, "Scope"]:
        if self.settled.objects.by is None:
            return {}
        return {
            name: Scope(self.table, self.settled.changed(objects={"only": name}), selection)
            for name, selection in self.selection.groups.items()
        }


def scope_of(
    data: Data | Comparison, study: Study | str | Path | None, options: Mapping[str, Any]
) -> Scope:
    """What a call names. `options` are ScopeOptions, and one that is None is not given."""
    given = {name: value for name, value in options.items() if value is not None}
    _refuse_other_options(given)
    if isinstance(data, Comparison):
        study = study or data.settled
        data = data.source
    for_table = {name: given[name] for name in given.keys() & TableOptions.__annotations__.keys()}
    _, shaped = read_and_shape(data, study, for_table)
    table, study = shaped.table, shaped.study
    selection = select(table, shaped.unapplied(study.objects))
    formula_notes = [note for text in study.expressions for note in doubts(text, table)]
    return Scope(table, study, selection, [*table.notes, *formula_notes, *selection.notes])


def _refuse_other_options(given: Mapping[str, Any]) -> None:
    others = [name for name in given if name not in ScopeOptions.__annotations__]
    if not others:
        return
    if others[0] in Options.__annotations__:
        raise StudyError(
            f"The option '{others[0]}' has no effect here. Classes and scorecards take"
            f" {listing([*ClassOptions.__annotations__], quote=False)}, and the options that"
            " choose rows."
        )
    raise StudyError(unknown("option", others[0], ScopeOptions.__annotations__))


def with_classing(
    scope: Scope, outcome: str | None, good: Any, options: Mapping[str, Any]
) -> Scope:
    """The scope with an outcome and those ClassOptions that are among `options`."""
    table = scope.table
    study = with_outcome(scope.settled, column=outcome and table.resolve(outcome), good=good)
    given = {name: options.get(name) for name in ClassOptions.__annotations__}
    assert study.outcome is not None
    for name in ("cuts", "special"):
        if not hasattr(given[name] or {}, "items"):
            raise StudyError(f"'{name}' takes a dict of columns, not {given[name]!r}.")
        added = {table.resolve(str(key)): each for key, each in (given[name] or {}).items()}
        given[name] = {**getattr(study.outcome, name), **added}
    ignored = real_names(table, given["ignore"])
    given["ignore"] = list(dict.fromkeys([*study.outcome.ignore, *ignored]))
    return Scope(table, with_outcome(study, **given), scope.selection, scope.notes)


def real_names(table: Table, typed: Any) -> list[str]:
    """The columns for no name, one or several, as a user typed them."""
    return [] if typed is None else [table.resolve(str(name)) for name in as_tuple(typed)]


def refuse_unused(table: Table, used: Sequence[str], options: Mapping[str, Any]) -> None:
    """Refuse cuts and codes for a column that is not `used`, and ignoring one that is."""
    if both := [name for name in real_names(table, options.get("ignore")) if name in used]:
        raise StudyError(
            f"{listing(both)} cannot be both chosen and ignored.", settings=["outcome.ignore"]
        )
    for setting, what in (("cuts", "cuts"), ("special", "special codes")):
        named = real_names(table, list(options.get(setting) or ()))
        if idle := [name for name in named if name not in used]:
            raise StudyError(
                f"The {what} of {listing(idle)} have no effect, as it is not among the columns"
                " that are used.",
                settings=[f"outcome.{setting}"],
            )
