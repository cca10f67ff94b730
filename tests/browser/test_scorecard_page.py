import json

from playwright.sync_api import expect


def test_a_points_cell_typed_without_enter_is_used(visit, address, tmp_path):
    user = visit()
    user.page.goto(f"{address}/scorecard?tab=Scorecard")
    user.settle()
    (tmp_path / "points.csv").write_text("Column,At least,Points\nmpg,0,5\n")
    user.main.get_by_text("open a saved scorecard").click()
    user.main.locator("input[type=file]").set_input_files(tmp_path / "points.csv")
    expect(user.finding).to_contain_text("typed scorecard")
    user.settle()

    user.main.get_by_text("Change the points by hand").click()
    user.settle()
    user.edit_cell(0.93, 1, "8,5", within=user.main.get_by_test_id("stForm"))
    user.click("Use these points")
    saved = json.loads(user.download("Save the scorecard", tmp_path / "card.json").read_text())
    assert saved["points"][0]["points"] == 8.5
