"""Several sheets with one header, as one table."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from workbench.messages.errors import TableError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.tables.cells import Cells, folded
from workbench.tables.draft import Draft

T = TypeVar("T")
_SETTINGS = ["input.sheets_as", "input.sheet"]


def header_of(draft: Draft) -> frozenset[str]:
    """What must agree between sheets: the headings, in any order, case and spacing."""
    return frozenset(folded(name) for name in draft.columns if name not in draft.unheaded)


def sharing_a_header(drafts: Mapping[str, Draft], all_chosen: bool) -> list[str]:
    """The sheets with the commonest header. One that nearly has it is a slip, and is refused."""
    headers = {name: header_of(draft) for name, draft in drafts.items()}
    common = Counter(headers.values()).most_common(1)[0][0]
    sharing = [name for name in headers if headers[name] == common]
    for name, header in headers.items():
        lacking = [each for each in drafts[sharing[0]].columns if folded(each) in common - header]
        extra = [each for each in drafts[name].columns if folded(each) in header - common]
        nearly = len(common) > 2 and len(lacking) <= 1 and len(extra) <= 1
        if header != common and (all_chosen or nearly):
            difference = f"lacks {listing(lacking)}" if lacking else f"also has {listing(extra)}"
            raise TableError(
                f"Sheet '{name}' {difference}, unlike sheet '{sharing[0]}'. Make their headings the"
                " same, or choose the sheets to stack.",
                settings=_SETTINGS,
            )
    if len(sharing) < 2 and len(drafts) > 1:
        raise TableError(
            f"No two of the sheets {listing(drafts)} share a header, so they cannot be stacked.",
            settings=_SETTINGS,
        )
    return sharing


def stacked(drafts: Mapping[str, Draft], column: str) -> Draft:
    """One draft with the sheets' names in a first `column`."""
    first = next(iter(drafts.values()))
    if folded(column) in header_of(first):
        raise TableError(
            f"The sheets already have a column '{column}'. Choose another name for theirs.",
            settings=["input.sheets_as"],
        )
    heights = [draft.height for draft in drafts.values()]
    columns = {column: Cells.typed(np.repeat(list(drafts), heights).tolist())}
    for name in first.columns:
        columns[name] = Cells.stacked(_column(draft, name) for draft in drafts.values())
    notes = [Note(f"Stacked {count(len(drafts), 'sheet')}: {listing(drafts, 12)}.", "sheets")]
    if others := [name for name in first.layout.sheets if name not in drafts]:
        text = f"Did not stack {listing(others, 12)}."
        notes.append(Note(text, "sheets", "warning", ["input.sheet"]))
    for note, sheets in _sheets_by_note(drafts).items():
        notes.append(note if len(sheets) == len(drafts) else note.within(f"On {listing(sheets)}: "))
    return replace(
        first,
        columns=columns,
        settled_names=first.names,
        rows=np.concatenate([draft.rows for draft in drafts.values()]),
        layout=replace(first.layout, stacked=tuple(drafts)),
        notes=tuple(notes),
        directions=_agreed({name: each.directions for name, each in drafts.items()}, "directions"),
        weights=_agreed({name: each.weights for name, each in drafts.items()}, "weights"),
        set_aside=tuple(label for draft in drafts.values() for label in draft.set_aside),
        answered=frozenset(key for draft in drafts.values() for key in draft.answered),
    )


def _column(draft: Draft, name: str) -> Cells:
    found = (cells for own, cells in draft.columns.items() if folded(own) == folded(name))
    return draft.columns.get(name) or next(found, None) or Cells.typed([None] * draft.height)


def _sheets_by_note(drafts: Mapping[str, Draft]) -> dict[Note, list[str]]:
    sheets: dict[Note, list[str]] = {}
    for name, draft in drafts.items():
        for note in draft.notes:
            sheets.setdefault(note, []).append(name)
    return sheets


def _agreed(by_sheet: Mapping[str, Mapping[str, T]], what: str) -> Mapping[str, T]:
    given = {name: each for name, each in by_sheet.items() if each}
    first = next(iter(given), "")
    for name, each in given.items():
        if {folded(key): each[key] for key in each} != {
            folded(k): v for k, v in given[first].items()
        }:
            raise TableError(
                f"The sheets '{first}' and '{name}' give different {what}. Make them the same, or"
                " have those rows skipped.",
                settings=["input.rows"],
            )
    return given.get(first, {})
