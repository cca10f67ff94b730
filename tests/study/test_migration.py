"""Studies of format 1 keep their ranks. Version 0.1.0 wrote the files and the expected ranks."""

import tomllib
from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from workbench.study.file import study_text

FOLDER = Path(__file__).with_name("format_1")
EXPECTED = pd.read_csv(FOLDER / "expected.csv", index_col="study")


def ranks_of(result):
    return " ".join(map(str, result.consensus["rank"].fillna(0)))


@pytest.mark.parametrize("name", EXPECTED.index)
def test_it_ranks_as_it_did_also_once_saved_again(name, tmp_path):
    result = wb.compare(study=FOLDER / f"{name}.toml")
    assert ranks_of(result) == EXPECTED.loc[name, "ranks"]
    assert set(result.voters) == set(EXPECTED.loc[name, "voters"].split())
    wb.save_study(result.study, tmp_path / "again.toml")
    assert (tmp_path / "again.toml").read_text("utf-8").startswith("format = 2\n")
    assert ranks_of(wb.compare(study=tmp_path / "again.toml")) == EXPECTED.loc[name, "ranks"]


def test_the_migrated_study_names_its_voters():
    consensus = wb.compare(study=FOLDER / "unequal.toml").study.consensus
    assert consensus.voters == ("drape", "uti", "sar", "dom")
    assert not consensus.format_1_votes


def test_other_methods_can_be_asked_of_an_old_study():
    assert wb.compare(study=FOLDER / "equal.toml", methods="topsis").voters == ["topsis"]


def test_a_saved_study_leaves_out_what_is_neutral():
    saved = tomllib.loads(study_text(wb.compare("cars", weights={"hp": 2}).study))
    assert saved["criteria"][:2] == [
        {"name": "mpg", "direction": "max"},
        {"name": "hp", "direction": "max", "weight": 2},
    ]
    assert not {"objects", "shape", "weighting", "consensus", "groups", "ignore"} & saved.keys()


def test_a_weight_of_1_that_overrides_the_file_survives_saving(tmp_path):
    table = tmp_path / "offers.csv"
    table.write_text("Name,a,b\nFactor,1,1\nWeight,9,1\nX,1,5\nY,2,1\nZ,3,2\n")
    result = wb.compare(table, weights={"a": 1})
    for study in (result.study, result.settled):
        wb.save_study(study, tmp_path / "study.toml")
        assert list(wb.compare(study=tmp_path / "study.toml").problem.weights) == [0.5, 0.5]


def test_a_replay_says_whether_the_data_have_changed():
    result = wb.compare("cars")
    frame = result.source.frame.copy()
    assert wb.compare(frame, study=result.study).notes == []
    frame.loc["Valiant", "mpg"] += 0.1
    (note,) = wb.compare(frame, study=result.study).notes
    assert note.topic == "provenance"
    assert result.study.provenance.checksum in note


def test_an_unused_geometric_group_beside_levels_opens():
    text = """format = 1
    input.example = "cars"
    groups = [{ name = "all", aggregation = "geometric" }]
    criteria = [
        { name = "mpg", direction = "max", group = "all" },
        { name = "gear", direction = "max", ordinal = true, group = "all" },
    ]"""
    result = wb.compare(study=wb.load_study(text.encode()))
    assert (
        result.voters == wb.compare(study=result.study).voters == ["drape", "sar", "dom", "pareto"]
    )
