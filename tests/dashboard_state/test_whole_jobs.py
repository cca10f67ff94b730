"""Questions that users come with, answered through the pages and checked against the library."""

import pytest

import workbench as wb
from tests.app.driving import click, go, opened, shown, upload, words
from workbench.app import remedies
from workbench.app.workspace import Workspace


def test_how_sure_norways_rank_is(shared):
    path = shared / "files/HDR25_Statistical_Annex_HDI_Table.xlsx"
    app = upload(opened(), path.name, path.read_bytes())
    space = app.session_state.workspace
    parts = ("Life expectancy", "Expected years", "Mean years", "Gross national")
    space.adopt({"maximize": [name for name in space.table.frame if name.startswith(parts)]})
    go(app, "data", remedies.OBJECTS).selectbox("exclude from").select(
        "Very high human development"
    )
    assert "ranks first of 193" in words(go(shown(app), "ranking"))
    app.selectbox("focus").select("Norway")
    assert "Norway" in words(go(shown(app), "robustness").main)


def test_the_best_cars_by_pareto_slicing_and_why():
    app = opened("pareto", address="car-evaluation")
    assert "1,728 objects in 16 layers, 1 is dominated by no other: row 1728" in words(app)
    app.selectbox("focus").select("1296")
    assert "Dominating row 1296: 1 object" in words(shown(app))
    assert "better on buying" in words(go(app, "explain", "Head to head"))


def test_which_method_predicts_repayment():
    result = wb.compare("credit")
    best = wb.validate(result).summary["gini"].idxmax()
    finding = words(opened("outcomes", address="credit").main).partition("</p>")[0]
    assert result.name_of(best).lower() in finding.lower()


def test_what_drives_drape_as_its_threshold_rises(shared):
    path = shared / "data/ssi_2016.csv"
    app = upload(opened(), path.name, path.read_bytes())
    app.session_state.workspace.adopt({"maximize": "*"})
    assert "cannot separate the" in words(shown(app))
    drivers = wb.relevance(wb.compare(path, maximize="*"), within="drape").idxmax()
    go(app, "relevance").selectbox("relevance of").select("drape")
    text = words(shown(app))
    lowest, _, highest = text.partition("main drivers of DRAPE at threshold 0.5.")
    assert drivers.iloc[0] in lowest.rpartition("<p")[2]
    assert drivers.iloc[-1] in highest.partition("</p>")[0]


def test_what_drives_the_published_hdi_and_which_methods_agree_with_it(shared):
    app = upload(opened(), "hdi.csv", (shared / "data/hdi_2023.csv").read_bytes())
    space = app.session_state.workspace
    criteria = ["life_expectancy", "expected_years_schooling", "mean_years_schooling"]
    space.adopt({"maximize": [*criteria, "gni_per_capita"]})
    go(app, "experts", "Outside rankings").multiselect("references").select("hdi")
    drivers, agreement, *_ = (each.value for each in shown(app).dataframe)
    assert "hdi is driven most by" in words(app)
    assert len(drivers) == 4 and (drivers["Coefficient"] > 0).all()
    shown_agreement = agreement.set_index("Ranking")["Spearman"]
    for key, scores in space.result.scores[["pca", "uti", "sar", "dom", "drape"]].items():
        expected = scores.corr(space.table.frame["hdi"], method="spearman")
        assert shown_agreement[space.result.name_of(key)] == pytest.approx(expected, abs=1e-4)


def test_experts_are_reconciled_and_removed():
    space = Workspace.of_example("cars")
    space.change(experts={"weights": {"mpg": 1}})
    app = opened("experts", space, "Experts")
    assert "stated weights, Toyota Corolla ranks first" in words(app)
    space.change(experts={"order": ["Maserati Bora", "Toyota Corolla"]})
    shown(app).slider[0].set_value(1.0)
    assert "reconciled weights, Maserati Bora ranks first" in words(shown(app))
    assert "Enter the experts' view" in words(click(app, "Remove the experts' opinion"))
