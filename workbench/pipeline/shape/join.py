"""Adding another table's columns, matched by name."""

from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from workbench.arrays import Integers
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note, as_note
from workbench.messages.wording import count, listing
from workbench.pipeline.shape.filters import has
from workbench.pipeline.shape.keys import key_of
from workbench.pipeline.shape.reshaping import taken_cells
from workbench.pipeline.shape.source import NAME_TOPICS, UNNAMED, plain_names
from workbench.study.study import Study
from workbench.tables.cells import folded
from workbench.tables.table import Table

_SETTINGS = ["shape.join"]
_LISTED = 12


def joined(table: Table, other: Table, study: Study, filtered: bool = False) -> Table:
    """`table` with the columns of `other`. An object that `other` lacks has gaps in them.

    With `filtered`, some objects are gone already, so names that only `other` has are expected.
    """
    ours, theirs, matched_on = _names_to_match(table, other, study)
    repeated = theirs[theirs.duplicated() & (theirs != "")]
    if len(repeated):
        raise StudyError(
            f"{other.source} has more than one row for {listing(repeated.unique())}. A table to"
            " join needs one row for each name.",
            settings=_SETTINGS,
        )
    rows = _matching_rows(ours, theirs)
    if (rows < 0).all():
        raise StudyError(
            f"No name in {other.source} matches one in {table.source}: it has"
            f" {listing(theirs, most=3)}, and the objects are {listing(ours.unique(), most=3)}."
            " Give its column of names the same heading as theirs.",
            settings=_SETTINGS,
        )
    columns = [name for name in other.frame if name not in matched_on]
    if both := [name for name in columns if has(table, name)]:
        raise StudyError(
            f"Both {table.source} and {other.source} have {listing(both)}. Rename or delete the"
            " column in one of them.",
            settings=_SETTINGS,
        )
    if not columns:
        raise StudyError(f"{other.source} has no column besides the names.", settings=_SETTINGS)
    added = {name: taken_cells(other.frame[name].array, rows) for name in columns}
    notes = [as_note(note) for note in other.notes]
    notes = [note.within(f"{other.source}: ") for note in notes if note.topic not in NAME_TOPICS]
    return replace(
        table,
        frame=pd.concat([table.frame, pd.DataFrame(added, index=table.frame.index)], axis=1),
        unclear=table.unclear | (other.unclear & set(columns)),
        directions={**other.directions, **table.directions},
        weights={**other.weights, **table.weights},
        notes=(*table.notes, *notes, *_unmatched(ours, theirs, rows, other.source, filtered)),
    )


def _names_to_match(
    table: Table, other: Table, study: Study
) -> tuple[pd.Index, pd.Index, list[str]]:
    """Each row's name in both tables, and the columns of `other` that hold them.

    Columns of the same heading are matched, so that a table by country can join one by country and
    year. Without any, the names are matched as they were read.
    """
    splits = [name for name in (study.objects.by, study.objects.period) if name]
    headings = {folded(name): name for name in (*other.names, *other.frame)}
    candidates = dict.fromkeys([*table.names, *(name for name in splits if has(table, name))])
    shared = {name: headings[folded(name)] for name in candidates if folded(name) in headings}
    ours = [key_of(table, name).row_texts() for name in shared]
    theirs = [key_of(other, name).row_texts() for name in shared.values()]
    matched_on = list(shared.values())
    if all(name in splits for name in shared):
        ours.insert(0, plain_names(table, without=splits))
        if heading := _column_of_names(other, matched_on):
            theirs.insert(0, key_of(other, heading).row_texts())
            matched_on.append(heading)
        else:
            theirs.insert(0, plain_names(other, without=matched_on))
    return _as_one(ours), _as_one(theirs), matched_on


def _column_of_names(other: Table, taken: list[str]) -> str | None:
    """A DataFrame with numbered rows has its names in its first column of text."""
    if list(other.names) != [UNNAMED] or other.names[UNNAMED].dtype.kind not in "iu":
        return None
    texts = [name for name in other.frame if name not in (*other.numeric_columns, *taken)]
    return texts[0] if texts and other.frame[texts[0]].is_unique else None


def _as_one(parts: list[pd.Series]) -> pd.Index:
    return pd.Index(parts[0].str.cat(parts[1:], sep=" ") if parts[1:] else parts[0])


def _matching_rows(ours: pd.Index, theirs: pd.Index) -> Integers:
    """Exact matches; then, among the names left over, those that differ in case or spacing."""
    named = np.flatnonzero(theirs != "")
    rows: Integers = np.r_[named, -1][theirs[named].get_indexer(ours)]
    if (rows >= 0).all():
        return rows
    spare = np.setdiff1d(named, rows)
    spellings = pd.Series(spare, theirs[spare].map(folded))
    spellings = spellings[~spellings.index.duplicated(keep=False)]
    lacking = np.flatnonzero(rows < 0)
    rows[lacking] = spellings.reindex(ours[lacking].map(folded), fill_value=-1)
    return rows


def _unmatched(
    ours: pd.Index, theirs: pd.Index, rows: Integers, source: str, filtered: bool
) -> list[Note]:
    lacking = list(ours[rows < 0].unique())
    spare = [name for name in theirs.delete(rows[rows >= 0]) if name]
    notes = []
    if lacking:
        text = (
            f"{source} has no row for {count(len(lacking), 'name')}, which leaves gaps:"
            f" {_with_nearest(lacking, spare)}."
        )
        notes.append(Note(text, "join", "warning", _SETTINGS))
    if spare and (lacking or not filtered):
        text = (
            f"{count(len(spare), 'name')} in {source} matched no object:"
            f" {_with_nearest(spare, lacking)}."
        )
        notes.append(Note(text, "join", "warning", _SETTINGS))
    return notes


def _with_nearest(names: list[str], candidates: list[str]) -> str:
    by_spelling = {name.casefold(): name for name in candidates[:5000]}
    words = []
    for name in names[:_LISTED]:
        nearest = get_close_matches(name.casefold(), by_spelling, n=1, cutoff=0.5)
        words.append(f"'{name}' (nearest: '{by_spelling[nearest[0]]}')" if nearest else f"'{name}'")
    return listing([*words, *names[_LISTED:]], most=_LISTED, quote=False)
