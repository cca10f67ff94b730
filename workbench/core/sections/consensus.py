"""How the methods' rankings are combined."""

from typing import Literal

from workbench.core.sections.base import EMPTY, ByName, Names, Section, Weight


class Consensus(Section):
    """Empty `voters` means every method that respects the criterion weights. `weights` are by method."""

    rule: Literal["borda"] = "borda"
    voters: Names = ()
    weights: ByName[Weight] = EMPTY
