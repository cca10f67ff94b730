import json

import pytest

import workbench as wb

QUICK = ("cars", "--method", "uti", "--method", "sar")


def views(cli, *arguments):
    code, out, err = cli(*arguments, "--format", "json")
    assert code == 0, err
    return {view["title"]: view for view in json.loads(out)["views"]}


def test_the_command_gives_what_python_gives_and_its_study_replays(cli, tmp_path):
    options = (
        "--draws",
        50,
        "--seed",
        2,
        "--weight-order",
        "hp",
        "--weight-order",
        "wt",
        "--bounds",
        "mpg=0.1:0.4",
    )
    shown = views(cli, "robustness", *QUICK, *options, "--save-study", tmp_path / "s.toml")
    result = wb.compare("cars", methods=["uti", "sar"])
    found = wb.robustness(
        result, draws=50, seed=2, importance=["hp", "wt"], bounds={"mpg": (0.1, 0.4)}
    )
    table = shown["Uncertain weights"]["tables"]["Rank intervals"]
    assert (
        dict(zip(table["Object"], table["First"], strict=True)) == found.summary["first"].to_dict()
    )
    assert views(cli, "robustness", "--study", tmp_path / "s.toml") == shown


def test_an_option_of_a_part_asks_for_that_part(cli):
    shown = views(cli, "robustness", *QUICK, "--draws", 10, "--noise", 0.1, "--leave-out", 2)
    assert list(shown) == ["All choices at once", "Fragility"]
    assert (
        "Noise"
        in shown["All choices at once"]["tables"]["Where the variation comes from"]["Source"]
    )


def test_each_group_is_examined(cli):
    assert len(views(cli, "robustness", *QUICK, "--draws", 10, "--by", "am")) == 2


def test_explain_takes_a_file_or_a_study(cli, tmp_path):
    wb.save_study(wb.compare("cars", methods="uti").study, study := tmp_path / "s.toml")
    pair = ["Valiant against Fiat 128", "Smallest change"]
    assert list(views(cli, "explain", *QUICK, "Valiant", "Fiat 128")) == pair
    assert list(views(cli, "explain", "--study", study, "Valiant", "Fiat 128")) == pair
    assert list(views(cli, "explain", "--study", study, "Valiant")) == ["Profile of Valiant"]
    assert list(views(cli, "explain", "--study", study, "cars", "Valiant")) == [
        "Profile of Valiant"
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain"], "Name one object or two"),
        (["explain", "Valient"], "Did you mean 'Valiant'"),
        (["robustness", "--part", "tip"], "'tipping'"),
        (["robustness", "--vary", "noise"], "say how large"),
        (["robustness", "--part", "fragility", "--draws", "50"], "no effect on 'fragility'"),
        (["robustness", "--vary", "method", "--spread", "0.2"], "weights has no effect"),
        (["explain", "Valiant", "--ranking", "uti"], "Name a second"),
        (["explain", "Valiant", "--peers", "cyl"], "in no groups"),
        (["robustness", "--bounds", "mpg=0.5"], "--bounds"),
        (["robustness", "--bounds", "mpg=10:40"], "less than or equal to 1"),
    ],
)
def test_mistakes_exit_with_2(cli, arguments, message):
    code, _, err = cli(arguments[0], *QUICK, *arguments[1:])
    assert code == 2
    assert message in err


BRITTLE = """
import workbench as wb

@wb.method("brittle", uses_weights=True)
def brittle(problem):
    return problem.scaled[:, 0] * (1 // (problem.has_equal_weights and problem.n == 32))
"""


@pytest.mark.parametrize("part", ["weights", "choices", "fragility", "tipping"])
def test_a_plugin_that_fails_in_a_what_if_does_not_exit_with_0(cli, plugins, tmp_path, part):
    (path := tmp_path / "brittle.py").write_text(BRITTLE)
    code, _, err = cli("robustness", "cars", "--plugin", path, "--part", part)
    assert code != 0
    assert "'brittle' failed" in err
