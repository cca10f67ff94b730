"""Who votes, and the consensus of the voters."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench import kernels
from workbench.arrays import Floats
from workbench.core.comparison import CONSENSUS, Ranking
from workbench.core.problem import Problem
from workbench.core.registry import find_method
from workbench.kernels.kemeny import refuse_many_objects
from workbench.kernels.voting import ALIKE, RULES, alike_groups, component_weights
from workbench.messages.errors import NotApplicable, PluginError, StudyError, unknown
from workbench.messages.wording import listing
from workbench.pipeline.long_work import MOST_DISTINCT_OBJECTS, pairwise_costs, refuse_many_pairs
from workbench.pipeline.rank import Cache, run_methods
from workbench.study.consensus import Consensus
from workbench.study.study import Study


def choose_voters(
    ran: Collection[str], equal_weights: bool, settings: Consensus
) -> tuple[list[str], list[str]]:
    """The methods that vote, and a note about any that does not."""
    able = [key for key in ran if settings.weights.get(key, 1) > 0]
    if settings.voters:
        voters = [key for key in able if key in settings.voters]
        notes = [f"The consensus is that of {listing(voters, most=20, quote=False)}, as chosen."]
        if deaf := [
            key for key in voters if not equal_weights and not find_method(key).uses_weights
        ]:
            notes.append(
                f"Among the voters, your weights are ignored by {listing(deaf, quote=False)}."
            )
    else:
        voters = [key for key in able if equal_weights or find_method(key).uses_weights] or able
        deaf = [key for key in able if not equal_weights and not find_method(key).uses_weights]
        fate = (
            "no other method ran, so the weights have no effect"
            if voters == deaf
            else "shown, but given no vote"
        )
        notes = (
            [f"Your weights are ignored by {listing(deaf, quote=False)}: {fate}."] if deaf else []
        )
    if not voters:
        raise StudyError(
            f"No method is left to vote. Choose voters, with positive weights, from {listing(ran)}."
        )
    return voters, notes


def check_voters(settings: Consensus, run: Collection[str]) -> None:
    for key in (*settings.voters, *settings.weights):
        if key not in run:
            raise StudyError(
                "Only a method that runs can vote. " + unknown("running method", key, run)
            )


def refuse_rule_early(problem: Problem, study: Study, cache: Cache) -> None:
    """If the quick voters already tell too many objects apart for Kemeny's rule, do not wait for
    the slow ones.
    """
    if study.consensus.rule != "kemeny":
        return
    voters, slow = (
        choose_voters(study.methods.run, problem.has_equal_weights, study.consensus)[0],
        pairwise_costs(problem, study),
    )
    if len(voters) > 1 and (quick := [key for key in voters if key not in slow]):
        with suppress(NotApplicable, PluginError):
            found = run_methods(problem, study.changed(methods={"run": quick}), cache).rankings
            if len(found) + len(voters) - len(quick) > 1:
                refuse_many_objects(np.array([each.midranks for each in found.values()]))


def combine(midranks: Floats, weights: Floats, rule: str) -> Floats:
    """Consensus scores, from 0 to 1, of mid-ranks that are voters x objects, or draws x voters x
    objects.
    """
    n = midranks.shape[-1]
    places = midranks[..., 0, :] if len(weights) == 1 else RULES[rule](midranks, weights)
    scores: Floats = n - places
    scores /= n - 1
    return np.clip(scores, 0, 1, out=scores)


def voter_weights(voters: Collection[str], settings: Consensus) -> Floats:
    return np.array([settings.weights.get(key, 1.0) for key in voters])


def form_consensus(
    methods: Mapping[str, Ranking], problem: Problem, study: Study
) -> tuple[dict[str, Ranking], Ranking, list[str]]:
    """The methods marked as voting or not, their consensus, and notes."""
    settings = study.consensus
    voters, notes = choose_voters(methods, problem.has_equal_weights, settings)
    weights = voter_weights(voters, settings)
    if len(voters) == 1:  # nothing to copy or to sort again
        only = methods[voters[0]]
        scores = combine(only.midranks[None], weights, settings.rule)
        consensus = Ranking(CONSENSUS, "consensus", "Consensus", scores, only.ranks, only.midranks)
    else:
        midranks = np.array([methods[key].midranks for key in voters])
        if settings.rule == "copeland" and problem.n > MOST_DISTINCT_OBJECTS:
            size, remedy = kernels.encode(midranks.T).size, "Choose the rule 'borda' or 'median'"
            refuse_many_pairs("Copeland's rule", size, 0.2 + 0.05 * len(voters), study, remedy)
        consensus = Ranking.of(
            CONSENSUS, "consensus", "Consensus", combine(midranks, weights, settings.rule)
        )
        notes += _double_counting_notes(voters, midranks, weights)
        if settings.rule == "pca" and component_weights(midranks, weights) is None:
            notes.append(
                "The voters disagree so much that their first principal component would count one"
                " of them backwards or not at all. The consensus is their mean rank instead."
            )
    return (
        {key: replace(each, votes=key in voters) for key, each in methods.items()},
        consensus,
        notes,
    )


def alike_voters(voters: Sequence[str], midranks: Floats) -> list[list[str]]:
    """The groups of voters whose rankings are near-identical."""
    with np.errstate(
        invalid="ignore", divide="ignore"
    ):  # a voter that ties all objects is like no other
        groups = alike_groups(np.atleast_2d(np.corrcoef(midranks)))
    return [[voters[i] for i in group] for group in groups]


def _double_counting_notes(voters: Sequence[str], midranks: Floats, weights: Floats) -> list[str]:
    """Likeness matters only if it gives one view more than one vote against another."""
    weight = dict(zip(voters, weights, strict=True))
    heavy = [
        listing(group, most=20, quote=False)
        for group in alike_voters(voters, midranks)
        if len(group) < len(voters)
        and sum(map(weight.__getitem__, group)) > weights.max() * (1 + 1e-9)
    ]
    note = (
        f"Near-identical rankings (Spearman {ALIKE} or more) each have a vote in the consensus: "
        f"{'; '.join(heavy)}. To count one view once, choose the voters or weigh the methods."
    )
    return [note] if heavy else []
