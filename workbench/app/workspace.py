"""One visitor's table, study and results. It knows nothing of Streamlit."""

import sys
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from cachetools import LRUCache

from workbench.core.comparison import Comparison
from workbench.core.errors import NoCriteria, WorkbenchError
from workbench.core.sections.criteria import Criterion
from workbench.core.sections.data import Input
from workbench.core.sections.outcome import Scorecard
from workbench.core.study import Study
from workbench.core.study_file import load_study
from workbench.expressions import columns_in
from workbench.pipeline.compare import compare
from workbench.pipeline.criteria import columns_with_a_role, settle_criteria
from workbench.pipeline.options import with_options
from workbench.pipeline.sources import example_study, read_options, source_path, working_table
from workbench.tables.read import read
from workbench.tables.table import Table

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Origin:
    """A table's file or bytes. Two origins are equal only if they are the same object."""

    name: str
    content: Path | bytes

    @classmethod
    def named(cls, file: str | None, settings: Input) -> "Origin":
        path = source_path(file, settings)
        return cls("standard input", sys.stdin.buffer.read()) if path == "-" else cls(Path(path).name, Path(path))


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
            "source", (origin, repr(options)), lambda: read(origin.content, source_name=origin.name, **options)
        )

    @property
    def table(self) -> Table:
        """The table with corrections and derived columns."""
        reading, objects = self.study.input, self.study.objects
        key = self.origin, reading.model_dump_json(), bool(reading.derive) and (objects.exclude, objects.keep)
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
        """Write the options and the file's Factor row into the study, where the widgets can edit them."""
        self.study = with_options(self.study, options)
        with suppress(NoCriteria):  # the first page proposes some
            self.study = settle_criteria(self.table, self.study, options)[0]

    def change(self, **changes: Any) -> None:
        self._move_to(self.origin, self.study.changed(**changes))

    def change_criterion(self, name: str, **changes: Any) -> None:
        """Change a criterion, or add it."""
        criteria = {each.name: each for each in self.study.criteria}
        present = criteria[name].model_dump() if name in criteria else {"name": name}
        criteria[name] = Criterion.parse(present | changes, f"Criterion '{name}'")
        self.set_criteria(list(criteria.values()))

    def set_criteria(self, criteria: list[Criterion]) -> None:
        names = {each.name for each in criteria}
        ignore = [name for name in dict.fromkeys([*self.study.ignore, *self.source.directions]) if name not in names]
        self.change(criteria=criteria, ignore=ignore)

    def change_reading(self, **changes: Any) -> None:
        """Read the file another way. The settings stay if they still fit; corrections go, as rows may have moved."""
        reading = self.study.input.changed(**changes, corrections=())
        if self.study.input.corrections:
            self.message = "The corrections were dropped, because the table is now read another way."
        self._open(self.origin, [self.study.changed(input=reading)], Study(input=reading.changed(derive={})))

    def undo(self) -> None:
        if self.history:
            self.origin, self.study = self.history.pop()

    def open_example(self, name: str) -> None:
        study = example_study(name)
        self._open(Origin.named(None, study.input), [], study)

    def open_table(self, name: str, content: bytes, pasted: bool = False) -> None:
        """Open an upload with the study that waits for it, or else the present settings if they fit it."""
        origin, source = Origin(name, content), {"path": None if pasted else name, "example": None}
        blank = Study().changed(input=source)
        if self.waiting is not None:
            waiting, self.waiting = self.waiting.changed(input=source), None
            self._open(origin, [], waiting)
            return
        kept = blank.input.changed(derive=self.study.input.derive)
        carried = self.study.changed(title="", description="", input=kept, objects={"exclude": ()})
        if self._open(origin, [carried], blank, unless_factor=True):
            self.message = f"{name} has the same columns as the table before it, so the same settings apply."

    def open_study(self, content: bytes) -> None:
        study = load_study(content)
        if study.input.example is not None:
            self._open(Origin.named(None, study.input), [], study)
            return
        here = study.changed(input={"path": self.study.input.path, "example": self.study.input.example})
        self.waiting = None if self._fits(self.origin, here) else study
        if self.waiting is None:
            self._open(self.origin, [], here)
        else:
            self.message = f"This study does not fit {self.origin.name}. Upload its table next, and it will be applied."

    def _open(self, origin: Origin, candidates: list[Study], otherwise: Study, unless_factor: bool = False) -> bool:
        """Move to the first candidate that fits, and say whether there was one."""
        fitting = [each for each in candidates if self._fits(origin, each, unless_factor)]
        self._move_to(origin, [*fitting, otherwise][0])
        self.focus = self.group = None
        with suppress(WorkbenchError):  # the page shows it, with the way out
            self.adopt({})
        return bool(fitting)

    def _fits(self, origin: Origin, study: Study, unless_factor: bool = False) -> bool:
        trial = Workspace(origin, study, _latest=self._latest)
        try:
            table = trial.table
            for expression in study.expressions:
                columns_in(expression, table)
            card = study.scorecard or Scorecard()
            named = [
                *card.columns,
                *(line.column for line in card.points),
                *(study.outcome.cuts if study.outcome else ()),
            ]
            for column in (*named, *columns_with_a_role(study, table), *(each.name for each in study.criteria)):
                table.column(column)
            return bool(study.criteria) and not (unless_factor and trial.table.directions)
        except WorkbenchError:
            return False

    def _move_to(self, origin: Origin, study: Study) -> None:
        self.history.append((self.origin, self.study))
        self.origin, self.study = origin, study
