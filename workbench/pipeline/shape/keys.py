"""The columns that tell a table's rows apart, as numbers that do not depend on the rows' order."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.arrays import Integers
from workbench.tables.cells import one_spelling, shown
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class Key:
    """For each row, the place of its cell among the sorted `labels`, or -1 if it is blank."""

    column: str
    codes: Integers
    labels: pd.Index

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: np.ndarray) -> "Key":
        return Key(self.column, self.codes.take(rows), self.labels)

    def used(self) -> "Key":
        """Without the labels that no row has."""
        present = np.bincount(self.codes + 1, minlength=len(self) + 1)[1:] > 0
        if present.all():
            return self
        return self._recoded(np.cumsum(present) - 1, self.labels[present])

    def texts(self) -> pd.Index:
        """The labels as a person would type them."""
        if isinstance(self.labels.dtype, pd.StringDtype):
            return self.labels
        if isinstance(self.labels, pd.DatetimeIndex):
            return self.labels.astype("str")
        return pd.Index([shown(label) for label in self.labels], dtype="str")

    def row_texts(self) -> pd.Series:
        return pd.Series(self.texts().array.take(self.codes, allow_fill=True)).fillna("")

    def with_spellings_merged(self) -> tuple["Key", list[tuple[str, str]]]:
        """Labels that differ only in case or spacing as one, under the commonest; and the pairs."""
        if not isinstance(self.labels.dtype, pd.StringDtype):
            return self, []
        kinds, distinct = pd.factorize(self.labels.str.lower().str.replace(" ", ""))
        if len(distinct) == len(self):
            return self, []
        times = np.bincount(self.codes + 1, minlength=len(self) + 1)[1:]
        rarest_first = np.argsort(-times, kind="stable")[::-1]
        commonest = np.empty(len(distinct), np.intp)
        commonest[kinds[rarest_first]] = rarest_first
        chosen = commonest[kinds]
        others = np.flatnonzero(chosen != np.arange(len(self)))
        pairs = [(self.labels[other], self.labels[chosen[other]]) for other in others]
        return self._recoded(chosen, self.labels).used(), pairs

    def _recoded(self, new_codes: Integers, labels: pd.Index) -> "Key":
        return Key(self.column, _looked_up(new_codes, self.codes), labels)


def key_of(table: Table, column: str) -> Key:
    """A column as a key. Text is matched exactly, but for the spaces around and between words."""
    codes, found = _factorized(table.as_written(column))
    labels = pd.Index(np.asarray(found)) if isinstance(found, pd.CategoricalIndex) else found
    if labels.dtype.kind == "O" and not isinstance(labels.dtype, pd.StringDtype):
        labels = pd.Index([shown(label) for label in labels], dtype="str")
    places = np.arange(len(labels))
    if isinstance(labels.dtype, pd.StringDtype):
        if not labels.str.fullmatch(r"[!-~]+( [!-~]+)*").all():
            labels = pd.Index([one_spelling(label) or None for label in labels], dtype="str")
        places, labels = pd.factorize(labels)
        order = _natural_order(labels)
    else:
        order = labels.argsort()
    ranks = np.empty(len(order) + 1, np.intp)
    ranks[order], ranks[-1] = np.arange(len(order)), -1
    return Key(column, _looked_up(ranks[places], codes), labels[order])


def _looked_up(new_codes: Integers, codes: Integers) -> Integers:
    """`new_codes[codes]`, with -1 kept. Narrow integers stay in the cache while rows are sorted."""
    narrowest = np.min_scalar_type(-len(new_codes) - 2)
    if (new_codes == np.arange(len(new_codes))).all():
        return codes.astype(narrowest)
    return np.append(new_codes, -1).astype(narrowest).take(codes)


def _factorized(column: pd.Series) -> tuple[Integers, pd.Index]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "i" and len(column):
        numbers = column.to_numpy()
        if numbers.min() >= 0 and numbers.max() < 1_000:  # runs and folds need no hashing
            present = np.flatnonzero(np.bincount(numbers))
            if present[-1] == len(present) - 1:
                return numbers, pd.Index(present)
    if not isinstance(column.dtype, pd.StringDtype):
        found: tuple[Integers, pd.Index] = pd.factorize(column)
        return found
    encoded = pa.array(column).dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return codes.to_numpy(), pd.Index(pd.array(encoded.dictionary, dtype="str"))


def _natural_order(labels: pd.Index) -> Integers:
    """Alphabetical, with 'Bid 9' before 'Bid 10'."""
    stems = labels.str.rstrip("0123456789")
    stem_ranks = pd.factorize(stems, sort=True)[0]
    alphabetical = labels.argsort()
    lengths = np.asarray(labels.str.len())
    return np.asarray(alphabetical[np.lexsort((lengths[alphabetical], stem_ranks[alphabetical]))])


def joined_texts(keys: Sequence[Key], between: str) -> pd.Index:
    """Each row's cells as one text."""
    text = keys[0].row_texts()
    for key in keys[1:]:
        text = text + between + key.row_texts()
    return pd.Index(text.str.strip())


def combinations(keys: Sequence[Key]) -> tuple[Integers, int]:
    """A number for each row that sorts as its keys do, and a bound on those numbers.

    The bound is within a few times the number of rows, so that it can size an array.
    """
    fits = prod(len(key) + 1 for key in keys) < 2**31
    codes: np.ndarray = np.zeros(len(keys[0].codes), np.int32 if fits else np.int64)
    bound = 1
    for key in keys:
        has_blanks = int(key.codes.min(initial=0) < 0)
        codes *= len(key) + has_blanks
        codes += key.codes
        if has_blanks:
            codes += 1
        bound *= len(key) + has_blanks
        if bound > 4 * len(codes):
            found, codes = np.unique(codes, return_inverse=True)
            bound = len(found)
    return codes, bound


def one_row_of_each(keys: Sequence[Key]) -> Integers:
    """A row for each combination of the keys, in their order. Fewer than all, if two are alike."""
    codes, bound = combinations(keys)
    slots = np.full(bound, -1, np.int32)
    slots[codes] = np.arange(len(codes), dtype=np.int32)
    return (slots if slots.min(initial=0) >= 0 else slots[slots >= 0]).astype(np.intp)


def distinct(keys: Sequence[Key]) -> int:
    """How many combinations of the keys there are."""
    return len(one_row_of_each(keys))
