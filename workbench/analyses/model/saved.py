"""What every saved model is, an index or a scorecard: a file that scores any row alone."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.files import write_settings
from workbench.pipeline.derived import with_derived
from workbench.pipeline.sources import Data
from workbench.study.base import EMPTY, Section
from workbench.study.names import ByPlain
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.frames import from_frame
from workbench.tables.percentages import PercentForm, as_when_fitted, check_percent_forms
from workbench.tables.table import Table

if TYPE_CHECKING:
    from workbench.analyses.model.fixed import Applied


class ModelScores(NamedTuple):
    scores: Floats  # one for each row, NaN where there is none
    reasons: pd.Series  # why an object has no score, by label
    notes: list[str]


class SavedModel(Section):
    """The base of saved models. A kind of model adds its `format`, its `kind` and `score_rows`.

    derive         the formulas of the columns that the model computes from others
    percent_forms  how the fitted table wrote its columns, so that 12% is not taken for 0.12
    percent_cells  whether a workbook's 12% was read as 12 (shown) or as 0.12 (stored)
    """

    derive: ByPlain[str] = EMPTY
    percent_forms: ByPlain[PercentForm] = EMPTY
    percent_cells: Literal["shown", "stored"] = "stored"

    def score_rows(self, table: Table, rows: Integers) -> ModelScores:
        """Score some rows of a table that is `ready`."""
        raise NotImplementedError

    def recipe(self) -> Study:
        """The settings that turn a table's rows into the objects that the model scores."""
        return Study().changed(shape={"row_by_row": True})

    def rules_for(self, table: Table) -> Objects:
        """The recipe's settings about objects, as far as this table can take them."""
        return Objects()

    def as_fitted(self, table: Table) -> Table:
        """A table as it was read, with its percentages as the fitted table had them."""
        return as_when_fitted(table, self.percent_forms, self.percent_cells)

    def ready(self, table: Table, filters: Objects | None = None) -> Table:
        """The table with the model's derived columns. One that it has already is kept.

        A bad cell does not matter in an object that the `filters` leave out.
        """
        check_percent_forms(table, self.percent_forms)
        lacking = {name: text for name, text in self.derive.items() if name not in table.frame}
        return with_derived(table, lacking, filters or Objects())

    def score(self, table: Table | pd.DataFrame, rows: Integers | None = None) -> ModelScores:
        """The scores of a table's `rows`, or of all, with the reasons for those that have none."""
        table = self.ready(self.as_fitted(table) if isinstance(table, Table) else from_frame(table))
        return self.score_rows(table, np.arange(len(table.frame)) if rows is None else rows)

    def apply(self, data: Data, **options: Any) -> "Applied":
        """Score and rank a path, a Table or a DataFrame. The options are those of `apply_model`."""
        from workbench.analyses.model.fixed import apply_model

        return apply_model(self, data, **options)

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=2, exclude_none=True).encode() + b"\n"

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, which `load_model` reads."""
        write_settings(path, self.to_bytes(), ".json")
