"""Reports in Word, LaTeX, HTML and a workbook, opened by readers other than their writers."""

import json
import re
import struct
import zipfile
from datetime import date, datetime, timedelta
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.report.contents import Contents
from workbench.analyses.report.sections import SECTIONS
from workbench.export.latex_text import Escaper
from workbench.study.report import TOPICS
from workbench.views.blocks import Grid, View

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
NAMES = ["R&D <b>50%</b>", r"\input{x} $1_2^3 #~", "[東京] *", "Київ", "=1+1", "bell\a"]


def word_body(path):
    with zipfile.ZipFile(path) as archive:
        parts = {
            name: ElementTree.fromstring(archive.read(name))
            for name in archive.namelist()
            if name.endswith((".xml", ".rels"))
        }
    return parts["word/document.xml"].find(f"{W}body")


def text_of(element):
    return "".join(each.text or "" for each in element.iter(f"{W}t"))


def paragraphs(body, style):
    found = body.findall(f"{W}p/{W}pPr/{W}pStyle[@{W}val='{style}']/../..")
    return [text_of(each) for each in found]


def tables(body):
    return [
        [[text_of(cell) for cell in row.iter(f"{W}tc")] for row in table.iter(f"{W}tr")]
        for table in body.iter(f"{W}tbl")
    ]


@pytest.fixture(scope="module")
def awkward():
    frame = pd.DataFrame({"a_b & c": [6, 5, 5, 3, 2, 1]}, index=NAMES)
    return wb.compare(frame, maximize="a_b & c", methods="uti", decision={"select": 2})


def test_the_tender_goes_to_an_award_paper_and_a_sheet_for_each_bidder_in_one_command(
    cli, tmp_path
):
    paper, folder = tmp_path / "award.docx", tmp_path / "bidders"
    arguments = ["--select", 1, "--title", "Award", "-o", paper, "--sheet-for-each", folder]
    assert cli("report", "tender", *arguments)[0] == 0
    body = word_body(paper)
    assert paragraphs(body, "Title") == ["Award"]
    assert paragraphs(body, "Heading1") == ["Result", "How sure it is", "What it rests on", "Annex"]
    assert {"Decision", "Ranking", "Methods", "Settings"} <= set(paragraphs(body, "Heading2"))
    assert paragraphs(body, "Finding")[0].startswith(
        "Bid J is selected, with a score of 87.76 against 81.64 for Bid A."
    )
    header, first, *others = tables(body)[0]
    assert header[:4] == ["Object", "Rank", "Score", "Outcome"] and len(others) == 14
    assert first[:4] == ["Bid J", "1", "87.76", "selected"]
    stamp = paragraphs(body, "Caption")[0]
    checksum = wb.compare("tender").study.provenance.checksum
    assert all(part in stamp for part in (str(date.today()), wb.__version__, checksum))
    assert len(list(folder.iterdir())) == 15
    _, *rows = tables(word_body(folder / "Bid A.docx"))[0]
    assert sum(float(row[3]) for row in rows) == pytest.approx(81.64, abs=0.03)


def test_users_text_stays_text_in_word(awkward, tmp_path):
    wb.save(awkward, tmp_path / "r.docx", sections=["decision"])
    _, *rows = tables(word_body(tmp_path / "r.docx"))[0]
    assert [row[0] for row in rows] == [*NAMES[:-1], "bell\ufffd"]
    assert [row[1] for row in rows] == ["1", "=2", "=2", "4", "5", "6"]


def test_a_wide_table_keeps_every_column_on_paper(tmp_path):
    frame = pd.DataFrame([range(40)], pd.Index(["x"], name="Object")).add_prefix("column")
    wb.save(View("Wide", "", [Grid("Wide", frame)]), tmp_path / "r.docx")
    strips = tables(word_body(tmp_path / "r.docx"))
    assert len(strips) > 2 and all(row[0] == "x" for _, row in strips)
    assert [cell for _, row in strips for cell in row[1:]] == [str(each) for each in range(40)]


