"""Notes: what was assumed, left out or repaired, as text that also says what it is about."""

from collections.abc import Iterable
from typing import Any, Literal, Self

Level = Literal["info", "warning"]


class Note(str):
    """A sentence for the user. It is a string, with three facts that programs can go by.

    topic     a short fixed word for what it is about, such as "gaps"
    level     "warning" if the result may be other than the user thinks, else "info"
    settings  the study's settings that change it, as paths such as "input.header_row"

    The text names no flag, keyword or page: each front words `settings` in its own terms.
    """

    topic: str
    level: Level
    settings: tuple[str, ...]

    def __new__(
        cls, text: str, topic: str = "", level: Level = "info", settings: Iterable[str] = ()
    ) -> Self:
        note = super().__new__(cls, text)
        note.topic, note.level, note.settings = topic, level, tuple(settings)
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.topic, self.level, self.settings)

    def within(self, opening: str) -> "Note":
        """The same note after some opening words, such as a group's name."""
        return Note(f"{opening}{self}", self.topic, self.level, self.settings)


def as_note(text: str) -> Note:
    """Plugins may give plain strings."""
    return text if isinstance(text, Note) else Note(text)
