import pytest
from numpy.testing import assert_allclose

import workbench as wb
from tests.app.driving import click, go, opened, words
from tests.dashboard_way_in.sheets import edit, sheet
from workbench.analyses.agreement.view import MEASURES
from workbench.app.workspace import Workspace


def page(name):
    return opened(name, Workspace.of_example("cars"))


def shares(app):
    assert not app.exception
    problem = app.session_state.workspace.result.problem
    return dict(zip(problem.criteria, problem.weights, strict=True))


def test_an_order_of_importance_survives_a_change_of_criteria():
    app = page("weights")
    app.selectbox("scheme").select("roc").run()
    edit(app, "importance", ("wt", "place", "1"))
    assert shares(app)["wt"] == pytest.approx(25 / 48)
    edit(go(app, "criteria"), "criteria", ("drat", "sense", "max"))
    assert "'drat' comes last" in words(app)
    assert shares(app)["drat"] == pytest.approx(1 / 25)


def test_judgements_start_neutral_and_lead_to_weights():
    app = page("weights")
    app.selectbox("scheme").select("ahp").run()
    assert "Until you judge otherwise" in words(app)
    assert_allclose(list(shares(app).values()), 1 / 4)
    first, *others = (each.name for each in app.session_state.workspace.study.criteria)
    for other, times in zip(others, ("2", "-2", "1"), strict=True):
        edit(app, "judgements", (repr((first, other)), "times", times))
    assert_allclose(list(shares(app).values()), [2 / 9, 1 / 9, 4 / 9, 2 / 9])
    assert "cannot be checked" in words(app)
    edit(go(app, "criteria"), "criteria", (first, "use", False))  # it linked all the others
    assert list(shares(app)) == others and "Until you judge otherwise" in words(app)


def test_groups_are_added_nested_weighed_and_removed():
    app = page("weights")
    for name in ("all", "speed", "speed"):
        app.text_input("new group").input(name).run()
    assert "Not changed" in words(app)
    app.multiselect("group members").set_value(["hp", "qsec"]).run()
    edit(app, "groups", ("speed", "parent", "all"), ("speed", "weight", "6"))
    edit(app, "groups", ("all", "weight", "1"))
    assert shares(app)["hp"] == pytest.approx(1 / 6)
    assert sheet(app, "groups")["share"]["all"].startswith("33")
    app.selectbox("official").select("composite").run()
    details = app.session_state.workspace.result.details
    assert list(details["composite"].subindices) == ["all", "speed"]
    edit(app, "groups", ("all", "remove", None))
    assert shares(app)["hp"] == pytest.approx(3 / 8)
    edit(app, "groups", ("speed", "weight", ""), ("speed", "direction", "min"))
    assert shares(app)["hp"] == pytest.approx(1 / 4)
    assert "hp ↓" in sheet(go(app, "ranking"), "ranking")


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
    assert app.session_state.workspace.result.official == "pareto"  # the change was taken back


def test_the_agreement_page_under_every_measure():
    app = page("agreement")
    for measure, (title, _) in MEASURES.items():
        app.selectbox("measure").select(measure).run()
        assert title.split("'")[0] in words(app)
    assert "No ranking puts an object below one that it dominates" in words(app)
