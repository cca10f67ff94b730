"""The consensus stage: the voters' rankings become one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench import kernels
from workbench.arrays import Floats
from workbench.core.problem import Problem
from workbench.core.ranking import CONSENSUS, Ranking
from workbench.core.registry import find_method, method_names
from workbench.kernels.kemeny import refuse_many_objects
from workbench.kernels.voting import component_weights
from workbench.messages.errors import NotApplicable, PluginError
from workbench.messages.notes import Note
from workbench.pipeline.ballot import Ballot, combine, evenness
from workbench.pipeline.long_work import MOST_DISTINCT_OBJECTS, pairwise_costs, refuse_many_pairs
from workbench.pipeline.rank import Cache, run_methods
from workbench.study.study import Study


def form_consensus(
    methods: Mapping[str, Ranking], problem: Problem, study: Study
) -> tuple[dict[str, Ranking], Ranking, list[str]]:
    """The methods with their votes, their consensus, and notes."""
    ballot = Ballot.of(study, methods)
    ties_all = np.array([methods[key].ties_all for key in ballot.keys])
    cast = ballot.votes(_evenness(problem, study), ties_all)
    votes = {key: float(vote) for key, vote in zip(ballot.keys, cast, strict=True) if vote}
    notes = _unheeded_weights_notes(ballot, votes, problem)
    if len(votes) == 1 or len(ballot.keys) == 1:
        only = methods[next(iter(votes or ballot.keys))]
        consensus = Ranking(
            CONSENSUS, "consensus", "Consensus", only.scores, only.ranks, only.midranks
        )
    else:
        midranks = np.array([methods[key].midranks for key in ballot.keys])
        _refuse_long_duels(midranks, study)
        scores = combine(midranks, cast, study.consensus.rule)
        consensus = Ranking.of(CONSENSUS, "consensus", "Consensus", scores)
        if study.consensus.rule == "pca" and votes:
            notes += _component_notes(midranks[cast > 0], cast[cast > 0])
    voted = {key: replace(each, vote=votes.get(key, 0.0)) for key, each in methods.items()}
    return voted, consensus, notes


def _evenness(problem: Problem, study: Study) -> Floats:
    weightless = problem.weightless and not study.consensus.format_1_votes
    return evenness(problem.weights, weightless)


def _unheeded_weights_notes(
    ballot: Ballot, votes: Mapping[str, float], problem: Problem
) -> list[str]:
    """A vote that fades needs no note. One that keeps its say against the user's weights does."""
    if problem.has_equal_weights:
        return []
    deaf = [key for key in votes if not find_method(key).uses_weights]
    if deaf and len(deaf) == len(votes):
        text = f"Your weights have no effect: they are ignored by {method_names(deaf)}."
    elif deaf and not ballot.fading.any():
        text = f"Among the voters, your weights are ignored by {method_names(deaf)}."
    else:
        return []
    return [Note(text, "votes", "warning", ["consensus.voters", "methods.run"])]


def _component_notes(midranks: Floats, votes: Floats) -> list[str]:
    if component_weights(midranks, votes) is not None:
        return []
    text = (
        "The voters disagree so much that their first principal component would count one of "
        "them backwards or not at all. The consensus is their mean rank instead."
    )
    return [Note(text, "votes", "warning", ["consensus.rule"])]


def _refuse_long_duels(midranks: Floats, study: Study) -> None:
    voters, n = midranks.shape
    if study.consensus.rule == "copeland" and n > MOST_DISTINCT_OBJECTS:
        distinct = kernels.encode(midranks.T).size
        remedy = "Choose the rule 'borda' or 'median'"
        refuse_many_pairs("Copeland's rule", distinct, 0.2 + 0.05 * voters, study, remedy)


def refuse_rule_early(problem: Problem, study: Study, cache: Cache) -> None:
    """If the quick voters tell too many objects apart for Kemeny's rule, do not run the slow."""
    if study.consensus.rule != "kemeny":
        return
    voters = Ballot.of(study, study.methods.run).keys
    slow = pairwise_costs(problem, study)
    quick = [key for key in voters if key not in slow]
    if len(voters) < 2 or not quick:
        return
    with suppress(NotApplicable, PluginError):
        found = run_methods(problem, study, quick, cache).rankings
        if len(found) + len(voters) - len(quick) > 1:
            refuse_many_objects(np.array([each.midranks for each in found.values()]))
