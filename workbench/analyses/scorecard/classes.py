"""Every column's coarse classes against the outcome, and the columns by information value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from workbench.analyses.outcomes.outcome import Evidence, gather_evidence, predictors, with_outcome
from workbench.analyses.scorecard.classing import Cells, Classing, find_classes
from workbench.core.comparison import Comparison
from workbench.kernels.executor import run_pieces
from workbench.pipeline.sources import Data, load_table, name_source, working_table
from workbench.study.file import load_study
from workbench.study.names import as_tuple
from workbench.study.options import Options, given_options, with_options
from workbench.study.study import Study
from workbench.tables.table import Table

STRENGTHS = {"negligible": 0.02, "weak": 0.1, "medium": 0.3, "strong": float("inf")}


@dataclass(frozen=True, eq=False)
class Classes:
    """`chosen` has the study's cuts where it gives any, and `best` never does.

    Strongest column first.
    """

    evidence: Evidence
    chosen: dict[str, Classing]
    best: dict[str, Classing]
    notes: list[str]

    @property
    def summary(self) -> pd.DataFrame:
        rows = [
            (each.iv, strength(each.iv), len(each.table), each.chi_square)
            for each in self.chosen.values()
        ]
        index = pd.Index(list(self.chosen), name="column")
        return pd.DataFrame(rows, index, ["iv", "strength", "classes", "chi_square"])


def strength(iv: float) -> str:
    """The credit analysts' rule of thumb."""
    return next(word for word, limit in STRENGTHS.items() if iv < limit)


def information_values(  # type: ignore[misc]
    data: Data | Comparison = None,
    outcome: str | None = None,
    *,
    good: Any = None,
    study: Study | str | Path | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """The columns by information value, with their number of classes and chi-square.

    Notes are in `attrs`.

    `data` is a Comparison or anything that `compare` takes, and needs no criteria. Of `compare`'s
    options, those that choose rows and columns apply, such as `row_weights`, `keep` and `ignore`.

    >>> information_values("credit").index[0]
    'status_of_existing_checking_account'
    """
    table, study = table_and_study(data, study, options)
    classes = classes_of(gather_evidence(table, with_outcome(study, column=outcome, good=good)))
    summary = classes.summary
    summary.attrs["notes"] = [
        *classes.notes,
        *(note for each in classes.chosen.values() for note in each.notes),
    ]
    return summary


def table_and_study(
    data: Data | Comparison, study: Study | str | Path | None, options: Mapping[str, Any]
) -> tuple[Table, Study]:
    """The working table and the study that a call names, without settling any criteria."""
    study, given = (
        load_study(study) if isinstance(study, str | Path) else study,
        given_options(options),
    )
    if isinstance(data, Comparison):
        study, data = study or data.study, data.source
    elif study is None or not isinstance(data, Table):
        study = name_source(data, study)
    ignore = dict.fromkeys([*study.ignore, *as_tuple(given.get("ignore", ()))])
    study = with_options(study, given).changed(ignore=list(ignore))
    return working_table(load_table(data, study.input), study), study


def classes_of(evidence: Evidence, columns: Sequence[str] = ()) -> Classes:
    """The classes of `columns`, or of every column that has no other role."""
    cells, notes = predictors(evidence, columns)
    unmoved = replace(evidence, outcome=evidence.outcome.changed(cuts={}))
    found = run_pieces(_classify, unmoved, list(cells.items()), "Classing columns")
    best = {each.name: each for each in found}
    moved = {
        name: _classify(evidence, (name, cells[name]))
        for name in evidence.outcome.cuts
        if name in cells
    }
    chosen = sorted((best | moved).values(), key=lambda each: -round(each.iv, 12))
    return Classes(evidence, {each.name: each for each in chosen}, best, evidence.notes + notes)


def _classify(evidence: Evidence, column: tuple[str, Cells]) -> Classing:
    return find_classes(*column, evidence.good, evidence.weights, evidence.outcome)
