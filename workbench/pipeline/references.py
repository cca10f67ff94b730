"""Columns of the table as rankings. They are compared with the methods but never vote."""

import numpy as np

from workbench.arrays import Integers
from workbench.core.ranking import Ranking
from workbench.messages.notes import Note
from workbench.study.study import Study
from workbench.tables.table import Table


def reference_rankings(
    table: Table, rows: Integers, study: Study
) -> list[tuple[Ranking, list[str]]]:
    found = []
    for column, direction in study.references.items():
        scores = table.numbers(column, rows) * (1 if direction == "max" else -1)
        covered = int(np.isfinite(scores).sum())
        notes: list[str] = []
        if covered < len(rows):
            text = (
                f"The reference '{column}' covers {covered:,} of the {len(rows):,} ranked "
                "objects, and is compared on those."
            )
            notes.append(Note(text, "references"))
        found.append((Ranking.of(f"ref:{column}", "reference", column, scores), notes))
    return found
