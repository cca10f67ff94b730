"""Any result as its finding, tables and charts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from workbench.analyses.ranking.view import ranking_view
from workbench.core.comparison import Comparison
from workbench.messages.errors import WorkbenchError
from workbench.messages.notes import as_note
from workbench.messages.wording import count
from workbench.views.blocks import Grid, View
from workbench.views.presentation import Presentation
from workbench.views.result import Result


def view(result: object) -> Presentation:
    """A result's finding, tables and charts.

    Parameters:
        result: what `compare` or any analysis returned.

    Returns:
        A `Presentation`: `finding` is a sentence or two, `tables` maps titles to DataFrames, and
        `charts` maps titles to Altair charts.

    >>> import workbench as wb
    >>> shown = wb.view(wb.compare("cars"))
    >>> "ranks first of 32" in shown.finding
    True
    """
    if isinstance(result, Presentation):
        return result
    if isinstance(result, Comparison):
        return Presentation([ranking_view(result)], result.notes)
    if isinstance(result, Result):
        return Presentation(result.views(), result.notes)
    if isinstance(result, View):
        return Presentation([result])
    if isinstance(result, pd.DataFrame | pd.Series):
        return Presentation([_plain_table(pd.DataFrame(result))])
    if isinstance(result, Mapping) and result:
        return _side_by_side({str(name): view(each) for name, each in result.items()})
    if isinstance(result, Sequence) and result and all(isinstance(one, View) for one in result):
        return Presentation(result)
    raise WorkbenchError(
        f"A {type(result).__name__} is not a result. Give what compare or an analysis returned."
    )


def _plain_table(frame: pd.DataFrame) -> View:
    """For the analyses that return a DataFrame."""
    if not any(frame.index.names) and not isinstance(frame.index, pd.RangeIndex):
        frame = frame.rename_axis(["Name"] * frame.index.nlevels)
    rows, columns = count(len(frame), "row"), count(len(frame.columns), "column")
    return View("Table", f"A table of {rows} and {columns}.", [Grid("Table", frame)])


def _side_by_side(groups: Mapping[str, Presentation]) -> Presentation:
    views = [
        replace(each, title=f"{name}: {each.title}", group=name)
        for name, shown in groups.items()
        for each in shown.views
    ]
    notes = [
        as_note(note).within(f"{name}: ") for name, shown in groups.items() for note in shown.notes
    ]
    return Presentation(views, notes)
