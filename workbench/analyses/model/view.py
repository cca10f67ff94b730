"""A fixed model, and a table scored by it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.explain.requirements import in_words, reasons_in_words
from workbench.analyses.model.drift import Drift
from workbench.analyses.model.fixed import Applied, apply_model
from workbench.analyses.model.index_model import IndexModel, Term
from workbench.analyses.model.load import held_model
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.analyses.trends.movement_view import moves_chart, moves_finding, named, new_and_gone
from workbench.core.comparison import Comparison
from workbench.core.registry import find_method
from workbench.messages.wording import count, nth
from workbench.study.study import Study
from workbench.views.blocks import Block, Chart, Grid, Text, View, distinct
from workbench.views.drawing import shifts
from workbench.views.numbers import plain_value

CHARTED = 30
TITLE = "Scores on the fixed model"
UNCHANGED = 1e-12


def report_views(result: Comparison, focus: object = None) -> list[View]:
    """The study's table on the model that the study holds, and that model."""
    model = held_model(result.settled)
    if model is None:
        return []
    applied = apply_model(model, result.source, study=result.settled)
    view = applied_view(applied, focus)
    notes = [Text(note, "aside") for note in applied.notes if note not in result.notes]
    return [replace(view, blocks=[*notes, *view.blocks]), model_view(model)]


def model_view(model: IndexModel | ScorecardModel) -> View:
    if isinstance(model, ScorecardModel):
        points = Grid("Points", model.points_table())
        return View("Fixed model", "The model is a scorecard.", [points])
    study = model.recipe()
    weights = model.weights.sort_values(ascending=False, kind="stable")
    source = model.earlier.title if model.earlier and not model.rules.period else model.source
    finding = (
        f"The fixed index ({find_method(model.method).name}) holds the weights and scales of"
        f" {count(len(weights), 'criterion', 'criteria')}, from {model.objects:,} rows of {source}"
    )
    if len(weights) > 1 and weights.iloc[0] > weights.iloc[1] + UNCHANGED:
        finding += f"; {study.label_of(weights.index[0])} weighs most ({weights.iloc[0]:.2f})"
    table = pd.DataFrame(
        [(each.coefficient, *_bounds(each), _treatments(each)) for each in model.terms],
        index=pd.Index(
            [study.label_of(name, True) for name in model.weights.index], name="Criterion"
        ),
        columns=["Weight", "Worst", "Best", "Measured as"],
    )
    if model.method == "composite" and model.groups:
        table.insert(0, "Group", [study.label_of(each.group or "") for each in model.criteria])
    caption = (
        "New values are scaled on these stored bounds, so an object whose data stay the same keeps"
        " its index."
    )
    lines = [f"Scaling: {model.params['scaling']}"] if "scaling" in model.params else []
    geometric = [each.name for each in model.groups if each.aggregation == "geometric"]
    lines += [f"Geometric mean: {study.label_of(name)}" for name in geometric]
    lines += [f"Derived column: {name} = {formula}" for name, formula in model.derive.items()]
    lines += [f"Requirement: {in_words(each, study)}" for each in model.where]
    blocks: list[Block] = [Grid("Stored weights and bounds", table, caption), *map(Text, lines)]
    blocks += [Text(note, "aside") for note in model.notes]
    return View("Fixed model", finding + ".", blocks)


def _bounds(term: Term) -> list[str]:
    fitted = term.fitted
    ends = fitted.clip[:: fitted.sign] if fitted.clip else (fitted.worst, fitted.best)
    if fitted.settings.levels:
        return [fitted.text(end) for end in ends]
    if fitted.numbers:
        return [plain_value(end) for end in (fitted.numbers[0], fitted.numbers[-1])]
    if fitted.settings.log and fitted.logged:
        return [plain_value(float(np.exp(end))) for end in ends]
    return [plain_value(end) for end in ends]


def _treatments(term: Term) -> str:
    fitted = term.fitted
    steps = fitted.settings.treatments
    if fitted.settings.is_ordinal:
        steps.append("equally spaced levels")
    for words, end in zip(("at least", "at most"), fitted.limits or (), strict=False):
        if end is not None:
            steps.append(f"{words} {plain_value(end)}")
    if fitted.skew_log:
        steps.append("logarithm, for its outliers")
    return ", ".join(steps) or "in the table"


def applied_view(applied: Applied, focus: object = None) -> View:
    findings = [_leader(applied)]
    blocks: list[Block] = [_scores(applied)]
    if _has_changed(applied) and applied.movement:
        when = f"On the fixed index, since {applied.since}"
        findings.insert(0, moves_finding(applied.movement, when))
        blocks += [*moves_chart(applied.movement, focus), *new_and_gone(applied.movement)]
    if applied.drift and isinstance(applied.model, IndexModel):
        if applied.drift.refit_advised and len(findings) > 1:  # the headline is long enough
            findings.append("A refit is advised.")
            blocks.insert(0, Text(applied.drift.verdict, "warning"))
        else:
            findings.append(applied.drift.verdict)
        blocks += _drift(applied.drift, applied.model.recipe())
    if len(applied.filled):
        blocks.append(_filled(applied))
    return View(TITLE, " ".join(findings), blocks)


