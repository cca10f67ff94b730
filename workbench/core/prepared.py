"""What the fitting stage leaves on the result."""

from dataclasses import dataclass

import pandas as pd

from workbench.arrays import Integers
from workbench.core.problem import Problem


@dataclass(frozen=True, eq=False)
class Prepared:
    problem: Problem
    rows: Integers  # of the ranked objects, in the table
    unranked: pd.Series  # reasons, by row
    filled: pd.DataFrame
    notes: list[str]
