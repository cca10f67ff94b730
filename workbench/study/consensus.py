"""How the methods' rankings are combined."""

from typing import Literal

from workbench.study.base import EMPTY, ByName, Names, Section, Weight

Rule = Literal["borda", "median", "copeland", "kemeny", "pca"]


class Consensus(Section):
    """Empty `voters` means every method that respects the criterion weights.

    `weights` are by method.
    """

    rule: Rule = "borda"
    voters: Names = ()
    weights: ByName[Weight] = EMPTY
