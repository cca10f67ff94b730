"""The weights that each scheme would give, side by side."""

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.core.comparison import Comparison
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.fit.prepare import prepare
from workbench.pipeline.fit.weighting import SCHEME_NAMES
from workbench.pipeline.select import failed_requirements


@for_each_group
def weights_by_scheme(result: Comparison) -> pd.DataFrame:
    """Criteria x schemes: each criterion's final share.

    Schemes that cannot be used here are left out.
    """
    return compare_schemes(result)[0]


def compare_schemes(result: Comparison) -> tuple[pd.DataFrame, dict[str, str]]:
    """The shares, and the reason for each scheme that is left out."""
    study, shares, reasons = result.study, {}, {}
    rows = np.setdiff1d(
        result.kept, failed_requirements(result.table, result.kept, study.objects)[0].index
    )
    for scheme in SCHEME_NAMES:
        try:
            varied = study.changed(weighting={"scheme": scheme})
            problem = prepare(result.table, varied, rows).problem
        except WorkbenchError as error:
            reasons[scheme] = str(error)
        else:
            shares[scheme] = pd.Series(problem.weights, problem.criteria)
    names = [each.name for each in study.criteria]
    return pd.DataFrame(shares).reindex(names).fillna(0.0), reasons
