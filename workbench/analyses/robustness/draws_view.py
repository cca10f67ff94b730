"""Ranks over many draws: of the weights, and of all choices at once."""

import numpy as np
import pandas as pd

from workbench.analyses.robustness.acceptability import WeightRobustness
from workbench.analyses.robustness.rank_distribution import RankDistribution
from workbench.analyses.robustness.uncertainty import Uncertainty
from workbench.analyses.robustness.wording import criterion_names, first_of, under
from workbench.kernels.tally import EXACT_RANKS
from workbench.messages.wording import count, listing, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import name_of, percent

charts = charts_of("robustness")

CHARTED = 20
HEATED_RANKS = 15
LISTED_WINNERS = 100
SOURCE_NAMES = {
    "method": "the method",
    "scaling": "the scaling",
    "weights": "the weights",
    "gaps": "the filling of gaps",
    "noise": "noise in the data",
    "aggregation": "the kind of mean",
    "outliers": "the treatment of outliers",
}


def weights_view(found: WeightRobustness, focus: object = None) -> View:
    title = "Uncertain weights"
    if found.fixed:
        return View(title, found.fixed)
    summary = _ordered(found)
    shown = _leaders(summary, focus)
    winning = found.winning_weights.loc[summary["first"].nlargest(LISTED_WINNERS).index].dropna()
    blocks: list[Block] = [
        Text(f"The objects were ranked {found.draws:,} times, with {found.drawn}.", "aside"),
        *_intervals("Rank intervals", found, summary, focus),
        Chart(
            "Chance of each rank (acceptability)",
            lambda: charts.acceptability(_first_chances(found, shown.index)),
            f"{_scope(found)}The percentage of draws in which the object takes that rank. Tied"
            " objects share their places.",
        ),
        Grid(
            "Weights under which each object wins",
            winning.rename_axis("Object"),
            "The mean shares over the draws in which it is first: what its supporters would"
            " favour.",
            percent=list(winning.columns),
            names=criterion_names(found.comparison),
        ),
    ]
    return View(title, _winner_finding(found, summary, focus), blocks)


def sureness(found: WeightRobustness) -> str:
    """The finding in one sentence that stands alone."""
    if found.fixed:
        return found.fixed
    return f"With {found.drawn}, {_first_place(found, _ordered(found), opening=False)}"


def choices_view(found: Uncertainty, focus: object = None) -> View:
    summary = _ordered(found)
    effects = found.effects.sort_values("total", ascending=False, kind="stable")
    blocks: list[Block] = [
        Text(_winner_finding(found, summary, focus)),
        *_intervals("Rank intervals under all choices", found, summary, focus),
        *_effects(found, effects),
    ]
    if len(found.failed):
        blocks.append(Text("Draws that could not run", "heading"))
        for reason, draws in found.failed.items():
            blocks.append(Text(f"{count(draws, 'draw')}: {reason}"))
    finding = f"{_tier_finding(found, summary)} {_source_finding(effects)}"
    return View("All choices at once", finding, blocks)


def _tier_finding(found: Uncertainty, summary: pd.DataFrame) -> str:
    result, tiers = found.comparison, int(summary["tier"].max())
    first = summary.index[summary["tier"] == 1]
    where = under(result, found.ranking)
    if len(first) == 1:
        leader = name_of(result, *first, opening=True)
        return f"{leader} stands alone in the first of {tiers:,} tiers{where}."
    if tiers == 1:
        return f"None of the {len(first):,} objects can be told from the leader{where}."
    return (
        f"The first of {tiers:,} tiers{where} holds {name_of(result, *first)}, too close to"
        " tell from their leader."
    )


def _source_finding(effects: pd.DataFrame) -> str:
    """A source is called the largest only if it leads by more than the Monte Carlo error."""
    totals, errors = effects["total"], effects["total_error"]
    if totals.isna().all():
        return "No choice moved any rank."
    names = [SOURCE_NAMES[source] for source in effects.index]
    if len(names) == 1:
        return f"Only {names[0]} varied."
    level = totals.iloc[0] - totals <= np.hypot(errors.iloc[0], errors)
    if level.sum() > 1:
        rivals = listing(
            [name for name, near in zip(names, level, strict=True) if near], quote=False
        )
        return f"The ranks vary most, and about equally, with {rivals}."
    return (
        f"The largest share of the variation comes from {names[0]}: {percent(totals.iloc[0])},"
        " counting the interplay with the rest."
    )


