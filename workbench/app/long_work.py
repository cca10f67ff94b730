"""Long work, whose result is shown only for the study that it was made from, and kept on disk."""

import json
from collections.abc import Callable, Hashable
from hashlib import sha256
from typing import Any

import streamlit as st

import workbench
from workbench.analyses.robustness.run_time import refusal
from workbench.app import address, show
from workbench.app.state import store
from workbench.app.state.packing import packed, unpacked
from workbench.app.widgets import workspace
from workbench.app.workspace import Workspace
from workbench.messages.notes import Note
from workbench.pipeline.long_work import duration

AT_ONCE_SECONDS = 1.5
_NO_PART_IN_RESULTS = {"title", "description", "report", "provenance"}


def study_key(*more: Hashable, without: str = "robustness") -> Hashable:
    """Changes with the tables, the group, `more`, and every setting outside one section."""
    space = workspace()
    settings = space.study.model_dump_json(exclude={without, *_NO_PART_IN_RESULTS})
    return space.table_keys, space.group, settings, *more


def finished(slot: str, key: Hashable) -> Any:
    """The result that was made for this key, or None. It starts no work."""
    return _found(workspace(), slot, key)


def _found(space: Workspace, slot: str, key: Hashable) -> Any:
    found = space.kept(slot, key)
    if found is None and (content := store.load_result(space.id, slot)):
        stored = unpacked(content, _lasting(key), space.result)
        if stored is not None:
            found = space.latest(slot, key, lambda: stored)
    return found


def on_button(
    slot: str,
    key: Hashable,
    label: str,
    seconds: float,
    make: Callable[[], Any],
    finished: Callable[[], object] | None = None,
) -> Any:
    """The result for `key`. Short work runs at once; for longer work it is None until a button
    is pressed. `finished` is called when work that the button started has ended.
    """
    space = workspace()
    if (found := _found(space, slot, key)) is not None:
        return found
    if seconds <= AT_ONCE_SECONDS:
        return space.latest(slot, key, make)
    place = st.empty()
    with place.container(horizontal=True, vertical_alignment="center"):
        reason = refusal(space.result, seconds)
        pressed = st.button(label, key=f"start {slot}", type="primary", disabled=bool(reason))
        if reason:
            show.message(Note(reason, "size", "warning", ["methods.allow_large"]))
        else:
            show.text(f"It takes {duration(seconds)}.", "aside")
    if not pressed:
        return None
    with place.container(), show.progress("Working", f"stop {slot}"):
        found = space.latest(slot, key, make)
        content = packed(found, _lasting(key), space.result)
        if finished:
            finished()
        trouble = address.keep(even_unchanged=True)
        if content is not None and not trouble:
            store.save_result(space.id, slot, content)
    return found


def _lasting(key: Hashable) -> str:
    """The key as a later run of this version would write it."""
    return sha256(json.dumps([workbench.__version__, key], default=repr).encode()).hexdigest()
