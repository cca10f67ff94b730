from itertools import product

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests import twins
from workbench.study.robustness import Robustness, robustness_of_format_1

FRAME = pd.DataFrame(twins.table("random", 10, 3) + 5, [f"o{i}" for i in range(10)], list("xyz"))
GAPPY = FRAME.mask((FRAME.index == "o3")[:, None] & (FRAME.columns == "y"))


def ranked(frame, **options):
    return wb.compare(frame, **{"maximize": "*", "methods": ["uti", "sar"]} | options)


@pytest.mark.parametrize("source", ["method", "scaling", "weights", "gaps", "noise"])
def test_the_only_source_that_varies_gets_all_of_the_variation(source):
    found = wb.uncertainty(
        ranked(GAPPY, gaps="median"),
        draws=30,
        vary=[source],
        noise=0.1 if source == "noise" else None,
    )
    assert list(found.varied) == [source]
    assert found.shares[source] == 1 == found.shares.sum()


def test_a_source_that_varies_without_effect_gets_none():
    found = wb.uncertainty(ranked(FRAME), "sar", draws=30, noise=1e-9)
    assert list(found.varied) == ["weights", "noise"]
    assert found.shares["weights"] == 1


def test_shares_are_the_total_effects_over_every_combination():
    scalings, rules = ["minmax", "rank", "max"], ["median", "worst"]
    runs = [
        [
            ranked(GAPPY, gaps=rule, params={"uti": {"scaling": scaling}}).ranking("uti").midranks
            for rule in rules
        ]
        for scaling in scalings
    ]
    effects = np.array([np.var(runs, axis=axis).sum(axis=-1).mean() for axis in (0, 1)])
    found = wb.uncertainty(
        ranked(GAPPY, gaps="median"), "uti", vary=["scaling", "gaps"], scalings=scalings
    )
    assert found.shares[["scaling", "gaps"]].tolist() == pytest.approx(
        effects / effects.sum(), abs=0.04
    )
    ranks = np.reshape(runs, (6, -1))
    assert (found.summary["low"] == np.floor(ranks.min(axis=0))).all()
    assert (found.summary["high"] == np.ceil(ranks.max(axis=0))).all()


def test_varying_only_the_weights_is_the_weight_analysis():
    result = ranked(FRAME, weights={"x": 3})
    found = wb.uncertainty(result, draws=80, vary="weights")
    pd.testing.assert_frame_equal(
        found.acceptability, wb.robustness(result, draws=80).acceptability
    )


def test_methods_are_drawn_by_their_votes():
    frame = pd.DataFrame(
        {"x": [100, 1, 0], "y": [1, 2, 0], "z": [1, 1.1, 0], "w": [0, 0, 1]}, list("ABC")
    )
    result = ranked(frame, method_weights={"uti": 3})
    assert result.ranks.loc["A"].tolist() == [1, 2]
    found = wb.uncertainty(result, vary="method", draws=50_000).summary.loc["A"]
    assert abs(found["first"] - 0.75) <= found["first_error"]


def test_scalings_that_cannot_apply_are_not_drawn_and_are_refused_if_named():
    result = ranked(FRAME - 5)
    found = wb.uncertainty(result, "uti", draws=100)
    assert found.varied["scaling"].endswith("minmax, zscore, rank, vector")
    assert (found.draws, len(found.failed)) == (100, 0)
    with pytest.raises(wb.StudyError, match="'max' needs positive values"):
        wb.uncertainty(result, "uti", scalings=["minmax", "max"])


def test_draws_that_cannot_run_are_counted_with_their_reason():
    frame = pd.DataFrame({"x": [10.0, 5.0, 0.1], "y": [1.0, 2.0, 3.0]}, list("ABC"))
    found = wb.uncertainty(ranked(frame, where="x >= 5"), "uti", draws=40, noise={"x": 0.01})
    assert 10 < found.failed.sum() == 40 - found.draws < 30
    assert "at least two objects" in found.failed.index[0]
    assert f"{found.failed.sum()} draws of 40 could not run" in found.notes[-1]
    assert found.acceptability.sum(axis=1).tolist() == pytest.approx([1, 1])


def test_objects_that_cannot_be_told_apart_share_a_tier():
    rows = {"a": (10, 9), "b": (9, 10), "c": (6, 6), "d": (1, 0), "e": (0, 1), "f": (0, 1)}
    found = wb.uncertainty(ranked(pd.DataFrame(rows, ["x", "y"]).T), draws=60)
    assert found.summary["tier"].tolist() == [1, 1, 2, 3, 3, 3]


def test_noise_does_not_depend_on_threads_or_the_order_of_rows_and_columns():
    found = wb.uncertainty(ranked(GAPPY, gaps="worst"), draws=70, noise={"x": 0.2, "*": 0.05})
    with wb.running(threads=1):
        turned = ranked(GAPPY.iloc[::-1, ::-1], gaps="worst")
        again = wb.uncertainty(turned, draws=70, noise={"x": 0.2, "*": 0.05})
    pd.testing.assert_frame_equal(found.summary, again.summary.loc[FRAME.index])
    pd.testing.assert_series_equal(found.shares, again.shares)


