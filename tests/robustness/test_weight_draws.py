import tracemalloc
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from scipy.stats import ks_2samp

import workbench as wb
from tests import twins
from workbench.analyses.robustness.settings import robustness_settings
from workbench.analyses.robustness.weight_draws import weight_draws
from workbench.study.file import study_text

# With w the weight of x, the scores are w, 1 - w and 0.6: A wins above 0.6, B below 0.4 and C
# between.
LINES = pd.DataFrame({"x": [1, 0, 0.6], "y": [0, 1, 0.6]}, index=list("ABC"))


def ranked(frame, **options):
    return wb.compare(frame, maximize="*", **options)


def frame_of(shape, n, p):
    return pd.DataFrame(
        twins.table(shape, n, p), [f"o{i}" for i in range(n)], [f"c{j}" for j in range(p)]
    )


def drawn(result, draws, **settings):
    sampler = weight_draws(result, robustness_settings(result.study, **settings))
    return sampler.weights(sampler.numbers(range(draws)), result.problem)


@pytest.mark.parametrize(
    ("settings", "exact"),
    [
        ({"weights": "any"}, [[0.4, 0.1, 0.5], [0.4, 0.1, 0.5], [0.2, 0.8, 0]]),
        ({"importance": ["x", "y"]}, [[0.8, 0.2, 0], [0, 0, 1], [0.2, 0.8, 0]]),
        ({"bounds": {"x": (0.3, 0.8)}}, [[0.4, 0.2, 0.4], [0.2, 0.2, 0.6], [0.4, 0.6, 0]]),
        # Two factors, even from 0.5 to 1.5: one is over 1.5 times the other in 3/16 of their
        # square.
        ({}, [[3 / 16, 5 / 16, 0.5], [3 / 16, 5 / 16, 0.5], [10 / 16, 6 / 16, 0]]),
    ],
)
def test_estimates_fall_within_their_stated_error_of_exact_acceptabilities(settings, exact):
    found = wb.robustness(ranked(LINES, methods="uti"), draws=4000, top=2, **settings)
    exact, summary = np.array(exact), found.summary
    assert np.abs(found.acceptability - exact).max().max() <= found.error < 0.016
    assert (np.abs(summary["first"] - exact[:, 0]) <= summary["first_error"]).all()
    assert (np.abs(summary["top"] - exact[:, :2].sum(axis=1)) <= summary["top_error"]).all()


def test_the_stated_error_holds_for_about_95_seeds_in_100():
    result = ranked(LINES, methods="uti")
    runs = [
        wb.robustness(result, weights="any", draws=64, seed=seed).summary.loc["A"]
        for seed in range(200)
    ]
    assert 0.92 <= np.mean([abs(run["first"] - 0.4) <= run["first_error"] for run in runs]) < 1


def test_intervals_and_winning_weights_are_the_exact_ones():
    found = wb.robustness(ranked(LINES, methods="uti"), weights="any", draws=4000)
    assert found.summary.loc["C", ["median", "low", "high"]].tolist() == [2, 1, 2]
    assert found.winning_weights["x"].tolist() == pytest.approx([0.8, 0.2, 0.5], abs=0.01)


@pytest.mark.parametrize("options", [{}, {"voters": ["pca", "dom"]}, {"consensus": "median"}])
def test_draws_are_what_setting_those_weights_gives(options):
    frame = frame_of("ties", 9, 3)
    result, counts = ranked(frame, **options), np.zeros((9, 9))
    for weights in drawn(result, 12, weights="any"):
        ranks = ranked(frame, weights=dict(zip(frame, weights, strict=True)), **options).consensus[
            "rank"
        ]
        for place, rank in enumerate(ranks):
            tied = (ranks == rank).sum()
            counts[place, rank - 1 : rank - 1 + tied] += 1 / tied
    found = wb.robustness(result, draws=12, weights="any")
    assert found.acceptability.to_numpy() == pytest.approx(counts / 12)
    # Votes that fade need no note. Those that stay whole under any weights do.
    assert [note.topic for note in found.notes] == (["votes"] if options else [])


def test_an_object_that_dominates_all_is_first_in_every_draw():
    frame = frame_of("random", 12, 4).abs() + 1
    frame.loc["best"] = frame.max() + 0.5
    result = ranked(frame, methods="all")
    for key in ["consensus", *(key for key in result.keys if wb.list_methods()[key].uses_weights)]:
        found = wb.robustness(result, key, weights="any", draws=20).summary.loc["best"]
        assert found["first"] == found["high"] == 1, key


