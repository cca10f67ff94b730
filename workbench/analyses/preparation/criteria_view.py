"""The table of criteria, to be saved, edited and read again."""

from workbench.messages.wording import count
from workbench.pipeline.fit.criteria_table import criteria_table
from workbench.study.study import Study
from workbench.tables.table import Table
from workbench.views.blocks import Grid, View


def criteria_view(study: Study, table: Table | None = None, whole: bool = True) -> View:
    """Unless it is `whole`, the settings that nothing uses are left out, for a narrow terminal."""
    frame = criteria_table(study, table)
    finding = f"The study has {count(len(study.criteria), 'criterion', 'criteria')}"
    if study.groups:
        finding += f" in {count(len(study.groups), 'group')}"
    finding += "."
    if len(frame) > len(study.criteria) + len(study.groups):
        finding += " Any other column becomes one when it gets the direction max or min."
    if not whole:
        frame = frame.loc[:, frame.notna().any() | (frame.columns == "direction")]
    return View("Criteria", finding, [Grid("Criteria", frame)])
