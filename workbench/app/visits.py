"""A visitor's work outlives a reload of the page: it stays in the server's memory, under a
cookie.
"""

import secrets
from threading import Lock
from typing import Any

import streamlit as st
from cachetools import LRUCache

from workbench.app.workspace import Workspace

_work: LRUCache[str, dict[str, Any]] = LRUCache(8)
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
    return Workspace(**held) if held else None


def remember(space: Workspace) -> None:
    token = st.session_state.setdefault("visit", secrets.token_hex(16))
    with _lock:
        if space.history or token in _work:
            _work[token] = {
                "origin": space.origin,
                "study": space.study,
                "own": space.own,
                "focus": space.focus,
            }
    setting = f"{_cookie()}={token}; path=/; SameSite=Strict"
    st.html(f"<script>document.cookie = '{setting}'</script>", unsafe_allow_javascript=True)
