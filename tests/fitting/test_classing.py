from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import workbench as wb


def brute_force(values, good, weights, most, least, candidates=None, pure=True, special=()):
    """The highest information value over every choice of cuts, straight from the definition."""
    weights = weights / weights.mean()
    all_good, all_bad = weights[good].sum(), weights[~good].sum()

    def tally(rows):
        return weights[rows & good].sum(), weights[rows & ~good].sum()

    def iv(g, b):
        """NaN for a pure class whose sign would contradict its rows."""
        good_share, bad_share = (g or 0.5) / all_good, (b or 0.5) / all_bad
        if not (g and b) and (good_share > bad_share) != bool(g):
            return np.nan
        return (good_share - bad_share) * np.log(good_share / bad_share)

    def iv_alone(g, b):
        return iv(g, b) if (g and b) or (pure and g + b and iv(g, b) >= 0.1) else 0

    outside = sum(
        iv_alone(*tally(rows)) for rows in [np.isnan(values), *np.equal.outer(special, values)]
    )
    values = np.where(np.isin(values, special), np.nan, values)
    candidates = np.unique(values[~np.isnan(values)])[1:] if candidates is None else candidates
    mixed = overall = iv_alone(*tally(~np.isnan(values)))
    for cuts in (cuts for k in range(1, most) for cuts in combinations(candidates, k)):
        classes = [
            tally((values >= a) & (values < b)) for a, b in pairwise([-np.inf, *cuts, np.inf])
        ]
        if all(g + b and (g + b) / weights.sum() >= least - 1e-9 for g, b in classes):
            steps = np.diff([b / (g + b) for g, b in classes])
            if (steps >= 0).all() or (steps <= 0).all():
                value = sum(iv(*each) for each in classes)
                overall = np.fmax(overall, value)
                if all(g and b for g, b in classes):
                    mixed = max(mixed, value)
    return outside + (overall if pure and overall >= mixed + 0.1 else mixed)


def sample(seed, rows=70, distinct=10):
    random = np.random.default_rng(seed)
    values = random.integers(distinct, size=rows).astype(float)
    good = random.random(rows) < 0.5 + random.uniform(-0.8, 0.8) * (values / distinct - 0.5)
    return values, good, random.exponential(size=rows) if seed % 2 else np.ones(rows)


@pytest.mark.parametrize("seed", range(60))
def test_equals_a_search_over_all_cuts(seed):
    most, least = [(8, 0.05), (3, 0.1), (4, 0.0), (5, 0.15), (2, 0.3)][seed % 5]
    values, good, weights = sample(seed, distinct=36 if most <= 3 else 10)
    values[: seed % 3 * 5] = np.nan
    found = wb.coarse_classes(values, good, row_weights=weights, max_classes=most, min_share=least)
    assert found.iv == pytest.approx(brute_force(values, good, weights, most, least), abs=1e-10)
    assert len(found.cuts) < most


