"""Charts of retro-regression coefficients."""

from typing import Any

import pandas as pd

from workbench.charts import common


def coefficient_paths(coefficients: pd.DataFrame, setting: str) -> Any:
    """Criteria x the values of a setting, strongest criterion first."""
    return common.labelled_paths(
        coefficients, coefficients.index[:6], common.PALETTE, setting.capitalize(), "Coefficient"
    )
