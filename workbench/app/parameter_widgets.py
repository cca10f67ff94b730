"""Controls for a method's parameters, made from their declarations."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from workbench.app import show
from workbench.app.widgets import controlled, literal, typed_number, workspace
from workbench.core.method import Method
from workbench.core.parameters import Parameter

Store = Callable[[Any], None]


def draw(method: Method) -> None:
    given = workspace().study.methods.params.get(method.key, {})
    for parameter in method.parameters:
        value = given.get(parameter.name, parameter.default)
        key, keep = f"{method.key}.{parameter.name}", partial(store, method, parameter.name)
        is_for_each = isinstance(value, Mapping)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if is_for_each:
                for each in workspace().study.criteria:
                    label = literal(f"{parameter.name} of {each.called}")
                    keep_one = partial(_store_one, keep, value, each.name)
                    _widget(parameter, label, value.get(each.name), keep_one, f"{key}.{each.name}")
            else:
                _widget(parameter, literal(parameter.name), value, keep, key)
            if parameter.per_criterion:
                spread = partial(_spread, keep, value)
                controlled(st.toggle, "For each criterion", is_for_each, spread, f"{key} for each")
        show.text(f"{parameter.description.rstrip('.')}. Allowed: {parameter.allowed}.", "aside")


def _widget(parameter: Parameter, label: str, value: Any, keep: Store, key: str) -> None:
    look: dict[str, Any] = {"placeholder": "Default", "width": 240}
    if parameter.kind == "choice":
        options = parameter.choices
        controlled(st.selectbox, label, value, keep, key, options=options, index=None, **look)
    elif parameter.kind == "boolean":
        controlled(st.checkbox, label, bool(value), keep, key)
    else:
        keep_typed = partial(_store_typed, parameter, keep)
        controlled(st.text_input, label, _as_text(value), keep_typed, key, **look)


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_text, value))
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def _store_typed(parameter: Parameter, keep: Store, typed: str) -> None:
    if not typed.strip():
        keep(None)
    elif parameter.kind == "number":
        keep(typed_number(typed))
    else:
        keep(typed.strip())


def store(method: Method, name: str, value: Any) -> None:
    """None goes back to the default."""
    space = workspace()
    params = space.study.methods.params
    given = {**params.get(method.key, {}), name: value}
    settled = method.settle({name: value for name, value in given.items() if value is not None})
    space.change(methods={"params": {**params, method.key: settled}})


def _store_one(keep: Store, values: Mapping[str, Any], name: str, value: Any) -> None:
    changed = {**values, name: value}
    keep({criterion: each for criterion, each in changed.items() if each is not None})


def _spread(keep: Store, value: Any, is_for_each: bool) -> None:
    names = [] if value is None else [each.name for each in workspace().study.criteria]
    keep(dict.fromkeys(names, value) if is_for_each else None)
