import json
import shlex
import subprocess
import sys

import pandas as pd
import pytest

import workbench as wb

AWKWARD = 'name,"a,b",x=y,size\nP,1,9,< 5\nQ,3,2,>= 5\nR,2,4,< 5\nS,,1,< 5\n'


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_text(AWKWARD)
    return tmp_path / "t.csv"


def test_json_has_the_librarys_numbers_and_null_for_the_unranked(cli, table):
    options = [
        "--maximize",
        "a,b",
        "--minimize",
        "x=y",
        "--weight",
        "x=y=2",
        "--level",
        "size",
        "< 5",
        "--level",
        "size",
        ">= 5",
    ]
    code, out, err = cli(
        "rank", table, *options, "--method", "drape", "--set", "drape.alpha=0.3", "--format", "json"
    )
    expected = wb.compare(
        table,
        maximize="a,b",
        minimize="x=y",
        weights={"x=y": 2},
        order={"size": ["< 5", ">= 5"]},
        methods="drape",
        params={"drape": {"alpha": 0.3}},
    )
    found = json.loads(out)
    assert code == 0 and "leave 1 object unranked: 'S'" in err
    assert found["objects"] == ["P", "Q", "R", "S"]
    assert found["scores"]["drape"] == [*expected.scores["drape"].head(3), None]
    assert found["ranks"]["drape"] == found["consensus"]["rank"] == [3, 1, 2, None]
    assert found["notes"] == expected.notes


def test_without_criteria_it_prints_a_command_that_works(cli, table):
    code, out, err = cli("rank", table)
    assert (code, out) == (2, "") and "Numeric columns: 'a,b' and 'x=y'" in err
    assert cli(*shlex.split(err[err.index("workbench rank") :])[1:])[0] == 0


def test_a_saved_study_replays(cli, tmp_path):
    study = tmp_path / "study.toml"
    first = cli(
        "rank",
        "states",
        "--weight",
        "murder=3",
        "--ignore",
        "poverty",
        "--save-study",
        study,
        "--format",
        "csv",
    )
    assert (
        cli("rank", "--study", study, "--format", "csv")[:2]
        == first[:2]
        != cli("rank", "states", "--format", "csv")[:2]
    )


def test_the_154_countries_are_ranked_and_pareto_is_explained(cli, shared):
    code, out, err = cli("rank", shared / "data/ssi_2016.csv", "--maximize", "*")
    assert code == 0 and "ranks first of 154" in out and "Zimbabwe" in out
    assert err.count("Pareto layers cannot separate the 154 objects") == 1


