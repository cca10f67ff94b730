"""What moves when a criterion, a group of criteria or an object is left out."""

from collections import defaultdict
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.robustness.fragility import Fragility
from workbench.analyses.robustness.wording import criterion_names, first_of, labels_of, under
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import name_of, percent

charts = charts_of("robustness")

CHARTED_OBJECTS, CHARTED_CRITERIA, LISTED = 15, 16, 30
OUTLYING = 1 / 3  # of a criterion's range, due to one object
MOST_OUTLIERS = 5
SWAP = "A swap is a pair that changes order."


def fragility_view(found: Fragility, focus: object = None) -> View:
    result = found.comparison
    blocks: list[Block] = [*_outliers(found)]
    if len(found.criteria):
        blocks.append(_ranks_chart(found, focus))
    for title, effects in (("criterion", found.criteria), ("group", found.groups)):
        if len(effects):
            table, words = _moves(result, effects), criterion_names(result)
            blocks.append(Grid(f"Without each {title}", table, SWAP, names=words))
    if len(found.reversals):
        caption = (
            "A rank reversal: two objects change order although only a third was removed. It"
            " happens where a method scales by the range, or counts wins over the others. The"
            " highest-placed come first."
        )
        blocks.append(Grid("Rank reversals", _reversals(found), caption))
    if len(found.objects):
        blocks += _object_grids(found)
    if found.failed:
        reasons = pd.Series(found.failed).rename_axis("Without").to_frame("Why")
        blocks.append(Grid("Could not be ranked", reasons))
    sentences = [_criterion_finding(found), _object_finding(found), _reversal_finding(found)]
    finding = " ".join(filter(None, sentences))
    return View(
        "Fragility", finding or "Nothing can be left out and still leave a ranking.", blocks
    )


def _ranking_name(result: Comparison, key: str) -> str:
    return "the consensus" if key == CONSENSUS and not result.official else result.name_of(key)


def _ranking_names(result: Comparison, keys: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(_ranking_name(result, key) for key in keys))


def _criterion_finding(found: Fragility) -> str:
    result = found.comparison
    subject = f"First place{under(result, found.ranking)}"
    deciding = found.criteria[found.criteria["new_winner"]]
    opening = f"{subject} depends on"
    if deciding.empty and len(found.criteria):
        deciding = found.groups[found.groups["new_winner"]]
        stays = f"{subject} stays whichever criterion is left out"
        if deciding.empty:
            return f"{stays}, and whichever group." if len(found.groups) else f"{stays}."
        opening = f"{stays}, but it depends on"
    if deciding.empty:
        return ""
    labels = labels_of(result, deciding.index)
    return (
        f"{opening} {listing(labels, 3, quote=False)}: without"
        f" {'it' if len(labels) == 1 else labels[0]},"
        f" {name_of(result, *deciding['winners'].iloc[0])} would come first."
    )


def _object_finding(found: Fragility) -> str:
    """About an object other than the winner, whose absence alone changes first place."""
    result = found.comparison
    winners = result.problem.objects[result.ranking(found.ranking).ranks == 1]
    deciding = found.objects[found.objects["new_winner"] & ~found.objects.index.isin(winners)]
    if deciding.empty:
        return ""
    return (
        f"Without {name_of(result, deciding.index[0])}, first place goes to"
        f" {name_of(result, *deciding['winners'].iloc[0])}."
    )


def _reversal_finding(found: Fragility) -> str:
    result = found.comparison
    if found.objects.empty:
        return ""
    if found.reversals.empty:
        return (
            f"Leaving out each of {count(len(found.objects), 'object')} in turn reverses no pair."
        )
    without, ahead, behind, _, keys = found.reversals.iloc[0]
    return (
        f"If {name_of(result, without)} is left out, {name_of(result, ahead, behind)} swap under"
        f" {listing(_ranking_names(result, keys), quote=False)}."
    )


