"""One tab's work: what its pages read, and every way to change it. It knows no Streamlit."""

from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import pandas as pd
from cachetools import LRUCache

from workbench.app.state import store
from workbench.app.state.applying import Applied, Reader, settings_on
from workbench.app.state.carrying import advice_to_join, carried, read_alike, read_anew
from workbench.app.state.keeping import KeptWork
from workbench.app.state.merging import what_was_dropped, with_what_is_set_aside
from workbench.app.state.ranking import Ranker
from workbench.app.state.work import Origin, Role, Work, example_work, study_in
from workbench.core.comparison import Comparison
from workbench.core.shaped import Shaped
from workbench.messages.errors import NothingToRank, StudyError, WorkbenchError
from workbench.pipeline.compare import read_and_shape
from workbench.pipeline.fit.criteria import settled_so_far
from workbench.pipeline.shape.recognition import NeedsShape
from workbench.study.criteria import Criterion
from workbench.study.input import Input
from workbench.study.mentions import renamed, without
from workbench.study.options import with_options
from workbench.study.study import Study
from workbench.tables.table import Table

T = TypeVar("T")


class UnrankedGroup(NothingToRank):
    """The chosen group cannot be ranked, though others can."""


class Mark(NamedTuple):
    """A moment to go back to, if a change is refused."""

    work: Work
    history: list[Work]
    focus: Any
    message: str


