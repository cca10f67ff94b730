"""A comparison's ranks as one flat table, and as JSON, in the order of the input."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.index.pillars import has_pillars, pillar_columns, pillars
from workbench.analyses.ranking.table import cells_by_object
from workbench.analyses.trends.trends import period_table
from workbench.arrays import Integers
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.tables.table import Table
from workbench.views.blocks import Grid, View, distinct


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
    return _beside(_with_remarks(pieces, filled, unranked, table.frame.index[rows]), table, rows)


def _with_remarks(
    pieces: list[pd.DataFrame], filled: pd.DataFrame, unranked: pd.Series, objects: pd.Index
) -> pd.DataFrame:
    remarks = {"filled": cells_by_object(filled), "unranked": unranked}
    remarked = [each.reindex(objects).rename(name) for name, each in remarks.items() if len(each)]
    return _side_by_side([objects.to_frame(name="object"), *pieces, *remarked])


def _beside(results: pd.DataFrame, table: Table, rows: Integers) -> pd.DataFrame:
    return _side_by_side([results, source_columns(table, rows)])


def _side_by_side(parts: list[pd.DataFrame | pd.Series]) -> pd.DataFrame:
    flat = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return flat.set_axis(distinct(flat.columns), axis=1)


def ranks_table(result: Comparison) -> pd.DataFrame:
    """Each object's label, its ranks and scores, remarks on it, and its row of the table.

    A panel gives all its periods, unless the study names one.
    """
    if not result.periods or result.settled.objects.only is not None:
        return _beside(_results(result), result.table, result.kept)
    periods = result.periods.values()
    rows = np.concatenate([each.kept for each in periods])
    stacked = pd.concat([_results(each) for each in periods], ignore_index=True)
    return _beside(stacked.iloc[np.argsort(rows)], result.table, np.sort(rows))


def _results(result: Comparison) -> pd.DataFrame:
    pieces = [_standing(result), _method_scores(result), *_further_columns(result)]
    return _with_remarks(pieces, result.filled, result.unranked, result.objects)


def rank_sheets(result: Comparison) -> list[View]:
    """The workbook's first sheets: plain tables, the best object first."""
    pieces = [_standing(result), *_further_columns(result)]
    ranks = beside_source(pieces, result.filled, result.unranked, result.table, result.kept)
    scores = pd.concat(
        [result.consensus["score"].rename("consensus_score"), _method_scores(result)], axis=1
    )
    scores = scores.reset_index(drop=True).join(ranks.filter(["filled"]))
    scores.insert(0, "object", ranks["object"])
    order = np.argsort(result.column(CONSENSUS, "ranks"), kind="stable")
    sheets = {"Ranks": ranks.iloc[order], "Scores": scores.iloc[order]}
    if result.periods:
        sheets["Periods"] = period_table(result)
    return [View(title, "", [Grid(title, frame)]) for title, frame in sheets.items()]


def ranks_json(result: Comparison) -> dict[str, Any]:
    content = {
        "objects": result.objects.astype("str"),
        "scores": result.scores,
        "ranks": result.ranks,
        "consensus": pd.concat([result.consensus, result.spread], axis=1),
        "voters": result.voters,
        "unranked": {str(label): reason for label, reason in result.unranked.items()},
        "filled": result.filled.astype("str").to_dict("records"),
        "clipped": result.clipped.astype("str").to_dict("records"),
        "skipped": result.skipped,
        "columns": source_columns(result.table, result.kept),
        "notes": result.notes,
        "provenance": result.study.provenance,
    }
    if has_pillars(result):
        found = pillars(result)
        content["pillars"] = {"scores": found.scores, "ranks": found.ranks}
    if result.settled.decision:
        content["decision"] = _decision(result).rename(columns={"outcome_reason": "reason"})
    if result.periods:
        content["periods"] = period_table(result)
    return content


def _standing(result: Comparison) -> pd.DataFrame:
    consensus = result.consensus[["rank", "score"]].add_prefix("consensus_")
    ranks = [result.spread.add_suffix("_rank"), result.ranks.add_suffix("_rank")]
    return pd.concat([consensus, *ranks], axis=1)


def _method_scores(result: Comparison) -> pd.DataFrame:
    return result.scores.add_suffix("_score")


def _further_columns(result: Comparison) -> list[pd.DataFrame]:
    """The pillars, the decision and the clipped cells, where there are any."""
    columns = [pillar_columns(result)]
    if result.settled.decision:
        columns.append(_decision(result))
    if len(clipped := result.clipped):
        columns.append(cells_by_object(clipped).reindex(result.objects).to_frame("clipped"))
    return columns


def _decision(result: Comparison) -> pd.DataFrame:
    # Imported here, so that a plain ranking does not wait for the robustness analyses to load.
    from workbench.analyses.decision.deciding import decision_columns

    return decision_columns(result)
