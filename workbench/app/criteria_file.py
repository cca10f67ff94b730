"""The table of criteria, to edit in a spreadsheet and bring back."""

from collections.abc import Sequence

from workbench.analyses.preparation.criteria_view import criteria_view
from workbench.app import show
from workbench.app.widgets import upload, workspace
from workbench.export.files import views_bytes
from workbench.messages.wording import count
from workbench.pipeline.fit.criteria_table import with_criteria_table
from workbench.study.study import Study


def controls() -> None:
    space = workspace()
    show.text(
        "It has one row for each criterion or group, with its name, direction, weight, group and"
        " any other setting. An upload replaces the present criteria and groups.",
        "aside",
    )
    show.download(
        "Download the table of criteria",
        lambda: views_bytes([criteria_view(space.study, space.table)], "xlsx"),
        "criteria.xlsx",
    )
    upload("Upload a table of criteria", "criteria file", _receive)


def _receive(name: str, content: bytes) -> None:
    space = workspace()
    study, notes = with_criteria_table(space.study, space.table, content)
    taken = count(len(study.criteria), "criterion", "criteria")
    if study.groups:
        taken += f" in {count(len(study.groups), 'group')}"
    take(study, [f"Took {taken} from {name}.", *notes])


def take(study: Study, notes: Sequence[str]) -> None:
    """Take over the criteria and groups of this study."""
    workspace().set_criteria(list(study.criteria), groups=study.groups)
    workspace().tell(*notes)
