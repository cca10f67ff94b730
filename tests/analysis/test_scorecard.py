from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

import workbench as wb
from workbench.analyses.scorecard import points
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.analyses.scorecard.typed import read_points
from workbench.export.text import csv_bytes

SAVED = Path(__file__).with_name("scorecard_format_1.json")
COLUMNS = ["duration_in_month", "age_in_years", "purpose", "housing"]


@pytest.fixture(scope="module")
def credit():
    return wb.compare("credit", methods=["uti"]).table.frame


def fitted(frame, **more):
    return wb.fit_scorecard(frame, "creditability", good="good", **more)


def classed(frame, weights):
    good = frame["creditability"] == "good"
    for name in COLUMNS:
        found = wb.coarse_classes(frame[name], good, row_weights=weights)
        cells = frame[name].to_numpy(float) if found.groups is None else pd.Categorical(frame[name])
        yield found, found.classes_of(cells)


def test_points_are_least_squares_on_class_indicators(credit):
    frame = credit.assign(age_in_years=credit["age_in_years"].mask(np.arange(1000) % 9 == 0))
    weights = np.sqrt(frame["credit_amount"])
    indicators = [
        classes == place
        for found, classes in classed(frame, weights)
        for place in np.flatnonzero(found.weights)
        if place != found.weights.argmax()
    ]
    design = np.column_stack(indicators)
    peer = LinearRegression().fit(design, frame["creditability"] == "good", weights)
    card = fitted(frame, columns=COLUMNS, row_weights="sqrt(credit_amount)")
    assert card.model.base == round(100 * peer.intercept_)
    assert list(card.score(frame)[0]) == list(card.model.base + design @ (100 * peer.coef_).round())


def test_logistic_points_are_scaled_log_odds(credit):
    weights = np.sqrt(credit["credit_amount"]) / np.sqrt(credit["credit_amount"]).mean()
    design = np.column_stack([found.woe[classes] for found, classes in classed(credit, weights)])
    peer = LogisticRegression(C=1e9, tol=1e-10).fit(
        design, credit["creditability"] == "good", weights
    )
    expected = 600 + 20 * np.log2(np.exp(peer.decision_function(design)) / 50)
    card = fitted(credit, columns=COLUMNS, fit="logistic", row_weights="sqrt(credit_amount)")
    assert card.score(credit)[0] == pytest.approx(expected, abs=0.5 * 5)


@pytest.mark.parametrize("fit", ["least-squares", "logistic"])
def test_a_repeated_column_shares_its_points(credit, fit):
    once = fitted(credit, columns=["purpose"], fit=fit)
    twice = fitted(credit.assign(again=credit["purpose"]), columns=["purpose", "again"], fit=fit)
    assert twice.points.scores(twice.sample) == pytest.approx(once.score(credit)[0], abs=1)


def test_a_shuffled_outcome_has_a_cross_validated_gini_near_zero(credit):
    random = np.random.default_rng(0)
    cards = [
        fitted(credit.assign(creditability=random.permutation(credit["creditability"])))
        for _ in range(5)
    ]
    assert abs(np.mean([each.gini for each in cards])) < 0.06
    assert min(each.in_sample_gini for each in cards) > 0.25


def test_pooling_folds_does_not_bias_the_gini():
    """One weak column is the hard case: pooled points give about -0.07 here, even when centred."""
    random, ginis = np.random.default_rng(0), []
    for _ in range(150):
        frame = pd.DataFrame({"x": random.integers(2, size=100), "ok": random.random(100) < 0.7})
        ginis.append(wb.fit_scorecard(frame, "ok", good=True).gini)
    assert abs(np.mean(ginis)) < 0.03


