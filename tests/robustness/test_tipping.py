import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.robustness.tipping import PRECISION

LINES = pd.DataFrame({"x": [1, 0, 0.6], "y": [0, 1, 0.6]}, index=list("ABC"))


def test_tipping_points_that_can_be_worked_out():
    ranges = wb.tipping_points(wb.compare(LINES, maximize="*", methods="uti")).ranges
    figures = ranges.loc["x", ["low", "high", "low_weight", "high_weight"]].tolist()
    assert figures == pytest.approx([0.4, 0.6, 2 / 3, 1.5], abs=1e-5)
    assert ranges.loc["x", ["below", "above"]].tolist() == ["B ahead of C", "A ahead of C"]


@pytest.mark.parametrize(
    ("key", "top", "options"),
    [
        ("consensus", 1, {}),
        ("consensus", 4, {}),
        ("drape", 3, {"weights": {"hp": 2}}),
        ("topsis", 2, {"methods": "topsis", "weights": {"wt": 0.5}}),
        ("copeland", 1, {"methods": "copeland"}),
    ],
)
def test_each_tipping_point_holds_just_inside_and_fails_just_outside(key, top, options):
    result = wb.compare("cars", **options)
    found, checked = wb.tipping_points(result, key, top=top), 0
    shares = found.ranges["share"]

    def holds(name, share):
        weights = {**(shares * (1 - share) / (1 - shares[name])), name: share}
        again = wb.compare(result.table, study=result.study, weights=weights)
        return set(again.problem.objects[again.ranking(key).ranks <= top]) == set(found.leaders)

    for name, row in found.ranges.iterrows():
        for end, change, way in (("low", "below", -1), ("high", "above", 1)):
            assert holds(name, np.clip(row[end], PRECISION, 1 - PRECISION))
            if row[change]:
                assert not holds(name, row[end] + way * PRECISION)
                checked += 1
            else:
                assert row[end] == max(way, 0)
    assert checked >= 3


def test_a_fading_vote_tips_where_the_user_would_meet_it(plugins):
    @wb.method("contrary")
    def contrary(problem):
        return problem.scaled[:, 0]

    # With a share w of x, uti has B, C, A and contrary A, C, B. A leads while its 5 w / (1 - w)
    # votes are more than uti's one: down to w = 1/6.
    options = {"maximize": "*", "methods": ["uti", "contrary"], "method_weights": {"contrary": 5}}
    found = wb.tipping_points(wb.compare(LINES, **options))
    assert list(found.leaders) == ["A"]
    assert found.ranges.loc["x", ["low", "high"]].tolist() == pytest.approx([1 / 6, 1], abs=1e-5)


def test_paths_hold_the_ranks_at_every_share():
    paths = wb.tipping_points(wb.compare(LINES, maximize="*", methods="uti")).paths
    assert list(paths) == ["criterion", "share", "object", "rank"]
    first = paths[(paths["criterion"] == "y") & (paths["rank"] == 1)]
    assert len(first) == 102
    expected = np.select([first["share"] < 0.4, first["share"] > 0.6], ["A", "B"], "C")
    assert first["object"].tolist() == expected.tolist()


def test_the_smallest_change_that_can_be_worked_out():
    frame = pd.DataFrame({"gain": [10, 4, 0, 20], "cost": [60, 50, 100, 200]}, index=list("ABCD"))
    result = wb.compare(frame, maximize="gain", minimize="cost", methods="uti")
    found = wb.smallest_changes(result, "B", "A")
    assert found.loc["gain", "needed"] == 8.667  # 10 - 20 * 10 / 150, rounded up
    assert pd.isna(found.loc["cost", "needed"])  # only a cost of 0 would do


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("consensus", {}),
        ("uti", {"methods": "uti", "targets": {"qsec": 17}, "log": ["hp"], "weighting": "critic"}),
        ("sar", {"methods": "sar", "minimize": "cyl", "ordinal": "cyl"}),
    ],
)
def test_each_change_lifts_and_a_slightly_smaller_one_does_not(key, options):
    result = wb.compare("cars", **options)
    order = result.problem.objects[np.argsort(result.ranking(key).ranks)]
    above, lift = order[14], order[17]
    found = wb.smallest_changes(result, lift, above, key).dropna()
    assert len(found) >= 3

    def lifts(name, value):
        again = wb.compare(
            result.table, study=result.study, corrections=[(lift, name, f"{value:.10f}")]
        )
        return (
            again.ranking(key).ranks[again.position(lift)]
            < again.ranking(key).ranks[again.position(above)]
        )

    for name, row in found.iterrows():
        step = 10 ** np.floor(np.log10(np.ptp(result.table.numbers(name))) - 4)
        assert lifts(name, row["needed"])
        assert name == "cyl" or not lifts(name, row["needed"] - np.sign(row["change"]) * step)


def test_changes_are_in_levels():
    levels = ["poor", "fair", "good", "fine"]
    frame = pd.DataFrame(
        {"service": ["fair", "poor", "good"], "size": [5, 5, 1]}, index=list("ABC")
    )
    found = wb.smallest_changes(
        wb.compare(frame, order={"service": levels}, maximize="size"), "B", "A", "sar"
    )
    assert found.loc["service", ["present", "needed", "change"]].tolist() == ["poor", "good", 2]


@pytest.mark.parametrize(
    ("pair", "message"), [("CA", "already ranks above"), ("AA", "twice"), ("AZ", "no object")]
)
def test_a_wrong_pair_is_refused(pair, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.smallest_changes(wb.compare(LINES, maximize="*", methods="uti"), *pair)
