import io
import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.decision.rules import Selecting, Verdict
from workbench.analyses.robustness.weight_runs import rank_under_drawn_weights

GRANTS = pd.DataFrame(
    {
        "merit": [9, 8, 7, 7, 5, 2],
        "need": [1, 2, 3, 9, 5, 6],
        "cost": [40, 50, 30, 30, 10, 5],
        "size": ["big", "big", "small", "big", "small", "small"],
    },
    index=list("ABCDEF"),
)


def grants(**options):
    """Scores are merit / 10, so C and D tie."""
    options = {"maximize": ["merit", "need"], "weights": {"need": 0}} | options
    return wb.compare(GRANTS, goalposts={"merit": (0, 10)}, methods="uti", **options)


def outcomes(decided):
    return "".join(each[0] for each in decided.summary["outcome"])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({}, "snnnnn"),
        ({"select": 2}, "ssnnnn"),
        ({"select": 3}, "ssttnn"),
        ({"select": 4}, "ssssnn"),
        ({"select": 99}, "ssssss"),
        ({"select": 3, "tie_break": "need"}, "ssnsnn"),
        ({"select": 3, "tie_break": "merit"}, "ssttnn"),
        ({"select": 3, "tie_break": ["merit", "need"]}, "ssnsnn"),
        ({"budget": {"cost": 90}}, "ssnnnn"),
        ({"budget": ("cost", 60)}, "snnnnn"),
        ({"budget": {"cost": 60}, "pass_over": True}, "snnnss"),
        ({"budget": {"cost": 60}, "pass_over": True, "select": 2}, "snnnsn"),
        ({"budget": {"cost": 125}}, "ssttnn"),
        ({"budget": {"cost": 125}, "pass_over": True}, "ssttnu"),
        ({"budget": {"cost": 39}}, "nnnnnn"),
        ({"minimum": 0.7}, "ssssnn"),
        ({"minimum": 0.85, "select": 3}, "snnnnn"),
        ({"bands": {"reserve": 0.5, "accept": 0.8}}, "aarrrn"),
        ({"bands": {"accept": 0.8, "reserve": 0}, "minimum": 0.6}, "aarrnn"),
    ],
)
def test_each_rule_gives_the_outcomes_worked_out_by_hand(rule, expected):
    assert outcomes(wb.decide(grants(decision=rule))) == expected
    assert outcomes(wb.decide(grants(), **rule)) == expected
    assert wb.view(wb.decide(grants(), **rule)).finding


def walk(order, costs, amounts, pass_over):
    left, chosen = amounts.copy(), set()
    for each in order:
        if (costs[each] <= left).all():
            left -= costs[each]
            chosen.add(each)
        elif not pass_over:
            break
    return chosen


def test_a_verdict_is_final_only_if_every_way_of_settling_the_ties_gives_it():
    random, open_cases = np.random.default_rng(0), 0
    for _ in range(300):
        scores = random.integers(0, random.choice([3, 1000]), 5).astype(float)
        ranks = np.array([1.0 + (scores > each).sum() for each in scores])
        costs = np.column_stack([np.ones(5), random.integers(0, 6, 5)])
        amounts = np.array([random.integers(1, 6), random.integers(0, 15)], dtype=float)
        pass_over = bool(random.integers(2))
        rule = Selecting(costs, amounts, pass_over, None, np.zeros(5, int))
        verdicts = rule.verdicts(scores, ranks)
        orders = [one for one in permutations(range(5)) if (np.diff(ranks[list(one)]) >= 0).all()]
        walks = [walk(order, costs, amounts, pass_over) for order in orders]
        selected = set(np.flatnonzero(verdicts == Verdict.SELECTED))
        still_open = set(np.flatnonzero(verdicts >= Verdict.TIED))
        assert selected <= set.intersection(*walks)
        assert set.union(*walks) <= selected | still_open
        assert not (still_open and len(orders) == 1)
        open_cases += bool(still_open)
    assert open_cases > 30


def test_rounding_noise_does_not_break_a_budget_or_miss_a_band():
    frame = pd.DataFrame({"x": [0.7, 0.2, 0.1], "cost": [0.1, 0.2, 5]}, index=list("ABC"))
    result = wb.compare(frame, maximize="x", goalposts={"x": (0, 1)}, methods="uti")
    assert outcomes(wb.decide(result, budget={"cost": 0.3})) == "ssn"
    assert outcomes(wb.decide(result, bands={"good": 0.1 * 7})) == "gnn"
    assert outcomes(wb.decide(result, bands={"good": 0.70001})) == "nnn"


def test_rounding_noise_breaks_no_tie():
    frame = pd.DataFrame({"x": [1, 1, 0], "y": [0.1 + 0.2, 0.3, 0]}, index=list("ABC"))
    result = wb.compare(frame, maximize=["x", "y"], weights={"y": 0}, methods="uti")
    assert outcomes(wb.decide(result, tie_break="y")) == "ttn"


def test_a_score_that_only_looks_as_if_it_reached_the_band_is_pointed_out():
    frame = pd.DataFrame({"x": [0.69996, 0.2123, 0.1]}, index=list("ABC"))
    result = wb.compare(frame, maximize="x", goalposts={"x": (0, 1)}, methods="uti")
    assert "A (0.69996)" in wb.decide(result, bands={"good": 0.7}).notes[0]


