from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.analyses.model.view import applied_view
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.analyses.scorecard.classes_view import class_view, information_view
from workbench.analyses.scorecard.fit import card_in, classes_in, with_card
from workbench.analyses.scorecard.fitted import FittedScorecard
from workbench.analyses.scorecard.typed import NO_POINTS, points_in_file, read_points
from workbench.analyses.scorecard.view import points_as_text, scorecard_view
from workbench.app import classes_form, outcome_form, show, widgets
from workbench.app.outcome_form import scope
from workbench.app.widgets import attempt, bound, button, choice, tabs, upload, workspace
from workbench.export.applied import applied_bytes
from workbench.export.formats import for_a_file
from workbench.export.text import csv_bytes
from workbench.messages.notes import as_note

FITS = {
    "least-squares": "Least squares on the classes",
    "logistic": "Logistic, on the weights of evidence",
}

space = workspace()
headline = st.container()
outcome = outcome_form.draw(ordered_too=False)
key = space.key, space.group


def finding(words: str) -> None:
    with headline:
        show.text(words, "finding")


def show_notes(notes: Sequence[str], level: str) -> None:
    for note in map(as_note, notes):
        if note.level == level and note.topic != "special codes":  # those are asked with buttons
            show.text(note, "warning" if level == "warning" else "aside")


def classes_tab() -> None:
    classes_form.left_out_columns()
    classes = space.latest("classes", key, lambda: classes_in(scope(), (), {}))
    overview = information_view(classes)
    finding(overview.finding)
    classes_form.ask_about_codes(classes.doubts)
    show_notes(classes.notes, "warning")
    # By the best cuts, so that moving a cut moves no column.
    names = sorted(classes.best, key=lambda name: -classes.best[name].iv)
    numeric = [name for name in names if classes.best[name].groups is None]
    with st.container(horizontal=True):
        first, label = next(iter(numeric), None), space.study.label_of
        name = choice("Column", names, "classed column", first, format_func=label, width=480)
        if name in numeric:
            classes_form.codes_editor(classes, name)
    if name in numeric:
        classes_form.cut_editor(classes, name)
    view = class_view(classes, name)
    show.text(view.finding)
    show.blocks(view.blocks, "classes")
    show.blocks(overview.blocks, "information")
    show_notes(classes.notes, "info")
    with st.expander("Advanced"):
        classes_form.limits()


def use_points(settings: dict[str, Any]) -> None:
    """Points that cannot score this table are refused here, while they can still be mended."""
    card_in(with_card(scope(), settings, {}), {})
    space.change(scorecard=settings)


def use_typed(points: pd.DataFrame) -> None:
    for heading in ("At least", "Below", "Points"):
        typed = points[heading].replace("", None)
        points[heading] = typed.map(widgets.typed_number, na_action="ignore").astype(float)
    use_points(read_points(points).model_dump(include={"base", "points"}))


def points_editor(model: ScorecardModel) -> None:
    """A table of points makes sense only as a whole, so it is sent by one button."""
    show.text(
        "Give each line a range or a category. (missing) is for gaps and (other) for any other"
        " value. A number as a category is a special code. Cells can be pasted from a spreadsheet.",
        "aside",
    )
    with st.form("points", border=False):
        typed = st.data_editor(
            points_as_text(model), key=f"points {hash(model)}", num_rows="dynamic", placeholder=""
        )
        sent = st.form_submit_button("Use these points")
    if sent:
        attempt(use_typed, typed, control="points")
        st.rerun()
    widgets.show_refusal("points")
    upload(
        "Or upload a table with these headings, or a saved scorecard",
        "points file",
        lambda name, content: use_points(points_in_file(content, name)),
    )


def fit_button(label: str, **look: Any) -> None:
    button(label, partial(space.change, scorecard=NO_POINTS), disabled=outcome is None, **look)


def offer_scorecard() -> None:
    finding("There is no scorecard yet. Fit one to the outcome, or type in a table of points.")
    show.text(
        "A scorecard gives points for each class of each column, and ranks by their sum.", "aside"
    )
    fit_button("Fit a scorecard", type="primary")
    with st.expander("Type in a table of points, or open a saved scorecard"):
        points_editor(ScorecardModel(points=()))


def scorecard_tab(typed: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if typed:
            fit_button("Fit a scorecard instead")
        else:
            offered = [name for name in space.table.frame if not outcome or name != outcome.column]
            look: dict[str, Any] = {
                "options": offered,
                "placeholder": "All that have no other role",
            }
            bound(st.multiselect, "Columns", "scorecard.columns", **look)
        button("Remove the scorecard", partial(space.change, scorecard=None))
    if not typed:
        with st.expander("Advanced"), st.container(horizontal=True):
            look = {"options": list(FITS), "format_func": FITS.get, "width": 340}
            bound(st.selectbox, "Fit", "scorecard.fit", **look)
            look = {"min_value": 2, "max_value": 20, "width": 200}
            bound(st.number_input, "Cross-validation folds", "scorecard.folds", **look)
    card = space.latest("scorecard", key, lambda: card_in(scope(), {}))
    view = scorecard_view(card, space.focus)
    finding(view.finding)
    if isinstance(card, FittedScorecard):
        classes_form.ask_about_codes(card.doubts)
    show_notes(card.notes, "warning")
    show.blocks(view.blocks, "scorecard")
    show_notes(card.notes, "info")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download(
            "Save the scorecard", lambda: card.finished_model().to_bytes(), "scorecard.json"
        )
        points = partial(csv_bytes, card.model.points_table())
        show.download("Table of points", points, "points.csv")
        show.link("outcomes", "Check it, and find a cut-off", icon=":material/arrow_forward:")
    with st.expander("Change the points by hand"):
        points_editor(card.model)


def new_rows_tab() -> None:
    later = widgets.later_table("A table of new applicants, with the columns that the card uses")
    if later is None:
        finding("Upload new rows, and this scorecard scores them. They need no outcome.")
        return
    model = space.latest("scorecard", key, lambda: card_in(scope(), {})).finished_model()
    applied = space.latest("scored rows", (model, later), lambda: model.apply(later))
    view = applied_view(applied)
    finding(view.finding)
    show_notes(applied.notes, "warning")
    show.blocks(view.blocks, "new rows")
    show_notes(applied.notes, "info")
    show.download(
        "Save the scores", lambda: for_a_file(applied_bytes(applied, "csv"), "csv"), "scores.csv"
    )


label, tab = tabs(["Classes", "Scorecard", "Score new rows"], "classes and scorecard")
with tab:
    if label == "Classes" and outcome:
        classes_tab()
    elif label == "Classes":
        finding("Choose an outcome and its good values, to see which columns tell goods from bads.")
        show.text("The example 'credit' has one. A typed scorecard needs none.", "aside")
    elif space.study.scorecard is None:
        offer_scorecard()
    elif label == "Scorecard":
        scorecard_tab(typed=bool(space.study.scorecard.points))
    else:
        new_rows_tab()
