from pathlib import Path

import workbench as wb
from tests.app.driving import click, downloaded, opened, shown, upload, words
from workbench.app.workspace import Workspace

HERE = Path(__file__).parent
LANDS = {
    "maximize": ["Income", "Jobs", "Life expectancy"],
    "minimize": ["Debt", "Pollution"],
    "groups": {"Economy": ["Income", "Jobs", "Debt"], "Life": ["Life expectancy", "Pollution"]},
}
NEXT_YEAR = "lands-2025.csv", (HERE / "lands-2025.csv").read_bytes()


def lands(**options):
    space = Workspace.of_example("cars")
    space.open_table("lands-2024.csv", (HERE / "lands-2024.csv").read_bytes())
    space.adopt(LANDS | options)
    return space


def test_pillars_and_their_audit():
    app = opened("pillars", lands(), tab="One object against its peers")
    assert "median of all 12 objects" in words(app)
    app.selectbox("index.peers").select("Region")
    assert "whose Region is" in words(shown(app))
    assert "On Economy, Corva leads" in words(opened("pillars", lands()))
    assert "Leaving out each member" in words(opened("coherence", lands()))
    assert "in no groups" in words(opened("pillars"))


def test_a_held_model_is_in_the_study_and_scores_the_next_table():
    app = click(opened("model", lands()), "Hold it fixed")
    assert "New: Mora. Gone: Lorne." in words(upload(app, *NEXT_YEAR))
    fitted = wb.fit_model(wb.compare(HERE / "lands-2024.csv", **LANDS))
    saved = wb.load_model(downloaded(app, "Save the model"))
    assert saved.terms == fitted.terms
    assert click(app, "Release this model").session_state.workspace.study.model.fixed is None


def test_a_later_table_is_scored_within_the_same_group():
    space = lands(by="Region")
    space.change(objects={"only": "East"})
    space.hold("later", *NEXT_YEAR)
    assert "the highest of 4" in words(opened("model", space))


def test_a_pinned_ranking_is_in_the_study():
    app = click(opened("trends", lands()), "Pin the present ranking")
    assert len(app.session_state.workspace.study.model.pinned.names) == 12
    assert "New: Mora. Gone: Lorne." in words(upload(app, *NEXT_YEAR))
    assert "Pin the present ranking. Then" in words(click(app, "Unpin"))