def test_a_tie_at_the_line_and_a_broken_one_are_both_said():
    assert "C and D tie at the line" in wb.view(wb.decide(grants(), select=3)).finding
    broken = wb.decide(grants(), select=3, tie_break="need")
    assert "the tie was broken on need" in wb.view(broken).finding
    assert list(broken.order) == list("ABDCEF")
    smaller = grants(maximize="merit", minimize=["need"])
    assert outcomes(wb.decide(smaller, select=3, tie_break="need")) == "sssnnn"


def test_the_chances_are_those_of_really_changing_the_weights():
    options = {"methods": "topsis", "decision": {"budget": {"hp": 900}, "pass_over": True}}
    result = wb.compare("cars", **options)
    decided, same = wb.decide(result, draws=12), 0
    for batch in rank_under_drawn_weights(result, "consensus", draws=12):
        for row in batch.weights:
            weights = dict(zip(result.problem.criteria, row, strict=True))
            again = wb.decide(wb.compare("cars", weights=weights, **options), draws=0)
            same = same + (again.summary["outcome"] == decided.summary["outcome"])
    assert decided.summary["chance"].tolist() == pytest.approx((same / 12).tolist())
    assert decided.summary["chance"].min() < 1


@pytest.mark.parametrize("methods", [None, "sar", "copeland", "pareto", "poset"])
@pytest.mark.parametrize("rule", [{"bands": {"good": 0.5}}, {"minimum": 0.5}])
def test_bands_and_a_minimum_are_refused_on_a_score_that_is_only_a_rank(methods, rule):
    with pytest.raises(wb.StudyError, match="score that measures"):
        wb.decide(wb.compare("cars", methods=methods), **rule)


def test_bands_can_go_by_one_method_beside_a_consensus():
    result = wb.compare("cars")
    decided = wb.decide(result, bands={"good": 0.6}, ranking="uti", draws=0)
    assert (decided.summary["outcome"] == "good").equals(result.scores["uti"] >= 0.6)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"select": 0}, "select"),
        ({"select": 2, "bands": {"a": 1}}, "not by both"),
        ({"pass_over": True}, "only under a budget"),
        ({"bands": {"a": 1, "b": 1}}, "Two bands"),
        ({"bands": {"a": 1}, "tie_break": "need"}, "no tie to break"),
        ({"budget": {"cots": 5}}, "Did you mean 'cost'"),
        ({"budget": {"size": 5}}, "size"),
        ({"tie_break": "cost"}, "no criterion 'cost'"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(rule, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.decide(grants(decision=rule))


def test_a_missing_cost_is_refused_with_its_object():
    frame = GRANTS.assign(cost=[1, None, 1, 1, 1, 1])
    with pytest.raises(wb.StudyError, match="'cost' is missing for 'B'"):
        wb.decide(wb.compare(frame, maximize="merit"), budget={"cost": 3})


def test_an_object_that_fails_a_requirement_takes_no_place():
    summary = wb.decide(grants(where="cost <= 45"), select=2, tie_break="need").summary
    assert summary["outcome"].loc[["B", "D"]].tolist() == ["not admitted", "selected"]
    assert "cost <= 45" in summary.loc["B", "reason"]


def test_each_group_has_its_own_places(tmp_path):
    result = grants(by="size", decision={"select": 1})
    found = {name: outcomes(each) for name, each in wb.decide(result).items()}
    assert found == {"big": "snn", "small": "snn"}
    wb.save(result, tmp_path / "r.csv")
    assert "".join(pd.read_csv(tmp_path / "r.csv")["outcome"].str[0]) == "snsnnn"


def test_the_command_line_decides_saves_and_replays(cli, tmp_path):
    GRANTS.rename_axis("name").to_csv(tmp_path / "g.csv")
    ranking = [tmp_path / "g.csv", "--maximize", "merit", "--method", "uti"]
    rule = ["--budget", "cost=60", "--pass-over", "--save-study", tmp_path / "s.toml"]
    code, out, _ = cli("decide", *ranking, *rule)
    assert code == 0 and "A, E and F are selected. That spends 55 of 60" in out
    replay = ["--study", tmp_path / "s.toml"]
    assert "A, E and F are selected" in cli("rank", *replay)[1]
    found = json.loads(cli("rank", *replay, "--format", "json")[1])
    assert found["decision"]["reason"][1] == "it costs more than is left"
    banded = cli("decide", *replay, "--band", "top=0.8", "--format", "csv")[1]
    assert pd.read_csv(io.StringIO(banded))["Outcome"].tolist()[:3] == ["top", "top", "no band"]
    code, _, error = cli("rank", "cars", "--band", "good=0.5")
    assert code == 2 and "--decide-on" in error


def test_an_object_alone_in_its_group_is_unranked_and_has_failed_no_requirement(tmp_path):
    frame = GRANTS.assign(lot=list("xxxxxy"))
    options = {"by": "lot", "where": "cost < 45", "decision": {"select": 1}}
    wb.save(wb.compare(frame, maximize="merit", **options), tmp_path / "r.csv")
    found = pd.read_csv(tmp_path / "r.csv", index_col="object")["outcome"]
    assert (found["B"], found["F"]) == ("not admitted", "unranked")


def test_bands_are_refused_on_an_outside_rank():
    result = grants(references={"cost": "min"})
    assert list(wb.decide(result, ranking="ref:cost").having("selected")) == ["F"]
    with pytest.raises(wb.StudyError, match="score that measures"):
        wb.decide(result, ranking="ref:cost", bands={"cheap": 10})
