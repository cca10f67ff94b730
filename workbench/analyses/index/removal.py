"""What leaving out each criterion or group does to the ranks of an index."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.analyses.index.tree import Node, index_params
from workbench.analyses.robustness.what_if import study_without
from workbench.core.comparison import Comparison
from workbench.kernels.executor import report
from workbench.messages.errors import NotApplicable, NothingToRank
from workbench.pipeline.compare import compare
from workbench.study.study import Study

TASK = "Leaving out each member"


def removal_seconds(result: Comparison) -> float:
    """An estimate, on one core."""
    problem = result.pooled.problem if result.pooled else result.problem
    members = problem.p + len(problem.groups)
    each = 0.003 * max(1, len(result.periods)) + 1e-4 * problem.p + 4e-8 * problem.n * problem.p
    return members * each


def removal_effects(result: Comparison, top: Node, members: Sequence[Node]) -> pd.DataFrame:
    """For each member: mean_shift and max_shift of rank without it, and new_leader if there is one.

    The shifts are NaN where nothing can be ranked without it.
    """
    before = pd.Series(top.ranks, index=result.problem.objects)
    study = _index_alone(result)
    effects = []
    for done, member in enumerate(members):
        report(TASK, done, len(members))
        effects.append(_effect(result, study, member, before))
    report(TASK, len(members), len(members))
    return pd.DataFrame(effects, columns=["mean_shift", "max_shift", "new_leader"])


def _effect(
    result: Comparison, study: Study, member: Node, before: pd.Series
) -> tuple[float, float, object]:
    try:
        without = study_without(study, member.name, is_group=bool(member.members))
        after = compare(result.source, study=without).ranks["composite"].dropna().astype(float)
    except (NothingToRank, NotApplicable):
        return np.nan, np.nan, None
    shifts = (after.reindex(before.index) - before).abs()
    leaders = after.index[after == 1]
    unseated = leaders.intersection(before.index[before == 1]).empty
    return shifts.mean(), shifts.max(), leaders[0] if unseated else None


def _index_alone(result: Comparison) -> Study:
    """The study with no other ranking than the index."""
    plain = Study()
    params = {"composite": index_params(result)}
    return result.settled.changed(
        methods=plain.methods.changed(run=["composite"], params=params), consensus=plain.consensus
    )
