"""One ranking of the objects: a method's, the consensus, or one from outside."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from workbench.arrays import Booleans, Floats
from workbench.core.details import Details
from workbench.core.problem import read_only
from workbench.kernels.ranks import rank_scores
from workbench.kernels.sameness import merge_same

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
    given_details: Details | Callable[[], Details] | None = None
    vote: float = 0.0
    term_size: float | None = None  # as the method gave it, to tell ties from rounding

    @classmethod
    def of(
        cls,
        key: str,
        kind: Kind,
        title: str,
        scores: Floats,
        details: Details | Callable[[], Details] | None = None,
        term_size: float | None = None,
    ) -> "Ranking":
        if kind == "reference":  # data, not sums: only values that are the same tie
            ranks, midranks = rank_scores(merge_same(scores), 0.0)
        else:
            ranks, midranks = rank_scores(scores, term_size=term_size)
        arrays = read_only(scores), read_only(ranks), read_only(midranks)
        return cls(key, kind, title, *arrays, details, term_size=term_size)

    @cached_property
    def details(self) -> Details | None:
        return self.given_details() if callable(self.given_details) else self.given_details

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
