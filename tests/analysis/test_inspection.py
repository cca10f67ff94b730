import numpy as np
import pandas as pd
import pytest

from workbench.analyses.inspection.columns import (
    describe_columns,
    near_repeats,
    outliers,
    proposed_orders,
)
from workbench.tables.frames import from_frame

RANDOM = np.random.default_rng(0).random((30, 2))
TABLE = from_frame(
    pd.DataFrame(
        {
            "a": RANDOM[:, 0],
            "twin": -(RANDOM[:, 0] ** 2),
            "spiked": [*RANDOM[1:, 1], 40],
            "flag": [0] * 29 + [1],
        }
    )
)


def test_only_an_outlier_that_takes_over_the_scale_is_flagged():
    (found,) = outliers(TABLE, TABLE.numeric_columns)
    assert (found.column, found.object, found.value) == ("spiked", 29, 40)
    assert found.share == pytest.approx(np.ptp(RANDOM[1:, 1]) / (40 - RANDOM[1:, 1].min()))


def test_near_repeats_are_found_in_either_direction():
    assert near_repeats(TABLE, TABLE.numeric_columns).round(6).to_numpy().tolist() == [
        ["a", "twin", -1]
    ]


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        (["High", "low", "MED", "high "], ["low", "MED", "High"]),
        (["good", "Excellent", "poor", "very_good"], ["poor", "good", "very_good", "Excellent"]),
        (["Agree", "Strongly disagree", "Neutral"], ["Strongly disagree", "Neutral", "Agree"]),
        (["yes", "no", "yes"], ["no", "yes"]),
        (["low", "high", "purple"], None),
        (["med", "medium", "high"], None),
    ],
)
def test_an_order_is_proposed_only_for_a_known_scale(cells, order):
    assert proposed_orders(from_frame(pd.DataFrame({"x": cells}))).get("x") == order


def test_columns_are_described_by_kind_range_and_gaps():
    frame = pd.DataFrame(
        {"n": [1, None, 3.5], "t": ["a", "b", None], "u": ["1", "2", "2-3"], "e": [None] * 3}
    )
    described = describe_columns(from_frame(frame))
    assert described["kind"].tolist() == ["number", "text", "unclear", "empty"]
    assert described["gaps"].tolist() == [1, 1, 0, 3]
    assert described.loc["n", "values"] == "1 to 3.5"
    assert "2-3" in described.loc["u", "values"]
