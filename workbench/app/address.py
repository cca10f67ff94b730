"""Each tab has its own work, which its address names. So a reload or a restart finds it again."""

import secrets
from threading import Lock
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from workbench.app import launch
from workbench.app.state import store
from workbench.app.workspace import Workspace
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.sources import OPENING_EXAMPLE, example_names

# Setting st.query_params would add a step to the browser's history, which Back could not pass.
_REWRITE = """<script>/* {turn} */
history.replaceState(history.state, "", location.pathname + "?work={name}")
</script>"""

_sessions: WeakKeyDictionary[Workspace, str] = WeakKeyDictionary()
_lock = Lock()


def workspace() -> Workspace:
    """This tab's work."""
    if "workspace" not in st.session_state:
        st.session_state.workspace = space = _named_in_address()
        if context := get_script_run_ctx():
            with _lock:
                _sessions[space] = context.session_id
    return st.session_state.workspace  # type: ignore[no-any-return]


def _named_in_address() -> Workspace:
    name = st.query_params.get("work", "")
    if name in example_names():
        return Workspace.of_example(name)
    first = launch.start.work
    space = Workspace(first) if first else Workspace.of_example(OPENING_EXAMPLE)
    if store.is_id(name):
        try:
            space.resume(name)
        except WorkbenchError as error:
            space.tell(error.text)
    return space


def name() -> str:
    """What the address calls this tab's work: its id, or the example that it still is."""
    space = workspace()
    if space.stamp is not None:
        return space.id
    is_as_started = space.work is launch.start.work
    return "" if is_as_started else space.origin.example or ""


def keep(even_unchanged: bool = False) -> str:
    """Save this tab's work if it has changed. Returns a warning if it cannot be saved."""
    space = workspace()
    if not space.is_unsaved and not (even_unchanged and space.stamp is None):
        return ""
    if _is_open_elsewhere(space):
        space.fork()
    try:
        space.save()
    except WorkbenchError as error:
        return f"This work will not survive a reload. {error.text} Save its study, under Report."
    return ""


def write() -> None:
    if st.query_params.to_dict() != ({"work": name()} if name() else {}):
        script = _REWRITE.format(turn=secrets.token_hex(4), name=name())
        st.html(script, unsafe_allow_javascript=True)


def _is_open_elsewhere(space: Workspace) -> bool:
    """As it is after duplicating a tab. The first of the two to change goes its own way."""
    with _lock:
        others = [
            session
            for each, session in _sessions.items()
            if each.id == space.id and each is not space
        ]
    return runtime.exists() and any(map(runtime.get_instance().is_active_session, others))
