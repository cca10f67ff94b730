import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.model.load import held_model
from workbench.analyses.model.view import report_views

HERE = Path(__file__).parent
OLD, NEW = HERE / "lands-2024.csv", HERE / "lands-2025.csv"
LANDS = {"maximize": ["Income", "Jobs", "Life expectancy"], "minimize": ["Debt", "Pollution"]}
FLAGS = [word for sense, names in LANDS.items() for name in names for word in (f"--{sense}", name)]
RELEASED = json.loads((HERE / "format_1" / "scores.json").read_text())


@pytest.mark.parametrize(
    ("model", "table"), [(model, table) for model, tables in RELEASED.items() for table in tables]
)
def test_a_file_of_format_1_scores_as_it_did(model, table):
    loaded = wb.load_model(HERE / "format_1" / f"{model}.json")
    expected = RELEASED[model][table]
    if (model, table) == ("percent-csv", "percent.xlsx"):
        expected = RELEASED[model]["percent.csv"]  # refused then; now 12% is 12 in both
    for each in (loaded, wb.load_model(loaded.to_bytes())):
        if expected == "refused":
            with pytest.raises(wb.TableError, match="percent sign"):
                each.apply(HERE / "format_1" / table)
        else:
            scores = each.apply(HERE / "format_1" / table).scores
            np.testing.assert_array_equal(scores, np.array(expected, dtype=float))


def test_the_column_of_gap_groups_is_needed_only_for_gaps():
    model = wb.load_model(HERE / "format_1" / "uti-group-median.json")
    later = pd.read_csv(HERE / "format_1" / "later.csv", index_col=0)
    whole = later.dropna().index
    without = model.apply(later.drop(columns="region")).scores
    assert without[whole].equals(model.apply(later).scores[whole])
    assert without.drop(whole).isna().all()


def towns():
    rng = np.random.default_rng(5)
    frame = pd.DataFrame(rng.lognormal(1, 0.4, (30, 4)), columns=["a", "b", "price", "people"])
    frame["mark"] = rng.integers(1, 11, 30)
    frame["skewed"] = np.exp(np.arange(30.0) ** 2 / 60)
    frame["region"] = ["north", "south"] * 15
    frame.loc[9, "price"] = 90
    frame.loc[[1, 4], "a"] = frame.loc[6, "mark"] = np.nan
    return frame.set_axis([f"town {number}" for number in range(30)])


TREE = {
    "maximize": ["a", "b", "skewed"],
    "minimize": "price",
    "denominators": {"b": "people"},
    "groups": {"one": ["a", "b"], "two": ["price", "skewed"], "all": ["one", "two"]},
    "weights": {"one": 3, "two": 1},
}


@pytest.mark.parametrize(
    "options",
    [
        {"gaps": "group-mean", "gap_group": "region", "outliers": "auto"},
        {"gaps": "mean", "geometric": ["one", "all"]},
        {"gaps": "own-average", "geometric": "two", "marks": {"mark": (0, 10)}},
        {"marks": {"mark": (0, 10)}, "ratio": "price", "params": {"composite": {"out_of": 100}}},
    ],
)
def test_a_fixed_composite_gives_the_comparisons_index_and_pillars(options):
    frame = towns()
    result = wb.compare(frame, methods="composite", **TREE, **options)
    model = wb.load_model(wb.fit_model(result).to_bytes())
    applied = model.apply(frame)
    np.testing.assert_array_equal(applied.scores, result.scores["composite"])
    pillars = wb.pillars(result).scores
    np.testing.assert_array_equal(applied.pillars[pillars.columns], pillars)
    assert (applied.drift.angle, applied.drift.tau) == pytest.approx((0, 1), abs=1e-9)
    for label, score in applied.scores.dropna().head(7).items():
        assert model.apply(frame.loc[[label]]).scores[label] == score


def test_a_group_in_which_less_is_better_is_turned_round_once():
    study = wb.compare(towns(), methods="composite", gaps="mean", **TREE).study
    groups = [
        each.changed(direction="min") if each.name == "two" else each for each in study.groups
    ]
    result = wb.compare(towns(), study=study.changed(groups=groups))
    applied = wb.fit_model(result).apply(towns())
    np.testing.assert_array_equal(applied.scores, result.scores["composite"])
    assert applied.drift.tau == pytest.approx(1)


def test_a_value_below_a_geometric_scale_counts_as_the_worst():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [1, 2, 3]}, list("abc"))
    result = wb.compare(frame, maximize="*", groups={"all": ["x", "y"]}, geometric="all")
    applied = wb.fit_model(result).apply(pd.DataFrame({"x": [-5], "y": [3]}, ["d"]))
    assert applied.scores["d"] == pytest.approx(0.01**0.5)
    assert [note.topic for note in applied.notes] == ["bounds"]


def test_a_tender_with_raters_is_scored_in_its_own_shape():
    result = wb.compare("tender")
    result = wb.compare("tender", without_raters=result.shaped.repeats.run_names[:1])
    applied = wb.apply_model(wb.fit_model(result), result.source, study=result.study)
    np.testing.assert_array_equal(applied.scores, result.consensus["score"])


