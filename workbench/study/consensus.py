"""How the methods' rankings are combined."""

from typing import Literal

from workbench.study.base import EMPTY, Section, Weight
from workbench.study.names import ByMethod, MethodKeys

Rule = Literal["borda", "median", "copeland", "kemeny", "pca"]


class Consensus(Section):
    """Empty `voters` means every method. `weights` are by method."""

    rule: Rule = "borda"
    voters: MethodKeys = ()
    weights: ByMethod[Weight] = EMPTY
    # Set by the migration: count votes as format 1 did, until a run has named the voters.
    format_1_votes: bool = False
