"""No sequence of clicks gives a traceback.

WALKS and STEPS in the environment make the search longer.
"""

import json
import os
import random
from pathlib import Path

import altair as alt
import pytest
from streamlit.runtime.state.common import TESTING_KEY
from streamlit.testing.v1 import AppTest

from workbench.app.launch import SCRIPT
from workbench.views.blocks import Chart

PAGES = sorted(path.name for path in SCRIPT.with_name("screens").glob("[!_]*.py"))
UPLOADS = {
    "suppliers.csv": (Path(__file__).parent.parent / "browser/suppliers.csv").read_bytes(),
    "factor.csv": b"name,mpg,Object,Rank\nFactor,1,-1,1\na,1,2,3\nb,2,1,3\nb,2,1,3\nc,,5,1\n",
    "tied.csv": b"name,a,b\nFactor,1,1\nx,1,2\ny,2,1\n",
    "one.csv": b"name,mpg\nx,1\n",
    "words.csv": b"name,mood,kind\nx,low,a\ny,high,b\nz,high,a\n",
    "broken.xlsx": b"PK\x03\x04 not a workbook",
    "study.toml": b"format = 1\n[[criteria]]\nname = 'mpg'\ndirection = 'min'\nweight = 300\n",
    "bad.toml": b"format = 1\nnonsense = 2\n",
}
TEXTS = [
    "",
    "mpg",
    "1/hp",
    "hp > 100",
    "0.6",
    "0:10",
    "-1",
    "((",
    "a",
    "name\tx\ty\np\t1\t2\nq\t3\t1\nr\t2\t2",
]
SLOW = {"diamonds", "car-evaluation", "credit", "auto-mpg"}
KINDS = (
    "selectbox",
    "multiselect",
    "slider",
    "number_input",
    "text_input",
    "text_area",
    "checkbox",
    "toggle",
    "radio",
    "button",
)


def shown_options(app, widget):
    """Let the widget be set by the words on the screen, as a browser does."""
    app.session_state[TESTING_KEY][widget.id] = str
    return [each for each in widget.options if each not in SLOW]


def operate(app, widget, dice):
    if widget.type == "button":
        return widget.click()
    if widget.type in ("checkbox", "toggle"):
        return widget.set_value(not widget.value)
    if widget.type in ("text_input", "text_area"):
        return widget.set_value(dice.choice(TEXTS))
    if widget.type in ("slider", "number_input"):
        proto, whole = widget.proto, widget.proto.data_type == widget.proto.INT
        low = proto.min if getattr(proto, "has_min", True) and proto.min > -1e9 else -3
        high = min(proto.max if getattr(proto, "has_max", True) else 50, low + 50)
        return widget.set_value(
            (int if whole else float)(dice.choice([low, high, dice.uniform(low, high)]))
        )
    chosen = list(widget.values) if widget.type == "multiselect" else None
    if not (options := shown_options(app, widget)):
        return widget
    option = dice.choice(options)
    if chosen is None:
        return widget.set_value(option)
    return widget.set_value(
        [each for each in chosen if each != option] + [option] * (option not in chosen)
    )


def act(app, dice):
    """Do one thing at random, and say what."""
    roll = dice.random()
    if roll < 0.2:
        app.switch_page(f"screens/{(page := dice.choice(PAGES))}")
        return page
    if roll < 0.24:
        name = dice.choice(list(UPLOADS))
        dice.choice(app.file_uploader).upload(name, UPLOADS[name])
        return name
    if roll < 0.36 and (
        groups := [each for each in app.get("tab_container") if each.proto.tab_container.id]
    ):
        tabs = dice.choice(groups)
        key = tabs.proto.tab_container.id.split("-", 2)[2]
        app.session_state[key] = dice.choice(tabs.tabs).label
        return app.session_state[key]
    if roll < 0.4:
        widgets = [app.sidebar.selectbox[0]]
    else:
        area = app.sidebar if roll < 0.52 else app.main
        widgets = [each for kind in KINDS for each in getattr(area, kind) if not each.disabled]
    if not widgets:
        return "nothing"
    widget = operate(app, dice.choice(widgets), dice)
    return f"{widget.label} = {widget.value}"


@pytest.mark.parametrize(
    "seed", range(int(os.environ.get("FIRST", 0)), int(os.environ.get("WALKS", 4)))
)
def test_a_random_walk_over_the_widgets_meets_no_traceback(seed):
    dice, trail = random.Random(seed), []
    app = AppTest.from_file(str(SCRIPT), default_timeout=200).run()
    for _ in range(int(os.environ.get("STEPS", 60))):
        trail.append(act(app, dice))
        app.run()
        assert not app.exception, (
            trail[-12:],
            app.exception[0].value,
            app.exception[0].stack_trace[-3:],
        )


@pytest.mark.parametrize(
    "table",
    ["cars", "template", "suppliers.csv", "factor.csv", "tied.csv", "one.csv", "broken.xlsx"],
)
def test_every_page_opens_with_a_sentence_and_draws_valid_charts(table, monkeypatch):
    def checked(chart, unchecked=Chart.spec):
        alt.Root.validate(json.loads(json.dumps(spec := unchecked(chart))))
        return spec

    monkeypatch.setattr(Chart, "spec", checked)
    app = AppTest.from_file(str(SCRIPT), default_timeout=200).run()
    if table in UPLOADS:
        app.sidebar.file_uploader[0].upload(table, UPLOADS[table]).run()
    else:
        app.sidebar.selectbox[0].select(table).run()
    if table == "suppliers.csv":
        app.main.button[0].click().run()
    for page in PAGES:
        app.switch_page(f"screens/{page}").run()
        assert not app.exception, (page, app.exception[0].value, app.exception[0].stack_trace[-3:])
        texts = [each.proto.body for each in app.main.get("html")]
        assert any(
            'class="wb wb-finding"' in text or 'class="wb wb-error"' in text for text in texts
        ), page
