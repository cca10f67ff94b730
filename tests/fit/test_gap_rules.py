import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import workbench as wb
from workbench.pipeline.fit.fitting import best_case
from workbench.pipeline.fit.prepare import transform

NAN = np.nan
FRAME = pd.DataFrame(
    {
        "a": [1, NAN, 3, 10, 6, NAN],
        "b": [5, 4, NAN, 2, 1, NAN],
        "c": [1, 2, 3, 4, 5, 9],
        "region": list("xxxyyy"),
    },
    index=list("ABCDEF"),
)


def compare(frame=FRAME, **options):
    return wb.compare(frame, **{"maximize": ["a", "c"], "minimize": "b", **options})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"gaps": "worst"}, [1, 1, 5, 5]),
        ({"gaps": "median"}, [4.5, 4.5, 3, 3]),
        ({"gaps": "mean"}, [5, 5, 3, 3]),
        ({"gap_group": "region"}, [2, 8, 4.5, 1.5]),
        ({"gaps": "group-mean", "gap_group": "region"}, [2, 8, 4.5, 1.5]),
    ],
)
def test_each_fill_is_listed_and_stored(options, expected):
    result = compare(**options)
    assert list(result.filled["object"]) == list("BFCF")
    assert result.filled["value"].astype(float).tolist() == expected
    for row in range(len(FRAME)):  # alone, and in a table that spells its group otherwise
        alone = FRAME.iloc[[row]].assign(region=FRAME["region"].str.upper())
        table = wb.read(alone.rename_axis("name").to_csv().encode(), name="name")
        values = transform(result.prepared.fitted, table, np.arange(1), result.study.objects)[1]
        assert values.tolist() == [result.problem.values[row].tolist()]


def test_the_worst_fill_ignores_the_order_of_rows_except_in_a_format_1_study():
    frame = pd.DataFrame({"x": [2, 1, NAN, 5, 6, 7, 8]})
    result = wb.compare(frame, maximize="x", winsorize={"x": 0.25}, gaps="worst")
    assert result.filled["value"].tolist() == ["1"]
    old = result.study.changed(objects={"format_1_worst": True})
    assert wb.compare(frame, study=old).filled["value"].tolist() == ["2"]


def test_levels_have_no_mean_and_nothing_between_them():
    frame = pd.DataFrame({"grade": ["low", "top", None, "top", "low"], "x": range(5)})
    order = {"grade": ["low", "mid", "top"]}
    assert wb.compare(frame, order=order, maximize="x", gaps="mean").filled["value"][0] == "low"
    panel = frame.assign(year=[1, 2, 3, 1, 2], grade=["low", None, "top", "mid", "mid"])
    panel = panel.set_axis(list("AAABB"))
    result = wb.compare(
        panel, order=order, maximize="x", period="year", gaps="interpolate", only="2"
    )
    assert result.filled["value"].tolist() == ["low"]


def test_interpolation_follows_the_years_and_stays_within_an_object():
    panel = pd.DataFrame(
        {"year": [2000, 2001, 2010] * 3, "x": [0, NAN, 10, NAN, 7, NAN, NAN, NAN, NAN]},
        index=list("AAABBBCCC"),
    )
    filled = {
        rule: wb.compare(panel, maximize="x", period="year", gaps=rule).pooled.complete[:, 0]
        for rule in ("earlier", "interpolate")
    }
    assert_allclose(filled["earlier"], [0, 0, 10, NAN, 7, 7, NAN, NAN, NAN])
    assert_allclose(filled["interpolate"], [0, 1, 10, 7, 7, 7, NAN, NAN, NAN])


def test_an_object_below_the_coverage_counts_in_no_fill_and_no_scale():
    frame = FRAME.assign(c=[1, 2, NAN, 4, 5, 900], b=[5, 4, 3, 2, 1, NAN])
    result = compare(frame, gaps="mean", coverage=0.6)
    assert result.unranked.to_dict() == {"F": "data on only 1 of 3 criteria, less than 60%"}
    assert_allclose(result.scores.drop("F"), compare(frame.drop("F"), gaps="mean").scores)


