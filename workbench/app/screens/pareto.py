from workbench.app import show
from workbench.app.widgets import workspace
from workbench.views.pareto import pareto_view

space = workspace()
view = space.latest("pareto", (space.result, space.focus), lambda: pareto_view(space.result, space.focus))
show.view(view)
if space.focus is None and view.grids:
    show.text("Highlight an object in the sidebar to see who dominates it, and whom it dominates.", "aside")
