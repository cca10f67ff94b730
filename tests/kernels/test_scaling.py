import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import rankdata, zscore

import workbench as wb

GAIN, COST = np.array([1.0, 4, 4, 10]), np.array([8.0, 2, 5, 1])
FRAME = pd.DataFrame({"gain": GAIN, "cost": COST})
EXPECTED = {
    "minmax": ((GAIN - 1) / 9, (8 - COST) / 7),
    "zscore": (zscore(GAIN), -zscore(COST)),
    "rank": ((rankdata(GAIN) - 1) / 3, (rankdata(-COST) - 1) / 3),
    "max": (GAIN / 10, 1 / COST),
    "sum": (GAIN / 19, 1 / COST / (1 / COST).sum()),
    "vector": (GAIN / np.sqrt(133), 1 - COST / np.sqrt(94)),
    "none": (GAIN, -COST),
}


def uti(scaling, frame=FRAME, **options):
    params = {"uti": {"scaling": scaling}}
    return wb.compare(
        frame, maximize="gain", minimize="cost", methods="uti", params=params, **options
    )


@pytest.mark.parametrize("scaling", EXPECTED)
def test_each_scaling(scaling):
    result, expected = uti(scaling, weights={"gain": 3}), np.transpose(EXPECTED[scaling])
    assert_allclose(wb.kernels.scaled_table(result.problem, scaling), expected, atol=1e-15)
    assert_allclose(result.scores["uti"], expected @ [0.75, 0.25], atol=1e-15)


def test_goalposts_replace_the_bounds_and_clip():
    result = uti("minmax", goalposts={"cost": (2, 6)})
    assert_allclose(result.scores["uti"], ((GAIN - 1) / 9 + [0, 1, 0.25, 1]) / 2)
    assert [note.topic for note in result.notes] == ["clipped"]


@pytest.mark.parametrize("scaling", sorted(EXPECTED.keys() - {"minmax"}))
def test_under_other_scalings_goalposts_clip_and_a_note_says_so(scaling):
    result = uti(scaling, goalposts={"cost": (2, 6)})
    assert_allclose(result.scores, uti(scaling, FRAME.assign(cost=COST.clip(2, 6))).scores)
    assert "only clip" in result.notes[1]


@pytest.mark.parametrize("scaling", ["zscore", "vector", "rank"])
@pytest.mark.parametrize("cost", [0.0, 0.1])
def test_a_constant_criterion_with_goalposts_keeps_the_order(scaling, cost):
    result = uti(scaling, FRAME.assign(cost=cost), goalposts={"cost": (0, 6)})
    assert list(result.ranks["uti"]) == [4, 2, 2, 1]


def test_with_all_goalposts_an_object_keeps_its_score_among_others():
    posts = {"gain": (0, 7), "cost": (2, 6)}
    whole, part = (uti("goalposts", frame, goalposts=posts) for frame in (FRAME, FRAME[:2]))
    assert list(whole.scores["uti"][:2]) == list(part.scores["uti"])
    scale = wb.kernels.fit_scale(whole.problem, "goalposts")
    assert scale.total(FRAME.to_numpy()[2:3], whole.problem.weights) == whole.scores["uti"].iloc[2]


@pytest.mark.parametrize(
    ("scaling", "frame", "reason"),
    [
        ("goalposts", FRAME, "none for 'gain' and 'cost'"),
        ("max", FRAME - 1, "'gain' goes down to 0"),
        ("sum", FRAME.assign(cost=-COST), "'cost' goes down to -8"),
        (
            "sum",
            FRAME.iloc[np.arange(100_001) % 4].reset_index(drop=True),
            "too small to tell apart",
        ),
    ],
)
def test_a_scaling_that_does_not_apply_says_why(scaling, frame, reason):
    with pytest.raises(wb.NotApplicable, match=reason):
        uti(scaling, frame)


def test_winsorising_and_a_target():
    result = wb.compare(
        FRAME, maximize="gain", winsorize={"gain": 1 / 3}, targets={"cost": 4}, methods="uti"
    )
    assert_allclose(
        result.scores["uti"], [0, 2 / 3, 1, 1 / 3]
    )  # the gain is pulled in to a constant
