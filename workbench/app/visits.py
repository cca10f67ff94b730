"""A visitor's work outlives a reload of the page: it stays in the server's memory, under a cookie."""

import secrets
from threading import Lock

import streamlit as st
from cachetools import LRUCache

from workbench.app.workspace import Origin, Workspace
from workbench.core.study import Study

_work: LRUCache[str, tuple[Origin, Study]] = LRUCache(8)
_lock = Lock()


def _cookie() -> str:
    return f"workbench-{st.get_option('server.port')}"


def resumed() -> Workspace | None:
    """This browser's latest table and study, if they are still held."""
    token = st.context.cookies.get(_cookie(), "")
    with _lock:
        held = _work.get(token)
    if held:
        st.session_state.visit = token
    return held and Workspace(*held)


def remember(space: Workspace) -> None:
    token = st.session_state.setdefault("visit", secrets.token_hex(16))
    if space.history:
        with _lock:
            _work[token] = space.origin, space.study
    setting = f"{_cookie()}={token}; path=/; SameSite=Strict"
    st.html(f"<script>document.cookie = '{setting}'</script>", unsafe_allow_javascript=True)
