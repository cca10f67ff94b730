"""The consensus ranking, with every method's rank."""

import numpy as np
import pandas as pd

from workbench.core.comparison import CONSENSUS, Comparison
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View, distinct
from workbench.views.drawing import charts_of
from workbench.views.phrases import object_names

charts = charts_of("ranking")

CHARTED, LISTED_CRITERIA = 20, 30


def ranking_view(result: Comparison, focus: object = None, *, with_criteria: bool = False) -> View:
    blocks: list[Block] = [ranking_grid(result, with_criteria=with_criteria)]
    if not result.groups and len(result.rankings) > 1:
        shown = leading(result, CHARTED, focus)
        scope = f"The top {CHARTED} of {result.problem.n:,}. " if result.problem.n > CHARTED else ""
        ranks = pd.DataFrame(
            {
                key: each.ranks[shown]
                for key, each in result.rankings_and_consensus.items()
                if not each.ties_all
            },
            index=result.problem.objects[shown],
        )
        if CONSENSUS in ranks and len(ranks.columns) > 1:
            spread = result.spread.loc[ranks.index]
            blocks += [
                Chart(
                    "Spread of each object's ranks",
                    lambda: charts.rank_spread(ranks, spread, focus),
                    scope + "A short band means that the voting methods agree about the object.",
                ),
                Chart(
                    "Ranks across the methods",
                    lambda: charts.bump_chart(ranks, focus),
                    scope + "Lines that cross are objects that the methods order differently.",
                ),
            ]
    return View("Ranking", ranking_finding(result, focus), blocks)


def leading(result: Comparison, most: int, focus: object = None) -> np.ndarray:
    """The positions of the first `most` objects of the consensus, then of `focus` if it is not
    among them.
    """
    first = np.argsort(result.ranking().ranks, kind="stable")[:most]
    chosen = (
        result.problem.objects.get_indexer([focus])
        if focus is not None
        else np.array([], dtype=int)
    )
    return np.asarray(pd.unique(np.append(first, chosen[chosen >= 0])))


def ranking_finding(result: Comparison, focus: object = None) -> str:
    if result.groups:
        winners = [
            f"{object_names(group, _winners(group), 2)} in {name}"
            for name, group in result.groups.items()
        ]
        return f"First within each {result.study.objects.by}: {listing(winners, quote=False)}."
    n, winners = result.problem.n, _winners(result)
    if len(winners) == n:
        return f"The consensus cannot separate the objects: all {n:,} tie."
    names = object_names(result, winners)
    names = "R" + names[1:] if pd.api.types.is_integer_dtype(winners) else names
    sentence = f"{names} {'ranks first' if len(winners) == 1 else 'share first place'} of {n:,}"
    telling = [each for each in result.rankings.values() if each.votes and not each.ties_all]
    if len(winners) == 1 and len(telling) > 1:
        place = result.ranking().ranks.argmin()
        agreeing = sum(bool(each.ranks[place] == 1) for each in telling)
        how_many = "all" if agreeing == len(telling) else f"{agreeing or 'none'} of the"
        separating = " that separate the objects" * (len(telling) < len(result.voters))
        sentence += (
            f", and {how_many} {len(telling)} voting methods{separating} put it first or joint"
            " first"
        )
    sentence += "."
    if len(result.unranked) > (focus is not None and focus in result.unranked.index):
        sentence += f" {count(len(result.unranked), 'other object')} could not be ranked."
    if focus is not None and focus in result.unranked.index:
        sentence += f" {focus} is unranked: {result.unranked[focus]}."
    elif focus is not None and focus in result.objects and focus not in winners:
        best, worst = result.spread.loc[focus]
        between = (
            f" ({nth(best)} to {nth(worst)}, depending on the method)" if best != worst else ""
        )
        name = f"Row {focus}" if pd.api.types.is_integer_dtype(result.objects) else focus
        rank = result.consensus["rank"].loc[focus]
        sentence += (
            f" {name} is"
            f" {'joint ' * int((result.ranking().ranks == rank).sum() > 1)}{nth(rank)}{between}."
        )
    return sentence


