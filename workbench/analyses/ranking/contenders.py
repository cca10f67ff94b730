"""Could an object that a gap left unranked have come first?"""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from workbench import kernels
from workbench.core.comparison import Comparison
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.ballot import Ballot
from workbench.pipeline.consensus import form_consensus
from workbench.pipeline.fit.fitting import best_case
from workbench.pipeline.rank import run_methods

MOST_RANKED_AGAIN = 2_000  # objects; beyond that, not being beaten outright by the leader must do
_found: WeakKeyDictionary[Comparison, pd.Index] = WeakKeyDictionary()


def contenders(result: Comparison) -> pd.Index:
    """The unranked objects that would lead if their gaps held the best known values."""
    if result not in _found:
        try:
            _found[result] = _contenders(result)
        except WorkbenchError:  # their other cells do not suit the study, so they cannot lead
            _found[result] = result.objects[:0]
    return _found[result]


def _contenders(result: Comparison) -> pd.Index:
    if result.prepared.ranked.all():
        return result.objects[:0]
    hopeful = best_case(result.pooled or result.prepared, result.settled)
    if hopeful is None:
        return result.objects[:0]
    if result.pooled:
        hopeful = hopeful.part(result.selection.admitted)
    problem, new = hopeful.problem, ~np.isin(hopeful.rows, result.rows)
    if problem.n > MOST_RANKED_AGAIN:
        leader = np.searchsorted(hopeful.rows, result.rows[result.ranking().ranks.argmin()])
        could_lead = ~kernels.dominated(problem.oriented, int(leader))
    else:
        ran = [key for key, each in result.rankings.items() if each.kind == "method"]
        voters = Ballot.of(result.settled, ran).keys
        done = run_methods(problem, result.settled, voters)
        ranks = form_consensus(done.rankings, problem, result.settled)[1].ranks
        could_lead = ranks <= ranks[~new].min()
    return result.table.frame.index[hopeful.rows[new & could_lead]]
