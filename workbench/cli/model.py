"""The commands that fix an index and apply it to later tables."""

from pathlib import Path
from typing import Annotated, Any

import typer

import workbench as wb
from workbench.cli import options, terminal
from workbench.cli.experts import PANEL
from workbench.cli.options import Texts, option
from workbench.cli.reading_options import reading
from workbench.cli.request import RANKING, Request, with_request, writing
from workbench.files import check_writable
from workbench.messages.errors import StudyError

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
    """Fix the pca index, or with --method uti the weighted sum, in a model file."""
    from workbench.analyses.model.fit import check_fixable
    from workbench.analyses.model.view import model_view

    method, *others = request.options["methods"] or ["pca"]
    check_fixable(method)
    if others:
        raise StudyError("A model fixes one method. Give --method once: pca or uti.")
    check_writable(output, [*request.inputs, request.study_file, request.save_study])
    request.study = request.study.changed(consensus=wb.Study().consensus)
    result = request.compare(methods=[method])
    if len(result.groups) > 1:
        by = result.study.objects.by
        raise StudyError(
            f"A model has one scale, not one for each '{by}'. Fit one group: --keep '{by}=VALUE'."
        )
    fixed = wb.fit_model(next(iter(result.groups.values()), result), method)
    fixed.save(output)
    terminal.show([model_view(fixed)])
    terminal.tell(str(output), "Saved", "green")


def _files(
    model: Annotated[Path, typer.Argument(help="A model file: a fixed index or a scorecard.")],
    file: Annotated[
        str, typer.Argument(help="The table to score, an example's name, or - for standard input.")
    ],
) -> dict[str, Any]:
    return {"also_read": [model], "file": file}


@model.command()
@with_request(_files, reading, writing)
def apply(
    request: Request,
    keep: Annotated[
        Texts, option("Objects", "COLUMN=VALUE", "Score only objects with these values.")
    ] = None,
    exclude: Annotated[Texts, option("Objects", "OBJECT", "Leave this object out.")] = None,
    correct: Annotated[
        list[tuple[str, str, str]] | None,
        option("Objects", "OBJECT COLUMN VALUE", "Replace one cell."),
    ] = None,
    max_angle: Annotated[
        float, option("Drift", "DEGREES", "How far the weights may turn (5).")
    ] = 5.0,
    min_tau: Annotated[
        float, option("Drift", "TAU", "The least agreement with a refit (0.95).")
    ] = 0.95,
    max_outside: Annotated[
        float, option("Drift", "RANGES", "How far a value may lie outside (0.5).")
    ] = 0.5,
) -> None:
    """Score a table, or one new object, by a model file, and check whether the model still
    holds.
    """
    from workbench.analyses.model.fixed import apply_model
    from workbench.analyses.model.view import applied_view
    from workbench.export.applied import applied_bytes

    applied = apply_model(
        wb.load_model(request.also_read[0]),
        request.table,
        keep=options.objects(keep=keep)["keep"],
        exclude=exclude or (),
        corrections=correct or (),
        max_angle=max_angle,
        min_tau=min_tau,
        max_outside=max_outside,
    )
    request.tell(applied.notes)
    if applied.drift and (request.output or request.kind != "table"):
        terminal.tell(applied.drift.verdict, "Drift")
    if request.kind == "table":
        request.show([applied_view(applied)])
    else:
        request.write(applied_bytes(applied, request.kind, request.chart))
