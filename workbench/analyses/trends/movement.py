"""Who rose and who fell between two rankings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from workbench.analyses.groups import ByGroup
from workbench.arrays import Floats
from workbench.core.comparison import Comparison, whole_numbers
from workbench.core.ranking import CONSENSUS
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.shape.source import plain_names
from workbench.study.model import MOST_REMEMBERED, Earlier
from workbench.tables.table import Table
from workbench.views.blocks import View
from workbench.views.result import Result

BY_NUMBER = Note(
    "The objects are matched by number. Check that both tables number them alike.",
    "matching",
    "warning",
    ["input.name"],
)


@dataclass(frozen=True, eq=False, repr=False)
class Movement(Result):
    """Objects carry their labels in the later ranking; those gone carry their earlier ones.

    ranks     the objects ranked both times, best first: before, after, change (positive is a
              rise), and like_for_like, the change among these objects alone
    new       the rank of each object that is ranked only now
    gone      the rank of each object that was ranked only before
    earlier   for each row of `ranks`, the object's label in the earlier ranking
    rescaled  whether each side had a scale of its own
    """

    ranks: pd.DataFrame
    new: pd.Series
    gone: pd.Series
    earlier: pd.Index
    notes: list[str]
    rescaled: bool = False

    def views(self) -> list[View]:
        from workbench.analyses.trends.movement_view import movement_view

        return [movement_view(self)]


def movement(before: Comparison, after: Comparison, key: str = CONSENSUS) -> Movement:
    """Compare one ranking across two studies, tables, groups or periods.

    Objects are matched by their names as typed where those are unique, and otherwise by their
    labels.

    Args:
        before: The earlier comparison.
        after: The later one.
        key: The ranking to follow.

    Returns:
        Each object's `ranks` on both sides and their change. If both are ranked within groups, a
        mapping of each group that both have to its Movement.

    >>> import workbench as wb
    >>> moved = movement(wb.compare("cars"), wb.compare("cars", weights={"hp": 4}), "uti")
    >>> moved.ranks["change"].idxmax()
    'Chrysler Imperial'
    """
    if before.groups or after.groups:
        return _for_matching_groups(before.groups, after.groups, key)  # type: ignore[return-value]
    old, new = _ranks(before, key), _ranks(after, key)
    names = _telling_names(_names(before, old.index), _names(after, new.index))
    same_table = before.source.frame.equals(after.source.frame)
    same_rows = same_table and np.array_equal(before.kept, after.kept)
    notes: list[str] = [] if same_rows else _namesake_notes(*names)
    if not same_table and pd.api.types.is_integer_dtype(new.index):
        notes.append(BY_NUMBER)
    one_scale = same_rows or (before.pooled is not None and before.pooled is after.pooled)
    return moves(old, new, _identities([old.index, new.index], names), notes, not one_scale)


def movement_since_group(result: Comparison, start: str, key: str = CONSENSUS) -> ByGroup:
    """Every other group against the one called `start`; or the result's period against that."""
    parts = result.groups or result.periods
    if start not in parts:
        raise StudyError(unknown("group", start, parts), settings=["objects.by"])
    others = {name: each for name, each in parts.items() if name != start}
    if result.period in others:
        others = {result.period: result}
    return _for_matching_groups(dict.fromkeys(others, parts[start]), others, key)


def _for_matching_groups(
    before: Mapping[str, Comparison], after: Mapping[str, Comparison], key: str
) -> ByGroup:
    found = {name: movement(before[name], after[name], key) for name in after if name in before}
    if not found:
        raise StudyError(
            "There are no two groups to compare. Rank both sides within the same column.",
            settings=["objects.by"],
        )
    lone = [name for name in {**before, **after} if name not in found]
    return ByGroup(found, dict.fromkeys(lone, "It is on one side only, and is not compared."))


def remembered(result: Comparison, key: str = CONSENSUS, scores: Floats | None = None) -> Earlier:
    """A ranking as plain values, to keep in a study. Or else these `scores` of its objects."""
    if result.problem.n > MOST_REMEMBERED:
        raise StudyError(
            f"A study can remember the ranks of {MOST_REMEMBERED:,} objects, not of"
            f" {result.problem.n:,}."
        )
    objects = result.problem.objects
    ranks = result.ranking(key).ranks if scores is None else rank_scores(scores)[0]
    ranked = ~np.isnan(ranks)
    only = result.period or result.settled.objects.only
    return Earlier(
        title=table_title(result.table, only),
        names=identities(result.table, objects[ranked], _split_by(result)).tolist(),
        ranks=ranks[ranked].astype(int).tolist(),
        scores=() if scores is None else scores[ranked].tolist(),
    )


