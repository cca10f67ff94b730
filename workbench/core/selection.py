"""The Selection: which rows of the table take part, decided once for every analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.arrays import Integers


@dataclass(frozen=True, eq=False)
class Selection:
    """Rows are positions in the table, in rising order.

    kept     the rows that appear in the results: those that no filter takes out
    failing  those of them that cannot be ranked, such as for a requirement, and their `reasons`
    groups   under `by` or `period`, the selection of each group
    """

    kept: Integers
    failing: Integers
    reasons: np.ndarray
    notes: Sequence[str] = ()
    groups: Mapping[str, "Selection"] = field(default_factory=dict)

    @cached_property
    def admitted(self) -> Integers:
        """The rows that go on to be ranked, unless they have gaps."""
        if not len(self.failing):
            return self.kept
        return np.setdiff1d(self.kept, self.failing, assume_unique=True)

    @cached_property
    def refused(self) -> pd.Series:
        """The reason for each failing row, by row."""
        return pd.Series(self.reasons, index=self.failing, dtype="str")

    def refusing(self, rows: Integers, reasons: np.ndarray | str) -> "Selection":
        """The selection in which `rows` fail too. A row keeps the first reason that it got."""
        added = np.broadcast_to(np.asarray(reasons, dtype=object), rows.shape)
        failing, first = np.unique(np.concatenate([self.failing, rows]), return_index=True)
        all_reasons = np.concatenate([self.reasons, added])[first]
        return Selection(self.kept, failing, all_reasons, self.notes, self.groups)
