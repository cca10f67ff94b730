"""Write the manual's pages that come from the code: `python docs/generate.py`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import typer

import workbench as wb
from workbench.analyses.methods.view import description, method_list_view
from workbench.cli.main import app
from workbench.views.blocks import Block, Grid, Text

GENERATED_BELOW = "<!-- The rest is written by generate.py. Change the code, not this page. -->"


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
    parts = [markdown(Grid("", overview.frame.drop(columns="Suits")))]
    for key, method in wb.list_methods().items():
        parts += [f"### {key}: {method.title}", method.summary, *map(markdown, description(method))]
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


def whole(file: str, rest: Callable[[], str]) -> str:
    """A page's own opening, and then what comes from the code."""
    opening = Path(__file__).with_name(file).read_text("utf-8").partition(GENERATED_BELOW)[0]
    return f"{opening}{GENERATED_BELOW}\n\n{rest()}"


PAGES = {
    "methods.md": partial(whole, "methods.md", methods_page),
    "command-line.md": partial(whole, "command-line.md", commands_page),
}

if __name__ == "__main__":
    for file, page in PAGES.items():
        Path(__file__).with_name(file).write_text(page(), "utf-8")
