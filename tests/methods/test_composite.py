import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import workbench as wb

FRAME = pd.DataFrame({"a": [0, 1, 4], "b": [2, 0, 1], "c": [1, 5, 3]})


def test_weights_pass_down_the_tree_for_every_method():
    groups = {"inner": ["a", "b"], "outer": ["inner", "c"]}
    nested = wb.compare(
        FRAME, maximize="*", groups=groups, weights={"inner": 1, "a": 3}, methods="all"
    )
    flat = wb.compare(FRAME, maximize="*", weights={"a": 3, "c": 4}, methods="all")
    assert_allclose(nested.scores, flat.scores, atol=1e-12)
    assert_allclose(nested.scores["composite"], nested.scores["uti"])
    assert_allclose(nested.details["composite"].subindices["inner"], [0.25, 0.1875, 0.875])
    assert list(nested.details["composite"].groups["share of the index"]) == [0.5, 1]


def test_a_geometric_group_and_its_batch():
    options = {"groups": {"g": ["a", "b"]}, "geometric": "g", "params": {"composite": {"floor": 0}}}
    result = wb.compare(FRAME, maximize="*", methods="composite", **options)
    assert_allclose(result.scores["composite"], [0, 1 / 3, (2 * 0.5**0.5 + 0.5) / 3])
    assert "'g' is 0 for 2 of 3 objects" in result.notes[0]
    batch = wb.list_methods()["composite"].score_batch(
        result.problem, np.array([[0.2, 0.6, 0.2]]), {"floor": 0}
    )
    assert_allclose(batch, [[0, 0.2, 0.8 * 0.5**0.75 + 0.1]])


def test_a_geometric_group_refuses_negative_values():
    options = {
        "groups": {"g": ["a", "b"]},
        "geometric": "g",
        "params": {"composite": {"scaling": "zscore"}},
    }
    with pytest.raises(wb.NotApplicable, match="'g' needs values of 0 or more"):
        wb.compare(FRAME, maximize="*", methods="composite", **options)


def test_a_study_reproduces_the_human_development_index(shared, tmp_path):
    path = shared / "data" / "hdi_2023.csv"
    posts = {
        "life_expectancy": (20, 85),
        "expected_years_schooling": (0, 18),
        "mean_years_schooling": (0, 15),
        "gni_per_capita": (100, 75_000),
    }
    study = wb.compare(
        path,
        maximize=list(posts),
        goalposts=posts,
        log="gni_per_capita",
        groups={
            "education": ["expected_years_schooling", "mean_years_schooling"],
            "index": ["life_expectancy", "education", "gni_per_capita"],
        },
        weights={"education": 1},
        geometric="index",
        methods="composite",
    ).study
    wb.save_study(study, tmp_path / "hdi.toml")
    scores = wb.compare(study=tmp_path / "hdi.toml").scores["composite"]
    assert len(scores) == 193
    assert list(scores.round(3)) == list(pd.read_csv(path)["hdi"])


def test_a_study_reproduces_the_sustainable_society_index(shared):
    tree = pd.read_csv(shared / "data" / "ssi_2016_indicators.csv")
    groups = {name: list(members["indicator"]) for name, members in tree.groupby("category")}
    groups |= {
        name: list(members["category"].unique()) for name, members in tree.groupby("dimension")
    }
    result = wb.compare(
        shared / "data" / "ssi_2016.csv",
        maximize="*",
        groups=groups,
        geometric=list(groups),
        methods="composite",
        params={"composite": {"scaling": "none"}},
    )
    expected = pd.read_csv(shared / "data" / "ssi_2016_published.csv", index_col=0)
    assert expected.shape == (154, 10)
    assert_allclose(
        result.details["composite"].subindices.loc[expected.index, expected.columns], expected
    )


def test_the_asem_table_runs_with_its_hierarchy_and_gaps(shared):
    meta = pd.read_csv(shared / "data" / "asem_2018_meta.csv", index_col="iCode").dropna(
        subset="Level"
    )
    leaves, table = (
        meta[meta["Level"] == 1],
        pd.read_csv(shared / "data" / "asem_2018.csv", index_col=0),
    )
    options = {
        "maximize": leaves.index[leaves["Direction"] > 0],
        "minimize": leaves.index[leaves["Direction"] < 0],
        "groups": {name: list(members.index) for name, members in meta.groupby("Parent")},
        "weights": meta["Weight"].to_dict(),
    }
    result = wb.compare(shared / "data" / "asem_2018.csv", gaps="median", methods="all", **options)
    assert (len(result.filled), result.problem.n, list(result.skipped)) == (63, 51, ["wpm"])

    values = table[leaves.index].fillna(table[leaves.index].median()) * leaves["Direction"]
    level = ((values - values.min()) / (values.max() - values.min())).T
    for _ in range(3):
        level = level.groupby(meta["Parent"]).mean()
        assert_allclose(result.details["composite"].subindices[level.index], level.T)
    assert_allclose(result.scores["composite"], level.loc["Index"])
    assert not wb.dominance_audit(result)["violations"].any()

    unfilled = wb.compare(table, methods="composite", **options)
    assert list(unfilled.unranked.index) == list(
        table.index[table[leaves.index].isna().any(axis=1)]
    )