def _winners(result: Comparison) -> pd.Index:
    return result.problem.objects[result.ranking().ranks == 1]


def filled_criteria(filled: pd.DataFrame) -> pd.Series:
    """For each object with filled gaps, which cells and with what."""
    if filled.empty:
        return pd.Series(dtype=object)
    cells = filled["criterion"].astype("str") + " = " + filled["value"].astype("str")
    return (
        (cells + "; ")
        .groupby(filled["object"].to_numpy())
        .sum()
        .astype("str")
        .str.removesuffix("; ")
    )


def ranking_grid(result: Comparison, *, with_criteria: bool = False) -> Grid:
    rank, score = result.consensus["rank"], result.consensus["score"]
    columns = [("Rank", rank), ("Score", score)]
    if len(result.voters) > 1:
        columns += [("Best", result.spread["best"]), ("Worst", result.spread["worst"])]
    columns += result.ranks.items()
    order = [rank.to_numpy(float, na_value=np.inf)]
    if by := result.study.objects.by:
        groups = result.table.categories(by)[result.kept]
        columns.insert(0, (by, pd.Series(groups, index=result.objects)))
        order.append(groups.codes.astype(np.uint32))  # objects without a group come last
    for name, remarks in (
        ("Filled", filled_criteria(result.filled)),
        ("Why unranked", result.unranked),
    ):
        if len(remarks):
            columns.append((name, remarks.reindex(result.objects).fillna("")))
    first_criterion = len(columns)
    if with_criteria:
        arrows = {"max": " ↑", "min": " ↓", None: ""}
        some = len(result.kept) < len(result.table.frame)
        for each in result.study.criteria[:LISTED_CRITERIA]:
            cells = result.table.column(each.name)
            cells = cells.iloc[result.kept] if some else cells
            columns.append((each.name + ("" if each.levels else arrows[each.direction]), cells))
    names = distinct(["Object", *(name for name, _ in columns)])[1:]
    frame = pd.DataFrame(
        {name: cells.array for name, (_, cells) in zip(names, columns, strict=True)}, result.objects
    )
    bars: dict[str, tuple[float, float]] = {}
    for name, (_, cells) in zip(names[first_criterion:], columns[first_criterion:], strict=True):
        if name[-1] in "↑↓" and cells.dtype.kind in "if":
            values = np.asarray(cells.array, dtype=float)
            low, high = np.fmin.reduce(values), np.fmax.reduce(values)
            bars |= {name: (float(low), float(high))} if -np.inf < low < high < np.inf else {}
    caption = f"Rank and score are the consensus of {listing(result.voters, 20, quote=False)}. "
    caption += "Best and worst are the extremes among them. " * (len(result.voters) > 1)
    caption += _crowded_first_places(result)
    caption += (
        "A method's column holds its rank."
        + " Bars show values: ↑ more is better, ↓ less." * bool(bars)
    )
    ordered = frame.iloc[np.lexsort(order)].rename_axis("Object")
    return Grid("Consensus ranking", ordered, caption, bars={"Score": (0.0, 1.0), **bars})


def _crowded_first_places(result: Comparison) -> str:
    if result.groups or len(result.voters) < 2:
        return ""
    firsts = {key: int((result.ranking(key).ranks == 1).sum()) for key in result.voters}
    key = max(firsts, key=lambda key: firsts[key] % result.problem.n)
    crowded = max(3, result.problem.n / 5) <= firsts[key] < result.problem.n
    return (
        f"Under {key}, {firsts[key]:,} objects share first place, so a best of 1 says little. "
        * crowded
    )


def notes_view(result: Comparison) -> View:
    blocks: list[Block] = [Text(note) for note in result.notes]
    if len(result.filled):
        blocks.append(
            Grid("Filled cells", result.filled.rename(columns=str.capitalize).astype("str"))
        )
    finding = f"{count(len(result.notes), 'note')} on what was assumed, left out or repaired."
    return View(
        "Notes", finding if result.notes else "Nothing was assumed, left out or repaired.", blocks
    )
