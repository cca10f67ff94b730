"""Pieces of findings that several analyses share."""

from collections.abc import Iterable

import pandas as pd

from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.core.registry import list_methods
from workbench.messages.wording import listing
from workbench.views.blocks import Text


def names(result: Comparison) -> dict[str, str]:
    """The words for each ranking's key, and for each criterion or group that has a label."""
    study = result.settled
    labels = {each.name: each.label for each in reversed(study.nodes) if each.label}
    return {key: result.name_of(key) for key in (*result.keys, CONSENSUS)} | labels


def object_names(result: Comparison, labels: pd.Index, most: int = 4) -> str:
    """Labels in a sentence; row numbers are called rows."""
    listed = listing(labels, most, quote=False)
    if not pd.api.types.is_integer_dtype(result.objects):
        return listed
    return f"row {listed}" if len(labels) == 1 else f"rows {listed}"


def name_of(result: Comparison, *labels: object, opening: bool = False) -> str:
    """Objects in a sentence, or at its `opening`."""
    named = object_names(result, pd.Index(labels), 3)
    if opening and pd.api.types.is_integer_dtype(result.objects):
        return named.capitalize()
    return named


def under(key: str) -> str:
    """Which ranking a sentence is about. The consensus goes without saying."""
    if key == CONSENSUS:
        return ""
    method = list_methods().get(key)
    return f" under {method.name if method else key}"


def percent(share: float) -> str:
    """Never 0% or 100% by rounding."""
    if 0 < share < 0.01:
        return "under 1%"
    if 0.99 < share < 1 - 1e-9:
        return "over 99%"
    return f"{share:.0%}"


def asides(notes: Iterable[str]) -> list[Text]:
    return [Text(note, "aside") for note in notes]
