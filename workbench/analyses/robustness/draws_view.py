"""Ranks over many draws: of the weights, and of all choices at once."""

import numpy as np
import pandas as pd

from workbench.analyses.robustness.acceptability import RankDistribution, WeightRobustness
from workbench.analyses.robustness.uncertainty import Uncertainty
from workbench.core.comparison import Comparison
from workbench.messages.wording import count, nth
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of
from workbench.views.phrases import asides, name_of, percent, under

charts = charts_of("robustness")

CHARTED = 20
HEATED_RANKS = 15
SOURCE_NAMES = {
    "method": "the method",
    "scaling": "the scaling",
    "weights": "the weights",
    "gaps": "the filling of gaps",
    "noise": "noise in the data",
}


def weights_view(result: Comparison, found: WeightRobustness, focus: object = None) -> View:
    title = "Uncertain weights"
    if found.fixed:
        return View(title, found.fixed)
    summary = _ordered(found)
    shown = _leaders(summary, focus)
    chances = found.acceptability.loc[shown.index].iloc[:, :HEATED_RANKS].rename(columns=str)
    if len(found.acceptability.columns) > HEATED_RANKS:
        chances["lower"] = (1 - chances.sum(axis=1)).clip(lower=0)
    winning = found.winning_weights.loc[summary["first"].nlargest(100).index].dropna()
    blocks: list[Block] = [
        Text(f"The objects were ranked {found.draws:,} times, with {found.drawn}.", "aside"),
        *asides(found.notes),
        *_intervals("Rank intervals", found, summary, focus),
        Chart(
            "Chance of each rank (acceptability)",
            lambda: charts.acceptability(chances),
            "The percentage of draws in which the object takes that rank. Tied objects share their"
            " places.",
        ),
        Grid(
            "Weights under which each object wins",
            winning.rename_axis("Object"),
            "The mean shares over the draws in which it is first: what its supporters would"
            " favour.",
            percent=list(winning.columns),
        ),
    ]
    return View(title, _winner_finding(result, found, summary, focus), blocks)


def choices_view(result: Comparison, found: Uncertainty, focus: object = None) -> View:
    summary, shares = _ordered(found), found.shares[list(found.varied)].sort_values(ascending=False)
    top_tier, tiers = summary.index[summary["tier"] == 1], int(summary["tier"].max())
    if len(top_tier) == 1:
        finding = (
            f"{name_of(result, *top_tier, opening=True)} stands alone in the first of {tiers:,}"
            " tiers"
        )
    elif tiers == 1:
        finding = f"None of the {len(top_tier):,} objects can be told apart from the leader"
    else:
        finding = (
            f"The first of {tiers:,} tiers holds {name_of(result, *top_tier)}, too close to tell"
            " apart"
        )
    finding += under(found.ranking) + ". "
    finding += (
        "No choice moved any rank."
        if shares.isna().all()
        else (
            f"The largest share of the variation ({percent(shares.iloc[0])}) comes from "
            f"{SOURCE_NAMES[shares.index[0]]}."
        )
    )
    sources = pd.DataFrame({"Share": shares, "Drawn from": pd.Series(found.varied)}).loc[
        shares.index
    ]
    sources = sources.rename(index=str.capitalize).rename_axis("Source")
    blocks: list[Block] = [
        Text(_winner_finding(result, found, summary, focus)),
        *(Text(note, "warning" if "could not run" in note else "aside") for note in found.notes),
        *_intervals("Rank intervals under all choices", found, summary, focus),
        Grid(
            "Where the variation comes from",
            sources,
            "A source's share is how far the ranks move when it alone is drawn again, beside the"
            " others.",
            percent=["Share"],
            bars={"Share": (0.0, 1.0)},
            missing="undefined",
        ),
    ]
    if len(found.failed):
        blocks.append(Text("Draws that could not run", "heading"))
        blocks += [
            Text(f"{count(draws, 'draw')}: {reason}") for reason, draws in found.failed.items()
        ]
    return View("All choices at once", finding, blocks)


def _ordered(found: RankDistribution) -> pd.DataFrame:
    by = ["tier"] * ("tier" in found.summary) + ["median", "rank"]
    return found.summary.sort_values(by, kind="stable")


def _leaders(summary: pd.DataFrame, focus: object) -> pd.DataFrame:
    wanted = (np.arange(len(summary)) < CHARTED) | (summary.index == focus)
    return summary[wanted & summary["rank"].notna()]


def _winner_finding(
    result: Comparison, found: RankDistribution, summary: pd.DataFrame, focus: object
) -> str:
    def interval(label: object) -> str:
        low, high = summary.loc[label, ["low", "high"]]
        return nth(low) if low == high else f"from {nth(low)} to {nth(high)}"

    first = summary["first"].dropna().sort_values(ascending=False, kind="stable")
    winners = first.index[summary["rank"].loc[first.index].to_numpy(int) == 1]
    winner, rivals = winners[0], first.drop(winners[0])
    finding = (
        f"{name_of(result, winner, opening=True)}, now {'joint ' * (len(winners) > 1)}first"
        f"{under(found.ranking)}, takes first place in {percent(first.loc[winner])} of "
        f"{count(found.draws, 'draw')} (±{100 * summary['first_error'].loc[winner]:.1f} points)"
    )
    if rivals.iloc[0] > 0:
        finding += f", and {name_of(result, rivals.index[0])} in {percent(rivals.iloc[0])}"
    finding += "."
    if focus in first.index:
        finding += (
            f" Highlighted: {name_of(result, focus)}, {interval(focus)} in at least 90% of them."
        )
    return finding


def _intervals(
    title: str, found: RankDistribution, summary: pd.DataFrame, focus: object
) -> list[Block]:
    shown, top = _leaders(summary, focus), f"Top {found.top}"
    names = {
        "tier": "Tier",
        "rank": "Present rank",
        "median": "Median",
        "low": "From",
        "high": "To",
    }
    chances = {"first": "First", "first_error": "First ±", "top": top, "top_error": f"{top} ±"}
    table = summary.filter([*names, *chances]).rename(columns=names | chances).rename_axis("Object")
    binned = (
        " Ranks after 30 are counted in bins, and intervals are rounded outwards." * found.binned
    )
    scope = f"The top {CHARTED} of {len(found.acceptability):,}. " * (
        len(found.acceptability) > CHARTED
    )
    tiers = " Objects in a tier have intervals that overlap its leader's." * ("tier" in summary)
    return [
        Chart(
            title,
            lambda: charts.rank_intervals(shown, focus),
            f"{scope}The band holds 90% of the draws; the dot is the median and the line the"
            " present rank." + tiers + binned,
        ),
        Grid(
            title,
            table,
            "From and To hold 90% of the draws. ± is the Monte Carlo error at 95%, which more draws"
            " shrink. Tied objects share their places." + tiers + binned,
            percent=list(chances.values()),
        ),
    ]
