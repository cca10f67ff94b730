"""Pieces of findings that several analyses share."""

from collections.abc import Iterable

import pandas as pd

from workbench.core.comparison import CONSENSUS, Comparison
from workbench.messages.wording import listing
from workbench.views.blocks import Text


def object_names(result: Comparison, labels: pd.Index, most: int = 4) -> str:
    """Labels in a sentence; row numbers are called rows."""
    numbered = pd.api.types.is_integer_dtype(result.objects)
    return (("row " if len(labels) == 1 else "rows ") if numbered else "") + listing(
        labels, most, quote=False
    )


def name_of(result: Comparison, *labels: object, opening: bool = False) -> str:
    """Objects in a sentence, or at its `opening`."""
    names = object_names(result, pd.Index(labels), 3)
    return (
        names.capitalize() if opening and pd.api.types.is_integer_dtype(result.objects) else names
    )


def under(key: str) -> str:
    """Which ranking a sentence is about. The consensus goes without saying."""
    return "" if key == CONSENSUS else f" under {key}"


def percent(share: float) -> str:
    """Never 0% or 100% by rounding."""
    return (
        "under 1%"
        if 0 < share < 0.01
        else "over 99%"
        if 0.99 < share < 1 - 1e-9
        else f"{share:.0%}"
    )


def asides(notes: Iterable[str]) -> list[Text]:
    return [Text(note, "aside") for note in notes]