@pytest.mark.parametrize("seed", range(40))
def test_pure_ends_and_special_codes_equal_a_search_over_all_cuts(seed):
    values, good, weights = sample(seed, rows=[30, 70, 200][seed % 3], distinct=9)
    good[values <= seed % 4 - 1] = False
    good[values >= 9 - seed % 5 // 2] = True
    special = [[], [0.0], [4.0, 8.0]][seed // 3 % 3]
    for pure in (True, False):
        found = wb.coarse_classes(
            values, good, row_weights=weights, max_classes=4, special=special, pure_classes=pure
        )
        expected = brute_force(values, good, weights, 4, 0.05, pure=pure, special=special)
        assert found.iv == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("seed", range(4))
def test_many_cuts_equal_a_plain_dynamic_programme(seed):
    values, good, weights = sample(seed, rows=400, distinct=90)
    g, b = (
        np.r_[0, np.bincount(values.astype(int), weights * each).cumsum()] for each in (good, ~good)
    )
    best = 0
    for sign in (1, -1):
        ending = {
            0: [(-np.inf, 0, 0)]
        }  # by end: the last class's rate, the value and the number of classes
        for end in range(1, len(g)):
            ending[end] = []
            for start in range(end):
                goods, bads = g[end] - g[start], b[end] - b[start]
                if goods and bads and goods + bads >= (0.05 - 1e-9) * weights.sum():
                    rate, shares = sign * bads / goods, (goods / g[-1], bads / b[-1])
                    gain = (shares[0] - shares[1]) * np.log(shares[0] / shares[1])
                    fitting = sorted(
                        (value, k) for last, value, k in ending[start] if last <= rate and k < 8
                    )
                    ending[end] += [
                        (rate, v + gain, k + 1) for k, v in {k: v for v, k in fitting}.items()
                    ]
        best = max(best, *(value for _, value, _ in ending[len(g) - 1]))
    found = wb.coarse_classes(values, good, row_weights=weights, pure_classes=False)
    assert found.iv == pytest.approx(best, abs=1e-10)


@pytest.mark.parametrize("distinct", [12, 20_000])
@pytest.mark.parametrize("seed", range(6))
def test_neither_the_scale_of_weights_nor_the_order_of_rows_matters(seed, distinct):
    values, good, weights = sample(seed, 100 if distinct == 12 else 5120, distinct)
    expected = wb.coarse_classes(values, good, row_weights=weights)
    for scale in (0.01, 1 / weights.sum(), 1e300):
        order = np.random.default_rng(seed).permutation(len(values))
        found = wb.coarse_classes(values[order], good[order], row_weights=weights[order] * scale)
        assert found.cuts == expected.cuts
        pd.testing.assert_frame_equal(found.table, expected.table)


def test_whole_weights_repeat_rows():
    values, good, _ = sample(2, 200, 30)
    times = np.random.default_rng(0).integers(4, size=200)
    weighted = wb.coarse_classes(values, good, row_weights=times)
    repeated = wb.coarse_classes(values.repeat(times), good.repeat(times))
    assert weighted.cuts == repeated.cuts != ()
    assert weighted.iv == pytest.approx(repeated.iv)


def test_many_values_are_cut_at_weighted_quantiles():
    values, good, weights = sample(1, 3000, 10**9)
    quantiles = np.quantile(values, np.arange(1, 256) / 256, weights=weights, method="inverted_cdf")
    found = wb.coarse_classes(values, good, row_weights=weights, max_classes=2)
    assert found.iv == pytest.approx(brute_force(values, good, weights, 2, 0.05, quantiles + 0.5))


def test_categories_are_grouped_in_the_order_of_their_bad_rates():
    values, good, weights = sample(3, 200)
    rates = (
        pd.Series(weights * ~good).groupby(values).sum() / pd.Series(weights).groupby(values).sum()
    )
    names = pd.Series([f"kind {each:g}" for each in values])
    found = wb.coarse_classes(names, good, row_weights=weights, max_classes=4)
    assert found.iv == pytest.approx(brute_force(rates[values].to_numpy(), good, weights, 4, 0.05))
    assert sorted(name for group in found.groups for name in group) == sorted(set(names))
    assert found.chi_square == pytest.approx(
        chi2_contingency(found.table[["goods", "bads"]]).statistic
    )


def test_the_table_by_hand():
    found = wb.coarse_classes([1] * 4 + [7] * 4 + [np.nan] * 2, [1, 0, 0, 0, 1, 1, 1, 0, 1, 1])
    assert list(found.table.index) == ["below 7", "7 or more", "(missing)"]
    assert list(found.table["bad_rate"]) == [0.75, 0.25, 0]
    assert list(found.table["woe"]) == pytest.approx([np.log(2 / 9), np.log(2), np.log(8 / 3)])
    assert found.notes[0].topic == "leak"


@pytest.mark.parametrize(("goods", "bads", "gaps"), [(100, 100, 2), (200, 2, 1)])
def test_pure_gaps_that_add_little_or_would_look_risky_count_nothing(goods, bads, gaps):
    values = [1] * (goods + bads) + [np.nan] * gaps
    found = wb.coarse_classes(values, [1] * goods + [0] * bads + [1] * gaps)
    assert found.table.loc["(missing)", "woe"] == 0
    assert "'(missing)' lacks goods or bads" in found.notes[0]


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [
        (3905, 3913, 3910),
        (-5, 3, 0),
        (-0.37, -0.31, -0.31),
        (0.3, 0.1 + 0.2, 0.1 + 0.2),
        (0, 1e-300, 1e-300),
    ],
)
def test_a_cut_is_the_roundest_number_in_its_gap(low, high, cut):
    found = wb.coarse_classes([low] * 3 + [high] * 3, [0, 0, 1, 0, 1, 1])
    assert found.cuts == (cut,)


@pytest.mark.parametrize("values", [[1, 2], [4, 4], ["a", "b"], [np.nan, np.nan]])
def test_a_column_too_small_to_split(values):
    found = wb.coarse_classes(values, [True, False], pure_classes=False)
    assert (found.iv, len(found.table)) == (0, 1)
    assert "cannot be split" in found.notes[0]


def test_own_cuts_are_judged_and_their_faults_named():
    values, good = np.repeat([1, 2, 3], 4), [1, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1, 0]
    found = wb.coarse_classes(values, good, cuts=[3, 2, 99])
    assert list(found.table["goods"]) == [3, 1, 3]
    assert "'99 or more'" in found.notes[0]
    assert "both rises and falls" in found.notes[1]


def test_gaps_in_the_outcome_are_left_out():
    found = wb.coarse_classes(
        [1, 1, 1, 2, 2, 2, 9], pd.array([0, 0, 1, 0, 1, 1, None], dtype="boolean")
    )
    assert found.table["count"].sum() == 6
    assert "no outcome: 1 row" in found.notes[0]


@pytest.mark.parametrize(
    ("values", "good", "more", "message"),
    [
        ([1, 2], [1, 1], {}, "both goods and bads"),
        ([1, 2], [1, 0], {"row_weights": [1, 0]}, "both goods and bads"),
        ([], [], {}, "both goods and bads"),
        ([1, 2], ["good", "bad"], {}, "holds 'good'"),
        ([1, 2], [1, 2], {}, "holds '2'"),
        ([1, 2, 3], [1, 0], {}, "equally long"),
        ([1, np.inf], [1, 0], {}, "infinite"),
        ([1, 2], [1, 0], {"row_weights": [1, -1]}, "not -1"),
        ([1, 2], [1, 0], {"max_classes": 1}, "max_classes"),
        (["a", "b"], [1, 0], {"cuts": [1]}, "holds text"),
        (pd.Series([1, 2]), pd.Series([1, 0], [1, 0]), {}, "different indexes"),
    ],
)
def test_bad_input_names_its_cause(values, good, more, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.coarse_classes(values, good, **more)
