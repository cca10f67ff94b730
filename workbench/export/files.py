"""A result in the format that a file's ending asks for."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from workbench.analyses.report.sections import report_views
from workbench.analyses.robustness.parts import Done
from workbench.analyses.viewing import view
from workbench.core.comparison import Comparison
from workbench.export.formats import for_a_file as for_a_file
from workbench.export.formats import format_of as format_of
from workbench.export.ranks import ranks_json, ranks_table
from workbench.export.report import report_bytes
from workbench.export.text import csv_bytes, json_bytes, views_json
from workbench.export.workbook import checked_cells, workbook_bytes
from workbench.files import write_whole
from workbench.messages.errors import WorkbenchError, unknown
from workbench.views.blocks import Grid, Text, View
from workbench.views.pictures import NATURAL, PictureSize, png_bytes, svg_bytes


def save(result: object, path: str | Path, *, chart: str | None = None) -> None:
    """Save any result or view, in the format that the path's ending names."""
    kind = format_of(path)
    if isinstance(result, Comparison):
        content, inputs = comparison_bytes(result, kind, chart), [result.study.input.path]
    else:
        shown = view(result)
        content, inputs = views_bytes(shown.views, kind, shown.notes, chart), []
    write_whole(path, for_a_file(content, kind), inputs)


def comparison_bytes(
    result: Comparison,
    kind: str,
    chart: str | None = None,
    focus: object = None,
    done: Done = None,
    size: PictureSize = NATURAL,
) -> bytes:
    if kind == "csv":
        return csv_bytes(ranks_table(result))
    if kind == "json":
        return json_bytes(ranks_json(result))
    if kind == "xlsx":
        checked_cells(sheets := _rank_sheets(result))  # before the analyses take their time
        return workbook_bytes([*sheets, *report_views(result, focus, done)[1:]])
    views = report_views(result, focus, done)
    if kind == "html":
        title = result.study.title or f"Ranking of {result.table.source}"
        return report_bytes(title, views, result.study.description, focus)
    return views_bytes(views, kind, chart=chart)


def _rank_sheets(result: Comparison) -> list[View]:
    table = ranks_table(result).sort_values("consensus_rank", kind="stable")
    first_score = 5 + len(result.keys)
    scores = table.columns[first_score : first_score + len(result.keys)]
    sheets = {
        "Ranks": table.drop(columns=scores),
        "Scores": table.filter(["object", "consensus_score", *scores, "filled"]),
    }
    return [View(title, "", [Grid(title, frame)]) for title, frame in sheets.items()]


def views_bytes(
    views: Sequence[View],
    kind: str,
    notes: Sequence[str] = (),
    chart: str | None = None,
    size: PictureSize = NATURAL,
) -> bytes:
    """CSV holds the first table, and a picture the first chart or the one whose title contains
    `chart`.
    """
    if kind == "json":
        return json_bytes(views_json(views, notes))
    if kind == "csv":
        return csv_bytes(_first_table(views))
    if kind in ("html", "xlsx"):
        noted = [*views, *([View("Notes", "", [Text(note) for note in notes])] if notes else [])]
        return report_bytes(views[0].title, noted) if kind == "html" else workbook_bytes(noted)
    charts = [each for view in views for each in view.charts]
    for each in charts:
        if (chart or "").casefold() in each.title.casefold():
            return png_bytes(each) if kind == "png" else svg_bytes(each)
    raise WorkbenchError(
        unknown("chart", chart, [each.title for each in charts])
        if charts
        else "There is no chart to draw."
    )


def _first_table(views: Sequence[View]) -> pd.DataFrame:
    """The first table, with those of the same title below it: one for each group, if there are
    groups.
    """
    grids = [(view, grid) for view in views for grid in view.grids]
    if not grids:
        raise WorkbenchError(f"There is no table to write. {views[0].finding}")
    first_view, first = grids[0]
    alike = [(view, grid.keyed) for view, grid in grids if grid.title == first.title]
    if len(alike) == 1 and not first_view.group:
        return first.keyed
    by_group = first_view.group and len({view.group for view, _ in alike}) == len(alike)
    stacked = pd.concat({view.group if by_group else view.title: flat for view, flat in alike})
    return Grid("", stacked.droplevel(1).rename_axis("Group" if by_group else "View")).flat
