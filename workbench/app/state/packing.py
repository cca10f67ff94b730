"""A finished result as bytes that are data only: JSON and NumPy arrays in a zip, never a pickle.

Unpacking makes containers, arrays, frames, and this package's own dataclasses, named tuples and
sections. It calls no constructor of a dataclass, and imports nothing.
"""

import json
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from workbench.core.comparison import Comparison
from workbench.messages.errors import WorkbenchError
from workbench.messages.notes import Note
from workbench.study.base import Section

_DAMAGED = (ValueError, LookupError, TypeError, AttributeError, OSError, EOFError, BadZipFile)
_CONTAINERS = {each.__name__: each for each in (list, tuple, set, frozenset)}


def packed(value: object, key: str, result: Comparison) -> bytes | None:
    """None if `value` holds something that is not data. `result` is left out of it."""
    packer = _Packer(result)
    try:
        tree = packer.pack(value)
    except TypeError:
        return None
    file = BytesIO()
    texts = {"key": _as_array(key), "tree": _as_array(json.dumps(tree))}
    np.savez(file, allow_pickle=False, **texts, **packer.arrays)
    return file.getvalue()


def unpacked(content: bytes, key: str, result: Comparison) -> Any:
    """The value, or None if it was packed under another key or is damaged."""
    try:
        with np.load(BytesIO(content), allow_pickle=False) as arrays:
            if arrays["key"].tobytes().decode() != key:
                return None
            return _Unpacker(arrays, result).unpack(json.loads(arrays["tree"].tobytes()))
    except (*_DAMAGED, WorkbenchError):
        return None


def _as_array(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


class _Packer:
    """A value becomes itself if JSON has it, and else a list of its kind and its parts."""

    def __init__(self, result: Comparison) -> None:
        self.result = result
        self.arrays: dict[str, np.ndarray] = {}

    def pack(self, value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, np.number | np.bool_ | np.str_):
            return value.item()
        if value is self.result:
            return ["result"]
        if value is pd.NA:
            return ["missing"]
        if isinstance(value, Note):
            return ["note", str(value), value.topic, value.level, value.settings]
        if type(value) in _CONTAINERS.values():
            return ["container", type(value).__name__, self._each(value)]
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, pd.Index | pd.Series | pd.DataFrame):
            return self._pandas(value)
        if type(value).__module__.startswith("workbench."):
            return self._own(value)
        if isinstance(value, Mapping):
            return ["mapping", self._each(value), self._each(value.values())]
        raise TypeError(f"A {type(value).__name__} is not data.")

    def _each(self, values: Any) -> list[Any]:
        return [self.pack(each) for each in values]

    def _array(self, array: np.ndarray) -> list[Any]:
        if array.dtype.kind == "O":
            return ["objects", array.shape, self._each(array.flat)]
        name = f"array{len(self.arrays)}"
        self.arrays[name] = array
        return ["array", name]

    def _cells(self, cells: pd.Series | pd.Index) -> list[Any]:
        kind = cells.dtype
        if isinstance(kind, np.dtype):
            return self._array(cells.to_numpy())
        if isinstance(kind, pd.CategoricalDtype):
            parts = self._each([cells.array.codes, kind.categories, kind.ordered])
            return ["categories", *parts]
        return ["cells", str(kind), self._each(cells.tolist())]

    def _pandas(self, value: pd.Index | pd.Series | pd.DataFrame) -> list[Any]:
        if isinstance(value, pd.Index):
            levels = [self._cells(value.get_level_values(at)) for at in range(value.nlevels)]
            return ["index", levels, self._each(value.names)]
        if isinstance(value, pd.Series):
            return ["series", self._cells(value), self.pack(value.index), self.pack(value.name)]
        columns = [self._cells(cells) for _, cells in value.items()]
        return ["frame", columns, self.pack(value.index), self.pack(value.columns)]

    def _own(self, value: Any) -> list[Any]:
        kind = [type(value).__module__, type(value).__name__]
        if isinstance(value, Section):
            return ["section", kind, value.model_dump(mode="json", exclude_unset=True)]
        if isinstance(value, tuple):
            return ["named", kind, self._each(value)]
        if is_dataclass(value) and not isinstance(value, Comparison):
            parts = {each.name: self.pack(getattr(value, each.name)) for each in fields(value)}
            return ["record", kind, parts]
        raise TypeError(f"A {type(value).__name__} is not data.")


class _Unpacker:
    """Each kind that `_Packer` writes has a method here."""

    def __init__(self, arrays: Mapping[str, np.ndarray], result: Comparison) -> None:
        self.arrays, self.result = arrays, result

    def unpack(self, tree: Any) -> Any:
        if not isinstance(tree, list):
            return tree
        return getattr(self, f"as_{tree[0]}")(*tree[1:])

    def _each(self, trees: list[Any]) -> list[Any]:
        return [self.unpack(each) for each in trees]

    def as_result(self) -> Comparison:
        return self.result

    def as_missing(self) -> Any:
        return pd.NA

    def as_note(self, *parts: Any) -> Note:
        return Note(*parts)

    def as_container(self, kind: str, parts: list[Any]) -> Any:
        return _CONTAINERS[kind](self._each(parts))

    def as_mapping(self, keys: list[Any], values: list[Any]) -> dict[Any, Any]:
        return dict(zip(self._each(keys), self._each(values), strict=True))

    def as_array(self, name: str) -> np.ndarray:
        return self.arrays[name]

    def as_objects(self, shape: list[int], parts: list[Any]) -> np.ndarray:
        return np.fromiter(self._each(parts), object, len(parts)).reshape(shape)

    def as_cells(self, kind: str, parts: list[Any]) -> Any:
        return pd.array(self._each(parts), dtype=kind)

    def as_categories(self, *parts: Any) -> pd.Categorical:
        return pd.Categorical.from_codes(*self._each(list(parts)))

    def as_index(self, levels: list[Any], names: list[Any]) -> pd.Index:
        found = [pd.Index(each, dtype=each.dtype) for each in self._each(levels)]
        index = found[0] if len(found) == 1 else pd.MultiIndex.from_arrays(found)
        return index.set_names(self._each(names))

    def as_series(self, cells: Any, index: Any, name: Any) -> pd.Series:
        values = self.unpack(cells)
        return pd.Series(values, self.unpack(index), values.dtype, self.unpack(name))

    def as_frame(self, columns: list[Any], index: Any, headings: Any) -> pd.DataFrame:
        labels = self.unpack(index)
        cells = [pd.Series(each, dtype=each.dtype) for each in self._each(columns)]
        frame = pd.DataFrame(dict(enumerate(cells)), index=range(len(labels)))
        return frame.set_axis(labels).set_axis(self.unpack(headings), axis=1)

    def as_section(self, kind: list[str], data: Any) -> Any:
        return _own_class(kind, Section).parse(data)

    def as_named(self, kind: list[str], parts: list[Any]) -> Any:
        return _own_class(kind, tuple)._make(self._each(parts))

    def as_record(self, kind: list[str], parts: dict[str, Any]) -> Any:
        made = _own_class(kind, object)
        record = object.__new__(made)
        for each in fields(made):
            object.__setattr__(record, each.name, self.unpack(parts[each.name]))
        return record


def _own_class(kind: list[str], base: type) -> Any:
    module, name = kind
    found = vars(sys.modules[module])[name]
    if not (issubclass(found, base) and found.__module__.startswith("workbench.")):
        raise TypeError(f"{name} is no class of this package.")
    return found