def test_gaps_are_not_filled_unless_the_study_fills_them():
    found = wb.uncertainty(ranked(GAPPY), draws=10)
    assert "gaps" not in found.varied
    assert pd.isna(found.summary.loc["o3", "median"])
    assert "stay so" in found.notes[-1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ranking": "pca"}, r"nothing varies.*ignored by PCA"),
        ({"ranking": "ref:am"}, "held fixed"),
        ({"noise": {"cyl": 0.1}}, "levels"),
        ({"noise": {"mpgg": 0.1}}, "Did you mean 'mpg'"),
        ({"vary": ["noise"]}, "say how large"),
        ({"vary": ["weights"], "noise": 0.1}, "set for the noise has no effect"),
        ({"vary": ["method"], "spread": 0.2}, "set for the weights has no effect"),
        ({"vary": ["gaps", "weights"]}, "no gaps"),
        ({"vary": ["aggregation"]}, "takes groups"),
        ({"vary": ["outliers"]}, "No criterion has outliers"),
        ({"ranking": "pca", "scalings": ["rank"]}, "choice of scalings"),
        ({"noise": {"disp": 0.1}}, "no criterion 'disp'"),
        ({"scalings": ["zscores"]}, "Did you mean 'zscore'"),
    ],
)
def test_bad_settings_are_named(settings, message):
    result = wb.compare(
        "cars", methods=["uti", "pca"], maximize="cyl", ordinal="cyl", references=["am"]
    )
    with pytest.raises(wb.StudyError, match=message):
        wb.uncertainty(result, **settings)


def test_a_study_may_list_a_source_that_cannot_vary_here():
    result = wb.compare("cars", robustness={"vary": ["gaps", "weights"]})
    found = wb.uncertainty(result, draws=40)
    assert list(found.varied) == ["weights"]
    assert any("'gaps' cannot vary" in note for note in found.notes)


def test_first_order_and_total_effects_lie_within_their_error_of_the_exact_ones():
    frame = GAPPY.assign(z=[*FRAME["z"][:-1], 90.0])
    groups = {"pair": ["x", "z"]}
    result = ranked(frame, groups=groups, methods="composite", gaps="median", outliers="auto")
    every = np.array(
        [
            ranked(
                frame,
                groups=groups,
                methods="composite",
                gaps=gaps,
                outliers=outliers,
                geometric=geometric,
            )
            .ranking()
            .midranks
            for gaps, geometric, outliers in product(
                ["median", "worst"], [[], ["pair"]], ["none", "auto"]
            )
        ]
    ).reshape(2, 2, 2, -1)
    variance = every.var(axis=(0, 1, 2)).sum()
    first = [every.mean(axis=tuple({0, 1, 2} - {axis})).var(axis=0).sum() for axis in range(3)]
    total = [every.var(axis=axis).sum(axis=-1).mean() for axis in range(3)]
    assert min(total) > 0.02 * variance

    sources = ["gaps", "aggregation", "outliers"]
    runs = [
        wb.uncertainty(result, vary=sources, draws=500, seed=seed).effects for seed in range(30)
    ]
    for kind, exact in (("first", first), ("total", total)):
        misses = np.array([run[kind] - np.array(exact) / variance for run in runs])
        margins = np.array([run[f"{kind}_error"] for run in runs])
        assert (np.abs(misses) <= margins).mean() > 0.87
        assert margins.mean() < 3 * misses.std()


def test_every_object_is_in_the_first_tier_whose_leader_its_interval_overlaps():
    summary = wb.uncertainty(wb.compare("states"), draws=200, weights="any").summary
    leaders = summary.sort_values(["median", "rank", "high"]).groupby("tier").head(1)
    assert leaders["tier"].tolist() == list(range(1, len(leaders) + 1))
    assert len(leaders) > 2
    for row in summary.itertuples():
        overlapping = leaders[(leaders["high"] >= row.low) & (leaders["low"] <= row.high)]
        assert row.tier == overlapping["tier"].iloc[0]


def test_every_draw_applies_to_an_index_with_negative_values_and_every_source():
    found = wb.uncertainty(wb.compare("asem"), draws=200)
    assert list(found.varied) == ["scaling", "weights", "gaps", "aggregation", "outliers"]
    assert found.draws == 200
    assert (found.effects["total"] > 0).all()


def test_settings_that_format_1_stored_without_effect_are_dropped():
    stored = {"vary": ["method", "scaling", "weights", "gaps", "noise"], "noise": {"*": 0.0}}
    stored |= {"weights": "any", "spread": 0.3, "draws": 1000}
    assert Robustness.parse(robustness_of_format_1(stored)) == Robustness(weights="any", draws=1000)