def _effects(found: Uncertainty, effects: pd.DataFrame) -> list[Block]:
    names = {
        "first": "Alone",
        "first_error": "Alone ±",
        "total": "In all",
        "total_error": "In all ±",
    }
    table = effects.rename(columns=names).assign(**{"Drawn from": pd.Series(found.varied)})
    title = "Where the variation comes from"
    meaning = (
        "Shares of the variance of the ranks. Alone is a source's first-order effect. In all is its"
        " total effect, which includes its interplay with the others, so those can add up to over"
        " 100%."
    )
    grid = Grid(
        title,
        table.rename(index=str.capitalize).rename_axis("Source"),
        f"{meaning} ± is the Monte Carlo error at 95%.",
        percent=list(names.values()),
        missing="undefined",
    )
    if len(effects) == 1 or effects["total"].isna().all():
        return [grid]
    drawn = effects.rename(index=str.capitalize)
    caption = f"{meaning} The lines are the Monte Carlo error at 95%."
    return [Chart(title, lambda: charts.source_effects(drawn), caption), grid]


def _ordered(found: RankDistribution) -> pd.DataFrame:
    """By tier, if there are any, and then so that each tier's leader comes first."""
    by = [name for name in ("tier", "median", "rank", "high") if name in found.summary]
    return found.summary.sort_values(by, kind="stable")


def _leaders(summary: pd.DataFrame, focus: object) -> pd.DataFrame:
    wanted = (np.arange(len(summary)) < CHARTED) | (summary.index == focus)
    return summary[wanted & summary["rank"].notna()]


def _scope(found: RankDistribution) -> str:
    return first_of(CHARTED, len(found.acceptability), "best objects")


def _first_chances(found: RankDistribution, objects: pd.Index) -> pd.DataFrame:
    chances = found.acceptability.loc[objects].iloc[:, :HEATED_RANKS].rename(columns=str)
    if len(found.acceptability.columns) > HEATED_RANKS:
        chances["lower"] = (1 - chances.sum(axis=1)).clip(lower=0)
    return chances


def _first_place(found: RankDistribution, summary: pd.DataFrame, opening: bool = True) -> str:
    """Of several that share first place now, the one that keeps it most often."""
    result, chances = found.comparison, summary["first"].fillna(0).to_numpy()
    by_chance = np.argsort(-chances, kind="stable")
    winners = by_chance[summary["rank"].to_numpy(float, na_value=np.nan)[by_chance] == 1]
    winner = winners[0]
    rival = by_chance[by_chance != winner][0]
    place = "joint first" if len(winners) > 1 else "first"
    margin = max(1, round(100 * summary["first_error"].iloc[winner]))
    name = name_of(result, summary.index[winner], opening=opening)
    draws = count(found.draws, "draw")
    how_often = f"{percent(chances[winner])} of {draws} (±{count(margin, 'point')})"
    if chances[winner] == 1:
        how_often = f"all {draws}"
    elif chances[winner] == 0:
        how_often = f"none of {draws}"
    sentence = (
        f"{name}, now {place}{under(result, found.ranking)}, takes first place in {how_often}"
    )
    if chances[rival] > 0:
        sentence += f", and {name_of(result, summary.index[rival])} in {percent(chances[rival])}"
    return f"{sentence}."


def _winner_finding(found: RankDistribution, summary: pd.DataFrame, focus: object) -> str:
    finding = _first_place(found, summary)
    if focus not in found.acceptability.index:
        return finding
    low, high = summary.loc[focus, ["low", "high"]]
    interval = nth(low) if low == high else f"from {nth(low)} to {nth(high)}"
    name = name_of(found.comparison, focus)
    return f"{finding} Highlighted: {name}, {interval} in at least 90% of them."


def _intervals(
    title: str, found: RankDistribution, summary: pd.DataFrame, focus: object
) -> list[Block]:
    top = f"Top {found.top}"
    places = {
        "tier": "Tier",
        "rank": "Present rank",
        "median": "Median",
        "low": "From",
        "high": "To",
    }
    chances = {"first": "First", "first_error": "First ±", "top": top, "top_error": f"{top} ±"}
    names = places | chances
    table = summary.filter(list(names)).rename(columns=names).rename_axis("Object")
    remarks = ""
    if "tier" in summary:
        remarks += (
            " A tier holds its first object, and all those left whose interval overlaps that one's."
            " Tiers cover only the choices that were varied, and leave out sampling error in the"
            " data."
        )
    if found.binned:
        remarks += (
            f" Ranks after {EXACT_RANKS} are counted in bins, and intervals are rounded outwards."
        )
    return [
        Chart(
            title,
            lambda: charts.rank_intervals(_leaders(summary, focus), focus),
            f"{_scope(found)}The band holds 90% of the draws; the dot is the median and the line"
            f" the present rank.{remarks}",
        ),
        Grid(
            title,
            table,
            "From and To hold 90% of the draws. ± is the Monte Carlo error at 95%, which more draws"
            f" shrink. Tied objects share their places.{remarks}",
            percent=list(chances.values()),
            ranks=["Present rank"],
        ),
    ]
