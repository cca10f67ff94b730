from collections.abc import Sequence

import streamlit as st

from workbench.analyses.trends.movement import remembered
from workbench.analyses.trends.trends import period_table, trends
from workbench.analyses.trends.view import pinned_views, trends_views
from workbench.app import show
from workbench.app.widgets import bound, button, choice, workspace
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.export.formats import for_a_file
from workbench.export.text import csv_bytes
from workbench.views.blocks import View

space = workspace()


def show_all(views: Sequence[View], headline: st.delta_generator.DeltaGenerator) -> None:
    """The first finding goes above the controls."""
    first, *others = views
    with headline:
        show.text(first.finding, "finding")
    show.blocks(first.blocks, first.title)
    for view in others:
        st.divider()
        show.view(view)


def over_the_periods(result: Comparison) -> None:
    headline = st.container()
    with st.container(horizontal=True):
        keys = [CONSENSUS, *(key for key in result.keys if key != result.official)]
        ranking = choice("Ranking", keys, "followed", format_func=result.name_of, width=240)
        bound(
            st.selectbox,
            "Count change since",
            "index.since",
            options=list(result.periods)[:-1],
            placeholder=next(iter(result.periods)),
            width=200,
        )
    views = space.latest(
        "trends",
        (result, ranking, space.focus),
        lambda: trends_views(trends(result, ranking), space.focus),
    )
    show_all(views, headline)
    show.download(
        "Save all periods",
        lambda: for_a_file(csv_bytes(period_table(result)), "csv"),
        "periods.csv",
    )


def since_a_pinned_ranking(result: Comparison) -> None:
    headline = st.container()
    views = pinned_views(result, space.focus)
    with st.container(horizontal=True):
        button(
            "Pin the present ranking",
            lambda: space.change(model={"pinned": remembered(result)}),
            "pin",
            icon=":material/push_pin:",
        )
        button("Unpin", lambda: space.change(model={"pinned": None}), "unpin", disabled=not views)
    if views:
        show_all(views, headline)
        return
    with headline:
        show.text(
            "Pin the present ranking. Then change the study or open another year's table, to see"
            " who rose and who fell.",
            "finding",
        )


result = space.result
if len(result.periods) > 1:
    over_the_periods(result)
    st.divider()
    since_a_pinned_ranking(result)
else:
    since_a_pinned_ranking(result)
    show.text(
        "To follow an index on one scale, name the column of years, or fix a model.",
        "aside",
    )
    show.remedies(["objects.period"])
    show.link("model", "Fixed model, for a table a year")
