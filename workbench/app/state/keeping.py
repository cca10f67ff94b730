"""A piece of work with the steps that led to it, and its place on disk."""

from dataclasses import dataclass, field
from typing import Any

from workbench.app.state import store
from workbench.app.state.work import Work

MOST_STEPS = 50


@dataclass(eq=False)
class KeptWork:
    """`history` has the earlier steps, the oldest first. `focus` is the highlighted label."""

    work: Work
    history: list[Work] = field(default_factory=list)
    focus: Any = None
    id: str = field(default_factory=store.new_id)
    stamp: str | None = None  # of the last save, if there was one
    _saved: tuple[Work, Any] | None = None
    _forked_from: str | None = None

    def step_to(self, work: Work) -> None:
        self.history = [*self.history[1 - MOST_STEPS :], self.work]
        self.work = work

    def undo(self) -> None:
        if self.history:
            self.work, self.history = self.history[-1], self.history[:-1]

    @property
    def is_unsaved(self) -> bool:
        """A table that was only looked at is not worth a place among the recent work."""
        if self._saved is None:
            return bool(self.history) or self.focus is not None
        return self._saved != (self.work, self.focus)

    def fork(self) -> None:
        """Go on under a new id, and leave what is stored under the old one as it is."""
        if self.stamp is not None:
            self._forked_from = self.id
        self.id, self.stamp = store.new_id(), None

    def save(self) -> None:
        if store.stamp_of(self.id) != self.stamp:  # another tab has changed or forgotten it
            self.fork()
        focus = None if self.focus is None else str(self.focus)
        self.stamp = store.save(self.id, [*self.history, self.work], focus)
        self._saved = self.work, self.focus
        if self._forked_from:
            store.copy_results(self._forked_from, self.id)
            self._forked_from = None

    def begin(self, work: Work) -> None:
        """Turn to other work. What was saved stays among the recent work."""
        self.work, self.history, self.focus = work, [], None
        self.id, self.stamp, self._saved, self._forked_from = store.new_id(), None, None, None

    def _take_up(self, work_id: str, stored: store.Stored) -> None:
        self.begin(stored.steps[-1])
        self.history, self.id, self.stamp = stored.steps[:-1], work_id, stored.stamp
