from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import workbench as wb
from workbench.analyses.agreement.measures import alike_groups
from workbench.kernels.voting import RULES
from workbench.pipeline.consensus import combine


def votes(seed, voters=5, objects=7, levels=100):
    random = np.random.default_rng(seed)
    return (
        wb.kernels.rank_scores(random.integers(0, levels, (voters, objects)))[1],
        random.integers(1, 4, voters) * 1.0,
    )


def against(midranks, weights):
    """[i, m] is the weight of the voters that put m above i."""
    return (midranks.T[:, None] > midranks.T) @ weights


@pytest.mark.parametrize("seed", range(40))
def test_kemenys_cost_equals_brute_force(seed):
    midranks, weights = votes(seed, 2 + seed % 5, levels=3 if seed % 2 else 100)
    weights = weights if seed % 3 else np.sqrt(weights)
    costs, scores = against(midranks, weights), combine(midranks, weights, "kemeny")
    orders = np.array(list(permutations(range(7))))
    least = ((orders[:, :, None] < orders[:, None]) * costs).sum(axis=(1, 2)).min()
    assert costs[scores[:, None] > scores].sum() == pytest.approx(least)


def test_of_equal_optima_kemeny_takes_bordas():
    midranks = np.array(
        [[1.0, 2, 3, 4], [4, 1, 2, 3]]
    )  # every place for the first object costs the same
    assert list(np.argsort(-combine(midranks, np.ones(2), "kemeny"))) in (
        [1, 0, 2, 3],
        [1, 2, 0, 3],
    )


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", range(8))
def test_what_every_rule_keeps(rule, seed):
    midranks, weights = votes(seed, voters=2 + seed, objects=9, levels=4 + seed)
    midranks = wb.kernels.rank_scores(-midranks[:, [*range(9), 0]])[1]
    scores = combine(midranks, weights, rule)
    assert 0 <= scores.min() <= scores.max() <= 1
    ranks = wb.kernels.rank_scores(scores)[0]
    assert (ranks[:, None] <= ranks)[(midranks.T[:, None] <= midranks.T).all(axis=2)].all()

    order = np.random.default_rng(seed).permutation(10)
    assert_allclose(
        combine(np.array([midranks, midranks[:, order]]), weights, rule),
        [scores, scores[order]],
        atol=1e-12,
    )
    repeated = np.repeat(midranks, weights.astype(int), axis=0)
    assert_allclose(combine(repeated, np.ones(len(repeated)), rule), scores, atol=1e-12)


@pytest.mark.parametrize("rule", ["copeland", "kemeny"])
def test_the_winner_of_every_majority_wins(rule):
    midranks = np.array([[1.0, 2, 3, 4, 5], [1, 2, 4, 5, 3], [5, 1, 2, 3, 4]])
    assert combine(midranks, np.ones(3), "borda").argmax() == 1
    assert list(wb.kernels.rank_scores(combine(midranks, np.ones(3), rule))[0][:2]) == [1, 2]


@pytest.mark.parametrize("seed", range(5))
def test_median_and_copeland_against_their_definitions(seed):
    midranks, weights = votes(seed, voters=4, objects=30, levels=9)
    median = np.median(np.repeat(midranks, weights.astype(int), axis=0), axis=0)
    assert_allclose(combine(midranks, weights / 10, "median"), (30 - median) / 29)
    lost = against(midranks, weights)
    assert_allclose(
        combine(midranks, weights / 10, "copeland"), 0.5 + np.sign(lost.T - lost).sum(axis=1) / 58
    )


def test_the_first_principal_component():
    random = np.random.default_rng(0)
    midranks = wb.kernels.rank_scores(
        (random.random(40) + random.random((4, 40)) * [[0.1], [0.5], [1], [2]]).round(1)
    )[1]
    standard = (midranks.T - midranks.mean(axis=1)) / midranks.std(axis=1)
    scores = combine(np.vstack([midranks, np.full(40, 20.5)]), np.ones(5), "pca")
    assert abs(np.corrcoef(scores, np.linalg.svd(standard)[0][:, 0])[0, 1]) == pytest.approx(
        1, abs=1e-12
    )


def test_a_voter_is_never_counted_backwards(plugins):
    wb.method("contrary")(lambda problem: -problem.scaled[:, 0])
    options = {"methods": ["uti", "sar", "contrary"]}
    result = wb.compare("cars", consensus="pca", **options)
    assert result.consensus.equals(wb.compare("cars", **options).consensus)
    assert any("mean rank instead" in note for note in result.notes)


@pytest.mark.parametrize(("objects", "message"), [(501, "at most 500"), (400, "disagree too much")])
def test_kemeny_refuses_what_it_cannot_solve(objects, message):
    with pytest.raises(wb.StudyError, match=message):
        combine(votes(0, objects=objects)[0], np.ones(5), "kemeny")


def test_near_identical_groups_do_not_chain():
    correlations = np.array(
        [
            [1, 0.992, 0.98, np.nan],
            [0.992, 1, 0.995, np.nan],
            [0.98, 0.995, 1, np.nan],
            [np.nan] * 4,
        ]
    )
    assert alike_groups(pd.DataFrame(correlations)) == [[1, 2]]


def test_identical_voters_that_share_a_vote_count_as_one():
    options = {"methods": ["uti", "composite", "pareto"]}
    shared = wb.compare("cars", method_weights={"uti": 0.5, "composite": 0.5}, **options)
    assert not shared.notes
    pd.testing.assert_frame_equal(
        shared.consensus, wb.compare("cars", methods=["uti", "pareto"]).consensus
    )
