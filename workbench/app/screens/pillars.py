from workbench.analyses.index.pillars import why_no_pillars
from workbench.analyses.index.profile_view import profile_views
from workbench.analyses.index.view import pillars_view
from workbench.app import show
from workbench.app.peers import peers_control
from workbench.app.widgets import tabs, workspace

space = workspace()
result = space.result
focus, objects = space.focus, result.problem.objects


def all_objects() -> None:
    show.view(space.latest("pillars", (result, focus), lambda: pillars_view(result, focus)))


def one_object() -> None:
    label = focus if focus in objects else objects[result.ranking().ranks.argmin()]
    (view,) = profile_views(result, label)
    show.text(view.finding, "finding")
    show.text("To see another object, highlight it in the sidebar.", "aside")
    peers_control()
    show.blocks(view.blocks, view.title)


TOPICS = {"All objects": all_objects, "One object against its peers": one_object}
if obstacle := why_no_pillars(result):
    show.text("Pillars are groups of criteria, each with its own score and rank.", "finding")
    show.message(obstacle)
else:
    topic, tab = tabs(list(TOPICS), "pillars page")
    with tab:
        TOPICS[topic]()
