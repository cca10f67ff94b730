"""Columns by information value, and one column's coarse classes."""

from workbench.analyses.scorecard.classes import STRENGTHS, Classes, strength
from workbench.messages.wording import count
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of, forms

charts = charts_of("outcomes")

CHARTED = 25
INFORMATION = (
    "Information value says how well a column's classes tell goods from bads. By rule of thumb,"
    " under 0.02 is negligible, under 0.1 weak and under 0.3 medium. Small tables overstate it."
)
EVIDENCE = (
    "A class's weight of evidence is the logarithm of its share of the goods over its share of the"
    " bads: above 0 is safer than average."
)


def information_view(classes: Classes) -> View:
    summary, outcome = classes.summary, classes.evidence.outcome.column
    top, iv = summary.index[0], summary["iv"].iloc[0]
    finding = f"No column says much about {outcome}: the highest information value is {iv:.3f}."
    if iv >= STRENGTHS["negligible"]:
        telling = int((summary["iv"] >= STRENGTHS["weak"]).sum())
        finding = (
            f"The column that says most about {outcome} is {top} (information value {iv:.2f});"
            f" {telling} of {count(len(summary), 'column')} {'is' if telling == 1 else 'are'} at"
            " least medium."
        )
    scope = f" The first {CHARTED} of {len(summary):,} are drawn." * (len(summary) > CHARTED)
    title = "Columns by information value"
    drawn = (
        summary["iv"].head(CHARTED).rename(lambda name: name.replace("_", " "))
    )  # long names then wrap
    table = summary.set_axis(["Information value", "Strength", "Classes", "Chi-square"], axis=1)
    blocks: list[Block] = [
        Chart(
            title, lambda: forms.bars(drawn, "Information value", number=".3f"), INFORMATION + scope
        ),
        Grid(title, table.rename_axis("Column"), INFORMATION),
    ]
    return View("Information values", finding, blocks)


def class_view(classes: Classes, name: str) -> View:
    chosen, best = classes.chosen[name], classes.best[name]
    table = chosen.table
    finding = (
        f"In {count(len(table), 'class', 'classes')}, {name} has information value {chosen.iv:.3f} "
        f"({strength(chosen.iv)}) and chi-square {chosen.chi_square:,.1f}."
    )
    if chosen is not best and chosen.cuts != best.cuts:
        change = chosen.iv - best.iv
        if change > 1e-9:
            finding += (
                f" Your cuts gain {change:.3f} on {best.iv:.3f}, the best that the rules of the"
                " search allow."
            )
        else:
            share = f", or {-change / best.iv:z.0%}," if best.iv else ""
            finding += f" Your cuts cost {-change:z.3f}{share} of the best cuts' {best.iv:.3f}."
    headings = [
        "Count",
        "Share",
        "Goods",
        "Bads",
        "Bad rate",
        "Weight of evidence",
        "Information value",
    ]
    weighted = " Counts are sums of row weights, whose mean is 1." * bool(
        classes.evidence.study.objects.row_weights
    )
    blocks: list[Block] = [
        *(Text(note, "warning") for note in chosen.notes),
        Chart(f"Bad rate by class of {name}", lambda: charts.class_bars(table)),
        Grid(
            f"Classes of {name}",
            table.set_axis(headings, axis=1).rename_axis("Class"),
            EVIDENCE + weighted,
            percent=["Share", "Bad rate"],
        ),
    ]
    return View(f"Classes of {name}", finding, blocks)
