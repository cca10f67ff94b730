from workbench.analyses.pareto.view import pareto_view
from workbench.app import show
from workbench.app.widgets import workspace

space = workspace()
view = space.latest(
    "pareto", (space.result, space.focus), lambda: pareto_view(space.result, space.focus)
)
show.view(view)
if space.focus is None and view.grids:
    show.text(
        "Highlight an object in the sidebar to see who dominates it, and whom it dominates.",
        "aside",
    )