def test_levels_are_ranked_by_the_ordinal_safe_methods(cli):
    assert list(json.loads(cli("rank", "car-evaluation", "--format", "json")[1])["ranks"]) == [
        "drape",
        "sar",
        "dom",
        "pareto",
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("relevance cars", "cannot be told apart"),
        ("agreement cars", "Kendall's W"),
        ("pareto cars --object Valiant", "Objects that dominate Valiant"),
        ("details strijov --method pca", "0.724"),
        ("methods", "Simple additive ranking"),
        ("methods drape", "thresholds"),
        ("datasets", "car-evaluation"),
        ("inspect auto-mpg", "46 to 230"),
        ("relevance auto-mpg --by Origin", "Japan: Relevance"),
    ],
)
def test_a_command_shows_its_answer(cli, arguments, expected):
    code, out, _ = cli(*arguments.split())
    assert code == 0 and expected in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rank car", "no file or example 'car'. Did you mean 'cars'"),
        ("rank missing.csv", "Cannot open"),
        ("rank", "no table to rank"),
        ("rank cars --weight mpg", "--weight takes NAME=VALUE"),
        ("rank cars --weight mpg=heavy", "'heavy'"),
        ("rank cars --weight mpg=-2", "greater than or equal to 0"),
        ("rank cars --set alpha=0", "METHOD.PARAMETER=VALUE"),
        ("rank cars --set drape.thresholds=0.5,2", "less than or equal to 1"),
        ("rank cars -o out.doc", "must say what to write"),
        ("rank cars -o no/folder/out.csv", "no folder"),
        ("rank cars --study missing.toml", "cannot be read"),
        ("rank cars --plugin missing.py", "no plugin file"),
        ("pareto cars --object Valient", "Did you mean 'Valiant'"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(cli, arguments, message):
    code, out, err = cli(*arguments.split())
    assert (code, out) == (2, "") and message in err


@pytest.mark.parametrize(
    ("content", "message"), [("", "empty"), ("name,a\nx,1\n", "at least two objects")]
)
def test_a_file_with_nothing_to_rank_is_explained(cli, table, content, message):
    table.write_text(content)
    code, _, err = cli("rank", table, "--maximize", "a")
    assert code == 2 and message in err


@pytest.mark.parametrize("option", ["-o", "--save-study"])
def test_no_output_replaces_the_input_even_through_a_link(cli, table, option):
    link = table.with_name("link.csv")
    link.symlink_to(table)
    code, _, err = cli("rank", table, "--maximize", "*", option, link)
    assert code == 2 and "input file" in err and table.read_text() == AWKWARD


def test_names_are_neither_markup_nor_escape_sequences(cli, table):
    names = ["[bold]x[/bold]", "\x1b[2Jy", ":smile:", "[/oops]"]
    pd.DataFrame({"name": names, "a": [1, 2, 3, None]}).to_parquet(table)
    code, out, err = cli("rank", table, "--maximize", "a")
    assert code == 0 and "\x1b" not in out + err
    assert all(name in out for name in ("[bold]x[/bold]", "\\x1b[2Jy", ":smile:", "[/oops]"))


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_the_template_is_read_back_and_never_overwritten(cli, tmp_path, ending):
    path = tmp_path / f"template.{ending}"
    assert cli("template", "-o", path)[0] == 0
    assert list(wb.read(path).directions.values()) == [1, -1, 1]
    assert cli("template", "-o", path)[0] == 2


def test_standard_input_is_ranked():
    command = [
        sys.executable,
        "-m",
        "workbench",
        "rank",
        "-",
        "--maximize",
        "*",
        "--method",
        "uti",
        "--format",
        "json",
    ]
    out = subprocess.run(command, input=AWKWARD, text=True, capture_output=True, check=True).stdout
    assert pd.Series(json.loads(out)["ranks"]["uti"]).head(3).tolist() == [1, 1, 3]


@pytest.mark.parametrize("arguments", [["--help"], ["rank", "--help"]])
def test_help_imports_no_numerical_library(arguments):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "workbench", *arguments],
        text=True,
        capture_output=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported and not imported & {
        "numpy",
        "pandas",
        "scipy",
        "numba",
        "altair",
        "streamlit",
        "pyarrow",
    }


def test_a_study_replaces_neither_the_result_nor_another_table(cli, table):
    same = table.with_name("same.json")
    assert cli("rank", "cars", "-o", same, "--save-study", same)[0] == 2 and not same.exists()
    assert cli("rank", "cars", "--save-study", table)[0] == 2 and table.read_text() == AWKWARD


def test_what_a_plugin_prints_stays_out_of_the_result(cli, plugins, tmp_path):
    code = (
        "import workbench as wb\nwb.method('loud')(lambda problem: print('hi') or"
        " problem.scaled.sum(axis=1))"
    )
    (tmp_path / "loud.py").write_text(code)
    _, out, err = cli("rank", "strijov", "--plugin", tmp_path / "loud.py", "--format", "json")
    assert "loud" in json.loads(out)["ranks"] and "hi" in err


def test_ctrl_c_during_start_up_is_no_traceback():
    program = """
import sys
class Interrupting:
    def find_spec(self, name, *_):
        if name == "typer":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
from workbench.__main__ import main
main()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
