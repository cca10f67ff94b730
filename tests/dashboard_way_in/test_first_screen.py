import pandas as pd
import pytest

import workbench as wb
from tests.app.driving import click, opened, words
from tests.dashboard_way_in.sheets import edit, sheet, sheets
from workbench.app.controls.ordering import moved
from workbench.app.workspace import Workspace

OWN_WORDS = (
    "Supplier\tPrice\tSpeed\tSupport\nAlder\tcheap\tfast\tbasic\nBirch\tmoderate\tfast\tpremium\n"
    "Cedar\tmoderate\tnormal\tstandard\nDogwood\texpensive\tslow\tbasic\n"
)


def first_screen(text):
    space = Workspace.of_example("cars")
    space.open_table("mine.csv", text.encode())
    return opened("ranking", space), space


def levels(space):
    return {each.name: each.levels for each in space.study.criteria}


def test_words_are_ranked_only_once_each_order_is_given():
    app, space = first_screen(OWN_WORDS)
    edit(app, "scale Support", ("basic", "place", "3"))
    click(app, "Rank with these")
    assert "Put the words of 'Price' and 'Speed' in order" in words(app)
    assert not space.study.criteria
    click(click(app, "This order is right"), "This order is right")
    assert list(sheet(app, "proposal")["best"]) == ["cheap", "fast", "premium"]
    click(app, "Rank with these")
    assert levels(space) == {
        "Price": ("expensive", "moderate", "cheap"),
        "Speed": ("slow", "normal", "fast"),
        "Support": ("basic", "standard", "premium"),
    }
    assert sheet(app, "ranking")["Rank"]["Dogwood"] == "4"


def test_one_order_serves_the_columns_that_share_words_either_way_round():
    app, space = first_screen(
        "Ort,Ruhe,Luft,Lärm\nA,mittel,hoch,gering\nB,hoch,Mittel,hoch\nC,gering,hoch,mittel\n"
    )
    assert list(sheets(app)) == ["proposal", "scale Ruhe"]
    edit(app, "scale Ruhe", ("hoch", "place", "1"))
    edit(app, "proposal", ("Lärm", "sense", "reversed"))
    click(app, "Rank with these")
    rising = ("gering", "mittel", "hoch")
    assert levels(space) == {"Ruhe": rising, "Luft": rising, "Lärm": rising[::-1]}


def test_what_is_left_out_is_named_and_no_direction_is_made_up_for_it():
    app, space = first_screen(
        "Bid,Price,Due,Insured,Time,Colour\nA,10,2024-03-01,TRUE,1:30:00,red\n"
        "B,12,2024-02-01,FALSE,0:45:00,blue\nC,11,2024-05-01,TRUE,2:00:00,red\n"
    )
    assert "Left out: Due, Insured, Time and Colour" in words(app)
    edit(app, "proposal", ("Due", "use", True))
    assert "Choose the direction of 'Due'" in words(click(app, "Rank with these"))
    senses = ("Due", "sense", "min"), ("Insured", "sense", "max"), ("Time", "sense", "min")
    edit(app, "proposal", *senses)
    assert list(sheet(app, "proposal")["best"][:4]) == ["10", "2024-02-01", "TRUE", "0:45:00"]
    click(app, "Rank with these")
    assert space.result.problem.scaled[1].tolist() == [0, 1, 0, 1]


def test_a_first_criterion_can_be_added_after_the_last_has_gone():
    app, space = first_screen("Name,Year\nA,2001\nB,2004\nC,2002\n")
    assert "Tick at least one" in words(click(app, "Rank with these"))
    click(edit(app, "proposal", ("Year", "sense", "max")), "Rank with these")
    space.remove_criterion("Year")
    app = opened("criteria", space)
    click(edit(app, "proposal", ("Year", "sense", "min")), "Rank with these")
    assert space.result.consensus["rank"]["A"] == 1


def test_a_place_moves_one_item_or_is_refused():
    assert moved("abcd", "a", "3") == list("bcad")
    assert moved("abcd", "d", " 1.") == list("dabc")
    for typed in ("0", "5", "", "1,5", "²"):
        with pytest.raises(wb.WorkbenchError, match="from 1 to 4"):
            moved("abcd", "a", typed)


def test_years_that_name_the_rows_are_offered_as_periods():
    rows = [f"{land},{2020 + t},{i * 7 + t * 3}" for i, land in enumerate("ABC") for t in (0, 1)]
    app, space = first_screen("\n".join(["Land,Year,Output", *rows]))
    click(click(app, "These are the same objects in 2 periods"), "Rank with these")
    assert list(sheet(app, "ranking").index) == ["C", "B", "A"]
    assert space.study.objects.period == "Year"


def test_a_table_of_criteria_on_another_sheet_is_offered(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        data = {"Name": list("ABC"), "x": [1, 5, 3], "y": [2, 9, 4]}
        pd.DataFrame(data).to_excel(book, sheet_name="Data", index=False)
        criteria = {"name": ["x", "y"], "direction": ["min", "max"], "weight": [3, 1]}
        pd.DataFrame(criteria).to_excel(book, sheet_name="Criteria", index=False)
    space = Workspace.of_example("cars")
    space.open_table(path.name, path.read_bytes())
    click(opened("ranking", space), "Rank with those")
    assert [(each.direction, each.weight) for each in space.study.criteria] == [
        ("min", 3),
        ("max", 1),
    ]


def test_choices_outlast_a_correction_and_a_wrong_reading():
    app, space = first_screen("Ort,Miete,Zimmer,Lage\nA,900,2,laut\nB,700,3,ruhig\nC,80,4,laut\n")
    choices = ("Miete", "sense", "min"), ("Zimmer", "use", False), ("Lage", "use", True)
    edit(app, "proposal", *choices)
    edit(app, "scale Lage", ("ruhig", "place", "1"))
    space.correct({("C", "Miete"): "800"})
    app.run()
    space.change_reading(transposed=True)
    app.run()
    space.change_reading(transposed=False)
    click(app.run(), "Rank with these")
    assert [(each.name, each.direction, each.levels) for each in space.study.criteria] == [
        ("Miete", "min", ()),
        ("Lage", "max", ("laut", "ruhig")),
    ]


def test_an_order_is_asked_for_again_when_a_correction_brings_a_new_word():
    app, space = first_screen("Ort,Lage\nA,laut\nB,ruhig\nC,laut\n")
    edit(app, "scale Lage", ("ruhig", "place", "1"))
    space.correct({("C", "Lage"): "idyllisch"})
    assert "Put the words of 'Lage' in order" in words(click(app.run(), "Rank with these"))


def test_a_doubt_about_the_reading_is_shown_before_anything_is_ranked():
    app, _ = first_screen(
        "Flat\tPrice\tArea\nA\t335.000 €\t55\nB\t190.000 €\t93\nC\t19.300 €\t75\n"
    )
    assert "decimal mark in 'Price'" in words(app)
