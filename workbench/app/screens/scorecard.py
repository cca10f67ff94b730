from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from workbench.analyses.outcomes.outcome import gather_evidence, studies_by_group
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.analyses.scorecard.classes import Classes, classes_of
from workbench.analyses.scorecard.classes_view import class_view, information_view
from workbench.analyses.scorecard.fit import points_in_file, read_points
from workbench.analyses.scorecard.ranking import fitted_scorecard, typed_model
from workbench.analyses.scorecard.view import fitted_view, typed_view
from workbench.app import outcome_form, show
from workbench.app.widgets import attempt, bound, choice, controlled, tabs, upload, workspace
from workbench.export.text import csv_bytes
from workbench.pipeline.select import kept_rows
from workbench.study.outcome import Outcome

FITS = {
    "least-squares": "Least squares on the classes",
    "logistic": "Logistic, on the weights of evidence",
}

space = workspace()
table = space.table
headline = st.container()
outcome = outcome_form.draw(ordered_too=False)
studies = studies_by_group(table, space.study)
study = studies.get(space.group or "", next(iter(studies.values())))
key = space.key, space.group


def finding(words: str) -> None:
    with headline:
        show.text(words, "finding")


def move_cuts(settings: Outcome, name: str, cuts: list[float] | None) -> None:
    others = {column: own for column, own in settings.cuts.items() if column != name}
    outcome_form.change(cuts=others if cuts is None else others | {name: cuts})


