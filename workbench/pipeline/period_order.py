"""The order of periods in time."""

import re

import pandas as pd

from workbench.tables.table import Table


def periods_of(table: Table, column: str) -> pd.Categorical:
    """Each row's period, with the earliest as the first category.

    Numbers are in order already. Texts such as "2020/21", "Q3 2020" or "wave 10" go by their year
    and then by their other numbers. Any others keep the order of the table.
    """
    periods = table.categories(column)
    if periods.ordered or table.column(column).dtype.kind in "iuf":
        return periods
    keys = {name: _numbers_in(name) for name in periods.categories}
    if not all(keys.values()):
        return periods
    return periods.reorder_categories(sorted(keys, key=keys.__getitem__))


def _numbers_in(name: str) -> list[int]:
    digits = re.findall(r"\d+", name)
    years = [each for each in digits if len(each) == 4]
    others = [each for each in digits if len(each) != 4]
    if years and digits[0] != years[0]:  # as in 31.12.2020, the smallest unit comes first
        others.reverse()
    return [int(each) for each in (*years, *others)]
