"""Words that the views of robustness share."""

from collections.abc import Iterable

import pandas as pd

from workbench.core.comparison import CONSENSUS, Comparison
from workbench.views.blocks import distinct


def under(result: Comparison, key: str) -> str:
    """Which ranking a sentence is about. The result's own goes without saying."""
    return "" if key in (CONSENSUS, result.official) else f" under {result.name_of(key)}"


def labels_of(result: Comparison, names: Iterable[str], unit: bool = False) -> pd.Index:
    """The labels of criteria or groups, no two the same."""
    return pd.Index(distinct(result.settled.label_of(name, unit) for name in names))


def first_of(shown: int, total: int, what: str) -> str:
    """The start of a caption, if a chart shows only some."""
    return f"The {shown:,} {what}, of {total:,}. " if shown < total else ""
