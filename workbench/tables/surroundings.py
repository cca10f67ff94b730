"""Directions and weights outside the table's body: above the header, in a block at the side or
below, or in the headings themselves.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from workbench.arrays import Floats
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.tables.cells import Cells, folded
from workbench.tables.draft import Draft, Nearby, RowQuestion, SheetLine
from workbench.tables.factors import (
    are_directions,
    are_shares,
    directions_note,
    signs_of,
    weights_note,
    with_directions,
    with_weights,
)
from workbench.tables.grid import CellGrid
from workbench.tables.lookup import without_unit
from workbench.tables.numerals import Convention, looks_numeric, read_numbers
from workbench.tables.options import Role
from workbench.tables.sheet_map import SheetMap
from workbench.tables.words import (
    FACTOR,
    direction_of,
    share_of_summary_words,
    speaks_of_directions,
    speaks_of_weights,
)

_HEAD_ROWS = 12
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]|\s*([↑↓▲▼])$")


def rows_at_header(grid: CellGrid, header_row: int | None) -> list[int]:
    """Rows of directions or numbers that touch the header, and would be taken for part of it."""
    rows = np.flatnonzero(grid.counts > 1)
    if header_row:
        rows = rows[rows >= header_row - 5]
    rows = rows[:_HEAD_ROWS]
    if len(rows) < 4 or header_row == 0:
        return []
    head = SheetMap(grid.take(rows))
    headings = [at for at in range(len(rows) - 2) if _is_plain_header(head, at)]
    if header_row:
        headings = np.flatnonzero(rows == header_row - 1).tolist()
    if not headings:
        return []
    header = headings[0]
    columns = np.flatnonzero(head.word[header] & (head.number[header + 1 :].sum(axis=0) >= 2))
    if not len(columns):
        return []
    above = range(max(0, header - 4), header)
    found = [at for at in above if _holds_directions(head, at, columns)]
    numbered = [at for at in above if _holds_numbers(head, at, columns)]
    if len(numbered) == header - len(found) > 3:  # rows of data, over a header that is repeated
        return []
    under = header + 1
    if under < len(rows) and _holds_directions(head, under, columns):
        is_factor_row = folded(head.first(under)).rstrip(":") in FACTOR  # which the body keeps
        if not is_factor_row and not head.number[under].any():
            found.append(under)
    return sorted(rows[list({*found, *numbered})].tolist())


def _is_plain_header(head: SheetMap, row: int) -> bool:
    """A row of different words, over columns that are mostly numbers."""
    words = head.words(row)
    if head.number[row].any() or len(set(words)) < len(words):
        return False
    numeric = head.number[row + 1 :].sum(axis=0) >= 2
    if not numeric.any() or 4 * head.word[row, numeric].sum() < 3 * numeric.sum():
        return False
    if not _holds_directions(head, row, np.flatnonzero(numeric)):
        return True
    return not head.is_heading(row + 1)  # criteria may be called 'cost' and 'benefit'


def _holds_directions(head: SheetMap, row: int, columns: np.ndarray) -> bool:
    cells = Cells.typed(head.text[row, columns])
    if not len(cells) or not are_directions(cells) or "0" in cells.spellings():
        return False
    # 'Cost' over some of the columns is an upper heading, and 'min' under all of them a unit.
    covered = np.flatnonzero(cells.filled)
    unbroken = len(covered) == np.ptp(covered) + 1 and 2 * len(covered) > len(cells)
    all_costs = (signs_of(cells)[covered] < 0).all()
    return bool(unbroken and (not all_costs or speaks_of_directions(head.first(row))))


def _holds_numbers(head: SheetMap, row: int, columns: np.ndarray) -> bool:
    """Not years, nor the columns' own numbers 1, 2, 3."""
    numbers = head.text[row, columns][head.number[row, columns]].tolist()
    counting = len(numbers) > 2 and (np.diff(_values(Cells.typed(numbers))) == 1).all()
    if counting and not speaks_of_weights(head.first(row)):
        return False
    spans = len(numbers) > 1 and 2 * len(numbers) > len(columns)
    return spans and not head.word[row, columns].any()


