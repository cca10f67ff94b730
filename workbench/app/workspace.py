"""One visitor's table, study and results. It knows nothing of Streamlit."""

import sys
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from cachetools import LRUCache

from workbench.app.carrying import carried_to, readings_for
from workbench.core.comparison import Comparison
from workbench.messages.errors import NoCriteria, WorkbenchError
from workbench.pipeline.compare import compare
from workbench.pipeline.corrections import with_corrected_cells
from workbench.pipeline.fit.criteria import settle_criteria
from workbench.pipeline.sources import example_study, read_options, source_path, working_table
from workbench.study.criteria import Criterion
from workbench.study.file import load_study
from workbench.study.input import Input
from workbench.study.options import with_options
from workbench.study.study import Study
from workbench.tables.read import read
from workbench.tables.table import Table

T = TypeVar("T")
PASTED = "pasted-table.txt"


@dataclass(frozen=True, eq=False)
class Origin:
    """A table's file or bytes. Two origins are equal only if they are the same object."""

    name: str
    content: Path | bytes

    @classmethod
    def named(cls, file: str | None, settings: Input) -> "Origin":
        path = source_path(file, settings)
        return (
            cls("standard input", sys.stdin.buffer.read())
            if path == "-"
            else cls(Path(path).name, Path(path))
        )


