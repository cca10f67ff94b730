"""These settings on that table: the one function that says what fits, and what is set aside.

Nothing is lost by it. The work keeps its whole study, so a setting returns as soon as it fits.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, Literal, TypeVar

from cachetools import LRUCache

from workbench.app.state.work import Origin, Work
from workbench.core.shaped import Shaped
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.fit.criteria import settle_criteria
from workbench.pipeline.shape.source import plain_names, with_joined
from workbench.pipeline.shape.stage import shape
from workbench.pipeline.sources import read_options
from workbench.study.input import Correction, Input
from workbench.study.mentions import mentions, without
from workbench.study.shape import Shape
from workbench.study.study import Study
from workbench.tables.read import read
from workbench.tables.table import Table

T = TypeVar("T")
AUTOMATIC = {name: getattr(Input(), name) for name in read_options(Input())}
_NO_PART_IN_SHAPING: Any = {
    **dict.fromkeys(["title", "methods", "consensus", "robustness", "model", "report"], True),
    "criteria": {"__all__": {"weight"}},
    "groups": {"__all__": {"weight"}},
}


@dataclass(frozen=True)
class Misfit:
    """Why some settings are set aside. A "clash" is with another setting, not with the table."""

    kind: Literal["join", "column", "cell", "object", "value", "clash"]
    name: str
    reason: str
    settings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Applied:
    """`study` is what fits. `error` says why `source` or `shaped` is missing."""

    study: Study
    misfits: tuple[Misfit, ...] = ()
    source: Table | None = None
    shaped: Shaped | None = None
    error: WorkbenchError | None = None

    def missing(self, kind: str) -> list[str]:
        return [each.name for each in self.misfits if each.kind == kind]


class Reader:
    """Reads and shapes tables, and remembers the last few: a moved weight repeats neither."""

    def __init__(self) -> None:
        self._read: LRUCache[Hashable, Any] = LRUCache(4)
        self._shaped: LRUCache[Hashable, Any] = LRUCache(6)

    def read(self, origin: Origin, settings: Input) -> Table:
        options = read_options(settings)

        def make() -> Table:
            table = read(origin.content, source_name=origin.name, **options)
            return replace(table, recipe={**table.recipe, **origin.as_input})

        return _remembered(self._read, (origin, repr(options)), make)

    def joined(self, source: Table, origin: Origin) -> Table:
        second = self.read(origin, Input())
        return _remembered(
            self._shaped, (source, origin), lambda: with_joined(source, second, origin.name)
        )

    def shape(self, source: Table, study: Study) -> Shaped:
        key = source, study.model_dump_json(exclude=_NO_PART_IN_SHAPING)
        return _remembered(self._shaped, key, lambda: shape(source, study))


def _remembered(cache: LRUCache[Hashable, Any], key: Hashable, make: Callable[[], T]) -> T:
    if key not in cache:
        try:
            cache[key] = make()
        except WorkbenchError as error:
            cache[key] = error
    found: T = cache[key]
    if isinstance(found, WorkbenchError):
        raise found.with_traceback(None)
    return found


def settings_on(work: Work, reader: Reader) -> Applied:
    """As much of the work's study as fits its tables, with the criteria that the file names."""
    fit = _Fitting(work, reader)
    source = shaped = None
    try:
        source = fit.read()
        fit.set_aside_what_is_missing(source)
        fit.set_aside_clashes()
        shaped = reader.shape(source, fit.study)
    except WorkbenchError as error:
        return Applied(fit.study, tuple(fit.misfits), source, None, error)
    study = fit.study.changed(input={"corrections": shaped.study.input.corrections})
    if {each.name for each in study.criteria} & set(study.shape.long[1:]):
        study = shaped.study  # the column of values stands for all the criteria that it holds
    with suppress(WorkbenchError):  # ranking raises it again, and the page shows the way out
        study = settle_criteria(shaped.table, study, {})[0]
    return Applied(study, tuple(fit.misfits), source, shaped)


