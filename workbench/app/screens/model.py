from functools import partial

import streamlit as st

from workbench.analyses.model.fixed import IndexModel, apply_model, fit_model, load_model
from workbench.analyses.model.view import applied_view, model_view
from workbench.app import show
from workbench.app.carrying import readings_for
from workbench.app.sidebar import MOST_LISTED
from workbench.app.widgets import choice, controlled, upload, workspace
from workbench.export.applied import applied_bytes
from workbench.export.files import for_a_file
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.sources import read_options
from workbench.tables.read import read

METHODS = {"pca": "PCA index: the data set the weights", "uti": "Weighted sum: your weights"}
LIMITS = {
    "max_angle": ("Largest turn of the weights, in degrees", 5.0, 0.0, 90.0),
    "min_tau": ("Least Kendall's tau with a refit", 0.95, -1.0, 1.0),
    "max_outside": ("Furthest outside the bounds, in ranges", 0.5, 0.0, None),
}
space = workspace()
held = st.session_state.setdefault(
    "fixed model", {}
)  # a model, a table to score, and the drift limits


def receive_model(name: str, content: bytes) -> None:
    held["model"] = load_model(content)


def receive_table(name: str, content: bytes) -> None:
    try:
        table = read(
            content, source_name=name, **read_options(readings_for(name, space.study.input)[0])
        )
    except WorkbenchError:  # it is not laid out like the present table
        table = read(content, source_name=name)
    held.update(
        table=table, content=content, exclude=table.objects_among(space.study.objects.exclude)
    )


def read_sheet(sheet: str) -> None:
    options = {
        name: value for name, value in held["table"].recipe.items() if name not in ("path", "sheet")
    }
    held["table"] = read(held["content"], source_name=held["table"].source, sheet=sheet, **options)
    held["exclude"] = held["table"].objects_among(held["exclude"])


def later_table_options() -> None:
    table = held["table"]
    if len(table.layout.sheets) > 1:
        controlled(
            st.selectbox,
            "Sheet",
            table.layout.sheet,
            read_sheet,
            "later sheet",
            options=table.layout.sheets,
        )
    labels, store = (
        list(table.frame.index[:MOST_LISTED].astype("str")),
        partial(held.__setitem__, "exclude"),
    )
    controlled(st.multiselect, "Leave out", held["exclude"], store, "later exclude", options=labels)


headline = st.container()
left, right = st.columns(2, gap="large")
with right:
    show.text("2. Score another table", "heading")
    upload("Next year's table, or one new object", "later table", receive_table)
    if "table" in held:
        later_table_options()
        st.button("Close that table", on_click=held.pop, args=["table", None])
with left:
    show.text("1. Fix the index", "heading")
    fixing = st.container()
    with st.expander("Or open a saved model or scorecard"):
        upload("Model file (.json)", "model file", receive_model)
with fixing:
    if "model" in held:
        model = held["model"]
        st.button("Release this model", on_click=held.pop, args=["model", None])
    else:
        usual = "pca" if space.result.problem.has_equal_weights else "uti"
        method = choice("Index", list(METHODS), "fixed method", usual, format_func=METHODS.get)
        model = space.latest(
            "model", (space.key, space.group, method), lambda: fit_model(space.result, method)
        )
        with st.container(horizontal=True):
            show.download("Save the model", model.to_bytes, "model.json")
            st.button(
                "Hold it fixed",
                on_click=partial(held.update, model=model),
                help=(
                    "Then correct a value or open another table, and this page scores it on the"
                    " same model."
                ),
            )

described = model_view(model)
if "table" not in held and "model" not in held:
    with headline:
        show.text(described.finding, "finding")
    show.blocks(described.blocks, described.title)
else:
    body, options = st.container(), {}
    if isinstance(model, IndexModel):
        with st.expander("When to advise a refit"):
            for name, (label, default, least, most) in LIMITS.items():
                value, keep = held.get(name, default), partial(held.__setitem__, name)
                options[name] = value
                controlled(
                    st.number_input,
                    label,
                    value,
                    keep,
                    name,
                    min_value=least,
                    max_value=most,
                    width=320,
                )
    table = held.get("table", space.source)
    if "table" in held:
        options["exclude"] = held["exclude"]
    else:
        settings = space.result.study if space.study.objects.by else space.study
        corrections = [
            (each.object, each.column, each.value) for each in space.study.input.corrections
        ]
        options |= {
            "keep": settings.objects.keep,
            "exclude": settings.objects.exclude,
            "corrections": corrections,
        }
    try:
        applied = space.latest(
            "applied", (model, table, repr(options)), lambda: apply_model(model, table, **options)
        )
    except WorkbenchError as error:
        with headline:
            show.text(f"The model cannot score {table.source}.", "finding")
            show.text(str(error), "error")
    else:
        view = applied_view(applied)
        with headline:
            show.text(view.finding, "finding")
            show.text(f"Scored: {table.source}. " + " ".join(applied.notes), "aside")
        with body:
            show.blocks(view.blocks, view.title)
            with st.container(horizontal=True):
                for label, kind in (("Save the scores", "csv"), ("Save as a report", "html")):
                    content = partial(
                        lambda kind: for_a_file(applied_bytes(applied, kind), kind), kind
                    )
                    show.download(label, content, f"scores.{kind}")
    show.text("The model", "heading")
    show.text(described.finding)
    show.blocks(described.blocks, described.title)
