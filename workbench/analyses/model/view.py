"""A fixed model, and a table scored by it."""

import pandas as pd

from workbench.analyses.model.drift import Drift
from workbench.analyses.model.file import FixedCriterion
from workbench.analyses.model.fixed import Applied, IndexModel
from workbench.analyses.ranking.view import filled_criteria
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.treatments import cell_text
from workbench.views.blocks import Block, Chart, Grid, Text, View, plain_value
from workbench.views.drawing import shifts

CHARTED = 30


def model_view(model: IndexModel | ScorecardModel) -> View:
    if not isinstance(model, IndexModel):
        return View(
            "Fixed model", "The model is a scorecard.", [Grid("Points", model.points_table())]
        )
    weights = model.weights.sort_values(ascending=False, kind="stable")
    finding = (
        f"The fixed {model.method} index holds the weights and scales of"
        f" {count(len(weights), 'criterion', 'criteria')}, from {model.objects:,} objects of"
        f" {model.source}"
    )
    finding += (
        f"; {weights.index[0]} weighs most ({weights.iloc[0]:.2f})."
        if weights.nunique() > 1
        else "."
    )
    table = pd.DataFrame(
        [(each.coefficient, *_bounds(each), _treatments(each)) for each in model.criteria],
        index=model.weights.index.rename("Criterion"),
        columns=["Weight", "Worst", "Best", "Measured as"],
    )
    caption = (
        "New values are scaled on these stored bounds, so an object whose data stay the same keeps"
        " its index."
    )
    blocks: list[Block] = [Grid("Stored weights and bounds", table, caption)]
    blocks += [Text(f"{name.capitalize()}: {value}") for name, value in model.params.items()]
    blocks += [
        Text(f"Derived column: {name} = {expression}") for name, expression in model.derive.items()
    ]
    blocks += [Text(f"Requirement: {requirement}") for requirement in model.where]
    return View("Fixed model", finding, [*blocks, *(Text(note, "aside") for note in model.notes)])


def _bounds(criterion: FixedCriterion) -> list[str]:
    ends = criterion.worst, criterion.best
    if criterion.levels:
        return [cell_text(end, criterion) for end in ends]
    return [
        plain_value(each)
        for each in ((criterion.numbers[0], criterion.numbers[-1]) if criterion.numbers else ends)
    ]


def _treatments(criterion: FixedCriterion) -> str:
    steps = [
        "equally spaced levels" * criterion.is_ordinal,
        "winsorised to {:.4g} and {:.4g}".format(*criterion.limits) if criterion.limits else "",
        "logarithm" * criterion.log,
        f"distance to {criterion.target:g}" if criterion.target is not None else "",
        "clipped to goalposts" * bool(criterion.clip),
    ]
    return ", ".join(filter(None, steps)) or "given"


def applied_view(applied: Applied) -> View:
    table = pd.DataFrame({"Rank": applied.ranks, "Score": applied.scores})
    for name, remarks in (
        ("Filled", filled_criteria(applied.filled)),
        ("Why unscored", applied.unranked),
    ):
        if len(remarks):
            table[name] = remarks.reindex(table.index).fillna("")
    table = table.sort_values("Rank", kind="stable").rename_axis("Object")
    first = table.index[table["Rank"].fillna(0) == 1]
    names = listing(first, 3, quote=False)
    names = (
        f"{'Row' if len(first) == 1 else 'Rows'} {names}"
        if pd.api.types.is_integer_dtype(first)
        else names
    )
    finding = f"{names} {'scores' if len(first) == 1 else 'score'} {table['Score'].iloc[0]:.4g}"
    finding += (
        f", the highest of {applied.scores.count():,}." if applied.scores.count() > 1 else "."
    )
    blocks: list[Block] = [Grid("Scores on the fixed model", table)]
    if applied.drift is None:
        return View("Scores on the fixed model", finding, blocks)
    return View(
        "Scores on the fixed model",
        f"{applied.drift.verdict} {finding}",
        blocks + _drift(applied.drift),
    )


def _drift(drift: Drift) -> list[Block]:
    blocks: list[Block] = []
    if drift.weights["refitted"].count():
        weights, title = drift.weights.rename(columns=str.capitalize), "Stored and refitted weights"
        shown = weights.loc[(weights["Stored"] - weights["Refitted"]).abs().nlargest(CHARTED).index]
        caption = (
            "Refitted weights are what the new table alone would give; the scores use the stored"
            f" ones. The angle between the two is {drift.angle:.1f}°, and Kendall's tau between"
            f" their rankings is {plain_value(drift.tau)}."
        )
        scope = f" The {CHARTED} that moved most are drawn." * (len(weights) > CHARTED)
        blocks += [
            Chart(title, lambda: shifts.dots(shown, "Weight", ".2f"), caption + scope),
            Grid(title, weights.rename_axis("Criterion"), caption),
        ]
    if len(drift.outside):
        outside = drift.outside.set_axis(["Object", "Criterion", "Value", "Ranges outside"], axis=1)
        caption = (
            "Positive is beyond the stored best, negative beyond the stored worst. Nothing is"
            " clipped."
        )
        blocks.append(
            Grid("Values outside the stored bounds", outside.set_index("Object"), caption)
        )
    return blocks
