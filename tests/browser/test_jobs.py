"""Whole jobs, done as a user would, with the answers checked against the library."""

import json
from pathlib import Path

from playwright.sync_api import expect

import workbench as wb
from workbench.files import bundled_folder
from workbench.messages.wording import nth

SUPPLIERS = Path(__file__).with_name("suppliers.csv")


def test_methods_weights_and_an_upload_change_the_ranks(visit, tmp_path):
    user = visit()
    expect(user.finding).to_contain_text("Lotus Europa ranks first of 32, and all 6 voting methods")
    user.choose("Methods", "topsis")
    expect(user.main).to_contain_text("consensus of pca, drape, uti, sar, dom, pareto and topsis")
    user.page.get_by_role("slider", name="hp").press("End")
    winner = (
        wb.compare("cars", methods=["default", "topsis"], weights={"hp": 5})
        .consensus["rank"]
        .idxmin()
    )
    expect(user.finding).to_contain_text(f"{winner} ranks first of 32, and 3 of the 5 voting")
    user.settle()
    hostile = "![x](http://127.0.0.2:9/x.png)"
    (tmp_path / "t.csv").write_text(
        f"name,{hostile},a.b[0]\nFactor,1,-1\nlow,1,9\n{hostile},3,2\nmid,2,5\nmid,2,\n"
    )
    user.upload(tmp_path / "t.csv")
    expect(user.finding).to_contain_text(f"{hostile} ranks first of 3")
    user.choose("Highlight an object", hostile)
    for page in (
        ["Data"],
        ["Criteria"],
        ["Why", "Explain an object"],
        ["Why", "Relevance"],
        ["Advanced", "Weights and groups"],
    ):
        user.go(*page)
    assert user.page.locator("img[src*='x.png'], a[href*='x.png']").count() == 0


def test_how_sure_norways_rank_is(visit, shared):
    path = shared / "files/HDR25_Statistical_Annex_HDI_Table.xlsx"
    user = visit()
    user.upload(path)
    expect(user.finding).to_contain_text("Which columns should count")
    user.main.get_by_role("button", name="Clear all").click()
    user.choose(
        "More is better", "Life expectancy", "Expected years", "Mean years", "Gross national"
    )
    user.click("Rank with these")
    user.go("Data")
    user.click("Objects and gaps", "tab")
    user.choose("Leave out every object from", "Very high human development")
    user.go("Ranking")
    expect(user.finding).to_contain_text("ranks first of 193")
    user.choose("Highlight an object", "Norway")
    user.go("How sure", "Robustness")
    user.click("Draw weights")
    expect(user.finding).to_contain_text("Norway")


def test_a_report_on_pasted_suppliers(visit, tmp_path):
    user = visit()
    user.paste(SUPPLIERS.read_text())
    user.choose("Ordered levels", "service")
    user.click("Rank with these")
    expected = wb.compare(
        SUPPLIERS,
        maximize=["quality", "margin"],
        minimize=["price", "delay"],
        order={"service": ["poor", "fair", "good", "excellent"]},
    ).consensus["rank"]
    user.choose("Highlight an object", "Borg")
    expect(user.finding).to_contain_text(f"{expected.idxmin()} ranks first of 7")
    expect(user.finding).to_contain_text(f"Borg is joint {nth(expected['Borg'])}")
    user.go("Report")
    user.page.goto(user.download("Report", tmp_path / "report.html").as_uri())
    user.picture()
    expect(user.page.locator("body")).to_contain_text("</script><b>*Hale*</b>")
    expect(user.page.locator("tr.focus").first).to_contain_text("Borg")
    widths = user.page.locator("img").evaluate_all(
        "images => images.map(image => image.naturalWidth)"
    )
    assert len(widths) >= 4 and min(widths) > 300


def test_the_best_cars_by_pareto_slicing_and_why(visit):
    user = visit("dark")
    user.choose("Table", "car-evaluation")
    user.go("Why", "Pareto")
    expect(user.finding).to_contain_text(
        "1,728 objects in 16 layers, 1 is dominated by no other: row 1728"
    )
    user.choose("Highlight an object", "1296")
    expect(user.main).to_contain_text("Dominating row 1296: 1 object")
    user.go("Why", "Explain an object")
    user.click("Head to head", "tab")
    expect(user.finding).to_contain_text("better on buying")


def test_which_method_predicts_repayment(visit):
    user = visit()
    user.choose("Table", "credit")
    user.go("How sure", "Outcomes")
    expect(user.finding).to_contain_text(wb.validate(wb.compare("credit")).summary["gini"].idxmax())


