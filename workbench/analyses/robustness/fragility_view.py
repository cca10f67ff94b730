"""What moves when a criterion or an object is left out."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.robustness.fragility import Fragility
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import asides, name_of, percent, under

charts = charts_of("robustness")

CHARTED_OBJECTS, CHARTED_CRITERIA, LISTED = 15, 16, 30
OUTLYING = 1 / 3  # of a criterion's range, due to one object


def fragility_view(result: Comparison, found: Fragility, focus: object = None) -> View:
    blocks: list[Block] = [*asides(found.notes), *_outliers(result, found)]
    if len(found.criteria):
        present = pd.Series(
            result.ranking(found.ranking).ranks, result.problem.objects
        ).sort_values(kind="stable")
        present = present[(np.arange(len(present)) < CHARTED_OBJECTS) | (present.index == focus)]
        ranks = found.ranks.loc[present.index, found.criteria.index[:CHARTED_CRITERIA]]
        blocks += [
            Chart(
                "The leaders' ranks without each criterion",
                lambda: charts.ranks_without(ranks, present, focus),
                "Blue is a rise and orange a fall. The criteria that matter most come first.",
            ),
            Grid(
                "Without each criterion",
                _moves(result, found.criteria),
                "A swap is a pair that changes order.",
            ),
        ]
    if len(found.reversals):
        caption = (
            "A rank reversal: two objects change order although only a third was removed. It"
            " happens where a method scales by the range, or counts wins over the others. The"
            " highest-placed come first."
        )
        blocks.append(Grid("Rank reversals", _reversals(result, found.reversals), caption))
    if len(found.objects):
        table = _moves(result, found.objects)
        table["Stretches"] = [
            "" if pd.isna(scale) else f"{scale}, {percent(share)}"
            for scale, share in zip(found.objects["scale"], found.objects["stretch"], strict=True)
        ]
        caption = (
            "Closing up the vacancy is no move. Stretches is the share of a criterion's range "
            "that is due to this object alone."
        )
        blocks.append(Grid("Without each object", table, caption))
        if found.ranking == CONSENSUS:
            swaps = found.swaps.loc[found.swaps.sum(axis=1).nlargest(LISTED).index].rename_axis(
                "Without"
            )
            blocks.append(
                Grid(
                    "Pairs that swap, by method",
                    swaps,
                    "For the objects that cause the most swaps.",
                )
            )
    if found.failed:
        blocks.append(
            Grid(
                "Could not be ranked",
                pd.Series(found.failed).rename_axis("Without").to_frame("Why"),
            )
        )
    return View("Fragility", " ".join(filter(None, _findings(result, found))), blocks)


def _findings(result: Comparison, found: Fragility) -> list[str]:
    criteria, objects = (each[each["new_winner"]] for each in (found.criteria, found.objects))
    objects = objects[
        ~objects.index.isin(result.problem.objects[result.ranking(found.ranking).ranks == 1])
    ]
    winner = f"First place{under(found.ranking)}"
    if len(criteria):
        names = listing(criteria.index, 3, quote=False)
        first = (
            f"{winner} depends on {names}: without"
            f" {'it' if len(criteria) == 1 else criteria.index[0]}, "
        )
        first += f"{name_of(result, *criteria['winners'].iloc[0])} would come first."
    else:
        first = f"{winner} stays whichever criterion is left out." * bool(len(found.criteria))
    second = ""
    if len(objects):
        second = (
            f"Without {name_of(result, objects.index[0])}, first place goes to "
            f"{name_of(result, *objects['winners'].iloc[0])}."
        )
    if len(found.reversals):
        without, ahead, behind, _, rankings = found.reversals.iloc[0]
        rankings = listing(
            ["the consensus" if key == CONSENSUS else key for key in rankings], quote=False
        )
        pair = name_of(result, ahead, behind)
        third = f"If {name_of(result, without)} is left out, {pair} swap under {rankings}."
    else:
        tried = count(len(found.objects), "object")
        third = f"Leaving out each of {tried} in turn reverses no pair." * bool(len(found.objects))
    return (
        [first, second, third]
        if first or third
        else ["Nothing can be left out and still leave a ranking."]
    )


def _outliers(result: Comparison, found: Fragility) -> list[Text]:
    warnings = []
    for label, row in (
        found.objects[found.objects["stretch"] >= OUTLYING].nlargest(5, "stretch").iterrows()
    ):
        if len(
            swaps := found.swaps.loc[label].loc[lambda each: each > 0].sort_values(ascending=False)
        ):
            effects = listing(
                [f"{number:,} under {key}" for key, number in swaps.items()], 20, quote=False
            )
            warnings.append(
                f"{name_of(result, label, opening=True)} alone accounts for"
                f" {percent(row['stretch'])} of the range of {row['scale']}, which squeezes the"
                f" others together on a min-max scale. Pairs that swap without it: {effects}."
            )
    return [Text(warning, "warning") for warning in warnings]


def _reversals(result: Comparison, reversals: pd.DataFrame) -> pd.DataFrame:
    """One row for each pair and set of rankings, with all the objects whose absence reverses it."""
    groups = reversals.groupby(["ahead", "behind", "rankings"], sort=False)
    rows = [
        (
            name_of(result, ahead, behind),
            alike["rank"].min(),
            ", ".join(keys),
            name_of(result, *alike["without"]),
        )
        for (ahead, behind, keys), alike in islice(groups, LISTED)
    ]
    return pd.DataFrame(rows, columns=["These swap", "From rank", "Under", "Without any one of"])


def _moves(result: Comparison, effects: pd.DataFrame) -> pd.DataFrame:
    def furthest(row: Any) -> str:
        return (
            ""
            if pd.isna(row.before)
            else f"{name_of(result, row.mover)}: {nth(row.before)} to {nth(row.after)}"
        )

    columns = {
        "New winner": [
            name_of(result, *row.winners) * row.new_winner for row in effects.itertuples()
        ],
        "Swaps": effects["swaps"],
        "Mean shift": effects["mean_shift"].round(1),
        "Largest move": [furthest(row) for row in effects.itertuples()],
    }
    return pd.DataFrame(columns, effects.index).rename_axis("Without")
