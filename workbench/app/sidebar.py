"""What stays in reach on every page: the table, the highlighted object, the weights and the
methods.
"""

from functools import partial

import streamlit as st

from workbench.app import show
from workbench.app.widgets import attempt, controlled, literal, upload, workspace
from workbench.app.workspace import PASTED
from workbench.core.registry import list_methods
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.rank import settle_methods
from workbench.pipeline.sources import example_names
from workbench.tables.table import locate

MOST_SLIDERS = 25
MOST_LISTED = 2000


def draw() -> None:
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        show.text("Ranking Workbench", "brand")
        st.button(
            "Undo", on_click=workspace().undo, disabled=not workspace().history, type="tertiary"
        )
    _table()
    try:
        _highlight()
    except WorkbenchError:
        return  # the page says why the table cannot be read
    if workspace().study.criteria:
        _weights()
        _methods()


def _table() -> None:
    space = workspace()
    present = space.study.input.example or space.origin.name
    examples = example_names()
    own = [space.own[0].name] if space.own else []

    def choose(name: str) -> None:
        if name in own:
            space.open_own()
        elif name in examples:
            space.open_example(name)

    controlled(
        st.selectbox,
        "Table",
        present,
        choose,
        "table",
        options=[*own, *examples],
        help="The examples, or your own table.",
    )
    upload(
        "Upload a table or a study",
        "upload",
        _receive,
        help="CSV, TSV, XLSX, XLS, ODS or Parquet; a study is a .toml file.",
    )
    with st.expander("Or paste a table"):
        st.text_area("Cells copied from a spreadsheet, with their header", key="pasted")
        st.button("Use the pasted table", on_click=attempt, args=[_paste])


def _receive(name: str, content: bytes) -> None:
    if name.lower().endswith(".toml"):
        workspace().open_study(content)
    else:
        workspace().open_table(name, content)


def _paste() -> None:
    if not st.session_state.pasted.strip():
        raise WorkbenchError("Paste some cells into the box first.")
    workspace().open_table(PASTED, st.session_state.pasted.encode())


def _highlight() -> None:
    space = workspace()
    labels = space.table.frame.index
    if space.focus is not None and space.focus not in labels:
        space.focus = None

    def choose(name: str | None) -> None:
        space.highlight(None if name is None else labels[locate(labels, [name])[0]])

    controlled(
        st.selectbox,
        "Highlight an object",
        None if space.focus is None else str(space.focus),
        choose,
        "focus",
        options=space.latest(
            "listed labels", space.table, labels[:MOST_LISTED].astype("str").tolist
        ),
        index=None,
        placeholder="Type a name",
        accept_new_options=len(labels) > MOST_LISTED,
    )
    if by := space.study.objects.by:
        groups = (
            list(space.table.categories(by).categories)
            if space.kept("result", space.key) is None
            else list(space.whole.groups)
        )
        space.group = space.group if space.group in groups else next(iter(groups), None)
        controlled(
            st.selectbox,
            f"Show one {literal(by)}",
            space.group,
            space.show_group,
            "group",
            options=groups,
        )


def _weights() -> None:
    space = workspace()
    criteria = space.study.criteria
    show.text("Weights", "heading")
    if space.study.weighting.scheme != "manual":
        show.text(
            f"They come from the scheme '{space.study.weighting.scheme}'. Change it under Advanced,"
            " Weights.",
            "aside",
        )
        return
    heaviest = max(each.weight for each in criteria)
    top = 5.0 if heaviest <= 5 else 10.0 ** len(str(int(heaviest - 1e-9)))
    sliders = st.container(height=430, border=False) if len(criteria) > 7 else st.container()
    for each in criteria[:MOST_SLIDERS]:
        apply = partial(lambda name, weight: space.change_criterion(name, weight=weight), each.name)
        limits = {
            "min_value": 0.0,
            "max_value": top,
            "step": top / (50 if top == 5 else 100),
            "format": "%g",
        }
        controlled(
            sliders.slider, literal(each.name), each.weight, apply, f"weight {each.name}", **limits
        )
    if len(criteria) > MOST_SLIDERS:
        show.text(f"The Criteria page has the other {len(criteria) - MOST_SLIDERS}.", "aside")


def _methods() -> None:
    space = workspace()
    try:
        chosen = list(settle_methods(space.study)[0].methods.run)
    except WorkbenchError:
        chosen = list(space.study.methods.run)

    def apply(keys: list[str]) -> None:
        consensus = space.study.consensus
        voting = {
            "voters": [key for key in consensus.voters if key in keys],
            "weights": {key: weight for key, weight in consensus.weights.items() if key in keys},
        }
        space.change(methods={"run": keys, "by_default": ()}, consensus=voting)

    methods = list_methods()
    guide = "\n".join(
        f"- **{key}**: {each.suits if each.built_in else literal(each.suits or each.title)}"
        for key, each in methods.items()
    )
    controlled(
        st.multiselect, "Methods", chosen, apply, "methods", options=list(methods), help=guide
    )
