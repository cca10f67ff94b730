"""A comparison's ranks as one flat table, and as JSON, in the order of the input."""

from typing import Any

import pandas as pd

from workbench.analyses.ranking.view import filled_criteria
from workbench.arrays import Integers
from workbench.core.comparison import Comparison
from workbench.tables.table import Table
from workbench.views.blocks import distinct


def source_columns(table: Table, rows: Integers) -> pd.DataFrame:
    """The table's own columns, so that results join back to it.

    Names are included unless they are the labels.
    """
    names, labels = table.names, table.frame.index.astype("str")
    are_labels = len(names.columns) == 1 and names.iloc[:, 0].astype("str").array.equals(
        labels.array
    )
    wanted = [*(() if are_labels else names), *table.frame]
    return pd.DataFrame(
        {name: table.as_written(name) for name in wanted}, table.frame.index, copy=False
    ).iloc[rows]


def beside_source(
    pieces: list[pd.DataFrame],
    filled: pd.DataFrame,
    unranked: pd.Series,
    table: Table,
    rows: Integers,
) -> pd.DataFrame:
    """The labels of `rows`, the `pieces`, any remarks, and the table's own columns."""
    objects = table.frame.index[rows]
    remarks = {"filled": filled_criteria(filled), "unranked": unranked}
    remarked = [each.reindex(objects).rename(name) for name, each in remarks.items() if len(each)]
    parts = [objects.to_frame(name="object"), *pieces, *remarked, source_columns(table, rows)]
    flat = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return flat.set_axis(distinct(flat.columns), axis=1)


def ranks_table(result: Comparison) -> pd.DataFrame:
    """Each object's label, its ranks and scores, remarks on it, and its row of the table."""
    pieces = [
        result.consensus[["rank", "score"]].add_prefix("consensus_"),
        result.spread.add_suffix("_rank"),
        result.ranks.add_suffix("_rank"),
        result.scores.add_suffix("_score"),
    ]
    return beside_source(pieces, result.filled, result.unranked, result.table, result.kept)


def ranks_json(result: Comparison) -> dict[str, Any]:
    return {
        "objects": result.objects.astype("str"),
        "scores": result.scores,
        "ranks": result.ranks,
        "consensus": pd.concat([result.consensus, result.spread], axis=1),
        "voters": result.voters,
        "unranked": {str(label): reason for label, reason in result.unranked.items()},
        "filled": result.filled.astype("str").to_dict("records"),
        "skipped": result.skipped,
        "columns": source_columns(result.table, result.kept),
        "notes": result.notes,
    }
