import pytest

import workbench as wb
from tests.app.driving import go, opened, shown, words
from tests.dashboard_way_in.sheets import data_of, edit, sheet
from workbench.analyses.methods import choosing
from workbench.app.workspace import Workspace


def page(screen, example="cars", tab=None):
    space = Workspace.of_example(example)
    return opened(screen, space, tab), space


def marked(app):
    return [row["key"] for row in data_of(app, "ranking")["rows"] if row["state"] == "marked"]


def test_a_method_that_cannot_apply_says_why_before_it_is_chosen():
    space = Workspace.of_example("cars")
    space.change_criterion("am", direction="max")  # it holds zeros
    app = opened("methods", space)
    listed = sheet(app, "method list")
    assert listed["run"]["wpm"] is None and "'am'" in listed["remark"]["wpm"]
    app.selectbox("official").select("wpm").run()
    assert "Weighted product does not apply" in words(app) and space.result.official is None
    edit(app, "method list", ("topsis", "run", True), ("pca", "run", False))
    assert set(space.result.keys) == {"drape", "uti", "sar", "dom", "pareto", "topsis"}
    space.change_criterion("gear", direction="max", ordinal=True)
    assert "uti" not in space.result.keys  # ticking another method did not name it
    assert "needs numbers" in sheet(shown(app), "method list")["remark"]["uti"]


@pytest.mark.parametrize("example", ["cars", "tender"])
def test_each_preset_is_recognised_and_leaves_a_formula_official(example):
    study = Workspace.of_example(example).study
    for name in choosing.presets():
        study = choosing.with_preset(study, name)[0]
        assert choosing.present_preset(study) == name
        if example == "tender":
            assert choosing.official_method(study) == "composite"


def test_a_further_method_does_not_outvote_the_award_formula():
    app, space = page("methods", "tender")
    before = space.result.consensus
    edit(app, "method list", ("topsis", "run", True))
    assert "topsis" in space.result.keys and space.result.consensus.equals(before)
    app.selectbox("official").select("consensus").run()
    assert space.result.official is None


def test_the_official_method_gives_the_score_with_the_others_beside_it():
    app, space = page("ranking")
    app.selectbox("official").select("topsis").run()
    table, alone = sheet(app, "ranking"), wb.compare("cars", methods=["topsis"])
    expected = alone.scores["topsis"].to_dict()
    assert table["Score"].astype(float).to_dict() == pytest.approx(expected, abs=5e-4)
    assert table["Pareto layers"]["Lotus Europa"] == "=1"
    app.session_state["beside the rank"] = "Methods' scores"
    table = sheet(shown(app), "ranking")
    assert list(table)[3] == "PCA index"
    expected = space.result.scores["uti"].to_dict()
    assert table["Weighted sum"].astype(float).to_dict() == pytest.approx(expected, abs=5e-4)


def test_a_parameter_that_does_not_fit_is_refused_and_the_ranking_stays():
    app, space = page("methods", "states")
    edit(app, "method list", ("electre", "run", True))
    before = space.study
    go(app, "methods", "Parameters and details").selectbox("method").select("electre")
    shown(app).text_input("electre.q").input("5")
    assert "Not changed" in words(shown(app))
    assert space.study == before and "electre" in space.result.keys


def test_the_highlight_survives_an_empty_search_and_its_page_is_opened():
    app, space = page("ranking", "auto-mpg")
    third = sheet(app, "ranking").index[2]
    edit(app, "ranking", (third, "row", None))
    app.main.text_input[0].input("zzz").run()
    assert "No name contains" in words(app) and sheet(app, "ranking").empty
    app.main.text_input[0].input("").run()
    assert marked(app) == [third] == [space.focus]
    space.highlight(last := space.result.consensus["rank"].idxmax())
    assert marked(shown(app)) == [last]


def test_a_heading_sorts_the_best_first_then_the_worst_then_not_at_all():
    app, _ = page("ranking")
    heading = next(name for name in sheet(app, "ranking") if name.endswith("↑") and "hp" in name)
    firsts = [sheet(edit(app, "ranking", ("", heading, None)), "ranking").index[0] for _ in "123"]
    assert firsts == ["Maserati Bora", "Honda Civic", "Lotus Europa"]


def test_the_experts_order_is_built_moved_and_shortened():
    app, space = page("experts")
    app.radio("expert way").set_value("order").run()
    for name in ("Valiant", "Fiat 128", "Merc 230"):
        app.selectbox("expert object").select(name).run()
    edit(app, "expert order", ("Merc 230", "place", "1"), ("Valiant", "remove", None))
    assert space.study.experts.order == ("Merc 230", "Fiat 128")
    edit(app, "expert weights", ("mpg", "number", "2,5"))
    assert space.study.experts.weights == {"mpg": 2.5}


def test_a_group_that_cannot_be_ranked_is_still_shown():
    space = Workspace.of_example("cars")
    space.change(objects={"by": "carb", "only": "8"})
    app = opened("ranking", space)
    assert "Nothing is ranked in 8" in words(app)
    assert "The ranking rests on 4 criteria" in words(go(app, "criteria"))


def test_levels_dates_and_divided_values_have_bars_and_sort_by_what_they_mean():
    space = Workspace.of_example("cars")
    cells = b"Name,Grade,Time,Sales,Staff\n"
    cells += b"A,top,9:00:00,10,5\nB,bad,10:00:00,30,30\nC,so-so,2:00:00,9,3\n"
    space.open_table("t.csv", cells)
    order = {"Grade": ["bad", "so-so", "top"]}
    divided = {"maximize": ["Sales"], "denominators": {"Sales": "Staff"}}
    space.adopt({"order": order, "minimize": ["Time"], **divided})
    app = opened("ranking", space)
    rows = {row["key"]: row["cells"] for row in data_of(app, "ranking")["rows"]}
    assert [rows[name]["Grade"] for name in "ABC"] == [["top", 1], ["bad", 0], ["so-so", 0.5]]
    assert [float(rows[name]["Sales / Staff ↑"][0]) for name in "ABC"] == [2, 1, 3]
    assert list(sheet(edit(app, "ranking", ("", "Time ↓", None)), "ranking").index) == list("CAB")
