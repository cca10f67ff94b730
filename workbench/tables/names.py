"""Which columns name the objects, and labels that tell all objects apart."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.messages.errors import TableError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.tables.cells import Cells, one_spelling, shown
from workbench.tables.columns import are_codes
from workbench.tables.numerals import has_misread_signs, mostly_numbers
from workbench.tables.sheet_map import YEAR

_NAME = re.compile(
    r"name|\b(object|alternative|option|item|label|title|country|entity|city|state|company|firm|supplier|vendor|"
    r"product|model|candidate|school|university|team|player|project|site|nom|nombre|pays|land)$",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?i:(^|[\s_.-])(id|code|iso\d?|key|sku)$|^(#|no\.?|nr\.?|index)$)|[a-z]I[dD]$"
)
_PERIOD = re.compile(r"(?i)\b(year|date|time|period|quarter|month|jahr|année|año)\b")
_DATE = r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"


def guess_names(
    columns: Mapping[str, Cells], unheaded: Sequence[str], labelled: str | None
) -> list[str]:
    """The name columns. `labelled` is the one that holds the word Factor."""
    heads = {name: cells.take(slice(5000)) for name, cells in columns.items()}
    first = next(iter(heads))
    height = len(heads[first])
    if len(heads) == 1:
        return []
    variety = {
        name: pc.count_distinct(cells.text).as_py() / height for name, cells in heads.items()
    }
    words = [name for name, cells in heads.items() if not mostly_numbers(cells)]
    if labelled in words:
        return [labelled]

    def can_name(name: str) -> bool:
        """A column that is neither first nor called a name must look very much like one."""
        if name == first or _NAME.search(name):
            return bool(variety[name] > 0.5)
        lengths = pc.utf8_length(heads[name].text)
        leads = height >= 10 or list(heads).index(name) < 3
        return (
            leads
            and variety[name] > 0.9
            and pc.mean(lengths).as_py() < 60
            and not heads[name].like(_DATE).any()
            and not has_misread_signs(heads[name])
        )

    if fit := [name for name in words if can_name(name)]:
        best = max(variety[name] for name in fit)
        fit = [name for name in fit if variety[name] > 0.8 * best or _NAME.search(name)]
        called = [name for name in fit if _NAME.search(name)]
        technical = _IDENTIFIER.search(first) or heads[first].like(_DATE).any()
        if fit[0] == first and not technical and (variety[first] == best or not called):
            return [first]
        return (called or [name for name in fit if name != first] or fit)[:1]

    # No text names the objects, but a first column of identifiers or years may.
    called_so = (
        first in unheaded
        or _IDENTIFIER.search(first)
        or _NAME.search(first)
        or are_codes(heads[first])
    )
    whole = not heads[first].like(r"^-\d|^\d+[.,]\d+$").any()
    years = heads[first].like(YEAR).all() and (
        _PERIOD.search(first) or _in_steps_of_one(heads[first])
    )
    if first == labelled or (variety[first] == 1 and whole and (called_so or years)):
        return [first]
    return _repeating_names(heads, words)


def _in_steps_of_one(cells: Cells) -> bool:
    return len(cells) > 3 and set(np.diff(np.asarray(cells.text.cast(pa.int64())))) in ({1}, {-1})


def _repeating_names(heads: Mapping[str, Cells], words: list[str]) -> list[str]:
    """In a long table, an object's name and the period together tell the rows apart."""
    periods = [
        name
        for name, cells in heads.items()
        if _PERIOD.search(name) and cells.like(r"(19|20)\d\d").all()
    ]
    others = [name for name in words if name not in periods]
    called = [name for name in others if _NAME.search(name) and name in list(heads)[:3]]
    for name in called + others[:1]:
        for period in periods:
            pairs = pd.DataFrame({each: heads[each].as_typed() for each in (name, period)})
            if not pairs.duplicated().any():
                return [name, period]
    return called[:1]


def label_objects(names: Sequence[Cells], rows: np.ndarray) -> tuple[pd.Index, list[Note]]:
    """Labels from the name columns, and notes. `rows` are the objects' rows in the file, from 0."""
    if not names:
        return pd.RangeIndex(1, len(rows) + 1), []
    text, notes = names[0].text, []
    space = pa.scalar(" ", pa.large_string())
    for more in names[1:]:
        text = pc.coalesce(pc.binary_join_element_wise(text, more.text, space), text, more.text)
    if not pc.all(pc.ascii_is_printable(text), min_count=0).as_py():
        text = pa.array([each and one_spelling(each) for each in text.to_pylist()], text.type)
    if text.null_count:
        named = f"Named {count(text.null_count, 'object')} without a name by the row in the file."
        notes.append(Note(named, "names", settings=["input.name"]))
        numbers = pa.array(rows + 1).cast(pa.large_string())
        text = pc.coalesce(
            text, pc.binary_join_element_wise(pa.scalar("Row", space.type), numbers, space)
        )
    labels, repeats = made_unique(pd.Index(pd.array(text, dtype="str")), "names")
    return labels, notes + repeats


def made_unique(labels: pd.Index, what: str) -> tuple[pd.Index, list[Note]]:
    """Number the repeats, as in 'Acme', 'Acme (2)', with numbers that no other label has."""
    text = pa.array(labels.astype("str").fillna(""), pa.large_string())
    if len(pc.unique(text)) == len(text):
        return labels, []
    names = pd.Series(pd.array(text, dtype="str"))
    turns = names.groupby(names, sort=False).cumcount()
    repeats = names[turns > 0]
    numbered = repeats + " (" + (turns[turns > 0] + 1).astype("str") + ")"
    if numbered.isin(names[names.str.endswith(")")]).any():
        taken, last = set(names), dict.fromkeys(repeats, 1)
        free = []
        for name in repeats:
            last[name] += 1
            while f"{name} ({last[name]})" in taken:
                last[name] += 1
            free.append(f"{name} ({last[name]})")
        numbered = pd.Series(free, repeats.index, dtype="str")
    note = Note(
        f"Numbered repeated {what} to keep them apart: {listing(numbered)}.", f"repeated-{what}"
    )
    return pd.Index(names.mask(turns > 0, numbered), name=labels.name), [note]


def joined(labels: pd.Index) -> pd.Index:
    """The levels of a MultiIndex as one text."""
    if not isinstance(labels, pd.MultiIndex):
        return labels
    return pd.Index([" ".join(map(shown, parts)).strip() for parts in labels], dtype="str")


def locate(labels: pd.Index, wanted: Sequence[object]) -> np.ndarray:
    """The positions of the objects with these labels; '7' finds the label 7."""
    found = np.asarray(
        labels.get_indexer(pd.Index(list(wanted), dtype=object, tupleize_cols=False))
    )
    if (found < 0).any():
        as_text = labels.astype("str").get_indexer([str(each) for each in wanted])
        found = np.where(found < 0, as_text, found)
    if (found < 0).any():
        raise TableError(unknown("object", wanted[int(found.argmin())], labels[:20_000]))
    return found