def test_ties_share_and_nothing_depends_on_threads_or_the_order_of_rows_and_columns():
    frame = frame_of("random", 14, 4)
    frame.loc["twin"] = frame.loc["other twin"] = frame.max() + 1
    with wb.running(threads=1):
        found = wb.robustness(ranked(frame), draws=200, seed=5)
    with wb.running(threads=3):
        again = wb.robustness(ranked(frame), draws=200, seed=5)
    pd.testing.assert_frame_equal(found.summary, again.summary, check_exact=True)
    shuffled = wb.robustness(ranked(frame.iloc[::-1, ::-1]), draws=200, seed=5)
    pd.testing.assert_frame_equal(found.acceptability, shuffled.acceptability.loc[frame.index])
    assert (
        found.acceptability.loc[["twin", "other twin"], [1, 2]].to_numpy().tolist()
        == [[0.5, 0.5]] * 2
    )
    assert not found.acceptability.equals(
        wb.robustness(ranked(frame), draws=200, seed=6).acceptability
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"importance": ["c3", "c0", "c2"]},
        {"bounds": {"c0": (0.1, 0.3), "c1": (0, 0.15), "c4": (0.2, 0.9)}},
        {
            "importance": ["c0", "c1", "c2", "c3", "c4"],
            "bounds": {"c0": (0, 0.45), "c4": (0.03, 1)},
        },
    ],
)
def test_limited_weights_are_distributed_as_rejection_sampling_gives_them(settings):
    found = pd.DataFrame(
        drawn(ranked(frame_of("random", 5, 5), methods="uti"), 2000, **settings)
    ).add_prefix("c")
    every = pd.DataFrame(np.random.default_rng(1).dirichlet(np.ones(5), 600_000)).add_prefix("c")

    def allowed(weights):
        ordered = (weights[settings.get("importance", [])].diff(axis=1).iloc[:, 1:] <= 0).all(
            axis=1
        )
        bounded = [
            weights[name].between(*ends) for name, ends in settings.get("bounds", {}).items()
        ]
        return np.all([ordered, *bounded], axis=0)

    assert allowed(found).all()
    assert ks_2samp(found, every[allowed(every)]).pvalue.min() > 0.001


def test_a_share_can_be_pinned():
    weights = drawn(ranked(frame_of("random", 5, 3), methods="uti"), 500, bounds={"c1": (0.4, 0.4)})
    assert weights[:, 1] == pytest.approx(0.4)
    assert ks_2samp(weights[:, 0], np.linspace(0, 0.6, 5000)).pvalue > 0.001


@pytest.mark.parametrize(
    ("options", "key", "reason"),
    [
        ({}, "pca", "ignored by PCA index"),
        ({"methods": ["pca", "pareto"]}, "consensus", "ignored by PCA index and Pareto"),
        ({"references": ["cyl"]}, "ref:cyl", "held fixed"),
        ({"ignore": ["hp", "wt", "qsec"]}, "uti", "only criterion"),
    ],
)
def test_a_ranking_that_weights_cannot_move_is_marked_and_never_certain(options, key, reason):
    result = wb.compare("cars", **options)
    found = wb.robustness(result, key)
    assert reason in found.fixed
    assert found.summary[["first", "top", "low", "high"]].isna().all().all()
    assert reason in wb.tipping_points(result, key).fixed


def test_large_tables_are_binned_finely_at_the_top_and_intervals_round_outwards():
    result = ranked(frame_of("random", 2500, 3), methods="uti")
    found = wb.robustness(result, draws=100, top=77)
    ranks = (
        pd.DataFrame(drawn(result, 100) @ result.problem.scaled.T)
        .rank(axis=1, ascending=False)
        .to_numpy()
    )
    assert found.binned
    assert list(found.acceptability.columns[:30]) == list(range(1, 31))
    assert found.summary["top"].to_numpy() == pytest.approx((ranks <= 77).mean(axis=0))
    low, median, high = np.sort(ranks, axis=0)[[5, 49, 94]]
    assert (low - found.summary["low"]).between(0, 58).all()
    assert (found.summary["high"] - high).between(0, 58).all()
    assert (found.summary["median"] - median).abs().max() <= 58
    assert (found.summary["median"] == median)[median <= 30].all()


