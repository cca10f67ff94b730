"""Each criterion's own weight, under the study's weighting scheme."""

import numpy as np

from workbench.core.problem import Floats, Problem
from workbench.core.sections.weighting import Weighting


def scheme_weights(problem: Problem, settings: Weighting) -> tuple[Floats, list[str]]:
    """Non-negative weights for `problem.criteria`, before they pass down the tree, and notes about them."""
    return np.array([criterion.weight for criterion in problem.settings]), []
