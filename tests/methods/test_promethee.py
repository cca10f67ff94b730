import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pymcdm.methods import PROMETHEE_II

import workbench as wb
from tests import twins


def compare(matrix, directions, weights, **params):
    frame = pd.DataFrame(matrix).rename(columns=str)
    return wb.compare(
        frame,
        maximize=list(frame.columns[np.array(directions) > 0]),
        minimize=list(frame.columns[np.array(directions) < 0]),
        weights=dict(zip(frame.columns, weights, strict=True)),
        methods=["promethee"],
        params={"promethee": params},
    )


def test_published_examples(shared):
    for case in json.loads((shared / "cases/published/promethee2.json").read_text()):
        params = {"preference": {}, "q": {}, "p": {}, "s": {}}
        for j, given in enumerate(case["preference"]):
            shape = given.pop("type")
            for name, value in {
                "preference": {"u": "ushape", "v": "vshape"}.get(shape, shape),
                **given,
            }.items():
                params[name][str(j)] = value
        scores = compare(case["matrix"], case["directions"], case["weights"], **params).scores[
            "promethee"
        ]
        scale = len(scores) - 1 if "NOT divided" in case["variant"] else 1
        assert_allclose(
            scores * scale, case["expected"]["net_flow"], atol=case["tolerance"], err_msg=case["id"]
        )


@pytest.mark.parametrize("shape", ["random", "ties"])
@pytest.mark.parametrize("preference", ["usual", "ushape", "vshape", "level", "linear"])
def test_default_thresholds_against_pymcdm(preference, shape):
    x, weights, directions = (
        twins.table(shape, 50, 4),
        twins.weighting("uneven", 4),
        np.array([1, -1, 1, -1]),
    )
    peer = PROMETHEE_II(
        preference.replace("linear", "vshape_2"), q=x.std(axis=0) / 4, p=x.std(axis=0)
    )
    scores = compare(x, directions, weights, preference=preference).scores["promethee"]
    assert_allclose(scores, peer(x, weights, directions), atol=1e-12)


def test_contributions_and_a_batch():
    x, weights = twins.table("random", 30, 2), np.array([[0.3, 0.7], [1, 0]])
    params = {"preference": {"0": "gaussian"}}
    result, method, sd = (
        compare(x, [1, 1], weights[0], **params),
        wb.list_methods()["promethee"],
        x.std(axis=0),
    )
    expected = [twins.promethee(x, row, ["gaussian", "vshape"], sd / 4, sd, sd) for row in weights]
    assert_allclose(result.scores["promethee"], expected[0])
    assert_allclose(method.score_batch(result.problem, weights, params), expected)
    terms = method.contributions_hook(result.problem, **params)
    assert_allclose([terms.sum(axis=1), terms[:, 0] / 0.3], expected)


def test_thresholds_out_of_order():
    with pytest.raises(wb.StudyError, match="for '0', q is 3 and p is 1"):
        compare([[0.0], [2.0]], [1], [1], preference="linear", q=3)
