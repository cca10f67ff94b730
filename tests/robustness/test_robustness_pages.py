import pytest

from tests.app.driving import click, go, opened, shown, words
from workbench.app import long_work
from workbench.app.workspace import Workspace


def cars(**options):
    space = Workspace.of_example("cars")
    space.adopt({"methods": ["uti", "sar"]} | options)
    return space


@pytest.mark.parametrize(
    ("screen", "tab", "finding"),
    [
        ("robustness", None, "of 1,000 draws"),
        ("robustness", "All choices at once", "tiers"),
        ("robustness", "Tipping points", "changes soonest"),
        ("fragility", None, "swap under"),
        ("explain", "Head to head", "The smallest change that lifts"),
    ],
)
def test_short_work_opens_with_its_answer_and_changes_no_setting(screen, tab, finding):
    space = cars()
    assert finding in words(opened(screen, space, tab))
    assert space.study.robustness is None


def test_long_work_waits_for_its_button_and_stays_only_while_the_study_does(monkeypatch):
    monkeypatch.setattr(long_work, "AT_ONCE_SECONDS", 0)
    space = cars()
    app = opened("robustness", space)
    app.number_input("robustness draws").set_value(200)
    assert "draws" not in words(shown(app))
    assert "of 200 draws" in words(click(app, "Draw weights"))
    assert space.study.robustness.parts == ("weights",)
    assert "of 200 draws" in words(go(go(app, "fragility"), "robustness"))
    app.checkbox("report weights").uncheck()
    assert "of 200 draws" in words(shown(app))
    assert space.study.robustness.parts == ()
    app.number_input("robustness seed").set_value(4)
    assert "draws" not in words(shown(app))


def test_an_order_is_built_name_by_name_and_bounds_can_name_a_group():
    space = cars(groups={"pace": ["hp", "qsec"]})
    app = opened("robustness", space)
    app.selectbox("way").select("any")
    shown(app).multiselect("bounds").select("pace")
    shown(app).slider("bounds pace").set_range(10.0, 30.0)
    shown(app).multiselect("robustness importance").select("mpg")
    shown(app).multiselect("robustness importance").select("wt")
    assert "mpg ≥ wt and pace from 10.0% to 30.0%" in words(shown(app))
    space.remove_criterion("mpg")
    assert "any weights with pace from 10.0% to 30.0%" in words(shown(app))


def test_the_explained_object_is_the_highlighted_one():
    space = cars(where=["hp > 60"])
    app = opened("explain", space)
    assert "is 1st of 31" in words(app)
    app.selectbox("explained").select("Valiant")
    assert "Valiant is " in words(shown(app))
    assert space.focus == "Valiant"
    assert "lifts Valiant above" in words(go(app, "explain", "Head to head"))
    go(app, "explain", "Profile").selectbox("explained").select("Honda Civic")
    assert "does not meet “hp > 60” (hp is 52)" in words(shown(app))
