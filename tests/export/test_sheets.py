"""A sheet goes to one bidder. Any other name in it is a leak."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.export.sheets import sheets_zip

BIDDERS = ["Quillon", "Vextra", "Zorbel", "Jaxmoor", "Wyndhal", "Ostrvik"]
EVALUATORS = ["Kplanck", "Hbrixen", "Mtoulon"]


def everything_in(content):
    """All text in a file, its properties and hidden parts included."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content.decode()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return " ".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())


def sheets_of(result, kind):
    with zipfile.ZipFile(io.BytesIO(sheets_zip(result, kind))) as archive:
        files = [everything_in(archive.read(name)) for name in archive.namelist()]
    return dict(zip(result.objects, files, strict=True))


def marks(seed):
    random = np.random.default_rng(seed)
    rows = [(who, bid) for who in EVALUATORS for bid in BIDDERS]
    frame = pd.DataFrame(rows, columns=["judge", "bid"]).set_index("bid")
    frame[["plan", "team"]] = random.integers(0, 11, (len(rows), 2)).astype(float)
    frame["lot"] = ["north" if bid in BIDDERS[:3] else "south" for _, bid in rows]
    frame.loc["Jaxmoor", "team"] = np.nan
    return frame


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("docx", {"decision": {"select": 1}, "methods": "uti", "gaps": "median"}),
        ("xlsx", {"decision": {"select": 3, "tie_break": "plan"}}),
        ("html", {"where": "bid != 'vextra' and bid != 'Zorbel'"}),
        ("html", {"exclude": ["Zorbel"], "without_raters": ["Mtoulon"], "correct_leniency": True}),
        ("tex", {"by": "lot", "gaps": "mean", "decision": {"select": 1}}),
        ("html", {"groups": {"quality": ["plan", "team"]}, "methods": "composite"}),
        ("html", {"methods": "topsis", "decision": {"bands": {"accept": 0.1}, "minimum": 0.05}}),
    ],
)
@pytest.mark.parametrize("title", ["Marked by MTOULON", "Zorbel's appeal", "Cleaning"])
def test_a_sheet_names_its_object_and_the_winner_and_nobody_else(kind, options, title, tmp_path):
    path = tmp_path / "marks from Kplanck.csv"
    marks(len(title)).to_csv(path)
    study = wb.Study(title=title, description=f"{BIDDERS} as marked by {EVALUATORS}")
    result = wb.compare(path, study=study, rater="judge", maximize=["plan", "team"], **options)
    for label, text in sheets_of(result, kind).items():
        field = next((one for one in result.groups.values() if label in one.objects), result)
        ranks = field.consensus["rank"].dropna()
        winners = set(ranks.index[ranks == 1])
        named = {name for name in BIDDERS + EVALUATORS if name.lower() in text.lower()}
        assert label in named and named - {label} <= winners and len(named) <= 2
        assert title != "Cleaning" or title in text


def test_the_tenders_sheets_hold_the_points_that_make_the_published_totals(tmp_path):
    result = wb.compare("tender", decision={"select": 1})
    paths = wb.save_sheets(result, tmp_path / "out", format="html")
    texts = {path.stem: path.read_text("utf-8") for path in paths}
    assert list(texts) == list(result.objects) and len(texts) == 15
    assert "Bid G ranks 11th of 11, with a score of 53.77. It is not selected." in texts["Bid G"]
    assert "Bid J is first, with a score of 87.76" in texts["Bid A"]
    assert "The points add up to the score" in texts["Bid A"]
    assert "It is selected" in texts["Bid J"]
    for name, text in texts.items():
        assert {other for other in texts if other in text} <= {name, "Bid J"}
        assert "Eval " not in text
        assert ("is not admitted" in text) == (name in result.unranked.index)


@pytest.mark.parametrize(
    ("decision", "winner"),
    [
        ({"select": 1}, None),
        ({"select": 1, "tie_break": "y"}, "Vextra"),
        ({"select": 1, "tie_break": "y", "minimum": 2}, None),
    ],
)
def test_no_winner_is_named_while_there_is_none(decision, winner):
    frame = pd.DataFrame({"x": [5, 5, 1], "y": [1, 2, 3]}, index=BIDDERS[:3])
    options = {"maximize": ["x", "y"], "weights": {"y": 0}, "methods": "uti"}
    text = sheets_of(wb.compare(frame, decision=decision, **options), "html")["Zorbel"]
    assert [name for name in BIDDERS[:2] if name in text] == ([winner] if winner else [])


def test_every_name_gives_its_own_file_inside_the_folder(tmp_path):
    names = ["../up", "a/b", "a\\b", "CON", "Acme", "ACME", "x" * 400, "東京", "..", "A.B"]
    result = wb.compare(pd.DataFrame({"x": range(10)}, index=names), maximize="x", methods="uti")
    paths = wb.save_sheets(result, tmp_path / "out", format="html")
    assert sorted(paths) == sorted((tmp_path / "out").iterdir())
    assert (
        len({path.name.casefold() for path in paths}) == 10 and len(list(tmp_path.iterdir())) == 1
    )
    assert "_CON.html" in [path.name for path in paths]


def test_a_sheet_replaces_no_input_and_too_many_are_refused(tmp_path):
    table = pd.DataFrame({"name": ["t", "u"], "x": [1, 2]})
    table.to_excel(tmp_path / "u.xlsx", index=False)
    with pytest.raises(wb.WorkbenchError, match="input file"):
        wb.save_sheets(wb.compare(tmp_path / "u.xlsx", maximize="x"), tmp_path, format="xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["u.xlsx"]
    many = wb.compare(pd.DataFrame({"x": range(2001)}), maximize="x", methods="uti")
    with pytest.raises(wb.WorkbenchError, match="limit is 2,000"):
        wb.save_sheets(many, tmp_path / "out")


def test_a_remark_in_a_refused_objects_cell_names_nobody():
    cells = {"x": ["1234.56", "3", "the same as Quillon's"], "ok": [1, 1, 0]}
    result = wb.compare(pd.DataFrame(cells, BIDDERS[:3]), maximize="x", where="ok == 1")
    sheets = sheets_of(result, "html")
    assert "is not admitted" in sheets["Zorbel"] and "Quillon" not in sheets["Zorbel"]
    assert "1,234.56" in sheets["Vextra"] or "1234.56" in sheets["Vextra"]
