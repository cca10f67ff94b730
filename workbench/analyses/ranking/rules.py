"""What each rule of consensus would give."""

from contextlib import suppress

import numpy as np

from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.kernels.voting import RULES
from workbench.messages.errors import StudyError
from workbench.pipeline.consensus import form_consensus

MOST_COMPARED = {"kemeny": 200, "copeland": 100_000}  # objects for which a rule is tried unasked


def ranks_by_rule(result: Comparison) -> dict[str, Floats]:
    """The consensus ranks of the same study under each rule that is quick enough."""
    methods = {key: each for key, each in result.rankings.items() if each.kind == "method"}
    ranks: dict[str, Floats] = {}
    for rule in RULES:
        if rule == result.settled.consensus.rule:
            ranks[rule] = result.ranking().ranks
        elif result.problem.n <= MOST_COMPARED.get(rule, np.inf):
            study = result.settled.changed(consensus={"rule": rule})
            with suppress(StudyError):
                ranks[rule] = form_consensus(methods, result.problem, study)[1].ranks
    return ranks
