"""Columns by information value, and one column's coarse classes."""

from dataclasses import replace

from workbench.analyses.scorecard.classes import Classes, strength
from workbench.analyses.scorecard.classing import Classing
from workbench.messages.wording import count
from workbench.views.blocks import Block, Chart, Grid, View
from workbench.views.drawing import charts_of, forms

charts = charts_of("scorecard")

CHARTED = 25
INFORMATION = (
    "Information value says how well a column's classes tell goods from bads. By rule of thumb,"
    " under 0.02 is negligible, under 0.1 weak and under 0.3 medium. Small tables overstate it."
)
WEIGHT_OF_EVIDENCE = (
    "A class's weight of evidence is the logarithm of its share of the goods over its share of the"
    " bads: above 0 is safer than average."
)
HEADINGS = {
    "count": "Count",
    "share": "Share",
    "goods": "Goods",
    "bads": "Bads",
    "bad_rate": "Bad rate",
    "woe": "Weight of evidence",
    "iv": "Information value",
    "strength": "Strength",
    "classes": "Classes",
    "chi_square": "Chi-square",
}


def information_view(classes: Classes) -> View:
    summary = classes.summary
    labels = {name: classes.cases.study.label_of(name) for name in summary.index}
    caption = INFORMATION
    if len(summary) > CHARTED:
        caption += f" The first {CHARTED} of {len(summary):,} are drawn."
    # With spaces, long names can wrap.
    drawn = summary["iv"].head(CHARTED).rename(lambda name: labels[name].replace("_", " "))
    title = "Columns by information value"
    blocks: list[Block] = [
        Chart(title, lambda: forms.bars(drawn, "Information value", number=".3f"), caption),
        Grid(
            title, summary.rename(columns=HEADINGS).rename_axis("Column"), INFORMATION, names=labels
        ),
    ]
    return View("Information values", _information_finding(classes), blocks)


def _information_finding(classes: Classes) -> str:
    outcome, top = classes.cases.outcome.column, next(iter(classes.chosen.values()))
    if strength(top.iv) == "negligible":
        return (
            f"No column says much about {outcome}: the highest information value is {top.iv:.3f}."
        )
    telling = len(classes.telling)
    return (
        f"The column that says most about {outcome} is {classes.cases.study.label_of(top.name)}"
        f" (information value {top.iv:.2f}); {telling} of {count(len(classes.chosen), 'column')}"
        f" {'is' if telling == 1 else 'are'} at least medium."
    )


def classing_view(classing: Classing, label: str = "", weighted: bool = False) -> View:
    table, name = classing.table, label or classing.name
    finding = (
        f"In {count(len(table), 'class', 'classes')}, {name} has information value"
        f" {classing.iv:.3f} ({strength(classing.iv)}) and chi-square {classing.chi_square:,.1f}."
    )
    caption = WEIGHT_OF_EVIDENCE
    if classing.pure.any():
        caption += " A class without goods or without bads counts half a row for them."
    if weighted:
        caption += " Counts are sums of row weights, whose mean is 1."
    numbers = table.rename(columns=HEADINGS).rename_axis("Class")
    blocks: list[Block] = [
        Chart(f"Bad rate by class of {name}", lambda: charts.class_bars(table)),
        Grid(f"Classes of {name}", numbers, caption, percent=["Share", "Bad rate"]),
    ]
    return View(f"Classes of {name}", finding, blocks)


def class_view(classes: Classes, name: str) -> View:
    """One column's classes, and what the user's cuts cost against the best."""
    chosen, best, study = classes.chosen[name], classes.best[name], classes.cases.study
    view = classing_view(chosen, study.label_of(name), bool(study.objects.row_weights))
    if chosen.cuts == best.cuts:
        return view
    return replace(view, finding=f"{view.finding} {_cost(chosen.iv, best.iv)}")


def _cost(own: float, best: float) -> str:
    if own > best + 1e-9:
        return (
            f"Your cuts gain {own - best:.3f} on {best:.3f},"
            " the best that the rules of the search allow."
        )
    share = f", or {1 - own / best:z.0%}," if best else ""
    return f"Your cuts cost {best - own:z.3f}{share} of the best cuts' {best:.3f}."
