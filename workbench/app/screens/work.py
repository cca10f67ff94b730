"""The work that is kept on this computer: opening it again, and forgetting it."""

from functools import partial

import streamlit as st

from workbench.app import show
from workbench.app.state import store
from workbench.app.widgets import button, workspace
from workbench.messages.wording import count
from workbench.pipeline.sources import OPENING_EXAMPLE

space = workspace()


def forget(work_id: str) -> None:
    store.forget(work_id)
    if work_id == space.id:
        space.open_example(OPENING_EXAMPLE)


def forget_all() -> None:
    store.forget_all()
    space.open_example(OPENING_EXAMPLE)


def confirmed(label: str, question: str, action: partial[None], key: str) -> None:
    with st.popover(label, type="tertiary", key=f"ask {key}"):
        show.text(question)
        button("Yes, forget", action, key, type="primary")


entries = store.recent()
show.text(f"This computer keeps {count(len(entries), 'piece')} of your work.", "finding")
show.text(
    f"Each has its tables, settings and undo history, in {store.folder()}, which only you can read."
    f" Past {store.MOST_KEPT} pieces or {store.MOST_BYTES // 10**6} MB the oldest are forgotten, so"
    " save the study of anything that must last, from the Report page.",
    "aside",
)
for each in entries:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        show.text(" · ".join(filter(None, [each.title, each.table])))
        st.text(f"{each.changed:%d %b %Y, %H:%M}")
        is_open = each.id == space.id
        label = "Open now" if is_open else "Open"
        button(
            label, partial(space.resume, each.id), f"open {each.id}", disabled=is_open, width=110
        )
        question = "Forget this work? Your own files stay as they are."
        confirmed("Forget", question, partial(forget, each.id), f"forget {each.id}")
if entries:
    question = "Forget all this work? Your own files stay as they are."
    confirmed("Forget all", question, partial(forget_all), "forget all")
