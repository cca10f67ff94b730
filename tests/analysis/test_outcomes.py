import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score, roc_curve

import workbench as wb
from workbench.analyses.outcomes.view import outcome_finding


def loans(seed=0, rows=150):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(5, size=(rows, 3)), columns=["a", "b", "bureau"])
    hidden = frame["a"] + frame["bureau"] + random.normal(0, 2, rows)
    fate = np.where(hidden > 3, "repaid", "lost")
    return frame.assign(fate=fate, profit=hidden.round(), w=random.integers(4, size=rows), flat=1.0)


def compared(frame, **more):
    options = {
        "maximize": ["a", "b"],
        "methods": ["uti", "sar", "pareto"],
        "references": ["bureau"],
    }
    return wb.compare(frame, **options | more)


def midranks(result):
    return {key: -each.midranks for key, each in result.rankings_and_consensus.items()}


@pytest.mark.parametrize("weights", [None, "w", "w / 7 + 0.01"])
def test_ks_and_auc_agree_with_scipy_and_scikit_learn(weights):
    frame = loans()
    result, good = compared(frame, row_weights=weights), (frame["fate"] == "repaid").to_numpy()
    summary, w = wb.validate(result, "fate", good="repaid").summary, result.problem.row_weights
    for key, scores in midranks(result).items():
        row, (false, true, _) = summary.loc[key], roc_curve(good, scores, sample_weight=w)
        assert row["auc"] == pytest.approx(roc_auc_score(good, scores, sample_weight=w))
        assert row["gini"] == pytest.approx(2 * row["auc"] - 1)
        assert row["ks"] == pytest.approx(np.abs(true - false).max())
        refused = result.ranking(key).scores <= row["cutoff"]
        shares = [np.average(refused[each], weights=w[each]) for each in (good, ~good)]
        assert abs(shares[0] - shares[1]) == pytest.approx(row["ks"])
        if weights != "w / 7 + 0.01":
            times = frame["w"].to_numpy() if weights else np.ones(len(frame), int)
            samples = (scores[each].repeat(times[each]) for each in (good, ~good))
            assert row["ks"] == pytest.approx(stats.ks_2samp(*samples, method="asymp").statistic)


def test_intervals_and_tests_are_delongs():
    frame = loans(1)
    result, good = compared(frame), (frame["fate"] == "repaid").to_numpy()
    found = wb.validate(result, "fate", good="repaid")
    wins = {
        key: (1 + np.sign(each[good, None] - each[~good])) / 2
        for key, each in midranks(result).items()
    }

    def error(table):
        return np.sqrt(sum(table.mean(axis).var(ddof=1) / table.shape[1 - axis] for axis in (0, 1)))

    assert found.best == max(wins, key=lambda key: wins[key].mean()) == found.summary.index[0]
    for key, table in wins.items():
        row = found.summary.loc[key]
        assert [row["auc_low"], row["auc_high"]] == pytest.approx(
            stats.norm.interval(0.95, table.mean(), error(table))
        )
        if key != found.best:
            gap = table - wins[found.best]
            assert row["p_value"] == pytest.approx(2 * stats.norm.sf(abs(gap.mean()) / error(gap)))
    tests = found.summary.dropna().sort_values("p_value")
    assert tests["p_adjusted"].iloc[0] == pytest.approx(min(1, 4 * tests["p_value"].iloc[0]))


@pytest.mark.parametrize("levels", [2, 6])
def test_weighted_intervals_match_the_spread_over_samples(levels):
    from workbench.analyses.outcomes.separation import somers_d

    random, found = np.random.default_rng(0), []
    for _ in range(400):
        outcome = random.integers(levels, size=200)
        found.append(
            somers_d(
                outcome / levels + random.normal(size=200), outcome, random.exponential(size=200)
            )
        )
    stated = np.mean([np.linalg.norm(each.influence) for each in found])
    assert stated == pytest.approx(np.std([each.value for each in found]), rel=0.1)


def test_the_order_of_rows_changes_nothing():
    frame = loans(2)
    settings = {"row_weights": "w + 0.1", "outcome": {"column": "fate", "good": "repaid"}}
    first, second = (
        wb.validate(compared(each, **settings, scorecard={"columns": ["a", "bureau"]}))
        for each in (frame, frame.sample(frac=1, random_state=1).reset_index(drop=True))
    )
    pd.testing.assert_frame_equal(first.summary, second.summary)
    pd.testing.assert_frame_equal(first.deciles, second.deciles)


def test_a_constant_score_separates_nothing():
    frame = loans()
    found = wb.validate(compared(frame, references=["flat"]), "fate", good="repaid")
    assert list(found.summary.loc["ref:flat", ["ks", "gini", "auc"]]) == [0, 0, 0.5]
    assert list(found.deciles["ref:flat"]) == pytest.approx([(frame["fate"] == "lost").mean()] * 10)


def test_deciles_run_from_the_top():
    frame = pd.DataFrame({"a": range(20), "ok": [0, 0, 0] + [1] * 17})
    found = wb.validate(wb.compare(frame, maximize=["a"], methods=["uti"]), "ok", good=1)
    assert list(found.deciles["uti"]) == pytest.approx([0] * 8 + [0.5, 1])
    assert "fewer than 10 goods or bads" in found.notes[0]


