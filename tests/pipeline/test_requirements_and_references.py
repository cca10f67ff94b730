"""Derived criteria, requirements, groups and outside rankings, against work done by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import workbench as wb
from workbench.analyses.experts.view import report_views

FRAME = pd.DataFrame(
    {
        "gdp": [100, 90, 400, 30, 80, 600, 50],
        "population": [10, 3, 20, 6, 2, 100, 1],
        "price": [900, 1000, 1001, 500, np.nan, 700, 800],
        "region": ["north", "south", "north", "south", "north", "south", None],
        "place": [3, 1, 2, 5, np.nan, 4, np.nan],
    },
    index=list("abcdefg"),
)
SENSES = {"maximize": "gdp", "minimize": "population", "methods": ["pca", "sar"]}


def test_a_derived_criterion_ranks_like_a_column():
    derive = {"per_head": "gdp/population", "root": "sqrt(per_head)"}
    derived = wb.compare(FRAME, derive=derive, maximize=["gdp", "root"])
    by_hand = wb.compare(
        FRAME.assign(root=(FRAME["gdp"] / FRAME["population"]) ** 0.5), maximize=["gdp", "root"]
    )
    pd.testing.assert_frame_equal(derived.scores, by_hand.scores)


def test_objects_that_fail_a_requirement_are_unranked_and_set_no_bounds():
    result = wb.compare(FRAME, where=["price <= 1000", "gdp < 600"], **SENSES)
    pd.testing.assert_frame_equal(
        result.scores.dropna(), wb.compare(FRAME.loc[list("abdg")], **SENSES).scores
    )
    assert result.unranked.to_dict() == {
        "c": "it does not meet price <= 1000",
        "e": "a gap leaves price <= 1000 unknown",
        "f": "it does not meet gdp < 600",
    }


def test_each_group_is_ranked_as_if_alone():
    options = SENSES | {"row_weights": "1/occurrences(gdp > 85)"}
    result = wb.compare(FRAME, by="region", **options)
    for _, members in FRAME.groupby("region"):
        pd.testing.assert_frame_equal(
            result.scores.loc[members.index], wb.compare(members, **options).scores
        )
    assert list(result.unranked.index) == ["g"]


def test_a_reference_is_compared_where_it_has_values_and_never_votes():
    result = wb.compare(FRAME, references={"place": "min"}, **SENSES)
    covered = FRAME["place"].notna()
    expected = spearmanr(-FRAME["place"][covered], result.scores["pca"][covered]).statistic
    assert wb.correlation(result).loc["ref:place", "pca"] == pytest.approx(expected)
    assert result.ranks["ref:place"].dropna().tolist() == [3, 1, 2, 5, 4]
    pd.testing.assert_frame_equal(result.consensus, wb.compare(FRAME, **SENSES).consensus)


def test_a_saved_study_replays_all_of_it(tmp_path):
    result = wb.compare(
        FRAME,
        derive={"z": "gdp/population", "a": "z + 1"},
        maximize=["a", "gdp"],
        where="gdp > 30",
        by="region",
        row_weights="1/<row>",
        references={"place": "min"},
        experts={"scores": {"a": 1, "c": 2.5, "e": 4}, "weights": {"a": 1}, "trust": 0.3},
    )
    wb.save_study(result.study, tmp_path / "study.toml")
    assert wb.load_study(tmp_path / "study.toml").experts == result.study.experts
    pd.testing.assert_frame_equal(
        wb.compare(FRAME, study=tmp_path / "study.toml").scores, result.scores
    )


@pytest.mark.parametrize(("direction", "warnings"), [("max", 1), ("min", 0)])
def test_a_rank_taken_for_a_score_draws_a_warning(direction, warnings):
    frame = FRAME.assign(place=FRAME["gdp"].rank(ascending=False))
    (view,) = report_views(wb.compare(frame, maximize="gdp", references={"place": direction}))
    assert "one criterion alone, gdp" in view.finding
    assert (
        sum("runs against the consensus" in getattr(block, "text", "") for block in view.blocks)
        == warnings
    )


def test_a_constant_reference_is_said_to_be_so():
    (view,) = report_views(wb.compare(FRAME.assign(place=1), references=["place"], **SENSES))
    assert "does not separate" in view.finding