def _ranking_cache() -> LRUCache[Any, Any]:
    """Room for 64 small rankings, or for as many large ones as hold about four million objects."""
    return LRUCache(64, getsizeof=lambda result: min(64, 1 + len(result[0].scores) // 65_000))


@dataclass(eq=False)
class Workspace:
    origin: Origin
    study: Study
    focus: Any = None  # the highlighted object's label
    group: str | None = None  # under `by`, the group that the pages show
    message: str = ""  # shown once, at the top of the next page
    waiting: Study | None = None  # an uploaded study whose table has not come yet
    own: tuple[Origin, Study] | None = None  # the visitor's table, while an example is open
    history: deque[tuple[Origin, Study]] = field(default_factory=lambda: deque(maxlen=10))
    _latest: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    _rankings: LRUCache[Any, Any] = field(default_factory=_ranking_cache)

    @classmethod
    def of_example(cls, name: str) -> "Workspace":
        study = example_study(name)
        workspace = cls(Origin.named(None, study.input), study)
        workspace.adopt({})
        return workspace

    def latest(self, slot: str, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, kept until `key` changes. Each slot holds one value."""
        if (value := self.kept(slot, key)) is None:
            value = make()
            self._latest[slot] = key, value
        return value  # type: ignore[no-any-return]

    def kept(self, slot: str, key: Hashable) -> Any:
        """The value that `latest` made for this key, or None."""
        held, value = self._latest.get(slot, (None, None))
        return value if held == key else None

    @property
    def key(self) -> Hashable:
        """Changes whenever the table or any setting does."""
        return self.origin, self.study.model_dump_json()

    @property
    def source(self) -> Table:
        """The table as read."""
        options, origin = read_options(self.study.input), self.origin
        return self.latest(
            "source",
            (origin, repr(options)),
            lambda: read(origin.content, source_name=origin.name, **options),
        )

    @property
    def table(self) -> Table:
        """The table with corrections and derived columns."""
        reading, objects = self.study.input, self.study.objects
        key = (
            self.origin,
            reading.model_dump_json(),
            bool(reading.derive) and (objects.exclude, objects.keep),
        )
        return self.latest("table", key, lambda: working_table(self.source, self.study))

    @property
    def whole(self) -> Comparison:
        """The comparison, with all its groups if it has any."""

        def run() -> Comparison:
            result = compare(self.source, study=self.study, cache=self._rankings)
            return replace(result, study=result.study.changed(input=self.study.input))

        return self.latest("result", self.key, run)

    @property
    def result(self) -> Comparison:
        """The comparison, or its chosen group."""
        groups = self.whole.groups
        return groups.get(self.group or "", next(iter(groups.values()))) if groups else self.whole

    def adopt(self, options: Mapping[str, Any]) -> None:
        """Write the options and the file's Factor row into the study, where the widgets can edit
        them.
        """
        self.study = with_options(self.study, options)
        with suppress(NoCriteria):  # the first page proposes some
            self.study = settle_criteria(
                self.table, with_corrected_cells(self.study, self.source), options
            )[0]

    def change(self, **changes: Any) -> None:
        self._move_to(self.origin, self.study.changed(**changes))

    def change_criterion(self, name: str, **changes: Any) -> None:
        """Change a criterion, or add it."""
        criteria = {each.name: each for each in self.study.criteria}
        present = criteria[name].model_dump() if name in criteria else {"name": name}
        criteria[name] = Criterion.parse(present | changes, f"Criterion '{name}'")
        self.set_criteria(list(criteria.values()))

    def set_criteria(self, criteria: list[Criterion], **changes: Any) -> None:
        names = {each.name for each in criteria}
        ignore = [
            name
            for name in dict.fromkeys([*self.study.ignore, *self.source.directions])
            if name not in names
        ]
        self.change(criteria=criteria, ignore=ignore, **changes)

    def change_reading(self, **changes: Any) -> None:
        """Read the file another way. The settings stay if they still fit."""
        varied = self.study.changed(input=changes)
        if self._source_of(self.origin, varied) is None:
            self._move_to(self.origin, varied)  # the page says why
        elif not self._carry(self.origin, varied):
            self._open(self.origin, Study(input=varied.input.changed(derive={}, corrections=())))

    def correct(self, cells: Mapping[tuple[str, str], str]) -> None:
        """Give new text to cells, by object and column."""
        corrections = [(label, column, value) for (label, column), value in cells.items()]
        corrected = with_options(self.study, {"corrections": corrections})
        self._move_to(self.origin, with_corrected_cells(corrected, self.source))

    def highlight(self, label: Any) -> None:
        """Under `by`, also show the object's group."""
        self.focus = label
        if label is not None and (by := self.study.objects.by):
            group = self.table.categories(by)[self.table.frame.index.get_loc(label)]
            self.group = group if isinstance(group, str) else self.group

    def show_group(self, group: str) -> None:
        """In a long table the highlight follows its object from year to year."""
        self.group, table, by = group, self.table, str(self.study.objects.by)
        names = table.names.drop(columns=by, errors="ignore")
        if self.focus is not None and len(names.columns):
            same = (names == names.loc[self.focus]).all(axis=1).to_numpy() & table.matches(
                by, [group]
            )
            self.focus = table.frame.index[same.argmax()] if same.sum() == 1 else self.focus

    def undo(self) -> None:
        if self.history:
            self._set(*self.history.pop())

    def open_example(self, name: str) -> None:
        self.waiting = None
        self._open_example(example_study(name))

    def open_own(self) -> None:
        if self.own is not None:
            self._open(*self.own)

    def open_table(self, name: str, content: bytes) -> None:
        """Open an upload with the study that waits for it, or else the present settings if they fit
        it.
        """
        origin, source = Origin(name, content), {"path": name, "example": None}
        waiting, self.waiting = self.waiting, None
        if waiting and self._carry(origin, waiting.changed(input=source)):
            return
        for before, study in filter(None, [self.own, (self.origin, self.study)]):
            if study.criteria and self._follow(before, study, origin):
                sheet = f", on sheet '{self.source.layout.sheet}'" * (
                    len(self.source.layout.sheets) > 1
                )
                self.message = f"The same settings apply to {name}{sheet}. {self.message}"
                return
        had_settings = self.study.criteria and self.study.input.example is None
        self._open(origin, Study().changed(input=source))
        if waiting:
            self.message = f"The study that you uploaded does not fit {name}, and is not used."
        elif had_settings and self._source_of(origin, self.study) is not None:
            self.message = (
                f"{name} has other columns or directions, so it starts afresh. Undo goes back."
            )

    def open_study(self, content: bytes) -> None:
        """Unless all of it fits the open table, the study also waits for the next upload."""
        study, self.waiting = load_study(content), None
        here = study.changed(
            input={"path": self.study.input.path, "example": self.study.input.example}
        )
        if study.input.example is not None:
            self._open_example(study)
        elif not self._carry(self.origin, here):
            self.waiting = study
            self.message = (
                f"This study does not fit {self.origin.name}. Upload its table next, and it will be"
                " applied."
            )
        elif self.message or not study.criteria:
            self.waiting = study
            self.message += " If the study is for another table, upload that next."

    def _open_example(self, study: Study) -> None:
        self._open(Origin.named(None, study.input), study)

    def _source_of(self, origin: Origin, study: Study) -> Table | None:
        try:
            return Workspace(origin, study, _latest=self._latest).source
        except WorkbenchError:
            return None

    def _follow(self, before: Origin, study: Study, origin: Origin) -> bool:
        """Carry the settings of the table `before`, unless a Factor or Weight row says something
        new.
        """
        old = self._source_of(before, study)  # first, while it is still the table that is kept
        study = study if before.name == origin.name else study.changed(title="", description="")
        for reading in readings_for(origin.name, study.input):
            varied = study.changed(input=reading)
            if (new := self._source_of(origin, varied)) is None:
                continue
            alike = old is not None and (old.directions, old.weights) == (
                new.directions,
                new.weights,
            )
            if (alike or not new.directions) and self._carry(origin, varied):
                return True
        return False

    def _carry(self, origin: Origin, study: Study) -> bool:
        """Open the table under as much of the study as fits it, if it is a study for such a
        table.
        """
        source = self._source_of(origin, study)
        if source is None or (carried := carried_to(source, study)) is None:
            return False
        self._open(origin, carried[0])
        self.message = " ".join(carried[1])
        return True

    def _open(self, origin: Origin, study: Study) -> None:
        self._move_to(origin, study)
        self.focus = self.group = None
        with suppress(WorkbenchError):  # the page shows it, with the way out
            self.adopt({})

    def _move_to(self, origin: Origin, study: Study) -> None:
        self.history.append((self.origin, self.study))
        self._set(origin, study)

    def _set(self, origin: Origin, study: Study) -> None:
        if study.input.example is None:
            self.own = None
        elif self.study.input.example is None:
            self.own = self.origin, self.study
        self.origin, self.study = origin, study
