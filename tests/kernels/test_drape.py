from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests import twins
from workbench import kernels
from workbench.kernels.perron import perron_vectors


def check(x, weights, **options):
    found = kernels.drape_by_threshold(kernels.encode(x), weights, **options)
    scores, thresholds, pwr, drawn = twins.drape(x, weights, **options)
    assert_allclose(found.thresholds, thresholds, rtol=0, atol=1e-13)
    assert_allclose(found.drawn, drawn, rtol=0, atol=1e-13)
    assert_allclose(found.pwr, pwr, rtol=1e-9)
    assert_allclose(found.scores, scores, rtol=0, atol=1e-8)
    return found


@pytest.mark.parametrize("kind", ["equal", "whole", "uneven"])
@pytest.mark.parametrize("shape", twins.SHAPES)
def test_against_dense_tables(shape, kind):
    for n, p in [
        (2, 1),
        (2, 3),
        (3, 2),
        (4, 2),
        (6, 3),
        (7, 30),
        (17, 1),
        (32, 4),
        (33, 4),
        (40, 2),
        (80, 10),
        (25, 200),
    ]:
        check(twins.table(shape, n, p), twins.weighting(kind, p))


def test_many_tiny_tied_tables_where_the_krylov_run_ends_early():
    for seed, n, p in product(range(12), range(2, 8), range(1, 5)):
        check(
            twins.table("ties", n, p, seed),
            twins.weighting("whole" if seed % 2 else "equal", p, seed),
        )


@pytest.mark.parametrize("kind", ["whole", "uneven"])
def test_rows_ordered_by_strength_keep_their_objects_and_repeats(kind):
    x = twins.table("random", 530, 4) + 2 * twins.table("random", 530, 1, 1)
    check(np.vstack([x, x[:40]]), twins.weighting(kind, 4))


@pytest.mark.parametrize("shape", ["chain", "two_blocks"])
def test_ill_conditioned_tournaments_over_several_tiles(shape):
    check(twins.table(shape, 780, 2), twins.weighting("equal", 2))


def test_given_alpha_and_thresholds():
    found = check(
        twins.table("ties", 50, 5), twins.weighting("equal", 5), alpha=0.3, thresholds=[0.5, 0.7, 1]
    )
    assert found.drawn[-1] == 1
    assert np.isnan(found.loadings).tolist() == [False, False, True]


@pytest.mark.parametrize("beyond", [2e-10, 3e-9])
def test_the_tolerance_reaches_from_one_band_into_the_next(beyond):
    margins = np.array(
        [5 / 23 - 5e-10, 5 / 23 + beyond]
    )  # of the first or second criterion against the others
    weights = np.r_[(1 - margins) / 2, margins.mean()]
    found = check(np.array(list(product(range(3), repeat=3)), float), weights)
    lower, upper = np.flatnonzero(np.abs(2 * found.thresholds - 1 - 5 / 23) < 1e-8)[[0, -1]]
    assert lower < upper and (found.drawn[lower] == found.drawn[upper]) == (beyond < 1e-9)


def test_objects_that_mirror_each_other_tie():
    x = twins.table("random", 900, 4)
    x[:, 1] = np.random.default_rng(0).permutation(x[:, 0])
    scores = kernels.drape_scores(
        kernels.encode(np.vstack([x, x[:, [1, 0, 2, 3]]])), np.full(4, 0.25)
    )
    ranks = kernels.rank_scores(scores)[0]
    assert np.array_equal(ranks[:900], ranks[900:])


def test_a_long_chain_keeps_its_order():
    scores = kernels.drape_scores(kernels.encode(np.arange(3000.0)[:, None]), np.ones(1))
    assert np.array_equal(kernels.rank_scores(scores)[0], np.arange(3000, 0, -1))


def test_moons_ratios(shared):
    moon = pd.read_csv(shared / "cases/published/moon_tournament.csv")
    wins = moon.filter(like="beats").to_numpy(float)
    power, weakness = perron_vectors(
        lambda x, *_: x @ (wins - wins.T).T, np.ones(6), np.array([True])
    )
    assert_allclose(power[0] / power.sum(), moon["published_strength"], atol=1e-4)
    assert_allclose(power[0] / weakness[0], moon["computed_ratio"], atol=1e-4)
