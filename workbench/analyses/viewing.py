"""Any result as its finding, tables and charts."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from workbench.analyses.groups import titled, views_by_group
from workbench.analyses.index.pillars import has_pillars
from workbench.analyses.index.view import pillars_view
from workbench.analyses.inspection.view import inspection_view
from workbench.analyses.ranking.view import ranking_view
from workbench.core.comparison import Comparison
from workbench.messages.errors import WorkbenchError, unknown
from workbench.messages.notes import as_note
from workbench.messages.wording import count
from workbench.study.report import TOPICS
from workbench.tables.table import Table
from workbench.views.blocks import Grid, View
from workbench.views.origins import origin_of
from workbench.views.presentation import Presentation
from workbench.views.result import Result

if TYPE_CHECKING:
    from workbench.analyses.report.contents import Contents


def view(result: object, section: str | None = None, *, focus: object = None) -> Presentation:
    """A result's finding, tables and charts.

    Args:
        result: What `compare`, `read` or any analysis returned.
        section: For a comparison, one section of its report, such as "agreement" or "methods",
            or "summary" for the first page. By default, the ranking, pillars and decision.
        focus: For a comparison, an object to highlight.

    Returns:
        A `Presentation`: `finding` is a sentence or two, `tables` maps titles to DataFrames, and
        `charts` maps titles to Altair charts.

    >>> import workbench as wb
    >>> wb.view(wb.compare("cars")).finding[:30]
    'Lotus Europa ranks first of 32'
    """
    if isinstance(result, Comparison):
        label = None if focus is None else result.label(focus)
        return _of_comparison(result, section, label)
    if section is not None or focus is not None:
        raise WorkbenchError("Only a comparison has sections, or an object to highlight.")
    if isinstance(result, Presentation):
        return result
    if isinstance(result, Result):
        return Presentation(result.views(), result.notes)
    if isinstance(result, View):
        return Presentation([result])
    if isinstance(result, Table):
        return Presentation([inspection_view(result)])
    if isinstance(result, pd.DataFrame) and (origin := origin_of(result)):
        from workbench.analyses.report.frames import views_of

        return Presentation(views_of(origin))
    if isinstance(result, pd.DataFrame | pd.Series):
        return Presentation([_plain_table(pd.DataFrame(result))])
    if isinstance(result, Mapping) and result:
        return _side_by_side({str(name): view(each) for name, each in result.items()})
    if isinstance(result, Sequence) and result and all(isinstance(one, View) for one in result):
        return Presentation(result)
    raise WorkbenchError(
        f"A {type(result).__name__} is not a result. Give what compare or an analysis returned."
    )


def _main_views(result: Comparison, focus: object) -> list[View]:
    views = [ranking_view(result, focus)]
    if has_pillars(result):
        views += views_by_group(result, lambda group: [pillars_view(group, focus)])
    if result.settled.decision:
        views += _contents(result, focus).annex(["decision"])
    return views


def _contents(result: Comparison, focus: object) -> "Contents":
    # Imported here, since the report knows every analysis and a plain ranking needs none of them.
    from workbench.analyses.report.contents import Contents

    return Contents(result, focus)


def _of_comparison(result: Comparison, section: str | None, focus: object) -> Presentation:
    if section is None:
        return Presentation(_main_views(result, focus), result.notes)
    contents = _contents(result, focus)
    if section == "summary":
        return Presentation(contents.front(), result.notes)
    for topic in TOPICS:
        if topic == section:
            return Presentation(contents.annex([topic]), result.notes)
    raise WorkbenchError(unknown("section", section, ["summary", *TOPICS]))


def _plain_table(frame: pd.DataFrame) -> View:
    if not any(frame.index.names) and not isinstance(frame.index, pd.RangeIndex):
        frame = frame.rename_axis(["Name"] * frame.index.nlevels)
    rows, columns = count(len(frame), "row"), count(len(frame.columns), "column")
    return View("Table", f"A table of {rows} and {columns}.", [Grid("Table", frame)])


def _side_by_side(shown: Mapping[str, Presentation]) -> Presentation:
    views = [view for name, each in shown.items() for view in titled(name, each.views)]
    notes = [as_note(note).within(f"{name}: ") for name, one in shown.items() for note in one.notes]
    return Presentation(views, notes)
