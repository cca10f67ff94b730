import streamlit as st

from workbench.analyses.outcomes.validation import (
    Validation,
    has_own_rankings,
    validate,
    validate_without_criteria,
)
from workbench.analyses.outcomes.view import comparison_blocks, outcome_finding, ranking_blocks
from workbench.app import outcome_form, show
from workbench.app.widgets import choice, workspace
from workbench.messages.errors import NoCriteria

space = workspace()


def validation() -> Validation:
    try:
        result = space.result
    except NoCriteria:
        if not has_own_rankings(space.study):
            raise
        key = space.key, space.group
        return space.latest(
            "validation", key, lambda: validate_without_criteria(outcome_form.scope())
        )
    return space.latest("validation", result, lambda: validate(result))


headline = st.container()
outcome = outcome_form.draw(ordered_too=True)
if outcome is None:
    asked = "Choose the column that says what really happened, to see which ranking foresaw it."
    if space.study.outcome:
        asked = f"Say which values of {space.study.outcome.column} count as good."
    with headline:
        show.text(asked, "finding")
    show.text(
        "Methods can agree and all be wrong. An outcome, such as repaid or defaulted, shows which"
        " of them separates good from bad. The example 'credit' has one.",
        "aside",
    )
else:
    found = validation()
    with headline:
        show.text(outcome_finding(found), "finding")
    show.notes(found.notes)
    show.blocks(comparison_blocks(found), "all rankings")
    st.divider()
    keys = [key for key in found.curves if key not in found.repeats]
    look = {"format_func": found.names.get, "width": 280}
    key = choice("Look closer at", keys, "validated ranking", found.best, **look)
    show.blocks(ranking_blocks(found, key), "one ranking")
    if outcome.good:
        label = "Class the columns, and set a scorecard against the methods"
        show.link("scorecard", label, icon=":material/arrow_forward:")
