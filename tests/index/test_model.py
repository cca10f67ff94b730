import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import kendalltau

import workbench as wb
from workbench.analyses.model.fixed import apply_model
from workbench.analyses.model.view import applied_view, model_view
from workbench.analyses.scorecard.card import ScorecardModel

KEPT = Path(__file__).parent / "format_1" / "every-treatment.json"


@pytest.fixture(scope="module")
def strijov():
    result = wb.compare("strijov", methods="pca")
    return wb.fit_model(result), result.table.frame.astype(float), result.scores["pca"]


def untidy_table():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(
        rng.lognormal(1, 1, (24, 5)), columns=["income", "people", "heat", "cost", "cover"]
    )
    frame["service"] = rng.choice(["poor", "fair", "good"], 24)
    frame["grade"] = rng.choice([1, 2, 7], 24)
    frame["region"] = ["north", "south"] * 12
    frame.loc[[2, 5], "heat"] = frame.loc[7, "service"] = np.nan
    return frame.set_axis([f"town {number}" for number in range(24)])


EVERY_TREATMENT = {
    "derive": {
        "unused": "<row>",
        "evidence": "people",
        "heads": "people + 1",
        "per_head": "income / heads",
    },
    "maximize": ["per_head", "cover"],
    "minimize": ["cost", "grade"],
    "ordinal": "grade",
    "order": {"service": ["poor", "fair", "good"]},
    "targets": {"heat": 3},
    "log": ["per_head", "cost"],
    "winsorize": {"cost": 0.1},
    "goalposts": {"cover": (1, 6)},
    "weights": {"cost": 2},
    "where": "people < 12",
    "row_weights": "evidence",
}


@pytest.mark.parametrize(
    ("method", "scaling", "gaps"),
    [
        ("pca", None, {}),
        ("pca", None, {"gaps": "median"}),
        ("uti", "minmax", {"gap_group": "region"}),
        ("uti", "zscore", {"gaps": "worst"}),
        ("uti", "vector", {}),
        ("uti", "none", {}),
        ("uti", "max", {}),
        ("uti", "sum", {}),
    ],
)
def test_a_saved_model_gives_the_comparisons_scores_together_or_alone(method, scaling, gaps):
    frame = untidy_table()
    options = EVERY_TREATMENT | gaps | {"params": {"uti": {"scaling": scaling}} if scaling else {}}
    result = wb.compare(
        frame, methods=method, **options | ({"log": []} if scaling in ("max", "sum") else {})
    )
    model = wb.load_model(wb.fit_model(result, method).to_bytes())
    applied, expected = model.apply(frame), result.scores[method]
    np.testing.assert_array_equal(applied.scores, expected)
    assert applied.ranks.equals(result.ranks[method])
    assert applied.unranked.to_dict() == result.unranked.to_dict()
    assert (applied.drift.angle, applied.drift.tau) == pytest.approx((0, 1), abs=1e-9)
    assert applied.drift.outside.empty
    assert list(model.derive) == ["evidence", "heads", "per_head"]
    for label, score in expected.dropna().head(8).items():
        assert model.apply(frame.loc[[label]]).scores[label] == score


def test_the_others_keep_their_index_bit_for_bit(strijov):
    model, frame, scores = strijov
    assert model.weights.round(2).tolist() == [0.72, 0.69]
    changed = frame.copy()
    changed.loc["Object3"] = [3.4, 25]
    applied = model.apply(changed.iloc[::-1, ::-1].assign(remark="new"))
    assert applied.scores.drop("Object3").to_dict() == scores.drop("Object3").to_dict()
    assert applied.scores["Object3"] == pytest.approx(model.weights @ [2.4 / 2, -5 / 30])


@pytest.mark.parametrize("method", ["pca", "uti"])
def test_any_object_of_a_wide_table_keeps_its_index_alone(method):
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(0, 3, (12, 70))).add_prefix("c")
    result = wb.compare(frame, maximize="*", log=["c1", "c2"], methods=method)
    model = wb.fit_model(result, method)
    alone = [model.apply(frame.iloc[[row]]).scores.iloc[0] for row in range(12)]
    assert alone == result.scores[method].tolist()


