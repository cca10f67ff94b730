"""Charts of retro-regression coefficients."""

from typing import Any

import pandas as pd

from workbench.views import forms


def coefficient_paths(coefficients: pd.DataFrame, setting: str) -> Any:
    """Criteria x the values of a setting, strongest criterion first."""
    return forms.labelled_paths(
        coefficients, coefficients.index[:6], forms.PALETTE, setting.capitalize(), "Coefficient"
    )
