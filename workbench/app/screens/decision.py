from typing import Any

import pandas as pd
import streamlit as st

from workbench.analyses.decision.deciding import decide, seconds_for_chances
from workbench.analyses.decision.terms import measures
from workbench.analyses.decision.view import decision_view
from workbench.app import show, widgets
from workbench.app.widgets import bound, controlled, workspace
from workbench.core.ranking import CONSENSUS
from workbench.messages.errors import StudyError
from workbench.study.decision import Decision

AT_ONCE = 1.5  # seconds
FEWER_DRAWS = 200
BEST, BUDGET, BANDS = "The best few", "Within a budget", "Bands by score"

space = workspace()
result, settings = space.result, space.study.decision or Decision()
rule = BANDS if settings.bands else BUDGET if settings.budget else BEST
amounts = result.table.numeric_columns
measuring = [key for key in result.rankings_and_consensus if measures(result, key)]
headline = st.container()


def change(**changes: Any) -> None:
    space.change(decision=settings.changed(**changes))


def choose_rule(chosen: str) -> None:
    """Each rule starts from values that fit the table, for the user to overwrite."""
    cleared: dict[str, Any] = {"select": None, "budget": {}, "pass_over": False, "bands": {}}
    if chosen == BEST:
        change(**cleared | {"select": 1})
    elif chosen == BUDGET:
        if not amounts:
            raise StudyError("A budget needs a column of numbers that holds the costs.")
        costs = [each.name for each in space.study.criteria if each.direction == "min"]
        column = next(name for name in (*costs, *amounts) if name in amounts)
        change(
            **cleared | {"budget": {column: round_figure(result.table.column(column).sum() / 4)}}
        )
    else:
        if not measuring:
            raise StudyError(
                "Bands need a method whose score measures, such as the weighted sum.",
                settings=["methods.run"],
            )
        key = next(each for each in (settings.ranking, "uti", *measuring) if each in measuring)
        scores = pd.Series(result.ranking(key).scores)
        starts = {round_figure(scores.quantile(0.4)): "reserve"}
        starts[round_figure(scores.quantile(0.75))] = "accept"
        bands = {name: start for start, name in sorted(starts.items(), reverse=True)}
        change(**cleared | {"bands": bands, "tie_break": (), "ranking": key})


def round_figure(value: float) -> float:
    return float(f"{value:.2g}")


def set_bands(table: pd.DataFrame) -> None:
    """A row that has just been added starts below the others."""
    bands: dict[str, float] = {}
    for place, (name, least) in enumerate(table.fillna("").to_numpy(), 1):
        name = name.strip() or f"band {place}"
        if name in bands:
            raise StudyError(f"Two bands are called '{name}'. Give each its own name.")
        lowest = min(bands.values(), default=1)
        below = 0 if lowest > 0 else lowest - 1
        bands[name] = widgets.typed_number(least) if least.strip() else below
    change(bands=bands)


controlled(
    st.radio, "Decide by", rule, choose_rule, "rule", options=[BEST, BUDGET, BANDS], horizontal=True
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    if rule == BUDGET:
        for column, amount in settings.budget.items():
            others = {name: each for name, each in settings.budget.items() if name != column}
            controlled(
                st.selectbox,
                "Column of costs",
                column,
                lambda new, rest=others, kept=amount: change(budget=rest | {new: kept}),  # type: ignore[misc]
                f"cost column {column}",
                options=amounts,
            )
            controlled(
                st.number_input,
                "Amount to spend",
                amount,
                lambda new, name=column: change(budget={**settings.budget, name: new}),  # type: ignore[misc]
                f"amount {column}",
                min_value=0.0,
                step=1.0,
                format="%g",
            )
    if rule != BANDS:
        controlled(
            st.number_input,
            "How many at most",
            settings.places,
            lambda new: change(select=new),
            "decision.select",
            min_value=1,
            step=1,
            placeholder="No limit",
        )
    if settings.ranking in measuring or settings.minimum is not None:
        controlled(
            st.number_input,
            "Minimum score",
            settings.minimum,
            lambda new: change(minimum=new, select=settings.places),
            "decision.minimum",
            format="%g",
            placeholder="None",
        )
if rule == BUDGET:
    bound(st.checkbox, "Go on past what the budget cannot afford", "decision.pass_over")
if rule == BANDS:
    starts = [(name, f"{least:.12g}") for name, least in settings.bands.items()]
    widgets.edited_frame(
        pd.DataFrame(starts, columns=["Band", "From the score"]),
        set_bands,
        "decision.bands",
        num_rows="dynamic",
        hide_index=True,
        width=420,
    )
with st.container(horizontal=True, vertical_alignment="bottom"):
    if rule != BANDS:
        bound(
            st.multiselect,
            "Break ties on",
            "decision.tie_break",
            options=[each.name for each in space.study.criteria]
            + [each.name for each in space.study.groups],
            format_func=space.study.label_of,
            placeholder="Nothing: a tie is shown",
        )
    if len(result.rankings) > 1 or settings.ranking != CONSENSUS:
        needs_a_measure = settings.bands or settings.minimum is not None
        bound(
            st.selectbox,
            "Ranking that decides",
            "decision.ranking",
            options=measuring if needs_a_measure else [CONSENSUS, *result.rankings],
            format_func=lambda key: "The main ranking" if key == CONSENSUS else result.name_of(key),
        )
controlled(
    st.checkbox,
    "Put this decision in the report and the files",
    space.study.decision is not None,
    lambda wanted: space.change(decision=settings if wanted else None),
    "decision held",
)

quick = seconds_for_chances(result, settings.ranking) <= AT_ONCE
draws = None
if not quick:
    asked = (space.study.robustness and space.study.robustness.draws) or FEWER_DRAWS
    draws = asked if st.toggle("Try other weights, which takes a while") else 0
key = space.key, space.group, draws
decided = space.latest("decision", key, lambda: decide(result, draws=draws))
view = decision_view(decided, space.focus)
with headline:
    show.text(view.finding, "finding")
for note in decided.notes:
    show.text(note, "warning")
show.blocks(view.blocks, view.title)