@pytest.mark.parametrize("label", [f"Object{number}" for number in range(1, 8)])
def test_a_hundredfold_object_draws_the_advice_to_refit(strijov, label):
    model, frame, _ = strijov
    drift = model.apply(frame.mul(np.where(frame.index == label, 100, 1), axis=0)).drift
    assert drift.refit_advised
    assert drift.verdict.startswith("A refit is advised")
    assert set(drift.outside["object"]) == {label}


def test_drift_is_measured_against_an_independent_refit(strijov):
    model, frame, _ = strijov
    later = frame.assign(Feature2=[30, 31, 33, 32, 60, 34, 35])
    scaled = ((later - later.min()) / (later.max() - later.min())).to_numpy()
    refitted = np.abs(np.linalg.svd(scaled)[2][0])
    applied = model.apply(later)
    drift = applied.drift
    np.testing.assert_allclose(drift.weights["refitted"], refitted)
    assert drift.angle == pytest.approx(np.degrees(np.arccos(refitted @ model.weights)))
    assert drift.tau == pytest.approx(kendalltau(applied.scores, scaled @ refitted).statistic)
    assert "weights would turn" in drift.verdict
    assert "order would change" in model.apply(later, max_angle=90).drift.verdict
    assert model.apply(later, max_angle=90, min_tau=0).drift.verdict.startswith(
        "The model still holds"
    )


@pytest.mark.parametrize(
    ("value", "advised"), [(75, False), (75.1, True), (15, False), (14.9, True)]
)
def test_half_a_range_outside_is_the_limit(strijov, value, advised):
    applied = strijov[0].apply(pd.DataFrame({"Feature1": [2], "Feature2": [value]}, index=["new"]))
    assert applied.drift.refit_advised == advised
    assert "still holds" not in applied_view(applied).finding


def test_the_kept_file_goes_on_loading():
    model = wb.load_model(KEPT)
    new = {
        "income": 8.0,
        "people": 3,
        "heat": None,
        "cost": 1e6,
        "cover": 9,
        "service": "Fair",
        "grade": 2,
    }
    score = model.apply(pd.DataFrame([new | {"region": "south"}])).scores.iloc[0]
    stored = {each["name"]: each for each in json.loads(KEPT.read_text())["criteria"]}
    values = {
        "per_head": np.log(2),
        "cover": 6,
        "cost": np.log(stored["cost"]["limits"][1]),
        "grade": 2,
    }
    values |= {"service": 2, "heat": abs(stored["heat"]["fill_by_group"]["south"] - 3)}
    terms = [
        each["coefficient"] * (values[name] - each["origin"]) / each["span"]
        for name, each in stored.items()
    ]
    assert score == pytest.approx(sum(terms))
    assert model_view(model).grids[0].frame.loc["grade", ["Worst", "Best"]].tolist() == ["7", "1"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (
            lambda frame: frame.rename(columns={"cover": "Covers"}),
            "lacks 'cover'.*Did you mean 'Covers'",
        ),
        (lambda frame: frame.drop(columns="income"), "no column 'income'"),
        (lambda frame: frame.replace("good", "superb"), "'superb' in column 'service'"),
        (lambda frame: frame.replace({"grade": {7: 5}}), "'grade' is 5 .* levels 7, 2 and 1"),
        (
            lambda frame: frame.assign(income=0),
            "'per_head' cannot take a logarithm: it is 0 for 'town 0'",
        ),
        (lambda frame: frame.assign(people=99), "score no object.*people < 12"),
    ],
)
def test_what_the_model_cannot_score_is_named(change, said):
    with pytest.raises(wb.WorkbenchError, match=said):
        wb.load_model(KEPT).apply(change(untidy_table()))


