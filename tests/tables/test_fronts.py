"""The reader's options and questions, in the dashboard."""

from pathlib import Path

import pytest

from tests.app.driving import click, opened, words
from workbench.app.workspace import Workspace

INPUTS = Path(__file__).parent / "inputs"
DOUBTFUL = b"name,cost,grade,days\nArvo,3,2,1\nAlder,420,70,12\nBirch,380,60,9\nCedar,510,90,15"


def uploaded(name, content=None):
    space = Workspace.of_example("cars")
    space.open_table(name, content or (INPUTS / name).read_bytes())
    return opened("data", space)


def test_the_picker_and_a_range_choose_another_table():
    app = uploaded("stacked.xlsx")
    space = app.session_state.workspace
    assert space.source.frame.iloc[0, 0] == 420
    app.selectbox("input.table").select(2).run()
    assert space.source.frame.iloc[0, 0] == pytest.approx(0.4745, abs=1e-4)
    app.text_input("range").input("A15:C18").run()
    assert space.source.frame.shape == (3, 2)


def test_a_question_is_answered_with_a_button():
    app = uploaded("offers.csv", DOUBTFUL)
    assert "Row 2 ('Arvo')" in words(app)
    click(app, "It gives the weights")
    assert app.session_state.workspace.source.weights == {"cost": 3, "grade": 2, "days": 1}


def test_the_encoding_and_a_mark_for_gaps_are_chosen():
    app = uploaded("pounds.csv")
    app.selectbox("input.encoding").select("windows-1252").run()
    assert app.session_state.workspace.source.numbers("price")[0] == 629
    app = uploaded("no-opinion.csv")
    app.multiselect("input.missing").select("No opinion").run()
    assert app.session_state.workspace.source.frame["view"].isna().sum() == 3
