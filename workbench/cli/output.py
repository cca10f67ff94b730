"""Where a command's result goes: the terminal, standard output or a file."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from workbench.cli import terminal
from workbench.cli.options import option
from workbench.files import write_whole
from workbench.messages.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.core.comparison import Comparison
    from workbench.export.figures import Figures
    from workbench.views.blocks import View
    from workbench.views.pictures import PictureSize


def writing(
    output: Annotated[
        Path | None,
        option(
            "Output",
            "FILE",
            "Save as .docx, .html, .xlsx, .tex, .csv or .json, or a chart as .png, .svg or .pdf.",
            "--output",
            "-o",
        ),
    ] = None,
    format: Annotated[
        Literal["table", "csv", "json"] | None, option("Output", None, "What to print (table).")
    ] = None,
    top: Annotated[
        int | None, option("Output", "N", "Rows to print of a terminal table; 0 is all.")
    ] = None,
    chart: Annotated[
        str | None, option("Output", "TITLE", "For a chart: a word of its title.")
    ] = None,
    width: Annotated[
        float | None, option("Output", "CM", "For a chart: its width in centimetres.")
    ] = None,
    dpi: Annotated[int | None, option("Output", "N", "For .png: dots per inch (144).")] = None,
) -> dict[str, Any]:
    if top is not None and top < 0:
        raise WorkbenchError(f"--top must be 0 or more, not {top}.")
    given = Output(output, format, top, chart, width, dpi)
    given.check()
    return vars(given)


@dataclass
class Output:
    """The options of `writing`, and the notes that go into a file with the result."""

    output: Path | None = None
    format: str | None = None
    top: int | None = None
    chart: str | None = None
    width: float | None = None
    dpi: int | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def protected(self) -> list[str | Path | None]:
        """The files that no output may replace."""
        return []

    @property
    def kind(self) -> str:
        """The format to write: as asked, else by the output's ending, else a terminal table."""
        from workbench.export.formats import format_of

        return self.format or (format_of(self.output) if self.output else "table")

    @property
    def size(self) -> "PictureSize":
        from workbench.views.pictures import PictureSize

        return PictureSize(self.width, self.dpi)

    @cached_property
    def figures(self) -> "Figures | None":
        from workbench.export.figures import Figures

        return Figures(self.output) if self.output else None

    def check(self) -> None:
        """Refuse an option that this kind of output would ignore, before any work is done."""
        from workbench.export.formats import FORMATS, check_picture_options

        check_picture_options(self.kind, self.chart, self.size)
        if self.top is not None and self.kind != "table":
            raise WorkbenchError(f"--top is for terminal tables, and not for {self.kind.upper()}.")
        ending = self.output.suffix.lower().lstrip(".") if self.output else ""
        if ending in FORMATS and ending != self.kind:
            raise WorkbenchError(f"--format {self.kind} does not fit the name {self.output}.")

    def show(self, views: Sequence["View"]) -> None:
        """Put views in the terminal, or in the format and the file that were asked for."""
        if self.kind != "table":
            from workbench.export.files import views_bytes

            self.write(
                views_bytes(views, self.kind, self.notes, self.chart, self.size, self.figures)
            )
        elif self.output:
            self.write(terminal.as_text(views, self.top or 0).encode())
        else:
            terminal.show(views, self.top)

    def show_comparison(self, result: "Comparison") -> None:
        """The ranking and any decision in the terminal; in a file, its table or its report."""
        if self.kind == "table":
            from workbench.analyses.viewing import view

            self.show(view(result).views)
        else:
            from workbench.export.files import comparison_bytes

            self.write(
                comparison_bytes(
                    result, self.kind, self.chart, size=self.size, figures=self.figures
                )
            )

    def write(self, content: bytes, kind: str | None = None) -> None:
        from workbench.export.formats import for_a_file

        if self.figures and self.figures.files:
            self.figures.write(self.protected)
            terminal.tell(f"the charts in {self.figures.folder}", "Saved", "green")
        if self.output:
            write_whole(self.output, for_a_file(content, kind or self.kind), self.protected)
            terminal.tell(str(self.output), "Saved", "green")
        elif sys.stdout.isatty():
            sys.stdout.write(terminal.printable(content.decode()))
        else:
            sys.stdout.buffer.write(content)
