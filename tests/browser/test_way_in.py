"""The dashboard's own tables, where only a browser can show that they work."""

from playwright.sync_api import expect

from tests.dashboard_way_in.test_first_screen import OWN_WORDS


def row(user, name):
    return user.main.get_by_role("row").filter(
        has=user.page.get_by_role("rowheader", name=name, exact=True)
    )


def test_words_go_from_upload_to_ranking_by_dragging_and_numbering(visit, tmp_path):
    (path := tmp_path / "own-words.tsv").write_text(OWN_WORDS.replace("slow", "<b>slow</b>"))
    user = visit()
    user.upload(path)
    user.does(row(user, "basic").get_by_role("rowheader").drag_to, row(user, "standard"))
    user.type("Place: <b>slow</b>", "9")
    expect(user.main).to_contain_text("A place is a whole number from 1 to 3")
    expect(user.main.get_by_label("Place: <b>slow</b>")).to_have_value("3")
    user.type("Place: normal", "1")
    user.type("Place: fast", "1")
    user.click("This order is right")
    user.click("Rank with these")
    expect(user.finding).to_contain_text("Birch ranks first")
    expect(row(user, "Dogwood").get_by_role("cell").first).to_have_text("4")


def test_weights_typed_one_after_another_all_arrive_and_the_grid_keeps_its_place(visit):
    user = visit()
    user.choose("Table", "asem")
    user.go("Criteria")
    weights = user.main.get_by_label("Weight: ")
    weights.nth(40).click()
    user.page.keyboard.type("2\n3,5\n4\n")
    expect(user.finding).not_to_contain_text("equally")
    expect(weights.nth(41)).to_have_value("3.5")
    user.settle()
    expect(weights.nth(43)).to_be_focused()
    expect(weights.nth(43)).to_be_in_viewport()
    user.reload()
    assert [weights.nth(at).input_value() for at in (40, 41, 42, 43)] == ["2", "3.5", "4", "1"]


def test_the_ranking_shows_its_bars_and_keeps_the_highlight_in_view(visit):
    user = visit()
    expect(user.main.get_by_role("columnheader", name="qsec ↓")).to_be_in_viewport(ratio=1)
    expect(user.main.get_by_role("rowheader").nth(15)).to_be_in_viewport()
    user.choose("Highlight an object", "Lincoln Continental")
    expect(row(user, "Lincoln Continental")).to_be_in_viewport()
    user.does(row(user, "Valiant").get_by_role("rowheader").click)
    user.type("Search", "zzz")
    user.type("Search", "")
    expect(user.finding).to_contain_text("Valiant is")
    expect(row(user, "Valiant")).to_be_in_viewport()

    box = row(user, "Valiant").bounding_box()
    user.page.mouse.move(box["x"] + 4, box["y"] + 12)
    user.page.mouse.down()
    user.page.mouse.move(box["x"] + 400, box["y"] + 12, steps=3)
    user.page.mouse.up()
    user.page.keyboard.press("Control+c")
    copied = user.page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("Valiant\t30\t0.048\t18.1")


def test_a_control_that_two_pages_share_shows_the_studys_value_on_both(visit, address):
    user = visit(address=f"{address}/methods?work=tender")
    user.go("Ranking")
    official = user.main.get_by_role("combobox", name="The official ranking")
    assert official.input_value() == "Composite index"
