"""One ranking of the objects: a method's, the consensus, or one from outside."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from workbench.arrays import Booleans, Floats
from workbench.core.details import Details
from workbench.core.problem import read_only
from workbench.kernels.ranks import rank_scores

CONSENSUS = "consensus"
Kind = Literal["method", "consensus", "reference", "expert", "scorecard"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """One ranking of `problem.objects`. The arrays hold NaN for objects that it leaves out.

    ranks     1 is best; objects that tie fill a run of places, and share its first
    midranks  the middle of that run
    vote      what it counts in the consensus: 1 for a full vote, 0 for none
    """

    key: str
    kind: Kind
    title: str
    scores: Floats
    ranks: Floats
    midranks: Floats
    details: Details | None = None
    vote: float = 0.0

    @classmethod
    def of(
        cls, key: str, kind: Kind, title: str, scores: Floats, details: Details | None = None
    ) -> "Ranking":
        # A reference's scores are data, not sums that were rounded, so only equal ones tie.
        ranks, midranks = rank_scores(scores, 0.0) if kind == "reference" else rank_scores(scores)
        return cls(
            key, kind, title, read_only(scores), read_only(ranks), read_only(midranks), details
        )

    @property
    def votes(self) -> bool:
        return self.vote > 0

    @property
    def last_places(self) -> Floats:
        """The end of each object's run of places: 10 for each of ten that share first place."""
        return 2 * self.midranks - self.ranks

    @property
    def shared(self) -> Booleans:
        return self.midranks > self.ranks

    @cached_property
    def ties_all(self) -> bool:
        return not (self.ranks > 1).any()

    def places_apart(self, other: "Ranking") -> Floats:
        """For each object, the gap between its two runs of places: 0 where they overlap."""
        gap = np.maximum(self.ranks - other.last_places, other.ranks - self.last_places)
        return np.maximum(gap, 0)
