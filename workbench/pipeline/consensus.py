"""Who votes, and the consensus of the voters."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from workbench.core.comparison import CONSENSUS, Ranking
from workbench.core.errors import StudyError, unknown
from workbench.core.problem import Floats, Problem
from workbench.core.registry import find_method
from workbench.core.sections.consensus import Consensus
from workbench.core.wording import listing


def choose_voters(
    ran: Collection[str], equal_weights: bool, settings: Consensus
) -> tuple[list[str], list[str]]:
    """The methods that vote, and a note about any that does not."""
    able = [key for key in ran if settings.weights.get(key, 1) > 0]
    if settings.voters:
        voters = [key for key in able if key in settings.voters]
        notes = [f"The consensus is that of {listing(voters, most=20, quote=False)}, as chosen."]
    else:
        voters = [key for key in able if equal_weights or find_method(key).uses_weights] or able
        deaf = [key for key in able if not equal_weights and not find_method(key).uses_weights]
        fate = (
            "no other method ran, so the weights have no effect"
            if voters == deaf
            else "shown, but given no vote"
        )
        notes = [f"Your weights are ignored by {listing(deaf, quote=False)}: {fate}."] if deaf else []
    if not voters:
        raise StudyError(
            f"No method is left to vote. Choose voters, with positive weights, from {listing(ran)}."
        )
    return voters, notes


def check_voters(settings: Consensus, run: Collection[str]) -> None:
    for key in (*settings.voters, *settings.weights):
        if key not in run:
            raise StudyError("Only a method that runs can vote. " + unknown("running method", key, run))


def combine(midranks: Floats, weights: Floats, rule: str) -> Floats:
    """Consensus scores from the voters' mid-ranks, voters x objects, or draws x voters x objects."""
    n = midranks.shape[-1]
    return np.asarray((n - weights @ midranks / weights.sum()) / (n - 1))


def voter_weights(voters: Collection[str], settings: Consensus) -> Floats:
    return np.array([settings.weights.get(key, 1.0) for key in voters])


def form_consensus(
    methods: Mapping[str, Ranking], problem: Problem, settings: Consensus
) -> tuple[dict[str, Ranking], Ranking, list[str]]:
    """The methods marked as voting or not, their consensus, and notes."""
    voters, notes = choose_voters(methods, problem.has_equal_weights, settings)
    midranks = np.array([methods[key].midranks for key in voters])
    scores = combine(midranks, voter_weights(voters, settings), settings.rule)
    if len(voters) == 1:  # nothing to sort again
        only = methods[voters[0]]
        consensus = Ranking(CONSENSUS, "consensus", "Consensus", scores, only.ranks, only.midranks)
    else:
        consensus = Ranking.of(CONSENSUS, "consensus", "Consensus", scores)
    return {key: replace(each, votes=key in voters) for key, each in methods.items()}, consensus, notes
