import moocore
import numpy as np
import pytest

from tests import twins
from workbench import kernels
from workbench.kernels import dominance


def check(x):
    coded, over = kernels.encode(x), twins.dominates(x)
    layers = twins.pareto_layers(x)
    assert np.array_equal(kernels.pareto_layers(coded), layers)
    assert np.array_equal(kernels.dominance_counts(coded), [over.sum(axis=0), over.sum(axis=1)])
    assert np.array_equal(kernels.dominators(x, 1), over[:, 1])
    assert np.array_equal(kernels.dominated(x, 1), over[1])

    random = np.random.default_rng(0)
    noisy = x.sum(axis=1) + random.normal(size=len(x))
    partial = np.where(random.random(len(x)) < 0.5, np.nan, noisy)
    ranks = kernels.rank_scores(np.array([noisy, -layers, layers, partial, noisy * np.nan]))[1]
    for rank, found in zip(ranks, kernels.dominance_violation(coded, ranks), strict=True):
        wrong = over & (rank[:, None] > rank)
        assert (found is not None) == wrong.any()
        if found:
            assert wrong[found.dominator, found.dominated]
            assert found.objects == wrong.any(axis=0).sum()
            assert (
                rank[found.dominator] - rank[found.dominated] == (rank[:, None] - rank)[wrong].max()
            )
    assert (
        kernels.dominance_violation(coded, ranks[:1])
        == kernels.dominance_violation(coded, ranks)[:1]
    )


@pytest.mark.parametrize("shape", twins.SHAPES)
@pytest.mark.parametrize(
    ("n", "p"), [(2, 1), (2, 3), (33, 2), (40, 200), (600, 1), (600, 2), (700, 3), (700, 6)]
)
def test_against_the_dense_order(shape, n, p):
    check(twins.table(shape, n, p))


@pytest.mark.parametrize("n", [511, 512, 513, 640, 641, 1025])
@pytest.mark.parametrize("p", [3, 4])
def test_either_side_of_a_block_and_of_a_chunk(n, p):
    check(twins.table("random", n, p))


@pytest.mark.parametrize("p", [3, 5, 40])
def test_stripes_in_many_pieces_with_duplicates(monkeypatch, p):
    monkeypatch.setattr(dominance, "FAN_OUT", 2)
    monkeypatch.setattr(dominance, "STEPS_PER_PIECE", 1)
    x = twins.table("correlated", 2100, p) + twins.table("random", 2100, p, seed=1)
    check(np.vstack([x, x[:50], x[:5].repeat(9, axis=0)]))


@pytest.mark.parametrize("n", [4096, 4097, 2**15, 2**15 + 1])
@pytest.mark.parametrize("p", [2, 3, 5])
def test_layers_against_moocore(n, p):
    x = twins.table("random", n, p)
    assert np.array_equal(kernels.pareto_layers(kernels.encode(x)), moocore.pareto_rank(-x) + 1)


def test_an_audit_of_no_rankings():
    assert (
        kernels.dominance_violation(
            kernels.encode(twins.table("random", 600, 4)), np.empty((0, 600))
        )
        == []
    )
