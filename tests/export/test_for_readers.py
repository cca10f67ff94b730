"""What a board, a bidder or a journal is handed: in their words, and with nothing idle."""

import re

import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.explain.requirements import in_words
from workbench.analyses.report.contents import Contents
from workbench.analyses.report.own_sheet import own_sheets
from workbench.export.paper import strips_of
from workbench.views.forms import INK

LONG = "Müller & Söhne Gebäudereinigung GmbH & Co. KG"


def bids(**options):
    frame = pd.DataFrame(
        {"q_1": [8, 6, 3, 7], "price": [1250000, 990000, 850000, 900000], "ok": list("yyyn")},
        index=[LONG, "ООО «Чистый город»", "Weak", "Uninsured"],
    )
    criteria = pd.DataFrame(
        {"name": ["q_1", "price"], "label": ["Quality", "Price"], "direction": ["max", "min"]}
    )
    return wb.compare(
        frame,
        criteria=criteria,
        marks={"q_1": (0, 10)},
        ratio=["price"],
        where=["`q_1` >= 5", "ok == 'y'"],
        decision={"select": 1},
        robustness={"draws": 10, "parts": []},
        **options,
    )


def words_of(views):
    texts = [view.finding for view in views]
    for block in (block for view in views for block in view.blocks):
        texts += [getattr(block, "text", ""), getattr(block, "caption", "")]
    texts += [grid.as_text(99).to_string() for view in views for grid in view.grids]
    return " ".join(texts)


def test_the_first_page_says_who_is_not_admitted_without_a_key_or_code():
    page = words_of(Contents(bids()).front())
    assert "Not admitted under “Quality ≥ 5”: Weak." in page
    assert "Not admitted under “ok = y”: Uninsured." in page
    assert "sum of the weighted points" in page and not re.search("q_1|`|==", page)


@pytest.mark.parametrize(
    ("requirement", "words"),
    [
        ("`a b` != 'it''s >= x'", "a b ≠ it's >= x"),
        ("kind != '' or n <= 2", "kind ≠ '' or n ≤ 2"),
    ],
)
def test_a_requirement_in_words_leaves_quoted_text_alone(requirement, words):
    assert in_words(requirement, wb.Study()) == words


def test_an_award_paper_shows_idle_methods_only_with_their_agreement():
    topics = ["ranking", "profiles", "methods"]
    assert "DRAPE" not in words_of(Contents(bids()).annex(topics))
    asked = Contents(bids(report={"sections": ["default", "agreement"]}))
    assert all("DRAPE" in words_of(asked.annex([topic])) for topic in topics)
    assert "DRAPE" in words_of(Contents(wb.compare("cars")).annex(["ranking"]))


def test_a_sheet_with_long_names_is_one_table_and_gives_the_reason_in_words():
    result = bids()
    sheets = own_sheets(result, result.objects)
    (strip,) = strips_of(sheets[LONG].front[0].grids[0])
    assert strip.rows[1][:6] == ["Price", "50.0%", "1,250,000", "0.396", "990,000", "0.500"]
    assert sheets["Weak"].front[0].finding.endswith("it does not meet “Quality ≥ 5”.")


