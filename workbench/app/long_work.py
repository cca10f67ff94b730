"""Long work, whose result is shown only for the study that it was made from, and kept on disk."""

import json
from collections.abc import Callable, Hashable
from hashlib import sha256
from importlib.metadata import version
from typing import Any

import streamlit as st

from workbench.analyses.robustness import effort
from workbench.analyses.robustness.parts import ANALYSES
from workbench.analyses.robustness.reranking import robustness_settings
from workbench.app import address, show
from workbench.app.state import store
from workbench.app.state.packing import packed, unpacked
from workbench.app.widgets import controlled, workspace
from workbench.app.workspace import Workspace
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.long_work import duration
from workbench.study.robustness import Part, Robustness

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
        refusal = effort.refusal(space.result, seconds)
        pressed = st.button(label, key=f"start {slot}", type="primary", disabled=bool(refusal))
        show.text(refusal or f"It takes {duration(seconds)}.", "warning" if refusal else "aside")
    if not pressed:
        return None
    with place.container(), show.progress("Working", f"stop {slot}"):
        found = space.latest(slot, key, make)
        if finished:
            finished()
        _keep(slot, key, found)
    return found


def _keep(slot: str, key: Hashable, found: object) -> None:
    space = workspace()
    content = packed(found, _lasting(key), space.result)
    if content is not None and not address.keep(even_unchanged=True):
        store.save_result(space.id, slot, content)


def _lasting(key: Hashable) -> str:
    """The key as a later run of this version would write it."""
    return sha256(
        json.dumps([version("ranking-workbench"), key], default=repr).encode()
    ).hexdigest()


def settings() -> Robustness:
    return workspace().study.robustness or Robustness(parts=())


def change(**changes: Any) -> None:
    workspace().change(robustness=settings().changed(**changes))


def setting(widget: Callable[..., Any], label: str, name: str, **more: Any) -> Any:
    """A widget for one setting of the robustness section."""
    value = getattr(settings(), name)
    shown = list(value) if isinstance(value, tuple) else value
    return controlled(
        widget, label, shown, lambda new: change(**{name: new}), f"robustness {name}", **more
    )


def rankings_to_examine(result: Comparison) -> list[str]:
    return [CONSENSUS, *(key for key, each in result.rankings.items() if each.kind == "method")]


def part_key(part: Part) -> Hashable:
    return study_key(settings().model_dump_json(include=ANALYSES[part].settings))


def run_part(part: Part, label: str, invitation: str, headline: Any) -> Any:
    """One part's result, or None with `invitation` as the page's headline."""
    result, analysis = workspace().result, ANALYSES[part]

    def report(wanted: bool = True) -> None:
        change(
            parts=[
                each for each in ANALYSES if (wanted if each == part else each in settings().parts)
            ]
        )

    with headline:
        show.text(invitation, "finding")
    try:
        seconds = analysis.seconds(result, robustness_settings(result.study))
        found = on_button(
            part, part_key(part), label, seconds, lambda: analysis.run(result), finished=report
        )
    except WorkbenchError as error:
        found = None
        show.text(str(error), "error")
    if found is not None or part in settings().parts:
        controlled(
            st.checkbox, "Include in the report", part in settings().parts, report, f"report {part}"
        )
    return found
