"""Views on a page. Users' text goes through escaped HTML, never through Markdown."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from workbench.app import grids
from workbench.app.address import workspace
from workbench.app.navigation import link as link
from workbench.app.remedies import Place, places_of
from workbench.kernels.executor import running
from workbench.messages.errors import WorkbenchError
from workbench.messages.notes import as_note
from workbench.messages.wording import count
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.pictures import pdf_bytes, png_bytes, svg_bytes

FEW_STEPS = 8  # work in no more pieces is over before a bar could be read
FEW_NOTES = 3

# The page may draw the button a moment after it runs this.
_PRESS = """<script>{{
let tries = 200
const timer = setInterval(() => {{
  const button = document.querySelector(".st-key-{key} button")
  if (button || !tries--) clearInterval(timer)
  button?.click()
}}, 50)
}}</script>"""


def text(words: str, kind: str = "plain") -> None:
    """`kind` is a class of style.css: plain, finding, heading, aside, warning or error."""
    if words:
        st.html(f'<p class="wb wb-{kind}">{escape(words)}</p>')


def message(said: WorkbenchError | str, kind: str | None = None, opening: str = "") -> None:
    """An error or a note, with links to the controls that mend it."""
    if isinstance(said, WorkbenchError):
        words, settings, usual = said.text, said.settings, "error"
    else:
        note = as_note(said)
        words, settings = str(note), note.settings
        usual = "warning" if note.level == "warning" else "plain"
    with st.container(gap="xsmall"):
        text(opening + words, kind or usual)
        remedies(settings)


def remedies(settings: Iterable[str]) -> None:
    """Links to these settings' controls, unless they are on this very page."""
    screen, open_tabs = st.session_state.get("screen"), st.session_state.get("open tabs", [])
    here = [Place(screen, tab) for tab in (None, *open_tabs)] if screen else []
    if places := [each for each in places_of(settings) if each not in here]:
        with st.container(horizontal=True):
            for place in places:
                link(place.screen, place.label, place.tab, icon=":material/arrow_forward:")


def notes(said: Sequence[str]) -> None:
    """Folded away, unless they are few or one is a warning. Only warnings get links."""
    if not said:
        return
    found = [as_note(each) for each in said]
    is_open = len(found) <= FEW_NOTES or any(each.level == "warning" for each in found)
    title = f"{count(len(found), 'note')}: what was assumed, left out or repaired"
    with st.expander(title, expanded=is_open):
        for note in found:
            if note.level == "warning":
                message(note)
            else:
                text(note)


def view(shown: View) -> None:
    text(shown.finding, "finding")
    blocks(shown.blocks, shown.title)


def blocks(shown: Iterable[Block], scope: str = "") -> None:
    """A table that repeats the chart of the same title is folded away under it."""
    charted = set()
    for place, block in enumerate(shown):
        if isinstance(block, Text) and block.kind == "formula":
            st.code(block.text, language=None)
        elif isinstance(block, Text):
            text(block.text, block.kind)
        elif isinstance(block, Chart):
            charted.add(block.title)
            text(block.title, "heading")
            chart(block, f"{scope} {place}")
        elif block.title in charted:
            with st.expander("The numbers"):
                grid(block)
        else:
            text(block.title, "heading")
            grid(block)


def grid(shown: Grid, **more: Any) -> None:
    grids.draw(shown, workspace().focus, **more)
    caption = shown.caption
    if len(shown.frame) > grids.MOST_ROWS:
        caption = f"The first {grids.MOST_ROWS:,} of {len(shown.frame):,} rows. {caption}"
    text(caption, "aside")


def chart(shown: Chart, key: str = "") -> None:
    spec = shown.spec()
    spec |= {
        "autosize": {"type": "fit-x", "contains": "padding"},
        "padding": {"top": 12, "bottom": 8, "left": 6, "right": 14},
    }
    st.vega_lite_chart(spec=spec, width="stretch")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<p class="wb wb-aside">{escape(shown.caption)}</p>')
        with st.container(horizontal=True, width="content"):  # the buttons wrap as one
            for kind, draw in (("png", png_bytes), ("svg", svg_bytes), ("pdf", pdf_bytes)):
                name = f"{key} {shown.title} {kind}"
                download(kind.upper(), partial(draw, shown), f"chart.{kind}", name, type="tertiary")


def download(
    label: str, make: Callable[[], bytes], file_name: str, key: str | None = None, **more: Any
) -> None:
    """A button that makes a file, and hands it to the browser.

    The file is made in the page's own run. So it has what was typed just before the click, shows
    its progress, can be stopped, and fails in our words.
    """
    key = key or f"download {label} {file_name}"
    if not st.button(label, key=key, icon=":material/download:", **more):
        return
    try:
        with progress(f"Making {file_name}", f"stop {key}"):
            content = make()
    except WorkbenchError as error:
        message(error, opening="The file was not made. ")
        return
    ready = f"ready-{secrets.token_hex(4)}"
    with st.container(key=ready, width="content"):
        st.download_button("Save again", content, file_name, on_click="ignore", type="tertiary")
        st.html(_PRESS.format(key=ready), unsafe_allow_javascript=True)


@contextmanager
def progress(label: str = "", stop_key: str | None = None) -> Iterator[None]:
    """Show here how the work inside the block goes. A `label` is shown from the start."""
    place = st.empty()
    bar = place
    if stop_key:
        row = place.container(horizontal=True, vertical_alignment="center")
        row.button("Stop", key=stop_key)  # any click makes Streamlit abandon this run
        bar = row.empty()
    if label:
        bar.text(f"{label}…")

    def report(step: str, done: int, total: int) -> None:
        """Drawing also lets Streamlit stop the work when the user changes something."""
        if done >= total > FEW_STEPS:
            bar.empty()
        elif total > FEW_STEPS and done % max(1, total // 100) == 0:
            bar.progress(done / total, step)

    try:
        with running(progress=report):
            yield
    finally:
        place.empty()
