"""Views, notes and progress in a terminal. Users' text is never markup or an escape sequence."""

import io
import logging
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from workbench.views.blocks import Grid, View

WHOLE_UP_TO, OTHERWISE_FIRST = 200, 30
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def tell(message: str, label: str = "Note", style: str = "yellow") -> None:
    Console(stderr=True).print(
        Text.assemble((f"{label}: ", style), printable(message)), soft_wrap=True
    )


def show(views: Sequence["View"], top: int | None = None, console: Console | None = None) -> None:
    from workbench.views import blocks

    console = console or Console()
    for place, view in enumerate(views):
        if len(views) > 1:
            console.print(Text("\n" * bool(place) + printable(view.title), "bold underline"))
        console.print(Text(printable(view.finding), "bold"), soft_wrap=True)
        for block in view.blocks:
            if isinstance(block, blocks.Grid):
                _show_grid(console, block, top)
            elif isinstance(block, blocks.Text):
                style = {"aside": "dim", "warning": "yellow", "heading": "bold"}.get(block.kind, "")
                spaced = (
                    "\n" * (block.kind in ("heading", "formula"))
                    + block.text
                    + "\n" * (block.kind == "formula")
                )
                console.print(Text(printable(spaced), style), soft_wrap=True)


def as_text(views: Sequence["View"], top: int | None) -> str:
    buffer = io.StringIO()
    show(views, top, Console(file=buffer))
    return buffer.getvalue()


def _show_grid(console: Console, grid: "Grid", top: int | None) -> None:
    rows = len(grid.frame)
    shown = (
        (rows if rows <= WHOLE_UP_TO else OTHERWISE_FIRST)
        if top is None
        else min(top or rows, rows)
    )
    cells = grid.as_text(shown).map(printable)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=0, show_edge=False)
    needed = 0
    for name, kind in grid.flat.dtypes.items():
        numeric = kind.kind in "iuf"
        words = [*name.split(), *(word for cell in cells[name] for word in cell.split())]
        least = max(
            min(max(map(len, words), default=1), 24), min(max(map(len, cells[name]), default=1), 20)
        )
        table.add_column(
            Text(printable(name)),
            justify="right" if numeric else "left",
            overflow="fold",
            no_wrap=False,
            min_width=least,
        )
        needed += least + 2
    for row in cells.to_numpy():
        table.add_row(
            *(
                Text(" " + cell if kind.kind in "iuf" else cell)
                for cell, kind in zip(row, grid.flat.dtypes, strict=True)
            )
        )
    console.print(Text("\n" + printable(grid.title), "bold"))
    width = max(console.width, needed) if console.is_terminal else max(160, needed)
    Console(file=console.file, width=width).print(table)
    more = f"The first {shown:,} of {rows:,} rows; --top 0 shows all. " if shown < rows else ""
    if more or grid.caption:
        console.print(Text(more + printable(grid.caption), "dim"), soft_wrap=True)


class _Announcer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage(), "Wait", "dim")


@contextmanager
def progress_reporter() -> Iterator[Callable[[str, int, int], None]]:
    """Report work that lasts over a second on stderr: a bar in a terminal, else a line now and
    then.
    """
    from rich.progress import Progress

    console, logger, announcer = Console(stderr=True), logging.getLogger("workbench"), _Announcer()
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task, due = bar.add_task(""), time.monotonic() + (1 if console.is_terminal else 3)

    def report(label: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        if console.is_terminal:
            bar.update(task, description=label, completed=done, total=total)
            bar.stop() if done >= total else bar.start()
        elif 0 < done < total:
            tell(f"{label} {done / total:.0%}", "Working", "dim")
            due = time.monotonic() + 5

    logger.setLevel(logging.INFO)
    logger.addHandler(announcer)
    try:
        yield report
    finally:
        logger.removeHandler(announcer)
        if bar.live.is_started:
            bar.stop()
