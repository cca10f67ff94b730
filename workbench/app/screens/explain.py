from functools import partial

import streamlit as st

from workbench.analyses.explain.explanation import explain
from workbench.analyses.explain.view import head_to_head_view, pair_to_explain, profile_view
from workbench.analyses.ranking.view import leading
from workbench.analyses.robustness import lifting
from workbench.analyses.robustness.tipping_view import changes_view
from workbench.app import long_work, show
from workbench.app.widgets import choice, controlled, tabs, workspace

MOST_LISTED = 2000

space = workspace()
result, headline = space.result, st.empty()
a, rival = pair_to_explain(result, space.focus)
labels = {
    str(label): label for label in result.problem.objects[leading(result, MOST_LISTED, space.focus)]
}
if space.focus is not None and space.focus != a:
    why = result.unranked.get(space.focus, "it is not among these objects")
    show.text(f"The highlighted object, {space.focus}, has no rank here: {why}.", "warning")


def highlight(name: str) -> None:
    space.focus = labels[name]


title, tab = tabs(["Profile", "Head to head"], "explain")
with tab:
    with st.container(horizontal=True):
        hint = "In the order of the consensus. Any other object can be highlighted in the sidebar."
        controlled(
            st.selectbox, "Object", str(a), highlight, "explained", options=list(labels), help=hint
        )
        if title == "Profile":
            view = profile_view(result, explain(result, a))
        else:
            b = labels[
                choice("Against", [name for name in labels if name != str(a)], "rival", str(rival))
            ]
            view = head_to_head_view(result, explain(result, a, b))
    with headline:
        show.text(view.finding, "finding")
    show.blocks(view.blocks, title)
    if title != "Profile":
        st.divider()
        key = choice(
            "Ranking in which to overtake",
            long_work.rankings_to_examine(result),
            "overtaken",
            width=260,
        )
        above, lift = lifting.ahead_and_behind(result, a, b, key)
        state, seconds = (
            long_work.study_key(lift, above, key),
            lifting.expected_seconds(result, key),
        )
        make = partial(lifting.smallest_changes, result, lift, above, key)
        if (
            changes := long_work.on_button(
                "changes", state, "Find the smallest change", seconds, make
            )
        ) is not None:
            needed = changes_view(result, changes, lift, above, key)
            show.text(needed.finding)
            show.blocks(needed.blocks, needed.title)
