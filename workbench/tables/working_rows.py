"""Rows that were computed from the objects: sums, means, best and worst values.

Each way to divide the last rows into objects and working rows gets odds, from how the rows look
and from how unlikely their numbers are for objects. Long odds settle it, and middling ones ask.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.arrays import Floats
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.tables.cells import UNCALCULATED
from workbench.tables.draft import Draft
from workbench.tables.factors import are_shares
from workbench.tables.options import Role
from workbench.tables.row_marks import RowMarks, marks_of
from workbench.tables.statistics import BEST_OR_WORST, UNEXPLAINED, Match, Statistics

SURE, ASK, MENTION = 200, 1.5, 0.15  # odds that a row is no object
_FIRST, _NEXT, _ON_TOP = 0.02, 0.5, 0.002  # odds before looking: for a last row, under one, row 1
_DEEPEST = 14
_MOST_COLUMNS = 40
_LARGE = 20_000  # cells, beyond which only rows that look different are worked out
_FIRST_NAMES = ("Max", "Min")
_EXTREMES = ("the largest values", "the smallest values", BEST_OR_WORST)
_BY_NAME: dict[str, Callable[[Floats], Any]] = {
    r"(grand )?totals?|sum|summe|gesamt|insgesamt|average|avg|mean|mittelwert": lambda x: [
        x.sum(),
        x.mean(),
    ],
    r"median": np.median,
    r"min(imum)?": np.min,
    r"max(imum)?": np.max,
    r"sd|std?\.? ?(dev\.?)?|standard deviation": lambda x: [x.std(), x.std(ddof=len(x) > 1)],
    r"count": len,
}


def take_named_summaries(draft: Draft) -> Draft:
    """Last rows called Total, Mean or the like, if half of their numbers roughly bear it out."""
    end = draft.height
    while end > max(2, draft.height - 8) and _statistic(draft.labels[end - 1]):
        if draft.rows[end - 1] in draft.confirmed:
            break
        end -= 1
    rows = list(range(end, draft.height))
    labels = [draft.labels[row] for row in rows]
    if not rows or (len(rows) == 1 and labels[0] in _FIRST_NAMES):
        return draft
    checks = []
    for values in map(draft.values, draft.numeric):
        above = values[:end][np.isfinite(values[:end])]
        for row, statistic in zip(rows, map(_statistic, labels), strict=True):
            if statistic and len(above) and np.isfinite(values[row]):
                checks.append(np.isclose(values[row], statistic(above), rtol=0.01).any())
    if 2 * sum(checks) < len(checks):
        return draft.noting(_kept(listing(labels))) if draft.options.plain else draft
    left_out = (
        f"Left out {listing(labels)} at the foot of the table, as a summary of the rows above."
    )
    return draft.noting(Note(left_out, "rows", settings=["input.rows"])).without(rows, labels)


def take_subtotals(draft: Draft) -> Draft:
    """Sums or means that close each of several groups of objects, and their grand total."""
    if not 6 <= draft.height <= 5000 or not draft.numeric:
        return draft
    values = _numbers(draft)
    found: dict[int, Match] = {}
    start, running, odds = 0, np.zeros(values.shape[1]), _ON_TOP / draft.height
    for row, cells in enumerate(values):
        if _closes(cells, running, row - start) and draft.rows[row] not in draft.confirmed:
            match = Statistics(values[start:row]).match(cells)
            if (own := _odds(marks_of(draft, row), match)) > 20:
                found[row], odds = match, odds * own
                start, running = row + 1, np.zeros(values.shape[1])
                continue
        running += np.nan_to_num(cells)
    if len(found) < 2 or odds < ASK:
        return draft
    if odds < SURE:
        raise draft.question(min(found), "may be an object, or a subtotal", ["skip", "object"])
    return _without(draft, found)


def take_working_rows(draft: Draft) -> Draft:
    """The last rows, under any name or none, if they are summaries of the rows above them."""
    if draft.height < 3 or not draft.numeric:
        return draft
    marks = _last_rows(draft)
    if not marks:
        return draft
    values = _numbers(draft)
    splits = {first: _matches(draft, values, first) for first in marks}
    odds = {draft.height: 1.0}
    for first, matches in splits.items():
        each_row = [_NEXT * _odds(marks[row], match) for row, match in matches.items()]
        odds[first] = _FIRST / _NEXT * float(np.prod(np.minimum(each_row, 1e18)))

    def odds_against(row: int) -> float:
        """That this row is no object."""
        objects = sum(each for first, each in odds.items() if first > row)
        return sum(each for first, each in odds.items() if first <= row) / objects

    matches = splits.get(max(odds, key=odds.__getitem__), {})
    hints = (match.what or marks[row].is_telling for row, match in matches.items())
    if not any(hints):  # named rows that only stand apart, such as the world's regions
        return draft
    for row, match in matches.items():
        if not match.what and are_shares(values[row]) and odds_against(row) > ASK:
            raise draft.question(row, "adds up as weights do", ["weights", "skip", "object"])
        explained = match.what or (len(matches) > 1 and _is_plainly_working(marks[row], match))
        if odds_against(row) > ASK and not (explained and odds_against(row) > SURE):
            like = f"{match.what} of the rows above it" if match.what else "a working row"
            roles: list[Role] = ["skip", "object"] if match.what else ["skip", "weights", "object"]
            raise draft.question(row, f"may be an object, or {like}", roles)
    sure = {row: match for row, match in matches.items() if odds_against(row) > SURE}
    last = min(sure, default=draft.height) - 1
    if last in marks and odds_against(last) > MENTION:
        draft = draft.noting(_kept(str(draft.line(last))))
    return _without(draft, sure)


def take_total_on_top(draft: Draft) -> Draft:
    """Statistical offices often put the whole before its parts."""
    if draft.height < 4 or not draft.numeric or draft.rows[0] in draft.confirmed:
        return draft
    marks = marks_of(draft, 0)
    if _is_large(draft) and not (marks.summary_words or marks.nameless):
        return draft
    values = _numbers(draft)
    match = Statistics(values[1:]).match(values[0])
    if match.what not in ("the sum", "the mean") and not marks.summary_words:
        return draft
    odds = _ON_TOP * _odds(marks, match)
    if match.what and odds > SURE:
        return _without(draft, {0: match})
    if match.what and odds > ASK:
        why = f"may be an object, or {match.what} of the other rows"
        raise draft.question(0, why, ["skip", "object"])
    called_so = marks.summary_words == 1 and len(draft.labels[0]) > 3
    return draft.noting(_kept(str(draft.line(0)))) if called_so else draft


def _closes(row: Floats, total: Floats, size: int) -> bool:
    """A quick look at whether a row is the sum or the mean of the `size` rows above it."""
    if size < 2:
        return False
    targets = np.array([total, total / size])
    near = np.abs(row - targets) <= 0.002 * np.abs(targets) + 0.005
    return bool(2 * near.sum(axis=1).max() > (~np.isnan(row)).sum())


def _last_rows(draft: Draft) -> dict[int, RowMarks]:
    """The rows that may be working rows, from the last upwards, with their marks."""
    marks = {}
    for row in range(draft.height - 1, max(1, draft.height - 1 - _DEEPEST), -1):
        if draft.rows[row] in draft.confirmed:
            break
        marks[row] = marks_of(draft, row)
    if sum(each.summary_words == 1 for each in marks.values()) == 1:
        for row in (row for row in marks if draft.labels[row] in _FIRST_NAMES):
            marks[row] = replace(marks[row], summary_words=0.5)
    if _is_large(draft):  # as far up as the rows look different
        different = [row for row, each in marks.items() if _odds(each, Match()) > UNEXPLAINED]
        different += _closing_rows(draft, list(marks))
        return {row: marks[row] for row in marks if row >= min(different, default=draft.height)}
    return marks


def _closing_rows(draft: Draft, rows: list[int]) -> list[int]:
    """Which of a large table's last rows are, in its first columns, the sum or mean above them."""
    columns = [draft.values(name) for name in draft.numeric[:3]]
    first = min(rows, default=draft.height)
    total = np.array([np.nansum(each[:first]) for each in columns])
    closing = []
    for row in sorted(rows):
        cells = np.array([each[row] for each in columns])
        if _closes(cells, total, row):
            closing.append(row)
        total += np.nan_to_num(cells)
    return closing


