"""The menu, refusals, the Data page, long work and downloads."""

import io

import pytest
from streamlit.testing.v1 import AppTest

import workbench as wb
from tests.app.driving import click, downloaded, go, links, opened, shown, upload, words
from workbench.app import echoes, long_work, navigation, remedies, show
from workbench.app.state import ranking
from workbench.app.widgets import typed_number
from workbench.app.workspace import Workspace
from workbench.pipeline.sources import example_study
from workbench.study.study import Study


def study(app):
    return app.session_state.workspace.study


def in_menu(study):
    return {each.name for screens in navigation.in_menu(study).values() for each in screens}


def test_a_plain_table_has_about_ten_pages_and_the_others_come_with_their_settings():
    plain = example_study("cars")
    assert len(in_menu(plain) - {"add"}) == 11
    assert in_menu(example_study("credit")) - in_menu(plain) == {"outcomes", "scorecard"}
    assert in_menu(example_study("gapminder")) - in_menu(plain) == {"trends"}  # one method votes
    offered = links(opened("add"))
    for screen in navigation.SCREENS.values():
        assert screen.applies is None or screen.title in offered


def test_every_screen_is_listed_and_every_section_of_a_study_has_a_place():
    assert {path.stem for path in navigation.FOLDER.glob("[!_]*.py")} == set(navigation.SCREENS)
    without_control = {"format", "description", "provenance"}
    assert set(Study.model_fields) - set(remedies.PLACES) == without_control


def test_a_setting_that_stops_the_ranking_is_refused_beside_its_control():
    app = opened("data", tab=remedies.OBJECTS)
    app.text_input("requirement").input("mpg > 900")
    assert "Not changed." in words(shown(app).tabs[2])
    assert not study(app).objects.where and not app.session_state.workspace.history
    assert app.text_input("requirement").value == "mpg > 900"  # still there, to be mended
    app.text_input("requirement").input("mpg >= 20")
    assert "14 of the table's 32" in words(shown(app)) and "Not changed" not in words(app)
    assert not study(click(app, "Remove")).objects.where


def test_a_threshold_that_does_not_fit_is_refused_and_every_method_still_runs(monkeypatch):
    monkeypatch.setattr(show, "link", lambda *place, **look: None)  # this page is the only one

    def page():
        import streamlit as st

        from workbench.app.widgets import controlled, try_changes, workspace

        def set_threshold(q):
            workspace().change(methods={"params": {"electre": {"q": q}}})

        try_changes()
        controlled(st.number_input, "q", 0.0, set_threshold, "q")

    app = AppTest.from_function(page, default_timeout=300)
    app.session_state.workspace = space = Workspace.of_example("states")
    space.change(methods={"run": ["default", "electre"]})
    before = space.result.scores
    app.run().number_input("q").set_value(5.0).run()
    assert "Not changed." in words(app) and space.result.scores.equals(before)


def test_an_error_links_to_its_control_and_bad_cells_become_gaps_at_a_click():
    app = upload(opened(), "t.csv", b"name,x\nFactor,1\na,1\nb,<5\nc,3\nd,hidden\ne,4")
    assert "Data: Correct cells" in links(app.main) and "--correct" not in words(app)
    click(go(app, "data", remedies.CELLS), "Treat the cells that are no numbers as gaps")
    assert list(app.session_state.workspace.result.unranked.index) == ["b", "d"]


def test_a_derived_column_is_edited_and_its_division_by_zero_is_a_gap():
    app = opened("data", tab=remedies.FORMULAS)
    app.text_input("derived_name").input("power")
    app.text_input("derived_expression").input("hp / wt")
    app.selectbox("derived_use").select("A criterion: more is better")
    assert study(click(app, "Derive")).criteria[-1].name == "power"
    app.text_input("derived power").input("hp / weight")
    assert "no column 'weight'" in words(shown(app))
    app.text_input("derived power").input("hp / am")
    assert len(shown(app).session_state.workspace.result.unranked) == 19  # the automatic cars
    assert len(study(click(app, "Remove")).criteria) == 4


@pytest.mark.parametrize(
    ("typed", "advice"), [("hp < 1,000", "no thousands separator"), ("hp at least 90", "operator")]
)
def test_a_slip_in_a_formula_is_explained_and_not_taken_for_a_missing_column(typed, advice):
    app = opened("data", tab=remedies.OBJECTS)
    app.text_input("requirement").input(typed)
    assert advice in words(shown(app))
    assert not study(app).objects.where
    app = opened("data", tab=remedies.FORMULAS)
    app.text_input("derived_name").input("new")
    app.text_input("derived_expression").input(typed)
    assert advice in words(click(app, "Derive"))


