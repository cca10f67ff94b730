"""Telling a user's change from an old value that the browser sends back.

With each change the browser sends every widget's value. If a run has just given a widget a new
value that has not arrived yet, the old one comes along, and Streamlit takes it for a change too.
So each run ends by setting a hidden counter, which says how much the browser had seen.
"""

from typing import Any

import streamlit as st

COUNTER = "turn seen"


def set_value(key: str, value: Any) -> None:
    """Have the widget that is about to be drawn show `value`."""
    state = st.session_state
    shown = state.setdefault("values shown", {})
    # On another page the same key is a new widget, which has to be sent its value too.
    pages = state.setdefault("drawn on", {})
    is_new = pages.get(key) != state.get("screen")
    pages[key] = state.get("screen")
    if key not in state or (is_new and state[key] == value):
        state[key] = value
    elif state[key] != value:
        turn = state.get("turn", 0) + 1
        replaced = [each for each in _replaced().get(key, []) if each[0] > _seen()]
        _replaced()[key] = [*replaced, (turn, state[key]), (turn, shown.get(key, state[key]))]
        state["turn"], state[key] = turn, value
    shown[key] = value


def is_echo(key: str) -> bool:
    """Whether the value that came for this widget is one that the browser had yet to replace."""
    came = st.session_state[key]
    return any(turn > _seen() and old == came for turn, old in _replaced().get(key, []))


def end_turn() -> None:
    turn = str(st.session_state.get("turn", 0))
    if st.session_state.get(COUNTER) != turn:
        st.session_state[COUNTER] = turn
    st.text_input("Turn", key=COUNTER)


def _seen() -> int:
    return int(st.session_state.get(COUNTER) or st.session_state.get("turn", 0))


def _replaced() -> dict[str, list[tuple[int, Any]]]:
    """By widget: values that the browser may still hold, each with the turn that replaces it."""
    return st.session_state.setdefault("values replaced", {})  # type: ignore[no-any-return]
