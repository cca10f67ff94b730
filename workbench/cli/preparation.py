"""The commands about the criteria and what is done to them before the ranking."""

import typer

import workbench as wb
from workbench.cli import criteria_options, options
from workbench.cli.output import writing
from workbench.cli.reading_options import reading
from workbench.cli.request import RANKING, Request, source, with_request
from workbench.cli.scorecard import SaveStudy
from workbench.cli.shape_options import shape
from workbench.files import check_writable

commands = typer.Typer()
PANEL = "Rank and analyse"


@commands.command(rich_help_panel=PANEL)
@with_request(
    source, criteria_options.criteria, options.deriving, shape, options.objects, reading, writing
)
def criteria(request: Request, save_study: SaveStudy = None) -> None:
    """Write the table of criteria, to edit in a spreadsheet and bring back with --criteria."""
    from workbench.analyses.preparation.criteria_view import criteria_view
    from workbench.pipeline.compare import read_and_shape
    from workbench.pipeline.fit.criteria import settled_so_far

    shaped = read_and_shape(request.file, request.study, request.given_options({}))[1]
    study, notes = settled_so_far(shaped.table, shaped.study, shaped.options)
    request.tell([*shaped.table.notes, *notes])
    if save_study:
        check_writable(save_study, request.inputs)
        wb.save_study(study, save_study)
    request.show([criteria_view(study, shaped.table, whole=request.kind != "table")])


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def preparation(request: Request) -> None:
    """Show who lacks what, what was filled or clipped, and how outliers were treated."""
    from workbench.analyses.preparation.steps import preparation

    request.show(preparation(request.compare()).views())
