"""Cards that come from files: those of format 1, and saved ones given as a study's points."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb

RELEASED = Path(__file__).with_name("format_1")
OUTCOME = ("--outcome", "ok", "--good", "yes")


@pytest.mark.parametrize("fit", ["least-squares", "logistic"])
def test_a_format_1_study_fits_the_card_that_it_did(fit, tmp_path):
    """The table has a pure class, months, a running number and an ignored criterion."""
    expected = pd.read_csv(RELEASED / "scores.csv", index_col=0)[fit]
    result = wb.compare(study=RELEASED / f"{fit}.toml")
    assert result.scores["scorecard"].to_dict() == expected.to_dict()
    wb.save_study(result.study, tmp_path / "again.toml")
    assert wb.compare(study=tmp_path / "again.toml").scores.equals(result.scores)


def test_a_format_1_card_scores_as_it_did():
    expected = pd.read_csv(RELEASED / "scores.csv", index_col=0)["logistic"]
    applied = wb.apply_model(RELEASED / "card.json", RELEASED / "loans.csv")
    assert applied.scores.to_dict() == expected.to_dict()


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """A card on a derived column and a column of percentages, and its table written two ways."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(10, 90, (300, 3)), columns=["debt", "income", "used"])
    risk = frame["debt"] / frame["income"] + frame["used"] / 30 + random.normal(size=300)
    frame["ok"] = np.where(risk < 3, "yes", "no")
    frame.assign(used=frame["used"].map("{}%".format)).to_csv("loans.csv", index=False)
    frame.assign(used=frame["used"] / 100).to_csv("fractions.csv", index=False)
    card = wb.fit_scorecard(
        "loans.csv", "ok", good="yes", derive={"load": "debt / income"}, columns=["load", "used"]
    )
    card.save("card.json")
    return card


def test_a_saved_card_brings_its_derived_columns(cli, saved):
    points = ("--points", "card.json")
    assert f"is {saved.in_sample_gini:.2f}" in cli("scorecard", "loans.csv", *OUTCOME, *points)[1]
    cli("scorecard", "loans.csv", *points, "--save-model", "again.json")
    assert wb.load_model("again.json").changed(description="") == saved.model.changed(
        description=""
    )
    cli(
        "validate", "loans.csv", "--maximize", "income", *OUTCOME, *points, "--save-study", "s.toml"
    )
    replayed = wb.validate(wb.compare(study="s.toml")).summary
    assert replayed.loc["scorecard", "gini"] == pytest.approx(saved.in_sample_gini)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("scorecard", "fractions.csv"), "as fractions"),
        (("validate", "fractions.csv", "--maximize", "income"), "as fractions"),
        (("scorecard", "loans.csv", "--derive", "load=debt*2"), "the study derives it as"),
        (("scorecard", "loans.csv", "--folds", "3"), "'folds' does not apply"),
        (("scorecard", "loans.csv", "--max-classes", "3"), "'max_classes' does not apply"),
        (("scorecard", "loans.csv", "--ignore", "debt"), "'ignore' does not apply"),
        (("validate", "loans.csv", "--maximize", "income", "--scorecard"), "Choose either"),
    ],
)
def test_what_does_not_go_with_a_saved_card_is_refused(cli, saved, arguments, message):
    code, _, err = cli(*arguments, *OUTCOME, "--points", "card.json")
    assert (code, message in " ".join(err.split())) == (2, True)


@pytest.mark.parametrize("derived", [(), ("--derive", "owed=used * income")])
def test_a_format_1_card_still_takes_a_workbooks_percentages_as_fractions(cli, tmp_path, derived):
    expected = pd.read_csv(RELEASED / "percent-scores.csv", index_col=0)["score"].to_dict()
    card, table = str(RELEASED / "percent-card.json"), str(RELEASED / "percent.xlsx")
    assert wb.apply_model(card, table).scores.to_dict() == expected
    study = str(tmp_path / "study.toml")
    cli("scorecard", table, "--points", card, *derived, "--save-study", study)
    assert wb.compare(study=study, maximize="income").scores["scorecard"].to_dict() == expected


def test_a_new_card_scores_a_workbooks_percentages_as_it_was_fitted():
    table = RELEASED / "percent.xlsx"
    card = wb.fit_scorecard(table, "ok", good="yes", columns="used")
    assert list(card.model.apply(table).scores) == list(card.points.scores(card.sample))


def test_a_bad_cell_of_an_object_that_is_left_out_does_not_stop_a_cards_formula():
    lines = [{"column": "q", "below": 1, "points": 0}, {"column": "q", "at_least": 1, "points": 5}]
    table = wb.read(b"name,a,b\nx,1,2\ny,#DIV/0!,4\nz,3,1")
    card = {"points": lines, "derive": {"q": "a / b"}}
    result = wb.compare(table, maximize="b", exclude=["y"], scorecard=card)
    assert result.scores["scorecard"].to_dict() == {"x": 0, "z": 5}
