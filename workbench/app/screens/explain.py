from functools import partial

import streamlit as st

from workbench.analyses.explain.explanation import explain
from workbench.analyses.explain.view import head_to_head_view, pair_to_explain
from workbench.analyses.ranking.view import leading
from workbench.analyses.robustness.smallest_change import (
    ahead_and_behind,
    smallest_change_seconds,
    smallest_changes,
)
from workbench.analyses.robustness.tipping_view import changes_view
from workbench.app import long_work, show
from workbench.app.peers import peers_control
from workbench.app.robustness_form import rankings_to_examine
from workbench.app.widgets import choice, controlled, tabs, workspace

MOST_LISTED = 2000

space = workspace()
result, headline = space.result, st.empty()
listed = result.problem.objects[leading(result, MOST_LISTED, space.focus)]
ranked = {str(label): label for label in listed}
unranked = {str(label): label for label in result.unranked.index[:MOST_LISTED]}


def object_control(chosen: object, labels: dict[str, object]) -> None:
    controlled(
        st.selectbox,
        "Object",
        str(chosen),
        lambda name: space.highlight(labels[name]),
        "explained",
        options=list(labels),
        help="In the order of the ranking. Any other object can be highlighted in the sidebar.",
    )


def profile() -> None:
    chosen = space.focus if space.focus in result.objects else pair_to_explain(result)[0]
    with st.container(horizontal=True):
        object_control(chosen, ranked | unranked | {str(chosen): chosen})
        peers_control()
    first, *others = explain(result, chosen).views()
    with headline:
        show.text(first.finding, "finding")
    show.blocks(first.blocks, "Profile")
    for view in others:
        st.divider()
        show.text(view.finding)
        show.blocks(view.blocks, view.title)


def head_to_head() -> None:
    a, rival = pair_to_explain(result, space.focus)
    if space.focus is not None and space.focus != a:
        why = result.unranked.get(space.focus, "it is not among these objects")
        show.text(f"The highlighted object, {space.focus}, has no rank here: {why}.", "warning")
    with st.container(horizontal=True):
        object_control(a, ranked)
        others = [name for name in ranked if name != str(a)]
        b = ranked[choice("Against", others, "rival", str(rival))]
    view = head_to_head_view(explain(result, a, b))
    with headline:
        show.text(view.finding, "finding")
    show.blocks(view.blocks, "Head to head")
    st.divider()
    smallest_change(a, b)


def smallest_change(a: object, b: object) -> None:
    keys = rankings_to_examine(result)
    key = choice(
        "Ranking in which to overtake", keys, "overtaken", format_func=result.name_of, width=260
    )
    above, lift = ahead_and_behind(result, a, b, key)
    changes = long_work.on_button(
        "changes",
        long_work.study_key(str(lift), str(above), key),
        "Find the smallest change",
        smallest_change_seconds(result, key),
        partial(smallest_changes, result, lift, above, key),
    )
    if changes is not None:
        view = changes_view(result, changes, lift, above, key)
        show.text(view.finding)
        show.blocks(view.blocks, view.title)


title, tab = tabs(["Profile", "Head to head"], "explain")
with tab:
    if title == "Profile":
        profile()
    else:
        head_to_head()