def test_a_requirement_is_picked_without_writing_a_formula():
    space = Workspace.of_example("cars")
    table = "Van,Price (£),Seller\nA,900,Jo's\nB,1200,Jo's\nC,800,Kim\nD,1000,Jo's\n"
    space.open_table("vans.csv", table.encode())
    space.adopt({"minimize": ["Price (£)"]})
    app = opened("data", space, tab=remedies.OBJECTS)
    assert "Give a value first" in words(click(app, "Require it"))
    app.selectbox("required way").select("is at most")
    app.text_input("required value Price (£)").input("1,000")
    click(app, "Require it").selectbox("required column").select("Seller").run()
    app.selectbox("required value Seller").select("Jo's")
    click(app, "Require it")
    assert list(space.result.problem.objects) == ["A", "D"]


def test_levels_that_mix_numbers_and_words_are_not_reported_as_slips():
    app = opened("data", Workspace.of_example("car-evaluation"))
    assert "1,728 objects" in words(app)
    assert "not clear numbers" not in words(app)


def test_row_weights_are_offered_typed_and_refused():
    app = opened("data", tab=remedies.FORMULAS)
    app.selectbox("row weights").select("1/occurrences(cyl)")
    assert f"count as {9 / (1 / 11 + 1 / 7 + 1 / 14):.1f} equal ones" in words(shown(app))
    for typed, reason in (("hp.real", "at position 3"), ("-hp", "negative (-110) for 'Mazda RX4'")):
        app.text_input("typed row weights").input(typed)
        assert reason in words(shown(app))
        assert study(app).objects.row_weights == "1/occurrences(cyl)"
    app.text_input("typed row weights").input("")
    assert "count equally" in words(shown(app))


def test_a_group_or_a_period_is_chosen_in_the_sidebar():
    table = b"name,year,x\nAsh,2020,1\nElm,2020,2\nOak,2020,3\nAsh,2021,6\nElm,2021,3\nOak,2021,4\n"
    space = Workspace.of_example("cars")
    space.open_table("years.csv", table)
    space.adopt({"maximize": "x", "by": "year"})
    app = opened("data", space, remedies.LAYOUT)
    app.selectbox("period").select("year")
    assert "Ash ranks first" in words(go(shown(app), "ranking"))
    app.selectbox("group").select("2020")
    assert "Oak ranks first" in words(shown(app))
    assert (study(app).objects.by, study(app).objects.only) == (None, "2020")


def test_over_periods_an_object_is_left_out_by_its_name_in_any_later_table():
    app = opened("data", tab=remedies.OBJECTS, address="gapminder")
    assert len(app.multiselect("objects.exclude").options) == 142
    app.multiselect("objects.exclude").select("Norway")
    space = shown(app).session_state.workspace
    head, *rows = space.origin.content.splitlines()
    upload(app, "next.csv", b"\n".join([head, *rows[::-1]]))
    assert len(space.result.objects) == 141 and "Norway" not in space.result.objects
    assert "(2)" not in words(go(app, "data", remedies.READING))
    assert go(app, "data", remedies.CELLS).dataframe[0].value.index[0] == "Zimbabwe 2007"


def test_gaps_are_filled_by_a_column_that_objects_share():
    table = b"name,code,zone,x\nFactor,,,1\na,p,n,1\nb,q,n,\nc,r,n,3\nd,s,w,8\ne,t,w,9\n"
    app = go(upload(opened(), "t.csv", table), "data", remedies.GAPS)
    app.selectbox("gaps").select("group-mean")
    assert shown(app).session_state.workspace.result.problem.raw.ravel().tolist()[:3] == [1, 2, 3]
    assert app.selectbox("objects.gap_group").options == ["zone"]


def test_an_answer_about_a_numbered_row_is_not_carried_to_the_next_file():
    space = Workspace.of_example("cars")
    space.open_table("t.csv", b"x,y\n1,2\n3,4\n5,7\n9,1\n")
    space.change_reading(rows={"3": "skip"})
    assert len(space.table.frame) == 3
    space.open_table("next.csv", b"x,y\n2,2\n1,2\n3,4\n5,7\n9,1\n")
    assert len(space.table.frame) == 5 and "no longer holds" in space.message


def test_a_renamed_column_is_matched_on_any_page():
    table = b"name,x,speed\nFactor,1,\na,1,3\nb,2,1\nc,3,2\n"
    app = upload(opened(), "t.csv", table)
    app.session_state.workspace.change_criterion("speed", direction="min", weight=4)
    upload(app, "next.csv", table.replace(b"speed", b"pace"))
    assert "There is no column 'speed'. Set aside: a criterion." in words(app)
    app.selectbox("match speed").select("pace")
    assert study(shown(app)).criteria[1].weight == 4 and "do not fit" not in words(app)


