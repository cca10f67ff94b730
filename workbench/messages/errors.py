"""Errors that a user can mend. Each names the cause, the value found and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Self

from workbench.messages.keywords import keyword_of
from workbench.messages.wording import listing


class WorkbenchError(Exception):
    """The root of every error that a user can mend.

    `text` names the cause and the remedy, but no flag, keyword or page. `settings` are the study's
    settings that mend it, as paths such as "outcome.good", which each front words in its own
    terms. `str(error)` is Python's wording, so quote `error.text` inside another message.
    """

    def __init__(self, text: str, *, settings: Iterable[str] = ()) -> None:
        super().__init__(text)
        self.text = text
        self.settings = tuple(settings)

    def __str__(self) -> str:
        keywords = dict.fromkeys(map(keyword_of, self.settings))
        return f"{self.text} (See {', '.join(keywords)})" if keywords else self.text

    def within(self, opening: str) -> Self:
        """The same error after some opening words, such as a file's name."""
        self.text = opening + self.text
        self.args = (self.text,)
        return self


class TableError(WorkbenchError):
    """A file or a cell cannot be read as asked."""


class StudyError(WorkbenchError):
    """A setting is unknown, out of range or does not fit the table."""


class NoCriteria(StudyError):
    """No column has a direction or an order yet. `columns` are the numeric ones to choose from."""

    def __init__(self, message: str, columns: Iterable[str] = ()) -> None:
        super().__init__(message, settings=["criteria.direction", "criteria.levels"])
        self.columns = list(columns)


class NothingToRank(StudyError):
    """Fewer than two objects, or no criterion that tells them apart."""


class PluginError(WorkbenchError):
    """A plugin cannot be loaded, or breaks the laws that every method is held to."""


class NotApplicable(WorkbenchError):
    """Raised by a method that does not apply to the data. It is skipped, and the others run."""


def unknown(kind: str, name: object, known: Iterable[object]) -> str:
    """Say that there is no such column, method or other `kind` of thing; suggest the nearest."""
    names = [str(each) for each in known]
    folded = {each.casefold(): each for each in names[:20_000]}
    if nearest := get_close_matches(str(name).casefold(), folded, n=1):
        return f"There is no {kind} '{name}'. Did you mean '{folded[nearest[0]]}'?"
    if not names:
        return f"There is no {kind} '{name}'."
    return f"There is no {kind} '{name}'. Choose from {listing(names, most=20)}."
