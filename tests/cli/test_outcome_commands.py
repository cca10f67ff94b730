import io
import json

import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.outcomes import view as outcomes
from workbench.analyses.scorecard import view as scorecard

LOANS = "name,age,home,fate\n" + "".join(
    f"n{i},{20 + i % 40},{'own' if i % 3 else 'rent'},"
    f"{'lost' if i * 7 % 50 > 15 + i % 40 else 'ok'}\n"
    for i in range(120)
)
OUTCOME = ("--outcome", "fate", "--good", "ok")


@pytest.fixture
def loans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loans.csv").write_text(LOANS)
    return "loans.csv"


def test_validate_gives_the_librarys_figures_and_replays(cli, loans):
    first = cli(
        "validate",
        loans,
        "--maximize",
        "*",
        *OUTCOME,
        "--scorecard",
        "--save-study",
        "s.toml",
        "--format",
        "csv",
    )
    table = pd.read_csv(io.StringIO(first[1]), index_col=0)
    assert list(table["Gini"]) == pytest.approx(
        list(wb.validate(wb.compare(study="s.toml")).summary["gini"])
    )
    assert {"scorecard (cross-validated)", "scorecard (in-sample)"} < set(table.index)
    assert cli("validate", "--study", "s.toml", "--format", "csv")[:2] == first[:2]


def test_an_order_replaces_the_studys_good_values(cli):
    levels = [
        word for level in ("unacc", "acc", "good", "vgood") for word in ("--outcome-level", level)
    ]
    code, out, _ = cli("validate", "car-evaluation", "--method", "sar", *levels)
    assert (code, "Somers' D 0.74" in out) == (0, True)


def test_classes_need_no_criteria_and_price_a_moved_cut(cli, loans):
    listed = json.loads(cli("classes", loans, *OUTCOME, "--format", "json")[1])["views"][0][
        "tables"
    ]
    frame = pd.read_csv(loans)
    best, moved = (
        wb.coarse_classes(frame["age"], frame["fate"] == "ok", cuts=cuts).iv
        for cuts in (None, [33])
    )
    assert listed["Columns by information value"]["Information value"][0] == pytest.approx(best)
    assert (
        f"cost {best - moved:.3f}"
        in cli("classes", loans, *OUTCOME, "--cut", "age=33", "--save-study", "s.toml")[1]
    )
    assert wb.information_values(study="s.toml").loc["age", "iv"] == pytest.approx(moved)


def test_a_printed_table_of_points_rounds_no_cut(cli, loans):
    assert (
        "33.00125"
        in cli("scorecard", loans, *OUTCOME, "--cut", "age=33.00125", "--cut", "age=45")[1]
    )


def test_a_scorecard_is_saved_read_back_and_applied(cli, loans):
    assert (
        cli("scorecard", loans, *OUTCOME, "--save-model", "card.json", "-o", "points.csv")[0] == 0
    )
    expected = wb.fit_scorecard(loans, "fate", good="ok")
    assert wb.load_model("card.json") == expected.model
    for file in ("card.json", "points.csv"):
        assert (
            f"is {expected.in_sample_gini:.2f}"
            in cli("scorecard", loans, *OUTCOME, "--points", file)[1]
        )
        assert (
            "(as typed)"
            in cli("validate", loans, "--maximize", "age", *OUTCOME, "--points", file)[1]
        )
    assert "gives points for" in cli("scorecard", loans, "--points", "points.csv")[1]


@pytest.mark.parametrize(
    "command", [("validate", "--maximize", "age"), ("classes",), ("scorecard",)]
)
def test_each_group_is_shown_even_if_one_is_one_sided(cli, loans, tmp_path, command):
    (tmp_path / loans).write_text(LOANS.replace("rent,lost", "rent,ok"))
    code, out, _ = cli(command[0], loans, *command[1:], *OUTCOME, "--by", "home")
    assert (code, "own: " in out, "only one class" in out) == (0, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("validate", "--maximize", "age"), "no outcome yet"),
        (("validate", "--maximize", "age", "--outcome", "age"), "cannot also be a criterion"),
        (("validate", "--maximize", "age", *OUTCOME, "--ranking", "x"), "no ranking 'x'"),
        (("classes", "--outcome", "fate", "--good", "fine"), "no value 'fine'"),
        (("classes", "--outcome", "age"), "need a good or bad outcome"),
        (("classes", *OUTCOME, "--cut", "aeg=3"), "Did you mean 'age'"),
        (("classes", *OUTCOME, "--ignore", "age", "--ignore", "home"), "no column to set against"),
        (("scorecard", *OUTCOME, "--folds", "20", "--where", "age > 40"), "at least 20 of each"),
        (("scorecard", *OUTCOME, "--save-model", "loans.csv"), "is an input file"),
        (("scorecard", "--points", "loans.csv"), "no heading 'name'"),
    ],
)
def test_mistakes_exit_with_their_cause(cli, loans, arguments, message):
    code, _, err = cli(arguments[0], loans, *arguments[1:])
    assert code == 2
    assert message in err


@pytest.mark.parametrize(
    "outcome", [{"column": "fate", "good": "ok"}, {"column": "home", "levels": ["rent", "own"]}]
)
def test_the_reports_charts_are_valid(loans, outcome):
    card = {} if "good" in outcome else {"points": [{"column": "age", "below": 30, "points": 1}]}
    result = wb.compare(loans, maximize=["age"], methods=["uti"], outcome=outcome, scorecard=card)
    views = outcomes.report_views(result, "n3") + scorecard.report_views(result, "n3")
    assert (views[0].title, views[-1].title) == ("Outcomes", "Scorecard")
    assert "Highlighted: n3" in views[-1].finding
    assert all(chart.build().to_dict()["datasets"] for view in views for chart in view.charts)
