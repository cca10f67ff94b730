"""Controls whose value lives in the study. A change is used, or refused beside its control."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import pandas as pd
import streamlit as st

from workbench.app import echoes, show
from workbench.app.address import workspace as workspace
from workbench.messages.errors import NoCriteria, StudyError, WorkbenchError
from workbench.study.study import Study
from workbench.tables.table import Table

REFUSED = "Not changed. "
CellEdits = dict[tuple[int, str], Any]


def attempt(action: Callable[..., object], *arguments: Any, control: str | None = None) -> None:
    """Run a control's callback. If it is refused, all that it did is taken back."""
    space = workspace()
    before = space.mark()
    try:
        action(*arguments)
    except WorkbenchError as error:
        space.back_to(before)
        _refusals()[control] = error
    if space.work is not before.work:
        # Several changes can come before one run has ended.
        earlier = st.session_state.get("untried", [])
        st.session_state.untried = [*earlier, (control, before)] if space.is_untried else []


def try_changes() -> None:
    """Refuse a change after all, if it is what stops the ranking."""
    space, untried = workspace(), st.session_state.get("untried", [])
    error = space.failure() if untried else None
    for control, before in reversed(untried):
        if error is None or isinstance(error, NoCriteria):
            break
        earlier_error = space.failure(before)
        if earlier_error is None:
            space.back_to(before)
            _refusals()[control] = error
        error = earlier_error
    st.session_state.untried = []


def show_refusal(control: str | None) -> None:
    if error := _refusals().pop(control, None):
        show.message(error, opening=REFUSED)


def show_other_refusals() -> None:
    """Those whose control is not on the page."""
    for control in list(_refusals()):
        show_refusal(control)


def _refusals() -> dict[str | None, WorkbenchError]:
    """By the key of the control, until they are shown."""
    return st.session_state.setdefault("refusals", {})  # type: ignore[no-any-return]


