import pytest

import workbench as wb
from tests.app.driving import click, downloaded, opened, shown, words
from tests.dashboard_way_in.sheets import edit, sheet
from workbench.app import criteria_settings
from workbench.app.workspace import Workspace


def page(example="cars", **options):
    space = Workspace.of_example(example)
    space.adopt(options)
    return opened("criteria", space), space


def criterion(space, name):
    return next((each for each in space.study.criteria if each.name == name), None)


def test_quick_edits_are_each_used_or_refused():
    app, space = page()
    typed = ("mpg", "weight", "8,5"), ("hp", "weight", "much"), ("wt", "label", " Mass ")
    edit(app, "criteria", *typed, ("qsec", "weight", "-1"))
    assert [each.weight for each in space.study.criteria] == [8.5, 1, 1, 1]
    assert criterion(space, "wt").label == "Mass"
    assert "'much' is no number" in words(app) and words(app).count("Not changed") == 2
    assert sheet(app, "criteria")["share"]["mpg"] == "73.9%"  # 8.5 of 11.5


def test_a_ticked_column_waits_for_its_direction_and_is_weighed_in_scale():
    groups = {"thrift": ["mpg", "wt"], "pace": ["hp", "qsec"]}
    app, space = page(groups=groups, weights={"thrift": 70, "pace": 30})
    edit(app, "criteria", ("drat", "use", True))
    assert criterion(space, "drat") is None and "does not count yet" in words(app)
    edit(app, "criteria", ("drat", "sense", "min"))
    assert (criterion(space, "drat").direction, criterion(space, "drat").weight) == ("min", 50)
    edit(app, "criteria", ("drat", "group", "gearing"), ("hp", "use", False))
    assert [each.name for each in space.study.groups] == ["thrift", "pace", "gearing"]
    assert criterion(space, "hp") is None


def test_a_target_and_an_order_count_only_once_they_are_given():
    app, space = page()
    before = space.study
    edit(app, "criteria", ("hp", "sense", "target"))
    assert space.study == before
    app.text_input("first target").input("150").run()
    assert (criterion(space, "hp").target, criterion(space, "hp").direction) == (150, None)
    edit(app, "criteria", ("gear", "sense", "levels"))
    edit(app, "new levels", ("4", "place", "1"))
    assert criterion(space, "gear") is None
    click(app, "Use this order")
    assert criterion(space, "gear").levels == ("5", "3", "4")


def test_the_award_formula_is_built_from_the_rarer_settings():
    space = Workspace.of_example("cars")
    space.open_table("bids.csv", b"Bid,Plan,Team,Price\nA,8,6,100\nB,5,9,80\nC,7,7,160\n")
    app = click(opened("criteria", space), "Rank with these")
    edit(app, "criteria", ("Plan", "weight", "40"), ("Team", "weight", "30"))
    edit(app, "criteria", ("Price", "weight", "30"), ("Plan", "more", None))
    app.text_input("marks of Plan").input("0 to 7").run()
    assert "outside its scale" in words(app) and criterion(space, "Plan").marks is None
    app.text_input("marks of Plan").input("0-10").run()
    app.multiselect("share Plan").set_value(["Team"])
    edit(click(app, "Give"), "criteria", ("Price", "more", None))
    app.checkbox("ratio of Price").check().run()
    app = opened("ranking", space)
    app.toggle("out of 100").set_value(True).run()
    by_hand = {"A": 32 + 18 + 24, "B": 20 + 27 + 30, "C": 28 + 21 + 15}
    assert sheet(app, "ranking")["Score"].astype(float).to_dict() == pytest.approx(by_hand)


def test_every_setting_of_a_criterion_has_its_words():
    assert criteria_settings.WORDS.keys() == criteria_settings.FIELDS.keys()


def test_the_table_of_criteria_rebuilds_an_index_on_the_first_screen():
    app, _ = page("asem")
    assert sheet(app, "criteria")["use"].eq(True).sum() == 49
    content = downloaded(app, "Download the table of criteria")
    space = Workspace.of_example("asem")
    space.set_criteria([], groups=[])
    app = opened("ranking", space)
    app.main.file_uploader[0].upload("criteria.xlsx", content)
    assert "Took 49 criteria in 11 groups" in words(shown(app))
    assert space.result.scores.equals(wb.compare("asem").scores)
    assert list(sheet(app, "ranking"))[3:5] == ["Connectivity", "Sustainability"]