def test_memory_does_not_grow_with_the_draws():
    result = ranked(frame_of("random", 300, 3), methods="uti")
    wb.robustness(result, draws=10)
    tracemalloc.start()
    with wb.running(threads=1):
        wb.robustness(result, draws=50_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # A few pieces are under way at once. The ranks of all draws would alone take 120 MB.
    assert peak < 25e6


def test_unranked_objects_stay_in_the_summary():
    result = wb.compare("auto-mpg", methods="sar")
    summary = wb.robustness(result, draws=10).summary
    assert summary.index.equals(result.objects)
    assert set(summary.index[summary["first"].isna()]) == set(result.unranked.index)


def test_progress_is_reported_and_can_interrupt():
    seen = []

    def stop_early(label, done, total):
        seen.append(done)
        if done == 2:
            raise KeyboardInterrupt

    result = ranked(LINES, methods="uti")
    with pytest.raises(KeyboardInterrupt), wb.running(progress=stop_early):
        wb.robustness(result, draws=10_000_000)
    assert seen == [0, 1, 2]


def test_very_long_work_is_refused_with_a_remedy():
    result = ranked(frame_of("random", 1500, 3))
    with pytest.raises(wb.StudyError, match=r"about \d+ hours.*such as [\w ]+ \('(uti|sar)'\)"):
        wb.robustness(result, draws=1_000_000)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"draws": 0}, "draws"),
        ({"weights": "all"}, "'around' or 'any'"),
        ({"ranking": "utti"}, "Did you mean 'uti'"),
        ({"importance": ["x", "yy"]}, "no criterion 'yy'"),
        ({"importance": ["x", "x"]}, "listed 2 times"),
        ({"bounds": {"x": (0.5, 0.2)}}, "bounds of 'x'"),
        ({"bounds": {"x": (0.6, 1), "y": (0.6, 1)}}, "no room"),
        ({"bounds": {"x": (0, 0.4)}, "importance": ["x", "y"]}, "no room"),
        ({"weights": "around", "importance": ["x", "y"]}, "not both"),
        ({"weights": "any", "spread": 0.5}, "A spread says"),
        ({"importance": ["x"]}, "names only 'x'"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(wb.StudyError, match=message):
        wb.robustness(ranked(LINES, methods="uti"), **settings)


def test_the_section_gives_the_defaults_and_survives_a_study_file():
    section = {
        "draws": 20,
        "seed": 3,
        "importance": ["hp", "mpg"],
        "bounds": {"wt": (0.1, 0.3)},
        "noise": 0.1,
    }
    result = wb.compare("cars", methods="uti", robustness=section)
    assert wb.load_study(study_text(result.study).encode()) == result.study
    del section["noise"]
    assert wb.robustness(result).summary.equals(
        wb.robustness(wb.compare("cars"), "uti", **section).summary
    )
    assert wb.robustness(result, draws=30, weights="any").drawn == "any weights at all"


PLUGIN = """
import workbench as wb

def squares(problem):
    return problem.scaled**2

@wb.method("squared", uses_weights=True)
def squared(problem, *, power: float = 1.0):
    return (squares(problem) @ problem.weights) ** power

@squared.batch
def many(problem, weights, *, power=1.0):
    return (weights @ squares(problem).T) ** power
"""


def test_a_cluster_gives_what_threads_give_for_built_in_methods_and_a_plugin_file(
    plugins, tmp_path
):
    (path := tmp_path / "squared.py").write_text(PLUGIN)
    wb.load_plugin(path)
    path.unlink()  # workers on other computers would not have it
    result = ranked(frame_of("random", 6, 2), methods=["uti", "squared", "pca"])

    def everything():
        last, first = result.consensus["rank"].idxmax(), result.consensus["rank"].idxmin()
        return [
            wb.robustness(result, draws=130).summary,
            wb.uncertainty(result, draws=70, noise=0.1).summary,
            wb.fragility(result).objects,
            wb.tipping_points(result).ranges,
            wb.smallest_changes(result, last, first),
        ]

    on_threads = everything()
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster,
        Client(cluster, set_as_default=False) as client,
        wb.running(scheduler=client),
    ):
        for expected, found in zip(on_threads, everything(), strict=True):
            pd.testing.assert_frame_equal(found, expected, check_exact=True)


