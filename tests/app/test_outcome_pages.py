import pytest
from streamlit.testing.v1 import AppTest

from workbench.app.launch import SCRIPT
from workbench.app.workspace import Workspace

TABS = "classes and scorecard 2"


def opened(page, example="credit", **changes):
    app, space = AppTest.from_file(str(SCRIPT), default_timeout=120), Workspace.of_example(example)
    space.change(methods={"run": ["uti", "sar"]}, **changes)
    app.session_state["workspace"] = space
    return app.switch_page(f"screens/{page}.py").run(), space


def words(app):
    assert not app.exception
    return " ".join(each.proto.body for each in app.get("html"))


def click(app, label):
    app.session_state[TABS] = "Scorecard"
    return next(each for each in app.button if each.label == label).click().run()


def test_credit_opens_filled_in():
    app, _ = opened("outcomes")
    assert "separates good from bad best is uti (Gini 0.26" in words(app)
    assert len(app.get("vega_lite_chart")) == 4


def test_an_outcome_is_chosen_step_by_step():
    app, space = opened("outcomes", "cars")
    assert "Choose the column" in words(app)
    assert "Say which values of am" in words(app.selectbox("outcome column").select("am").run())
    assert "Gini" in words(app.multiselect("outcome good").select("1").run())
    assert "follows disp" in words(app.selectbox("outcome column").select("disp").run())
    assert space.study.outcome.good == ()


def test_a_cut_is_moved_removed_and_restored():
    app, space = opened("scorecard")
    assert "Your cuts cost" in words(app.number_input("Cut 3").set_value(20).run())
    app.number_input("Cut 1").set_value(None).run()
    app.number_input("Add a cut").set_value(60).run()
    assert space.study.outcome.cuts == {"duration_in_month": (12, 20, 27, 36, 45, 60)}
    click(app, "Back to the best cuts")
    assert not space.study.outcome.cuts


def test_a_scorecard_is_fitted_retyped_and_goes_with_its_outcome():
    app, space = opened("scorecard")
    app.session_state[TABS] = "Scorecard"
    assert "cross-validated Gini of 0.5" in words(click(app.run(), "Fit a scorecard"))
    fitted = space.result.scores["scorecard"]
    assert "typed scorecard" in words(click(app, "Use these points"))
    assert space.result.scores["scorecard"].equals(fitted)
    click(app, "Fit a scorecard instead")
    assert "scorecard was removed" in words(app.multiselect("outcome good").set_value([]).run())
    assert space.study.scorecard is None


@pytest.mark.parametrize(
    ("column", "said"), [("mpg", "gives points for 1 column"), ("mgp", "Not changed")]
)
def test_points_are_uploaded_without_an_outcome(column, said):
    app, _ = opened("scorecard", "cars")
    app.session_state[TABS] = "Scorecard"
    app.run().file_uploader("points file 0").upload(
        "p.csv", f"Column,At least,Points\n{column},20,5\n".encode()
    )
    app.session_state[TABS] = "Scorecard"
    assert said in words(app.run())
