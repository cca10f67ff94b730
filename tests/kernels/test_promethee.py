import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests import twins
from workbench.kernels import Preference, promethee, promethee_flows

PREFERENCES = ["usual", "ushape", "vshape", "level", "linear", "gaussian"]


def check(x, q, p, s):
    for preference in PREFERENCES:
        flows = promethee_flows(x, [Preference(preference, q, p, s)] * x.shape[1])
        for column, flow in zip(x.T, flows.T, strict=True):
            expected = twins.promethee(column[:, None], [1], [preference], [q], [p], [s])
            assert_allclose(flow, expected, rtol=0, atol=1e-13, err_msg=preference)


@pytest.mark.parametrize("shape", ["random", "ties", "duplicates", "two_blocks"])
@pytest.mark.parametrize(
    "thresholds", [(0.25, 1, 1), (0, 0, 0.01), (1, 1, 50), (1, 2, 0.3), (5, 500, 4)]
)
def test_against_all_pairs(shape, thresholds):
    for n in (2, 3, 120):
        check(twins.table(shape, n, 2), *thresholds)


def test_a_lead_equal_to_a_threshold_does_not_exceed_it_by_rounding():
    x = np.array([[0.1 + 0.2], [0.2], [0.4], [0.1]])
    assert x[2, 0] - x[1, 0] > 0.2 or x[0, 0] - x[1, 0] > 0.1
    assert_allclose(promethee_flows(x, [Preference("ushape", 0.1, 0, 0)])[:, 0] * 3, [1, -1, 2, -2])


def test_outliers_and_offsets_cost_no_digits():
    check(np.vstack([twins.table("random", 100, 1) + 1e9, [[-1e15], [1e15]]]), 0.25, 1, 1)


def test_criteria_in_several_pieces_keep_their_own_preferences(monkeypatch):
    monkeypatch.setattr(promethee, "CELLS_PER_PIECE", 120)
    x, weights = twins.table("random", 30, 6), twins.weighting("uneven", 6)
    flows = promethee_flows(x, [Preference(each, 0.2, 0.9, 0.5) for each in PREFERENCES])
    assert_allclose(
        flows @ weights, twins.promethee(x, weights, PREFERENCES, [0.2] * 6, [0.9] * 6, [0.5] * 6)
    )


def test_rounding_does_not_build_up_along_a_long_column():
    x = twins.table("random", 200_000, 1)
    flows = promethee_flows(x, [Preference("vshape", 0, 1, 0)])
    for i in (0, 1, x.argmax(), x.argmin()):
        assert flows[i, 0] == pytest.approx(np.clip(x[i] - x, -1, 1).sum() / 199_999, abs=1e-13)
