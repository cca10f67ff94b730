"""Does any ranking put an object below one that it dominates?"""

import numpy as np
import pandas as pd

from workbench import kernels
from workbench.analyses.groups import for_each_group
from workbench.analyses.pareto.dominance import check_dominance_applies
from workbench.core.comparison import Comparison, whole_numbers
from workbench.views.origins import keeps_origin


@keeps_origin
@for_each_group
def dominance_audit(result: Comparison) -> pd.DataFrame:
    """Check whether any ranking puts an object above one that dominates it.

    Args:
        result: A comparison.

    Returns:
        One row for each ranking and the consensus. `violations` counts such objects. Where there
        are any, the other columns give the pair that lies furthest apart: `dominator`, `dominated`
        and their ranks.

    >>> import workbench as wb
    >>> int(dominance_audit(wb.compare("cars")).loc["uti", "violations"])
    0
    """
    problem, rankings = result.problem, result.rankings_and_consensus
    check_dominance_applies(result, "the dominance audit", len(rankings))
    ranks = np.array([each.ranks for each in rankings.values()])
    found = kernels.dominance_violation(problem.coded, ranks)
    table = pd.DataFrame(
        {"violations": [each.objects if each else 0 for each in found]}, index=list(rankings)
    )
    for role in ("dominator", "dominated"):
        places = [each and getattr(each, role) for each in found]
        table[role] = np.array(
            [None if at is None else problem.objects[at] for at in places], dtype=object
        )
        table[f"{role}_rank"] = whole_numbers(
            np.array(
                [np.nan if at is None else row[at] for row, at in zip(ranks, places, strict=True)]
            )
        )
    return table
