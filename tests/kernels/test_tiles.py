"""The kernels that visit every pair, against dense tables, on both sides of every boundary."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests import twins
from workbench import kernels
from workbench.kernels import tiles, tournament


def check_all(x, weights, coded=None):
    coded = coded or kernels.encode(x)
    assert_allclose(kernels.dom_scores(coded, weights), twins.dom(x, weights), rtol=0, atol=1e-13)
    assert np.array_equal(kernels.copeland_scores(coded, weights), twins.copeland(x, weights))

    margins = 2 * twins.tournament(x[np.unique(coded.inverse, return_index=True)[1]], weights) - 1
    votes, cuts = tiles.as_votes(coded, weights[None]), np.array([[1e-9, np.inf, 0.377]])
    vectors = np.random.default_rng(0).random((1, 3, coded.size))
    products = tournament.margins_times(coded, votes, cuts, vectors, "")
    for cut, vector, product in zip(cuts[0], vectors[0], products[0], strict=True):
        assert_allclose(product, margins * (np.abs(margins) > cut) @ vector, rtol=0, atol=1e-10)

    sizes = np.abs(margins)
    bands = np.where(sizes > 2e-9, (23 * sizes + 1e-9).astype(int) + 1, 0)
    for given, places in [(None, bands), (cuts, (sizes[..., None] > cuts[0]).sum(axis=2))]:
        bins = tournament.binned(coded, votes, given)
        for place in range(1, bins.pairs.shape[1]):
            inside = places == place
            assert bins.largest[0, place] == pytest.approx(sizes[inside].max(initial=0), abs=1e-13)
            assert bins.pairs[0, place] == coded.counts @ inside @ coded.counts / 2
            assert_allclose(
                bins.margins[0, place], margins * inside @ coded.counts, rtol=0, atol=1e-10
            )


def check_electre(x, weights, shares=(0.05, 0.2, 0.8)):
    thresholds = np.outer(shares, np.ptp(x, axis=0))
    flows = kernels.electre_flows(kernels.encode(x), x, weights, *thresholds)
    assert_allclose(flows, twins.electre(x, weights, *thresholds), rtol=0, atol=1e-12)


@pytest.mark.parametrize("kind", ["equal", "whole", "uneven"])
@pytest.mark.parametrize("shape", twins.SHAPES)
def test_small_tables(shape, kind):
    for n, p in [(2, 1), (2, 4), (3, 2), (5, 1), (15, 3), (16, 6), (17, 2), (70, 11)]:
        check_all(twins.table(shape, n, p), twins.weighting(kind, p))
        check_electre(twins.table(shape, n, p), twins.weighting(kind, p))


@pytest.mark.parametrize("kind", ["whole", "uneven"])
@pytest.mark.parametrize("n", [511, 512, 513, 768, 769])
def test_either_side_of_a_strip_and_of_a_tile(n, kind):
    check_all(twins.table("random", n, 3), twins.weighting(kind, 3))


@pytest.mark.parametrize("n", [255, 256, 257, 769])
def test_electre_either_side_of_a_strip_and_of_a_tile(n):
    check_electre(twins.table("random", n, 3), twins.weighting("uneven", 3))


@pytest.mark.parametrize(("side", "n"), [(16, 100), (2048, 1024), (2048, 1025), (528, 1100)])
def test_other_sizes_of_tile(monkeypatch, side, n):
    monkeypatch.setattr(tiles, "SMALLEST_SIDE", side)
    x = twins.table("random", n, 3)
    check_all(np.vstack([x, x[:30]]), twins.weighting("whole", 3))


@pytest.mark.parametrize("kind", ["equal", "uneven"])
@pytest.mark.parametrize("p", [200, 2000])
def test_many_criteria(p, kind):
    check_all(twins.table("ties", 30, p), twins.weighting(kind, p))
    check_electre(twins.table("random", 20, p), twins.weighting(kind, p))


@pytest.mark.parametrize(("total", "dtype"), [(2**15 - 1, np.int16), (2**15 + 1, np.float64)])
def test_whole_weights_either_side_of_their_integer_width(total, dtype):
    x, weights = twins.table("random", 30, 3), np.array([1, 2, total - 3]) / total
    assert tiles.as_votes(kernels.encode(x), weights[None]).steps.dtype == dtype
    check_all(x, weights)


def test_wide_codes():
    x = twins.table("ties", 90, 5)
    coded = kernels.encode(x)
    check_all(
        x, twins.weighting("whole", 5), replace(coded, codes=coded.codes.astype(np.int32) * 2**16)
    )


@pytest.mark.parametrize("n", [2**15, 2**15 + 1])
def test_either_side_of_the_width_of_codes(n):
    x, weights = twins.table("random", n, 2), np.array([0.25, 0.75])
    scores = kernels.dom_scores(kernels.encode(x), weights)
    for i in [0, *x.argmax(axis=0), *x.argmin(axis=0)]:
        others = np.delete(x, i, axis=0)
        ratios = (1 + (x[i] > others) @ weights) / (1 + (x[i] < others) @ weights)
        assert scores[i] == pytest.approx((ratios.mean() - 0.5) / 1.5, abs=1e-12)


@pytest.mark.parametrize(("lead", "score"), [(0, 0), (0.9e-9, 0), (1.1e-9, 1)])
def test_a_majority_must_exceed_the_tolerance(lead, score):
    weights = np.array([np.pi / 10, 0.5 - np.pi / 10 + lead, 0.5 - lead])
    coded = kernels.encode(np.array([[1.0, 1, 0], [0, 0, 1]]))
    assert kernels.copeland_scores(coded, weights).tolist() == [score, -score]


@pytest.mark.parametrize("shares", [(0, 0, 0), (1 / 3, 1 / 3, 2 / 3), (0, 1 / 3, 1 / 3), (0, 0, 9)])
def test_electre_thresholds_that_coincide_make_steps(shares):
    check_electre(twins.table("ties", 60, 4) / 10 + 0.7, twins.weighting("uneven", 4), shares)


@pytest.mark.parametrize(
    "score", [kernels.dom_scores, kernels.copeland_scores, kernels.drape_scores]
)
def test_a_batch_gives_what_its_weightings_give_alone(score, monkeypatch):
    monkeypatch.setattr(tiles, "CELLS_PER_BATCH", 200)
    coded = kernels.encode(twins.table("ties", 40, 5))
    weights = np.vstack([np.full(5, 0.2), np.random.default_rng(0).dirichlet(np.ones(5), 6)])
    assert_allclose(
        score(coded, weights), [score(coded, row) for row in weights], rtol=0, atol=1e-9
    )


@pytest.mark.parametrize("score", [kernels.dom_scores, kernels.drape_scores])
def test_neither_threads_nor_the_order_of_rows_change_a_bit(score):
    x, weights = twins.table("random", 1600, 3), twins.weighting("uneven", 3)
    with kernels.running(threads=1):
        alone = score(kernels.encode(x), weights)
    with kernels.running(threads=5):
        assert np.array_equal(score(kernels.encode(x[::-1]), weights)[::-1], alone)
