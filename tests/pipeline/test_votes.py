"""The consensus does not jump, one voter shows its own score, and ties do not pose as wins."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.agreement.view import agreement_view, dispute_view

DATA = Path(__file__).parent.parent / "data"
SIX = ["pca", "drape", "uti", "sar", "dom", "pareto"]


def random_table(seed, n=15, p=4):
    values = np.random.default_rng(seed).integers(0, 12, (n, p))
    return pd.DataFrame(values, columns=list("abcdefgh"[:p]))


def test_the_consensus_is_the_mean_mid_rank_under_faded_votes():
    result = wb.compare("cars", weights={"hp": 4, "wt": 2})
    votes = pd.Series({"pca": 0.25, "drape": 1, "uti": 1, "sar": 1, "dom": 1, "pareto": 0.25})
    mean = result.scores.round(11).rank(ascending=False) @ votes / votes.sum()
    assert result.votes == pytest.approx(votes.to_dict())
    assert result.consensus["score"].to_numpy() == pytest.approx((32 - mean) / 31)


@pytest.mark.parametrize("rule", ["borda", "median", "copeland", "pca"])
@pytest.mark.parametrize("seed", range(12))
def test_a_tiny_change_of_weight_moves_no_score_further_than_under_named_voters(seed, rule):
    table = random_table(seed)

    def moves(**options):
        before, after = (
            wb.compare(table, maximize="*", weights={"a": weight}, consensus=rule, **options)
            for weight in (1, 1 + 1e-7)
        )
        return (after.consensus["score"] - before.consensus["score"]).abs()

    assert (moves() <= moves(voters=SIX) + 1e-6).all()


def test_rounded_thirds_keep_the_winner():
    table = wb.read(DATA / "thirds.csv")
    thirds = dict(zip(table.frame, (33.33, 33.33, 33.34), strict=True))
    exact, rounded = (wb.compare(table, maximize="*", weights=each) for each in ({}, thirds))
    assert rounded.consensus["rank"].idxmin() == exact.consensus["rank"].idxmin()


def test_a_weight_of_0_counts_as_the_smallest_and_an_ignored_column_does_not():
    assert wb.compare("cars", weights={"hp": 0}).voters == ["drape", "uti", "sar", "dom"]
    assert wb.compare("cars", ignore="hp").voters == SIX


def test_majority_rules_and_named_voters_keep_full_votes():
    full = dict.fromkeys(SIX, 1)
    assert wb.compare("cars", weights={"hp": 3}, consensus="median").votes == full
    assert wb.compare("cars", weights={"hp": 3}, voters=SIX).votes == full


def test_a_method_that_ties_everything_has_no_vote():
    table = pd.DataFrame({"a": [1, 2, 3, 9], "b": [4, 3, 2, 1]})
    result = wb.compare(table, maximize="*", methods=["uti", "pareto"])
    assert result.voters == ["uti"]
    assert list(result.consensus["score"]) == list(result.scores["uti"])
    nobody = wb.compare(table, maximize="*", methods=["sar", "pareto"])
    assert (nobody.voters, list(nobody.consensus["rank"])) == ([], [1, 1, 1, 1])
    assert "all 4 tie" in wb.view(nobody).finding


def test_one_voter_shows_its_own_score(cli):
    status, shown, _ = cli("rank", DATA / "offers.csv", "--method", "topsis")
    assert status == 0
    assert all(score in shown for score in ("0.791", "0.588", "0.439", "0.335"))
    assert "onsensus" not in shown
    assert "onsensus" not in cli("relevance", "cars", "--method", "topsis")[1]


def test_an_official_method_ranks_and_the_others_stand_beside_it(cli):
    result = wb.compare("cars", official="topsis")
    assert (result.voters, result.keys) == (["topsis"], [*SIX, "topsis"])
    assert result.consensus["score"].equals(result.scores["topsis"].rename("score"))
    shown = cli("rank", "cars", "--official", "topsis", "--scores", "--top", 1)[1]
    assert f"{result.scores.loc['Maserati Bora', 'uti']:.3f}" in shown


def test_a_formula_is_the_only_voter_for_as_long_as_it_is_stated():
    result = wb.compare("cars", groups={"thrift": ["mpg", "wt"]}, geometric="thrift")
    assert (result.voters, result.keys) == (["composite"], [*SIX, "composite"])
    assert wb.compare(study=result.study).voters == ["composite"]
    assert wb.compare(study=result.study.changed(groups=[{"name": "thrift"}])).keys == SIX
    with pytest.raises(wb.StudyError, match="geometric mean of 'thrift' would be ignored"):
        wb.compare(study=result.study, methods="topsis")


@pytest.mark.parametrize("seed", range(8))
def test_best_and_worst_follow_the_runs_of_places(seed):
    result = wb.compare(random_table(seed), maximize="*", weights={"a": 1 + seed / 3})
    main = [key for key, vote in result.votes.items() if vote >= 0.5]
    scores, own = result.scores[main].round(11), result.consensus["rank"]
    worst = scores.rank(ascending=False, method="min").max(axis=1)
    best = np.minimum(scores.rank(ascending=False, method="max").min(axis=1), worst)
    assert list(result.spread["best"]) == list(np.minimum(best, own))
    assert list(result.spread["worst"]) == list(np.maximum(worst, own))


def test_a_crowded_first_layer_is_no_best_rank_of_1(cli):
    result = wb.compare("cars")
    assert result.spread.loc["Merc 450SE", "best"] == 10
    assert "=1" in cli("rank", "cars", "--top", 1)[1]
    finding = dispute_view(result, "uti", "pareto").finding
    assert "Merc 450SE: 22nd under Weighted sum, joint 1st to 10th" in finding


def test_all_that_tie_for_the_largest_dispute_are_named():
    table = pd.DataFrame({"a": [1, 2, 3], "b": [3, 2, 1]}, index=list("XYZ"))
    result = wb.compare(table, maximize="a", references=["b"], methods="uti")
    assert "differ most on X and Z, by 2 places" in dispute_view(result, "uti", "ref:b").finding


def test_near_identical_voters_are_told_under_agreement_and_not_as_a_note():
    result = wb.compare("cars")
    assert result.notes == []
    assert "PCA index and Weighted sum" in agreement_view(result).blocks[-1].text


def test_the_finding_names_an_unranked_object_only_if_it_could_have_led():
    table = pd.DataFrame(
        {"a": [9, 5, 4, 1, 2], "b": [9, 6, 3, 1, 4], "c": [None, 7, 2, None, 1]},
        index=["Hope", "Lead", "Mid", "Hopeless", "Low"],
    )
    finding = wb.view(wb.compare(table, maximize="*")).finding
    assert finding.startswith("Lead ranks first")
    assert finding.endswith(". Hope could have come first, but for missing values.")


def test_a_weight_for_a_method_without_a_vote_is_refused():
    with pytest.raises(wb.StudyError, match="'dom' has a weight in the consensus, but is not"):
        wb.compare("cars", voters=["uti", "sar"], method_weights={"dom": 3})


def test_the_official_method_votes_even_if_the_study_had_silenced_it():
    study = wb.compare("cars", methods=["uti", "sar"], method_weights={"sar": 0}).study
    assert wb.compare(study=study, official="sar").official == "sar"


def test_an_official_method_that_does_not_apply_says_why():
    with pytest.raises(wb.NotApplicable, match=r"No voter could rank the table\. wpm: .*'loss'"):
        wb.compare("cars", derive={"loss": "hp - 100"}, maximize="loss", official="wpm")
