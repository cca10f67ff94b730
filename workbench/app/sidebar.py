"""What stays in reach on every page: the table, the highlighted object, weights and methods."""

from functools import partial

import streamlit as st

from workbench.app import method_form, show
from workbench.app.state import store
from workbench.app.state.shares import Node, top_shares, with_share
from workbench.app.state.work import PASTED
from workbench.app.widgets import button, controlled, literal, upload, workspace
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.sources import example_names
from workbench.study.criteria import Group
from workbench.tables.table import locate
from workbench.views.blocks import distinct

MOST_SLIDERS = 12  # each is drawn again at every move, because all shares change
MOST_LISTED = 2000
MOST_RECENT = 5
OWN, UNCHANGED = "(own table)", "(unchanged example)"


def draw() -> None:
    space = workspace()
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        show.text("Ranking Workbench", "brand")
        button("Undo", space.undo, disabled=not space.history, type="tertiary")
    _table()
    try:
        _highlight()
        _group_or_period()
    except WorkbenchError:
        pass  # the page says what is wrong
    if space.study.criteria:
        _weights()
        method_form.in_sidebar()


def _table() -> None:
    space = workspace()
    titles = {name: name for name in example_names()}
    # An edit must not change this box's value: the browser would then move the focus to it.
    present = space.origin.example or OWN
    if present == OWN:
        titles = {OWN: space.origin.name} | titles
    elif space.history:
        titles[UNCHANGED] = f"{present}, without your changes"
    for each in store.recent(MOST_RECENT):
        if each.id != space.id:
            titles[each.id] = f"{each.table} ({each.changed:%d %b, %H:%M})"

    # The browser names a choice by its words, so no two may be the same.
    titles = dict(zip(titles, distinct(titles.values()), strict=True))

    def choose(name: str) -> None:
        if store.is_id(name):
            space.resume(name)
        elif name != OWN:
            space.open_example(present if name == UNCHANGED else name)

    controlled(
        st.selectbox,
        "Table",
        present,
        choose,
        "table",
        options=list(titles),
        format_func=titles.get,
        help="Your table, the examples, and your recent work.",
    )
    upload(
        "Upload a table or a study",
        "upload",
        _receive,
        help="CSV, TSV, XLSX, XLS, ODS or Parquet; a study is a .toml file.",
    )
    with st.expander("Or paste a table"):
        st.text_area("Cells copied from a spreadsheet, with their header", key="pasted")
        button("Use the pasted table", _paste)
    show.link("work", "Recent work", icon=":material/history:")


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
    labels = space.labels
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
        options=labels[:MOST_LISTED].astype("str").tolist(),
        index=None,
        placeholder="Type a name",
        accept_new_options=len(labels) > MOST_LISTED,
    )


def _group_or_period() -> None:
    space = workspace()
    objects = space.study.objects
    if objects.by:
        column, shown, offered = objects.by, space.group, list(space.whole.selection.groups)
    elif objects.period:
        column, shown, offered = objects.period, space.whole.period, list(space.whole.periods)
    else:
        return
    label = f"Show one {literal(column)}"
    controlled(st.selectbox, label, shown, space.show_only, "group", options=offered)


def _weights() -> None:
    study = workspace().study
    shares = top_shares(study)
    are_groups = any(isinstance(node, Group) for node, _ in shares)
    show.text("Shares of the groups" if are_groups else "Shares of the weight", "heading")
    if study.weighting.scheme != "manual":
        show.text("They are worked out for you.", "aside")
        show.remedies(["weighting.scheme"])
        return
    if len(shares) == 1:
        show.text(f"{study.label_of(shares[0][0].name)} is the only criterion.", "aside")
        return
    # Many small shares need a finer scale.
    is_fine = len(shares) > 10 and max(share for _, share in shares) < 0.25
    top, step = (25.0, 0.1) if is_fine else (99.0, 1.0)
    with st.container():
        for node, share in shares[:MOST_SLIDERS]:
            controlled(
                st.slider,
                literal(study.label_of(node.name)),
                min(round(100 * share, 1), top),
                partial(_set_share, node, step),
                f"weight {node.name}",
                min_value=0.0,
                max_value=top,
                step=step,
                format="%g%%",
            )
    if len(shares) > MOST_SLIDERS:
        show.text(f"The Criteria page has the other {len(shares) - MOST_SLIDERS}.", "aside")


def _set_share(node: Node, step: float, percent: float) -> None:
    space = workspace()
    space.change_to(with_share(space.study, node, percent / 100, step / 100))