def test_an_explanation_shows_prices_dates_and_durations_as_such(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("name,due,lap,cost\nA,2024-03-01,1:30:00,1250000\nB,2024-04-01,1:10:00,12.5\n")
    found = wb.explain(wb.compare(path, minimize=["due", "lap", "cost"]), "A", "B").criteria
    assert found["a"].tolist() == ["2024-03-01", "1:30:00", "1,250,000"]
    assert found["b"]["cost"] == "12.5"


@pytest.mark.parametrize("methods", ["uti", ["uti", "sar"]])
def test_the_first_page_of_groups_charts_their_leaders_and_names_the_selected(methods):
    frame = pd.DataFrame({"x": [1, 2, 3, 6, 5, 4], "lot": list("nnnsss")}, index=list("abcdef"))
    result = wb.compare(frame, maximize="x", by="lot", methods=methods, decision={"select": 2})
    shown = wb.view(result, "summary")
    assert shown.tables["The leader of each group"]["Selected"].tolist() == ["c and b", "d and e"]
    (rows,) = shown.charts["The leaders"].to_dict()["datasets"].values()
    assert [row["name"] for row in rows][::3] == ["n: 1. c", "s: 1. d"]


def test_the_first_page_of_lots_names_the_close_cases_of_each():
    columns = {"x": [9, 1, 0, 9, 5, 0], "y": [1, 9, 0, 9, 5, 0], "lot": list("nnnsss")}
    frame = pd.DataFrame(columns, index=["Ash", "Box", "Cob", "Dun", "Elm", "Fir"])
    result = wb.compare(frame, maximize=["x", "y"], by="lot", methods="uti", decision={"select": 1})
    sure = wb.view(result, "summary").findings["How sure it is"]
    assert {name for name in frame.index if name in sure} == {"Ash", "Box"}


def test_a_decision_says_when_an_unranked_object_could_have_won():
    frame = pd.DataFrame({"x": [9, 5, 1, 0], "y": [None, 5, 1, None]}, ["Ash", "Box", "Cob", "Dun"])
    decided = wb.decide(wb.compare(frame, maximize=["x", "y"], methods="uti"), draws=0)
    assert wb.view(decided).finding.endswith("But for missing values, Ash could have come first.")


def test_an_outside_ranking_that_runs_against_a_criterion_is_said_to():
    frame = pd.DataFrame({"gdp": range(20), "area": [row * 7 % 11 for row in range(20)]})
    frame["place"] = frame["gdp"] + 1  # the poorest is first
    result = wb.compare(frame, maximize=["gdp", "area"], references={"place": "min"})
    said = " ".join(wb.view(wb.retro_regression(result)).findings.values())
    assert "driven most by gdp (against its direction)" in said


def test_a_countrys_sheet_says_which_year_it_is_for():
    result = wb.compare("gapminder", only="1952")
    sheet = own_sheets(result, pd.Index(["Kuwait"]))["Kuwait"]
    assert sheet.front[0].finding.startswith("Kuwait ranks 1st of 142 in 1952")


def test_a_panels_csv_has_every_row_of_the_input_unless_a_period_is_named(tmp_path):
    frame = pd.DataFrame(
        {"year": [2, 1, 1, 2, 1], "x": [1, 4, 2, 3, None], "filled": list("vwxyz")},
        index=list("aabbc"),
    )
    options = {"maximize": "x", "period": "year", "methods": "uti", "gaps": "worst"}
    wb.save(wb.compare(frame, **options), tmp_path / "all.csv")
    back = pd.read_csv(tmp_path / "all.csv")
    assert back["object"].tolist() == list("aabbc") and back["year"].tolist() == [2, 1, 1, 2, 1]
    assert back["consensus_rank"].tolist() == [2, 1, 2, 1, 3]
    assert back["consensus_score"].tolist() == pytest.approx([0, 1, 1 / 3, 2 / 3, 0])
    assert back["filled (2)"].tolist() == list("vwxyz") and back["filled"].count() == 1
    wb.save(wb.compare(frame, only="2", **options), tmp_path / "one.csv")
    assert pd.read_csv(tmp_path / "one.csv")["year"].tolist() == [2, 2]


def test_a_figure_for_one_column_keeps_its_lettering_legible_and_dark(tmp_path):
    wb.save(wb.significance(wb.compare("automl")), tmp_path / "d.svg", chart="critical", width=8.5)
    svg = (tmp_path / "d.svg").read_text("utf-8")
    shown, drawn = re.search(r'width="([\d.]+)".*?viewBox="0 0 ([\d.]+)', svg).groups()
    assert float(shown) == pytest.approx(8.5 / 2.54 * 72, abs=0.1)
    assert 11 * float(shown) / float(drawn) > 6 and INK not in svg


def test_a_report_shows_the_movement_since_an_earlier_table(cli, tmp_path):
    (tmp_path / "old.csv").write_text("name,x\nA,3\nB,2\nC,1\n")
    (tmp_path / "new.csv").write_text("name,x\nA,3\nB,2\nC,4\n")
    old, new = (wb.compare(tmp_path / f"{each}.csv", maximize="x") for each in ("old", "new"))
    code, out, _ = cli(
        "report", tmp_path / "new.csv", "--maximize", "x", "--since", old.study.input.path
    )
    assert code == 0 and "C rose most, from 3rd to 1st" in " ".join(out.split())
    wb.save(new, tmp_path / "r.html", since=old, sections=[])
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.count("C rose most, from 3rd to 1st") == 2  # on the first page, and in the annex
    with pytest.raises(wb.WorkbenchError, match="for a report"):
        wb.save(new, tmp_path / "r.csv", since=old)


def test_notes_and_a_fixed_model_use_labels():
    frame = pd.DataFrame({"q_1": [9, 8, 2, 7], "p_2": [1, 2, 3, None]}, index=list("abcd"))
    criteria = pd.DataFrame({"name": list(frame), "label": ["Quality", "Pace"], "direction": "max"})
    result = wb.compare(frame, criteria=criteria, where="q_1 > 5", methods="uti")
    applied = wb.fit_model(result).apply(frame.assign(q_1=[90, 8, 2, 7], p_2=[1, 2, 3, 2]))
    for views in (Contents(result).front(), Contents(result).annex(["notes"]), applied.views()):
        assert "Quality > 5" in words_of(views) and not re.search("q_1|p_2", words_of(views))


def test_the_methods_of_a_benchmark_name_its_test(tmp_path):
    result = wb.compare("automl")
    paragraph = wb.view(result, "methods").finding
    assert "(Demšar 2006; Holm 1979)" in paragraph and "sign test" in paragraph
    wb.save(result, tmp_path / "r.bib")
    assert "@article{holm1979," in (tmp_path / "r.bib").read_text("utf-8")


def test_a_latex_file_has_its_charts_beside_it(cli, tmp_path):
    assert cli("explain", "cars", "Valiant", "-o", tmp_path / "my 100%.tex")[0] == 0
    source = (tmp_path / "my 100%.tex").read_text("utf-8")
    (path,) = re.findall(r"^\\chart\{Strengths and weaknesses\}\{(.*?)\}", source, re.MULTILINE)
    assert "%" not in path and (tmp_path / path).read_bytes().startswith(b"%PDF")
