"""Views, notes and progress in a terminal. Users' text is never markup or an escape sequence."""

import io
import logging
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from workbench.cli.streams import abandon

if TYPE_CHECKING:
    from workbench.views.blocks import Grid, View

WHOLE_UP_TO, OTHERWISE_FIRST = 200, 30
LONGEST_UNBROKEN_WORD, LONGEST_UNBROKEN_CELL = 24, 20
WIDTH_IN_A_FILE = 160
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES = {"aside": "dim", "warning": "yellow", "heading": "bold"}
_SPACING = {"heading": "\n{}", "formula": "\n{}\n"}


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def tell(message: str, label: str = "Note", style: str = "yellow") -> None:
    """Print on stderr. If that fails there is nowhere to say so, and the work goes on."""
    console = Console(stderr=True)
    try:
        with console.capture() as line:
            console.print(Text.assemble((f"{label}: ", style), printable(message)), soft_wrap=True)
        print(line.get(), end="", file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)


def show(views: Sequence["View"], top: int | None = None, console: Console | None = None) -> None:
    from workbench.views import blocks

    console = console or Console()
    for place, view in enumerate(views):
        if place:
            console.print()
        if len(views) > 1:
            console.print(Text(printable(view.title), "bold underline"))
        if view.finding:
            console.print(Text(printable(view.finding), "bold"), soft_wrap=True)
        for block in view.blocks:
            if isinstance(block, blocks.Grid):
                _show_grid(console, block, top)
            elif isinstance(block, blocks.Text):
                spaced = _SPACING.get(block.kind, "{}").format(printable(block.text))
                console.print(Text(spaced, _STYLES.get(block.kind, "")), soft_wrap=True)


def as_text(views: Sequence["View"], top: int | None) -> str:
    buffer = io.StringIO()
    show(views, top, Console(file=buffer))
    return buffer.getvalue()


def _show_grid(console: Console, grid: "Grid", top: int | None) -> None:
    rows = len(grid.frame)
    shown = _rows_to_show(rows, top)
    margins = [" " if numeric else "" for numeric in grid.numeric]
    columns = {
        printable(name): [margin + printable(cell) for cell in grid.column_text(name, shown)]
        for name, margin in zip(grid.flat, margins, strict=True)
    }
    least = [_least_width(name, cells) for name, cells in columns.items()]
    full = [max(map(cell_len, [name, *cells])) for name, cells in columns.items()]
    room = console.width if console.is_terminal else WIDTH_IN_A_FILE
    fits = sum(full) + len(full) <= room  # then fixed widths spare measuring every cell twice
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=0, show_edge=False)
    for place, name in enumerate(columns):
        table.add_column(
            Text(name),
            justify="right" if grid.numeric[place] else "left",
            overflow="fold",
            min_width=least[place],
            width=full[place] if fits else None,
        )
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(Text, row))
    console.print(Text("\n" + printable(grid.title), "bold"))
    needed = sum(least) + 2 * len(least)
    Console(file=console.file, width=max(room, needed)).print(table)
    more = f"The first {shown:,} of {rows:,} rows; --top 0 shows all. " if shown < rows else ""
    if more or grid.caption:
        console.print(Text(more + printable(grid.caption), "dim"), soft_wrap=True)


def _rows_to_show(rows: int, top: int | None) -> int:
    if top is None:
        return rows if rows <= WHOLE_UP_TO else OTHERWISE_FIRST
    return min(top or rows, rows)


def _least_width(heading: str, cells: list[str]) -> int:
    """Wide enough that short cells stay on one line, and that long ones break between words."""
    words = [word for text in (heading, *cells) for word in text.split()]
    longest_word = max(map(len, words), default=1)
    longest_cell = max(map(len, cells), default=1)
    return max(min(longest_word, LONGEST_UNBROKEN_WORD), min(longest_cell, LONGEST_UNBROKEN_CELL))


class _Announcer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage(), "Wait", "dim")


@contextmanager
def progress_reporter() -> Iterator[Callable[[str, int, int], None]]:
    """Report long work on stderr: with a bar in a terminal, else with a line now and then."""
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
            if done < total:
                bar.start()
            else:
                bar.stop()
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
