"""Every what-if equals really making that change, and ranking again with `compare`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.robustness.choice_draws import COLUMNS, ChoiceDraws
from workbench.analyses.robustness.settings import robustness_settings
from workbench.analyses.robustness.tipping import PRECISION
from workbench.analyses.robustness.uncertain_choices import Choices
from workbench.analyses.robustness.weight_runs import rank_under_drawn_weights
from workbench.analyses.robustness.what_if import ranks_without

CASES = Path(__file__).parent / "cases"
LEVELS = ["poor", "fair", "good", "fine"]
GAP_RULES = ["unranked", "median", "worst", "group-mean", "own-average"]
FEATURES = [
    "gaps",
    "levels",
    "groups",
    "derived",
    "requirement",
    "row weights",
    "scheme",
    "outliers",
    "denominator",
    "weight 0",
]
SEEDS = range(20)


def random_case(seed):
    """A table of nine objects, and options with one sure feature and some others."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(1, 9, (9, 5)).round(1), columns=[*"abcd", "size"])
    frame.index = [f"o{i}" for i in range(9)]
    frame["kind"] = ["u", "v", "u"] * 3
    has = {name for name in FEATURES if random.random() < 0.3} | {FEATURES[seed % len(FEATURES)]}
    options = {"maximize": ["a", "b", "c"], "minimize": ["d"], "weights": {"a": 1 + seed % 2}}
    if "gaps" in has:
        frame.loc["o1", "b"] = frame.loc["o4", "c"] = np.nan
        options["gaps"] = GAP_RULES[seed // 2 % (4 if "scheme" in has else 5)]
        options["gap_group"] = "kind" if options["gaps"] == "group-mean" else None
    if "levels" in has:
        frame["grade"] = random.choice(LEVELS, 9)
        options["order"] = {"grade": LEVELS}
    if "groups" in has:
        options["groups"] = {"one": ["a", "b"], "two": ["c", "d"], "top": ["one", "two"]}
        options["weights"]["one"] = 3
        if "levels" not in has and seed % 3 == 0:
            options["geometric"] = ["one"]
    if "derived" in has:
        options["derive"] = {"product": "a * d + size"}
        options["maximize"].append("product")
    if "requirement" in has:
        options["where"] = ["a + d < 14", "size > 1.5", "occurrences(kind) > 2"][: 1 + seed % 3]
    if "row weights" in has:
        options["row_weights"] = "a ^ 2"
    if "scheme" in has:
        options["weighting"] = ["critic", "sd", "entropy"][seed % 3]
        del options["weights"]["a"]
    if "outliers" in has:
        frame.loc["o2", "c"] = 400
        options["outliers"] = "auto"
    if "denominator" in has:
        options["denominators"] = {"b": "size"}
    if "weight 0" in has:
        options["maximize"].append("size")
        options["weights"]["size"] = 0
    return frame, {name: value for name, value in options.items() if value is not None}


def ranks_of(result):
    return result.consensus["rank"].dropna().astype(int)


def typed_weights(result, shares, study=None):
    """The study with these final shares typed in, and no group or scheme to change them."""
    study = study or result.study
    shares = dict(zip(result.problem.criteria, shares, strict=True))
    return study.changed(
        criteria=[each.changed(weight=shares.get(each.name, 0)) for each in study.criteria],
        groups=[each.changed(weight=None) for each in study.groups],
        weighting={"scheme": "manual"},
    )


def check_fragility(data, result):
    found, present = wb.fragility(result), ranks_of(result)
    assert len(found.criteria) == result.problem.p
    for name in found.criteria.index:
        real = ranks_of(wb.compare(data, study=result.study, ignore=[name]))
        assert found.ranks[name].dropna().to_dict() == real.to_dict()
        assert found.criteria.loc[name, "winners"] == tuple(real.index[real == 1])
    for label, row in found.objects.iterrows():
        real = ranks_of(wb.compare(data, study=result.study, exclude=[label]))
        assert row["winners"] == tuple(real.index[real == 1])
        both = present.index.intersection(real.index)
        before, after = present[both].to_numpy(), real[both].to_numpy()
        assert row["swaps"] == ((before[:, None] < before) & (after[:, None] > after)).sum()
        closed_up = before - (before > present[label])
        assert row["mean_shift"] == pytest.approx(np.abs(after - closed_up).mean())
    return found


def check_weight_draws(data, result):
    (batch,) = rank_under_drawn_weights(result, "consensus", draws=10)
    for weights, scores, ranks in list(zip(batch.weights, batch.scores, batch.ranks, strict=True))[
        :3
    ]:
        real = wb.compare(data, study=typed_weights(result, weights)).ranking()
        assert ranks.tolist() == real.ranks.tolist()
        assert scores == pytest.approx(real.scores)


def check_smallest_changes(result, changed):
    """`changed(label, column, value)` is the comparison after really typing that value."""
    order = ranks_of(result).sort_values(kind="stable").index
    above, lift = order[1], order[2]
    found = wb.smallest_changes(result, lift, above).dropna(subset="needed")

    def lifts(name, value):
        ranks = ranks_of(changed(lift, name, value))
        return lift in ranks and above in ranks and ranks[lift] < ranks[above]

    for name, row in found.iterrows():
        assert lifts(name, row["needed"]), name
        if name == "grade":
            assert not lifts(name, LEVELS[LEVELS.index(row["needed"]) - 1])
        else:
            less = np.sign(row["change"]) * max(0.03 * abs(row["change"]), 0.011)
            assert not lifts(name, row["needed"] - less), name
    return len(found)


@pytest.mark.parametrize("seed", SEEDS)
def test_leaving_out(seed):
    frame, options = random_case(seed)
    result = wb.compare(frame, **options)
    found = check_fragility(frame, result)
    if "groups" in options:
        real = ranks_of(wb.compare(frame, study=result.study, ignore=["a", "b"]))
        assert ranks_without(result, ["one"])["one"].dropna().to_dict() == real.to_dict()
        assert found.groups.loc["one", "winners"] == tuple(real.index[real == 1])


@pytest.mark.parametrize("seed", SEEDS)
def test_other_weights(seed):
    frame, options = random_case(seed)
    result = wb.compare(frame, **options)
    check_weight_draws(frame, result)
    found, present = wb.tipping_points(result, top=2), result.problem.weights
    j = seed % result.problem.p

    def holds(share):
        weights = np.where(
            np.arange(len(present)) == j, share, present * (1 - share) / (1 - present[j])
        )
        ranks = ranks_of(wb.compare(frame, study=typed_weights(result, weights)))
        return set(ranks.index[ranks <= 2]) == set(found.leaders)

    row = found.ranges.iloc[j]
    for end, change, way in (("low", "below", -1), ("high", "above", 1)):
        assert holds(np.clip(row[end], PRECISION, 1 - PRECISION))
        assert not row[change] or not holds(row[end] + way * PRECISION)


def test_other_values():
    checked = 0
    for seed in SEEDS:
        frame, options = random_case(seed)

        def changed(label, column, value, frame=frame, options=options):
            typed = frame.copy()
            typed.loc[label, column] = value
            return wb.compare(typed, **options)

        checked += check_smallest_changes(wb.compare(frame, **options), changed)
    assert checked > 50


@pytest.mark.parametrize("seed", SEEDS)
def test_draws_of_all_choices(seed):
    frame, options = random_case(seed)
    result = wb.compare(frame, **options)
    noise = {"a": 0.1, "d": 0.2} if seed % 2 else None
    choices = Choices.of(result, robustness_settings(result.study, noise=noise))
    drawer = ChoiceDraws(choices, result.rows)
    draws, _, numbers = drawer.pairs(range(3))
    for draw, ranks in zip(draws, drawer.rank(draws, numbers).ranks, strict=True):
        draw = dict(zip(COLUMNS, draw.tolist(), strict=True))
        table, key = frame.copy(), list(choices.methods)[draw["method"]]
        for name, values in (drawer.noisy_numbers(draw["noise"]) if noise else {}).items():
            table.loc[result.prepared.readings.objects, name] = values
        study = choices.study_with(
            {source: names[draw[source]] for source, names in choices.rules.items()}
        )
        method = result.official or key
        run = [*dict.fromkeys([method, *result.keys])]
        study = study.changed(methods={"run": run, "by_default": []})
        fitted = wb.compare(table, study=study)
        weights = choices.sampler.weights(numbers[[draw["weights"]]], fitted.problem)[0]
        study = typed_weights(fitted, weights)
        if method in choices.scalings:
            name, names = choices.scalings[method]
            names = np.roll(names, -draw["scaling"]).tolist()
            reals = (
                wb.compare(table, study=study, params={method: {name: each}}) for each in names
            )
            real = next(each for each in reals if method in each.keys)
        else:
            real = wb.compare(table, study=study)
        among_present = real.ranks[method].astype(float)[result.problem.objects]
        assert ranks.tolist() == among_present.rank(method="min", na_option="bottom").tolist()


def stacked(seed, column, values):
    """The same nine objects several times over, with other numbers each time."""
    frames = [random_case(seed + 100 * at)[0][[*"abcd"]].fillna(2.0) for at in range(len(values))]
    return pd.concat(
        [each.assign(**{column: value}) for each, value in zip(frames, values, strict=True)]
    )


SENSES = {"maximize": ["a", "b", "c"], "minimize": ["d"]}
SHAPES = {
    "group": ("part", ["x", "y"], {"by": "part", "weighting": "critic"}),
    "period": ("year", [2020, 2021], {"period": "year", "weighting": "sd"}),
    "repeats": ("run", [1, 2, 3], {"repeat": "run"}),
    "raters": ("judge", ["p", "q", "r"], {"rater": "judge", "correct_leniency": True}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_groups_periods_and_repeats(shape):
    column, values, options = SHAPES[shape]
    frame = stacked(3, column, values).iloc[1:]
    if shape == "group":
        frame.index += frame["part"]
    result = wb.compare(frame, **SENSES, **options)
    result = result.groups.get("y", result)
    check_fragility(frame, result)
    check_weight_draws(frame, result)
    assert wb.uncertainty(result, draws=10, noise=0.05).draws == 10

    def changed(label, name, value):
        if shape != "period":
            return wb.compare(
                frame, study=result.study, corrections=[(label, name, f"{value:.9f}")]
            )
        typed = frame.copy()
        typed.loc[(typed.index == label) & (typed["year"] == 2021), name] = value
        return wb.compare(typed, study=result.study)

    assert check_smallest_changes(result, changed)


def test_a_long_table():
    wide = stacked(5, "run", [1, 2])
    long = wide.melt("run", var_name="task", value_name="score", ignore_index=False)
    result = wb.compare(long, long=("task", "score"), repeat="run", maximize="score")
    check_fragility(long, result)
    check_weight_draws(long, result)
    assert wb.uncertainty(result, draws=10, noise=0.05).draws == 10


def test_a_criterion_whose_gaps_keep_the_best_object_unranked():
    options = {"minimize": "Price", "maximize": ["Quality", "Capacity", "Service"]}
    result = wb.compare(CASES / "three-gaps.csv", **options)
    found = wb.fragility(result)
    assert result.consensus["rank"].idxmin() == "Supplier 13"
    assert found.criteria.loc["Service", "winners"] == ("Supplier 24",)
    assert "depends on Service: without it, Supplier 24 would" in found.views()[0].finding


def test_methods_return_when_the_only_levels_are_left_out():
    options = {"minimize": "Price", "maximize": ["Quality", "Capacity", "Service"]}
    order = {"Rating": ["poor", "fair", "good", "excellent"]}
    found = wb.fragility(wb.compare(CASES / "one-ordinal.csv", order=order, **options), leave_out=0)
    assert found.criteria.loc["Rating", "winners"] == ("Supplier 05",)


def test_a_derived_criterion_follows_the_value_that_is_changed():
    options = {"derive": {"ton_mpg": "mpg * wt"}, "maximize": "ton_mpg"}
    lift, above = "Hornet 4 Drive", "Mazda RX4 Wag"
    found = wb.smallest_changes(wb.compare("cars", **options), lift, above)
    assert pd.isna(found.loc["ton_mpg", "needed"])
    assert found.loc["wt", "needed"] != pytest.approx(2.62, abs=0.01)
    assert len(found.dropna()) >= 3
    for name, needed in found["needed"].dropna().items():
        ranks = ranks_of(wb.compare("cars", corrections=[(lift, name, str(needed))], **options))
        assert ranks[lift] < ranks[above]


def test_a_derived_criterion_is_changed_through_its_columns():
    frame = pd.DataFrame({"price": [10.0, 12, 20], "postage": [3.0, 2, 1]}, list("ABC"))
    result = wb.compare(frame, derive={"total": "price + postage"}, minimize="total")
    found = wb.smallest_changes(result, "B", "A")["needed"]
    assert found.dropna().to_dict() == {"price": 10.999, "postage": 0.9999}


def test_the_leader_under_equal_weights_stays_first_under_nearly_equal_ones():
    result = wb.compare(CASES / "thirds.csv", maximize="*")
    leader = result.consensus["rank"].idxmin()
    assert wb.robustness(result, spread=0.001, draws=100).summary.loc[leader, "first"] == 1
    assert wb.robustness(result).summary.loc[leader, "first"] > 0.1
    ranges = wb.tipping_points(result).ranges
    assert (ranges["high"] - ranges["low"]).min() > 0.01
