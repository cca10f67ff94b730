from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests import twins
from workbench.analyses.robustness.fragility_view import fragility_view

# X stretches the scale of x, so that B's lead on it counts for little until X is gone.
PLANTED = pd.DataFrame({"x": [2, 10, 0, -100], "y": [10, 8, 0, 1]}, index=list("ABCX"))


def swapped(before, after):
    return {
        frozenset((a, b))
        for a, b in combinations(after.index, 2)
        if (before[a] - before[b]) * (after[a] - after[b]) < 0
    }


def test_a_range_is_not_laid_to_objects_that_were_pulled_in():
    result = wb.compare("asem")
    objects = wb.fragility(result).objects.dropna(subset="scale")
    values = pd.DataFrame(result.problem.values, result.problem.objects, result.problem.criteria)
    assert len(objects)
    for name, scale in objects["scale"].items():
        others = values[scale].drop(name)
        assert not others.min() <= values.loc[name, scale] <= others.max()


def test_a_cost_is_stretched_as_a_benefit_is():
    found = wb.fragility(wb.compare(-PLANTED, minimize="*"))
    assert found.objects.loc["X", ["scale", "stretch"]].tolist() == ["x", pytest.approx(100 / 110)]


def test_a_planted_reversal_is_found_and_named_with_its_outlier():
    result = wb.compare(PLANTED, maximize="*")
    found = wb.fragility(result)
    reversal = found.reversals.iloc[0]
    assert reversal[["without", "ahead", "behind"]].tolist() == ["X", "A", "B"]
    assert {"pca", "uti"} <= set(reversal["rankings"]) <= {"consensus", "pca", "uti"}
    assert found.objects.loc["X", ["scale", "stretch"]].tolist() == ["x", pytest.approx(100 / 110)]
    view = fragility_view(found)
    assert "If X is left out, A and B swap under" in view.finding
    assert "X alone accounts for 91% of the range of x" in view.blocks[0].text


def test_goalposts_leave_no_reversal():
    result = wb.compare(
        PLANTED, maximize="*", methods="uti", goalposts={"x": (-100, 10), "y": (0, 10)}
    )
    found = wb.fragility(result)
    assert found.reversals.empty
    assert found.objects["stretch"].isna().all()
    assert "each of 4 objects in turn reverses no pair" in fragility_view(found).finding


@pytest.mark.parametrize(
    ("shape", "options"), [("ties", {}), ("random", {"weights": {"x": 2}, "gaps": "median"})]
)
def test_every_figure_is_what_ranking_without_it_gives(shape, options):
    frame = pd.DataFrame(twins.table(shape, 9, 3), list("abcdefghi"), list("xyz"))
    if "gaps" in options:
        frame.loc["b", "y"] = np.nan

    def ranks(**more):
        result = wb.compare(frame, maximize="*", **options, **more)
        return result.ranks.assign(consensus=result.consensus["rank"])

    present, found = ranks(), wb.fragility(wb.compare(frame, maximize="*", **options))
    for name in frame:
        after = wb.compare(frame, study=found.comparison.study, ignore=[name])
        after = after.consensus["rank"]
        assert found.ranks[name].tolist() == after.tolist()
        assert found.criteria.loc[name, "swaps"] == len(swapped(present["consensus"], after))
        assert found.criteria.loc[name, "winners"] == tuple(after.index[after == 1])
    for label in frame.index:
        after = ranks(exclude=[label])
        pairs = {key: swapped(present[key], after[key]) for key in after}
        assert found.swaps.loc[label].to_dict() == {key: len(each) for key, each in pairs.items()}
        shifts = (present["consensus"].drop(label).rank(method="min") - after["consensus"]).abs()
        assert found.objects.loc[label, "mean_shift"] == pytest.approx(shifts.mean())
        named = found.reversals[found.reversals["without"] == label]
        assert len(named) == len(set().union(*pairs.values()))
        for row in named.itertuples():
            assert set(row.rankings) == {
                key for key in pairs if {row.ahead, row.behind} in pairs[key]
            }


def test_on_a_large_table_the_outlier_and_the_winner_are_among_those_left_out():
    frame = pd.DataFrame(twins.table("random", 3000, 3), columns=list("xyz")).rename(index=str)
    frame.loc["1234", "y"] = -40
    result = wb.compare(frame, maximize="*", methods="uti")
    found = wb.fragility(result, leave_out=4)
    assert len(found.objects) == 4
    assert found.objects.index[0] == "1234"
    assert result.consensus["rank"].idxmin() in found.objects.index
    assert "the 4 most influential" in found.notes[0]


def test_an_outside_ranking_is_refused():
    with pytest.raises(wb.StudyError, match="held fixed"):
        wb.fragility(wb.compare("cars", references=["am"]), "ref:am")


def test_what_cannot_be_left_out_is_listed():
    result = wb.compare(PLANTED.loc[["A", "B"], ["x"]], maximize="*")
    found = wb.fragility(result)
    assert set(found.failed) == {"criterion x", "object A", "object B"}
    assert fragility_view(found).finding.startswith("Nothing can be left out")