def test_users_text_stays_text_in_latex(awkward, tmp_path):
    wb.save(awkward, tmp_path / "r.tex", sections=["decision", "ranking", "values", "settings"])
    source = (tmp_path / "r.tex").read_text("utf-8")
    assert source.startswith("% !TEX program = xelatex") and "\a" not in source
    assert r"R\&D \textless{}b\textgreater{}50\%" in source and r"\input" not in source
    assert r"{[}{\inCjk 東京}{]} {*} & =2 &" in source
    plain = re.sub(r"\\.", "", source)
    assert plain.count("{") == plain.count("}")
    escape = Escaper()
    assert (
        escape("Müller -- τ ≥ 1") == r"Müller -\kern0pt{}- $\tau$ $\geq$ 1" and not escape.scripts
    )


def test_the_workbook_keeps_shared_ranks_dates_and_durations_as_numbers(tmp_path):
    columns = {
        "Rank": [1, 1, 3],
        "Day": pd.to_datetime(["2024-03-01", None, "2024-03-03"]),
        "Lap": pd.to_timedelta([90, 61, None], "s"),
    }
    grid = Grid("Laps", pd.DataFrame(columns), ranks=["Rank"])
    wb.save(View("Laps", "", [grid]), tmp_path / "r.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "r.xlsx")["Laps"]
    assert list(sheet.values)[1:] == [
        (1, datetime(2024, 3, 1), timedelta(seconds=90)),
        (1, None, timedelta(seconds=61)),
        (3, datetime(2024, 3, 3), None),
    ]
    assert [cell.number_format for cell in sheet["A"][1:]] == ['"="0', '"="0', "0"]


def test_pillars_clipped_cells_and_the_decision_are_in_every_export(tmp_path):
    result = wb.compare(
        "cars",
        groups={"thrift": ["mpg", "wt"], "pace": ["hp", "qsec"]},
        goalposts={"hp": (50, 300)},
        methods="composite",
        decision={"select": 2},
        robustness={"draws": 10, "parts": []},
    )
    for ending in ("csv", "json", "xlsx", "tex"):
        sections = ["decision", "ranking", "notes"] if ending in ("xlsx", "tex") else None
        wb.save(result, tmp_path / f"r.{ending}", sections=sections)
    header, *rows = openpyxl.load_workbook(tmp_path / "r.xlsx")["Ranks"].values
    for table in (pd.read_csv(tmp_path / "r.csv"), pd.DataFrame(rows, columns=header)):
        bora = table.set_index("object").loc["Maserati Bora"]
        assert (bora["pace_rank"], bora["clipped"]) == (1, "hp = 335")
        assert (table["outcome"] == "selected").sum() == 2
    found = json.loads((tmp_path / "r.json").read_bytes())
    assert found["decision"]["outcome"].count("selected") == 2
    assert found["clipped"][0]["object"] == "Maserati Bora" and "pace" in found["pillars"]["ranks"]
    text = (tmp_path / "r.tex").read_text("utf-8")
    assert all(word in text for word in ("thrift", "not selected", "335"))


def titles(result, **report):
    return [view.title for view in Contents(wb.compare(result, report=report)).annex()]


def test_the_user_chooses_the_sections_and_whom_to_profile(cli):
    assert tuple(SECTIONS) == TOPICS
    assert titles("cars", sections=["notes", "pareto"])[-1] == "Notes"
    assert titles("cars", sections=[]) == []
    assert "Profile of Valiant" in titles("cars", sections=[], profiles=["Valiant"])
    usual = Contents(wb.compare("cars")).topics
    more = Contents(wb.compare("cars", report={"sections": ["default", "pareto"]})).topics
    assert "pareto" not in usual and set(more) == {*usual, "pareto"}
    assert "nothing to show" in wb.view(wb.compare("cars"), "raters").finding
    code, out, _ = cli("report", "cars", "--section", "methods", "--profile", "Valiant")
    assert code == 0 and "Profile of Valiant" in out and "Agreement" not in out
    assert "Did you mean 'methods'" in cli("report", "cars", "--section", "metods")[2]
    assert "Did you mean 'Valiant'" in cli("report", "cars", "--profile", "Valant")[2]


def test_many_groups_are_analysed_only_where_an_object_is_profiled():
    frame = pd.DataFrame({"x": range(90), "y": range(90, 0, -1), "g": list(range(30)) * 3})
    frame.index = [f"o{row}" for row in range(90)]
    result = wb.compare(frame, maximize=["x", "y"], by="g", report={"profiles": "o7"})
    annex = Contents(result).annex()
    assert {view.group for view in annex} == {"", "7"} and annex[-1].title == "Further groups"


def test_a_panel_has_one_report_with_its_trends():
    contents = Contents(wb.compare("gapminder"))
    assert "trends" in contents.topics and not any(view.group for view in contents.annex())
    assert "12 periods" in contents.front()[-1].finding


def test_the_methods_paragraph_describes_the_study_and_its_references_are_bibtex(tmp_path):
    result = wb.compare(
        "auto-mpg",
        methods=["topsis", "uti"],
        params={"uti": {"scaling": "zscore"}},
        weights={"Horsepower": 3},
        gaps="median",
    )
    paragraph = wb.view(result, "methods").finding
    for fact in (
        "All 406",
        "(50%)",
        "14 missing values were filled with",
        "Hwang and Yoon 1981",
        "zscore",
    ):
        assert fact in paragraph
    wb.save(result, tmp_path / "r.bib")
    entries = (tmp_path / "r.bib").read_text("utf-8")
    assert re.search(
        r"@book\{hwang1981,\n  author = \{Hwang, .* and Yoon, .*\},\n  year = \{1981\}", entries
    )


def test_a_picture_has_the_size_and_resolution_asked_for(awkward, tmp_path):
    cars = wb.compare("cars")
    wb.save(cars, tmp_path / "c.png", width=8.5, dpi=300)
    png = (tmp_path / "c.png").read_bytes()
    assert struct.unpack(">I", png[16:20])[0] == pytest.approx(8.5 / 2.54 * 300, abs=1)
    per_metre = struct.unpack(">I", png[png.index(b"pHYs") + 4 :][:4])[0]
    assert per_metre == pytest.approx(300 / 0.0254, abs=1)
    wb.save(cars, tmp_path / "c.pdf", width=8.5)
    box = re.search(rb"/MediaBox\s*\[0 0 ([\d.]+)", (tmp_path / "c.pdf").read_bytes())
    assert float(box[1]) == pytest.approx(8.5 / 2.54 * 72, abs=0.1)
    wb.save(awkward, tmp_path / "c.svg")
    assert NAMES[0] in "".join(ElementTree.parse(tmp_path / "c.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("r.svg", {"dpi": 300}),
        ("r.csv", {"width": 8}),
        ("r.html", {"chart": "ranks"}),
        ("r.csv", {"sections": ["notes"]}),
        ("r.png", {"width": 200, "dpi": 2400}),
        ("r.png", {"width": 0}),
    ],
)
def test_an_option_that_cannot_take_effect_is_refused(awkward, tmp_path, name, options):
    with pytest.raises(wb.WorkbenchError):
        wb.save(awkward, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_replay_on_a_changed_price_says_so_on_the_first_page(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "marks.csv").write_text("bid,plan\nA,7\nB,6\n")
    (tmp_path / "bids.csv").write_text("bid,price\nA,100\nB,90\n")
    ranking = ["marks.csv", "--join", "bids.csv", "--maximize", "plan", "--minimize", "price"]
    assert cli("rank", *ranking, "--method", "uti", "--save-study", "s.toml")[0] == 0
    (tmp_path / "bids.csv").write_text("bid,price\nA,80\nB,90\n")
    replay = wb.compare(study=wb.load_study("s.toml"))
    changed = [note for note in replay.notes if note.topic == "provenance"]
    assert changed and changed[0] in [block.text for block in Contents(replay).front()[1].blocks]