def lines_around(
    sheet: SheetMap,
    places: Mapping[str, int],
    headings: Mapping[str, str],
    at_header: Sequence[int],
) -> list[Nearby]:
    """The lines of a sheet, without the table's body, that have a cell for most of its columns.

    `places` gives the table's columns on the sheet, and `headings` each by its short spellings.
    """
    found = [
        Nearby(line, True) for row in at_header if (line := _line(sheet, row, places, "row {}"))
    ]
    for view, place in ((sheet, "row {}"), (sheet.turned(), "column {}")):
        for row, columns in _repeats_of_headings(view, headings):
            columns = _completed(view, row, columns, list(dict.fromkeys(places)))
            for at in _rows_attached(view, row, columns):
                if line := _line(view, at, columns, place, row):
                    found.append(Nearby(line, False))
    # Under the table's own columns, a row needs no headings.
    for row in np.flatnonzero(sheet.filled[:, list(places.values())].sum(axis=1) > 1)[:500]:
        if places and (line := _line(sheet, row, places, "row {}")) and _names_a_setting(line):
            found.append(Nearby(line, False))
    if places and not any(_names_a_setting(each.line) for each in found):
        found += [Nearby(line, False) for line in _weights_by_position(sheet, list(places))]
    return found


def _weights_by_position(sheet: SheetMap, columns: list[str]) -> Iterator[SheetLine]:
    """Numbers that are called weights, one for each column, under other headings or none."""
    for view, place in ((sheet, "row {}"), (sheet.turned(), "column {}")):
        for row in np.flatnonzero(view.number.sum(axis=1) >= len(columns))[:200]:
            start = int(view.number[row].argmax())
            near = view.text[max(0, row - 1) : row + 1, max(0, start - 1) : start + 1]
            label = next((each for each in near.ravel() if speaks_of_weights(each)), None)
            run = view.number[row, start : start + len(columns)]
            if label is None or run.sum() < len(columns):
                continue
            line = _line(view, row, {name: start + at for at, name in enumerate(columns)}, place)
            if line is None:
                continue
            # Marks down a column, or in even steps, are more likely a legend.
            values = _values(line.cells)
            fills_a_row = view is sheet and view.number[row].sum() == len(columns)
            if are_shares(values) or (fills_a_row and len(set(np.diff(values))) > 1):
                yield replace(line, label=label)


