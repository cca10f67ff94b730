"""How the consensus is formed, and what other rules would give."""

from contextlib import suppress

import numpy as np
import pandas as pd

from workbench.analyses.ranking.view import leading
from workbench.core.comparison import Comparison, whole_numbers
from workbench.kernels.kemeny import MOST_OBJECTS
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError
from workbench.messages.wording import count, listing
from workbench.pipeline.ballot import combine
from workbench.views.blocks import Grid, View
from workbench.views.phrases import object_names

RULES = {
    "borda": (
        "Mean rank (Borda)",
        "Each object's ranks are averaged. The easiest rule to explain.",
    ),
    "median": (
        "Median rank",
        "The middle rank counts, so one odd method changes little. Ties are common.",
    ),
    "copeland": (
        "Majority duels (Copeland)",
        "An object scores for each rival that most methods put below it.",
    ),
    "kemeny": (
        "Least disagreement (Kemeny)",
        (
            f"The order that contradicts the methods on the fewest pairs. For up to {MOST_OBJECTS}"
            " objects."
        ),
    ),
    "pca": (
        "Principal component",
        "A mean rank in which a method counts more the more it agrees with the rest.",
    ),
}
LISTED = 12
MOST_COMPARED = {"kemeny": 200, "copeland": 100_000}  # objects for which a rule is tried unasked


def consensus_view(result: Comparison, focus: object = None) -> View:
    settings, voters = result.study.consensus, result.voters
    midranks, weights = (
        np.array([result.ranking(key).midranks for key in voters]),
        np.array(list(result.votes.values())),
    )
    ranks: dict[str, np.ndarray] = {settings.rule: result.ranking().ranks}
    for rule in RULES.keys() - ranks.keys():
        if result.problem.n <= MOST_COMPARED.get(rule, np.inf):
            with suppress(StudyError):
                ranks[rule] = rank_scores(combine(midranks, weights, rule))[0]
    first = ranks[settings.rule] == 1
    others = [
        rule for rule in RULES if rule in ranks and not np.array_equal(ranks[rule] == 1, first)
    ]
    finding = (
        f"The rule '{settings.rule}' over {count(len(voters), 'method')} puts "
        f"{object_names(result, result.problem.objects[first])} first"
    )
    finding += (
        f"; first place differs under {listing(others)}."
        if others
        else ", as does every rule below."
    )
    shown = leading(result, LISTED, focus)
    table = pd.DataFrame(
        {RULES[rule][0]: whole_numbers(ranks[rule][shown]) for rule in RULES if rule in ranks},
        index=result.problem.objects[shown].rename("Object"),
    )
    return View("Consensus", finding, [Grid("The leading objects' ranks under each rule", table)])
