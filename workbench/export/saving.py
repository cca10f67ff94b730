"""Saving results from Python."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from workbench.analyses.model.fixed import Applied
from workbench.analyses.trends.earlier import with_earlier
from workbench.analyses.viewing import view
from workbench.core.comparison import Comparison
from workbench.export.applied import applied_bytes
from workbench.export.figures import Figures
from workbench.export.files import comparison_bytes, views_bytes
from workbench.export.formats import DOCUMENTS, check_picture_options, for_a_file, format_of
from workbench.files import check_writable, write_whole
from workbench.messages.errors import WorkbenchError
from workbench.views.pictures import PictureSize


def save(
    result: object,
    path: str | Path,
    *,
    chart: str | None = None,
    width: float | None = None,
    dpi: int | None = None,
    sections: Sequence[str] | None = None,
    profiles: Sequence[object] | None = None,
    since: Comparison | None = None,
) -> None:
    """Save any result or view, in the format that the path's ending names.

    Args:
        result: What `compare`, an analysis or `view` returned.
        path: .docx, .html, .xlsx or .tex for a document, which for a comparison is its report;
            .csv or .json for the numbers; .png, .svg or .pdf for a chart; .bib for the references.
            The charts of NAME.tex go into the folder NAME-figures.
        chart: A word of the title of the chart to save. By default, the first chart.
        width: The chart's width in centimetres.
        dpi: A PNG's dots per inch.
        sections: The sections of a report's annex, in place of the study's.
        profiles: The objects that a report explains, in place of the study's.
        since: An earlier comparison. The report then shows who rose and who fell.

    >>> import tempfile, workbench as wb
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wb.save(wb.compare("cars"), f"{folder}/cars.tex", sections=["methods"])
    """
    kind, size, inputs = format_of(path), PictureSize(width, dpi), input_files(result)
    inputs += input_files(since)
    check_picture_options(kind, chart, size)
    check_writable(path, inputs)
    report = {"sections": sections, "profiles": profiles}
    report = {name: value for name, value in report.items() if value is not None}
    if report or since is not None:
        if not isinstance(result, Comparison) or kind not in DOCUMENTS:
            raise WorkbenchError("Sections, profiles and an earlier ranking are for a report.")
        if report:
            result = replace(result, settled=result.settled.changed(report=report))
        if since is not None:
            result = with_earlier(result, since)
    if isinstance(result, pd.DataFrame) and kind in ("csv", "json"):
        result = result.copy()  # its own numbers, and not the tables of its analysis's view
    figures = Figures(path)
    if isinstance(result, Comparison):
        content = comparison_bytes(result, kind, chart, size=size, figures=figures)
    elif isinstance(result, Applied) and kind in ("csv", "json"):
        content = applied_bytes(result, kind)
    else:
        shown = view(result)
        content = views_bytes(shown.views, kind, shown.notes, chart, size, figures)
    figures.write(inputs)
    write_whole(path, for_a_file(content, kind), inputs)


def input_files(result: object) -> list[str | None]:
    """The files that a result was made from, as far as it knows them."""
    comparison = getattr(result, "comparison", result)
    if not isinstance(comparison, Comparison):
        return []
    return [comparison.settled.input.path, comparison.settled.shape.join]
