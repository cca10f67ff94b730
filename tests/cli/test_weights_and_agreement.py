import io

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import workbench as wb
from workbench.analyses.agreement import view as agreement
from workbench.analyses.weights import view as weights

JUDGE = ["--judge", "mpg", "hp", 2, "--judge", "hp", "wt", 2, "--judge", "wt", "qsec", 1]


def test_an_order_or_judgements_choose_their_scheme_and_are_saved(cli, tmp_path):
    order = [word for name in ("wt", "mpg", "hp", "qsec") for word in ("--importance", name)]
    assert "most weight goes to wt (52.1%)" in cli("weights", "cars", *order)[1]
    code, out, _ = cli(
        "weights", "cars", *JUDGE, "--format", "csv", "--save-study", tmp_path / "s.toml"
    )
    assert code == 0
    assert_allclose(
        pd.read_csv(io.StringIO(out), index_col=0).loc[["mpg", "hp", "wt"], "ahp"],
        [0.5, 0.25, 0.125],
    )
    assert cli("weights", "--study", tmp_path / "s.toml", "--format", "csv")[1] == out


def test_inconsistent_judgements_are_reported(cli):
    _, out, notes = cli("weights", "cars", *JUDGE, "--judge", "wt", "mpg", 5)
    assert "contradict each other" in out
    assert "contradict each other" in notes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["weights", "--weighting", "critik"], "critic"),
        (["weights", "--judge", "mpg", "hp", "lots"], "lots"),
        (["weights", "--importance", "mpg", *JUDGE], "different schemes"),
        (["agreement", "--measure", "kendal"], "Did you mean 'kendall'"),
        (["agreement", "--measure", "overlap", "--places", 0], "1 or more"),
        (["agreement", "--against", "nothing"], "no ranking 'nothing'"),
    ],
)
def test_bad_options_are_explained(cli, arguments, message):
    code, _, error = cli(*arguments, "cars")
    assert code == 2
    assert message in error


@pytest.mark.parametrize("measure", agreement.MEASURES)
def test_the_agreement_command_prints_the_librarys_numbers(cli, measure):
    top = 5 if measure == "overlap" else None
    places = ["--places", top] if top else []
    out = cli("agreement", "cars", "--measure", measure, *places, "--format", "csv")[1]
    expected = wb.correlation(wb.compare("cars"), measure, consensus=True, top=top)
    assert_allclose(pd.read_csv(io.StringIO(out), index_col=0), expected, atol=1e-9)


def test_the_audit_is_in_the_command_and_works_within_groups(cli):
    assert "Dominance is broken by disp" in cli("agreement", "cars", "--reference", "disp")[1]
    out = cli("agreement", "cars", "--by", "am", "--method", "uti")[1]
    assert out.count("No ranking puts an object below") == 2


def test_the_reports_views_draw():
    result = wb.compare("cars", weighting="critic", methods="all")
    views = [
        *agreement.report_views(result),
        agreement.families_view(result),
        *weights.report_views(result),
    ]
    assert [view.title for view in views] == [
        "Agreement",
        "Families of methods",
        "Weights",
    ]
    assert all(chart.build().to_dict() for view in views for chart in view.charts)
