"""Pieces of the findings about robustness and explanation."""

from collections.abc import Iterable

import pandas as pd

from workbench.core.comparison import CONSENSUS, Comparison
from workbench.views.blocks import Text
from workbench.views.ranking import object_names


def name_of(result: Comparison, *labels: object, opening: bool = False) -> str:
    """Objects in a sentence, or at its `opening`."""
    names = object_names(result, pd.Index(labels), 3)
    return names.capitalize() if opening and pd.api.types.is_integer_dtype(result.objects) else names


def under(key: str) -> str:
    """Which ranking a sentence is about. The consensus goes without saying."""
    return "" if key == CONSENSUS else f" under {key}"


def percent(share: float) -> str:
    """Never 0% or 100% by rounding."""
    return "under 1%" if 0 < share < 0.01 else "over 99%" if 0.99 < share < 1 - 1e-9 else f"{share:.0%}"


def asides(notes: Iterable[str]) -> list[Text]:
    return [Text(note, "aside") for note in notes]