def _ranks_chart(found: Fragility, focus: object) -> Chart:
    result = found.comparison

    def build() -> object:
        present = pd.Series(result.ranking(found.ranking).ranks, result.problem.objects)
        present = present.sort_values(kind="stable")
        present = present[(np.arange(len(present)) < CHARTED_OBJECTS) | (present.index == focus)]
        ranks = found.ranks.loc[present.index, found.criteria.index[:CHARTED_CRITERIA]]
        ranks.columns = labels_of(result, ranks.columns)
        return charts.ranks_without(ranks, present, focus)

    caption = first_of(CHARTED_OBJECTS, result.problem.n, "best objects")
    caption += first_of(CHARTED_CRITERIA, len(found.criteria), "criteria that matter most")
    caption += "Blue is a rise and orange a fall. The criteria that matter most come first."
    return Chart("The leaders' ranks without each criterion", build, caption)


def _outliers(found: Fragility) -> list[Text]:
    result, warnings = found.comparison, []
    stretching = found.objects[found.objects["stretch"] >= OUTLYING]
    for label, row in stretching.nlargest(MOST_OUTLIERS, "stretch").iterrows():
        swaps = found.swaps.loc[label].sort_values(ascending=False)
        effects = {
            f"{n:,.0f} under {_ranking_name(result, key)}": n for key, n in swaps.items() if n > 0
        }
        if effects:
            scale = result.settled.label_of(row["scale"])
            warnings.append(
                f"{name_of(result, label, opening=True)} alone accounts for"
                f" {percent(row['stretch'])} of the range of {scale},"
                " which squeezes the others together on a min-max scale. Pairs that swap without"
                f" it: {listing(effects, 20, quote=False)}."
            )
    return [Text(warning, "warning") for warning in warnings]


def _object_grids(found: Fragility) -> list[Grid]:
    result, effects = found.comparison, found.objects
    table = _moves(result, effects)
    table["Stretches"] = [
        "" if pd.isna(scale) else f"{result.settled.label_of(scale)}, {percent(share)}"
        for scale, share in zip(effects["scale"], effects["stretch"], strict=True)
    ]
    caption = (
        "Closing up the vacancy is no move. Stretches is the share of a criterion's range that is"
        " due to this object alone."
    )
    grids = [Grid("Without each object", table, caption)]
    swaps = found.swaps
    if result.official and found.ranking == CONSENSUS:  # it would repeat the official method
        swaps = swaps.drop(columns=CONSENSUS)
    if len(swaps.columns) > 1:
        most = swaps.loc[swaps.sum(axis=1).nlargest(LISTED).index].rename_axis("Without")
        words = {key: result.name_of(key) for key in most}
        caption = "For the objects that cause the most swaps."
        grids.append(Grid("Pairs that swap, by method", most, caption, names=words))
    return grids


def _reversals(found: Fragility) -> pd.DataFrame:
    """One row for each pair and set of rankings, with all the objects whose absence reverses it."""
    result, causes = found.comparison, defaultdict(list)
    for without, ahead, behind, rank, keys in found.reversals.to_numpy().tolist():
        causes[ahead, behind, keys].append((rank, without))
    rows = [
        (
            name_of(result, ahead, behind),
            min(rank for rank, _ in cases),
            ", ".join(_ranking_names(result, keys)),
            name_of(result, *(without for _, without in cases)),
        )
        for (ahead, behind, keys), cases in islice(causes.items(), LISTED)
    ]
    return pd.DataFrame(rows, columns=["These swap", "From rank", "Under", "Without any one of"])


def _moves(result: Comparison, effects: pd.DataFrame) -> pd.DataFrame:
    def largest_move(row: Any) -> str:
        if pd.isna(row.before):
            return ""
        return f"{name_of(result, row.mover)}: {nth(row.before)} to {nth(row.after)}"

    rows = list(effects.itertuples())
    columns = {
        "New winner": [name_of(result, *row.winners) if row.new_winner else "" for row in rows],
        "Swaps": effects["swaps"].to_numpy(),
        "Mean shift": effects["mean_shift"].to_numpy().round(1),
        "Largest move": [largest_move(row) for row in rows],
    }
    return pd.DataFrame(columns, effects.index.rename("Without"))