def _has_changed(applied: Applied) -> bool:
    """Whether the table is other than the one that the earlier scores are of."""
    if applied.earlier is None:
        return False
    if applied.movement is None or len(applied.movement.new) or len(applied.movement.gone):
        return True
    return bool(((applied.scores - applied.earlier["score"]).abs() > UNCHANGED).any())


def _leader(applied: Applied) -> str:
    first = applied.ranks.index[applied.ranks.fillna(0) == 1]
    verb = "scores" if len(first) == 1 else "score"
    finding = f"{named(first, opening=True)} {verb} {applied.scores.max():.4g}"
    if applied.scores.count() > 1:
        finding += f", the highest of {applied.scores.count():,}"
    if applied.earlier is not None and applied.movement is None:
        place = applied.earlier["place"].loc[first[0]]
        finding += f", which would have been {nth(place)} in {applied.since}"
    return finding + "."


def _scores(applied: Applied) -> Grid:
    columns = [("Rank", applied.ranks), ("Score", applied.scores)]
    caption = ""
    if applied.earlier is not None and _has_changed(applied):
        then = applied.earlier
        caption = f"Earlier is {applied.since}, on the same fixed index."
        if applied.movement:
            columns += [("Earlier rank", then["rank"]), ("Rise", then["rank"] - applied.ranks)]
        else:
            columns.append(("Place among the earlier", then["place"]))
        if then["score"].count():
            gains = applied.scores - then["score"]
            gains = gains.mask(gains.abs() <= UNCHANGED, 0)
            columns += [("Earlier score", then["score"]), ("Change of score", gains)]
    label = applied.model.recipe().label_of
    columns += [(label(str(name)), scores) for name, scores in applied.pillars.items()]
    filled = applied.filled["object"].value_counts().reindex(applied.scores.index)
    if filled.count():
        columns.append(("Gaps filled", filled.astype("Int64")))
    if len(applied.unranked):
        where = applied.model.where if isinstance(applied.model, IndexModel) else ()
        study = applied.model.recipe().changed(objects={"where": where})
        reasons = reasons_in_words(applied.unranked, study)
        columns.append(("Why unscored", reasons.reindex(applied.scores.index).fillna("")))
    table = pd.concat([cells for _, cells in columns], axis=1)
    table = table.set_axis(distinct(heading for heading, _ in columns), axis=1)
    table = table.sort_values("Rank", kind="stable").rename_axis("Object")
    return Grid(TITLE, table, caption, ranks=["Rank"])


def _filled(applied: Applied) -> Grid:
    cells = applied.filled.set_axis(["Object", "Criterion", "Value"], axis=1).set_index("Object")
    cells["Criterion"] = cells["Criterion"].map(applied.model.recipe().label_of)
    cells["Value"] = cells["Value"].map(_short)
    return Grid("Filled gaps", cells)


def _short(value: object) -> str:
    """A fill is text, since it may be a level. A mean needs no ten digits."""
    try:
        return plain_value(float(str(value)))
    except ValueError:
        return str(value)


def _drift(drift: Drift, study: Study) -> list[Block]:
    blocks: list[Block] = []
    if drift.angle > 1e-6:  # stated weights cannot drift
        title = "Stored and refitted weights"
        weights = drift.weights.rename(columns=str.capitalize)
        weights.index = pd.Index(distinct(map(study.label_of, weights.index)), name="Criterion")
        shown = weights.loc[(weights["Stored"] - weights["Refitted"]).abs().nlargest(CHARTED).index]
        caption = (
            "Refitted weights are what the new table alone would give; the scores use the stored"
            f" ones. The angle between the two is {drift.angle:.1f}°, and Kendall's tau between"
            f" their rankings is {plain_value(drift.tau)}."
        )
        scope = f" The {CHARTED} that moved most are drawn." if len(weights) > CHARTED else ""
        blocks.append(Chart(title, lambda: shifts.dots(shown, "Weight", ".2f"), caption + scope))
        blocks.append(Grid(title, weights, caption))
    if len(drift.outside):
        outside = drift.outside.set_axis(["Object", "Criterion", "Value", "Ranges outside"], axis=1)
        outside["Criterion"] = outside["Criterion"].map(lambda name: study.label_of(name, True))
        caption = "Positive is beyond the stored best, and negative beyond the stored worst."
        blocks.append(
            Grid("Values outside the stored bounds", outside.set_index("Object"), caption)
        )
    return blocks
