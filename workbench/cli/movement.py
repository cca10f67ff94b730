"""The commands that follow a ranking over time."""

from pathlib import Path
from typing import Annotated

import typer

import workbench as wb
from workbench.cli.index import PANEL
from workbench.cli.options import option
from workbench.cli.output import writing
from workbench.cli.request import RANKING, Request, with_request
from workbench.files import check_writable
from workbench.messages.errors import StudyError

commands = typer.Typer()


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def trends(
    request: Request,
    ranking: Annotated[
        str, option("Trends", "KEY", "The ranking to follow (the consensus).")
    ] = "consensus",
    since: Annotated[
        str | None, option("Trends", "PERIOD", "Count change from this period (the first).")
    ] = None,
    focus: Annotated[
        str | None, option("Trends", "OBJECT", "Pick it out, and explain its change.", "--object")
    ] = None,
) -> None:
    """With --period: show scores and ranks over time, risers and fallers, and the reasons."""
    from workbench.analyses.trends.trends import period_table, trends
    from workbench.export.text import csv_bytes

    result = request.compare(index={"since": since} if since else None)
    found = trends(result, ranking)
    if request.kind == "csv":
        request.write(csv_bytes(period_table(result)))
    else:
        request.show(found.views(focus))


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def movement(
    request: Request,
    since: Annotated[
        str | None,
        option(
            "Movement", "FILE", "An earlier table, ranked with the same settings; or a .toml study."
        ),
    ] = None,
    since_group: Annotated[
        str | None,
        option("Movement", "VALUE", "With --by: the group, such as a year, to start from."),
    ] = None,
) -> None:
    """Show who rose and who fell in the consensus since an earlier table, study or group."""
    from workbench.analyses.trends.movement import movement, movement_since_group

    if (since is None) == (since_group is None):
        raise StudyError(
            "Say what to compare with: either --since FILE, or --by COLUMN --since-group VALUE."
        )
    if since is not None:
        request.also_read.append(Path(since))
    present = request.compare()
    moved = (
        movement_since_group(present, str(since_group))
        if since is None
        else movement(earlier_ranking(request, since, present), present)
    )
    request.tell(moved.notes)
    request.show(moved.views())


def earlier_ranking(request: Request, since: str, present: "wb.Comparison") -> "wb.Comparison":
    from workbench.analyses.trends.earlier import rank_earlier_study, rank_earlier_table
    from workbench.messages.notes import as_note

    if since.lower().endswith(".toml"):
        before = rank_earlier_study(wb.load_study(since), present)
    else:
        before = rank_earlier_table(since, present)
    if request.output:
        check_writable(request.output, [before.settled.input.path])
    news = [as_note(note) for note in before.notes if note not in present.notes]
    request.tell([note.within("In the earlier ranking: ") for note in news])
    request.failed |= bool(before.failed)
    return before