def _matches(draft: Draft, values: Floats, first: int) -> dict[int, Match]:
    """What each row from `first` on would be, if the objects end above it."""
    statistics = Statistics(values[:first])
    matches = {row: statistics.match(values[row]) for row in range(first, len(values))}
    signs = np.array([draft.directions.get(name, 0) for name in draft.numeric[:_MOST_COLUMNS]])
    best = np.where(signs > 0, statistics.high, statistics.low)
    worst = np.where(signs > 0, statistics.low, statistics.high)
    for row, match in matches.items():
        is_ideal = (values[row] == best).all() or (values[row] == worst).all()
        if match.what == BEST_OR_WORST and signs.all() and is_ideal:
            # Of all the ways to pick highest and lowest values, it is the one that the sheet gives.
            matches[row] = replace(match, ratio=match.ratio * 2 ** min(len(signs) - 1, 5))
        above = matches.get(row - 1, Match())
        if match.what in _EXTREMES and above.what in _EXTREMES:
            opposite = (values[row] != values[row - 1]) | (statistics.low == statistics.high)
            if opposite.all():  # the best and the worst come as a pair
                pair = 10 * 2 ** min(int((~np.isnan(values[row])).sum()), 6)
                matches[row] = replace(match, ratio=matches[row].ratio * pair)
        elif np.isnan(values[row]).all() and _is_uncalculated(draft, row):
            matches[row] = Match(1e9, "formulas", True)
    return matches


