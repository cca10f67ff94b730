from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from workbench.analyses.robustness.parts import ANALYSES
from workbench.analyses.robustness.tipping_view import nearest_first, path_chart, tipping_view
from workbench.app import long_work, show
from workbench.app.long_work import change, setting, settings
from workbench.app.widgets import choice, controlled, literal, tabs, workspace
from workbench.study.robustness import SOURCES, Part

QUESTIONS: dict[Part, tuple[str, str]] = {
    "weights": (
        "Draw weights",
        "Would the ranks hold under other weights? Press the button to try many.",
    ),
    "choices": (
        "Vary all choices",
        (
            "Would the ranks hold with another method, scaling, weights and data? Press the button"
            " to see."
        ),
    ),
    "tipping": (
        "Find tipping points",
        "How far can each weight move before the winner changes? Press the button.",
    ),
}
WAYS = {"around": "Around my weights", "any": "Any weights, or within limits"}


def percentage(
    label: str, share: float, name: str, store: Callable[[float], object], **more: Any
) -> None:
    def apply(new: float) -> None:
        change(**{name: store(new / 100)})

    controlled(
        st.number_input,
        label,
        round(100 * share, 6),
        apply,
        name,
        max_value=100.0,
        format="%g",
        width=200,
        **more,
    )


def weight_controls() -> str:
    present = settings()
    way = "any" if present.importance or present.bounds else present.weights

    def apply(new: str) -> None:
        change(weights=new, importance=(), bounds={})

    controlled(
        st.selectbox,
        "Weights to try",
        way,
        apply,
        "way",
        options=list(WAYS),
        format_func=WAYS.get,
        width=250,
    )
    if way == "around":
        percentage(
            "Up or down by at most (%)", present.spread, "spread", float, min_value=0.0, step=5.0
        )
    return way


def limit_controls(criteria: list[str]) -> None:
    bounds = settings().bounds

    def choose(names: list[str]) -> None:
        change(bounds={name: bounds.get(name, (0, 1)) for name in names}, weights="any")

    def move(name: str, ends: tuple[float, float]) -> None:
        change(bounds={**bounds, name: [end / 100 for end in ends]})

    with st.container(horizontal=True):
        setting(
            st.multiselect, "Order of importance, heaviest first", "importance", options=criteria
        )
        controlled(
            st.multiselect,
            "Criteria whose share has bounds",
            list(bounds),
            choose,
            "bounds",
            options=criteria,
        )
    for name, (low, high) in bounds.items():
        controlled(
            partial(st.slider, value=(0.0, 100.0)),
            f"Share of {literal(name)} (%)",
            (round(100 * low, 6), round(100 * high, 6)),
            partial(move, name),
            f"bounds {name}",
            min_value=0.0,
            max_value=100.0,
            step=1.0,
            format="%g",
        )


def advanced_controls(part: Part) -> None:
    with st.expander("Advanced"):
        with st.container(horizontal=True):
            setting(st.number_input, "Draws", "draws", min_value=10, step=500, width=160)
            setting(st.number_input, "Chance of the top", "top", min_value=1, width=160)
            setting(
                st.number_input,
                "Seed",
                "seed",
                min_value=0,
                help="The same seed gives the same draws.",
                width=160,
            )
        if part == "choices":
            setting(st.multiselect, "What varies", "vary", options=list(SOURCES))


space = workspace()
result, headline = space.result, st.empty()
parts = {ANALYSES[each].title: each for each in QUESTIONS}
title, tab = tabs(list(parts), "robustness")
part, way = parts[title], ""
with tab:
    with st.container(horizontal=True):
        setting(
            st.selectbox,
            "Ranking",
            "ranking",
            options=long_work.rankings_to_examine(result),
            width=170,
        )
        if part == "tipping":
            setting(st.number_input, "Places that must stay", "tipping_top", min_value=1, width=200)
        else:
            way = weight_controls()
        if part == "choices":
            noise = settings().noise
            meaning = (
                "How far measured values may be off: a standard deviation, relative to each value."
            )
            percentage(
                "Noise in the data (%)",
                noise.get("*", 0.0),
                "noise",
                lambda share: {**noise, "*": share},
                min_value=0.0,
                step=1.0,
                help=meaning,
            )
    if way == "any":
        limit_controls([each.name for each in result.study.criteria])
    if part != "tipping":
        advanced_controls(part)
    if found := long_work.run_part(part, *QUESTIONS[part], headline):
        make = partial(tipping_view, paths=0) if part == "tipping" else ANALYSES[part].view
        view = make(result, found, space.focus)
        with headline:
            show.text(view.finding, "finding")
        show.blocks(view.blocks, view.title)
        if part == "tipping" and not found.fixed:
            criterion = choice(
                "Weight to follow", list(nearest_first(found).index), "followed", width=320
            )
            show.blocks([path_chart(result, found, criterion, space.focus)], "path")
