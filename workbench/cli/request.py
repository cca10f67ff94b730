"""What a command was asked to do, gathered from the shared options."""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import workbench as wb
from workbench.cli import options, terminal
from workbench.cli.criteria_options import criteria, gaps
from workbench.cli.decision_options import decision
from workbench.cli.options import option
from workbench.cli.reading_options import reading
from workbench.cli.shape_options import shape
from workbench.cli.weighting_options import weighting
from workbench.files import check_writable, write_whole
from workbench.messages.errors import PluginError, WorkbenchError

if TYPE_CHECKING:
    from workbench.core.comparison import Comparison
    from workbench.study.study import Study
    from workbench.tables.table import Table
    from workbench.views.blocks import View


@dataclass
class Request:
    file: str | None = None
    study_file: Path | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    plugins: Sequence[Path] = ()
    save_study: Path | None = None
    threads: int | None = None
    scheduler: str | None = None
    output: Path | None = None
    format: str | None = None
    top: int | None = None
    chart: str | None = None
    also_read: list[Path] = field(
        default_factory=list
    )  # further input files, which no output may replace
    notes: list[str] = field(default_factory=list)
    failed: bool = False

    @cached_property
    def study(self) -> "Study":
        """The study file or the example's study, with the table and the reading options of this
        command.
        """
        from workbench.pipeline.sources import name_source

        study = name_source(self.file, wb.load_study(self.study_file) if self.study_file else None)
        return study.changed(input=self.reading)

    @cached_property
    def table(self) -> "Table":
        from workbench.pipeline.sources import load_table

        return load_table(self.file, self.study.input)

    @property
    def kind(self) -> str:
        """The format to write: as asked, else by the output's ending, else a terminal table."""
        from workbench.export.files import format_of

        return self.format or (format_of(self.output) if self.output else "table")

    @property
    def inputs(self) -> list[str | Path | None]:
        from workbench.pipeline.sources import source_path

        named = self.file or self.study.input.path or self.study.input.example
        table = source_path(self.file, self.study.input) if named else None
        return ["/dev/stdin" if table == "-" else table, *self.plugins, *self.also_read]

    def compare(self, table: "Table | None" = None, **more: Any) -> "Comparison":
        """Run the comparison with a command's own `more` options, tell its notes, and save its
        study if asked.
        """
        if self.output:
            check_writable(self.output, [*self.inputs, self.study_file])
        with redirect_stdout(sys.stderr):  # what a plugin prints is no part of the result
            result = wb.compare(table or self.file, study=self.study, **self.given_options(more))
        self.tell(result.notes)
        self.failed |= bool(result.failed)
        if self.save_study:
            check_writable(self.save_study, self.inputs)
            wb.save_study(result.study, self.save_study)
        return result

    def given_options(self, more: dict[str, Any]) -> dict[str, Any]:
        """The options for `compare`. Plugins' methods join the others unless methods are named."""
        given = {
            name: value
            for each in (self.options, more)
            for name, value in each.items()
            if value is not None
        }
        if (keys := self.load_plugins()) and "methods" not in given:
            given["methods"] = [*(self.study.methods.run or ["default"]), *keys]
        return given

    def load_plugins(self) -> list[str]:
        keys = []
        for path in self.plugins:
            try:
                keys += wb.load_plugin(path)
            except PluginError as error:
                self.tell([str(error)])
                self.failed = True
        return keys

    def tell(self, notes: Sequence[str]) -> None:
        """Print notes on stderr, and keep them for the output."""
        for note in notes:
            terminal.tell(note)
        self.notes += notes

    def show(self, views: Sequence["View"]) -> None:
        """Put views in the terminal, or in the format and the file that were asked for."""
        from workbench.export.files import views_bytes

        if self.kind != "table":
            self.write(views_bytes(views, self.kind, self.notes, self.chart))
        elif self.output:
            self.write(terminal.as_text(views, self.top or 0).encode())
        else:
            terminal.show(views, self.top)

    def show_for_each_group(
        self, result: "Comparison", make: Callable[["Comparison"], Sequence["View"]]
    ) -> None:
        from workbench.analyses.groups import views_by_group

        self.show(views_by_group(result, make))

    def write(self, content: bytes, kind: str | None = None) -> None:
        from workbench.export.files import for_a_file

        if self.output:
            write_whole(
                self.output, for_a_file(content, kind or self.kind), [*self.inputs, self.study_file]
            )
            terminal.tell(str(self.output), "Saved", "green")
        elif sys.stdout.isatty():
            sys.stdout.write(terminal.printable(content.decode()))
        else:
            sys.stdout.buffer.write(content)


