import shutil
from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from workbench.files import bundled_folder, write_whole


@pytest.fixture
def table(tmp_path):
    (tmp_path / "project").mkdir()
    return Path(
        shutil.copy(bundled_folder("datasets") / "auto-mpg.csv", tmp_path / "project/cars.csv")
    )


def test_a_saved_study_replays_to_the_same_numbers_after_its_folder_moves(table):
    result = wb.compare(
        table,
        maximize=["Miles_per_Gallon", "power"],
        minimize="Weight_in_lbs",
        order={"Origin": ["USA", "Europe", "Japan"]},
        derive={"power": "Horsepower / Weight_in_lbs"},
        weights={"power": 1 / 3},
        gaps="median",
        exclude="ford pinto",
        corrections=[("ford torino", "Miles_per_Gallon", "44")],
        methods=["drape", "promethee", "uti"],
        params={
            "drape": {"thresholds": [0.5, 0.7]},
            "promethee": {"preference": {"Origin": "usual"}},
        },
    )
    wb.save_study(result.study, table.with_name("study.toml"))
    moved = table.parent.rename(table.parent.with_name("moved"))
    replayed = wb.compare(study=moved / "study.toml")
    pd.testing.assert_frame_equal(replayed.scores, result.scores, check_exact=True)
    assert replayed.study.changed(input={"path": None}) == result.study.changed(
        input={"path": None}
    )


def test_a_table_from_read_is_saved_with_its_path_and_reading_options(table):
    result = wb.compare(wb.read(table, name=["Name", "Year"]), maximize="Horsepower")
    wb.save_study(result.study, table.with_name("study.toml"))
    pd.testing.assert_frame_equal(
        wb.compare(study=table.with_name("study.toml")).ranks, result.ranks
    )


def test_a_dataframe_is_never_saved_under_another_tables_name():
    result = wb.compare(wb.compare("cars").table.frame * 2, study=wb.list_examples()["cars"])
    assert (result.study.input.path, result.study.input.example) == (None, None)


def test_a_study_of_format_1_opens_whole():
    path = Path(__file__).with_name("study_format_1.toml")
    result = wb.compare(study=path)
    expected = pd.read_csv(path.with_suffix(".csv"), index_col=0)
    pd.testing.assert_frame_equal(
        result.scores.head(len(expected)), expected, check_names=False, check_index_type=False
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 1\ntitel = 'x'", "no setting 'titel'. Did you mean 'title'"),
        (
            "format = 1\n[[criteria]]\nname = 'a'\nwieght = 2",
            "criteria 'a': There is no setting 'wieght'",
        ),
        ("format = 1\n[methods]\nplugins = ['evil.py']", "no setting 'plugins'"),
        ("format = 1\n[[criteria]]\nweight = 2", "'name' is missing"),
        ("format = 1\n[[criteria]]\nname = 'a'\ngroup = 'g'", "no group 'g'"),
        ("format = 1\n[[groups]]\nname = 'g'\nparent = 'g'", "contains itself"),
        ("format = 3", "has format 3; this version reads formats up to 2"),
        ("title = 'x'", "format = 2"),
        ("format = ", "not valid TOML"),
    ],
)
def test_a_fault_in_a_study_is_named(text, message):
    with pytest.raises(wb.StudyError, match=message):
        wb.load_study(text.encode())


def test_an_uploaded_study_cannot_read_a_path(table):
    study = wb.load_study(f"format = 1\n[input]\npath = '{table}'".encode())
    with pytest.raises(wb.StudyError, match="no table to rank"):
        wb.compare(study=study, maximize="*")
    disguised = wb.load_study(f"format = 1\n[input]\nexample = '{table.with_suffix('')}'".encode())
    with pytest.raises(wb.StudyError, match="no example"):
        wb.compare(study=disguised, maximize="*")


def test_a_study_is_immutable():
    study = wb.compare("cars", params={"drape": {"alpha": 0}}).study
    with pytest.raises(ValueError, match="frozen"):
        study.title = "other"
    with pytest.raises(TypeError):
        study.methods.params["drape"]["alpha"] = 1


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(table, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = table.read_bytes()
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_whole(table, b"new")
    assert table.read_bytes() == before and list(table.parent.iterdir()) == [table]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"corrections": ("Valiant", "hp", "3")}, "an object, a column and a value"),
        ({"corrections": [("Valiant", "hp", "3"), ("Valiant", "hp", "4")]}, "corrected twice"),
        ({"official": ["uti"]}, "One method's key"),
        ({"weighting": 3}, "scheme: should be 'manual'"),
    ],
)
def test_an_option_in_the_wrong_form_is_refused(options, message):
    with pytest.raises(wb.StudyError, match=message):
        wb.compare("cars", **options)
