"""uti, wpm, topsis, vikor and desirability against published cases, pymcdm and hand-worked
values.
"""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pymcdm import methods as peer
from pymcdm import normalizations

import workbench as wb


def run(matrix, directions, weights, key, **params):
    frame = pd.DataFrame(matrix, dtype=float).rename(columns=str)
    return wb.compare(
        frame,
        maximize=frame.columns[np.array(directions) > 0],
        minimize=frame.columns[np.array(directions) < 0],
        weights=dict(zip(frame, weights, strict=True)),
        methods=key,
        params={key: params},
    )


def published(shared, name):
    cases = json.loads((shared / "cases" / "published" / f"{name}.json").read_text())
    assert cases
    return [(case, (case["matrix"], case["directions"], case["weights"])) for case in cases]


def random_case(seed):
    random = np.random.default_rng(seed)
    matrix = random.uniform(1, 9, (25, 5)).round(seed % 3) * [1, 10, 0.1, 1000, 1]
    return matrix, random.choice([1, -1], 5), random.dirichlet(np.ones(5))


@pytest.mark.parametrize(
    ("name", "key", "params"),
    [
        ("topsis", "topsis", lambda variant: {"normalization": variant}),
        ("wpm", "wpm", lambda variant: {}),
        ("wsm", "uti", lambda variant: {"scaling": variant[2:5]}),
    ],
)
def test_published_scores(shared, name, key, params):
    for case, data in published(shared, name):
        scores = run(*data, key, **params(case["variant"])).scores[key]
        assert_allclose(
            scores, case["expected"]["score"], atol=case["tolerance"], err_msg=case["id"]
        )


def test_published_vikor(shared):
    for case, data in published(shared, "vikor"):
        result = run(*data, "vikor")
        details = result.details["vikor"]
        found = details.regrets.assign(Q=1 - result.scores["vikor"])
        for name, expected in case["expected"].items():
            assert_allclose(found[name], expected, atol=case["tolerance"], err_msg=case["id"])
        if "compromise_set" in case:
            assert (
                sorted(result.objects.get_indexer(details.compromise.index))
                == case["compromise_set"]
            )


@pytest.mark.parametrize("seed", range(6))
def test_agreement_with_pymcdm(seed):
    matrix, directions, weights = data = random_case(seed)

    def theirs(method):
        return method(matrix, weights, directions, validation=False)

    assert_allclose(
        run(*data, "vikor", v=0.3).scores["vikor"], 1 - theirs(peer.VIKOR(v=0.3)), atol=1e-12
    )
    minmax = run(*data, "topsis", normalization="minmax").scores["topsis"]
    assert_allclose(minmax, theirs(peer.TOPSIS(normalizations.minmax_normalization)))
    vector = run(*data, "topsis").scores["topsis"]
    assert_allclose(vector, theirs(peer.TOPSIS(normalizations.vector_normalization)))
    assert_allclose(
        run(*data, "wpm").scores["wpm"], theirs(peer.WPM(normalizations.linear_normalization))
    )
    for ours, name in {
        "minmax": "minmax",
        "max": "linear",
        "sum": "sum",
        "vector": "vector",
    }.items():
        method = peer.WSM(getattr(normalizations, f"{name}_normalization"))
        assert_allclose(run(*data, "uti", scaling=ours).scores["uti"], theirs(method))


@pytest.mark.parametrize(
    ("key", "params"),
    [
        *(
            ("uti", {"scaling": each})
            for each in ("zscore", "rank", "max", "sum", "vector", "none")
        ),
        ("composite", {"scaling": "zscore"}),
        ("topsis", {"normalization": "minmax"}),
        ("vikor", {"v": 0}),
        ("desirability", {"low": 2, "high": 7, "exponent": 2}),
        ("desirability", {"high": 5}),
        ("bod", {"floor": 0}),
        ("bod", {"floor": 1}),
    ],
)
def test_the_laws_hold_beyond_the_defaults(key, params):
    wb.check_method(key, params)