def literal(text: object) -> str:
    """Users' text made safe for a label, a tab or a radio option, which are read as Markdown."""
    text = " ".join(str(text).split())
    if re.fullmatch(r"[^\W_]+(?:[ _][^\W_]+)*", text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def typed_number(text: object) -> float:
    """A number with a decimal point or comma. One that could be read in two ways is refused."""
    typed = "".join(str(text).split()).replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", typed):
        whole, fraction = typed.replace(",", ""), typed.replace(",", ".")
        raise StudyError(f"'{text}' can be read in two ways. Write {whole} or {fraction}.")
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?", typed):
        raise StudyError(f"'{text}' is no number. Write one such as 8.5 or 12000.")
    return float(typed.replace(",", "."))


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
        chosen = [] if value is None else value if isinstance(value, list) else [value]
        more["options"] = list(dict.fromkeys([*more["options"], *chosen]))
    is_to_be_mended = widget is st.text_input and key in _refusals()
    if key not in st.session_state or not is_to_be_mended:
        echoes.set_value(key, value)

    def changed() -> None:
        if not echoes.is_echo(key):
            attempt(apply, st.session_state[key], control=key)

    shown = widget(label, key=key, on_change=changed, **more)
    show_refusal(key)
    return shown


def bound(widget: Callable[..., Any], label: str, path: str, **more: Any) -> Any:
    """A widget for one setting of the study, such as "objects.by". An emptied text unsets it."""
    section, _, name = path.rpartition(".")
    study = workspace().study
    kind = _section_class(section) if section else Study
    owner = getattr(study, section) if section else study
    default = kind.model_fields[name].get_default(call_default_factory=True)
    value = default if owner is None else getattr(owner, name)
    if widget is st.text_input:
        value = value or ""

    def apply(new: Any) -> None:
        if widget is st.text_input:
            new = new.strip() or default
        workspace().change(**({section: {name: new}} if section else {name: new}))

    shown = list(value) if isinstance(value, tuple) else value
    return controlled(widget, label, shown, apply, path, **more)


def _section_class(section: str) -> Any:
    hint = Study.model_fields[section].annotation
    return next(iter(get_args(hint)), hint)


def button(label: str, action: Callable[[], object], key: str | None = None, **more: Any) -> bool:
    """A button whose `action` changes the study."""
    key = key or f"button {label}"
    pressed = st.button(label, key=key, on_click=partial(attempt, action, control=key), **more)
    show_refusal(key)
    return pressed


def choice(label: str, options: list[Any], key: str, default: Any = None, **more: Any) -> Any:
    """A selectbox for what a page shows, not for the study. It is remembered while on offer."""
    remembered = st.session_state.setdefault("choices", {})
    liked = (remembered.get(key), default, *options)
    value = next((each for each in liked if each in options), None)
    remember = partial(remembered.__setitem__, key)
    return controlled(st.selectbox, label, value, remember, key, options=options, **more)


def _fresh_key(key: str) -> tuple[str, Callable[[], None]]:
    """A key for a widget that cannot be set, and a call that replaces the widget by a new one."""
    turn = st.session_state.setdefault(f"{key} turn", 0)
    return f"{key} {turn}", partial(st.session_state.__setitem__, f"{key} turn", turn + 1)


def upload(label: str, key: str, receive: Callable[[str, bytes], object], **more: Any) -> None:
    """A file uploader that hands over `(name, bytes)` once, and then empties itself."""
    fresh, renew = _fresh_key(key)

    def arrived() -> None:
        if (file := st.session_state[fresh]) is not None:
            renew()
            attempt(receive, file.name, file.getvalue(), control=key)

    st.file_uploader(label, key=fresh, on_change=arrived, **more)
    show_refusal(key)


def later_table(label: str) -> Table | None:
    """The controls that hold a table to score, and that table."""
    space = workspace()
    upload(label, "later table", partial(space.hold, "later"))
    origin = space.held("later")
    if origin is None:
        return None
    button("Close that table", partial(space.release, "later"))
    table = space.later
    if table is not None and len(table.layout.sheets) > 1:
        read_sheet = partial(space.hold, "later", origin.name, origin.content)
        sheets = table.layout.sheets
        controlled(
            st.selectbox, "Sheet", table.layout.sheet, read_sheet, "later sheet", options=sheets
        )
    return table


def edited_table(
    frame: pd.DataFrame, apply: Callable[[CellEdits], object], key: str, **more: Any
) -> None:
    """An editor that calls `apply({(row's position, column): value})` at each edit."""

    def apply_cells(edits: dict[str, Any]) -> None:
        apply(_cell_edits(edits))

    _editor(frame, apply_cells, key, **more)


def edited_frame(
    frame: pd.DataFrame, apply: Callable[[pd.DataFrame], object], key: str, **more: Any
) -> None:
    """An editor that calls `apply(the whole frame)` at each edit. Rows may come and go."""

    def apply_all(edits: dict[str, Any]) -> None:
        rows = frame.to_dict("records")
        for (row, column), value in _cell_edits(edits).items():
            rows[row][column] = value
        kept = [row for place, row in enumerate(rows) if place not in edits["deleted_rows"]]
        apply(pd.DataFrame([*kept, *edits["added_rows"]], columns=frame.columns))

    _editor(frame, apply_all, key, **more)


def _cell_edits(edits: dict[str, Any]) -> CellEdits:
    rows = edits["edited_rows"].items()
    return {(int(row), name): value for row, cells in rows for name, value in cells.items()}


def _editor(
    frame: pd.DataFrame, apply: Callable[[dict[str, Any]], None], key: str, **more: Any
) -> None:
    """The editor is renewed once its edits are used or refused, so that it shows the study."""
    fresh, renew = _fresh_key(key)

    def changed() -> None:
        edits, before = st.session_state[fresh], workspace().work
        attempt(apply, edits, control=key)
        is_row_unfinished = edits["added_rows"] and workspace().work is before
        if not is_row_unfinished:
            renew()

    st.data_editor(frame, key=fresh, on_change=changed, **more)
    show_refusal(key)


def tabs(labels: list[str], key: str) -> tuple[str, Any]:
    """Tabs of which only the open one is computed: its label and its container."""
    key = f"{key} {len(labels)}"
    if st.session_state.get("linked tab") in labels:
        st.session_state[key] = st.session_state.pop("linked tab")
    drawn = st.tabs(labels, key=key, on_change="rerun")
    for label, tab in zip(labels, drawn, strict=True):
        if tab.open:
            st.session_state.setdefault("open tabs", []).append(label)
            return label, tab
    return labels[0], drawn[0]
