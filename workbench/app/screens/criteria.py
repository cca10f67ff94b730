import streamlit as st

from workbench.app import criteria_file, criteria_grid, criteria_settings, show
from workbench.app.widgets import workspace
from workbench.messages.errors import NoCriteria, WorkbenchError
from workbench.messages.wording import count, listing

space = workspace()
if not space.study.criteria:
    raise NoCriteria("")


def finding() -> str:
    study = space.study
    opening = f"The ranking rests on {count(len(study.criteria), 'criterion', 'criteria')}"
    shares = {name: round(share, 12) for name, share in (criteria_grid.shares() or {}).items()}
    if len(study.criteria) == 1 or not shares:
        return f"{opening}."
    most = max(shares.values())
    heaviest = [study.label_of(name) for name, share in shares.items() if share == most]
    if len(heaviest) == len(study.criteria):
        return f"{opening}, equally weighted."
    if len(heaviest) > 2:
        return f"{opening}, with shares from {min(shares.values()):.1%} to {most:.1%}."
    return f"{opening}. Most weight goes to {listing(heaviest, quote=False)} ({most:.0%})."


show.text(finding(), "finding")
criteria_grid.draw()
criteria_settings.draw()
try:
    space.whole  # noqa: B018
except WorkbenchError as error:
    show.message(error, opening="There is no ranking yet. ")
with st.container(horizontal=True):
    show.link("weights", "Weigh groups, or work the weights out", icon=":material/account_tree:")
    show.remedies(["objects.gaps"])
with st.expander("Edit the criteria in a spreadsheet"):
    criteria_file.controls()
