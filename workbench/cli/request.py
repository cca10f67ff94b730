"""What a command was asked to do, gathered from the shared options."""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import workbench as wb
from workbench.cli import options, terminal
from workbench.cli.criteria_options import criteria, gaps
from workbench.cli.decision_options import decision
from workbench.cli.options import option
from workbench.cli.output import Output
from workbench.cli.reading_options import reading
from workbench.cli.remedies import with_flags
from workbench.cli.shape_options import shape
from workbench.cli.weighting_options import weighting
from workbench.files import check_writable
from workbench.messages.errors import PluginError, WorkbenchError
from workbench.messages.notes import as_note

if TYPE_CHECKING:
    from workbench.core.comparison import Comparison
    from workbench.study.study import Study
    from workbench.tables.table import Table
    from workbench.views.blocks import View


@dataclass
class Request(Output):
    file: str | None = None
    study_file: Path | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    plugins: Sequence[Path] = ()
    save_study: Path | None = None
    threads: int | None = None
    scheduler: str | None = None
    also_read: list[Path] = field(default_factory=list)  # further input files
    failed: bool = False

    @cached_property
    def study(self) -> "Study":
        """The study file or the example's, with this command's table and reading options."""
        from workbench.pipeline.sources import name_source

        study = name_source(self.file, wb.load_study(self.study_file) if self.study_file else None)
        return study.changed(input=self.reading)

    @cached_property
    def table(self) -> "Table":
        from workbench.pipeline.sources import load_table

        excluded = self.options.get("exclude") or self.study.objects.exclude
        return load_table(self.file, self.study.input, excluded)

    @property
    def protected(self) -> list[str | Path | None]:
        return [*self.inputs, self.study_file]

    @property
    def inputs(self) -> list[str | Path | None]:
        from workbench.pipeline.shape.source import joined_path
        from workbench.pipeline.sources import source_path

        named = self.file or self.study.input.path or self.study.input.example
        table = source_path(self.file, self.study.input) if named else None
        joined = joined_path(self.study) if self.study.shape.join else None
        others = [self.options.get("join"), joined, self.options.get("criteria")]
        return ["/dev/stdin" if table == "-" else table, *others, *self.plugins, *self.also_read]

    def compare(self, table: "Table | None" = None, **more: Any) -> "Comparison":
        """Compare with the command's own `more` options, tell the notes, and save the study."""
        if self.output:
            check_writable(self.output, self.protected)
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
                self.tell([error.text])
                self.failed = True
        return keys

    def tell(self, notes: Sequence[str]) -> None:
        """Print notes on stderr, and keep them for the output."""
        for note in notes:
            terminal.tell(with_flags(note, as_note(note).settings))
        self.notes += notes

    def show_for_each_group(
        self, result: "Comparison", make: Callable[["Comparison"], Sequence["View"]]
    ) -> None:
        from workbench.analyses.groups import views_by_group

        self.show(views_by_group(result, make))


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


OptionGroup = Callable[..., dict[str, Any]]
_SETTINGS = (criteria, options.deriving, weighting, shape, options.objects, gaps, options.methods)
_STUDY_GROUPS = (*_SETTINGS, decision)
READING: tuple[OptionGroup, ...] = (source, reading)
RANKING: tuple[OptionGroup, ...] = (source, *_SETTINGS, reading, running)
DECIDING: tuple[OptionGroup, ...] = (source, *_STUDY_GROUPS, reading, running)


def with_request(*groups: OptionGroup) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give `command(request, own options...)` the options of `groups`, in its `request`."""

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
    if request.output:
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
