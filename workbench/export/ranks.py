"""A comparison's ranks as one flat table, and as JSON, in the order of the input."""

from typing import Any

import pandas as pd

from workbench.core.comparison import Comparison
from workbench.views.blocks import distinct
from workbench.views.ranking import filled_criteria


def source_columns(result: Comparison) -> pd.DataFrame:
    """The table's own columns, so that results join back to it. Names are included unless they are the labels."""
    names, frame = result.table.names, result.table.frame
    if len(names.columns) != 1 or not names.iloc[:, 0].astype("str").array.equals(frame.index.astype("str").array):
        frame = pd.concat([names, frame], axis=1)
    return frame.iloc[result.kept]


def ranks_table(result: Comparison) -> pd.DataFrame:
    """Each object's label, its ranks and scores, remarks on it, and its row of the table."""
    pieces = [
        result.objects.to_frame(name="object"),
        result.consensus[["rank", "score"]].add_prefix("consensus_"),
        result.spread.add_suffix("_rank"),
        result.ranks.add_suffix("_rank"),
        result.scores.add_suffix("_score"),
    ]
    for name, remarks in (("filled", filled_criteria(result)), ("unranked", result.unranked)):
        if len(remarks):
            pieces.append(remarks.reindex(result.objects).rename(name))
    table = pd.concat([piece.reset_index(drop=True) for piece in (*pieces, source_columns(result))], axis=1)
    return table.set_axis(distinct(table.columns), axis=1)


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
        "columns": source_columns(result),
        "notes": result.notes,
    }
