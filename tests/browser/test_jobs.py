"""Whole jobs, done as a user would, with the answers checked against the library."""

import json
from pathlib import Path

from playwright.sync_api import expect

import workbench as wb
from workbench.messages.wording import nth

SUPPLIERS = Path(__file__).with_name("suppliers.csv")


def test_users_text_stays_text_on_every_kind_of_page(visit, tmp_path):
    user = visit("dark")
    markup = "![x](http://127.0.0.1:1/x.png)"
    (tmp_path / "t.csv").write_text(
        f"name,{markup},a.b[0]\nFactor,1,-1\nlow,1,9\n{markup},3,2\nmid,2,5\nother,2,\n"
    )
    user.upload(tmp_path / "t.csv")
    expect(user.finding).to_contain_text(f"{markup} ranks first of 3")
    user.choose("Highlight an object", markup)
    for page in ("Data", "Criteria", "Explain an object", "Relevance"):
        user.go(page)
        assert user.page.locator("img[src*='x.png'], a[href*='x.png']").count() == 0
    (tmp_path / "next.csv").write_text("name,b,a.b[0]\nlow,1,9\nmid,2,5\n")
    user.upload(tmp_path / "next.csv")
    expect(user.main).to_contain_text(f"There is no column '{markup}'")
    assert user.page.locator("img[src*='x.png'], a[href*='x.png']").count() == 0


def test_pasted_suppliers_become_a_report_and_a_study_that_replays(visit, cli, tmp_path):
    user = visit()
    user.paste(SUPPLIERS.read_text())
    user.click("Rank with these")
    user.does(user.page.get_by_role("slider", name="price").press, "PageUp")
    user.choose("Highlight an object", "Borg")
    finding = user.finding.inner_text()

    user.go("Report")
    user.page.get_by_role("textbox", name="Title").fill("Offers in May")  # and no Enter
    study = user.download("Study", tmp_path / "study.toml")
    user.download("Pasted table", tmp_path / "pasted-table.txt")
    expected = wb.compare(study=study)
    ranks = expected.consensus["rank"]
    assert expected.study.title == "Offers in May" and not expected.problem.has_equal_weights
    assert f"{ranks.idxmin()} ranks first of 7" in finding and nth(ranks["Borg"]) in finding
    seen = json.loads(user.download("JSON", tmp_path / "seen.json").read_text())
    replayed = json.loads(cli("rank", "--study", study, "--format", "json")[1])
    assert (replayed["scores"], replayed["consensus"]) == (seen["scores"], seen["consensus"])

    user.page.goto(user.download("Web page", tmp_path / "report.html").as_uri())
    user.picture()
    expect(user.page.locator("body")).to_contain_text("</script><b>*Hale*</b>")
    expect(user.page.locator("tr.focus").first).to_contain_text("Borg")
    widths = user.page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
    assert len(widths) >= 4 and min(widths) > 100
