"""Write the manual's pages that come from the code: `python docs/generate.py`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import typer

import workbench as wb
from workbench.analyses.methods.view import description
from workbench.cli.main import app
from workbench.core.parameters import Parameter
from workbench.views.blocks import Text

GENERATED_BELOW = "<!-- The rest is written by generate.py. Change the code, not this page. -->"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def in_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def markdown(block: Text) -> str:
    return f"```text\n{block.text}\n```" if block.kind == "formula" else block.text


def parameter_line(parameter: Parameter) -> str:
    name = f"`{parameter.name}`†" if parameter.per_criterion else f"`{parameter.name}`"
    allowed = replace(parameter, per_criterion=False).allowed
    default = "" if parameter.default is None else f" Default: {parameter.default}."
    return f"- {name} ({allowed}): {parameter.description}.{default}"


def methods_page() -> str:
    methods = wb.list_methods()
    ordinal_safe = [key for key, method in methods.items() if method.ordinal_safe]
    unweighted = [key for key, method in methods.items() if not method.uses_weights]
    orders = [key for key, method in methods.items() if not method.measures]
    parts = [
        f"- Ordinal-safe: {in_code(ordinal_safe)}.\n"
        f"- Ignore the weights: {in_code(unweighted)}.\n"
        f"- Give only a standing among the others, and measure nothing: {in_code(orders)}."
    ]
    cited_by: dict[str, list[str]] = {}
    for key, method in methods.items():
        parts += [f"### {key}: {method.title}", method.summary]
        for block in description(method):
            if not isinstance(block, Text):  # the table of parameters
                parts.append("\n".join(map(parameter_line, method.parameters)))
            elif block.kind == "aside":
                cited_by.setdefault(block.text, []).append(key)
            else:
                parts.append(markdown(block))
    sources = [f"- {in_code(keys)}: {source}" for source, keys in cited_by.items()]
    return "\n\n".join([*parts, "## Sources", "\n".join(sources)]) + "\n"


def all_commands() -> dict[str, Any]:
    """By the words that call them, such as "rank" and "model fit"."""
    commands = {}
    for name, command in typer.main.get_command(app).commands.items():  # type: ignore[attr-defined]
        if hasattr(command, "commands"):
            commands |= {f"{name} {word}": each for word, each in command.commands.items()}
        else:
            commands[name] = command
    return commands


def options_of(command: Any) -> dict[tuple[str, str], str]:
    """From each option's usage and meaning to the panel of the help that it stands in."""
    options = {}
    for each in command.params:
        if each.param_type_name == "option":
            value = each.metavar or "|".join(each.type_descriptor.choices or ())
            flags = " / ".join(filter(None, [", ".join(each.opts), *each.secondary_opts]))
            usage = f"{flags} {value}".strip()
            options[f"`{usage}`", each.help] = each.rich_help_panel
    return options


def commands_page() -> str:
    commands = all_commands()
    summaries = [
        [f"`{name}`", " ".join(command.help.split("\n\n")[0].split())]
        for name, command in commands.items()
    ]
    parts = [table(["Command", "What it does"], summaries), "## Shared options"]

    shared = options_of(commands["rank"])
    for panel in dict.fromkeys(shared.values()):
        rows = [list(option) for option in shared if shared[option] == panel]
        parts.append(table([panel, "Meaning"], rows))

    takers: dict[tuple[str, str], list[str]] = {}
    for name, command in commands.items():
        for option in options_of(command):
            if option not in shared:
                takers.setdefault(option, []).append(name)
    rows = []
    for names in dict.fromkeys(map(tuple, takers.values())):
        first, *others = [option for option in takers if tuple(takers[option]) == names]
        rows += [[in_code(names), *first], *(["", *option] for option in others)]
    parts += ["## Other options", table(["Command", "Option", "Meaning"], rows)]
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
