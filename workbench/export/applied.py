"""A table scored by a fixed model, as a file."""

import pandas as pd

from workbench.analyses.model.fixed import Applied
from workbench.analyses.model.view import applied_view
from workbench.export.files import views_bytes
from workbench.export.ranks import beside_source, source_columns
from workbench.export.text import csv_bytes, json_bytes


def applied_bytes(applied: Applied, kind: str, chart: str | None = None) -> bytes:
    """CSV and JSON keep the input order."""
    if kind == "csv":
        scores = pd.concat([applied.scores, applied.ranks], axis=1)
        return csv_bytes(
            beside_source([scores], applied.filled, applied.unranked, applied.table, applied.kept)
        )
    if kind != "json":
        return views_bytes([applied_view(applied)], kind, applied.notes, chart)
    drift = applied.drift and vars(applied.drift) | {"weights": applied.drift.weights.reset_index()}
    return json_bytes(
        {
            "objects": applied.scores.index.astype("str"),
            "score": applied.scores,
            "rank": applied.ranks,
            "unranked": {str(label): reason for label, reason in applied.unranked.items()},
            "filled": applied.filled.astype("str").to_dict("records"),
            "columns": source_columns(applied.table, applied.kept),
            "drift": drift,
            "notes": applied.notes,
        }
    )