def _odds(marks: RowMarks, match: Match) -> float:
    """By how much a row's look and numbers raise the odds that it is no object."""
    odds = max(match.ratio, UNEXPLAINED)
    if marks.summary_words == 1:
        odds *= 20_000 if match.complete else 100
    elif marks.summary_words:
        odds *= 20 if match.complete else 5
    elif marks.in_series:
        odds *= 0.001
    factors = [
        (marks.nameless, 50),
        (marks.apart, 20),
        (marks.apart and marks.nearly_empty, 10),
        (marks.breaks_series and not marks.summary_words, 10),
        (marks.has_blanks, 5),
        (marks.has_own_text, 0.1),
        (marks.anonymous, 0.05),
    ]
    return odds * float(np.prod([factor for applies, factor in factors if applies]))


def _is_plainly_working(marks: RowMarks, match: Match) -> bool:
    """Whether a row that no statistic explains may be left out along with the others."""
    return not marks.in_series and (marks.summary_words == 1 or marks.nameless or match.off_scale)


def _is_uncalculated(draft: Draft, row: int) -> bool:
    return any(draft.columns[name][row] == UNCALCULATED for name in draft.numeric)


def _is_large(draft: Draft) -> bool:
    return draft.height * min(len(draft.numeric), _MOST_COLUMNS) > _LARGE


def _numbers(draft: Draft) -> Floats:
    values = np.column_stack([draft.values(name) for name in draft.numeric[:_MOST_COLUMNS]])
    return np.where(np.isfinite(values), values, np.nan)


def _without(draft: Draft, found: dict[int, Match]) -> Draft:
    if not found:
        return draft
    lines = {row: draft.line(row) for row in found}
    named = [f"{lines[row]}, {match.what or 'a working row'}" for row, match in found.items()]
    more = f"; and {len(named) - 8} more" if len(named) > 8 else ""
    text = f"Left out what is computed from the objects: {'; '.join(named[:8])}{more}."
    noted = draft.noting(Note(text, "rows", settings=["input.rows"]))
    return noted.without(list(found), [line.label for line in lines.values()])


def _kept(what: str) -> Note:
    text = f"Kept {what} among the objects. If it is a summary, leave it out."
    return Note(text, "rows", "warning", ["objects.exclude"])


def _statistic(label: str) -> Callable[[Floats], Any] | None:
    fitting = (each for words, each in _BY_NAME.items() if re.fullmatch(f"(?i)({words}):?", label))
    return next(fitting, None)
