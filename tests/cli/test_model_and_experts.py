import io
import json

import pytest

import workbench as wb


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text(
        "town,x,y,poll\nAsh,4,1,9\nBirch,3,3,7\nCedar,0,2,1\nElm,1,0,\n"
    )
    (tmp_path / "new.csv").write_text(
        "town,y,x,poll\nElm,9,400,1\nAsh,1,4,2\nBirch,,3,3\nCedar,2,0,4\n"
    )
    return tmp_path


XY = ("--maximize", "x", "--maximize", "y")


def tables(out):
    return {
        title: table for view in json.loads(out)["views"] for title, table in view["tables"].items()
    }


def test_fit_then_apply(cli, folder):
    assert (
        cli("model", "fit", "old.csv", *XY, "--method", "uti", "--weight", "x=3", "-o", "m.json")[0]
        == 0
    )
    assert json.loads((folder / "m.json").read_text())["format"] == 2
    code, out, err = cli("model", "apply", "m.json", "new.csv", "--format", "json")
    found = json.loads(out)
    assert (code, found["objects"], found["rank"]) == (
        0,
        ["Elm", "Ash", "Birch", "Cedar"],
        [1, 2, None, 3],
    )
    assert found["score"] == pytest.approx([75.75, 0.75 + 0.25 / 3, None, 0.5 / 3])
    assert found["drift"]["refit_advised"]
    assert "A refit is advised" in err
    cells = (("Elm", "x", 1), ("Elm", "y", 0), ("Birch", "y", 3))
    corrections = [word for cell in cells for word in ("--correct", *cell)]
    assert "still holds" in cli("model", "apply", "m.json", "new.csv", *corrections)[1]
    assert cli("model", "apply", "m.json", "new.csv", "-o", "scores.html")[0] == 0
    assert "Values outside the stored bounds" in (folder / "scores.html").read_text()


def test_one_new_object_is_scored(cli, folder):
    cli("model", "fit", "strijov", "-o", "m.json")
    (folder / "one.csv").write_text("object,Feature2,Feature1\nNew,40.33,3\n")
    found = json.loads(cli("model", "apply", "m.json", "one.csv", "--format", "json")[1])
    assert (found["objects"], round(found["score"][0], 2), found["rank"]) == (["New"], 0.96, [1])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("model", "fit", "old.csv", *XY, "-o", "old.csv"), "is an input file"),
        (
            ("model", "fit", "cars", "--method", "sar", "-o", "x.json"),
            "Only pca, uti and composite",
        ),
        (("model", "fit", "cars", "--by", "am", "-o", "x.json"), "not one for each 'am'"),
        (("model", "apply", "m.json", "old.csv"), "lacks 'Feature1' and 'Feature2'"),
        (("model", "apply", "m.json", "strijov", "-o", "m.json"), "is an input file"),
        (("model", "apply", "old.csv", "m.json"), "not valid JSON"),
        (("experts", "cars"), "--expert-score"),
        (("experts", "cars", "--expert-order", "Valient"), "Did you mean 'Valiant'"),
        (("movement", "cars"), "--since"),
        (("movement", "cars", "--by", "am", "--since-group", "7"), "no group '7'"),
        (("movement", "new.csv", *XY, "--since", "old.csv", "-o", "old.csv"), "is an input file"),
        (("rank", "cars", "--where", "mpg.real > 1"), "at position 4"),
    ],
)
def test_mistakes_exit_with_2(cli, folder, arguments, said):
    wb.fit_model(wb.compare("strijov", methods="pca")).save("m.json")
    code, _, err = cli(*arguments)
    assert code == 2
    assert said in err


def test_experts_from_options_and_from_the_saved_study(cli, folder):
    opinion = ("--expert-column", "poll", "--expert-weight", "y=1", "--trust", "0.25")
    out = cli("experts", "old.csv", *XY, *opinion, "--save-study", "s.toml", "--format", "json")[1]
    weights = tables(out)["The experts' weights"]
    assert weights["Criterion"] == ["y", "x"]
    assert weights["Reconciled"] == pytest.approx([0.75, 0.25])  # the poll is 1 + 2 x
    assert tables(cli("experts", "--study", "s.toml", "--format", "json")[1]) == tables(out)
    order = ("--expert-order", "Cedar", "--expert-order", "Ash")
    out = cli("experts", "--study", "s.toml", *order, "--format", "json")[1]
    assert tables(out)["The experts' weights"]["Implied"] == pytest.approx([1, 0])


def test_movement_since_a_table_a_study_and_a_group(cli, folder):
    found = tables(cli("movement", "new.csv", *XY, "--since", "old.csv", "--format", "json")[1])
    assert (found["Movement"]["Object"][0], found["Movement"]["Change"][0]) == ("Elm", 3)
    assert found["Gone"]["Object"] == ["Birch"]
    cli("rank", "old.csv", "--maximize", "x", "--save-study", "s.toml")
    found = tables(
        cli("movement", "old.csv", "--minimize", "x", "--since", "s.toml", "--format", "json")[1]
    )
    assert found["Movement"]["Change"] == [3, 1, -1, -3]
    (folder / "long.csv").write_text(
        "town,year,x\nAsh,2020,2\nElm,2020,1\nAsh,2021,1\nElm,2021,2\n"
    )
    by_year = ("--name", "town", "--maximize", "x", "--by", "year", "--since-group", "2020")
    assert tables(cli("movement", "long.csv", *by_year, "--format", "json")[1])["Movement"][
        "Change"
    ] == [1, -1]


def test_this_years_corrections_stay_out_of_last_years_table(cli, tmp_path):
    (old := tmp_path / "old.csv").write_text("name,x\nA,1\nB,2\nC,3\nAll,6")
    (new := tmp_path / "new.csv").write_text("name,x\nA,90\nB,2\nC,3\nD,7\nAll,21")
    changes = ["--correct", "A", "x", "9", "--exclude", "D", "--exclude", "All"]
    code, out, _ = cli("movement", new, "--since", old, "--maximize", "x", *changes)
    assert code == 0 and "A rose most, from 3rd to 1st" in out and "Gone" not in out


def test_the_earlier_table_can_come_from_standard_input(cli, tmp_path, monkeypatch):
    (new := tmp_path / "new.csv").write_text("name,x\nA,9\nB,2")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"name,x\nA,1\nB,2")))
    assert (
        "A rose most, from 2nd to 1st" in cli("movement", new, "--since", "-", "--maximize", "x")[1]
    )
