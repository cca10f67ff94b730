import io
import zipfile

from tests.app.driving import downloaded, go, opened, words
from workbench.app.workspace import Workspace


def test_the_tender_goes_to_an_award_paper_and_its_sheets_in_the_dashboard():
    app = opened("decision", Workspace.of_example("tender"))
    assert "Bid J is selected" in words(app)
    app.number_input("decision.select").set_value(2).run()
    assert "Bid J and Bid A are selected" in words(app)
    go(app, "report")
    app.multiselect("report.sections").set_value(["decision"]).run()
    app.multiselect("report.profiles").set_value(["Bid G"]).run()
    with zipfile.ZipFile(io.BytesIO(downloaded(app, "Word"))) as paper:
        text = paper.read("word/document.xml").decode()
    assert "Bid J and Bid A are selected" in text and "Profile of Bid G" in text
    assert "Study file" not in text
    with zipfile.ZipFile(io.BytesIO(downloaded(app, "A sheet for each"))) as sheets:
        assert len(sheets.namelist()) == 15 and "Bid G.docx" in sheets.namelist()


def test_each_rule_starts_from_values_that_work():
    app = opened("decision", Workspace.of_example("cars"))
    app.radio("rule").set_value("Bands by score").run()
    assert "“accept”" in words(app)
    assert app.session_state.workspace.study.decision.ranking == "uti"
    app.radio("rule").set_value("Within a budget").run()
    assert "That spends" in words(app)
    app.radio("rule").set_value("The best few").run()
    assert "Lotus Europa is selected" in words(app)
    app.checkbox("decision held").uncheck().run()
    assert app.session_state.workspace.study.decision is None