class _Fitting:
    """Takes out of `study`, step by step, what the table has no place for."""

    def __init__(self, work: Work, reader: Reader) -> None:
        self.work, self.reader = work, reader
        self.misfits: list[Misfit] = []
        self.study = work.study.changed(input=work.main.as_input)

    def read(self) -> Table:
        source = self.reader.read(self.work.main, self.study.input)
        second, named = self.work.tables.get("join"), self.study.shape.join
        # Only a table that is held is joined: a study cannot make the dashboard open a file.
        self.study = self.study.changed(shape={"join": second.name if second else None})
        if second:
            return self.reader.joined(source, second)
        if named:
            name = PurePath(named).name
            reason = f"The table to join, {name}, has not been uploaded."
            self.misfits.append(Misfit("join", name, reason, ("shape.join",)))
        return source

    def set_aside_what_is_missing(self, source: Table) -> None:
        for name in self.study.shape.columns:
            if name not in _columns(source):
                self._set_aside("column", name)
        table = self._bare_table(source)
        if table is None:
            return  # shaping needs the other settings, or says itself why it fails
        self._set_aside_columns(source, table)
        self._set_aside_corrections(source)
        self._set_aside_objects(table)
        self._set_aside_values(source, table)

    def _bare(self) -> Study:
        """Only the settings that say what a row is."""
        objects = self.study.objects
        if not self.study.shape.reshapes:
            return Study(shape=Shape(join=self.study.shape.join, row_by_row=True))
        split = {"by": objects.by, "period": objects.period}
        return Study(shape=self.study.shape).changed(objects=split)

    def _bare_table(self, source: Table) -> Table | None:
        try:
            return self.reader.shape(source, self._bare()).table
        except WorkbenchError:
            return None

    def _set_aside(self, kind: Literal["column", "object"], name: str) -> None:
        card = self.study.scorecard
        self.study, losses = without(self.study, kind, name)
        if card and card.points and self.study.scorecard != card:
            self.study = self.study.changed(scorecard=None)  # less a column, it is another card
        reason = f"There is no {kind} '{name}'."
        settings = tuple(setting for each in losses for setting in each.settings)
        self.misfits.append(Misfit(kind, name, reason, settings))

    def _set_aside_columns(self, source: Table, table: Table) -> None:
        known = {*_columns(source), *_columns(table), *self.study.input.derive}
        if self.study.scorecard:
            known.update(self.study.scorecard.derive)
        # That an absent column is ignored is no loss.
        ignored = [name for name in self.study.ignore if name in known]
        self.study = self.study.changed(ignore=ignored)
        for name in mentions(self.study, "column"):
            if name not in known and not self._is_found_by_formulas(name, table, known):
                self._set_aside("column", name)

    def _is_found_by_formulas(self, name: str, table: Table, known: set[str]) -> bool:
        """A formula may spell a column loosely. Every other setting has its exact name."""
        no_formulas = self.study.changed(
            input={"derive": {}}, objects={"where": (), "row_weights": None}
        )
        with suppress(WorkbenchError):
            is_found = table.resolve(name, also=known) in known
            return is_found and name not in mentions(no_formulas, "column")
        return False

    def _set_aside_corrections(self, source: Table) -> None:
        bare = self._bare()

        def fitting(corrections: Sequence[Correction]) -> list[Correction]:
            """By halves, so that hundreds of corrections need few tries."""
            try:
                self.reader.shape(source, bare.changed(input={"corrections": corrections}))
            except WorkbenchError as error:
                if half := len(corrections) // 2:
                    return fitting(corrections[:half]) + fitting(corrections[half:])
                cell = f"{corrections[0].object}, {corrections[0].column}"
                self.misfits.append(Misfit("cell", cell, error.text, ("input.corrections",)))
                return []
            return list(corrections)

        if corrections := self.study.input.corrections:
            self.study = self.study.changed(input={"corrections": fitting(corrections)})

    def _set_aside_objects(self, table: Table) -> None:
        named = mentions(self.study.changed(input={"corrections": ()}), "object")
        if not named:
            return
        present = {*table.objects_among(named), *table.set_aside}
        if period := self.study.objects.period:  # a name then stands for its row in each period
            present.update(plain_names(table, without=[period]))
        for name in named:
            if name not in present:
                self._set_aside("object", name)

    def _set_aside_values(self, source: Table, table: Table) -> None:
        objects = self.study.objects

        def is_there(column: str, value: str, setting: str) -> bool:
            owners = [each for each in (source, table) if column in _columns(each)]
            if not owners or any(each.matches(column, [value]).any() for each in owners):
                return True  # a derived column has no owner yet, and the ranking checks it
            reason = f"No object has '{value}' in the column '{column}'."
            self.misfits.append(Misfit("value", f"{column}: {value}", reason, (setting,)))
            return False

        keep = {}
        for column, values in objects.keep.items():
            if found := [value for value in values if is_there(column, value, "objects.keep")]:
                keep[column] = found
        only, split = objects.only, objects.by or objects.period
        if only and split and not is_there(split, only, "objects.only"):
            only = None
        if objects.keep or objects.only:
            self.study = self.study.changed(objects={"keep": keep, "only": only})

    def set_aside_clashes(self) -> None:
        outcome, card = self.study.outcome, self.study.scorecard
        if outcome and any(each.name == outcome.column for each in self.study.criteria):
            self.study = without(self.study, "criterion", outcome.column, in_file=[outcome.column])[
                0
            ]
            reason = f"'{outcome.column}' is no criterion while it is the outcome."
            self.misfits.append(Misfit("clash", outcome.column, reason, ("outcome.column",)))
        if card and not card.points and not (outcome and outcome.good):
            self.study = self.study.changed(scorecard=None)
            reason = "The scorecard waits for an outcome with a good value."
            self.misfits.append(Misfit("clash", "scorecard", reason, ("outcome.good",)))


def _columns(table: Table) -> list[str]:
    return [*table.names, *table.frame]
