from html import unescape
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import workbench as wb
from workbench.app.workspace import Workspace

MAIN = Path(wb.__file__).parent / "app" / "main.py"


def opened(page, space=None, tab=None):
    app = AppTest.from_file(MAIN, default_timeout=120)
    app.session_state["workspace"] = space or Workspace.of_example("cars")
    app.switch_page(f"screens/{page}.py")
    return shown(app, tab)


def shown(app, tab=None):
    if tab:
        app.session_state["experts page 3"] = tab
    app.run()
    assert not app.exception
    return app


def words(app):
    return " ".join(unescape(each.proto.body) for each in app.get("html"))


def click(app, label, tab=None):
    next(each for each in app.button if each.label == label).click()
    return shown(app, tab)


def study(app):
    return app.session_state["workspace"].study


def test_row_weights_are_offered_typed_and_refused():
    app = opened("rows")
    assert {"hp", "1/occurrences(cyl)"} <= set(app.selectbox("row weights").options)
    app.selectbox("row weights").select("1/occurrences(cyl)")
    assert f"count as {9 / (1 / 11 + 1 / 7 + 1 / 14):.1f} equal ones" in words(shown(app))
    app.text_input("typed row weights").input("hp.real")
    assert "at position 3" in words(shown(app))
    assert study(app).objects.row_weights == "1/occurrences(cyl)"
    app.text_input("typed row weights").input("-hp")
    assert "negative (-110) for 'Mazda RX4'" in words(shown(app))
    app.text_input("typed row weights").input("")
    assert "count equally" in words(shown(app))


def test_derived_criteria_requirements_and_groups():
    app = opened("rows")
    app.text_input("derived_name").input("power")
    app.text_input("derived_expression").input("hp / wt")
    app.selectbox("derived_use").select("A criterion: more is better")
    assert study(click(app, "Derive")).criteria[-1].name == "power"
    app.text_input("requirement").input("mpg >= 20")
    assert "14 of the table's 32" in words(click(app, "Require"))
    app.selectbox("by").select("am")
    assert "within 2 groups of am" in words(shown(app))
    assert not study(click(app, "Remove")).objects.where
    assert len(study(click(app, "Remove")).criteria) == 4


def test_hdi_as_a_reference_shows_its_agreement_and_coefficients(shared):
    space = Workspace.of_example("cars")
    space.open_table("hdi.csv", (shared / "data" / "hdi_2023.csv").read_bytes())
    criteria = [
        "life_expectancy",
        "expected_years_schooling",
        "mean_years_schooling",
        "gni_per_capita",
    ]
    space.adopt({"maximize": criteria})
    app = opened("experts", space)
    app.multiselect("references").select("hdi")
    drivers, agreement, _ = (each.value for each in shown(app).dataframe)
    assert "hdi is driven most by" in words(app)
    assert set(drivers["Criterion"]) == set(criteria)
    assert (drivers["Coefficient"] > 0).all()
    agreement = agreement.set_index("Ranking")["Spearman"]
    for key in ("pca", "uti", "sar", "dom", "pareto", "drape"):
        expected = space.result.scores[key].corr(space.table.frame["hdi"], method="spearman")
        assert agreement[key] == pytest.approx(expected, abs=1e-4)


def test_experts_are_entered_reconciled_and_removed():
    space, tab = Workspace.of_example("cars"), "Experts"
    space.change(experts={"weights": {"mpg": 1}})
    app = opened("experts", space, tab)
    assert "stated weights, Toyota Corolla ranks first" in words(app)
    app.radio("expert way").set_value("order")
    shown(app, tab).multiselect("expert order").set_value(["Maserati Bora", "Toyota Corolla"])
    shown(app, tab).slider("trust").set_value(1.0)
    assert "reconciled weights, Maserati Bora ranks first" in words(shown(app, tab))
    space.open_table("other.csv", b"car,mpg,hp,qsec,wt\nA,1,2,3,4\nB,2,1,4,3\n")
    shown(app, tab)
    if study(app).experts:
        click(app, "Remove the experts' opinion", tab)
    assert "Enter the experts' view" in words(app)


def test_a_pinned_consensus_shows_who_rose():
    tab = "Who rose and who fell"
    app = click(opened("experts", tab=tab), "Pin the present consensus", tab)
    assert "is pinned" in words(app)
    app.slider("weight hp").set_value(5.0)
    assert "rose most" in words(shown(app, tab))
    app.selectbox("table").select("strijov")
    assert "No name is ranked both times" in words(shown(app, tab))
    assert "Pin the present" in words(click(app, "Unpin", tab))


def test_a_held_model_scores_a_corrected_table_an_upload_and_refuses_another():
    space = Workspace.of_example("strijov")
    app = click(opened("model", space), "Hold it fixed")
    assert "still holds" in words(app)
    space.change(
        input={"corrections": [{"object": "Object1", "column": "Feature1", "value": "266"}]}
    )
    assert "A refit is advised" in words(shown(app))
    app.file_uploader("later table 0").upload("one.csv", b"name,Feature1,Feature2\nNew,3,40.33\n")
    assert "New scores 0.9617" in words(shown(app))
    click(app, "Close that table").selectbox("table").select("cars")
    assert "lacks 'Feature1'" in words(shown(app))
    assert "4 criteria, from 32 objects" in words(click(app, "Release this model"))
