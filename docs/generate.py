"""Write the manual's pages that come from the code: `python docs/generate.py`."""

from pathlib import Path

import typer

import workbench as wb
from workbench.analyses.methods.view import description, method_list_view
from workbench.cli.main import app
from workbench.views.blocks import Block, Grid, Text

GENERATED = "<!-- Written by generate.py. Change the code, not this page. -->"
METHODS_INTRODUCTION = """\
Every method gives each object a score, and higher is better. n is the number of objects, w(j) the weight of criterion j
(the weights sum to 1) and f(i, j) the value of object i, scaled from 0 for the worst to 1 for the best. The first
six methods are the default; `--method all` runs every one that applies. See also
[choosing a method](choosing-a-method.md).

Where a published definition leaves something open, the text says what this project chose. Of the methods of the DRAPE
studies, only `uti` and the retro-regression have been checked against the authors' text, and the plain power-weakness
ratio against Moon's example. The rest of `drape`, `sar` and `dom` follows the methods as generally described, and is
not claimed to reproduce the papers' tables."""
COMMANDS_INTRODUCTION = """\
`workbench COMMAND FILE [OPTIONS]`. FILE is a path, an example's name, or `-` for standard input, and can be left out
when `--study` names the table. Options that name something repeat, and are never split on commas. `NAME=VALUE` splits
at the last `=` (`--derive` at the first), so a column's name may hold one.

Results go to stdout, notes and progress to stderr. The exit code is 0, 2 for input that you can mend, and 1 for
anything else, such as a plugin that fails."""


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def markdown(block: Block) -> str:
    if isinstance(block, Grid):
        return table(list(block.flat), block.as_text(1000).to_numpy().tolist())
    assert isinstance(block, Text)
    return {"formula": f"```text\n{block.text}\n```", "aside": f"Source: {block.text}"}.get(
        block.kind, block.text
    )


def methods_page() -> str:
    overview = method_list_view().grids[0]
    parts = [
        "# Methods",
        GENERATED,
        METHODS_INTRODUCTION,
        markdown(Grid("", overview.frame.drop(columns="Suits"))),
    ]
    for key, method in wb.list_methods().items():
        parts += [f"## {key}: {method.title}", method.summary, *map(markdown, description(method))]
    return "\n\n".join(parts) + "\n"


def commands_page() -> str:
    commands = {}
    for name, command in typer.main.get_command(app).commands.items():  # type: ignore[attr-defined]
        commands |= {
            f"{name} {sub}": each for sub, each in getattr(command, "commands", {}).items()
        } or {name: command}

    def options(name: str) -> dict[str, list[list[str]]]:
        panels: dict[str, list[list[str]]] = {}
        for each in commands[name].params:
            if each.param_type_name == "option":
                usage = " ".join(
                    [
                        ", ".join(each.opts),
                        each.metavar or "|".join(each.type_descriptor.choices or ()),
                    ]
                )
                panels.setdefault(each.rich_help_panel, []).append(
                    [f"`{usage.strip()}`", each.help]
                )
        return panels

    shared = options("rank")
    summaries = [
        [f"`{name}`", " ".join(each.help.split("\n\n")[0].split())]
        for name, each in commands.items()
    ]
    parts = [
        "# Command line",
        GENERATED,
        COMMANDS_INTRODUCTION,
        table(["Command", "What it does"], summaries),
    ]
    parts.append("## Options of `rank`, which the other commands share")
    for panel, rows in shared.items():
        parts.append(table([panel, "Meaning"], rows))
    common = [row for rows in shared.values() for row in rows]
    for name in commands:
        if own := [row for rows in options(name).values() for row in rows if row not in common]:
            parts += [f"## Options of `{name}`", table(["Option", "Meaning"], own)]
    return "\n\n".join(parts) + "\n"


PAGES = {"methods.md": methods_page, "command-line.md": commands_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        Path(__file__).with_name(file).write_text(page(), "utf-8")
