"""The command that sets a ranking beside an earlier one."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.options import option
from workbench.cli.request import RANKING, Request, with_request, writing
from workbench.messages.errors import StudyError, unknown

commands = typer.Typer()
PANEL = "Experts, outside rankings and later years"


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
    from workbench.analyses.report.sections import titled
    from workbench.analyses.trends.movement_view import movement_view

    if (since is None) == (since_group is None):
        raise StudyError(
            "Say what to compare with: either --since FILE, or --by COLUMN --since-group VALUE."
        )
    if since is not None:
        earlier = _earlier(request, since)
        request.also_read += [Path(each) for each in (since, *earlier.inputs) if each]
        before = earlier.compare(earlier.table)
        request.notes += earlier.notes
        request.failed |= earlier.failed
    after = request.compare()
    if since is not None and not before.groups and not after.groups:
        request.show([movement_view(before, after)])
        return
    if since is not None:
        matched = {name: before.groups[name] for name in after.groups if name in before.groups}
    elif since_group in after.groups:
        matched = {
            name: after.groups[str(since_group)] for name in after.groups if name != since_group
        }
    else:
        raise StudyError(
            unknown("group", since_group, after.groups) + " Groups come from --by COLUMN."
        )
    if not matched:
        raise StudyError(
            "There are no two groups to compare. Rank both sides within the same column (--by)."
        )
    if lone := (
        [name for name in {**before.groups, **after.groups} if name not in matched] if since else []
    ):
        request.tell(
            [f"The group '{name}' is on one side only, and is not compared." for name in lone]
        )
    views = (
        titled(name, [movement_view(start, after.groups[name])]) for name, start in matched.items()
    )
    request.show([view for each in views for view in each])


def _earlier(request: Request, since: str) -> Request:
    """An earlier study stands alone, on this table if it names none.

    A table takes today's settings, but not the corrections, which belong to today's cells.
    """
    if since.lower().endswith(".toml"):
        earlier = Request(study_file=Path(since), plugins=request.plugins)
        if not (earlier.study.input.path or earlier.study.input.example):
            source = request.study.input.model_dump(include={"path", "example"})
            earlier.study = earlier.study.changed(input=source)
        return earlier
    from workbench.pipeline.sources import name_source

    earlier = replace(request, file=since, save_study=None, notes=[])
    earlier.study = name_source(since, request.study).changed(input={"corrections": ()})
    left_out = [*request.study.objects.exclude, *(request.options["exclude"] or ())]
    earlier.study = earlier.study.changed(
        objects={"exclude": earlier.table.objects_among(left_out)}
    )
    earlier.options = request.options | {"corrections": None, "exclude": None}
    return earlier
