"""A table scored by a fixed model, as a file."""

import pandas as pd

from workbench.analyses.model.fixed import Applied
from workbench.export.files import views_bytes
from workbench.export.ranks import beside_source, source_columns
from workbench.export.text import csv_bytes, json_bytes


def applied_bytes(applied: Applied, kind: str) -> bytes:
    """CSV and JSON keep the input order."""
    if kind == "csv":
        return _csv(applied)
    if kind == "json":
        return _json(applied)
    return views_bytes(applied.views(), kind, applied.notes)


def _csv(applied: Applied) -> bytes:
    pieces = [pd.concat([applied.scores, applied.ranks], axis=1)]
    if applied.earlier is not None:
        pieces.append(applied.earlier[["score", "rank"]].add_prefix("earlier_"))
    pieces.append(applied.pillars.add_suffix("_score"))
    return csv_bytes(
        beside_source(pieces, applied.filled, applied.unranked, applied.table, applied.kept)
    )


def _json(applied: Applied) -> bytes:
    drift, moved = applied.drift, applied.movement
    return json_bytes(
        {
            "objects": applied.scores.index.astype("str"),
            "score": applied.scores,
            "rank": applied.ranks,
            "earlier": applied.earlier,
            "new": moved and moved.new.index.astype("str"),
            "gone": moved and moved.gone.index.astype("str"),
            "pillars": applied.pillars,
            "unranked": {str(label): reason for label, reason in applied.unranked.items()},
            "filled": applied.filled.astype("str").to_dict("records"),
            "columns": source_columns(applied.table, applied.kept),
            "drift": drift and vars(drift) | {"weights": drift.weights.reset_index()},
            "notes": applied.notes,
        }
    )
