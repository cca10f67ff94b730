"""Whether the winner survives without each rater: the study is really run again."""

import numpy as np
import pandas as pd

from workbench.analyses.significance.fixed_score import FixedScore
from workbench.analyses.significance.over_repeats import means_of_the_rest
from workbench.arrays import Integers
from workbench.core.comparison import Comparison
from workbench.kernels.executor import report
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.compare import compare

ALL_UP_TO = 30  # raters; of a larger panel, only the few who matter most are tried
MOST_OF_MANY = 6


def leaders(result: Comparison) -> pd.Index:
    return result.problem.objects[result.ranking().ranks == 1]


def without_each(result: Comparison, score: FixedScore, raters: Integers) -> pd.DataFrame:
    """By rater: who is `first` without them, the winner's `winner_rank`, and if it `holds`."""
    repeats, study = result.shaped.repeats, result.settled
    assert repeats is not None
    if len(raters) > ALL_UP_TO:
        raters = _likeliest_to_matter(result, score)
    names = repeats.run_names[raters]
    winners, rows = leaders(result), []
    for done, name in enumerate(names):
        report("Ranking without each rater", done, len(names))
        left_out = [*study.shape.without_raters, name]
        try:
            other = compare(result.source, study=study.changed(shape={"without_raters": left_out}))
        except WorkbenchError:
            rows.append(((), pd.NA, False))  # too little is left to rank
            continue
        first = leaders(other)
        rank = other.consensus["rank"].reindex(winners).max(skipna=False)
        rows.append((tuple(first), rank, set(first) == set(winners)))
    report("Ranking without each rater", len(names), len(names))
    table = pd.DataFrame(rows, names, ["first", "winner_rank", "holds"])
    return table.astype({"winner_rank": "Int64", "holds": bool})


def _likeliest_to_matter(result: Comparison, score: FixedScore) -> Integers:
    """The raters without whom the winner's lead on the weighted score shrinks most."""
    objects, raters, _ = score.reviews
    without = score.of_reviews(means_of_the_rest(score))
    winner = int(np.argmin(result.ranking().ranks))
    own = objects == winner
    winner_score = np.full(raters.max() + 1, score.of_means[winner])
    winner_score[raters[own]] = without[own] if own.sum() > 1 else -np.inf
    best_rival = np.full(len(winner_score), np.delete(score.of_means, winner).max())
    np.maximum.at(best_rival, raters[~own], without[~own])
    present = np.unique(raters)
    lead = (winner_score - best_rival)[present]
    return np.sort(present[np.argsort(lead, kind="stable")[:MOST_OF_MANY]])
