"""How the consensus is formed, and what other rules would give."""

import numpy as np
import pandas as pd

from workbench.analyses.ranking.rules import ranks_by_rule
from workbench.analyses.ranking.view import leading
from workbench.core.comparison import Comparison, whole_numbers
from workbench.kernels.kemeny import MOST_OBJECTS
from workbench.messages.wording import count, listing
from workbench.views.blocks import Grid, View
from workbench.views.phrases import names, object_names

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
FADING = (
    "Unless you name the voters, a method that ignores the criteria's weights has the smallest"
    " weight divided by the largest as its vote."
)


def consensus_view(result: Comparison, focus: object = None) -> View:
    rule, voters = result.settled.consensus.rule, result.voters
    if len(voters) < 2:
        who = f"Only {result.name_of(voters[0])} votes" if voters else "No method has a vote"
        return View("Consensus", f"{who}, so there is nothing to combine.")
    ranks = ranks_by_rule(result)
    first = ranks[rule] == 1
    others = [RULES[each][0] for each in ranks if not np.array_equal(ranks[each] == 1, first)]
    finding = (
        f"{RULES[rule][0]} over {count(len(voters), 'method')} puts "
        f"{object_names(result, result.problem.objects[first])} first"
    )
    if others:
        finding += f"; first place differs under {listing(others, quote=False)}."
    else:
        finding += ", as does every rule below."
    shown = leading(result, LISTED, focus)
    table = pd.DataFrame(
        {RULES[each][0]: whole_numbers(ranks[each][shown]) for each in ranks},
        index=result.problem.objects[shown].rename("Object"),
    )
    votes = pd.Series(result.votes).to_frame("Vote").rename_axis("Method")
    blocks = [
        Grid("The leading objects' ranks under each rule", table, ranks=list(table)),
        Grid("Votes", votes, FADING if votes["Vote"].min() < 1 else "", names=names(result)),
    ]
    return View("Consensus", finding, blocks)