def test_own_average_fills_nothing_and_other_methods_stand_aside():
    result = compare(gaps="own-average", weights={"c": 2}, methods="all")
    assert sorted(result.scores) == ["composite", "sar", "uti"]
    assert list(result.unranked.index) == ["F"]
    oriented = FRAME.drop("F")[["a", "b", "c"]] * [1, -1, 1]
    scaled = {
        "uti": (oriented - oriented.min()) / (oriented.max() - oriented.min()),
        "sar": (oriented.rank() - 1) / (oriented.count() - 1),
    }
    for key, table in scaled.items():
        expected = (table * [1, 1, 2]).sum(axis=1) / (table.notna() * [1, 1, 2]).sum(axis=1)
        assert_allclose(result.scores[key].drop("F"), expected)
        batch = wb.list_methods()[key].score_batch(result.problem, result.problem.weights[None], {})
        assert_allclose(batch[0], expected)


def test_own_average_learns_a_scale_from_the_known_values_only():
    params = {"uti": {"scaling": "zscore"}}
    result = compare(gaps="own-average", coverage=0, methods="uti", params=params)
    oriented = FRAME[["a", "b", "c"]] * [1, -1, 1]
    expected = ((oriented - oriented.mean()) / oriented.std(ddof=0)).mean(axis=1)
    assert_allclose(result.scores["uti"], expected)


def test_the_best_case_gives_each_gap_the_best_known_value():
    result = compare()
    hoped = best_case(result.prepared, result.study).problem
    assert hoped.raw.tolist() == FRAME[["a", "b", "c"]].fillna({"a": 10, "b": 1}).values.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gaps": "own-average", "weighting": "critic"}, "needs every cell"),
        ({"coverage": 0.5}, "coverage does nothing"),
        ({"gaps": "mean", "coverage": 80}, "share from 0 to 1"),
        ({"gaps": "earlier"}, "needs a column of periods"),
        ({"gaps": "mean", "gap_group": "region"}, "go together"),
        ({"gap_group": "c"}, "alone in its 'c'"),
        ({"outlier_points": 2}, "needs the outlier rule"),
    ],
)
def test_a_setting_that_could_not_take_effect_is_refused(options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        compare(**options)


def test_groups_that_are_split_apart_cannot_fill_each_other():
    panel = pd.DataFrame({"town": list("AABB"), "year": [1, 2, 1, 2], "x": [1, NAN, 3, 4]})
    with pytest.raises(wb.StudyError, match="Within each 'year', every object is alone"):
        wb.compare(panel, maximize="x", by="year", gaps="group-median", gap_group="town")


def treated(values, **options):
    frame = pd.DataFrame({"x": values, "y": np.arange(len(values))})
    return wb.compare(frame, maximize="*", outliers="auto", methods="uti", **options)


def test_a_long_tail_is_logged_and_mirrored_under_negative_skew():
    values = np.exp(np.random.default_rng(1).normal(0, 3, 200))
    expected = np.log(values - values.min() + 0.01 * np.ptp(values))
    assert_allclose(treated(values).problem.values[:, 0], expected)
    assert_allclose(treated(-values).problem.values[:, 0], -expected)
    shape = wb.preparation(treated(values)).outliers.loc["x", ["skewness", "kurtosis"]]
    assert_allclose(
        shape.astype(float), [stats.skew(values, bias=False), stats.kurtosis(values, bias=False)]
    )


def test_the_outlier_rule_keeps_every_criterion_alive():
    assert treated([0] * 29 + [1]).problem.values[:, 0].tolist() == [0] * 29 + [1]
    assert len(np.unique(treated([0] * 28 + [1, 100]).problem.values[:, 0])) == 3
    fitted = treated([*range(29), 1000]).prepared.fitted[0]
    assert fitted.transform(np.array([-5.0, 1000]), "AB").tolist() == [-5, 28]
    assert treated([*range(29), 1000], goalposts={"x": (0, 2000)}).problem.values[-1, 0] == 1000


def test_what_was_done_is_shown_in_the_terminal_and_as_charts(cli):
    code, out, _ = cli("preparation", "asem")
    assert code == 0
    assert "Of 51 objects, 20 have gaps" in out
    assert "Of 49 criteria, 15 have outliers" in out
    charts = wb.view(wb.preparation(wb.compare("asem"))).charts
    assert list(charts) == ["Who lacks what", "Outliers before and after"]
    assert all(chart.to_dict(validate=True) for chart in charts.values())


def test_experts_weights_are_not_fitted_to_stand_ins():
    frame = pd.DataFrame({"u": [1, None, 9, 2], "v": [3, 2, 1, 4], "w": [1, 8, 3, 4]})
    with pytest.raises(wb.StudyError, match="needs every cell"):
        wb.compare(frame, maximize="*", gaps="own-average", experts={"weights": {"u": 1}})
