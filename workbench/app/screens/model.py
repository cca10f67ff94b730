import streamlit as st

from workbench.analyses.model.fit import fit_model, fixable_methods
from workbench.analyses.model.fixed import Applied, apply_model, apply_to_later
from workbench.analyses.model.index_model import IndexModel
from workbench.analyses.model.load import held_model, load_model
from workbench.analyses.model.view import applied_view, model_view
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.app import show
from workbench.app.widgets import bound, button, choice, later_table, upload, workspace
from workbench.export.applied import applied_bytes
from workbench.export.formats import for_a_file
from workbench.messages.errors import WorkbenchError
from workbench.study.model import DriftLimits

METHODS = {
    "composite": "Composite index: your groups and weights",
    "uti": "Weighted sum: your weights",
    "pca": "PCA index: the data set the weights",
}
Model = IndexModel | ScorecardModel
space = workspace()


def hold(model: Model | None) -> None:
    space.change(model={"fixed": model})


def fitted_now() -> IndexModel:
    result = space.result
    methods = fixable_methods(result.settled)
    method = choice("Index", methods, "fixed method", format_func=METHODS.get)
    return space.latest("model", (result, method), lambda: fit_model(result, method))


def scored_by(model: Model) -> Applied:
    study = space.study
    if space.group is not None:
        study = study.changed(objects={"only": space.group})
    if later is not None:
        return apply_to_later(model, later, study)
    return apply_model(model, space.source, study=study)


def show_scores(applied: Applied) -> None:
    view = applied_view(applied, space.focus)
    with headline:
        show.text(view.finding, "finding")
        show.text(f"Scored: {applied.table.source}.", "aside")
        show.notes(applied.notes)
    show.blocks(view.blocks, view.title)
    with st.container(horizontal=True):
        show.download(
            "Save the scores",
            lambda: for_a_file(applied_bytes(applied, "csv"), "csv"),
            "scores.csv",
        )
        show.download("Save as a report", lambda: applied_bytes(applied, "html"), "scores.html")


def drift_limits() -> None:
    with st.expander("When to advise a refit"):
        for name, field in DriftLimits.model_fields.items():
            bound(st.number_input, str(field.title), f"model.{name}", width=320)


headline = st.container()
held = space.latest("held model", space.key, lambda: held_model(space.study))
left, right = st.columns(2, gap="large")
with right:
    show.text("2. Score another table", "heading")
    later = later_table("Next year's table, or one new object")
with left:
    show.text("1. Fix the index", "heading")
    fixing = st.container()
    with st.expander("Or open a saved model or scorecard"):
        upload("Model file (.json)", "model file", lambda _, content: hold(load_model(content)))
with fixing:
    model = held or fitted_now()
    with st.container(horizontal=True):
        show.download("Save the model", model.to_bytes, "model.json")
        if held:
            button("Release this model", lambda: hold(None), "release model")
        else:
            advice = "The study keeps it, whatever you change and whichever table you open."
            button("Hold it fixed", lambda: hold(model), "hold model", help=advice)

described = model_view(model)
if held is None and later is None:
    with headline:
        show.text(described.finding, "finding")
else:
    key = space.key, space.group, later, getattr(model, "method", None)
    try:
        applied = space.latest("applied", key, lambda: scored_by(model))
    except WorkbenchError as error:
        with headline:
            show.text("The model cannot score this table.", "finding")
            show.message(error)
    else:
        show_scores(applied)
    if isinstance(model, IndexModel):
        drift_limits()
    show.text("The model", "heading")
    show.text(described.finding)
show.blocks(described.blocks, described.title)
