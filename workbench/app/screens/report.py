from functools import partial
from pathlib import PurePath

import streamlit as st

from workbench.analyses.ranking.view import ranking_finding
from workbench.analyses.report.settings_view import criteria_grid
from workbench.app import long_work, show
from workbench.app.widgets import workspace
from workbench.app.workspace import PASTED
from workbench.export.files import comparison_bytes, for_a_file
from workbench.study.file import study_text

DOWNLOADS = {
    "html": (
        "Report",
        "Findings, charts, settings and notes in one file that opens offline and prints well.",
    ),
    "xlsx": ("Workbook", "Ranks, scores, agreement, relevance, notes and settings, a sheet each."),
    "csv": ("CSV", "Ranks and scores beside the table's own columns."),
    "json": ("JSON", "The same, for programs."),
}

space = workspace()
result, focus, stem = space.whole, space.focus, PurePath(space.origin.name).stem
done = {part: space.kept(part, long_work.part_key(part)) for part in long_work.settings().parts}
show.text(ranking_finding(result, focus), "finding")
# In a form, so that leaving the field redraws nothing: that would swallow a click on a download.
with (
    st.form("title form", border=False),
    st.container(horizontal=True, vertical_alignment="bottom"),
):
    key = f"title {space.study.title}"
    st.text_input(
        "Title of the report",
        space.study.title,
        key=key,
        placeholder=f"Ranking of {space.origin.name}",
    )
    st.form_submit_button(
        "Use this title", on_click=lambda: space.change(title=st.session_state[key])
    )


def content(kind: str) -> bytes:
    return for_a_file(comparison_bytes(result, kind, focus=focus, done=done), kind)


for kind, (label, meaning) in DOWNLOADS.items():
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download(
            label,
            partial(content, kind),
            f"{stem}-ranking.{kind}",
            width=150,
            type="primary" if kind == "html" else "secondary",
        )
        show.text(meaning)
with st.container(horizontal=True, vertical_alignment="center"):
    show.download(
        "Study", lambda: study_text(result.study).encode(), f"{stem}-study.toml", width=150
    )
    show.text(
        "Every setting. Upload it here later, or keep it beside the table and run: workbench rank"
        " --study FILE"
    )
if space.origin.name == PASTED and isinstance(pasted := space.origin.content, bytes):
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download("Pasted table", partial(bytes, pasted), PASTED, width=150)
        show.text("The study needs this file beside it.")
show.blocks([criteria_grid(space.result)])
