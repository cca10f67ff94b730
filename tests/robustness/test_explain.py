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