def movement_since(earlier: Earlier, result: Comparison, key: str = CONSENSUS) -> Movement:
    """The movement since a remembered ranking."""
    new = _ranks(result, key)
    elsewhere = not earlier.title.startswith(result.table.source)
    notes: list[str] = [BY_NUMBER] if elsewhere and new.index.dtype.kind in "iu" else []
    names = identities(result.table, new.index, _split_by(result))
    return moves_since(earlier, new, names, notes, elsewhere)


def moves_since(
    earlier: Earlier, new: pd.Series, names: pd.Index, notes: list[str], rescaled: bool = False
) -> Movement:
    """`new` are ranks by label, best first, and `names` their `identities`."""
    old = pd.Series(earlier.ranks, pd.Index(earlier.names, dtype="str"), float, "rank")
    old = old.sort_values(kind="stable")
    return moves(old, new, [old.index, names], notes, rescaled)


def moves(
    old: pd.Series, new: pd.Series, names: list[pd.Index], notes: list[str], rescaled: bool = False
) -> Movement:
    """Two series of ranks, best first. `names` has, for each, what identifies its objects."""
    places = names[0].get_indexer(names[1])
    common = places >= 0
    stayed = np.zeros(len(old), dtype=bool)
    stayed[places[common]] = True
    first, second = old.to_numpy(float)[places[common]], new.to_numpy(float)[common]
    columns = {
        "before": first,
        "after": second,
        "change": first - second,
        "like_for_like": rank_scores(-first)[0] - rank_scores(-second)[0],
    }
    ranks = {name: whole_numbers(each) for name, each in columns.items()}
    return Movement(
        ranks=pd.DataFrame(ranks, new.index[common]),
        new=new[~common].astype(int),
        gone=old[~stayed].astype(int),
        earlier=old.index[places[common]],
        notes=notes,
        rescaled=rescaled,
    )


def table_title(table: Table, only: str | None) -> str:
    """A table's name, with the group or the period that is meant."""
    return f"{table.source} ({only})" if only else table.source


def identities(table: Table, labels: pd.Index, split_by: str | None = None) -> pd.Index:
    """For each label, a distinct text by which another year's table would know the object."""
    return _identities([labels], _telling_names(_typed_names(table, labels, split_by)))[0]


def _ranks(result: Comparison, key: str) -> pd.Series:
    ranks = pd.Series(result.ranking(key).ranks, index=result.problem.objects, name="rank")
    return ranks.dropna().sort_values(kind="stable")


def _split_by(result: Comparison) -> str | None:
    return result.settled.objects.period or result.settled.objects.by


def _names(result: Comparison, labels: pd.Index) -> pd.DataFrame:
    return _typed_names(result.table, labels, _split_by(result))


def _typed_names(table: Table, labels: pd.Index, split_by: str | None) -> pd.DataFrame:
    """The name columns as typed, without the one that holds the group or the period."""
    names = table.names.loc[:, table.names.columns != split_by]
    if not len(names.columns):
        names = plain_names(table, [split_by or ""]).to_frame()
    return names.iloc[table.frame.index.get_indexer(labels)]


def _telling_names(*sides: pd.DataFrame) -> list[pd.Index]:
    """Each side's names as one text, without a part that is constant on all, such as the year."""
    if len({len(side.columns) for side in sides}) == 1:
        telling = np.any([side.nunique().to_numpy() > 1 for side in sides], axis=0)
        if telling.any():
            sides = tuple(side.loc[:, telling] for side in sides)
    texts = (side.astype("str").fillna("") for side in sides)
    return [
        pd.Index(reduce(lambda a, b: a + " " + b, (part for _, part in each.items())))
        for each in texts
    ]


def _identities(labels: list[pd.Index], names: list[pd.Index]) -> list[pd.Index]:
    """On each side the names or, for those that repeat, the numbered labels."""
    found = []
    for own, typed in zip(labels, names, strict=True):
        mixed = typed.where(~typed.duplicated(keep=False), own.astype("str"))
        found.append(mixed if mixed.is_unique else own.astype("str"))
    return found


def _namesake_notes(old: pd.Index, new: pd.Index) -> list[str]:
    repeated = old[old.duplicated()].union(new[new.duplicated()]).unique()
    if repeated.empty:
        return []
    text = (
        f"Several objects are called {listing(repeated)}, so those are matched by their numbered"
        " labels, which follow the order of the rows. Give each a name of its own to be sure."
    )
    return [Note(text, "matching", "warning", ["input.name"])]