def test_what_drives_drape_as_its_threshold_rises(visit, shared):
    path = shared / "data/ssi_2016.csv"
    user = visit()
    user.upload(path)
    user.page.get_by_test_id("stMultiSelect").filter(has_text="Less is better").get_by_role(
        "button", name="Clear all"
    ).click()
    user.choose("More is better", "Public Debt")
    user.click("Rank with these")
    expect(user.main).to_contain_text("Pareto slicing cannot separate the 154 objects")
    user.go("Why", "Relevance")
    drivers = wb.relevance(wb.compare(path, maximize="*"), within="drape").idxmax()
    expect(user.main).to_contain_text(
        f"At threshold 0.5, drape is driven most by {drivers.iloc[0]}"
    )
    expect(user.main).to_contain_text(f"by {drivers.iloc[-1]}.")
    user.page.get_by_text("Coefficients as the threshold").evaluate(
        "heading => heading.scrollIntoView()"
    )
    user.picture()


def test_a_saved_study_replays_on_the_command_line(visit, cli, tmp_path):
    table = tmp_path / "suppliers.csv"
    table.write_bytes(SUPPLIERS.read_bytes())
    user = visit()
    user.upload(table)
    user.click("Rank with these")
    user.page.get_by_role("slider", name="price").press("End")
    user.settle()
    winner = user.finding.inner_text()
    user.go("Report")
    seen = json.loads(user.download("JSON", tmp_path / "seen.json").read_text())
    study = user.download("Study", tmp_path / "study.toml")
    replayed = json.loads(cli("rank", "--study", study, "--format", "json")[1])
    assert (replayed["scores"], replayed["consensus"]) == (seen["scores"], seen["consensus"])
    assert replayed["voters"] == ["drape", "uti", "sar", "dom"]

    other = visit()
    expect(other.finding).to_contain_text("Lotus Europa")  # and not the first visitor's table
    other.upload(study)
    other.upload(table)
    expect(other.finding).to_have_text(winner)


def test_a_bad_cell_is_corrected_in_place(visit, tmp_path):
    (tmp_path / "t.csv").write_text(
        "name;size;cost\nFactor;1;-1\nAsh;1,5;oops\nBirch;2,5;3\nCedar;0,5;4\nDate;1;5\n"
    )
    user = visit()
    user.upload(tmp_path / "t.csv")
    expect(user.main.locator(".wb-error")).to_contain_text(
        "'oops' in column 'cost' of object 'Ash'"
    )
    user.go("Data")
    user.click("Correct cells", "tab")
    for across, typed in ((0.85, "1"), (0.5, "2.625")):
        grid = user.main.get_by_test_id("data-grid-canvas").first.bounding_box()
        user.page.mouse.dblclick(grid["x"] + across * grid["width"], grid["y"] + 52, delay=100)
        editor = user.page.locator("#portal :is(input, textarea)")
        editor.fill(typed)
        user.page.wait_for_timeout(300)
        editor.press("Enter")
        user.settle()
    assert wb.read(user.download("with corrections", tmp_path / "new.csv")).frame.loc[
        "Ash"
    ].tolist() == [2.625, 1]
    user.go("Ranking")
    expect(user.finding).to_contain_text("Ash ranks first of 4")
    expect(user.main).to_contain_text("Corrected 'cost' of 'Ash' from 'oops' to '1'")


def test_work_survives_a_reload_and_a_typed_title_swallows_no_download(visit, tmp_path):
    user = visit()
    user.upload(SUPPLIERS)
    user.click("Rank with these")
    before = user.finding.inner_text()
    user.page.reload()
    expect(user.finding).to_have_text(before)
    user.go("Report")
    user.page.get_by_role("textbox", name="Title of the report").fill("Offers in May")
    with user.page.expect_download():
        user.main.get_by_role("button", name="CSV").click(delay=150)
    user.click("Use this title")
    assert wb.load_study(user.download("Study", tmp_path / "study.toml")).title == "Offers in May"


def test_the_tables_tick_follows_the_highlight_and_never_brings_it_back(visit):
    user = visit()
    for name in ("Fiat 128", "Valiant", "Camaro Z28"):
        user.choose("Highlight an object", name)
        assert f"{name} is" in user.finding.inner_text()
    user.upload(bundled_folder("datasets") / "cars.csv")
    assert "Camaro" not in user.finding.inner_text()
    grid = user.main.get_by_test_id("data-grid-canvas").first.bounding_box()
    for ticked in (True, False):
        user.page.mouse.click(grid["x"] + 15, grid["y"] + 80, delay=80)
        user.settle()
        assert ("Ford Pantera L is 2nd" in user.finding.inner_text()) == ticked
