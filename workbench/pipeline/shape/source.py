"""The tables that the shaping stage starts from: the main one, and the one to join to it."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from pathlib import Path

import pandas as pd

from workbench.files import bundled_folder
from workbench.messages.errors import TableError
from workbench.pipeline.shape.keys import key_of
from workbench.pipeline.sources import Data, load_table
from workbench.study.study import Study
from workbench.tables.frames import from_frame
from workbench.tables.read import read
from workbench.tables.table import Table

UNNAMED = "(index)"  # the heading of a DataFrame's index that has none
NAME_TOPICS = ("names", "repeated-names")  # notes of the reader that a reshaping makes untrue


@dataclass(frozen=True, eq=False)
class _WithJoined(Table):
    """A table that carries the one to join, so that ranking it again opens no file."""

    joined: Table | None = None
    joined_name: str | None = None


def with_joined(source: Table, joined: Table, name: str | None) -> Table:
    """`source`, carrying the table that a study with `shape.join == name` will join to it."""
    own = {each.name: getattr(source, each.name) for each in fields(Table)}
    return _WithJoined(**own, joined=joined, joined_name=name)


def joined_table(source: Table, study: Study) -> Table | None:
    """The table to join: the one that `source` carries, or else the study's file."""
    name = study.shape.join
    if isinstance(source, _WithJoined) and source.joined_name == name:
        return source.joined
    if name is None:
        return None
    return read(joined_path(study))


def joined_path(study: Study) -> Path:
    """The file to join. An example's is found wherever the package is installed."""
    path = Path(study.shape.join or "")
    bundled = bundled_folder("datasets") / path.name
    if study.input.example is not None and not path.exists() and bundled.is_file():
        return bundled
    return path


def load_source(data: Data, study: Study, join: Data = None) -> tuple[Table, Study]:
    """The table that `data` or the study names, carrying the one to join; and the study, naming it.

    `join` replaces the study's file. A DataFrame has no path, so the study then names none.
    """
    if isinstance(data, pd.DataFrame) and study.shape.reshapes:
        source = _with_repeating_names(data, study)
    else:
        source = load_table(data, study.input, study.objects.exclude)
        if not isinstance(data, Table) and (answers := source.recipe.get("rows")):
            study = study.changed(input={"rows": answers})  # with those that `exclude` gave
    if isinstance(join, str | Path):
        study = study.changed(shape={"join": str(Path(join).expanduser().absolute())})
    if isinstance(join, pd.Series | pd.DataFrame):
        joined = _with_repeating_names(pd.DataFrame(join), study)
        join = replace(joined, source="the joined table")
    if isinstance(join, Table):
        path = join.recipe.get("path")
        return with_joined(source, join, path), study.changed(shape={"join": path})
    if join is not None and not isinstance(join, str | Path):
        raise TableError(
            f"The table to join is a path or a pandas DataFrame, not a {type(join).__name__}.",
            settings=["shape.join"],
        )
    if (found := joined_table(source, study)) is not None:
        source = with_joined(source, found, study.shape.join)
    return source, study


def _with_repeating_names(frame: pd.DataFrame, study: Study) -> Table:
    """A DataFrame whose rows are numbered, with its index among the columns of names."""
    names = {}
    for level, heading in enumerate(frame.index.names):
        heading = UNNAMED + " " * level if heading is None else str(heading)
        if heading not in frame:
            names[heading] = frame.index.get_level_values(level).array
    rows = pd.RangeIndex(1, len(frame) + 1)
    # Columns that only tell rows apart need not be read as numbers or words.
    keys = {*study.shape.columns} - {*study.shape.long[1:]}
    aside = [name for name in frame.columns.unique() if name in keys and frame[name].ndim == 1]
    table = from_frame(frame.drop(columns=aside).set_axis(rows))
    names |= {name: frame[name].array for name in aside}
    layout = replace(table.layout, name_columns=tuple(filter(None, frame.index.names)))
    return replace(table, names=pd.DataFrame(names, rows, copy=False), layout=layout)


def plain_names(table: Table, without: Collection[str] = ()) -> pd.Series:
    """Each row's name, without the number that keeps namesakes apart or the columns `without`."""
    parts = [key_of(table, name).row_texts() for name in table.names if name not in without]
    if not parts:
        labels = pd.Series(table.frame.index.astype("str"))
        stems = labels.str.replace(r" \(\d+\)$", "", regex=True)
        return stems.where(stems.isin(labels), labels)
    return parts[0].str.cat(parts[1:], sep=" ") if parts[1:] else parts[0]