def test_a_cost_of_zero_is_not_scored_by_its_reciprocal():
    model = wb.fit_model(
        wb.compare("cars", methods="uti", params={"uti": {"scaling": "max"}}), "uti"
    )
    with pytest.raises(wb.TableError, match="needs positive values"):
        model.apply(pd.DataFrame({"mpg": [20], "hp": [90], "qsec": [17], "wt": [0]}))


@pytest.mark.parametrize(
    ("options", "method", "said"),
    [
        ({}, "drape", "Only pca, uti and composite"),
        ({"params": {"uti": {"scaling": "rank"}}}, "uti", "no fixed scale"),
        (
            {"derive": {"a": "sma(hp, 2)", "b": "a + 1"}, "maximize": "b"},
            "pca",
            "'a' .* depends on other rows",
        ),
        ({"by": "am"}, "pca", "needs one group"),
    ],
)
def test_what_cannot_be_fixed_is_refused(options, method, said):
    with pytest.raises(wb.WorkbenchError, match=said):
        wb.fit_model(wb.compare("cars", methods="uti", **options), method)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"format": 2', '"format": 3', "has format 3"),
        ('"format": 2,', "", "no model file"),
        ('"kind": "index"', '"kind": "forest"', "kind"),
        ("{", "", "not valid JSON"),
        ('"span": 2.0', '"span": 0', "'Feature1'.*span"),
        ('"span": 2.0', '"span": NaN', "finite"),
        ('"Feature2"', '"Feature1"', "twice"),
    ],
)
def test_a_damaged_file_is_refused(strijov, old, new, said):
    with pytest.raises(wb.StudyError, match=said):
        wb.load_model(strijov[0].to_bytes().decode().replace(old, new).encode())


def test_a_scorecard_loads_and_applies_like_an_index():
    points = [
        {"column": "hp", "below": 100, "points": 1},
        {"column": "hp", "at_least": 100, "points": 5},
    ]
    card = wb.load_model(ScorecardModel.parse({"points": points}).to_bytes())
    applied = apply_model(
        card, pd.DataFrame({"hp": [90, None, 120, 7]}, list("abcd")), exclude=["d"]
    )
    assert applied.ranks.dropna().to_dict() == {"a": 2, "c": 1}
    assert list(applied.unranked.index) == ["b"]
    assert applied_view(applied).finding == "c scores 5, the highest of 2."


def test_percentages_and_fractions_are_not_taken_for_each_other():
    text, stored = wb.read(b"name,m\nA,30%\nB,2%\nC,0%"), pd.DataFrame({"m": [0.3, 0.02, 0]})
    for fitted, later in [(text, stored), (stored, text)]:
        model = wb.fit_model(wb.compare(fitted, derive={"twice": "2*m"}, maximize="twice"), "uti")
        with pytest.raises(wb.TableError, match=r"'m' .* but the model's table had it"):
            wb.load_model(model.to_bytes()).apply(later)
    large = wb.fit_model(wb.compare(wb.read(b"name,m\nA,105%\nB,120%"), maximize="m"), "uti")
    with pytest.raises(wb.TableError, match="as fractions"):
        large.apply(pd.DataFrame({"m": [1.05, 1.2]}))
    small = wb.read(b"name,m\nA,0.5%\nB,0.3%")
    assert wb.fit_model(wb.compare(small, maximize="m"), "uti").apply(
        small.frame
    ).scores.tolist() == [1, 0]
    without_signs = pd.DataFrame({"m": [30, 15]})
    assert wb.fit_model(wb.compare(text, maximize="m"), "uti").apply(
        without_signs
    ).scores.tolist() == [1, 0.5]


def test_a_requirement_that_depends_on_other_rows_cannot_be_fixed():
    with pytest.raises(wb.StudyError, match=r"requirement mpg > delay.* depends on other rows"):
        wb.fit_model(wb.compare("cars", where="mpg > delay(mpg, 1)"))