def test_a_card_without_columns_has_gini_zero():
    """With uneven weights the folds' base scores differ, each against its own fold's outcomes."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"x": 1.0, "ok": random.random(60) < 0.5, "w": random.exponential(size=60) ** 2}
    )
    assert wb.fit_scorecard(frame, "ok", good=True, row_weights="w").gini == pytest.approx(
        0, abs=1e-12
    )


def test_a_fold_is_scored_without_its_own_outcomes(credit):
    sample = fitted(credit, columns=COLUMNS).sample
    folds = points.assign_folds(sample, 5, np.zeros(1000))
    assert list(np.bincount(folds, sample.good)) == [140] * 5
    flipped = points.Sample(
        **vars(sample) | {"good": np.where(folds == 0, 1 - sample.good, sample.good)}
    )
    before, after = (points.cross_validated_percentiles(each, folds) for each in (sample, flipped))
    assert (before == after)[folds == 0].all()
    assert (before != after)[folds != 0].any()


def test_the_comparison_ranks_by_the_card_and_judges_it_cross_validated():
    result = wb.compare("credit", methods=["uti"], scorecard={"columns": COLUMNS})
    card, summary = wb.fit_scorecard(result), wb.validate(result).summary
    assert list(result.scores["scorecard"]) == list(card.score(result.table)[0])
    assert "scorecard" not in result.voters
    assert summary.loc["scorecard", "gini"] == card.gini < card.in_sample_gini
    assert summary.loc["scorecard (in-sample)", "gini"] == card.in_sample_gini
    assert wb.validate(result).best == "scorecard"


def test_columns_with_another_role_are_no_predictors(credit):
    frame = credit[[*COLUMNS, "credit_amount", "creditability"]].assign(
        code=[f"c{i % 500}" for i in range(1000)]
    )
    derive = {"leak": "creditability == 'good'", "years": "duration_in_month / 12"}
    roles = {"references": ["age_in_years"], "row_weights": "credit_amount", "ignore": ["housing"]}
    card = fitted(frame, derive=derive, **roles)
    assert list(card.sample.cells) == ["duration_in_month", "purpose", "years"]
    assert dict(card.model.derive) == {"years": "duration_in_month / 12"}
    for name in ("creditability", "leak"):
        with pytest.raises(wb.StudyError, match="cannot also predict itself"):
            fitted(frame, derive=derive, columns=[name])
    derived = wb.information_values(
        frame, "long", good=1, derive={"long": "duration_in_month > 24"}
    )
    assert "duration_in_month" not in derived.index


def test_a_group_with_one_outcome_is_still_ranked(credit):
    frame = credit.assign(
        creditability=credit["creditability"].mask(credit["housing"] == "rent", "good")
    )
    settings = {
        "outcome": {"column": "creditability", "good": "good"},
        "scorecard": {"columns": ["purpose"]},
    }
    result = wb.compare(
        frame, minimize=["credit_amount"], methods=["uti"], by="housing", **settings
    )
    assert result.consensus["rank"].notna().all()
    assert list(result.scores["scorecard"].isna()) == list(frame["housing"] == "rent")
    assert any("No scorecard was fitted" in note for note in result.notes)


def test_a_saved_card_scores_new_rows_and_names_what_it_cannot():
    new = pd.DataFrame(
        {"age": [18, 30, None, 17, 40, 40], "home": ["Own ", "rent", "none", "own", "boat", None]},
        list("abcdef"),
    ).assign(debt=[1, 5, 1, 1, 1, 1], income=10)
    model = wb.load_model(SAVED)
    scores, reasons, notes = model.score(new)
    np.testing.assert_array_equal(scores, [49.5, 30, 55.5, np.nan, np.nan, np.nan])
    assert reasons.to_dict() == {
        "d": "its 'age' is '17', which has no points",
        "e": "its 'home' is 'boat', which has no points",
        "f": "it has no value for 'home'",
    }
    assert "'boat' and a gap in 'home'" in notes[1]
    alone = [
        model.score(wb.read(csv_bytes(new.iloc[[row]]), name=[], header_row=1))[0][0]
        for row in range(3)
    ]
    assert alone == list(scores[:3])


def test_a_card_survives_its_model_file_its_table_and_its_study(credit, tmp_path):
    card = fitted(credit, cuts={"age_in_years": [25.5, 40]})
    card.save(tmp_path / "card.json")
    assert wb.load_model(tmp_path / "card.json") == card.model
    assert any("hold in every fold" in note for note in card.notes)
    typed = read_points(csv_bytes(card.points_table()))
    settings = {
        "scorecard": {"base": typed.base, "points": typed.points},
        "outcome": {"cuts": {"x": [1]}},
    }
    result = wb.compare("credit", methods=["uti"], **settings)
    assert list(result.scores["scorecard"]) == list(card.score(credit)[0])
    wb.save_study(result.study, tmp_path / "study.toml")
    assert wb.load_study(tmp_path / "study.toml") == result.study


def test_codes_that_look_like_numbers_match_in_any_table():
    lines = [
        {"column": "c", "categories": name, "points": at}
        for at, name in enumerate(["007", "7b", "2"])
    ]
    model = ScorecardModel.parse({"points": lines})
    assert list(model.score(wb.read(b"c,x\n007,1\n2,1\n", name=[]))[0]) == [0, 2]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("age,,30,,1\nage,25,,,2", "overlap from 25 to 30"),
        ("age,30,20,,1", "at least 30 and below 20"),
        ("age,,30,,1\nage,,,old,2", "both ranges and categories"),
        ("home,,,own,1\nhome,,,OWN,2", "two lines for 'own'"),
        ("home,,,,1", "Row 1 .* either a range or a category"),
        ("home,,,own,1\nhome,,,rent,", "Row 2 .* has no points"),
        ("(base),,,,1", "at least one other"),
    ],
)
def test_a_faulty_table_of_points_is_refused(rows, message):
    with pytest.raises(wb.StudyError, match=message):
        read_points(f"Column,At least,Below,Category,Points\n{rows}\n".encode())


def test_a_table_of_counts_is_not_cross_validated():
    bads = [50, 100, 200, 300, 500, 700]
    counts = pd.DataFrame(
        {
            "grade": [1, 2, 3, 4, 5, 6] * 2,
            "fate": ["bad"] * 6 + ["good"] * 6,
            "n": bads + [1000 - n for n in bads],
        }
    )
    card = wb.fit_scorecard(counts, "fate", good="good", row_weights="n")
    listed = wb.fit_scorecard(
        counts.loc[counts.index.repeat(counts["n"]), ["grade", "fate"]], "fate", good="good"
    )
    padded = counts.assign(line=range(12), flag=counts["fate"] == "good")
    assert np.isnan(
        wb.fit_scorecard(padded, "fate", good="good", row_weights="n", columns=["grade"]).gini
    )
    assert np.isnan(
        wb.fit_scorecard(padded, "fate", good="good", row_weights="n", ignore="flag").gini
    )
    assert np.isnan(card.gini) and any("counts of goods" in note for note in card.notes)
    assert (
        card.in_sample_gini
        == pytest.approx(listed.in_sample_gini)
        == pytest.approx(listed.gini, abs=0.02)
    )
    result = wb.compare(
        counts,
        minimize="grade",
        row_weights="n",
        outcome={"column": "fate", "good": "good"},
        scorecard={},
    )
    assert [key for key in wb.validate(result).summary.index if "scorecard" in key] == [
        "scorecard (in-sample)"
    ]


def test_a_saved_scorecard_does_not_derive_from_other_rows():
    card = wb.fit_scorecard(
        "credit", derive={"n": "occurrences(purpose)"}, columns=["n", "duration_in_month"]
    )
    with pytest.raises(wb.WorkbenchError, match="no column 'n'"):
        wb.apply_model(card.model, wb.compare("credit").table.frame.head(3))


def test_a_bad_cell_of_an_object_that_is_left_out_does_not_stop_a_saved_card():
    card = read_points(b"Column,At least,Below,Points\nq,,1,0\nq,1,,5\n").changed(
        derive={"q": "a/b"}
    )
    table = wb.read(b"name,a,b\nx,1,2\ny,#DIV/0!,4\nz,3,1")
    assert wb.apply_model(card, table, exclude=["y"]).scores.to_dict() == {"x": 0, "z": 5}
