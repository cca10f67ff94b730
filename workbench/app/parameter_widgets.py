"""Widgets for a method's parameters, made from their declarations."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from workbench.app import show
from workbench.app.widgets import controlled, literal, workspace
from workbench.core.method import Method
from workbench.core.parameters import Parameter


def draw(method: Method) -> None:
    for parameter in method.parameters:
        value = (
            workspace()
            .study.methods.params.get(method.key, {})
            .get(parameter.name, parameter.default)
        )
        key, store = f"{method.key}.{parameter.name}", partial(_store, method, parameter.name)
        for_each = isinstance(value, Mapping)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if for_each:
                for name in (each.name for each in workspace().study.criteria):
                    label = f"{parameter.name} of {literal(name)}"
                    _widget(
                        parameter,
                        label,
                        value.get(name),
                        partial(_store_one, store, value, name),
                        f"{key}.{name}",
                    )
            else:
                _widget(parameter, literal(parameter.name), value, store, key)
            if parameter.per_criterion:
                controlled(
                    st.toggle,
                    "For each criterion",
                    for_each,
                    partial(_spread, store, value),
                    f"{key} for each",
                )
        show.text(f"{parameter.description} Allowed: {parameter.allowed}.", "aside")


def _widget(
    parameter: Parameter, label: str, value: Any, store: Callable[[Any], None], key: str
) -> None:
    look: dict[str, Any] = {"placeholder": "Default", "width": 240}
    if parameter.kind == "choice":
        controlled(
            st.selectbox, label, value, store, key, options=parameter.choices, index=None, **look
        )
    elif parameter.kind == "boolean":
        controlled(st.checkbox, label, bool(value), store, key)
    else:
        listed = parameter.kind == "array"
        text = "" if value is None else ", ".join(map(str, value)) if listed else str(value)
        controlled(st.text_input, label, text, lambda new: store(new.strip() or None), key, **look)


def _store(method: Method, name: str, value: Any) -> None:
    """None goes back to the default."""
    space = workspace()
    given = {**space.study.methods.params.get(method.key, {}), name: value}
    settled = method.settle({name: value for name, value in given.items() if value is not None})
    space.change(methods={"params": {**space.study.methods.params, method.key: settled}})


def _store_one(
    store: Callable[[Any], None], values: Mapping[str, Any], name: str, value: Any
) -> None:
    store(
        {criterion: each for criterion, each in {**values, name: value}.items() if each is not None}
    )


def _spread(store: Callable[[Any], None], value: Any, for_each: bool) -> None:
    names = [] if value is None else [each.name for each in workspace().study.criteria]
    store(dict.fromkeys(names, value) if for_each else None)
