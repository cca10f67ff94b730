from functools import partial
from pathlib import PurePath

import streamlit as st

from workbench.app import show
from workbench.app.widgets import controlled, workspace
from workbench.core.study_file import study_text
from workbench.export.files import comparison_bytes, for_a_file
from workbench.views.ranking import ranking_finding
from workbench.views.settings import criteria_grid

DOWNLOADS = {
    "html": ("Report", "Findings, charts, settings and notes in one file that opens offline and prints well."),
    "xlsx": ("Workbook", "Ranks, scores, agreement, relevance, notes and settings, a sheet each."),
    "csv": ("CSV", "Ranks and scores beside the table's own columns."),
    "json": ("JSON", "The same, for programs."),
}

space = workspace()
result, focus, stem = space.whole, space.focus, PurePath(space.origin.name).stem
show.text(ranking_finding(result, focus), "finding")
controlled(
    st.text_input,
    "Title of the report",
    space.study.title,
    lambda title: space.change(title=title),
    "title",
    placeholder=f"Ranking of {space.origin.name}",
)


def content(kind: str) -> bytes:
    return for_a_file(comparison_bytes(result, kind, focus=focus), kind)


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
    show.download("Study", lambda: study_text(result.study).encode(), f"{stem}-study.toml", width=150)
    show.text("Every setting. Upload it here later, or keep it beside the table and run: workbench rank --study FILE")
show.blocks([criteria_grid(space.result)])
