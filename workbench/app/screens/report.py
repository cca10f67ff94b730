from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from workbench.analyses.report.contents import Contents
from workbench.analyses.report.sections import SECTIONS, offered_sections
from workbench.app import show
from workbench.app.robustness_form import finished_parts
from workbench.app.state.work import PASTED
from workbench.app.widgets import bound, button, controlled, workspace
from workbench.export.figures import Figures
from workbench.export.files import comparison_bytes
from workbench.export.formats import for_a_file
from workbench.export.sheets import MOST_SHEETS, sheets_zip
from workbench.study.file import study_text
from workbench.study.report import Report

MOST_OFFERED = 2_000  # objects in the list of whom to profile
PAPERS = {
    "docx": ("Word", "The report, to edit and hand on."),
    "html": ("Web page", "The report as one file that opens offline and prints well."),
    "xlsx": ("Workbook", "Every rank and score, and each section's tables in full."),
}
OTHERS = {
    "csv": ("CSV", "Ranks and scores beside the table's own columns."),
    "json": ("JSON", "The same, for programs."),
    "bib": ("BibTeX", "The references of the methods."),
}

space = workspace()
result, focus, stem = space.whole, space.focus, PurePath(space.origin.name).stem
settings, done = space.study.report or Report(), finished_parts()


def content(kind: str) -> bytes:
    return for_a_file(comparison_bytes(result, kind, focus=focus, done=done), kind)


def latex_with_figures() -> bytes:
    figures = Figures("report.tex")
    latex = comparison_bytes(result, "tex", focus=focus, done=done, figures=figures)
    return figures.zipped_with(latex)


def offer(label: str, meaning: str, make: Any, file_name: str, **more: Any) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download(label, make, file_name, width=170, **more)
        show.text(meaning)


def choose_sections(topics: list[str]) -> None:
    profiles = settings.profiles if "profiles" in topics else ()
    space.change(report={"sections": topics, "profiles": profiles})


show.text("The report has one page for the reader who decides, and then an annex.", "finding")
bound(st.text_input, "Title of the report", "title", placeholder=f"Ranking of {space.origin.name}")
leaders = result.consensus["rank"].sort_values(kind="stable").index[:MOST_OFFERED]
bound(
    st.multiselect,
    "Whom to profile",
    "report.profiles",
    options=list(leaders.astype("str")),
    placeholder="The winner" if focus is None else "The highlighted object",
)
contents = Contents(result, focus, done)
controlled(
    st.multiselect,
    "Sections of the annex",
    contents.topics,
    choose_sections,
    "report.sections",
    options=offered_sections(result),
    format_func=lambda topic: SECTIONS[topic].title,
    placeholder="None: only the first page",
)
if settings.sections != Report().sections:
    usual = partial(space.change, report={"sections": Report().sections})
    button("Back to the usual sections", usual, "usual sections", type="tertiary")

for kind, (label, meaning) in PAPERS.items():
    look = "primary" if kind == "docx" else "secondary"
    offer(label, meaning, partial(content, kind), f"{stem}-ranking.{kind}", type=look)
if len(result.objects) <= MOST_SHEETS:
    offer(
        "A sheet for each",
        "A Word file for each object. It names no rival but the winner, and no evaluator.",
        partial(sheets_zip, result),
        f"{stem}-sheets.zip",
    )
offer(
    "Study",
    "Every setting. Upload it here later, or keep it beside the table to repeat the result.",
    lambda: study_text(result.study).encode(),
    f"{stem}-study.toml",
)
if space.origin.name == PASTED and isinstance(pasted := space.origin.content, bytes):
    offer("Pasted table", "The study needs this file beside it.", partial(bytes, pasted), PASTED)
offer("LaTeX", "The report, with each chart as a PDF.", latex_with_figures, f"{stem}-latex.zip")
for kind, (label, meaning) in OTHERS.items():
    offer(label, meaning, partial(content, kind), f"{stem}-ranking.{kind}")

if st.toggle("Show the first page"):
    with st.container(border=True):
        for view in space.latest("first page", (space.key, focus), contents.front):
            show.text(view.title, "heading")
            show.text(view.finding)
            show.blocks(view.blocks, view.title)
