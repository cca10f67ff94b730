"""A table scored by a fixed model, as a file."""

import pandas as pd

from workbench.analysis.model import Applied
from workbench.export.files import views_bytes
from workbench.export.text import csv_bytes, json_bytes
from workbench.views.model import applied_view


def applied_bytes(applied: Applied, kind: str, chart: str | None = None) -> bytes:
    """CSV and JSON keep the input order."""
    objects = applied.scores.index.astype("str")
    columns = {"score": applied.scores.array, "rank": applied.ranks.array}
    if kind == "csv":
        reasons = applied.unranked.reindex(applied.scores.index).array
        return csv_bytes(pd.DataFrame({"object": objects, **columns, "unranked": reasons}))
    if kind != "json":
        return views_bytes([applied_view(applied)], kind, applied.notes, chart)
    drift = applied.drift and vars(applied.drift) | {"weights": applied.drift.weights.reset_index()}
    return json_bytes(
        {
            "objects": objects,
            "score": applied.scores,
            "rank": applied.ranks,
            "unranked": {str(label): reason for label, reason in applied.unranked.items()},
            "drift": drift,
            "notes": applied.notes,
        }
    )
