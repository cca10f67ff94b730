import json
import os
import subprocess
import sys
from dataclasses import dataclass
from typing import Annotated, Literal

import pandas as pd
import pytest
from scipy.linalg import svd

import workbench as wb
from workbench.analyses.methods.view import details_view

MAXIMIN = """
import workbench as wb

@wb.method("{key}", title="Best worst criterion")
def maximin(problem):
    return problem.scaled.min(axis=1)
"""


def test_parameters_are_declared_once_for_validation_and_display(plugins):
    @wb.method("power")
    def power(
        problem,
        *,
        exponent: Annotated[float, wb.Param("The exponent", gt=0, le=9)] = 2,
        pick: Literal["sum", "min"] = "sum",
        bonus: wb.PerCriterion[float] = 0,
    ):
        return getattr(problem.scaled**exponent + problem.per_criterion(bonus, 0), pick)(axis=1)

    described = [(each.name, each.default, each.allowed) for each in power.parameters]
    assert described == [
        ("exponent", 2, "number > 0 and ≤ 9"),
        ("pick", "sum", "sum, min"),
        ("bonus", 0, "number; for all criteria or for each"),
    ]
    result = wb.compare(
        "cars", methods=["power", "uti"], params={"power": {"exponent": "1", "bonus": {"hp": 4}}}
    )
    pd.testing.assert_series_equal(
        result.scores["power"], 4 * result.scores["uti"] + 4, check_names=False
    )
    with pytest.raises(
        wb.StudyError, match="Method 'power': pick: should be 'sum' or 'min', but is 'max'"
    ):
        wb.compare("cars", methods="power", params={"power": {"pick": "max"}})


def test_a_plugins_details_are_shown_from_their_shapes(plugins):
    @dataclass(frozen=True)
    class Mine(wb.Details):
        total: float = wb.detail("figure", "Total")
        means: pd.Series = wb.detail("by_criterion", "Means")

    @wb.method("mine")
    def mine(problem):
        return wb.Scored(
            problem.scaled.sum(axis=1),
            Mine(2.5, pd.Series(problem.weights, problem.criteria)),
            ["Hello."],
        )

    result = wb.compare("cars", methods="mine")
    view = details_view(result, "mine")
    assert (result.details["mine"].total, result.notes) == (2.5, ["Hello."])
    assert (view.blocks[1].text, view.grids[0].flat.shape, len(view.charts)) == (
        "Total: 2.5",
        (4, 2),
        1,
    )


def test_a_failure_is_reported_by_name_while_the_others_finish(plugins):
    @wb.method("picky")
    def picky(problem):
        raise wb.NotApplicable("It needs a thousand objects.")

    wb.method("crash")(lambda problem: 1 / 0)
    wb.method("short")(lambda problem: [1, 2])
    result = wb.compare("cars", methods=["picky", "crash", "short", "uti"])
    assert list(result.ranks) == ["uti"]
    assert (list(result.skipped), list(result.failed)) == (
        ["picky", "crash", "short"],
        ["crash", "short"],
    )
    assert "ZeroDivisionError" in result.failed["crash"]


@pytest.mark.parametrize(
    ("key", "message"), [("uti", "is taken"), ("consensus", "cannot be"), ("ref:x", "cannot be")]
)
def test_a_plugin_cannot_take_another_key(key, message):
    with pytest.raises(wb.PluginError, match=message):
        wb.method(key)(lambda problem: problem.scaled[:, 0])


def test_a_plugin_file_joins_the_default_methods_and_a_broken_one_fails_the_command(
    cli, plugins, tmp_path
):
    (tmp_path / "good.py").write_text(MAXIMIN.format(key="maximin"))
    (tmp_path / "bad.py").write_text("import nothing_like_this")
    files = ["--plugin", tmp_path / "good.py", "--plugin", tmp_path / "bad.py"]
    code, out, err = cli("rank", "cars", *files, "--format", "json")
    assert code == 1 and "bad.py failed to load: ModuleNotFoundError" in err
    assert list(json.loads(out)["ranks"]) == [
        "pca",
        "drape",
        "uti",
        "sar",
        "dom",
        "pareto",
        "maximin",
    ]


def test_entry_points_are_loaded_but_the_working_folder_is_not(tmp_path):
    site = tmp_path / "site"
    (site / "extra-1.dist-info").mkdir(parents=True)
    (site / "extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1\n")
    (site / "extra-1.dist-info/entry_points.txt").write_text(
        "[workbench.methods]\nextra = extra_methods:maximin\n"
    )
    (site / "extra_methods.py").write_text(MAXIMIN.format(key="installed"))
    (tmp_path / "methods").mkdir()
    (tmp_path / "methods/stray.py").write_text(MAXIMIN.format(key="stray"))
    command = [sys.executable, "-m", "workbench", "methods"]
    listed = subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True
    )
    assert "installed" in listed and "stray" not in listed


def test_a_plugin_cannot_change_what_other_methods_see(plugins):
    @wb.method("overwriting")
    def overwriting(problem):
        return svd(problem.scaled, overwrite_a=True)[0][:, 0]

    after = wb.compare("cars", methods=["overwriting", "pca"])
    assert after.scores["pca"].equals(wb.compare("cars", methods="pca").scores["pca"])


@pytest.mark.parametrize(
    "wrong", [{"details": {"a": 1}}, {"notes": "text"}, {"notes": [3]}, {"scores": "abc"}]
)
def test_a_plugin_that_returns_the_wrong_types_is_named(plugins, wrong):
    @wb.method("careless")
    def careless(problem):
        return wb.Scored(**{"scores": problem.scaled[:, 0]} | wrong)

    assert (
        "'careless' returned" in wb.compare("cars", methods=["careless", "uti"]).failed["careless"]
    )
