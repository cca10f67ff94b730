"""Widgets for the order of importance and for pairwise judgements."""

from functools import partial
from itertools import combinations

import streamlit as st

from workbench.app import show
from workbench.app.widgets import attempt, choice, controlled, literal, workspace
from workbench.messages.wording import listing, nth
from workbench.study.weighting import Judgement

ALL_PAIRS_UP_TO = 6


def full_order() -> list[str]:
    """The order of importance, with any criterion that it lacks at the end, the heaviest first."""
    study = workspace().study
    names = [each.name for each in sorted(study.criteria, key=lambda each: -each.weight)]
    return list(
        dict.fromkeys([*(name for name in study.weighting.importance if name in names), *names])
    )


def importance() -> None:
    space, order = workspace(), full_order()

    def store(names: list[str]) -> None:
        space.change(weighting={"importance": names})

    def move(place: int, name: str) -> None:
        others = [each for each in full_order() if each != name]
        store([*others[:place], name, *others[place:]])

    show.text("Order of importance", "heading")
    with st.container(horizontal=True):
        for place, name in enumerate(order):
            label, key = nth(place + 1), f"importance {place}"
            controlled(
                st.selectbox, label, name, partial(move, place), key, options=order, width=200
            )
    if tuple(order) != space.study.weighting.importance:
        show.text("The criteria have changed. Check the order above.", "warning")
        st.button("Use this order", on_click=attempt, args=[store, order], type="primary")


def judgements() -> None:
    space = workspace()
    names = [each.name for each in space.study.criteria]
    given = {each.pair: each for each in space.study.weighting.judgements}
    pairs = list(combinations(names, 2))
    show.text("Which matters more?", "heading")
    show.text(
        "3 times is moderately more, 5 strongly, 9 extremely. You may skip pairs, as long as all"
        " criteria are linked.",
        "aside",
    )
    if len(names) > ALL_PAIRS_UP_TO:
        chosen = choice(
            "Compare this criterion with the others", names, "judged criterion", width=420
        )
        pairs = [pair for pair in pairs if chosen in pair]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for first, second in pairs:
            known = given.get(frozenset((first, second)))
            times = known and (
                known.times if known.more == first or known.times == 1 else -known.times
            )
            controlled(
                st.selectbox,
                f"A: {literal(first)}  \nB: {literal(second)}",
                times or 0,
                partial(_judge, first, second),
                f"judge {(first, second)!r}",
                options=[0, *range(9, 0, -1), *range(-2, -10, -1)],
                format_func=_wording,
                width=270,
            )
    if gone := [name for name in space.study.weighting.named if name not in names]:
        show.text(
            f"Some judgements are about {listing(gone)}, which is not a criterion now.", "warning"
        )
        kept = [each for pair, each in given.items() if pair.isdisjoint(gone)]
        st.button("Remove those judgements", on_click=attempt, args=[_store, kept])


def _wording(times: float) -> str:
    """Negative `times` favour the second."""
    if abs(times) <= 1:
        return "Equally important" if times else "Not judged"
    return f"{'A' if times > 0 else 'B'}, {abs(times):g} times as much"


def _judge(first: str, second: str, times: float) -> None:
    kept = [each for each in workspace().study.weighting.judgements if each.pair != {first, second}]
    more, less = (first, second) if times > 0 else (second, first)
    _store([*kept, Judgement(more=more, less=less, times=abs(times))] if times else kept)


def _store(judged: list[Judgement]) -> None:
    workspace().change(weighting={"judgements": judged})