def test_a_slider_sets_a_share():
    app = opened()
    app.slider("weight hp").set_value(50.0)
    assert shown(app).session_state.workspace.result.problem.weights.max() == 0.5
    assert app.slider("weight mpg").value == 16.7


def test_an_old_value_that_the_browser_sends_back_is_no_change():
    app = opened()
    unseen = app.text_input(echoes.COUNTER).value
    app.slider("weight hp").set_value(50.0)
    shown(app).slider("weight hp").set_value(75.0)
    app.slider("weight mpg").set_value(25.0)  # the browser has not yet got 16.7
    app.text_input(echoes.COUNTER).input(unseen)
    assert [each.weight for each in study(shown(app)).criteria] == [1, 9, 1, 1]
    app.slider("weight mpg").set_value(25.0)  # now it is the user's own choice
    assert study(shown(app)).criteria[0].weight > 1


def test_the_quick_methods_show_first_on_a_large_table(monkeypatch):
    monkeypatch.setattr(ranking, "MANY_OBJECTS", 10)
    space = Workspace.of_example("cars")
    early = space.early
    assert "uti" in early.keys and "drape" not in early.keys
    assert space.result.scores[early.keys].equals(early.scores) and space.early is None


def test_the_early_ranks_are_drawn_and_then_give_way_to_the_whole_ranking(monkeypatch):
    monkeypatch.setattr(ranking, "MANY_OBJECTS", 10)
    said, say = [], show.text
    monkeypatch.setattr(show, "text", lambda text, *kind: (said.append(text), say(text, *kind)))
    app = opened("ranking", Workspace.of_example("cars"))
    assert any(text.startswith("So far by") and "Weighted sum" in text for text in said)
    assert "Lotus Europa ranks first" in words(app) and "So far by" not in words(app)


def test_finished_draws_survive_a_reload_and_only_they_join_the_report(monkeypatch):
    monkeypatch.setattr(long_work, "AT_ONCE_SECONDS", 0)
    app = opened("robustness")
    assert not (study(app).robustness and study(app).robustness.parts)
    app.button("start weights").click()
    assert "of 1,000 draws" in words(shown(app)) and study(app).robustness.parts == ("weights",)
    again = opened("robustness", address=app.session_state.workspace.id)
    assert "of 1,000 draws" in words(again)
    again.slider("weight hp").set_value(40.0)
    assert "of 1,000 draws" not in words(shown(again))


def test_large_jobs_are_allowed_on_the_page_that_their_refusal_links_to():
    (place,) = remedies.places_of(["methods.allow_large"])
    app = opened(place.screen, tab=place.tab)
    assert study(app.checkbox("methods.allow_large").check().run()).methods.allow_large


def test_short_work_opens_with_its_answer():
    assert "of 1,000 draws" in words(opened("robustness"))


def test_a_download_has_the_corrections_and_a_failed_one_says_why(monkeypatch):
    space = Workspace.of_example("cars")
    space.correct({("Valiant", "hp"): "999"})
    app = opened("data", space, remedies.CELLS)
    content = downloaded(app, "The table, with corrections")
    assert wb.read(io.BytesIO(content)).frame["hp"]["Valiant"] == 999

    def refuse(table):
        raise wb.WorkbenchError("There is no room.")

    monkeypatch.setattr("workbench.app.data_tabs.cells.table_csv", refuse)
    assert "not made. There is no room." in words(click(app, "The table, with corrections"))


def test_work_that_cannot_be_kept_says_so(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("WORKBENCH_DATA", str(tmp_path / "file"))
    app = opened()
    app.slider("weight hp").set_value(50.0)
    assert "will not survive a reload" in words(shown(app)) and "ranks first" in words(app)


def test_recent_work_is_opened_and_forgotten():
    first = upload(opened(), "t.csv", b"name,x\nFactor,1\na,1\nb,2\n").session_state.workspace
    app = click(opened("work"), "Open")
    assert study(app) == first.study
    app.button(f"forget {first.id}").click()
    assert "keeps 0 pieces" in words(shown(app))
    assert "no longer kept" in words(opened(address=first.id))


@pytest.mark.parametrize(
    ("typed", "number"),
    [("8,5", 8.5), ("8.5", 8.5), ("−3", -3), ("12 000", 12000), ("193,000", None), ("nan", None)],
)
def test_a_typed_number_is_read_in_one_way_or_refused(typed, number):
    if number is None:
        with pytest.raises(wb.StudyError, match=typed):
            typed_number(typed)
    else:
        assert typed_number(typed) == number
