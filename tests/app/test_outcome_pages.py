from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest

from tests.app.driving import click, downloaded, go, opened, shown, words
from workbench.app.workspace import Workspace

CODED = Path(__file__).parent.parent / "scorecard/special-codes.csv"


def example(name="credit", **changes):
    space = Workspace.of_example(name)
    space.change(methods={"run": ["uti", "sar"]}, **changes)
    return space


def test_credit_opens_filled_in():
    app = opened("outcomes", example())
    assert "separates good from bad best is Weighted sum (Gini 0.26" in words(app)
    assert len(app.get("vega_lite_chart")) == 4


def test_an_outcome_is_chosen_step_by_step():
    app = opened("outcomes", space := example("cars"))
    assert "Choose the column" in words(app)
    assert "Say which values of am" in words(app.selectbox("outcome column").select("am").run())
    assert "Gini" in words(app.multiselect("outcome good").select("1").run())
    assert "follows" in words(app.selectbox("outcome column").select("disp").run())
    assert space.study.outcome.good == ()


def test_a_cut_is_moved_removed_and_restored():
    app = opened("scorecard", space := example())
    assert "Your cuts cost" in words(app.number_input("Cut 3").set_value(20).run())
    app.number_input("Cut 1").set_value(None).run()
    app.number_input("Add a cut").set_value(60).run()
    assert space.study.outcome.cuts == {"duration_in_month": (12, 20, 27, 36, 45, 60)}
    click(app, "Back to the best cuts")
    assert not space.study.outcome.cuts


def test_a_scorecard_is_fitted_and_retyped():
    space = example(outcome={"cuts": {"age_in_years": [25.125, 40]}})
    app = opened("scorecard", space, "Scorecard")
    assert "cross-validated Gini of 0.5" in words(click(app, "Fit a scorecard"))
    fitted = space.result.details["scorecard"].points
    assert "typed scorecard" in words(click(app, "Use these points"))
    assert space.result.details["scorecard"].points.equals(fitted)
    assert "cross-validated" in words(click(app, "Fit a scorecard instead"))


def test_trying_another_outcome_wipes_no_setting():
    space = example(scorecard={"columns": ["purpose"]}, outcome={"cuts": {"credit_amount": [900]}})
    space.change_criterion("age_in_years", weight=3)
    before = space.study
    app = opened("outcomes", space)
    app.multiselect("outcome good").set_value([]).run()
    assert "Say which values" in words(app)
    app.multiselect("outcome good").set_value(["good"]).run()
    assert space.study == before
    app.selectbox("outcome column").select("age_in_years").run()
    assert "follows" in words(app)
    app.selectbox("outcome column").select("creditability").run()
    assert space.study == before


@pytest.mark.parametrize(
    ("answer", "codes", "value"),
    [("Yes, a class for each", (-9999, -8888), "1.2"), ("No, real amounts", (), "0.46")],
)
def test_the_question_about_codes_is_answered_either_way(answer, codes, value):
    space = Workspace.of_example("cars")
    space.open_table(CODED.name, CODED.read_bytes())
    space.change(outcome={"column": "result", "good": "good"})
    app = opened("scorecard", space)
    assert "hold special codes?" in words(app)
    said = words(click(app, answer))
    assert ("hold special codes?" in said, f"(information value {value}" in said) == (False, True)
    assert space.study.outcome.special == {"use": codes}


@pytest.mark.parametrize(
    ("column", "said"), [("mpg", "gives points for 1 column"), ("mgp", "Not changed")]
)
def test_points_are_uploaded_without_an_outcome(column, said):
    app = opened("scorecard", example("cars"), "Scorecard")
    points = f"Column,At least,Points\n{column},20,5\n".encode()
    app.file_uploader("points file 0").upload("p.csv", points)
    assert said in words(shown(app))


def test_a_saved_card_with_a_derived_column_is_uploaded():
    card = b"""{"format": 1, "kind": "scorecard", "derive": {"punch": "hp / wt"}, "points": [
        {"column": "punch", "below": 50, "points": 1}, {"column": "punch", "points": 9}]}"""
    app = opened("scorecard", space := example("cars"), "Scorecard")
    app.file_uploader("points file 0").upload("card.json", card)
    assert "gives points for 1 column" in words(shown(app))
    assert list(space.result.scores["scorecard"][["Valiant", "Lotus Europa"]]) == [1, 9]


def test_new_rows_are_scored_by_the_card_on_its_own_page():
    lines = [
        {"column": "age_in_years", "below": 30, "points": -10},
        {"column": "age_in_years", "at_least": 30, "points": 5},
    ]
    app = opened("scorecard", example(scorecard={"base": 50, "points": lines}))
    go(app, "scorecard", "Score new rows")
    app.file_uploader("later table 0").upload("new.csv", b"name,age_in_years\nA,22\nB,41\n")
    scored = pd.read_csv(BytesIO(downloaded(shown(app), "Save the scores")))
    assert list(scored["score"]) == [40, 55]


def test_a_card_is_checked_on_a_table_without_criteria():
    space = Workspace.of_example("cars")
    space.open_table(CODED.name, CODED.read_bytes())
    outcome = {"column": "result", "good": "good", "special": {"use": []}}
    space.change(outcome=outcome, scorecard={"folds": 5})
    assert "Scorecard (cross-validated) has Gini 0.28" in words(opened("outcomes", space))
