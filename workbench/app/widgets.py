"""Widgets whose value lives in the visitor's Study, so that it survives any change of page or
table.
"""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from workbench.app import launch, visits
from workbench.app.workspace import Workspace
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.sources import OPENING_EXAMPLE


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        given = launch.start.table
        first = visits.resumed() or (given and Workspace(*given))
        st.session_state.workspace = first or Workspace.of_example(OPENING_EXAMPLE)
    return st.session_state.workspace  # type: ignore[no-any-return]


def literal(text: object) -> str:
    """Users' text made safe for a label, a tab or a radio option, all of which are read as
    Markdown.
    """
    text = " ".join(str(text).split())
    if re.fullmatch(r"[^\W_]+(?:[ _][^\W_]+)*", text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def attempt(action: Callable[..., object], *arguments: Any) -> None:
    """Run a widget's callback.

    If the change is refused, the page says why and the widget goes back.
    """
    try:
        action(*arguments)
    except WorkbenchError as error:
        workspace().message = f"Not changed. {error}"


def controlled(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    apply: Callable[[Any], object],
    key: str,
    **more: Any,
) -> Any:
    """Show `value` in a widget, and call `apply(new value)` when the user changes it."""
    if "options" in more:
        chosen = value if isinstance(value, list) else [] if value is None else [value]
        more["options"] = list(dict.fromkeys([*more["options"], *chosen]))
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return widget(label, key=key, on_change=lambda: attempt(apply, st.session_state[key]), **more)


def bound(widget: Callable[..., Any], label: str, path: str, **more: Any) -> Any:
    """A widget for one setting of the study, such as "objects.by".

    An emptied text sets it to None.
    """
    section, name = path.split(".")
    value = getattr(getattr(workspace().study, section), name)
    if widget is st.text_input:
        value = value or ""

    def apply(new: Any) -> None:
        workspace().change(
            **{section: {name: (new.strip() or None) if widget is st.text_input else new}}
        )

    return controlled(
        widget, label, list(value) if isinstance(value, tuple) else value, apply, path, **more
    )


def choice(label: str, options: list[Any], key: str, default: Any = None, **more: Any) -> Any:
    """A selectbox for what a page shows, not for the study.

    It is remembered for as long as it is on offer.
    """
    remembered = st.session_state.setdefault("choices", {})
    value = next(
        (each for each in (remembered.get(key), default, *options) if each in options), None
    )
    return controlled(
        st.selectbox,
        label,
        value,
        lambda new: remembered.update({key: new}),
        key,
        options=options,
        **more,
    )


def upload(label: str, key: str, receive: Callable[[str, bytes], object], **more: Any) -> None:
    """A file uploader that hands over `(name, bytes)` once, and then empties itself."""
    turn = st.session_state.setdefault(f"{key} turn", 0)

    def arrived() -> None:
        if (file := st.session_state[f"{key} {turn}"]) is not None:
            st.session_state[f"{key} turn"] += 1
            attempt(receive, file.name, file.getvalue())

    st.file_uploader(label, key=f"{key} {turn}", on_change=arrived, **more)


def tabs(labels: list[str], key: str) -> tuple[str, Any]:
    """Tabs of which only the open one is computed: its label and its container."""
    drawn = st.tabs(labels, key=f"{key} {len(labels)}", on_change="rerun")
    return next(
        ((label, tab) for label, tab in zip(labels, drawn, strict=True) if tab.open),
        (labels[0], drawn[0]),
    )