@dataclass(eq=False)
class Workspace(KeptWork):
    message: str = ""  # shown once, at the top of the next page
    _untried: Work | None = None
    _reader: Reader = field(default_factory=Reader)
    _ranker: Ranker = field(default_factory=Ranker)
    _applied: LRUCache[Work, Applied] = field(default_factory=lambda: LRUCache(4))
    _latest: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @classmethod
    def of_example(cls, name: str) -> Self:
        return cls(example_work(name))

    # What pages read

    @property
    def applied(self) -> Applied:
        return self._apply(self.work)

    @property
    def origin(self) -> Origin:
        return self.work.main

    @property
    def study(self) -> Study:
        """The settings that fit the table."""
        return self.applied.study

    @property
    def source(self) -> Table:
        """The table as read."""
        return self._unless_missing(self.applied.source)

    @property
    def shaped(self) -> Shaped:
        return self._unless_missing(self.applied.shaped)

    @property
    def table(self) -> Table:
        """One row an object, with corrections and derived columns."""
        return self.shaped.table

    @property
    def table_keys(self) -> tuple[str, ...]:
        """The checksums of the tables that are ranked."""
        return tuple(each.digest for role, each in self.work.tables.items() if role != "later")

    @property
    def key(self) -> Hashable:
        """Changes whenever a ranked table or any setting does."""
        return self.table_keys, self.study.model_dump_json()

    @property
    def whole(self) -> Comparison:
        """The comparison, with all its groups if it has any."""
        return self._ranker.whole(self.applied)

    @property
    def result(self) -> Comparison:
        """The comparison of the chosen group or period, or else of all objects."""
        if (group := self.group) is None:
            return self.whole
        if group not in self.whole.groups:
            raise UnrankedGroup(f"The group '{group}' cannot be ranked.", settings=["objects.by"])
        return self.whole.groups[group]

    @property
    def early(self) -> Comparison | None:
        """The quick methods' comparison, if the whole one is still a wait away."""
        return self._ranker.early(self.applied)

    @property
    def group(self) -> str | None:
        """Under `by`: the group that was chosen, or the highlighted object's, or the first."""
        objects = self.study.objects
        if not objects.by:
            return None
        if objects.only:
            return objects.only
        if (own := self._group_of(self.focus)) in self.whole.selection.groups:
            return own
        return next(iter(self.whole.groups))

    @property
    def labels(self) -> pd.Index:
        """The objects that can be highlighted."""
        return self.whole.objects if self.study.objects.period else self.table.frame.index

    def held(self, role: Role) -> Origin | None:
        return self.work.tables.get(role)

    @property
    def later(self) -> Table | None:
        """The table to score. It is read as the main one is, where that fits it."""
        if (origin := self.held("later")) is None:
            return None
        work = self.work.with_study(self.study)
        key = origin, self.origin, self.study.input
        return self.latest("later", key, lambda: read_alike(work, origin, self._reader))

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

    # Changing the settings

    def tell(self, *sentences: str) -> None:
        self.message = " ".join(filter(None, [self.message, *sentences]))

    def change(self, **changes: Any) -> None:
        self.change_to(self.study.changed(**changes))

    def change_to(self, study: Study) -> None:
        """Make the difference from `self.study` a step. What is set aside stays so, if it can."""
        if study == self.study:
            return
        before = self.applied
        work = self.work.with_study(self._with_what_is_set_aside(study))
        after = self._apply(work)
        is_reshaped = study.shape != before.study.shape
        if not is_reshaped:
            alone = after if work.study is study else self._apply(self.work.with_study(study))
            _refuse_new_trouble(before, alone)
        self._move_to(work)
        if not is_reshaped:
            self._untried = work
            self.tell(what_was_dropped(before, after))

    def change_criterion(self, name: str, **changes: Any) -> None:
        """Change a criterion, or add it."""
        criteria = {each.name: each for each in self.study.criteria}
        present = criteria[name].model_dump() if name in criteria else {"name": name}
        criteria[name] = Criterion.parse(present | changes, f"Criterion '{name}'")
        self.set_criteria(list(criteria.values()))

    def remove_criterion(self, name: str) -> None:
        self.set_criteria([each for each in self.study.criteria if each.name != name])

    def set_criteria(self, criteria: list[Criterion], **changes: Any) -> None:
        """A criterion that goes takes along the settings that mention it, and the user is told."""
        study, names, told = self.study, {each.name for each in criteria}, []
        for gone in (each.name for each in study.criteria if each.name not in names):
            study, losses = without(study, "criterion", gone)
            told += [each for each in losses if not each.settings[0].startswith("criteria")]
        ignore = [name for name in self.study.ignore if name not in names]
        study = study.changed(**{"criteria": criteria, "ignore": ignore, **changes})
        # A column to which the file itself gives a direction would come back, unless ignored.
        settled = self._apply(self.work.with_study(study)).study.criteria
        returning = [each.name for each in settled if each.name not in names]
        self.change_to(study.changed(ignore=[*study.ignore, *returning]))
        self.tell(*told)

    def remove_derived(self, name: str) -> None:
        study, losses = without(self.study, "column", name)
        self.change_to(study)
        self.tell(*losses)

    def change_reading(self, **changes: Any) -> None:
        """Read the file another way. Settings that then do not fit are only set aside."""
        work = self.work.with_study(self._whole_study().changed(input=changes))
        if self.applied.source is not None:
            _refuse_unreadable(self._apply(work), changes)
        work, told = read_anew(work, self.applied, self._reader)
        self._move_to(work)
        self.tell(*told)

    def correct(self, cells: Mapping[tuple[str, str], str]) -> None:
        """Give new text to cells, by object and column."""
        corrections = [(label, column, value) for (label, column), value in cells.items()]
        study = with_options(self.study, {"corrections": corrections})
        pinned = self._apply(self.work.with_study(study)).study.input.corrections
        if len(pinned) == len(study.input.corrections):  # each now says what its cell held
            study = study.changed(input={"corrections": pinned})
        self.change_to(study)

    def adopt(self, options: Mapping[str, Any]) -> None:
        """Write options of `compare` into the study, where the controls can change them."""
        joined = options.get("join")
        if joined is not None:
            self.work = self.work.with_table("join", Origin.of_file(Path(joined)))
        options = {name: value for name, value in options.items() if name != "join"}
        self._reader.read(self.origin, self.work.study.input)  # raises if it cannot be read so
        study = with_options(self.study, options)
        with suppress(NeedsShape):  # the first screen proposes one
            shaped = read_and_shape(self.source, self.study, options)[1]
            study = settled_so_far(shaped.table, shaped.study, shaped.options)[0]
        self.work = self.work.with_study(self._with_what_is_set_aside(study))

    def match(self, missing: str, column: str) -> None:
        """The column that the settings call `missing` is `column` in this table."""
        study = self._whole_study()
        # The file's own directions may have made the column a criterion under its new name.
        is_replaced = {missing, column} <= {each.name for each in study.criteria}
        if is_replaced:
            study = without(study, "criterion", column)[0]
        study = study.changed(ignore=[name for name in study.ignore if name != column])
        self._move_to(self.work.with_study(renamed(study, "column", missing, column)[0]))
        self.tell(f"The settings of '{missing}' now apply to '{column}'.")

    def drop_misfits(self) -> None:
        self._move_to(self.work.with_study(self.study))

    def start_afresh(self) -> None:
        self._move_to(Work({"main": self.origin}, Study(model=self.work.study.model)))

    def highlight(self, label: Any) -> None:
        """Under `by`, the pages then show the object's group."""
        self.focus, objects = label, self.study.objects
        if label is not None and objects.by and objects.only not in (None, self._group_of(label)):
            self.change(objects={"only": None})

    def show_only(self, name: str) -> None:
        """Choose a group or period. In a long table the highlight follows its object."""
        self.change(objects={"only": name})
        table, by = self.table, self.study.objects.by
        names = table.names.drop(columns=by or [], errors="ignore")
        if by and self.focus in names.index and len(names.columns):
            is_namesake = (names == names.loc[self.focus]).all(axis=1).to_numpy()
            found = names.index[is_namesake & table.matches(by, [name])]
            self.focus = found[0] if len(found) == 1 else self.focus

    # Changing the tables

    def open_example(self, name: str) -> None:
        self.begin(example_work(name))

    def resume(self, work_id: str) -> None:
        if (stored := store.load(work_id)) is None:
            raise WorkbenchError("That work is no longer kept on this computer.")
        self._take_up(work_id, stored)
        if stored.focus is not None:
            with suppress(WorkbenchError):  # row numbers are stored as text
                found = self.labels[self.labels.astype("str") == stored.focus]
                self.focus = next(iter(found), None)
        self._saved = self.work, self.focus

    def open_table(self, name: str, content: bytes) -> None:
        """Open an upload with the present settings. A file that is no table changes nothing."""
        if name in self.applied.missing("join"):
            self.hold("join", name, content)
            return
        work, told = carried(
            self.work.with_study(self._whole_study()), Origin(name, content), self._reader
        )
        _refuse_unreadable(self._apply(work))
        told += advice_to_join(self.applied, self._apply(work))
        if name != self.origin.name:
            self.fork()  # the work on the earlier table stays among the recent work
        self._move_to(work)
        self.focus = None
        self.tell(*told)

    def open_study(self, content: bytes) -> None:
        """The study replaces the settings. What does not fit this table waits for the next."""
        study = study_in(content)
        work = self.work
        if study.input.example not in (None, self.origin.example):
            work = example_work(str(study.input.example))
            self.fork()
        self._move_to(work.with_study(study))
        if self.applied.misfits or self.applied.error:
            self.tell("If this study is for another table, upload that next.")

    def hold(self, role: Role, name: str, content: bytes, sheet: str | None = None) -> None:
        """Keep a second table: one to join, or a later one to score."""
        origin = Origin(name, content, sheet=sheet)
        self._reader.read(origin, Input(sheet=sheet))
        self._move_to(self.work.with_table(role, origin))

    def release(self, role: Role) -> None:
        work = self.work.with_table(role, None)
        if role == "join":
            work = work.with_study(self._whole_study().changed(shape={"join": None}))
        self._move_to(work)

    # Going back

    def mark(self) -> Mark:
        return Mark(self.work, self.history, self.focus, self.message)

    def back_to(self, mark: Mark) -> None:
        self.work, self.history, self.focus, self.message = mark

    @property
    def is_untried(self) -> bool:
        """Whether the last step changed settings, and so is taken back if it stops the ranking."""
        return self._untried is self.work

    def failure(self, mark: Mark | None = None) -> WorkbenchError | None:
        """What stops the ranking: now, or as things were at `mark`."""
        return self._ranker.error(self._apply(mark.work if mark else self.work))

    def _apply(self, work: Work) -> Applied:
        if work not in self._applied:
            self._applied[work] = settings_on(work, self._reader)
        return self._applied[work]

    def _unless_missing(self, value: T | None) -> T:
        if value is None:
            assert self.applied.error is not None
            raise self.applied.error.with_traceback(None)
        return value

    def _move_to(self, work: Work) -> None:
        self._apply(work)
        self.step_to(work)

    def _whole_study(self) -> Study:
        """Every setting, with the criteria and groups that the file itself gives."""
        whole, fitting = self.work.study, self.study
        if not self.applied.misfits:
            return fitting
        criteria = {each.name: each for each in (*whole.criteria, *fitting.criteria)}
        groups = {each.name: each for each in (*fitting.groups, *whole.groups)}
        return whole.changed(criteria=list(criteria.values()), groups=list(groups.values()))

    def _with_what_is_set_aside(self, study: Study) -> Study:
        return with_what_is_set_aside(self.work, study, self._apply)

    def _group_of(self, label: Any) -> str | None:
        labels, by = self.table.frame.index, self.study.objects.by
        if by is None or label is None or label not in labels:
            return None
        group = self.latest("groups", (self.table, by), lambda: self.table.categories(by))
        name = group[labels.get_loc(label)]
        return name if isinstance(name, str) else None


def _refuse_new_trouble(before: Applied, after: Applied) -> None:
    if after.error and not before.error:
        raise after.error
    if new := [each for each in after.misfits if each.kind != "clash"]:
        raise StudyError(new[0].reason, settings=new[0].settings)


def _refuse_unreadable(applied: Applied, changed: Collection[str] = ()) -> None:
    """Unless another setting may yet make the file readable, such as an answer about a row."""
    if applied.source is None and applied.error:
        remedies = set(applied.error.settings)
        is_at_fault = bool(remedies & {f"input.{name}" for name in changed if name != "rows"})
        if is_at_fault or not any(each.startswith("input.") for each in remedies):
            raise applied.error
