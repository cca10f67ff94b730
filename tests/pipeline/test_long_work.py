"""Very long work is refused before it starts, and other long work reports its progress."""

import logging

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.agreement.view import audit_view
from workbench.analyses.pareto.dominance import layers
from workbench.pipeline import long_work


def table(n, p=4):
    return pd.DataFrame(np.random.default_rng(0).random((n, p))).add_prefix("c")


def run(frame, **options):
    return wb.compare(frame, maximize=[name for name in frame if name != "group"], **options)


@pytest.fixture
def few_allowed(monkeypatch):
    monkeypatch.setattr(long_work, "MOST_DISTINCT_OBJECTS", 1_100)
    monkeypatch.setattr("workbench.pipeline.consensus.MOST_DISTINCT_OBJECTS", 1_100)


@pytest.fixture
def calls(plugins):
    """A method `slow` that claims a minute for 1,200 objects."""
    sizes = []
    wb.method("slow", quadratic=83_400)(
        lambda problem: sizes.append(problem.n) or problem.scaled.sum(axis=1)
    )
    return sizes


@pytest.mark.usefixtures("few_allowed")
def test_too_many_distinct_objects_are_refused():
    frame = table(1_200)
    with pytest.raises(
        wb.StudyError, match=r"1,200 distinct objects, as DRAPE.* takes .* allow_large="
    ):
        run(frame)
    assert run(frame, allow_large=True).problem.n == 1_200
    assert run(frame, methods=["uti", "sar"]).problem.n == 1_200
    assert run(frame.round()).problem.n == 1_200


def test_long_work_is_refused_by_its_time_too(calls, caplog):
    with pytest.raises(wb.StudyError, match="as slow would, takes about 20 minutes"):
        run(table(5_000), methods="slow")
    assert not calls
    with caplog.at_level(logging.INFO, "workbench"):
        run(table(1_200), methods="slow")
    assert "Ranking will take about 60 seconds." in caplog.messages
    assert run(table(5_000), methods="slow", allow_large=True).problem.n == 5_000


@pytest.mark.parametrize(
    ("sizes", "message"),
    [([10, 5_000], "5,000 distinct"), ([1_200] * 20, "20 groups takes about 20 minutes")],
)
def test_groups_are_refused_before_the_first_is_ranked(calls, sizes, message):
    frame = table(sum(sizes)).assign(group=np.repeat(range(len(sizes)), sizes))
    with pytest.raises(wb.StudyError, match=message):
        run(frame, methods="slow", by="group")
    assert not calls


def test_small_groups_report_progress_together():
    heard = []
    with wb.running(progress=lambda *told: heard.append(told)):
        run(table(30).assign(group=np.arange(30) % 3), by="group")
    assert heard == [("Ranking the groups", done, 3) for done in range(4)]


def test_kemeny_is_refused_without_waiting_for_a_slow_voter(calls):
    with pytest.raises(wb.StudyError, match="at most 500"):
        run(table(1_200), methods=["slow", "uti"], consensus="kemeny")
    assert not calls
    assert run(
        table(1_200), methods=["slow", "uti"], voters=["uti"], consensus="kemeny"
    ).voters == ["uti"]


@pytest.mark.usefixtures("few_allowed")
def test_copelands_rule_can_be_allowed():
    options = {"methods": ["uti", "sar"], "consensus": "copeland"}
    with pytest.raises(wb.StudyError, match=r"as Copeland's rule would.* allow_large="):
        run(table(1_200), **options)
    assert run(table(1_200), allow_large=True, **options).consensus["rank"].min() == 1


@pytest.mark.usefixtures("few_allowed")
@pytest.mark.parametrize("analysis", [layers, wb.dominance_audit])
def test_dominance_is_refused_only_where_it_is_quadratic(analysis):
    result = run(table(1_200), methods="uti")
    with pytest.raises(wb.NotApplicable, match=r"1,200 distinct objects.* allow_large="):
        analysis(result)
    assert audit_view(result).finding.startswith("Not done.")
    assert len(analysis(run(table(1_200), methods="uti", allow_large=True)))
    assert len(analysis(run(table(1_200, 3), methods="uti")))


def cost(key, frame):
    problem = run(frame, methods="uti").problem
    return wb.list_methods()[key].seconds_per_billion_pairs(problem, {})


def test_estimates_follow_the_shape_of_the_table():
    cloud = table(5_000, 6)
    sphere = cloud.div(np.linalg.norm(cloud, axis=1), axis=0)  # nothing dominates anything
    assert cost("bod", sphere) > 20 * cost("bod", cloud)
    assert cost("poset", table(5_000, 3)) == 0
    assert cost("poset", table(2_000, 3)) > 100 * cost("poset", cloud)  # LPOMext is cubic
    assert cost("poset", table(60, 2)) > 10 * cost(
        "poset", table(60, 20)
    )  # only the narrow order is counted
