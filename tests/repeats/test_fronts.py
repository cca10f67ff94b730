import shlex
import shutil

import pytest

import workbench as wb
from tests.app.driving import click, go, opened, shown, upload, words
from workbench.app.workspace import Workspace
from workbench.files import bundled_folder

DATASETS = bundled_folder("datasets")


def test_the_command_line_prints_a_command_that_works(cli):
    code, _, said = cli("rank", DATASETS / "automl.csv", "--maximize", "score")
    assert code == 2
    command = shlex.split(said[said.index("workbench rank") :].splitlines()[0])
    code, out, _ = cli(*command[1:])
    assert (code, out.split()[0]) == (0, "h2oautoml")


def test_the_test_that_was_chosen_is_saved(cli, tmp_path):
    study = tmp_path / "study.toml"
    assert cli("significance", "automl", "--test", "wilcoxon", "--save-study", study)[0] == 0
    assert wb.significance(wb.compare(study=study)).test == "wilcoxon"
    assert "jackknife" in cli("significance", "--study", study, "--over", "repeats")[1]


def test_a_joined_file_is_saved_by_path_and_never_overwritten(cli, tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    marks, bids = (shutil.copy(DATASETS / name, work) for name in ("tender.csv", "tender-bids.csv"))
    options = [marks, "--rater", "Evaluator", "--join", bids, "--minimize", "Price"]
    options += ["--maximize", "Team"]
    assert cli("raters", *options, "-o", bids)[0] == 2
    assert cli("raters", *options, "--save-study", work / "study.toml")[0] == 0
    moved = work.rename(tmp_path / "moved")
    assert wb.compare(study=moved / "study.toml").problem.criteria == ("Team", "Price")


def test_a_benchmark_goes_from_an_upload_to_its_test():
    app = upload(opened(), "runs.csv", (DATASETS / "automl.csv").read_bytes())
    assert "2,450 rows for 7 objects" in words(app)
    click(app, "Use it: more score is better")
    assert "h2oautoml ranks first" in words(app)
    assert "h2oautoml is significantly better" in words(go(app, "significance"))
    app.selectbox("significance.over").select("repeats")
    assert "noise between runs" in words(shown(app))


def test_a_panel_goes_from_an_upload_to_its_raters():
    app = upload(opened(), "marks.csv", (DATASETS / "tender.csv").read_bytes())
    click(app, "Use this shape")
    app.session_state.workspace.adopt({"maximize": "*"})
    assert "Eval 3 is the harshest" in words(go(app, "raters", "Leniency"))
    app.multiselect("shape.without_raters").select("Eval 3")
    assert "any one of the 4 raters" in words(shown(app))


@pytest.mark.parametrize("screen", ["raters", "significance"])
def test_the_pages_open_on_a_plain_table(screen):
    assert words(opened(screen, Workspace.of_example("cars")))
