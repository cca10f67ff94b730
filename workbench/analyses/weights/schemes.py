"""The weights that each scheme would give, side by side."""

import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.core.comparison import Comparison
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.fit.fitting import fit
from workbench.pipeline.fit.weighting import SCHEME_NAMES


@for_each_group
def weights_by_scheme(result: Comparison) -> pd.DataFrame:
    """Each criterion's share of the whole under every weighting scheme that can be used here.

    Args:
        result: A comparison. Over periods, the weights are those of all periods together.

    Returns:
        Criteria by schemes.

    >>> import workbench as wb
    >>> weights_by_scheme(wb.compare("cars")).loc["mpg", "manual"].item()
    0.25
    """
    return compare_schemes(result)[0]


def compare_schemes(result: Comparison) -> tuple[pd.DataFrame, dict[str, str]]:
    """The shares, and the reason for each scheme that is left out."""
    study, shares, reasons = result.settled, {}, {}
    readings = (result.pooled or result.prepared).readings
    for scheme in SCHEME_NAMES:
        try:
            problem = fit(readings, study.changed(weighting={"scheme": scheme})).problem
        except WorkbenchError as error:
            reasons[scheme] = error.text
        else:
            shares[scheme] = pd.Series(problem.weights, problem.criteria)
    names = [each.name for each in study.criteria]
    return pd.DataFrame(shares).reindex(names).fillna(0.0), reasons
