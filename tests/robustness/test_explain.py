import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.explain.view import report_views

FRAME = pd.DataFrame(
    {"gain": [10, 8, 0, 7], "cost": [9, 1, 5, 3], "size": [2, 2, 1, 2], "kind": list("uuvv")},
    index=list("ABCD"),
)
SENSES = {"maximize": ["gain", "size"], "minimize": "cost"}


def test_a_profile():
    result = wb.compare(FRAME, **SENSES)
    found = wb.explain(result, "A")
    assert found.criteria["standing"].to_dict() == pytest.approx(
        {"gain": 1, "size": 2 / 3, "cost": 0}
    )
    assert (found.strengths, found.weaknesses) == (["gain", "size"], ["cost"])
    assert found.ranks.drop("consensus").to_dict() == result.ranks.loc["A"].to_dict()
    assert list(wb.explain(result, "C").dominators) == ["B", "D"]
    assert list(wb.explain(result, "B").dominated) == ["D", "C"]


def test_a_head_to_head():
    found = wb.explain(wb.compare(FRAME, weights={"gain": 2}, **SENSES), "A", "B")
    assert found.criteria["lead"].to_dict() == {"gain": 1, "cost": -1, "size": 0}
    assert found.contributions["uti"].to_dict() == pytest.approx(
        {"gain": 0.1, "cost": -0.25, "size": 0}
    )
    assert found.rankings.loc[["uti", "pareto"], ["lead", "votes"]].to_numpy().tolist() == [
        [-1, True],
        [0, True],
    ]


def test_contributions_add_up_to_the_difference_in_score_for_every_additive_method():
    result = wb.compare("cars", methods="all", weights={"hp": 3})
    terms = wb.explain(result, "Fiat 128", "Valiant").contributions
    assert set(terms) == {key for key in result.keys if wb.list_methods()[key].contributions_hook}
    difference = result.scores.loc["Fiat 128"] - result.scores.loc["Valiant"]
    assert terms.sum().to_dict() == pytest.approx(difference[terms.columns].to_dict())


def test_terms_that_do_not_add_up_are_not_shown_as_exact(plugins):
    product = wb.method("product")(lambda problem: problem.scaled.prod(axis=1))
    product.contributions(lambda problem: problem.scaled)
    assert list(
        wb.explain(wb.compare(FRAME, methods=["product", "sar"], **SENSES), "A", "B").contributions
    ) == ["sar"]


def test_objects_are_explained_within_their_group():
    result = wb.compare(FRAME, by="kind", **SENSES)
    assert wb.explain(result, "D").ranks["consensus"] == 1
    with pytest.raises(wb.StudyError, match="within 'u' and 'D' within 'v'"):
        wb.explain(result, "A", "D")


def test_a_gap_is_never_passed_off_as_a_value():
    frame = FRAME.assign(gain=[10, None, 0, 7])
    with pytest.raises(wb.StudyError, match="no value for 'gain'"):
        wb.explain(wb.compare(frame, **SENSES), "B")
    assert (
        wb.explain(wb.compare(frame, gaps="median", **SENSES), "B").criteria["value"]["gain"]
        == "7 (filled)"
    )


@pytest.mark.parametrize(
    ("focus", "title"), [(None, "B against D"), ("C", "C against B"), ("gone", "B against D")]
)
def test_the_report_explains_the_highlighted_object_or_the_winner(focus, title):
    profile, duel = report_views(wb.compare(FRAME, methods="uti", **SENSES), focus)
    assert (profile.title, duel.title) == (f"Profile of {title[0]}", title)
    assert duel.finding.startswith("B (1st) is above")


def test_an_object_that_fails_requirements_is_told_each_of_them():
    frame = FRAME.assign(years=[5, 1, None, 9])
    result = wb.compare(frame, where=["cost > 2", "years >= 2", "size < 3"], **SENSES)
    found = wb.explain(result, "B")
    assert found.failed == ["cost > 2", "years >= 2"]
    assert found.views()[0].finding == (
        "B has no rank: it does not meet “cost > 2” (cost is 1); it does not meet “years ≥ 2”"
        " (years"
        " is 1)."
    )
    (view,) = report_views(result, "C")
    assert "a gap leaves “years ≥ 2” unknown (years is missing)" in view.finding


def test_strengths_are_put_in_words_that_fit_the_direction():
    result = wb.compare(FRAME, labels={"cost": "murder rate"}, **SENSES)
    assert "In its favour: low murder rate, high gain" in wb.explain(result, "B").views()[0].finding
    assert "Against it: high murder rate." in wb.explain(result, "A").views()[0].finding


def test_one_voter_is_shown_under_its_own_name_and_not_as_a_consensus():
    result = wb.compare(FRAME, official="topsis", **SENSES)
    (view,) = wb.explain(result, "A", "B").views()
    scores = result.scores["topsis"]
    assert f"scoring {scores['B']:.3f} to {scores['A']:.3f} under TOPSIS" in view.finding
    rankings = view.grids[-1].flat["Ranking"].tolist()
    assert "TOPSIS" in rankings
    assert "Consensus" not in rankings
    assert "voting" not in view.finding


def test_a_gap_that_is_averaged_over_has_no_value_and_no_standing():
    frame = FRAME.assign(gain=[10, None, 0, 7])
    result = wb.compare(frame, gaps="own-average", **SENSES)
    gain = wb.explain(result, "B").criteria.loc["gain"]
    assert (gain["value"], pd.isna(gain["standing"])) == ("no value", True)
    assert wb.explain(result, "D").criteria.loc["gain", "standing"] == 0.5
    assert wb.explain(result, "A", "B").criteria.loc["gain", "lead"] == 0
