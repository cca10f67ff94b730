import streamlit as st

from workbench.analyses.methods.view import details_view, method_list_view, method_view
from workbench.app import parameter_widgets, show
from workbench.app.widgets import choice, workspace
from workbench.core.registry import list_methods
from workbench.pipeline.methods import settle_methods
from workbench.views.blocks import Grid

space = workspace()
methods = list_methods()
headline = st.container()
running = settle_methods(space.study)[0].methods.run if space.study.criteria else ()
key = choice(
    "Method",
    [*running, *(key for key in methods if key not in running)],
    "method",
    format_func=lambda key: f"{key}: {methods[key].title}",
    width=420,
)
if methods[key].parameters:
    with st.expander("Parameters"):
        parameter_widgets.draw(methods[key])
ran = key in running and key in space.result.rankings
if not ran:
    reason = space.result.skipped.get(key) or "Add it under Methods in the sidebar."
    show.text(f"This method has not run. {reason}", "warning")
view = details_view(space.result, key, space.focus) if ran else method_view(methods[key])
with headline:
    show.text(view.finding, "finding")
show.blocks(
    block
    for block in view.blocks
    if not (isinstance(block, Grid) and block.title.startswith("Parameters"))
)
with st.expander("Which method suits which data"):
    show.grid(method_list_view().grids[0])
