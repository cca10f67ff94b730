"""Where the criteria's weights come from, and what other schemes would give."""

from dataclasses import replace

import pandas as pd

from workbench.analyses.weights.schemes import compare_schemes
from workbench.core.comparison import Comparison
from workbench.messages.wording import listing
from workbench.pipeline.fit.weighting import SCHEME_NAMES, solve_ahp
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import forms

CHARTED = 30
MEANINGS = {
    "manual": "You give each criterion a weight. Only their proportions matter.",
    "roc": "You put the criteria in order, and get the centre of all weights that respect it.",
    "ahp": (
        "You say how many times as much one criterion matters as another,"
        " and the answers are reconciled."
    ),
    "entropy": "A criterion weighs more the more its values differ, beside their size.",
    "critic": "A criterion weighs more the more it varies, and the less it agrees with the others.",
    "sd": "A criterion weighs more the more the objects spread over its range.",
    "pca": (
        "The weights of the PCA index: a criterion weighs more if objects tend to do well on it."
    ),
}
FROM_DATA = (
    "Weights from the data show what tells the objects apart, not what matters,"
    " and move with the table."
)


def report_views(result: Comparison, focus: object = None) -> list[View]:
    view, scheme = weights_view(result), result.settled.weighting.scheme
    if scheme not in ("manual", "roc", "ahp"):
        meaning = Text(f"{MEANINGS[scheme]} {FROM_DATA}", "aside")
        view = replace(view, blocks=[*view.blocks, meaning])
    return [view, *_judgement_views(result)]


def weights_views(result: Comparison) -> list[View]:
    return [schemes_view(result), *_judgement_views(result)]


def _shares(result: Comparison) -> pd.Series:
    """Each criterion's share of the whole, under its label."""
    return pd.Series(result.problem.weights, result.problem.criteria).rename(
        result.settled.label_of
    )


def weights_finding(result: Comparison) -> str:
    source, shares = SCHEME_NAMES[result.settled.weighting.scheme], _shares(result).round(12)
    if result.problem.has_equal_weights:
        return f"Under {source}, each criterion that counts weighs {shares.iloc[0]:.1%}."

    def holders(share: float) -> str:
        names = shares.index[shares == share]
        return listing(names, quote=False) if len(names) <= 2 else f"{len(names):,} criteria"

    most, least = shares.max(), shares.min()
    return (
        f"Under {source}, most weight goes to {holders(most)} ({most:.1%}) and least to"
        f" {holders(least)} ({least:.1%})."
    )


def weights_view(result: Comparison) -> View:
    shares = _shares(result).sort_values(ascending=False, kind="stable")
    caption = "Each criterion's share of the whole, in the methods that use weights."
    if len(shares) > CHARTED:
        caption += f" The heaviest {CHARTED} of {len(shares)} criteria are drawn."
    heaviest = shares.head(CHARTED)
    chart = Chart("Weights", lambda: forms.bars(heaviest, "Share", number=".1%"), caption)
    return View("Weights", weights_finding(result), [chart])


def schemes_view(result: Comparison) -> View:
    shares, reasons = compare_schemes(result)
    labels = {name: result.settled.label_of(name) for name in shares.index if name not in shares}
    title = "Shares under each scheme"
    blocks: list[Block] = [
        *weights_view(result).blocks,
        Grid(title, shares.rename_axis("Criterion"), FROM_DATA, list(shares.columns), names=labels),
    ]
    settings = result.settled.weighting
    unasked = {"roc": not settings.importance, "ahp": not settings.judgements}
    blocks += [
        Text(reason, "aside") for scheme, reason in reasons.items() if not unasked.get(scheme)
    ]
    return View("Weights", weights_finding(result), blocks)


def _judgement_views(result: Comparison) -> list[View]:
    if result.settled.weighting.scheme != "ahp":
        return []
    found = solve_ahp(result.settled.weighting.judgements, result.problem.criteria)
    table = found.judgements.set_axis(["Criterion", "Over", "Judged", "By the weights"], axis=1)
    for column in ("Criterion", "Over"):
        table[column] = table[column].map(result.settled.label_of)
    caption = (
        "How many times as much the first matters as the second."
        " The judgement that fits worst is first."
    )
    return [
        View("Pairwise judgements", found.verdict, [Grid("Pairwise judgements", table, caption)])
    ]
