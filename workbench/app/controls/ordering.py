"""Putting things in order, by dragging or by numbering: levels, objects and criteria."""

from collections.abc import Callable, Sequence

from workbench.app.controls.sheet import Column, Edit, Row, sheet
from workbench.app.widgets import button
from workbench.messages.errors import StudyError


def ordering(
    label: str,
    order: Sequence[str],
    store: Callable[[list[str]], object],
    key: str,
    *,
    ends: tuple[str, str] = ("best", "worst"),
    called: Callable[[str], str] = str,
    removable: bool = False,
) -> None:
    """Show `order` from the top down, and call `store(new order)` at each change."""
    present = list(order)

    def apply(edit: Edit) -> None:
        if edit.row not in present:
            return  # a second click on Remove
        if edit.column == "remove":
            present.remove(edit.row)
        else:
            present[:] = moved(present, edit.row, edit.value)
        store(list(present))

    columns = [
        Column("place", "Place", "input", "Type a number, or drag the row.", "54px"),
        Column("name", label, "name"),
        Column("end", "", "number"),
    ]
    if removable:
        columns.append(Column("remove", "", "button", "Remove", "60px"))
    end_words = {1: ends[0], len(present): ends[1]} if len(present) > 1 else {}
    rows = []
    for place, item in enumerate(present, 1):
        cells = {"place": str(place), "name": called(item), "end": end_words.get(place)}
        rows.append(Row(item, called(item), cells | {"remove": "Remove"}))
    sheet(label, columns, rows, apply, key, height="400px", row_action="drag")
    if len(present) > 1:
        button(
            "Reverse",
            lambda: store(present[::-1]),
            f"reverse {key}",
            type="tertiary",
            icon=":material/swap_vert:",
        )


def moved(order: Sequence[str], item: str, typed_place: str) -> list[str]:
    """The order with `item` at that place, from 1. The others keep their order."""
    typed = typed_place.strip().removesuffix(".")
    if not (typed.isdecimal() and 1 <= int(typed[:9]) <= len(order)):
        raise StudyError(f"A place is a whole number from 1 to {len(order)}, not '{typed_place}'.")
    others = [each for each in order if each != item]
    others.insert(int(typed) - 1, item)
    return others
