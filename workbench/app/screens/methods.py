import streamlit as st

from workbench.analyses.methods.choosing import official_method
from workbench.analyses.methods.view import details_view, method_view
from workbench.app import method_form, parameter_widgets, show
from workbench.app.widgets import bound, button, choice, tabs, workspace
from workbench.core.registry import list_methods
from workbench.messages.errors import WorkbenchError
from workbench.messages.wording import count

space = workspace()
methods = list_methods()
running = method_form.running()


def choose() -> None:
    headline = st.container()
    try:
        official = official_method(space.study)
    except WorkbenchError as error:
        show.message(error)
        button("Go back to the usual methods", method_form.reset)
        return
    left, right = st.columns([7, 3])
    with left:
        method_form.preset()
    with right:
        method_form.official()
    method_form.table()
    meaning = "Run methods and analyses that would be refused for the time that they take."
    bound(st.checkbox, "Allow large jobs", "methods.allow_large", help=meaning)
    ranking = [key for key in running if key not in method_form.obstacles()]
    finding = f"{count(len(ranking), 'method')} rank the table, and their consensus counts."
    if official:
        finding = f"The ranking is that of the method {methods[official].name}."
        if len(ranking) > 1:
            finding += f" It is checked against {count(len(ranking) - 1, 'other')}."
    with headline:
        show.text(finding, "finding")


def look_inside() -> None:
    headline = st.container()
    keys = list(dict.fromkeys([*running, *methods]))
    key = choice("Method", keys, "method", format_func=method_form.name_of, width=420)
    if key in running:
        parameter_widgets.draw(methods[key])
    has_run = bool(space.study.criteria) and key in running and key in space.result.rankings
    if not has_run:
        reason = method_form.obstacles().get(key, "Tick it in the list of methods.")
        show.text(f"This method has not run. {reason}", "warning")
    lacks_controls = key not in running  # they say what the table of parameters would
    if has_run:
        view = details_view(space.result, key, space.focus, with_parameters=lacks_controls)
    else:
        view = method_view(methods[key], with_parameters=lacks_controls)
    with headline:
        show.text(view.finding, "finding")
    show.blocks(view.blocks)


TOPICS = {"Choose": choose, "Parameters and details": look_inside}
topic, tab = tabs(list(TOPICS), "methods page")
with tab:
    TOPICS[topic]()
