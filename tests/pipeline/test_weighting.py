import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pymcdm import weights as peer

import workbench as wb
from workbench.analyses.weights.schemes import weights_by_scheme
from workbench.pipeline.fit.weighting import solve_ahp
from workbench.study.weighting import Judgement

FROM_DATA = ["entropy", "critic", "sd", "pca"]
FRAME = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (12, 4)), columns=list("abcd"))


def compare(weighting, frame=FRAME, **options):
    return wb.compare(frame, weighting=weighting, **{"maximize": "*", "methods": "uti", **options})


def shares(weighting, frame=FRAME, **options):
    problem = compare(weighting, frame, **options).problem
    return pd.Series(problem.weights, problem.criteria)


def judged(*triples):
    return [Judgement(more=more, less=less, times=times) for more, less, times in triples]


def published(shared, name):
    return json.loads((shared / "cases" / "published" / f"{name}.json").read_text())


@pytest.mark.parametrize("scheme", ["entropy", "critic"])
def test_published_weights(shared, scheme):
    for case in published(shared, scheme):
        frame = pd.DataFrame(case["matrix"]).rename(columns=str)
        found = shares(scheme, frame, minimize=frame.columns[np.array(case["directions"]) < 0])
        assert_allclose(found[frame.columns], case["expected"]["weights"], atol=case["tolerance"])


