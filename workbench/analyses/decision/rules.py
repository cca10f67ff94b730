"""The arithmetic of a decision: from scores and ranks to a verdict on each object."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from workbench.arrays import Floats, Integers

NOISE = 1e-12  # a sum may miss a limit by this share of it, and still count as meeting it


class Verdict(IntEnum):
    SELECTED = 0
    BELOW_THE_LINE = 1
    UNAFFORDABLE = 2
    BELOW_MINIMUM = 3
    TIED = 4  # only some of the objects of one rank can be selected
    WAITING = 5  # below such a tie, and affordable if it is settled one way


@dataclass(frozen=True, eq=False)
class Selecting:
    """Select down the list. The first budget is the number of places: each object costs 1.

    costs      objects by budgets
    amounts    what each budget allows
    tie_order  from 0, lower first: decides between objects of one rank
    """

    costs: Floats
    amounts: Floats
    pass_over: bool
    minimum: float | None
    tie_order: Integers

    def places(self, ranks: Floats) -> Floats:
        """Numbers that order the objects, and are equal only where the tie-break cannot tell."""
        return np.asarray(ranks * len(ranks) + self.tie_order)

    def verdicts(self, scores: Floats, ranks: Floats) -> Integers:
        verdicts = np.full(len(ranks), Verdict.BELOW_THE_LINE, dtype=np.intp)
        verdicts[~reaches(scores, self.minimum)] = Verdict.BELOW_MINIMUM
        places = self.places(ranks)
        queue = np.argsort(places, kind="stable")
        queue = queue[verdicts[queue] != Verdict.BELOW_MINIMUM]
        left = self.amounts * (1 + NOISE)
        while len(queue):
            if self.pass_over:
                affordable = (self.costs[queue] <= left).all(axis=1)
                verdicts[queue[~affordable]] = _shut_out(left)
                queue = queue[affordable]
            fits = (self.costs[queue].cumsum(axis=0) <= left).all(axis=1)
            line = np.inf if fits.all() else places[queue[fits.argmin()]]
            ahead, queue = queue[places[queue] < line], queue[places[queue] >= line]
            verdicts[ahead] = Verdict.SELECTED
            left = left - self.costs[ahead].sum(axis=0)
            if not (self.pass_over and len(ahead)):
                at_line = places[queue] == line
                self._settle_the_line(verdicts, queue[at_line], queue[~at_line], left)
                break
        return verdicts

    def _settle_the_line(
        self, verdicts: Integers, at_line: Integers, below: Integers, left: Floats
    ) -> None:
        """The objects `at_line` share a place, and cannot all be selected."""
        if not (self.costs[at_line] <= left).all(axis=1).any():
            verdicts[at_line] = _shut_out(left)
            return
        verdicts[at_line] = Verdict.TIED
        if self.pass_over:
            at_most = left - self.costs[at_line].min(axis=0)
            affordable = (self.costs[below] <= at_most).all(axis=1)
            verdicts[below] = np.where(affordable, Verdict.WAITING, _shut_out(at_most))


def _shut_out(left: Floats) -> Verdict:
    """Why an object does not fit in what is left: no place, or else no money."""
    return Verdict.BELOW_THE_LINE if left[0] < 1 else Verdict.UNAFFORDABLE


@dataclass(frozen=True, eq=False)
class Banding:
    """`least` holds each band's least score, from the highest down."""

    least: Floats
    minimum: float | None

    def verdicts(self, scores: Floats, ranks: Floats) -> Integers:
        """Each object's band, from 0. One past the last band is no band."""
        missed = sum((~reaches(scores, least)).astype(np.intp) for least in self.least)
        return np.where(reaches(scores, self.minimum), missed, len(self.least))


def reaches(scores: Floats, least: float | None) -> np.ndarray:
    if least is None:
        return np.ones(len(scores), dtype=bool)
    return np.asarray(scores >= least - NOISE * max(abs(least), np.abs(scores).max(initial=0)))
