"""The whole job of a credit analyst, on a table that has no criteria."""

from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

import workbench as wb

HERE = Path(__file__).parent
LOANS = HERE / "prior-default.csv"
CODED = HERE / "special-codes.csv"
REPAID = ("--outcome", "Repaid", "--good", "yes")
RESULT = {"outcome": "result", "good": "good"}


def ginis(cli, *arguments):
    status, output, errors = cli("validate", *map(str, arguments), "--format", "csv")
    assert status == 0, errors
    return pd.read_csv(StringIO(output), index_col=0)["Gini"]


def test_a_card_is_validated_without_criteria(cli, tmp_path):
    study, model = str(tmp_path / "study.toml"), str(tmp_path / "card.json")
    cli("scorecard", str(LOANS), *REPAID, "--save-study", study, "--save-model", model)
    card = wb.fit_scorecard(LOANS, "Repaid", good="yes")
    assert ginis(cli, "--study", study).to_dict() == pytest.approx(
        {"scorecard (cross-validated)": card.gini, "scorecard (in-sample)": card.in_sample_gini}
    )
    assert wb.validate(card).summary.loc["scorecard", "gini"] == pytest.approx(card.gini)
    typed = ginis(cli, LOANS, *REPAID, "--points", model)
    assert list(typed) == pytest.approx([card.in_sample_gini])


def test_an_outside_score_is_validated_without_criteria(cli):
    loans = pd.read_csv(LOANS)
    goods, bads = (loans["Income"][loans["Repaid"] == side] for side in ("yes", "no"))
    auc = mannwhitneyu(goods, bads).statistic / len(goods) / len(bads)
    assert list(ginis(cli, LOANS, *REPAID, "--reference", "Income")) == pytest.approx([2 * auc - 1])
    assert "no criteria yet" in cli("validate", str(LOANS), *REPAID)[2]


def test_the_workbook_of_points_that_we_write_is_read_back(cli, tmp_path):
    cli("scorecard", str(LOANS), *REPAID, "-o", str(tmp_path / "points.xlsx"))
    card = wb.fit_scorecard(LOANS, "Repaid", good="yes")
    assert wb.read_points(tmp_path / "points.xlsx").points_table().equals(card.points_table())


def test_a_card_is_not_saved_while_a_costly_question_about_codes_is_open(cli, tmp_path):
    path = tmp_path / "card.json"
    card = wb.fit_scorecard(CODED, **RESULT)
    assert "special codes: -9999 and -8888 in 'use'" in wb.view(card).finding
    with pytest.raises(wb.StudyError, match="-9999 and -8888 in 'use'"):
        card.save(path)
    outcome = ("--outcome", "result", "--good", "good")
    assert "--special" in cli("scorecard", str(CODED), *outcome, "--save-model", str(path))[2]
    assert not path.exists()
    wb.fit_scorecard(CODED, **RESULT, special={"use": []}).save(path)
    assert path.exists()


def test_a_question_whose_answer_changes_little_stops_nothing(tmp_path):
    loans = pd.read_csv(LOANS, index_col=0)
    loans.iloc[:4, loans.columns.get_loc("Age")] = 999
    card = wb.fit_scorecard(loans, "Repaid", good="yes")
    assert (card.doubts, card.costly_doubts) == ({"Age": (999,)}, {})
    card.save(tmp_path / "card.json")


def test_the_finding_names_a_possible_leak():
    finding = wb.view(wb.fit_scorecard(LOANS, "Repaid", good="yes")).finding
    assert "only if you knew 'Prior default' before the outcome" in finding


def test_an_outside_score_is_judged_without_its_special_codes(cli):
    given = (CODED, "--outcome", "result", "--good", "good", "--reference", "use")
    assert "special codes: -9999 and -8888" in cli("validate", *map(str, given))[2]
    named = ginis(cli, *given, "--special", "use=-9999", "--special", "use=-8888")
    assert list(named) == pytest.approx(list(ginis(cli, *given, "--where", "use > -8888")))
