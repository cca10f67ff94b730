"""Values that look like amounts or categories and are not: dates, running numbers and codes."""

import re

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.tables.table import Table

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"(?:19|20)\d\d"
_DATE_FORMS = (
    rf"{_YEAR}[-/.]\d\d?(?:[-/.]\d\d?(?:[ t].*)?)?",  # 2024-10, 2024-10-03 14:00
    rf"\d\d?[-/.]\d\d?[-/.](?:{_YEAR}|\d\d)(?: .*)?",  # 3/10/2024, 03.10.24
    rf"\d\d?[-/.]{_YEAR}",  # 10/2024
    rf"{_YEAR}[- ]?[qmw]\d\d?|q[1-4][-/ ]?{_YEAR}",  # 2024Q4, 2024M10, Q4 2024
    rf"(?:\d+[-/. ]*)?{_MONTH}(?:[-/, ]*\d+){{0,2}}",  # October, Oct-24, 3 Oct 2024
)
_DATE = re.compile("|".join(_DATE_FORMS), re.IGNORECASE)
_PACKED_DATE = re.compile(rf"{_YEAR}(?:0[1-9]|1[0-2])(?:[0-3]\d)?")  # 202410, 20241003
_IDENTIFYING = re.compile(r"(?:\b|_)(?:id|no|nr|number|ref)\.?$|#$", re.IGNORECASE)
_CODE = re.compile(r"-?(?:9+\d|(\d)\1{2,})")  # 99, 9998, -999, -8888
FEWEST_NUMBERED = 20  # rows; fewer may be all different and close together by chance
FEWEST_CODED = 3  # rows with one code


def holds_dates(table: Table, name: str) -> bool:
    """For a column such as 'Month applied': no later applicant falls in any of its classes."""
    column = table.column(name)
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return True
    values = column.dropna().head(10_000).unique()[:200]
    if len(values) < 2 or column.dtype.kind == "b":
        return False
    if column.dtype.kind in "iuf":
        return _are_numbered_dates(np.asarray(values, dtype=float), name)
    matches = [bool(_DATE.fullmatch(str(value).strip())) for value in values]
    return bool(np.mean(matches) >= 0.9)


def _are_numbered_dates(values: Floats, heading: str) -> bool:
    """202410 speaks for itself, but 10 or 2024 is a date only under a heading that says so."""
    if not _are_whole(values):
        return False
    if all(_PACKED_DATE.fullmatch(f"{value:.0f}") for value in values):
        return True
    words = re.findall(r"[^\W_]+", heading.casefold())
    if "month" in words and not {"in", "per", "a"} & set(words):  # not 'duration in month'
        return bool(values.min() >= 1 and values.max() <= 12)
    return "year" in words and bool(values.min() >= 1900 and values.max() <= 2100)


def holds_running_numbers(table: Table, name: str) -> bool:
    """For a column such as 'Loan no': whole and all different, and dense or headed as a number."""
    column = table.column(name).dropna()
    if column.dtype.kind not in "iuf" or len(column) < FEWEST_NUMBERED:
        return False
    values = column.to_numpy(float)
    if not _are_whole(values):
        return False
    dense = np.ptp(values) < 2 * len(values)
    # Numbers in rising order are still a numbering when most rows were taken out.
    thinned = np.ptp(values) < 20 * len(values) and column.is_monotonic_increasing
    return bool(dense or thinned or _IDENTIFYING.search(name)) and column.is_unique


def seeming_codes(values: Floats) -> tuple[float, ...]:
    """Repeated values at either end of a column that may stand for 'no record' and the like."""
    distinct, times = np.unique(values[~np.isnan(values)], return_counts=True)
    repeated = times >= FEWEST_CODED

    def far_codes(places: range) -> list[int]:
        found = []
        for place in places[:5]:
            if not _CODE.fullmatch(f"{distinct[place]:.15g}"):
                break
            found.append(place)
        return found

    # For a credit bureau's -9999 and -8888, or a survey's 99: far beyond the real amounts.
    odd = np.zeros(len(distinct), bool)
    odd[far_codes(range(len(distinct))) + far_codes(range(len(distinct))[::-1])] = True
    amounts = distinct[~odd]
    if len(amounts) < 3:
        return ()
    reach = np.ptp(amounts) / 2
    codes = odd & ((distinct < amounts[0] - reach) | (distinct > amounts[-1] + reach))

    # For -1 or -7, -8, -9 beside counts and amounts, which cannot be negative.
    negative = (distinct < 0) & ~codes
    few_negatives = negative.sum() <= 3 and (distinct >= 0).sum() >= 10
    if few_negatives and _are_whole(distinct[negative]) and repeated[negative].all():
        codes |= negative
    return tuple(distinct[codes & repeated].tolist())


def _are_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and (values % 1 == 0).all())
