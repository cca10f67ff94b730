"""Who rose and who fell between two comparisons."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from workbench.core.comparison import CONSENSUS, Comparison, whole_numbers
from workbench.kernels.ranks import rank_scores
from workbench.messages.wording import listing


@dataclass(frozen=True, eq=False)
class Movement:
    """Objects carry their labels in the later comparison; those gone carry their earlier ones.

    ranks  the objects ranked both times, best first: before, after, change (positive is a rise), and
           like_for_like, the change among these objects alone
    new    the rank of each object that is ranked only now; `gone`, of each that was ranked only before
    """

    ranks: pd.DataFrame
    new: pd.Series
    gone: pd.Series
    notes: list[str]


def movement(before: Comparison, after: Comparison, key: str = CONSENSUS) -> Movement:
    """Compare one ranking, by default the consensus, across two studies, tables or groups.

    Objects are matched by their names as typed where those are unique, and otherwise by their
    labels.
    """
    old, new = (_ranks(result, key) for result in (before, after))
    old_names, new_names = _telling_names(_names(before, old.index), _names(after, new.index))
    repeated = old_names[old_names.duplicated()].union(new_names[new_names.duplicated()]).unique()
    old_keys, new_keys = (
        (
            ("name " + names).where(~names.isin(repeated), "label " + ranks.index.astype("str"))
            if len(repeated)
            else names
        )
        for names, ranks in ((old_names, old), (new_names, new))
    )
    earlier = old_keys.get_indexer(new_keys)
    common, stayed = earlier >= 0, np.zeros(len(old), bool)
    stayed[earlier[common]] = True
    first, second = old.to_numpy()[earlier[common]], new.to_numpy()[common]
    columns = {
        "before": first,
        "after": second,
        "change": first - second,
        "like_for_like": (
            rank_scores(-first)[0] - rank_scores(-second)[0] if common.any() else first
        ),
    }
    notes, same_table = [], before.source.frame.equals(after.source.frame)
    if len(repeated) and not (same_table and np.array_equal(before.kept, after.kept)):
        notes.append(
            f"Several objects are called {listing(repeated)}, so those are matched by their"
            " numbered labels, which follow the order of the rows. Give each a name of its own to"
            " be sure."
        )
    if not same_table and pd.api.types.is_integer_dtype(new.index):
        notes.append("The objects are matched by number. Check that both tables number them alike.")
    return Movement(
        ranks=pd.DataFrame(
            {name: whole_numbers(each) for name, each in columns.items()}, new.index[common]
        ),
        new=new[~common].astype(int),
        gone=old[~stayed].astype(int),
        notes=notes,
    )


def _ranks(result: Comparison, key: str) -> pd.Series:
    ranks = pd.Series(result.ranking(key).ranks, index=result.problem.objects, name="rank")
    return ranks.dropna().sort_values(kind="stable")


def _names(result: Comparison, labels: pd.Index) -> pd.DataFrame:
    table = result.table
    if len(table.names.columns):
        return table.names.iloc[table.frame.index.get_indexer(labels)]
    # A DataFrame's index is not kept as typed: 'Acme (2)' beside 'Acme' is a repeat.
    text = labels.astype("str")
    if labels.dtype.kind in "iu":
        return pd.DataFrame({"name": text})
    bare = text.str.replace(r" \(\d+\)$", "", regex=True)
    return pd.DataFrame({"name": bare.where(table.frame.index.get_indexer(bare) >= 0, text)})


def _telling_names(old: pd.DataFrame, new: pd.DataFrame) -> list[pd.Index]:
    """Each side's names as one text, without a part that is constant on both sides, such as the
    year.
    """
    if old.shape[1] == new.shape[1] > 1:
        telling = (old.nunique().to_numpy() > 1) | (new.nunique().to_numpy() > 1)
        old, new = (names.loc[:, telling | ~telling.any()] for names in (old, new))
    texts = (names.astype("str").fillna("") for names in (old, new))
    return [
        pd.Index(reduce(lambda a, b: a + " " + b, (part for _, part in each.items())))
        for each in texts
    ]
