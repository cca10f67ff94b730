"""The pieces that a view is made of. All text in them is plain: each front escapes it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from workbench.views.numbers import chance_text, score_writer, share_text, writer_for

SHARED_MARK = "="
SCORE = "Score"  # the header of the column from which ranks follow
LONGEST_HEADLINE = 400
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Text:
    """`aside` explains a term, `warning` must not be missed, `formula` keeps its spacing."""

    text: str
    kind: Literal["plain", "aside", "warning", "formula", "heading"] = "plain"


@dataclass(frozen=True, eq=False)
class Grid:
    """A table. Its index is shown if it has a name; an index named "Object" takes the highlight.

    percent  columns of shares, from 0 to 1
    bars     columns that are drawn as bars, each with its low and high end
    missing  the text that stands for a missing value
    chances  columns of p-values
    ranks    columns of ranks. One that several rows hold reads "=3", and stays a number in files
    within   the column that names each row's group, if the ranks are within groups
    names    words for keys among the headers and in the index. CSV and JSON keep the keys
    decimals for all its amounts alike, in place of what suits each column
    """

    title: str
    frame: pd.DataFrame
    caption: str = ""
    percent: Sequence[str] = ()
    bars: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    missing: str = ""
    chances: Sequence[str] = ()
    ranks: Sequence[str] = ()
    within: str | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    decimals: int | None = None

    def __post_init__(self) -> None:
        """Columns are given as the frame calls them, and kept as `flat` heads them."""
        if not self.names:
            return
        own = list(map(str, self.frame.columns))
        heading = dict(zip(reversed(own), reversed(self._headings()), strict=False))
        for setting in ("percent", "chances", "ranks"):
            columns = [heading.get(name, name) for name in getattr(self, setting)]
            object.__setattr__(self, setting, columns)
        bars = {heading.get(name, name): ends for name, ends in self.bars.items()}
        object.__setattr__(self, "bars", bars)
        object.__setattr__(self, "within", heading.get(self.within or "", self.within))

    @cached_property
    def keyed(self) -> pd.DataFrame:
        """For programs: the index as first column(s), and every header a distinct text."""
        frame, index = self.frame.reset_index(drop=True), self.frame.index
        if any(index.names):
            frame = pd.concat([index.to_frame(index=False).astype("str"), frame], axis=1)
        return frame.set_axis(distinct(frame.columns), axis=1)

    @cached_property
    def flat(self) -> pd.DataFrame:
        """For readers: `keyed`, in the words of `names`. Objects keep their own names."""
        if not self.names:
            return self.keyed
        flat = self.keyed.set_axis(self._headings(), axis=1)
        for level in flat.columns[: len(self._levels)]:
            if level != "Object":
                flat[level] = flat[level].map(lambda key: self.names.get(key, key))
        return flat

    @property
    def _levels(self) -> list[object]:
        names = self.frame.index.names
        return [name or place for place, name in enumerate(names)] if any(names) else []

    def _headings(self) -> list[str]:
        words = [self.names.get(str(name), name) for name in self.frame.columns]
        return distinct([*self._levels, *words])

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column of `flat`, whether it holds numbers, and so lines up on the right."""
        return [dtype.kind in "iufm" for dtype in self.flat.dtypes]

    def shared(self, name: str) -> np.ndarray:
        """For each row, whether another has the same rank in the column `name`."""
        keys = [self.within, name] if self.within else [name]
        repeated = self.flat.duplicated(keys, keep=False) & self.flat[name].notna()
        return np.asarray(repeated, dtype=bool)

    def as_text(self, most: int) -> pd.DataFrame:
        """The first rows, formatted for reading."""
        return pd.DataFrame({name: self.column_text(name, most) for name in self.flat})

    def column_text(self, name: str, most: int) -> list[str]:
        """The first cells of one column of `flat`, formatted for reading."""
        cells = self.flat[name]
        write: Callable[[Any], str]
        if name in self.percent:
            write = share_text
        elif name in self.chances:
            write = chance_text
        elif name == SCORE and self.decimals is None and cells.dtype.kind == "f":
            write = score_writer(cells)
        else:
            write = writer_for(cells, self.decimals)
        head = cells.iloc[:most].astype(object)
        texts = [self.missing if pd.isna(cell) else write(cell) for cell in head]
        if name in self.ranks:
            for row in np.flatnonzero(self.shared(name)[:most]):
                texts[row] = SHARED_MARK + texts[row]
        return texts


@dataclass(frozen=True, eq=False)
class Chart:
    """`build` returns an Altair chart or its dict.

    Only fronts that draw call it; the others never import Altair.
    """

    title: str
    build: Callable[[], Any]
    caption: str = ""

    def spec(self) -> dict[str, Any]:
        """The chart in Vega-Lite. It is built once: change only the top level of this copy."""
        return dict(self._spec)

    @cached_property
    def _spec(self) -> dict[str, Any]:
        """Checking it against the schema is slow, and left to the tests."""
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
    def is_essay(self) -> bool:
        """Whether the finding is a whole paragraph, too long to set as a headline."""
        return len(self.finding) > LONGEST_HEADLINE

    @property
    def grids(self) -> list[Grid]:
        return [block for block in self.blocks if isinstance(block, Grid)]

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]


def for_xml(text: str) -> str:
    """Text with a replacement mark for each character that Word, SVG and XML cannot hold."""
    return _NOT_IN_XML.sub("\ufffd", text)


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
