import numpy as np

from workbench.analyses.experts import weights as experts


def test_the_shortcut_for_a_single_optimum_gives_the_ranges_of_the_full_search(monkeypatch):
    random = np.random.default_rng(0)
    tables = [random.random((30, 4)) for _ in range(4)] + [
        random.integers(0, 3, (12, 4)) / 2 for _ in range(8)
    ]
    tables += [
        each[:, [0, 1, 2, 3, 0, 1, 2, 3]] for each in tables[:2]
    ]  # twins share their weight freely
    found = [experts.weight_ranges(each, np.ones(len(each))) for each in tables]
    assert not np.ptp(found[0], axis=1).any()
    assert np.ptp(found[-1], axis=1).max() > 0.1
    monkeypatch.setattr(experts, "_is_only_optimum", lambda *_: False)
    for each, ranges in zip(tables, found, strict=True):
        np.testing.assert_allclose(
            ranges, experts.weight_ranges(each, np.ones(len(each))), atol=1e-6
        )
