"""References to the literature."""

from typing import Any, Literal, Self

Kind = Literal["article", "book", "incollection", "misc"]


class Reference(str):
    """A citation as text, which also holds its parts, for a bibliography.

    `authors` are written "Surname, Initials"; a name without a comma is an organisation's. `source`
    is the journal, the publisher of a book, or the book that holds a chapter. `kind` is BibTeX's.

    >>> Reference(["Roy, B."], 1991, "The outranking approach", "Theory and Decision", "31")
    'Roy (1991), The outranking approach, Theory and Decision 31.'
    """

    authors: tuple[str, ...]
    year: int | None
    title: str  # type: ignore[assignment]  # BibTeX's word, in place of the method of str
    source: str
    volume: str
    pages: str
    doi: str
    kind: Kind

    def __new__(
        cls,
        authors: list[str] | tuple[str, ...],
        year: int | None,
        title: str,
        source: str = "",
        volume: str = "",
        pages: str = "",
        doi: str = "",
        kind: Kind = "article",
    ) -> Self:
        parts = [_cited(authors, year), title, f"{source} {volume}".strip(), pages]
        text = ", ".join(filter(None, parts)) + "."
        reference = super().__new__(cls, f"{text} doi:{doi}" if doi else text)
        reference.authors, reference.year, reference.title = tuple(authors), year, title
        reference.source, reference.volume, reference.pages = source, volume, pages
        reference.doi, reference.kind = doi, kind
        return reference

    def __reduce__(self) -> tuple[Any, ...]:
        place = self.source, self.volume, self.pages
        return type(self), (self.authors, self.year, self.title, *place, self.doi, self.kind)

    @property
    def cited(self) -> str:
        """As it is cited in prose: 'Hwang and Yoon (1981)'."""
        return _cited(self.authors, self.year)


def _cited(authors: list[str] | tuple[str, ...], year: int | None) -> str:
    *others, last = [author.partition(",")[0] for author in authors]
    names = f"{', '.join(others)} and {last}" if others else last
    return f"{names} ({year})" if year else names
