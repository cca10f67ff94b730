from pathlib import Path

import pytest
from numpy.testing import assert_allclose
from streamlit.testing.v1 import AppTest

import workbench as wb
from workbench.analyses.agreement.view import MEASURES
from workbench.app.workspace import Workspace


def page(name, example="cars"):
    app = AppTest.from_file(Path(wb.__file__).parent / "app" / "main.py", default_timeout=120)
    app.session_state.workspace = Workspace.of_example(example)
    return app.run().switch_page(f"screens/{name}.py").run()


def words(app):
    assert not app.exception
    return " ".join(each.proto.body for each in app.get("html"))


def click(app, label):
    next(each for each in app.button if each.label == label).click().run()


def shares(app):
    assert not app.exception
    problem = app.session_state.workspace.result.problem
    return dict(zip(problem.criteria, problem.weights, strict=True))


def test_an_order_of_importance_survives_a_change_of_criteria():
    app = page("weights")
    app.selectbox("scheme").select("roc").run()
    app.selectbox("importance 0").select("wt").run()
    assert shares(app)["wt"] == pytest.approx(25 / 48)
    app.session_state.workspace.change_criterion("drat", direction="max")
    assert "There is no ranking yet" in words(app.run())
    click(app, "Use this order")
    assert shares(app)["drat"] == pytest.approx(1 / 25)


def test_judgements_lead_from_no_ranking_to_weights():
    app = page("weights")
    app.selectbox("scheme").select("ahp").run()
    assert "There is no ranking yet" in words(app)
    first, *others = (each.name for each in app.session_state.workspace.study.criteria)
    for other, times in zip(others, (2, -2, 1), strict=True):
        app.selectbox(f"judge {(first, other)!r}").set_value(times).run()
    assert_allclose(list(shares(app).values()), [2 / 9, 1 / 9, 4 / 9, 2 / 9])
    assert "cannot be checked" in words(app)


def test_groups_are_added_nested_weighed_and_removed():
    app = page("weights")
    for name in ("speed", "all", "speed"):
        app.text_input("new group").input(name).run()
    assert "Not changed" in words(app)
    app.multiselect("group members speed").set_value(["hp", "qsec"]).run()
    app.selectbox("group parent speed").select("all").run()
    assert app.selectbox("group parent all").options == []
    app.number_input("group weight speed").set_value(6).run()
    app.number_input("group weight all").set_value(1).run()
    assert shares(app)["hp"] == pytest.approx(1 / 6)
    click(app, "Add the method composite")
    assert list(app.session_state.workspace.result.details["composite"].subindices) == [
        "speed",
        "all",
    ]
    app.button("remove group all").click().run()
    assert shares(app)["hp"] == pytest.approx(3 / 8)
    app.number_input("group weight speed").set_value(None).run()
    assert shares(app)["hp"] == pytest.approx(1 / 4)


def test_the_consensus_page_sets_rule_voters_and_weights():
    app = page("consensus")
    app.selectbox("consensus.rule").select("kemeny").run()
    app.multiselect("consensus.voters").set_value(["sar", "dom", "pareto"]).run()
    click(app, "Let each group share one vote")
    assert "each group shares one vote: Average rank and Dominance" in words(app)
    options = {"voters": ["sar", "dom", "pareto"], "method_weights": {"sar": 0.5, "dom": 0.5}}
    expected = wb.compare("cars", consensus="kemeny", **options)
    assert app.session_state.workspace.result.consensus.equals(expected.consensus)
    app.multiselect("consensus.voters").set_value(["pareto"]).run()
    app.number_input("vote pareto").set_value(0).run()
    assert "No method is left to vote" in words(app)
    click(app, "Weigh all methods equally")
    assert "over 1 method " in words(app)


def test_the_agreement_page_under_every_measure():
    app = page("agreement")
    for measure, (title, _) in MEASURES.items():
        app.selectbox("measure").select(measure).run()
        assert title.split("'")[0] in words(app)
    assert "No ranking puts an object below one that it dominates" in words(app)