def test_next_year_stands_beside_the_earlier_scores():
    old, new = (pd.read_csv(path, index_col=0) for path in (OLD, NEW))
    names = [*LANDS["maximize"], *LANDS["minimize"]]

    def by_hand(table):
        scaled = (table[names] - old[names].min()) / (old[names].max() - old[names].min())
        scaled[LANDS["minimize"]] = 1 - scaled[LANDS["minimize"]]
        return scaled.mean(axis=1)

    applied = wb.fit_model(wb.compare(OLD, **LANDS), "uti").apply(NEW)
    np.testing.assert_allclose(applied.scores, by_hand(new))
    np.testing.assert_allclose(applied.earlier["score"], by_hand(old).reindex(new.index))
    moved = applied.movement
    assert (
        moved.ranks["before"].to_dict()
        == by_hand(old).rank(ascending=False).drop("Lorne").to_dict()
    )
    assert moved.ranks.loc["Galt", "change"] < 0
    assert (list(moved.new.index), list(moved.gone.index)) == (["Mora"], ["Lorne"])
    assert "New: Mora. Gone: Lorne." in wb.view(applied).finding


def test_any_earlier_table_can_be_the_start():
    model = wb.fit_model(wb.compare(OLD, **LANDS), "uti")
    back = model.apply(OLD, since=NEW)
    assert (
        back.earlier["score"].dropna().to_dict() == model.apply(NEW).scores.drop("Mora").to_dict()
    )
    assert list(back.movement.new.index) == ["Lorne"]


def test_one_object_is_placed_among_the_earlier_and_nobody_is_gone():
    frame = pd.DataFrame({"x": [1, 2, 3, 4]}, list("abcd"))
    model = wb.fit_model(wb.compare(frame, maximize="x"), "uti")
    applied = model.apply(pd.DataFrame({"x": [2.5]}, ["e"]))
    assert applied.movement is None
    assert "would have been 3rd" in wb.view(applied).finding


def test_a_shift_of_the_whole_table_is_mentioned():
    result = wb.compare("strijov")
    model, frame = wb.fit_model(result), result.table.frame
    drift = model.apply(frame.assign(Feature2=frame["Feature2"] + 9)).drift
    assert drift.shifts == {"Feature2": pytest.approx(0.3)}
    assert "whole table has shifted" in drift.verdict
    assert model.apply(frame).drift.shifts == {}


def test_a_group_is_fitted_on_its_selection_and_scored_alone():
    frame = pd.DataFrame({"year": [1, 1, 1, 2, 2], "x": [1, 2, 9, 4, 8]}, list("abcde"))
    group = wb.compare(frame, maximize="x", by="year", methods="uti").groups["2"]
    applied = wb.apply_model(wb.fit_model(group), frame, study=group.study)
    assert applied.scores.to_dict() == {"d": 0, "e": 1}


def test_a_study_holds_the_model_and_its_limits(tmp_path, cli):
    study, model = tmp_path / "study.toml", tmp_path / "model.json"
    cli("model", "fit", OLD, *FLAGS, "--method", "uti", "-o", model, "--save-study", study)
    held = wb.load_study(study).changed(model={"max_outside": 9, "min_tau": 0})
    scores, described = report_views(wb.compare(NEW, study=held))
    assert "Gone: Lorne" in scores.finding and "still holds" in scores.finding
    assert "lands-2024.csv" in described.finding
    wb.save_study(held, study)
    by_study, by_file = (
        json.loads(cli("model", "apply", each, NEW, "--format", "json")[1])
        for each in (study, model)
    )
    assert by_study["score"] == by_file["score"] and by_file["gone"] == ["Lorne"]
    assert (by_study["drift"]["refit_advised"], by_file["drift"]["refit_advised"]) == (False, True)


def test_a_study_file_gives_back_the_model_that_it_holds(tmp_path):
    result = wb.compare(towns(), methods="composite", gaps="mean", outliers="auto", **TREE)
    model = wb.fit_model(result)
    assert any(None in (each.fitted.limits or ()) for each in model.terms)
    wb.save_study(result.study.changed(model={"fixed": model}), tmp_path / "study.toml")
    assert held_model(wb.load_study(tmp_path / "study.toml")) == model


def test_a_weight_takes_effect(tmp_path, cli):
    assert cli("model", "fit", "cars", "--weight", "hp=10", "-o", tmp_path / "m.json")[0] == 0
    assert wb.load_model(tmp_path / "m.json").weights["hp"] == pytest.approx(10 / 13)


@pytest.mark.parametrize(
    "options",
    [
        "--method pca --weight hp=10",
        "--method pca --weighting entropy",
        "--method uti --group mpg=all --group hp=all --geometric all",
        "--method uti --set drape.alpha=0",
        "--method uti --method pca",
        "--consensus median",
        "--voter uti",
        "--method-weight uti=2",
        "--reference disp",
        "--ridge 0",
        "--method uti --row-weights hp",
        "--allow-large",
    ],
)
def test_an_option_that_cannot_reach_the_model_is_refused(options, tmp_path, cli):
    code, _, said = cli("model", "fit", "cars", *options.split(), "-o", tmp_path / "m.json")
    assert (code, "(See --" in said, (tmp_path / "m.json").exists()) == (2, True, False)
