"""The commands that fix an index and apply it to later tables."""

from pathlib import Path
from typing import Annotated, Any

import typer

import workbench as wb
from workbench.cli import options, terminal
from workbench.cli.index import PANEL
from workbench.cli.options import Texts, option
from workbench.cli.output import writing
from workbench.cli.reading_options import reading
from workbench.cli.request import RANKING, Request, with_request
from workbench.files import check_writable

commands = typer.Typer()
model = typer.Typer(
    help="Fix an index, and score later tables on its weights and scales.", no_args_is_help=True
)
commands.add_typer(model, name="model", rich_help_panel=PANEL)


@model.command()
@with_request(*RANKING)
def fit(
    request: Request,
    output: Annotated[
        Path, option("Output", "FILE", "The model file to write, as JSON.", "--output", "-o")
    ],
) -> None:
    """Fix an index in a model file: composite with groups, uti with weights, and else pca."""
    from workbench.analyses.model.options import study_to_fix
    from workbench.analyses.model.view import model_view

    check_writable(output, [*request.protected, request.save_study])
    # Standard input can be read only once.
    table = request.table if request.file == "-" else None
    request.study, method = study_to_fix(
        table or request.file, request.study, request.given_options({})
    )
    result = request.compare(table, methods=[method])
    fixed = wb.fit_model(next(iter(result.groups.values()), result), method)
    fixed.save(output)
    if request.save_study:
        wb.save_study(result.study.changed(model={"fixed": fixed}), request.save_study)
    terminal.show([model_view(fixed)])
    terminal.tell(str(output), "Saved", "green")


def _files(
    model: Annotated[
        Path, typer.Argument(help="A fixed index or a scorecard; or a .toml study that holds one.")
    ],
    file: Annotated[
        str, typer.Argument(help="The table to score, an example's name, or - for standard input.")
    ],
) -> dict[str, Any]:
    return {"also_read": [model], "file": file}


@model.command()
@with_request(_files, reading, writing)
def apply(
    request: Request,
    since: Annotated[
        str | None,
        option("Objects", "FILE", "Compare with this table, not the one that was fitted."),
    ] = None,
    keep: Annotated[
        Texts, option("Objects", "COLUMN=VALUE", "Score only objects with these values.")
    ] = None,
    exclude: Annotated[Texts, option("Objects", "OBJECT", "Leave this object out.")] = None,
    only: Annotated[
        str | None, option("Objects", "PERIOD", "Of several periods, this one (the latest).")
    ] = None,
    join: Annotated[
        Path | None, option("Objects", "FILE", "Add this table's columns, matched by name.")
    ] = None,
    correct: Annotated[
        list[tuple[str, str, str]] | None,
        option("Objects", "OBJECT COLUMN VALUE", "Replace one cell."),
    ] = None,
    max_angle: Annotated[
        float | None, option("Drift", "DEGREES", "How far the weights may turn.")
    ] = None,
    min_tau: Annotated[
        float | None, option("Drift", "TAU", "The least agreement with a refit.")
    ] = None,
    max_outside: Annotated[
        float | None, option("Drift", "RANGES", "How far a value may lie outside the bounds.")
    ] = None,
) -> None:
    """Score a table, or one new object, by a model: who moved, and does the model still hold?"""
    from workbench.analyses.model.fixed import apply_model
    from workbench.analyses.model.load import model_and_limits
    from workbench.export.applied import applied_bytes

    saved, limits = model_and_limits(request.also_read[0])
    request.also_read += [Path(each) for each in (since, join) if each]
    given: dict[str, Any] = {
        "study": wb.Study().changed(
            input=request.study.input, shape=request.study.shape, model=limits
        ),
        "since": since,
        "keep": options.objects(keep=keep)["keep"],
        "exclude": exclude,
        "only": only,
        "join": join,
        "corrections": correct,
        "max_angle": max_angle,
        "min_tau": min_tau,
        "max_outside": max_outside,
    }
    applied = apply_model(saved, request.file, **given)
    request.tell(applied.notes)
    if applied.drift and (request.output or request.kind != "table"):
        terminal.tell(applied.drift.verdict, "Drift")
    if request.kind in ("csv", "json"):
        request.write(applied_bytes(applied, request.kind))
    else:
        request.show(applied.views())