@pytest.mark.parametrize("analysis", ["robustness", "uncertainty", "fragility", "tipping_points"])
def test_a_plugin_that_breaks_in_a_what_if_is_named(plugins, analysis):
    @wb.method("brittle", uses_weights=True)
    def brittle(problem):
        return problem.scaled[:, 0] * (1 // (problem.has_equal_weights and problem.n == 3))

    with pytest.raises(wb.PluginError, match=r"'brittle' failed. ZeroDivisionError"):
        getattr(wb, analysis)(ranked(LINES, methods=["brittle", "uti"]))


TREE = {"groups": {"left": ["c0", "c1", "c2"], "right": ["c3", "c4"]}, "methods": "uti"}


def test_weights_around_the_study_s_vary_at_every_level():
    weights = drawn(ranked(frame_of("random", 5, 5), weights={"left": 1, "right": 1}, **TREE), 3000)
    factors = np.random.default_rng(1).uniform(0.5, 1.5, (50_000, 3))
    left = weights[:, :3].sum(axis=1)
    assert ks_2samp(left, factors[:, 0] / factors[:, :2].sum(axis=1)).pvalue > 0.001
    assert ks_2samp(weights[:, 0] / left, factors[:, 0] / factors.sum(axis=1)).pvalue > 0.001


@pytest.mark.parametrize(
    "settings",
    [
        {"weights": "any"},
        {"bounds": {"left": (0.6, 0.8)}},
        {"bounds": {"right": (0.2, 0.9), "c0": (0.1, 0.2)}, "importance": ["c1", "c3"]},
        {"importance": ["right", "c2", "c4"]},
    ],
)
def test_any_weights_are_even_at_every_level_within_limits_on_criteria_and_groups(settings):
    def with_groups(weights):
        frame = pd.DataFrame(weights).add_prefix("c")
        return frame.assign(left=weights[:, :3].sum(axis=1), right=weights[:, 3:].sum(axis=1))

    def allowed(weights):
        meets = np.ones(len(weights), dtype=bool)
        for name, ends in settings.get("bounds", {}).items():
            meets &= weights[name].between(*ends).to_numpy()
        for heavier, lighter in pairwise(settings.get("importance", [])):
            meets &= (weights[heavier] >= weights[lighter]).to_numpy()
        return meets

    random = np.random.default_rng(1)
    left, first, second = (random.dirichlet(np.ones(size), 200_000) for size in (2, 3, 2))
    every = with_groups(np.hstack([left[:, :1] * first, left[:, 1:] * second]))
    found = with_groups(drawn(ranked(frame_of("random", 5, 5), **TREE), 1500, **settings))
    assert allowed(found).all()
    assert ks_2samp(found, every[allowed(every)]).pvalue.min() > 0.001


def test_a_share_pinned_within_a_group_leaves_the_group_free():
    weights = drawn(ranked(frame_of("random", 5, 5), **TREE), 300, bounds={"c3": (0.1, 0.1)})
    assert weights[:, 3] == pytest.approx(0.1)
    assert np.ptp(weights[:, 3:].sum(axis=1)) > 0.7


def test_a_slow_table_gets_fewer_draws_and_not_a_refusal(plugins):
    @wb.method("slow", uses_weights=True, quadratic=1e5)
    def slow(problem):
        return problem.scaled @ problem.weights

    result = ranked(frame_of("random", 100, 3), methods="slow")
    found = wb.robustness(result)
    assert found.draws == 100
    assert "100 draws and not 1,000" in found.notes[0]
    with pytest.raises(wb.StudyError, match="the limit is 10 minutes"):
        wb.robustness(result, draws=1000)


def test_groups_are_analysed_each_on_its_own_and_estimated_together():
    frame = frame_of("random", 400, 3).assign(kind=np.arange(400) % 100)
    result = ranked(frame, by="kind")
    with pytest.raises(wb.StudyError, match="On 100 groups this would take"):
        wb.robustness(result, draws=1_000_000)
    few = ranked(frame[frame["kind"] < 2], by="kind", methods="uti")
    for analysis in (wb.robustness, wb.uncertainty, wb.fragility, wb.tipping_points):
        found = analysis(few)
        assert list(found) == ["0", "1"]
        assert found["1"].views()[0].finding == analysis(few.groups["1"]).views()[0].finding
