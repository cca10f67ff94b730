import streamlit as st

from workbench.analyses.pareto.trade_offs import most_opposed
from workbench.analyses.pareto.view import pareto_view, trade_off_view
from workbench.app import show
from workbench.app.widgets import choice, tabs, workspace

space = workspace()
result, criteria = space.result, list(space.result.problem.criteria)
view = space.latest("pareto", (result, space.focus), lambda: pareto_view(result, space.focus))
show.text(view.finding, "finding")
opened, tab = tabs(["Layers", "Trade-offs"] if len(criteria) > 1 else ["Layers"], "pareto")
with tab:
    if opened == "Layers":
        show.blocks(view.blocks)
        if space.focus is None and view.grids:
            show.text("Highlight an object to see who dominates it, and whom it does.", "aside")
    else:
        usual = space.latest("opposed", result, lambda: most_opposed(result.problem))
        look = {"format_func": result.settled.label_of, "width": 260}
        with st.container(horizontal=True):
            across = choice("Across", criteria, "trade-off across", usual[0], **look)
            others = [name for name in criteria if name != across]
            up = choice("Up", others, "trade-off up", usual[1], **look)
        trade_off = trade_off_view(result, space.focus, (across, up))
        show.text(trade_off.finding)
        show.blocks(trade_off.blocks)