def test_published_ahp(shared):
    for case in published(shared, "ahp"):
        ratios, expected = np.array(case["matrix"]), case["expected"]
        pairs = [
            (i, j) if ratios[i, j] >= 1 else (j, i) for i, j in combinations(range(len(ratios)), 2)
        ]
        found = solve_ahp(
            judged(*((i, j, ratios[i, j]) for i, j in pairs)), list(map(str, range(len(ratios))))
        )
        assert_allclose(found.weights, expected["weights"], atol=case["tolerance"])
        if "consistency_ratio" in expected:
            assert found.consistency_ratio == pytest.approx(expected["consistency_ratio"], abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_agreement_with_pymcdm(seed):
    frame = pd.DataFrame(np.random.default_rng(seed).lognormal(size=(20, 4)), columns=list("abcd"))
    scaled = ((frame - frame.min()) / (frame.max() - frame.min())).to_numpy()
    assert_allclose(shares("entropy", frame), peer.entropy_weights(frame.to_numpy()))
    assert_allclose(shares("sd", frame), peer.standard_deviation_weights(scaled))
    with_a_cost = shares("critic", frame, minimize="a")[frame.columns]
    assert_allclose(with_a_cost, peer.critic_weights(frame.to_numpy() * [-1, 1, 1, 1]))
    axis = np.linalg.svd(scaled)[2][0]
    assert_allclose(shares("pca", frame), axis / axis.sum())


@pytest.mark.parametrize("scheme", FROM_DATA)
def test_whole_row_weights_equal_repeated_rows(scheme):
    times = np.random.default_rng(1).integers(1, 6, len(FRAME))
    weighted = shares(scheme, FRAME.assign(times=times), row_weights="times")
    assert_allclose(
        weighted, shares(scheme, FRAME.loc[FRAME.index.repeat(times)].reset_index(drop=True))
    )
    assert not np.allclose(weighted, shares(scheme), atol=1e-4)


@pytest.mark.parametrize("scheme", FROM_DATA)
def test_constant_columns_get_no_weight_and_change_nothing(scheme):
    frame = FRAME.assign(zero=0.0, posted=0.1)
    assert_allclose(shares(scheme, frame, goalposts={"posted": (0, 1)}), shares(scheme))
    uncounted = FRAME.assign(odd=[7.0] + [0.3] * 11, counts=[0] + [1] * 11)
    assert list(shares(scheme, uncounted, row_weights="counts").index) == list("abcd")


@pytest.mark.parametrize("scheme", FROM_DATA)
def test_one_criterion_and_perfectly_correlated_ones(scheme):
    assert_allclose(shares(scheme, FRAME[["a"]]), [1])
    assert_allclose(shares(scheme, FRAME[["a"]].assign(b=FRAME["a"] * 0.3)), [0.5, 0.5])


def test_rank_order_centroid():
    assert_allclose(
        shares({"scheme": "roc", "importance": list("cadb")}), np.array([13, 3, 25, 7]) / 48
    )


def test_a_chain_of_judgements_is_met_exactly():
    chain = judged(("a", "b", 2), ("b", "c", 3), ("d", "c", 1))
    assert_allclose(shares({"scheme": "ahp", "judgements": chain}), np.array([6, 3, 1, 1]) / 11)
    assert "cannot be checked" in solve_ahp(chain, "abcd").verdict


def test_a_lone_judgement_is_met_though_others_conflict():
    found = solve_ahp(judged(("a", "b", 3), ("b", "c", 3), ("c", "a", 2), ("c", "d", 2)), "abcd")
    assert found.inconsistent
    assert found.weights["c"] / found.weights["d"] == pytest.approx(2)


def test_the_worst_judgement_is_named():
    consistent = [("a", "b", 2), ("a", "c", 4), ("a", "d", 8), ("b", "c", 2), ("c", "d", 2)]
    assert solve_ahp(judged(*consistent, ("b", "d", 4)), "abcd").consistency_ratio == pytest.approx(
        0, abs=1e-12
    )
    result = compare({"scheme": "ahp", "judgements": judged(*consistent, ("d", "b", 4))})
    assert "Look first at 'd' over 'b'" in result.notes[0]


def test_notes_tell_what_is_replaced_or_idle():
    weighed = compare("manual", weights={"a": 2}).study
    assert "given to 'a' are replaced" in compare("sd", study=weighed).notes[0]
    ordered = compare({"importance": list("abcd")}).study
    assert ordered.weighting.scheme == "roc"
    assert "not in use" in compare("manual", study=ordered).notes[0]
    assert not compare("sd").notes


def test_a_groups_weight_stands_under_a_scheme():
    options = {"groups": {"x": ["a", "b"], "y": ["c", "d"]}, "weights": {"x": 3, "y": 1}}
    grouped, free = shares("critic", **options), shares("critic")
    assert_allclose(grouped[["a", "b"]], 0.75 * free[["a", "b"]] / free[["a", "b"]].sum())


@pytest.mark.parametrize(
    ("weighting", "message"),
    [
        ({"scheme": "roc", "importance": list("abcx")}, "'d'|'x'"),
        ({"scheme": "roc", "importance": list("abca")}, "'a' stands 2 times"),
        ({"scheme": "ahp"}, "from 'a' to 'b', 'c' and 'd'"),
        ({"scheme": "ahp", "judgements": judged(("a", "b", 2), ("c", "d", 2))}, "to 'c' and 'd'"),
        ({"judgements": judged(("a", "b", 2), ("b", "a", 2))}, "judged 2 times"),
        ({"judgements": judged(("a", "a", 2))}, "against itself"),
        ({"judgements": [{"more": "a", "less": "b", "times": 12}]}, "9"),
        ("entropy", "goes down to -"),
    ],
)
def test_bad_settings_are_explained(weighting, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        compare(weighting, FRAME - 5)


def test_schemes_side_by_side_and_in_a_saved_study(tmp_path):
    chain = judged(("a", "b", 2.5), ("b", "c", 3), ("d", "c", 1))
    weighed = compare("manual", weights={"a": 2}).study
    result = compare({"scheme": "ahp", "judgements": chain}, study=weighed, where="a > 2")
    table = weights_by_scheme(result)
    assert list(table) == ["manual", "ahp", *FROM_DATA]
    assert_allclose(table["manual"], [0.4, 0.2, 0.2, 0.2])
    assert_allclose(table["sd"], shares("sd", FRAME[FRAME["a"] > 2]))
    wb.save_study(result.study, tmp_path / "study.toml")
    assert wb.load_study(tmp_path / "study.toml").weighting.judgements == tuple(chain)
