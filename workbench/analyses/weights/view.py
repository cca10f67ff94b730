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
        "You say how many times as much one criterion matters as another, and the answers are"
        " reconciled."
    ),
    "entropy": "A criterion weighs more the more its values differ, beside their size.",
    "critic": "A criterion weighs more the more it varies, and the less it agrees with the others.",
    "sd": "A criterion weighs more the more the objects spread over its range.",
    "pca": (
        "The weights of the PCA index: a criterion weighs more if objects tend to do well on it."
    ),
}
FROM_DATA = (
    "Weights from the data show what tells the objects apart, not what matters, and move with the"
    " table."
)


def report_views(result: Comparison, focus: object = None) -> list[View]:
    view, scheme = weights_view(result), result.study.weighting.scheme
    if scheme not in ("manual", "roc", "ahp"):
        view = replace(
            view, blocks=[*view.blocks, Text(f"{MEANINGS[scheme]} {FROM_DATA}", "aside")]
        )
    return [view, *_judgement_views(result)]


def weights_views(result: Comparison) -> list[View]:
    return [schemes_view(result), *_judgement_views(result)]


def weights_finding(result: Comparison) -> str:
    problem, scheme = result.problem, result.study.weighting.scheme
    shares = pd.Series(problem.weights, problem.criteria).round(12)
    if problem.has_equal_weights:
        return (
            f"Under {SCHEME_NAMES[scheme]}, each criterion that counts weighs {shares.iloc[0]:.1%}."
        )
    most, least = (
        listing(shares.index[shares == end], 3, quote=False) for end in (shares.max(), shares.min())
    )
    return (
        f"Under {SCHEME_NAMES[scheme]}, most weight goes to {most} ({shares.max():.1%}) "
        f"and least to {least} ({shares.min():.1%})."
    )


def weights_view(result: Comparison) -> View:
    shares = pd.Series(result.problem.weights, result.problem.criteria).sort_values(
        ascending=False, kind="stable"
    )
    caption = "Each criterion's share of the whole, in the methods that use weights."
    if len(shares) > CHARTED:
        caption += f" The heaviest {CHARTED} of {len(shares)} criteria are drawn."
    chart = Chart(
        "Weights", lambda: forms.bars(shares.head(CHARTED), "Share", number=".1%"), caption
    )
    return View("Weights", weights_finding(result), [chart])


def schemes_view(result: Comparison) -> View:
    shares, reasons = compare_schemes(result)
    title = "Shares under each scheme"
    blocks: list[Block] = [
        *weights_view(result).blocks,
        Grid(title, shares.rename_axis("Criterion"), FROM_DATA, percent=list(shares.columns)),
    ]
    settings = result.study.weighting
    unasked = {"roc": not settings.importance, "ahp": not settings.judgements}
    blocks += [
        Text(reason, "aside") for scheme, reason in reasons.items() if not unasked.get(scheme)
    ]
    return View("Weights", weights_finding(result), blocks)


def _judgement_views(result: Comparison) -> list[View]:
    if result.study.weighting.scheme != "ahp":
        return []
    found = solve_ahp(result.study.weighting.judgements, result.problem.criteria)
    table = found.judgements.set_axis(["Criterion", "Over", "Judged", "By the weights"], axis=1)
    caption = (
        "How many times as much the first matters as the second. The judgement that fits worst is"
        " first."
    )
    return [
        View("Pairwise judgements", found.verdict, [Grid("Pairwise judgements", table, caption)])
    ]