def test_ordered_and_numeric_outcomes_get_somers_d():
    frame = loans(3)
    result = compared(frame, row_weights="w")
    summary = wb.validate(result, "profit").summary
    for key, scores in midranks(result).items():
        expected = stats.somersd(
            frame["profit"].repeat(frame["w"]), scores.repeat(frame["w"])
        ).statistic
        assert summary.loc[key, "somers_d"] == pytest.approx(expected)
    reverse = wb.validate(result, "profit", direction="min")
    assert reverse.summary["somers_d"].to_dict() == pytest.approx((-summary["somers_d"]).to_dict())
    ordered = wb.validate(result, "fate", levels=["lost", "repaid"]).summary["somers_d"]
    assert list(ordered) == list(wb.validate(result, "fate", good="repaid").summary["gini"])


def test_gaps_in_the_outcome_are_neither_good_nor_bad():
    frame = loans()
    frame.loc[:3, "fate"] = [None, "", "n/a", "NA"]
    found = wb.validate(compared(frame), "fate", good="repaid")
    expected = roc_auc_score(frame["fate"][4:] == "repaid", frame["bureau"][4:])
    assert found.summary.loc["ref:bureau", "auc"] == pytest.approx(expected)
    assert "leave out 4 objects" in found.notes[0]


def test_a_reference_that_covers_few_objects_is_tested_on_those_and_cannot_win():
    frame = loans()
    good = frame["fate"] == "repaid"
    result = compared(frame.assign(bureau=frame["profit"][:30]), methods=["uti"])
    found = wb.validate(result, "fate", good="repaid")
    row, rival = (
        found.summary.loc["ref:bureau"],
        roc_auc_score(good[:30], result.ranks["uti"][:30] * -1),
    )
    assert (found.best, row["objects"]) == ("uti", 30)
    assert row["difference"] == pytest.approx(2 * (row["auc"] - rival))


def test_a_ranking_built_on_the_outcome_is_left_out():
    fitted = {"outcome": {"column": "fate", "good": "repaid"}, "scorecard": {}}
    result = compared(loans(), references=["bureau"], **fitted)
    assert "ref:bureau" not in wb.validate(result, "bureau").summary.index
    assert not wb.validate(result, "profit").summary.index.str.contains("scorecard").any()


@pytest.mark.parametrize("good", [True, 1, "true", np.True_, [1.0]])
def test_true_and_one_name_a_flag(good):
    frame = loans()
    result = compared(frame.assign(ok=frame["fate"] == "repaid"))
    assert wb.validate(result, "ok", good=good).summary.equals(
        wb.validate(result, "fate", good="repaid").summary
    )


@pytest.mark.parametrize(
    ("options", "outcome", "good", "message"),
    [
        ({}, None, None, "no outcome yet"),
        ({}, "fates", "repaid", "Did you mean 'fate'"),
        ({}, "fate", "repayed", "no value 'repayed'. Did you mean 'repaid'"),
        ({}, "fate", None, "Say which values"),
        ({"derive": {"default": "profit < 0"}}, "default", None, "Say which values"),
        ({"outcome": {"column": "w", "good": 1}}, "fate", None, "Say which values"),
        ({}, "fate", ["repaid", "lost"], "only one class"),
        ({"keep": {"fate": "lost"}}, "fate", "repaid", "every object that counts is bad"),
        ({"row_weights": "fate == 'repaid'"}, "fate", "repaid", "only one class"),
        ({}, "flat", None, "only one class"),
        ({}, "a", 4, "cannot also be a criterion"),
        (
            {"derive": {"p": "profit * 2"}, "maximize": ["p"]},
            "profit",
            None,
            "a criterion, through 'p'",
        ),
    ],
)
def test_a_faulty_outcome_names_its_cause(options, outcome, good, message):
    result = compared(loans(), **options)
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.validate(result, outcome, good=good)


def test_the_finding_claims_no_more_than_the_figures():
    frame = loans(rows=400)
    assert "puts the worse outcomes first" in outcome_finding(
        wb.validate(compared(frame), "fate", good="lost")
    )
    noise = compared(frame, maximize=["b"], references=[])
    assert "no better than chance" in outcome_finding(wb.validate(noise, "fate", good="repaid"))


def test_south_german_credit(shared):
    path = shared / "data/south_german_credit.csv"
    outcome = {"column": "credit_risk", "good": "good"}
    result = wb.compare(
        path, minimize=["duration", "amount"], methods=["uti"], outcome=outcome, scorecard={}
    )
    found, good = wb.validate(result), pd.read_csv(path)["credit_risk"] == "good"
    assert found.summary.loc["uti", "auc"] == pytest.approx(
        roc_auc_score(good, result.scores["uti"])
    )
    assert found.best == "scorecard"
    values = wb.information_values(result)
    assert (len(values), values.index[0]) == (20, "status")


def test_tiny_p_values_are_judged_like_their_logarithm():
    frame = loans()
    frame["p"] = 10.0 ** (-8 * frame["bureau"] - frame["a"] - 1)
    result = compared(
        frame.assign(log_p=np.log(frame["p"])), references={"p": "min", "log_p": "min"}
    )
    summary = wb.validate(result, "fate", good="repaid").summary
    expected = roc_auc_score(frame["fate"] == "repaid", -np.log(frame["p"]))
    assert list(summary.loc[["ref:p", "ref:log_p"], "auc"]) == pytest.approx([expected] * 2)
    assert summary.loc["ref:p", "ks"] == pytest.approx(summary.loc["ref:log_p", "ks"])


def test_one_method_is_not_set_against_itself():
    found = wb.validate(compared(loans(), methods=["uti"], references=[]), "fate", good="repaid")
    assert "level with" not in outcome_finding(found)
    assert list(wb.view(found).tables["Rankings against fate"].index) == ["uti"]
