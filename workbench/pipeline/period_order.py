"""The order of periods in time."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.tables.cells import Cells
from workbench.tables.quantities import read_quantities
from workbench.tables.table import Table

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"(?<![a-z])({'|'.join(_MONTHS)})")
_NUMBERED_PART = re.compile(r"(?<!\d)(\d)[qh]|(?<![a-z])(?:[qhwm]|kw|week )(\d\d?)(?!\d)")
FIRST_SHORT_YEAR = 1969  # as in strptime, 69 is 1969 and 68 is 2068

Time = tuple[float, ...]


class _Order(NamedTuple):
    """The periods from the earliest, and whether their names alone say so."""

    names: list[str]
    is_sure: bool


def periods_of(table: Table, column: str) -> pd.Categorical:
    """Each row's period, with the earliest as the first category.

    Numbers and dates go by their value, and texts such as "2020/21", "Q3 20" or "wave 10" by what
    they say. Where the names do not tell, the order of the table holds.
    """
    periods = table.categories(column)
    return periods.reorder_categories(_order(table, column, periods).names)


def order_notes(table: Table, column: str) -> list[Note]:
    """A warning, if the order of the table had to decide."""
    names, is_sure = _order(table, column, table.categories(column))
    if is_sure:
        return []
    text = (
        f"The periods of '{column}' are taken in the order of the table, from '{names[0]}' to "
        f"'{names[-1]}'."
    )
    return [Note(text, "periods", "warning")]


def _order(table: Table, column: str, periods: pd.Categorical) -> _Order:
    names = list(periods.categories)
    if periods.ordered or table.column(column).dtype.kind in "iuf" or len(names) < 2:
        return _Order(names, True)
    times = _dates(table, column, names) or _parts_of_years(names) or _numbered(names)
    in_order = sorted(range(len(names)), key=times.__getitem__)
    return _Order([names[at] for at in in_order], len(set(times)) == len(names))


def _dates(table: Table, column: str, names: list[str]) -> list[Time]:
    """For "2020-03-01", "12/31/2020" and "1 March 2020". Empty unless all are dates."""
    cells = Cells.typed(names)
    dates = read_quantities(cells, "date", table.convention.dates)
    if np.isnan(dates.values).any():
        return []
    if dates.twofold is not None:
        day_first = read_quantities(cells, "date", "day-first").values
        month_first = read_quantities(cells, "date", "month-first").values
        if (day_first.argsort() != month_first.argsort()).any():
            raise StudyError(
                f"The period '{names[dates.twofold]}' of '{column}' may have the day or the month "
                "first, and the order of the periods depends on it. Say which.",
                settings=["input.dates"],
            )
    return [(day,) for day in dates.values]


def _parts_of_years(names: list[str]) -> list[Time]:
    """For "Q3 20", "3Q20", "FY21 H1" and "Jan-20". Empty unless all are of that kind."""
    times: list[Time] = []
    for name in map(str.casefold, names):
        if found := _NUMBERED_PART.search(name):
            part = int(found[1] or found[2])
        elif found := _MONTH.search(name):
            part = _MONTHS.index(found[1])
        else:
            return []
        others = re.findall(r"\d+", name.replace(found[0], " ", 1))
        if len(others) != 1 or len(others[0]) not in (2, 4):
            return []
        times.append((_year(others[0]), part))
    return times


def _year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    return FIRST_SHORT_YEAR + (int(digits) - FIRST_SHORT_YEAR) % 100


def _numbered(names: list[str]) -> list[Time]:
    """Numbers count if the words around them are the same. Else only years do, if all have one."""
    numbers = [re.findall(r"\d+", name) for name in names]
    years = [[int(each) for each in own if len(each) == 4] for own in numbers]
    same_words = len({re.sub(r"\d+", "0", name.casefold()) for name in names}) == 1
    if same_words and all(years):  # "2020/21", "03/2020", "wave 2 2020"
        return [(own[0], *map(int, digits)) for own, digits in zip(years, numbers, strict=True)]
    if all(years):  # "Spring 2020", "2021 (estimate)"
        return [(own[0],) for own in years]
    if same_words and all(map(_is_season, numbers)):
        return [(_year(own[0]),) for own in numbers]
    if same_words and len(numbers[0]) == 1:  # "wave 10"
        return [(int(own[0]),) for own in numbers]
    return [() for _ in names]


def _is_season(numbers: list[str]) -> bool:
    """As in "19/20"."""
    if [len(each) for each in numbers] != [2, 2]:
        return False
    return _year(numbers[1]) == _year(numbers[0]) + 1
