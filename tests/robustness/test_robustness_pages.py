from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import workbench

MAIN = Path(workbench.__file__).parent / "app" / "main.py"


def page(name):
    app = AppTest.from_file(MAIN, default_timeout=120).run()
    app.session_state.workspace.change(methods={"run": ["uti", "sar"]})
    return app.switch_page(f"screens/{name}.py").run()


def words(app):
    assert not app.exception
    return " ".join(each.proto.body for each in app.main.get("html"))


def test_a_result_comes_on_a_button_and_stays_only_while_the_study_does():
    app = page("robustness")
    space = app.session_state.workspace
    assert "Press the button" in words(app)
    assert space.study.robustness is None
    assert "of 1,000 draws" in words(app.button("start weights").click().run())
    assert space.study.robustness.parts == ("weights",)

    app.switch_page("screens/fragility.py").run().button("start fragility").click().run()
    assert "swap under" in words(app)
    assert "of 1,000 draws" in words(app.switch_page("screens/robustness.py").run())
    assert "of 1,000 draws" in words(app.checkbox("report weights").uncheck().run())
    assert space.study.robustness.parts == ("fragility",)

    assert "draws" not in words(app.number_input("robustness seed").set_value(4).run())
    assert "draws" in words(app.button("start weights").click().run())
    assert "draws" not in words(app.slider("weight mpg").set_value(2.0).run())


def test_limits_that_no_longer_fit_can_be_mended():
    app = page("robustness")
    app.selectbox("way").select("any").run().multiselect("bounds").select("mpg").run()
    app.slider("bounds mpg").set_range(10.0, 30.0).run()
    assert "mpg from 10.0% to 30.0%" in words(app.button("start weights").click().run())
    space = app.session_state.workspace
    space.set_criteria([each for each in space.study.criteria if each.name != "mpg"])
    assert "no criterion &#x27;mpg&#x27;" in words(app.run().button("start weights").click().run())
    app.multiselect("bounds").unselect("mpg").run()
    assert "any weights at all" in words(app.button("start weights").click().run())


@pytest.mark.parametrize(
    ("tab", "part", "finding"),
    [
        ("All choices at once", "choices", "largest share of the variation"),
        ("Tipping points", "tipping", "changes"),
    ],
)
def test_the_other_tabs(tab, part, finding):
    app = page("robustness")
    app.number_input("robustness draws").set_value(20).run()
    app.session_state["robustness 3"] = tab
    app.run().button(f"start {part}").click()
    app.session_state["robustness 3"] = tab
    assert finding in words(app.run())
    assert app.session_state.workspace.study.robustness.parts == (part,)


def test_the_explained_object_is_the_highlighted_one():
    app = page("explain")
    assert "Lotus Europa is 1st of 32" in words(app)
    assert "Valiant is " in words(app.selectbox("explained").select("Valiant").run())
    assert app.session_state.workspace.focus == "Valiant"
    app.session_state["explain 2"] = "Head to head"
    app.run().button("start changes").click()
    app.session_state["explain 2"] = "Head to head"
    assert "lifts Valiant above Lotus Europa" in words(app.run())
