import streamlit as st

from workbench.analyses.relevance import view as views
from workbench.analyses.relevance.regression import retro_regression
from workbench.app import show
from workbench.app.widgets import bound, choice, workspace
from workbench.views.blocks import View

space = workspace()
result = space.result
fit = space.latest("relevance", result, lambda: retro_regression(result))
rankings = views.rankings_of(fit)
headline = st.container()
key, variant = rankings[0], None
with st.container(horizontal=True):
    if len(rankings) > 1:
        key = choice("Ranking", rankings, "relevance of", format_func=result.name_of, width=240)
    if key in views.with_variants(result):
        within = space.latest(
            "variants", (result, key), lambda: retro_regression(result, within=key)
        )
        variant = choice(
            views.setting_of(within).capitalize(),
            [None, *within.coefficients],
            "relevance at",
            format_func=lambda value: (
                "All together" if value is None else views.variant_text(value)
            ),
            width=180,
        )


def chosen_view() -> View:
    if variant is not None:
        return views.response_view(within, variant)
    return views.relevance_view(fit) if key == rankings[0] else views.response_view(fit, key)


view = space.latest("relevance view", (result, key, variant), chosen_view)
with headline:
    show.text(view.finding, "finding")
show.blocks(view.blocks)
if key in views.with_variants(result):
    st.divider()
    show.view(views.variants_view(within))

with st.expander("Advanced"):
    bound(
        st.number_input,
        "Ridge term",
        "relevance.ridge",
        min_value=0.0,
        step=0.01,
        format="%g",
        help="A larger one shrinks the coefficients, and steadies those of correlated criteria.",
        width=220,
    )
