"""Analyses of a comparison that was ranked within groups."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

import pandas as pd

from workbench.core.comparison import Comparison

P = ParamSpec("P")
Analysis = Callable[Concatenate[Comparison, P], pd.DataFrame]


def for_each_group(analysis: Analysis[P]) -> Analysis[P]:
    """Under `by`, run the analysis on each group and stack the tables under the group's name."""

    @wraps(analysis)
    def stacked(result: Comparison, /, *args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        if not result.groups:
            return analysis(result, *args, **kwargs)
        tables = {name: analysis(group, *args, **kwargs) for name, group in result.groups.items()}
        return pd.concat(tables, names=[result.study.objects.by])

    return stacked
