"""The controls of the robustness section, and the running of one of its parts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from workbench.analyses.robustness.parts import ANALYSES
from workbench.app import long_work, show
from workbench.app.widgets import controlled, literal, workspace
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.study.robustness import SOURCES, USUAL_SPREAD, Part, Robustness
from workbench.views.blocks import View

WAYS = {"around": "Around my weights", "any": "Any weights, or within limits"}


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
    """The consensus, and the methods other than one that it merely repeats."""
    methods = [key for key, each in result.rankings.items() if each.kind == "method"]
    chosen = settings().ranking
    return [CONSENSUS, *(key for key in methods if key != result.official or key == chosen)]


def ranking_control(result: Comparison) -> None:
    options = rankings_to_examine(result)
    setting(
        st.selectbox, "Ranking", "ranking", options=options, format_func=result.name_of, width=220
    )


def weights_control() -> None:
    def choose(way: str) -> None:
        change(weights=way, importance=(), bounds={}, spread=USUAL_SPREAD)

    way = "around" if settings().draws_around else "any"
    options = {"options": list(WAYS), "format_func": WAYS.get, "width": 250}
    controlled(st.selectbox, "Weights to try", way, choose, "way", **options)
    if way == "around":
        label = "Up or down by at most (%)"
        _percentage(label, settings().spread, lambda share: change(spread=share), "spread", 5.0)


def noise_control() -> None:
    def store(share: float) -> None:
        noise = {name: size for name, size in {**settings().noise, "*": share}.items() if size}
        vary = [source for source in settings().vary if source != "noise"]
        change(noise=noise, vary=[*vary, "noise"] if vary and noise else vary)

    meaning = "How far measured values may be off: a standard deviation, relative to each value."
    _percentage(
        "Noise in the data (%)", settings().noise.get("*", 0.0), store, "noise", 1.0, meaning
    )


def _percentage(
    label: str,
    share: float,
    store: Callable[[float], None],
    key: str,
    step: float,
    meaning: str | None = None,
) -> None:
    controlled(
        st.number_input,
        label,
        round(100 * share, 6),
        lambda new: store(new / 100),
        key,
        min_value=0.0,
        max_value=100.0,
        step=step,
        format="%g",
        help=meaning,
        width=200,
    )


def limit_controls(result: Comparison) -> None:
    """An order and bounds for the criteria and their groups, unless weights are drawn around."""
    if settings().draws_around:
        return
    bounds, label_of, tree = settings().bounds, result.settled.label_of, result.problem.tree
    names = list(dict.fromkeys([*tree.groups[::-1], *tree.names, *bounds, *settings().importance]))

    def choose(chosen: list[str]) -> None:
        change(bounds={name: bounds.get(name, (0, 1)) for name in chosen}, weights="any")

    def move(name: str, ends: tuple[float, float]) -> None:
        change(bounds={**bounds, name: [end / 100 for end in ends]})

    options = {"options": names, "format_func": label_of}
    with st.container(horizontal=True):
        _order_control(options)
        controlled(
            st.multiselect, "Shares that have bounds", list(bounds), choose, "bounds", **options
        )
    for name, (low, high) in bounds.items():
        controlled(
            partial(st.slider, value=(0.0, 100.0)),
            f"Share of {literal(label_of(name))} (%)",
            (round(100 * low, 6), round(100 * high, 6)),
            partial(move, name),
            f"bounds {name}",
            min_value=0.0,
            max_value=100.0,
            step=1.0,
            format="%g",
        )


def _order_control(options: dict[str, Any]) -> None:
    """One name is no order yet, so it waits outside the study for the second."""

    def choose(names: list[str]) -> None:
        st.session_state["order begun"] = names if len(names) == 1 else []
        change(importance=names if len(names) > 1 else (), weights="any")

    begun = [name for name in st.session_state.get("order begun", []) if name in options["options"]]
    label, order = "Order of importance, heaviest first", list(settings().importance) or begun
    controlled(st.multiselect, label, order, choose, "robustness importance", **options)


def advanced_controls(part: Part) -> None:
    with st.expander("Advanced"):
        with st.container(horizontal=True):
            number = partial(setting, st.number_input, width=160)
            number("Draws", "draws", min_value=10, step=500, placeholder="Up to 1,000")
            number("Chance of the top", "top", min_value=1)
            number("Seed", "seed", min_value=0, help="The same seed gives the same draws.")
        if part == "choices":
            everything = "All that have alternatives"
            setting(st.multiselect, "What varies", "vary", options=SOURCES, placeholder=everything)


def part_key(part: Part) -> Any:
    return long_work.study_key(settings().model_dump_json(include=ANALYSES[part].settings))


def finished_parts() -> dict[Part, Any]:
    """Each part's result under the present study, or None. It starts no work."""
    return {part: long_work.finished(part, part_key(part)) for part in ANALYSES}


def run_part(part: Part, button: str, question: str, headline: Any) -> Any:
    """One part's result; or None, with the `question` as the headline, while a button waits."""
    result, analysis = workspace().result, ANALYSES[part]

    def in_report(wanted: bool) -> None:
        others = set(settings().parts) - {part}
        change(parts=[each for each in ANALYSES if each in others or (wanted and each == part)])

    with headline:
        show.text(question, "finding")
    seconds, run = analysis.seconds(result, settings()), partial(analysis.run, result, settings())
    found = long_work.on_button(
        part, part_key(part), button, seconds, run, finished=partial(in_report, True)
    )
    if found is not None or part in settings().parts:
        wanted = part in settings().parts
        controlled(st.checkbox, "Include in the report", wanted, in_report, f"report {part}")
    return found


def show_answer(view: View, notes: list[str], headline: Any) -> None:
    with headline:
        show.text(view.finding, "finding")
    for note in notes:
        if note != view.finding:
            show.text(note, "aside")
    show.blocks(view.blocks, view.title)
