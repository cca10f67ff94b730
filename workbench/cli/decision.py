"""The commands that turn a ranking into a decision, and into papers to hand on."""

from pathlib import Path
from typing import Annotated

import typer

import workbench as wb
from workbench.cli import terminal
from workbench.cli.movement import earlier_ranking
from workbench.cli.options import Texts, option
from workbench.cli.output import writing
from workbench.cli.request import DECIDING, Request, with_request
from workbench.messages.errors import WorkbenchError
from workbench.messages.wording import count

commands = typer.Typer()
PANEL = "Rank and analyse"
SECTIONS_HELP = (
    "A section of the annex: decision, ranking, values, trends, model, pillars, profiles, raters,"
    " significance, robustness, agreement, relevance, pareto, outcomes, scorecard, experts,"
    " weights, preparation, details, methods, notes or settings; 'default' for the usual ones; or"
    " 'none'."
)


@commands.command(rich_help_panel=PANEL)
@with_request(*DECIDING, writing)
def decide(
    request: Request,
    draws: Annotated[
        int | None, option("Decision", "N", "Other weightings to try (1000); 0 for none.")
    ] = None,
) -> None:
    """Select the best objects, spend a budget or sort into bands, and show the close cases."""
    decided = wb.decide(request.compare(), draws=draws)
    request.tell(decided.notes)
    request.show(decided.views())


@commands.command(rich_help_panel=PANEL)
@with_request(*DECIDING, writing)
def report(
    request: Request,
    title: Annotated[str | None, option("Report", "TEXT", "The report's title.")] = None,
    section: Annotated[Texts, option("Report", "NAME", SECTIONS_HELP)] = None,
    profile: Annotated[Texts, option("Report", "OBJECT", "Explain this object's rank.")] = None,
    since: Annotated[
        str | None, option("Report", "FILE", "Show the movement since this table or .toml study.")
    ] = None,
    sheet_for_each: Annotated[
        Path | None, option("Report", "FOLDER", "Write each object its own result, a file each.")
    ] = None,
) -> None:
    """Write a one-page report with an annex. Without -o, print that page."""
    from workbench.analyses.report.contents import Contents
    from workbench.analyses.trends.earlier import with_earlier
    from workbench.export.formats import DOCUMENTS
    from workbench.export.sheets import write_sheets

    if request.kind not in ("table", "bib", *DOCUMENTS) and request.chart is None:
        raise WorkbenchError(
            f"A report is a .docx, .html, .xlsx or .tex file, not {request.kind.upper()}."
            " For a PDF, save it from Word or a browser. For one of its charts, add --chart."
        )
    if title is not None:
        request.study = request.study.changed(title=title)
    chosen = {"sections": [] if section == ["none"] else section, "profiles": profile}
    settings = {name: value for name, value in chosen.items() if value is not None}
    if since is not None:
        request.also_read.append(Path(since))
    result = request.compare(report=settings or None)
    if since is not None:
        result = with_earlier(result, earlier_ranking(request, since, result))
    if request.kind == "table":
        contents = Contents(result)
        request.show(contents.front() + (contents.annex() if settings else []))
    else:
        request.show_comparison(result)
    if sheet_for_each:
        kind = request.kind if request.kind in DOCUMENTS else "docx"
        protected = [*request.protected, request.output]
        paths = write_sheets(result, sheet_for_each, kind, None, protected)
        terminal.tell(f"{count(len(paths), 'sheet')} in {sheet_for_each}", "Saved", "green")