@pytest.mark.parametrize("key", ["topsis", "vikor"])
def test_large_offsets_and_tiny_units_change_nothing(key):
    matrix, directions, weights = random_case(0)
    matrix, params = (matrix * 10).round(), {"normalization": "minmax"} if key == "topsis" else {}
    plain = run(matrix, directions, weights, key, **params).scores
    assert_allclose(
        run(matrix + 1e13, directions, weights, key, **params).scores, plain, atol=1e-12
    )
    assert_allclose(
        run(matrix * 1e-200, directions, weights, key).scores,
        run(*(matrix, directions, weights), key).scores,
        atol=1e-12,
    )


def test_identical_objects_tie_in_a_batch_of_topsis():
    matrix, directions, weights = random_case(1)
    problem = run(np.tile(matrix, (41, 1)), directions, weights, "topsis").problem
    scores = wb.list_methods()["topsis"].score_batch(
        problem, np.random.default_rng(0).dirichlet(weights * 9, 70), {}
    )
    ranks = wb.kernels.rank_scores(scores)[0].reshape(70, 41, 25)
    assert (ranks == ranks[:, :1]).all()


def test_vikor_with_equal_regret_for_all():
    result = run([[1, 0, 0], [0, 1, 1], [1, 1, 0]], [1, 1, 1], [1, 1, 1], "vikor")
    assert_allclose(result.scores["vikor"], [0.5, 1, 1])


def test_an_unstable_vikor_leader_is_joined_by_the_runner_up():
    compromise = wb.list_methods()["vikor"].function.__globals__["_compromise"]
    q, s, r = np.array([[0.5, 0.1, 0.6, 1], [0, 0.1, 0.9, 1], [1, 0.1, 0, 1]])
    assert list(compromise(q, s, r)) == [1, 0]


def test_wpm_says_why_it_does_not_apply_and_the_others_run():
    result = wb.compare(
        pd.DataFrame({"a": [0, 1, 2], "b": [3, 1, 2]}), maximize="*", methods=["wpm", "uti"]
    )
    assert result.keys == ["uti"]
    assert "lowest value of 'a' is 0" in result.skipped["wpm"]


def desirabilities(values, params, **options):
    result = wb.compare(
        pd.DataFrame({"x": values}),
        methods="desirability",
        params={"desirability": params},
        **options,
    )
    return result.scores["desirability"]


@pytest.mark.parametrize(
    ("params", "options", "expected"),
    [
        ({}, {"maximize": "x"}, [0.01, 0.2575, 0.505, 0.7525, 1]),
        ({"low": 2, "high": 4}, {"maximize": "x"}, [0, 0, 0.5, 1, 1]),
        ({"low": 2, "high": 4, "exponent": 2}, {"minimize": "x"}, [1, 1, 0.25, 0, 0]),
        ({"high": 3}, {"maximize": "x"}, [0.01, 0.505, 1, 1, 1]),
        ({"low": 3}, {"maximize": "x"}, [0, 0, 0, 0.5, 1]),
        ({"low": 9}, {"maximize": "x"}, [0, 0, 0, 0, 0]),
        ({"low": 0, "high": 5}, {"targets": {"x": 2}}, [0.5, 1, 2 / 3, 1 / 3, 0]),
        ({}, {"targets": {"x": 3}}, [0.01, 0.505, 1, 0.505, 0.01]),
        (
            {"low": 1, "high": 4},
            {"maximize": "x", "log": "x"},
            [0, 0.5, np.log(3) / np.log(4), 1, 1],
        ),
        ({}, {"minimize": "x", "ordinal": "x"}, [1, 0.7525, 0.505, 0.2575, 0.01]),
        ({"low": 2, "high": 4}, {"minimize": "x", "ordinal": "x"}, [1, 1, 0.5, 0, 0]),
    ],
)
def test_derringers_curves(params, options, expected):
    assert_allclose(desirabilities([1, 2, 3, 4, 5], params, **options), expected, atol=1e-12)


def test_desirability_is_a_weighted_geometric_mean_with_vetoes():
    result = run([[1, 9], [2, 5], [3, 1]], [1, 1], [3, 1], "desirability", low={"0": 1})
    assert_allclose(result.scores["desirability"], [0, 0.5**0.75 * 0.505**0.25, 0.01**0.25])
    assert any("veto 1 of 3" in note for note in result.notes)


def test_limits_in_the_wrong_order_are_refused():
    with pytest.raises(wb.StudyError, match="must rise in that order, but are 4, 2"):
        desirabilities([1, 2, 3], {"low": 4, "high": 2}, minimize="x")
