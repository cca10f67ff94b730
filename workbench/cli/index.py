"""The commands that take an index apart, and audit it."""

from typing import Annotated

import typer

from workbench.cli.options import option
from workbench.cli.output import writing
from workbench.cli.request import RANKING, Request, with_request
from workbench.messages.errors import StudyError

commands = typer.Typer()
PANEL = "Indices and years"


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def pillars(
    request: Request,
    focus: Annotated[
        str | None, option("Pillars", "OBJECT", "Add its profile down the tree.", "--object")
    ] = None,
    peers: Annotated[
        str | None, option("Pillars", "COLUMN", "Compare it with the objects of its kind.")
    ] = None,
) -> None:
    """Show the scores and ranks on each group of criteria, and what makes up each score."""
    from workbench.analyses.index.pillars import pillars
    from workbench.analyses.index.profile_view import profile_views
    from workbench.export.text import csv_bytes

    if peers and focus is None:
        raise StudyError("--peers are those of one object. Name it with --object.")
    result = request.compare(index={"peers": peers} if peers else None)
    found = pillars(result)
    if request.kind == "csv" and focus is None:
        request.write(csv_bytes(found.columns().rename_axis("object").reset_index()))
    else:
        request.show([*found.views(focus), *profile_views(result, focus)])


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def coherence(
    request: Request,
    no_removal: Annotated[
        bool, option("Coherence", None, "Skip leaving out each member in turn.", "--no-removal")
    ] = False,
) -> None:
    """Audit an index: correlations within its groups, alpha, and each member's real influence."""
    from workbench.analyses.index.coherence import coherence

    audit = coherence(request.compare(), removal=not no_removal)
    request.tell(audit.notes)
    request.show(audit.views())
