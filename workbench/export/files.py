"""A result's bytes, in the format that a file's ending asks for."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from workbench.core.comparison import Comparison
from workbench.export.documents import as_sheets, document_bytes
from workbench.export.figures import Figures
from workbench.export.formats import DOCUMENTS
from workbench.export.ranks import rank_sheets, ranks_json, ranks_table
from workbench.export.text import csv_bytes, json_bytes, views_json
from workbench.export.workbook import checked_cells, workbook_bytes
from workbench.messages.errors import WorkbenchError, unknown
from workbench.views.blocks import Chart, Grid, Text, View
from workbench.views.document import Document
from workbench.views.pictures import NATURAL, PictureSize, pdf_bytes, png_bytes, svg_bytes

if TYPE_CHECKING:
    from workbench.analyses.robustness.parts import Done

_PAINTERS = {"png": png_bytes, "svg": svg_bytes, "pdf": pdf_bytes}


def comparison_bytes(
    result: Comparison,
    kind: str,
    chart: str | None = None,
    focus: object = None,
    done: "Done" = None,
    size: PictureSize = NATURAL,
    figures: Figures | None = None,
) -> bytes:
    """CSV and JSON hold the ranks, a picture one chart, and the other formats the report."""
    if kind == "csv":
        return csv_bytes(ranks_table(result))
    if kind == "json":
        return json_bytes(ranks_json(result))

    # Imported here, since the report knows every analysis and the ranks alone need none of them.
    from workbench.analyses.report.contents import Contents
    from workbench.analyses.report.methods_view import references_of
    from workbench.export.latex import bibtex_bytes

    contents = Contents(result, focus, done)
    if kind == "bib":
        return bibtex_bytes(references_of(contents.whole.published))
    if kind in _PAINTERS:
        return _picture(contents.charts(), kind, chart, size)
    if kind != "xlsx":
        return document_bytes(contents.document(), kind, figures)
    ranks = rank_sheets(result)
    checked_cells(ranks)  # before the analyses take their time
    repeating = {view.title for view in contents.annex(["ranking"])}
    others = [view for view in as_sheets(contents.document()) if view.title not in repeating]
    return workbook_bytes([*ranks, *others])


def views_bytes(
    views: Sequence[View],
    kind: str,
    notes: Sequence[str] = (),
    chart: str | None = None,
    size: PictureSize = NATURAL,
    figures: Figures | None = None,
) -> bytes:
    """CSV holds the first table, and a picture the first chart whose title contains `chart`."""
    if kind == "json":
        return json_bytes(views_json(views, notes))
    if kind == "csv":
        return csv_bytes(_first_table(views))
    if kind in _PAINTERS:
        return _picture((each for view in views for each in view.charts), kind, chart, size)
    if kind not in DOCUMENTS:
        raise WorkbenchError("References are saved from a whole ranking, not from one analysis.")
    if notes:
        views = [*views, View("Notes", "", [Text(note) for note in notes])]
    return document_bytes(Document(views[0].title, views), kind, figures)


def _picture(charts: Iterable[Chart], kind: str, word: str | None, size: PictureSize) -> bytes:
    titles: dict[str, None] = {}
    for chart in charts:
        if (word or "").casefold() in chart.title.casefold():
            return _PAINTERS[kind](chart, size=size)
        titles[chart.title] = None
    raise WorkbenchError(unknown("chart", word, titles) if titles else "There is no chart to draw.")


def _first_table(views: Sequence[View]) -> pd.DataFrame:
    """The first table, with those of the same title below it, such as one for each group."""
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
