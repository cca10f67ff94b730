"""The ranking in a sentence or two."""

import numpy as np
import pandas as pd

from workbench.analyses.ranking.contenders import contenders
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.wording import count, listing, nth
from workbench.views.numbers import writer_for
from workbench.views.phrases import name_of, object_names

NAMED_GROUPS = 6


def ranking_finding(result: Comparison, focus: object = None) -> str:
    if result.groups:
        return _winners_by_group(result)
    sentences = [_first_place(result), *_unranked(result, focus)]
    if focus is not None and focus in result.unranked.index:
        name = name_of(result, focus, opening=True)
        sentences.append(f"{name} is unranked: {result.unranked[focus]}.")
    elif focus is not None and focus in result.objects and focus not in winners(result):
        sentences.append(_standing(result, focus))
    return " ".join(sentences)


def winners(result: Comparison) -> pd.Index:
    return result.problem.objects[result.ranking().ranks == 1]


def _winners_by_group(result: Comparison) -> str:
    phrases = list(result.groups)  # those past the first few are only counted
    for place, name in enumerate(phrases[:NAMED_GROUPS]):
        group = result.groups[name]
        phrases[place] = f"{object_names(group, winners(group), 2)} in {name}"
    named = listing(phrases, NAMED_GROUPS, quote=False)
    return f"First within each {result.settled.objects.by}: {named}."


def _first_place(result: Comparison) -> str:
    n, first = result.problem.n, winners(result)
    if len(first) == n:
        who = result.name_of(CONSENSUS) if result.official else "The consensus"
        return f"{who} cannot separate the objects: all {n:,} tie."
    verb = "ranks first" if len(first) == 1 else "share first place"
    sentence = f"{name_of(result, *first, opening=True)} {verb} of {n:,}"
    if result.period:
        sentence += f" in {result.period}"
    place = int(result.ranking().ranks.argmin())
    if result.official:
        scores = result.ranking().scores
        score = writer_for(pd.Series(scores))(scores[place])
        return f"{sentence}, with a score of {score} ({result.name_of(CONSENSUS)})."
    if len(first) > 1:
        return sentence + "."
    voters = [each for each in result.rankings.values() if each.votes]
    alone = sum(bool(each.last_places[place] == 1) for each in voters)
    jointly = sum(bool(each.ranks[place] == 1) for each in voters) - alone
    how_many = "all" if alone == len(voters) else f"{alone or 'none'} of the"
    sentence += f", and {how_many} {len(voters)} voting methods put it first"
    if not jointly:
        return sentence + "."
    return f"{sentence}; {jointly} {'has' if jointly == 1 else 'have'} it in a tie for first."


def _unranked(result: Comparison, focus: object) -> list[str]:
    refused, lacking = len(result.selection.failing), len(result.prepared.unranked)
    if refused + lacking == 1 and focus is not None and focus in result.unranked.index:
        refused = lacking = 0  # its own sentence follows
    sentences = []
    if refused:
        verb = "fails" if refused == 1 else "fail"
        sentences.append(f"{count(refused, 'other object')} {verb} a requirement.")
    if lacking:
        sentences.append(f"{count(lacking, 'other object')} could not be ranked.")
    if len(could := contenders(result)):
        names = name_of(result, *could, opening=True)
        sentences.append(f"{names} could have come first, but for missing values.")
    return sentences


def _standing(result: Comparison, focus: object) -> str:
    place, consensus = result.position(focus), result.ranking()
    rank = nth(consensus.ranks[place])
    if consensus.shared[place]:
        rank = f"joint {rank}"
    best, worst = np.asarray(result.spread.loc[focus])
    if best != worst and not result.official:
        rank += f" ({nth(best)} to {nth(worst)}, depending on the method)"
    return f"{name_of(result, focus, opening=True)} is {rank}."
