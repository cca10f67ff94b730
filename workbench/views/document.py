"""A document: views that are read in order, such as a report or one object's sheet."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.views.blocks import View

MOST_ROWS = 200  # of a table in a document. A workbook has them all


@dataclass(frozen=True, eq=False)
class Document:
    """The `annex` starts on a new page. `stamp` says when, by what and from what it was made."""

    title: str
    front: Sequence[View]
    annex: Sequence[View] = ()
    description: str = ""
    stamp: str = ""
    focus: object = None

    def heading_of(self, view: View) -> str:
        """A view's title, unless that would only repeat the document's."""
        return "" if view.title == self.title else view.title
