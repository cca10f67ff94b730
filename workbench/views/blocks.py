"""The pieces that a view is made of. All text in them is plain: each front escapes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log10
from typing import Any, Literal

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Text:
    """`aside` explains a term, `warning` must not be missed, `formula` keeps its spacing."""

    text: str
    kind: Literal["plain", "aside", "warning", "formula", "heading"] = "plain"


@dataclass(frozen=True, eq=False)
class Grid:
    """A table. Its index is shown if it has a name; an index named "Object" takes the highlight."""

    title: str
    frame: pd.DataFrame
    caption: str = ""
    percent: Sequence[str] = ()  # columns of shares, from 0 to 1
    bars: Mapping[str, tuple[float, float]] = field(
        default_factory=dict
    )  # columns drawn as bars: low, high
    missing: str = ""  # stands for a missing value
    chances: Sequence[str] = ()  # columns of p-values

    @cached_property
    def flat(self) -> pd.DataFrame:
        """The index as first column(s), and every header a distinct text."""
        frame, index = self.frame.reset_index(drop=True), self.frame.index
        if any(index.names):
            frame = pd.concat([index.to_frame(index=False).astype("str"), frame], axis=1)
        return frame.set_axis(distinct(frame.columns), axis=1)

    def as_text(self, most: int) -> pd.DataFrame:
        """The first rows, formatted for reading."""
        head = self.flat.head(most)
        return pd.DataFrame({name: self._column_text(head[name]) for name in head})

    def _column_text(self, cells: pd.Series) -> list[str]:
        shown: Callable[[Any], str] = "{:.1%}".format if cells.name in self.percent else plain_value
        if cells.name in self.chances:
            shown = chance_text
        elif cells.name not in self.percent and pd.api.types.is_float_dtype(cells):
            shown = f"{{:z,.{decimals(cells)}f}}".format
        return [self.missing if pd.isna(cell) else shown(cell) for cell in cells.astype(object)]


@dataclass(frozen=True, eq=False)
class Chart:
    """`build` returns an Altair chart or its dict.

    Only fronts that draw call it; the others never import Altair.
    """

    title: str
    build: Callable[[], Any]
    caption: str = ""

    def spec(self) -> dict[str, Any]:
        """The chart in Vega-Lite. Checking it against the schema is slow, and left to the tests."""
        from altair.utils.schemapi import debug_mode

        with debug_mode(False):
            built = self.build()
            spec = built if isinstance(built, dict) else built.to_dict(validate=False)
        return {key: value for key, value in spec.items() if key != "config"}


Block = Text | Grid | Chart


@dataclass(frozen=True, eq=False)
class View:
    """One topic: its finding in a plain sentence or two, then the evidence."""

    title: str
    finding: str
    blocks: Sequence[Block] = ()
    group: str = ""  # of objects, if they were ranked within groups

    @property
    def grids(self) -> list[Grid]:
        return [block for block in self.blocks if isinstance(block, Grid)]

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]


def decimals(cells: pd.Series) -> int:
    """How many decimals a column of numbers needs: three or four digits of its typical value, at
    most.
    """
    values = np.abs(np.asarray(cells.array[:2000], dtype=float))
    values = np.sort(values[np.isfinite(values) & (values > 1e-12)])
    if not len(values):
        return 0
    typical, largest = values[len(values) // 2], values[-1]
    most = (
        max(3, int(2 - log10(largest))) if largest < 10 else int(min(3, max(0, 3 - log10(typical))))
    )
    return next(
        (k for k in range(most) if (np.abs(values.round(k) - values) <= 1e-9 * values).all()), most
    )


def chance_text(chance: float) -> str:
    return "< 0.001" if chance < 0.001 else f"{chance:.3f}"


def plain_value(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return (
            "undefined"
            if np.isnan(value)
            else f"{value:z,.0f}"
            if abs(value) >= 1000
            else f"{value:z.4g}"
        )
    return (
        f"{value:,}"
        if isinstance(value, int | np.integer) and abs(int(value)) >= 10_000
        else str(value)
    )


def distinct(names: Iterable[object]) -> list[str]:
    """The names as texts, with a number after any that came before."""
    taken: dict[str, None] = {}
    for name in map(str, names):
        free, number = name, 1
        while free in taken:
            number += 1
            free = f"{name} ({number})"
        taken[free] = None
    return list(taken)
