"""What only a browser shows: addresses, tabs, Back, restarts, and text that is being typed."""

from pathlib import Path

from playwright.sync_api import expect

import workbench as wb

FILES = Path(__file__).parent.parent / "dashboard_state/files"


def test_each_tab_keeps_its_work_through_reload_back_and_a_restart(visit, server):
    first, second = visit(), visit()
    first.choose("Table", "strijov")
    first.go("Fixed model")
    first.click("Hold it fixed")
    second.does(second.page.get_by_role("slider", name="hp").press, "End")
    heavy = second.finding.inner_text()
    assert "Maserati Bora ranks first" in heavy

    twin = visit(address=second.page.url)
    expect(twin.finding).to_have_text(heavy)
    twin.click("Undo")
    second.go("Report")
    second.does(second.page.go_back)
    second.reload()
    expect(second.finding).to_have_text(heavy)

    addresses = [each.page.url for each in (first, second)]
    for each in (first, second, twin):
        each.page.goto("about:blank")
    server.stop()
    server.start()
    first.open(addresses[0])
    expect(first.main.get_by_role("button", name="Release")).to_be_visible()
    second.open(addresses[1])
    expect(second.finding).to_have_text(heavy)
    second.click("Undo")
    expect(second.finding).to_contain_text("Lotus Europa ranks first")


def test_stopped_work_stays_stopped_and_out_of_the_report(visit, server, tmp_path):
    study = wb.compare("credit", robustness={"parts": [], "draws": 20_000}).study
    wb.save_study(study, tmp_path / "long.toml")
    user = visit(address=f"{server.address}/robustness")
    user.upload(tmp_path / "long.toml")
    user.main.get_by_role("button", name="Draw weights").click()
    expect(user.main.get_by_role("progressbar")).to_be_visible()
    user.click("Stop")
    expect(user.main.get_by_role("button", name="Draw weights")).to_be_visible()
    user.go("Report")
    assert wb.load_study(user.download("Study", tmp_path / "study.toml")).robustness.parts == ()


def test_each_move_of_a_slider_counts_and_quick_ones_change_no_other_weight(visit, tmp_path):
    user = visit()
    slider = user.page.get_by_role("slider", name="hp")
    user.does(slider.press, "End")
    user.click("Undo")
    user.does(slider.press, "End")  # the value that was just replaced, but chosen by the user
    expect(user.finding).to_contain_text("Maserati Bora ranks first")
    for pause in (230, 280, 330, 380, 0):  # the browser sends a move after 200 ms
        slider.press("PageDown")
        user.page.wait_for_timeout(pause)
    user.settle()
    user.go("Report")
    criteria = wb.load_study(user.download("Study", tmp_path / "study.toml")).criteria
    assert [each.weight == 1 for each in criteria] == [each.name != "hp" for each in criteria]


def test_what_is_typed_into_a_cell_is_used_or_refused(visit, tmp_path):
    user = visit()
    user.upload(FILES / "flats-january.xlsx")
    user.go("Data")
    user.click("Correct cells", "tab")
    user.does(user.edit_cell(0.25, 3, "193,000").press, "Enter")
    user.edit_cell(0.5, 0, "8,5")
    user.does(user.finding.click)  # no Enter
    flats = wb.read(user.download("with corrections", tmp_path / "new.csv")).frame
    assert flats["Price (€)"]["Eichenstr. 14"] == 193_000
    assert flats["Distance km"]["Lindenstr. 16"] == 8.5


def test_a_refusal_stands_by_its_control_and_an_error_links_to_the_remedy(visit, tmp_path):
    user = visit()
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7\n\x00\x01\x02 stream \xff\xfe")
    user.upload(tmp_path / "paper.pdf")
    expect(user.sidebar.locator(".wb-error")).to_contain_text("Not changed.")
    expect(user.finding).to_contain_text("Lotus Europa")
    (tmp_path / "t.csv").write_text("name,x\nFactor,1\na,1\nb,oops\nc,3\nd,4\ne,5\n")
    user.upload(tmp_path / "t.csv")
    user.does(user.main.get_by_text("Data: Correct cells").click)
    expect(user.main).to_contain_text("Double-click a cell")


def test_cells_can_be_copied_but_not_saved_as_formulas(visit):
    user = visit()
    user.go("Data")
    grid = user.main.get_by_test_id("data-grid-canvas").first
    grid.hover(force=True)
    expect(user.main.get_by_role("button", name="Fullscreen").first).to_be_visible()
    expect(user.main.get_by_role("button", name="Download as CSV")).to_have_count(0)
    grid.click(position={"x": 30, "y": 50}, force=True, delay=80)
    user.settle()
    user.page.keyboard.press("Control+c")
    expect(grid.locator("[aria-selected=true]")).to_have_text("mpg")
    assert user.page.evaluate("navigator.clipboard.readText()").strip() == "mpg"