def source(
    file: Annotated[
        str | None,
        typer.Argument(help="A table's file, an example's name, or - for standard input."),
    ] = None,
    study: Annotated[
        Path | None, option("Study", "FILE", "Take the settings from a study file.")
    ] = None,
) -> dict[str, Any]:
    return {"file": file, "study_file": study}


def running(
    save_study: Annotated[
        Path | None, option("Study", "FILE", "Save every setting, to replay with --study.")
    ] = None,
    plugin: Annotated[
        list[Path] | None, option("Methods", "PATH", "Load methods from a Python file.")
    ] = None,
    threads: Annotated[
        int | None, option("Running", "N", "How many threads to use (all cores).")
    ] = None,
    scheduler: Annotated[
        str | None, option("Running", "ADDRESS", "Run on this Dask scheduler.")
    ] = None,
) -> dict[str, Any]:
    if threads is not None and threads < 1:
        raise WorkbenchError(f"--threads must be 1 or more, not {threads}.")
    return {
        "save_study": save_study,
        "plugins": plugin or (),
        "threads": threads,
        "scheduler": scheduler,
    }


def writing(
    output: Annotated[
        Path | None,
        option(
            "Output", "FILE", "Save as .csv, .json, .xlsx, .html, .png or .svg.", "--output", "-o"
        ),
    ] = None,
    format: Annotated[
        Literal["table", "csv", "json"] | None, option("Output", None, "What to print (table).")
    ] = None,
    top: Annotated[
        int | None, option("Output", "N", "Rows to print of a terminal table; 0 is all.")
    ] = None,
    chart: Annotated[
        str | None, option("Output", "TITLE", "For .png and .svg: a word of the chart's title.")
    ] = None,
) -> dict[str, Any]:
    if top is not None and top < 0:
        raise WorkbenchError(f"--top must be 0 or more, not {top}.")
    return {"output": output, "format": format, "top": top, "chart": chart}


Group = Callable[..., dict[str, Any]]
_STUDY_GROUPS = (
    criteria,
    options.deriving,
    weighting,
    shape,
    options.objects,
    gaps,
    options.methods,
    decision,
)
READING: tuple[Group, ...] = (source, reading)
RANKING: tuple[Group, ...] = (source, *_STUDY_GROUPS, reading, running)


def with_request(*groups: Group) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give `command(request, own options...)` the options of `groups`, gathered into its
    `request`.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        shared = {group: inspect.signature(group).parameters for group in groups}

        @wraps(command)
        def run(**given: Any) -> None:
            request = Request()
            for group, names in shared.items():
                meaning = group(**{name: given.pop(name) for name in names})
                into = request.options if group in _STUDY_GROUPS else vars(request)
                (request.reading if group is reading else into).update(meaning)
            _run(command, request, given)

        own = list(inspect.signature(command).parameters.values())[1:]
        first, *others = (list(names.values()) for names in shared.values())
        merged = [
            each.replace(kind=each.KEYWORD_ONLY) for part in (first, own, *others) for each in part
        ]
        run.__signature__ = inspect.Signature(merged)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in merged}
        return run

    return decorate


def _run(command: Callable[..., None], request: Request, own: dict[str, Any]) -> None:
    if request.output and request.kind:
        check_writable(request.output)
        if request.save_study and request.save_study.resolve() == request.output.resolve():
            raise WorkbenchError(
                f"{request.output} cannot hold both the result and the study. Choose two names."
            )
    with (
        terminal.progress_reporter() as report,
        wb.running(request.threads, request.scheduler, report),
    ):
        command(request, **own)
    if request.failed:
        raise typer.Exit(1)