def short_spellings(lines: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The columns by the spellings under which another block may repeat their headings."""
    spellings = {}
    for name, parts in lines.items():
        for part in (*parts, name):
            spellings[folded(without_unit(part))] = spellings[folded(part)] = name
        if code := re.search(r"\(([A-Z]\d+)\)", name):  # as in 'Price (C1)'
            spellings[folded(code[1])] = name
    return {spelling: name for spelling, name in spellings.items() if spelling}


def _repeats_of_headings(
    sheet: SheetMap, headings: Mapping[str, str]
) -> Iterator[tuple[int, dict[str, int]]]:
    for row in np.flatnonzero(sheet.word.sum(axis=1) > 1)[:500]:
        columns: dict[str, int] = {}
        for at in np.flatnonzero(sheet.word[row]).tolist():
            name = headings.get(folded(sheet.text[row, at]))
            if (
                name and columns and (name in columns or at > max(columns.values()) + 2)
            ):  # next block
                if len(columns) > 1:
                    yield row, columns
                columns = {}
            if name:
                columns[name] = at
        if len(columns) > 1:
            yield row, columns


def _completed(
    sheet: SheetMap, row: int, columns: dict[str, int], order: list[str]
) -> dict[str, int]:
    """If the headings that agree are in the table's order, so are those spelt otherwise."""
    starts = {at - order.index(name) for name, at in columns.items() if name in order}
    start = starts.pop() if len(starts) == 1 else -1
    if start < 0 or sheet.word[row, start : start + len(order)].sum() < len(order):
        return columns
    completed = {name: start + at for at, name in enumerate(order)}
    under = sheet.text[row + 1 : row + 4, start]
    holds_settings = sheet.number[row + 1 : row + 4, start].any() or any(map(direction_of, under))
    if order[0] not in columns and not holds_settings:  # the block's own labels stand there
        del completed[order[0]]
    return completed


def _rows_attached(sheet: SheetMap, row: int, columns: Mapping[str, int]) -> list[int]:
    """The rows that touch a row of headings, above it and below."""
    used = sheet.filled[:, list(columns.values())].sum(axis=1) > 1
    attached = []
    for steps in (range(row - 1, max(-1, row - 4), -1), range(row + 1, min(len(used), row + 200))):
        for at in steps:
            if used[at]:
                attached.append(at)
            elif at != row + 1:  # one blank row may follow the headings
                break
    return attached


def _line(
    sheet: SheetMap, row: int, columns: Mapping[str, int], place: str, headings: int | None = None
) -> SheetLine | None:
    if not columns or row >= len(sheet.text):
        return None
    at = list(columns.values())
    cells = Cells(Cells.typed(sheet.text[row, at]).text, sheet.stored[row, at])
    left = slice(max(0, min(at) - 2), min(at))
    label = next(reversed(sheet.text[row, left][sheet.word[row, left]].tolist()), "")
    if not label and headings is not None and headings and row == headings + 1:
        label = sheet.text[headings - 1, max(0, min(at) - 1)]  # the block's title
    number = xl_col_to_name(row) if place.startswith("column") else row + 1
    return (
        SheetLine(label, place.format(number), list(columns), cells) if cells.filled.any() else None
    )


def _names_a_setting(line: SheetLine) -> bool:
    return speaks_of_weights(line.label) or speaks_of_directions(line.label)


def take_settings_around(draft: Draft) -> Draft:
    """Directions and weights from the lines around the table, unless its own rows gave them."""
    lines = []
    for each in draft.around:
        key = next((key for key in draft.options.rows if each.line.answers_to(key)), None)
        if key is None:
            lines.append(each)
            continue
        draft = replace(draft, answered=draft.answered | {key})
        draft = replace(draft, set_aside=(*draft.set_aside, each.line.label or key))
        if draft.options.rows[key] == "weights":
            draft = with_weights(draft, each.line)
        elif draft.options.rows[key] == "directions":
            draft = with_directions(draft, each.line)
    if not lines:
        return draft
    # A line that is called as an object or a criterion is a row of some matrix.
    taken = {folded(each) for each in (*draft.labels.sample().spellings(), *draft.columns)}
    lines = [each for each in lines if each.at_header or folded(each.line.label) not in taken]
    signed = [each.line for each in lines if _gives_directions(each)]
    if signed and not draft.directions:
        draft = with_directions(draft, _the_one(signed, signs_of, "directions"))
    numbers = [each for each in lines if each.line not in signed and _may_be_weights(each.line)]
    named = [each.line for each in numbers if speaks_of_weights(each.line.label)]
    shares = [each.line for each in numbers if are_shares(_values(each.line.cells))]
    likeliest = [line for line in named if line in shares] or named or shares
    at_header = [each.line for each in numbers if each.at_header]
    if draft.weights:
        return draft
    if likeliest:
        nearest = [line for line in likeliest if line in at_header] or likeliest
        return with_weights(draft, _the_one(nearest, _as_shares, "weights"))
    for each in numbers:
        if not each.at_header and share_of_summary_words(each.line.label):  # another table's sums
            continue
        if each.at_header or sum(other.line.columns == each.line.columns for other in numbers) == 1:
            raise RowQuestion(each.line, "has a number for each column", ["weights", "skip"])
    return draft


def _gives_directions(nearby: Nearby) -> bool:
    cells = nearby.line.cells
    if not are_directions(cells) or speaks_of_weights(nearby.line.label):
        return False
    if not looks_numeric(cells).any():
        return [folded(each) for each in cells.spellings()] != [*map(folded, nearby.line.columns)]
    values = _values(cells)
    return -1 in values or (speaks_of_directions(nearby.line.label) and 0 not in values)


def _may_be_weights(line: SheetLine) -> bool:
    values = _values(line.cells)
    return bool((~np.isnan(values) == line.cells.filled).all() and not (values < 0).any())


def _the_one(
    lines: Sequence[SheetLine], meaning: Callable[[Cells], Floats], role: Role
) -> SheetLine:
    """The first of some lines, if they all say the same."""
    first = dict(zip(lines[0].columns, meaning(lines[0].cells), strict=True))
    for line in lines[1:]:
        pairs = zip(line.columns, meaning(line.cells), strict=True)
        if any(abs(value - first.get(name, value)) > 0.006 for name, value in pairs):
            why = f"gives other {role} than {lines[0]}"
            key = line.place if line.label == lines[0].label else ""
            raise RowQuestion(line, why, [role, "skip"], key)
    return lines[0]


def _values(cells: Cells) -> Floats:
    return read_numbers(cells, Convention()).values


def _as_shares(cells: Cells) -> Floats:
    return np.asarray(_values(cells) / max(np.nansum(_values(cells)), 1e-300))


def take_settings_in_headings(draft: Draft) -> Draft:
    """As in 'Price (min)' and 'Quality (max, 30%)'."""
    signs: dict[str, int] = {}
    shares: dict[str, float] = {}
    for name in (name for name in draft.columns if name not in draft.names):
        brackets = " ; ".join("".join(each) for each in _IN_BRACKETS.findall(name))
        for part in (each.strip() for each in re.split(r";|, ", brackets)):
            if part in ("-", "−", "–"):
                signs[name] = -1
            elif direction_of(part) and not re.fullmatch("[A-Za-z]", part):  # (C) is a unit
                signs[name] = direction_of(part)
            elif share := re.fullmatch(r"(?:w\w* ?[=:]? ?)?(\d+(?:[.,]\d+)?) ?%?", part):
                shares[name] = float(share[1].replace(",", "."))
    signs = signs or _signs_in_heading_lines(draft)
    if signs and not draft.directions:
        draft = _with_headed_directions(draft, signs)
    if not draft.weights and are_shares(np.array([*shares.values()])):
        draft = replace(draft, weights=shares).noting(weights_note(shares, "the headings"))
    return draft


def _signs_in_heading_lines(draft: Draft) -> dict[str, int]:
    """Criteria under or over 'Cost' and 'Benefit', but not each month's 'Min' and 'Max'."""
    lines = {name: draft.heading_lines.get(name, ("",)) for name in draft.numeric}
    for at, other in ((0, -1), (-1, 0)):
        signs = {name: direction_of(parts[at]) for name, parts in lines.items()}
        are_distinct = len({parts[other] for parts in lines.values()}) == len(lines)
        if set(signs.values()) == {1, -1} and are_distinct:
            return signs
    return {}


def _with_headed_directions(draft: Draft, signs: dict[str, int]) -> Draft:
    """'Time (min)' may be in minutes, and 'Speed (max)' a top speed, unless the others follow."""
    stems = {_IN_BRACKETS.sub("", name).strip() for name in signs}
    are_units = all(re.search(r"(?i)[(\[](min\.?|[-−–])[)\]]", name) for name in signs)
    both_ways = len(set(signs.values())) == 2
    most_columns = len(signs) > 1 and 2 * len(signs) > len(draft.numeric)
    if len(stems) == len(signs) and not are_units and (both_ways or most_columns):
        return replace(draft, directions=signs).noting(directions_note(signs, "the headings"))
    if not most_columns or len(stems) < len(signs):
        return draft
    text = f"Took no directions from the headings {listing(signs)}, which may give units."
    return draft.noting(Note(text, "settings", settings=["criteria.direction"]))
