"""Who votes in the consensus, and how much. The comparison and every what-if ask here."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.arrays import Booleans, Floats
from workbench.core.registry import FORMULA_METHOD, find_method
from workbench.kernels.voting import RULES
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.consensus import Consensus
from workbench.study.criteria import states_a_formula
from workbench.study.study import Study

# Under the majority rules, 0.9999 of a vote would break every even split.
FADING_RULES = ("borda", "pca")


def evenness(weights: Floats, weightless: bool = False) -> Floats:
    """The smallest weight over the largest, along the last axis. 0 if a criterion has weight 0."""
    ratio = np.asarray(weights.min(axis=-1) / weights.max(axis=-1))
    if weightless:
        return np.zeros_like(ratio)
    return np.where(ratio > 1 - 1e-12, 1.0, ratio)


def formula_decides(study: Study) -> bool:
    """Whether the study states a formula, and nobody has named methods or voters instead."""
    chosen = study.methods.named or study.consensus.voters or study.consensus.format_1_votes
    return states_a_formula(study) and not chosen


@dataclass(frozen=True, eq=False)
class Ballot:
    """The methods that may vote.

    full    each one's vote at the most
    fading  which of them ignore the criteria's weights, and so lose their say as those part
    """

    keys: tuple[str, ...]
    full: Floats
    fading: Booleans
    settings: Consensus

    @classmethod
    def of(cls, study: Study, ran: Collection[str]) -> Self:
        settings = study.consensus
        named = (FORMULA_METHOD,) if formula_decides(study) else settings.voters
        keys = [key for key in ran if key in (named or ran) and settings.weights.get(key, 1) > 0]
        if not keys:
            raise StudyError(
                "No method is left to vote. Choose voters, with positive weights, from "
                f"{listing(ran)}.",
                settings=["consensus.voters"],
            )
        fades = not named and (settings.rule in FADING_RULES or settings.format_1_votes)
        full = np.array([settings.weights.get(key, 1.0) for key in keys])
        fading = np.array([fades and not find_method(key).uses_weights for key in keys])
        return cls(tuple(keys), full, fading, settings)

    def votes(self, evenness: Floats | float, ties_all: Booleans) -> Floats:
        """Each key's vote, along the last axis. All are 0 where every method ties all objects."""
        full = np.where(ties_all, 0.0, self.full)
        if self.settings.format_1_votes:
            evenness = np.asarray(evenness > 1 - 1e-9, dtype=float)
            full = np.broadcast_to(self.full, np.shape(ties_all))
        votes = full * np.where(self.fading, np.asarray(evenness)[..., None], 1.0)
        return np.where(votes.any(axis=-1, keepdims=True), votes, full)

    def consensus(self, midranks: Floats, evenness: Floats | float) -> Floats:
        """Scores from 0 to 1, of mid-ranks that are keys x objects, or draws x keys x objects."""
        ties_all = midranks.min(axis=-1) == midranks.max(axis=-1)
        return combine(midranks, self.votes(evenness, ties_all), self.settings.rule)


def combine(midranks: Floats, votes: Floats, rule: str) -> Floats:
    """Consensus scores from 0 to 1. `votes` are by voter, or draws x voters, and may be 0."""
    n = midranks.shape[-1]
    votes = np.where(votes.any(axis=-1, keepdims=True), votes, 1.0)
    scores: Floats = n - RULES[rule](midranks, np.broadcast_to(votes, midranks.shape[:-1]))
    scores /= n - 1
    return np.clip(scores, 0, 1, out=scores)
