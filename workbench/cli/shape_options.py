"""The options for long tables, repeats and joins."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from workbench.cli.options import Texts, option

if TYPE_CHECKING:
    from workbench.pipeline.shape.recognition import NeedsShape

PANEL = "Long tables, repeats and raters"


def shape(
    long: Annotated[
        tuple[str, str] | None,
        option(PANEL, "CRITERION VALUE", "One column names the criterion, another has its value."),
    ] = None,
    repeat: Annotated[
        str | None, option(PANEL, "COLUMN", "Rows that differ here are runs of one object.")
    ] = None,
    rater: Annotated[
        str | None, option(PANEL, "COLUMN", "Rows that differ here are people's marks for one.")
    ] = None,
    combine: Annotated[
        Literal["mean", "median", "worst"] | None,
        option(PANEL, "HOW", "A cell is the mean (the default), median or worst of its repeats."),
    ] = None,
    correct_leniency: Annotated[
        bool,
        option(PANEL, None, "Allow for harsh and lenient raters.", "--correct-leniency"),
    ] = False,
    without_raters: Annotated[
        Texts, option(PANEL, "NAME", "Leave out this rater's marks. Repeat for more.")
    ] = None,
    join: Annotated[
        Path | None, option(PANEL, "FILE", "Add this table's columns, matched by name.")
    ] = None,
    row_by_row: Annotated[
        bool,
        option(PANEL, None, "Rank each row, though the table looks repeated.", "--row-by-row"),
    ] = False,
) -> dict[str, Any]:
    return {
        "long": long,
        "repeat": repeat,
        "rater": rater,
        "combine": combine,
        "correct_leniency": correct_leniency or None,
        "without_raters": without_raters or None,
        "join": join,
        "row_by_row": row_by_row or None,
    }


def proposed_arguments(error: "NeedsShape") -> list[str]:
    """The options that give a table the shape that it seems to have."""
    arguments = []
    for section in ("input", "shape", "objects"):
        for name, value in error.changes.get(section, {}).items():
            arguments += [f"--{name}", *([value] if isinstance(value, str) else value)]
    return arguments
