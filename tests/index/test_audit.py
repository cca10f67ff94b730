import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr

import workbench as wb
from workbench.analyses.index.pillars import has_pillars, pillar_columns
from workbench.analyses.index.profile import profile
from workbench.analyses.index.profile_view import profile_views
from workbench.analyses.index.tree import index_tree
from workbench.analyses.index.view import report_views

CARS = {"groups": {"thrift": ["mpg", "wt"], "pace": ["hp", "qsec"]}}


@pytest.fixture(scope="module")
def audit(asem):
    return wb.coherence(asem)


def test_pillars_are_coinrs(asem, coinr):
    expected, found = coinr("06_aggregates").loc[asem.objects], wb.pillars(asem)
    assert (found.main, len(found.scores.columns)) == (["Conn", "Sust"], 11)
    for name in found.scores:
        np.testing.assert_allclose(100 * found.scores[name], expected[name], atol=1e-9)
        assert found.ranks[name].tolist() == expected[f"{name}_rank"].tolist()


def test_the_audit_is_coinrs(audit, coinr):
    def same(ours, theirs):
        assert set(ours.index) == set(theirs.index)
        np.testing.assert_allclose(ours, theirs[ours.index], atol=1e-9)

    members, correlations = audit.members, coinr("08_correlations")
    assert members["parent"].to_dict() == correlations["Parent"].to_dict()
    same(members["correlation"], correlations["pearson_parent"])
    same(members["p"], correlations["p_value"])
    same(members["index_correlation"], correlations["pearson_index"])
    same(audit.groups["alpha"], coinr("08_consistency")["alpha"])
    same(audit.groups["first_share"], coinr("08_consistency")["pc1_share"])
    same(members["effective_weight"], coinr("09_effective_weights")["EffWeight"].drop("Index"))
    same(members["mean_shift"], coinr("10_removal_summary")["mean_abs_rank_shift"])
    same(members["max_shift"], coinr("10_removal_summary")["max_abs_rank_shift"])


def test_the_audit_opens_with_the_member_that_opposes_its_pillar(audit):
    finding = wb.view(audit).finding
    assert finding.startswith("Technical barriers to trade correlates -0.62 with Institutional")
    assert [each.topic for each in audit.points[:3]] == ["opposed", "alpha", "influence"]


def test_a_sound_index_draws_no_points():
    assert wb.coherence(wb.compare("states")).points == []


def test_influence_is_the_share_of_the_variance():
    result = wb.compare("cars", methods="composite", weights={"hp": 3}, **CARS)
    terms = pd.DataFrame(
        result.problem.scaled * result.problem.weights, columns=result.problem.criteria
    )
    index = terms.sum(axis=1)
    influence = wb.coherence(result, removal=False).members["influence"]
    np.testing.assert_allclose(influence[terms.columns], terms.apply(index.cov) / index.var())
    assert influence["pace"] + influence["thrift"] == pytest.approx(1)


def with_gaps():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(30, 5)) + rng.normal(size=(30, 1)), columns=list("abcde"))
    frame.loc[[0, 3], "a"] = frame.loc[5, "d"] = np.nan
    return frame


GROUPED = {
    "maximize": "*",
    "groups": {"one": list("abc"), "two": list("de")},
    "methods": "composite",
}


def test_open_gaps_are_left_out_of_each_correlation():
    frame = with_gaps()
    result = wb.compare(frame, gaps="own-average", **GROUPED)
    known = frame["a"].notna()
    expected = pearsonr(frame["a"][known], wb.pillars(result).scores["one"][known])
    found = wb.coherence(result, removal=False).members.loc["a"]
    assert (found["correlation"], found["p"]) == pytest.approx(tuple(expected))


def test_removal_is_what_leaving_the_criterion_out_gives():
    result = wb.compare(with_gaps(), weighting="critic", **GROUPED)
    without = wb.compare(with_gaps(), study=result.study, ignore="a")
    assert len(without.unranked) < len(result.unranked)
    shifts = (without.ranks["composite"] - result.ranks["composite"]).abs()
    assert wb.coherence(result).members.loc["a", "mean_shift"] == pytest.approx(shifts.mean())


@pytest.mark.parametrize("options", [{"gaps": "own-average"}, {"geometric": "one"}])
def test_the_parts_of_a_score_add_up_to_it(options):
    result = wb.compare(with_gaps(), **GROUPED, **options)
    top = index_tree(result)
    np.testing.assert_allclose(sum(top.split(top.scores)), result.ranking("composite").scores)


def test_pillars_rank_within_groups_and_skip_the_unranked():
    result = wb.compare("cars", by="am", where="mpg > 11", **CARS)
    columns = pillar_columns(result)
    assert columns["pace_rank"].isna().tolist() == result.consensus["rank"].isna().tolist()
    for group in result.groups.values():
        alone = wb.pillars(group).ranks["pace"]
        assert columns["pace_rank"][alone.index].tolist() == alone.tolist()


def test_levels_make_no_pillars_unless_the_user_asks():
    options = CARS | {"ordinal": "hp"}
    assert not has_pillars(wb.compare("cars", **options))
    with pytest.raises(wb.StudyError, match="only levels for 'hp'"):
        wb.coherence(wb.compare("cars", **options))
    assert has_pillars(wb.compare("cars", methods="composite", **options))


def test_a_profile_has_the_median_of_the_peers():
    result = wb.compare("cars", index={"peers": "cyl"}, **CARS)
    table, found = result.table.frame, profile(result, "Valiant")
    nodes, sixes = found.nodes.set_index("name"), table["cyl"] == 6
    assert (found.peers, found.kind) == (7, "6")
    assert nodes.loc["pace", "median"] == wb.pillars(result).scores["pace"][sixes].median()
    assert nodes.loc["hp", ["value", "median_value"]].tolist() == [105, 110]
    assert "the 7 objects whose cyl is 6" in profile_views(result, "Valiant")[0].finding


def test_the_charts_are_valid():
    result = wb.compare("cars", **CARS)
    views = [*report_views(result, "Valiant"), *profile_views(result, "Valiant")]
    assert len([chart.to_dict() for chart in wb.view(views).charts.values()]) == 7


def test_the_commands(cli):
    groups = [
        "--group",
        "mpg=thrift",
        "--group",
        "wt=thrift",
        "--group",
        "hp=pace",
        "--group",
        "qsec=pace",
    ]
    said = cli("pillars", "cars", *groups, "--object", "Valiant", "--peers", "cyl")[1]
    assert "Ranks by pillar" in said and "whose cyl is 6" in said
    assert "Cronbach's alpha is -2.73" in cli("coherence", "cars", *groups)[1]
    assert '"pace_score","pace_rank"' in cli("pillars", "cars", *groups, "--format", "csv")[1]
    assert "in no groups" in cli("pillars", "cars")[2]
    assert "--object" in cli("pillars", "cars", *groups, "--peers", "cyl")[2]
