"""A table of objects and columns, and the ways to take a column out of it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.core.errors import TableError, unknown


@dataclass(frozen=True)
class Layout:
    """Where in the file the table was found."""

    format: str = "DataFrame"
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None
    name_columns: tuple[str, ...] = ()
    transposed: bool = False
    decimal: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    source: str = "the table"
    directions: Mapping[str, int] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    layout: Layout = Layout()
    names: pd.DataFrame = field(default_factory=pd.DataFrame)

    @cached_property
    def digest(self) -> str:
        about = repr((list(self.frame), self.directions, self.weights)).encode()
        return hashlib.sha256(about + pd.util.hash_pandas_object(self.frame).to_numpy().tobytes()).hexdigest()

    @property
    def numeric_columns(self) -> list[str]:
        return [name for name, kind in self.frame.dtypes.items() if pd.api.types.is_numeric_dtype(kind)]

    @property
    def unclear_columns(self) -> list[str]:
        text = self.frame.drop(columns=self.numeric_columns).astype("str")
        return [name for name in text if pd.to_numeric(text[name], errors="coerce").notna().mean() > 0.5]

    def column(self, name: str) -> pd.Series:
        for frame in (self.frame, self.names):
            if name in frame:
                return frame[name]
        raise TableError(f"{self.source}: " + unknown("column", name, [*self.names, *self.frame]))

    def numbers(self, name: str) -> np.ndarray:
        column = self.column(name)
        values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
        self._refuse(name, column.notna().to_numpy() & ~np.isfinite(values), "is not a finite number")
        return np.asarray(values)

    def levels(self, name: str, levels: Sequence[str]) -> np.ndarray:
        places = {level.casefold().strip(): place for place, level in enumerate(levels, 1)}
        cells = pd.Series(self.categories(name)).astype("str").str.casefold().str.strip()
        values = cells.map(places).to_numpy(float)
        self._refuse(name, cells.notna().to_numpy() & np.isnan(values), "is none of the levels")
        return np.asarray(values)

    def matches(self, name: str, values: Sequence[str]) -> np.ndarray:
        cells = pd.Series(self.categories(name)).astype("str").str.casefold().str.strip()
        return np.asarray(cells.isin([value.casefold().strip() for value in values]))

    def categories(self, name: str) -> pd.Categorical:
        column = self.column(name)
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.array.rename_categories(str)
        return pd.Categorical(column.astype("str").str.removesuffix(".0"))

    def corrected(self, corrections: Iterable[tuple[str, str, str]]) -> "Table":
        frame, notes = self.frame.copy(), list(self.notes)
        for label, name, text in corrections:
            cells = replace(self, frame=frame).column(name).astype("str")
            row = locate(frame.index, [label])[0]
            notes.append(f"Corrected '{name}' of '{label}' from '{cells.iloc[row]}' to '{text}'.")
            cells.iloc[row] = text or None
            numbers = pd.to_numeric(cells, errors="coerce")
            frame[name] = numbers if numbers.count() == cells.count() else cells
        return replace(self, frame=frame, notes=tuple(notes))

    def _refuse(self, name: str, bad: np.ndarray, why: str) -> None:
        if bad.any():
            row = int(bad.argmax())
            cell = self.column(name).iloc[row]
            raise TableError(
                f"{self.source}: '{cell}' in column '{name}' of '{self.frame.index[row]}' {why}."
            )


def from_frame(frame: pd.DataFrame | pd.Series) -> Table:
    frame = pd.DataFrame(frame).rename(columns=str)
    if not frame.index.is_unique:
        turn = frame.groupby(level=0).cumcount() + 1
        frame.index = [f"{name} ({n})" if n > 1 else str(name) for name, n in turn.items()]
    return Table(frame, names=frame[[]])


def locate(labels: pd.Index, wanted: Sequence[object]) -> np.ndarray:
    found = labels.astype("str").get_indexer([str(each) for each in wanted])
    if (found < 0).any():
        raise TableError(unknown("object", wanted[int(found.argmin())], labels))
    return np.asarray(found)