def cut_editor(classes: Classes, name: str) -> None:
    settings, cuts = classes.evidence.outcome, list(classes.chosen[name].cuts)
    values = table.numbers(name, classes.evidence.rows)
    step = 10.0 ** np.floor(np.log10((np.fmax.reduce(values) - np.fmin.reduce(values)) / 50 or 1))
    step = float(max(step, 1) if (np.nan_to_num(values) % 1 == 0).all() else step)

    def move(place: int, cut: float | None) -> None:
        move_cuts(
            settings, name, [*cuts[:place], *([] if cut is None else [cut]), *cuts[place + 1 :]]
        )

    show.text(
        "A class starts at each cut. Change a cut to see what it costs, or empty it to join two"
        " classes.",
        "aside",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for place, cut in enumerate([*cuts, None]):
            label = "Add a cut" if cut is None else f"Cut {place + 1}"
            widget, look = partial(st.number_input, value=None), {"format": "%g", "width": 160}
            controlled(
                widget,
                label,
                cut,
                partial(move, place),
                label,
                step=step if step > 0 else 1.0,
                **look,
            )
        moved = name in settings.cuts
        st.button(
            "Back to the best cuts",
            on_click=attempt,
            args=[move_cuts, settings, name, None],
            disabled=not moved,
        )


def classes_tab(settings: Outcome) -> None:
    if stale := [name for name in settings.cuts if name not in table.numeric_columns]:
        kept = {name: cuts for name, cuts in settings.cuts.items() if name not in stale}
        st.button(
            "Forget the cuts that do not fit this table",
            on_click=partial(outcome_form.change, cuts=kept),
        )
    classes = space.latest("classes", key, lambda: classes_of(gather_evidence(table, study)))
    overview = information_view(classes)
    finding(overview.finding)
    numeric = [name for name, each in classes.chosen.items() if each.groups is None]
    by_best = sorted(
        classes.best, key=lambda name: -classes.best[name].iv
    )  # so that moving a cut moves no column
    first = next((name for name in by_best if name in numeric), None)
    name = choice("Column", by_best, "classed column", first, width=480)
    if name in numeric:
        cut_editor(classes, name)
    view = class_view(classes, name)
    show.text(view.finding)
    show.blocks(view.blocks, "classes")
    show.blocks(overview.blocks, "information")
    for note in classes.notes:
        show.text(note, "aside")
    with st.expander("Advanced"), st.container(horizontal=True):
        bound(
            st.number_input,
            "Most classes",
            "outcome.max_classes",
            min_value=2,
            max_value=30,
            width=200,
        )
        limits = {"min_value": 0.0, "max_value": 0.5, "step": 0.01, "format": "%g", "width": 200}
        bound(st.number_input, "Least share of rows in a class", "outcome.min_share", **limits)


def use_points(settings: dict[str, Any]) -> None:
    """Points that cannot score this table are refused here, while they can still be mended."""
    if model := typed_model(table, study.changed(scorecard=settings)):
        model.score(table, kept_rows(table, study.objects)[0])
    space.change(scorecard=settings)


def use_typed(points: pd.DataFrame) -> None:
    use_points(read_points(points).model_dump(include={"base", "points"}))


def points_editor(model: ScorecardModel) -> None:
    show.text(
        "Give each line a range or a category. (missing) is for gaps and (other) for any other"
        " value. Cells can be pasted from a spreadsheet.",
        "aside",
    )
    typed = st.data_editor(
        model.points_table(), key=f"points {hash(model)}", num_rows="dynamic", placeholder=""
    )
    st.button("Use these points", on_click=attempt, args=[use_typed, typed])
    upload(
        "Or upload a table with these headings, or a saved scorecard",
        "points file",
        lambda name, content: use_points(points_in_file(content, name)),
    )


def scorecard_tab() -> None:
    fit_anew = partial(space.change, scorecard={"base": 0, "points": ()})
    if study.scorecard is None:
        finding("There is no scorecard yet. Fit one to the outcome, or type in a table of points.")
        show.text(
            "A scorecard gives points for each class of each column, and ranks by their sum.",
            "aside",
        )
        st.button("Fit a scorecard", type="primary", on_click=fit_anew, disabled=outcome is None)
        with st.expander("Type in a table of points"):
            points_editor(ScorecardModel(points=()))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if study.scorecard.points:
            st.button("Fit a scorecard instead", on_click=fit_anew, disabled=outcome is None)
        else:
            offered = [name for name in table.frame if not outcome or name != outcome.column]
            everything = "All that have no other role"
            bound(
                st.multiselect,
                "Columns",
                "scorecard.columns",
                options=offered,
                placeholder=everything,
            )
        st.button("Remove the scorecard", on_click=partial(space.change, scorecard=None))
    if model := typed_model(table, study):
        view = typed_view(model, table, study, space.focus)
        notes = model.score(table, kept_rows(table, study.objects)[0])[2]
    else:
        card = space.latest(
            "scorecard", key, lambda: fitted_scorecard(gather_evidence(table, study))
        )
        model, view, notes = card.model, fitted_view(card, space.focus), card.notes
    finding(view.finding)
    show.blocks(view.blocks, "scorecard")
    for note in notes:
        show.text(note, "aside")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download("Save as a fixed model", model.to_bytes, "scorecard.json")
        show.download("Table of points", partial(csv_bytes, model.points_table()), "points.csv")
        st.page_link("screens/outcomes.py", label="Compare it with the methods")
        st.page_link("screens/model.py", label="Score new rows with the saved file")
    with st.expander("Change the points by hand"):
        points_editor(model)
    if not study.scorecard.points:
        with st.expander("Advanced"), st.container(horizontal=True):
            bound(
                st.selectbox,
                "Fit",
                "scorecard.fit",
                options=list(FITS),
                format_func=FITS.get,
                width=340,
            )
            bound(
                st.number_input,
                "Cross-validation folds",
                "scorecard.folds",
                min_value=2,
                max_value=20,
                width=200,
            )


label, tab = tabs(["Classes", "Scorecard"], "classes and scorecard")
with tab:
    if label == "Scorecard":
        scorecard_tab()
    elif outcome:
        classes_tab(outcome)
    else:
        finding("Choose an outcome and its good values, to see which columns tell goods from bads.")
        show.text("The example 'credit' has one. A typed scorecard needs none.", "aside")
