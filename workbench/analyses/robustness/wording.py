"""Words that the views of robustness and of explanations share."""

from collections.abc import Iterable

import pandas as pd

from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.study.criteria import Criterion, Group
from workbench.views.blocks import distinct


def under(result: Comparison, key: str) -> str:
    """Which ranking a sentence is about. The result's own goes without saying."""
    return "" if key in (CONSENSUS, result.official) else f" under {result.name_of(key)}"


def labels_of(result: Comparison, names: Iterable[str], unit: bool = False) -> pd.Index:
    """For a chart or a sentence: the labels of criteria or groups, no two the same."""
    return pd.Index(distinct(result.settled.label_of(name, unit) for name in names))


def criterion_names(result: Comparison, unit: bool = False) -> dict[str, str]:
    """For a Grid: the words for each criterion and group that has a label, or a `unit`."""
    study = result.settled
    nodes: list[Criterion | Group] = [*study.criteria, *study.groups]
    described = [each.name for each in nodes if each.label or each.unit]
    return {name: study.label_of(name, unit) for name in described}


def first_of(shown: int, total: int, what: str) -> str:
    """The start of a caption, if a chart shows only some."""
    return f"The {shown:,} {what}, of {total:,}. " if shown < total else ""
