"""Pure classes, special codes, and the columns that a card takes unless told otherwise."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.scorecard.look_alikes import seeming_codes
from workbench.export.text import csv_bytes

HERE = Path(__file__).parent
CODED = HERE / "special-codes.csv"
REPAID = {"outcome": "Repaid", "good": "yes"}
RESULT = {"outcome": "result", "good": "good"}


def topics(notes):
    return [note.topic for note in notes]


def test_a_class_in_which_all_failed_is_used_and_pointed_out():
    frame = pd.read_csv(HERE / "prior-default.csv", index_col=0)
    (clean_bads, clean_goods), (bads, goods) = pd.crosstab(
        frame["Prior default"], frame["Repaid"]
    ).values
    assert (bads, goods) == (48, 0)
    good_shares = np.array([clean_goods, 0.5]) / clean_goods
    bad_shares = np.array([clean_bads, bads]) / (clean_bads + bads)
    values = wb.information_values(frame, **REPAID)
    assert values.index[0] == "Prior default"
    assert values["iv"].iloc[0] == pytest.approx(
        (good_shares - bad_shares) @ np.log(good_shares / bad_shares)
    )
    for fit in ("least-squares", "logistic"):
        card = wb.fit_scorecard(frame, **REPAID, fit=fit)
        assert min(card.model.points, key=lambda line: line.points).column == "Prior default"
        assert any(note.topic == "leak" and "'Prior default'" in note for note in card.notes)


def test_seeming_codes_are_asked_about_until_answered_either_way():
    asked = wb.information_values(CODED, **RESULT)
    denied = wb.information_values(CODED, **RESULT, special={"use": []})
    named = wb.information_values(CODED, **RESULT, special={"use": [-9999, -8888]})
    [question] = [note for note in asked.attrs["notes"] if note.topic == "special codes"]
    assert "-9999 and -8888" in question
    assert (question.level, question.settings) == ("warning", ("outcome.special",))
    assert "special codes" not in topics(denied.attrs["notes"] + named.attrs["notes"])
    assert denied.loc["use", "iv"] == asked.loc["use", "iv"] == pytest.approx(0.46, abs=0.01)
    assert named.loc["use", "iv"] == pytest.approx(1.2, abs=0.05)


def test_codes_have_their_own_points_in_every_form_of_the_card(tmp_path):
    card = wb.fit_scorecard(CODED, **RESULT, special={"use": [-9999, -8888, 77]})
    card.save(tmp_path / "card.json")
    new = pd.DataFrame({"use": [-9999, -8888, -5, 77]})
    for model in (
        card,
        wb.load_model(tmp_path / "card.json"),
        wb.read_points(csv_bytes(card.points_table())),
    ):
        # With one column, a score is its class's good rate. An absent code has the mean.
        assert list(model.score(new)[0]) == pytest.approx([40, 95, 95, 100 * 452 / 640], abs=1)
    assert any("no row has code 77" in note for note in card.notes)


def test_codes_on_the_command_line(cli, tmp_path):
    command = ("classes", str(CODED), "--outcome", "result", "--good", "good")
    assert "special codes?" in cli(*command)[2]
    assert "special codes?" not in cli(*command, "--special", "use=none")[2]
    study = str(tmp_path / "study.toml")
    named = ("--special", "use=-9999", "--special", "use=-8888")
    assert "code -8888" in cli(*command, *named, "--save-study", study)[1]
    assert wb.information_values(study=study).loc["use", "iv"] > 1.1
    assert cli(*command, *named, "--special", "use=none")[0] == 2


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*range(18, 80), 999, 999, 999], (999,)),
        ([*range(1, 6), 98, 98, 98, 99, 99, 99], (98, 99)),
        ([*range(40), -7, -7, -7, -9, -9, -9], (-9, -7)),
        ([*range(-50, 50), -9999, -9999, -9999], (-9999,)),
        ([*range(100), 99, 99, 99], ()),
        ([*range(-20, 20)] * 3, ()),
        ([-2, -1, 0, 1, 2] * 9, ()),
        ([199, 299, 499, 799, 999] * 9, ()),
    ],
)
def test_what_looks_like_a_code(values, codes):
    assert seeming_codes(np.array(values, float)) == codes


@pytest.mark.parametrize(
    ("file", "column"), [("month", "Month applied"), ("loan-number", "Loan no")]
)
def test_months_and_running_numbers_are_used_only_when_named(file, column):
    card = wb.fit_scorecard(HERE / f"{file}.csv", **REPAID)
    assert column not in card.model.columns
    assert any(note.topic == "predictors" and column in note for note in card.notes)
    assert wb.fit_scorecard(HERE / f"{file}.csv", **REPAID, columns=column).model.columns == [
        column
    ]


def test_which_columns_are_dates_or_numberings():
    random = np.random.default_rng(0)
    days = pd.Series(
        pd.Timestamp("2023-10-01") + pd.to_timedelta(random.integers(6, size=200) * 40, "D")
    )
    forms = ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%m/%Y", "%B", "%b-%y", "%d %b %Y"]
    out = {f"form {at}": days.dt.strftime(form) for at, form in enumerate(forms)} | {
        "stamp": days,
        "packed": days.dt.year * 100 + days.dt.month,
        "Month": days.dt.month,
        "Year": days.dt.year,
        "shuffled": random.permutation(200) + 7000,
        "customer_id": random.choice(10**7, 200, replace=False),
    }
    used = {
        "duration_in_month": random.integers(1, 13, 200),
        "Years employed": random.integers(12, size=200),
        "income": np.sort(random.choice(10**6, 200, replace=False)),
        "amount": random.integers(1900, 2100, 200),
        "band": random.choice(["1-2", "3-5", "6-10"], 200),
    }
    frame = pd.DataFrame(out | used | {"ok": random.random(200) < 0.6})
    assert set(wb.information_values(frame, "ok", good=True).index) == set(used)


def test_a_column_that_stops_being_a_criterion_stays_and_an_ignored_one_goes():
    settings = {"methods": ["uti"], "outcome": {"column": "Repaid", "good": "yes"}, "scorecard": {}}
    result = wb.compare(HERE / "format_1/loans.csv", ignore=["Age", "Housing"], **settings)
    columns = result.details["scorecard"].model.columns
    assert "Age" not in result.problem.criteria
    assert ("Age" in columns, "Housing" in columns) == (True, False)
    assert "Age" not in wb.fit_scorecard(result, ignore="Age").model.columns
    of_the_study = wb.compare("credit", methods=["uti"], ignore=["age_in_years"])
    assert "age_in_years" in wb.information_values(of_the_study).index


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": {"age_in_years": 2}}, "'weights' has no effect"),
        ({"methods": ["uti"]}, "'methods' has no effect"),
        ({"gaps": "median"}, "'gaps' has no effect"),
        ({"max_class": 3}, "Did you mean 'max_classes'"),
        ({"columns": "purpose", "cuts": {"age_in_years": [30]}}, "have no effect"),
        ({"columns": "purpose", "ignore": "purpose"}, "both chosen and ignored"),
        ({"special": {"purpose": [1]}}, "holds text"),
        ({"special": {"agee": [1]}}, "no column 'agee'"),
    ],
)
def test_an_option_that_cannot_take_effect_is_refused(options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.fit_scorecard("credit", **options)


def test_limits_and_folds_take_effect():
    card = wb.fit_scorecard("credit", columns="duration_in_month", max_classes=2, folds=3)
    assert (len(card.model.points), card.folds) == (2, 3)


def test_each_group_gets_what_it_would_get_alone():
    own = {"keep": {"housing": "own"}}
    values = wb.information_values("credit", by="housing")
    pd.testing.assert_frame_equal(values.loc["own"], wb.information_values("credit", **own))
    alone = wb.fit_scorecard("credit", columns="purpose", **own).model
    assert wb.fit_scorecard("credit", columns="purpose", by="housing")["own"].model == alone
    result = wb.compare("credit", methods="uti", by="housing", scorecard={"columns": "purpose"})
    assert result.groups["own"].details["scorecard"].model == alone
    assert wb.validate(result)["own"].best in ("uti", "scorecard")
