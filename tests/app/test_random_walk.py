"""No sequence of clicks, uploads, reloads and undos gives a traceback, a page that its saved study
does not repeat, or a setting that changed without the user's knowledge.

FIRST, WALKS and STEPS in the environment make the search longer.
"""

import json
import os
import random
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import altair as alt
import pytest
from streamlit.runtime.state.common import TESTING_KEY

import workbench as wb
from tests.app.driving import click, go, opened, shown, upload, words
from tests.dashboard_way_in.sheets import edit, sheet, sheets
from workbench.app import echoes, long_work, remedies
from workbench.app.navigation import SCREENS
from workbench.app.workspace import Workspace
from workbench.study.file import study_text
from workbench.views.blocks import Chart

OFFERS = (
    b"name,price,quality,speed,kind\nFactor,-1,1,1,\n"
    b"Acme,10,1,3,a\nBorg,20,3,2,a\nCole,30,2,9,b\nDune,15,2,4,b\nEcho,25,4,1,a\nFinn,12,1,7,b\n"
)
UPLOADS = {
    "offers.csv": OFFERS,
    "next.csv": OFFERS.replace(b"Borg,20", b"Borg,21").replace(b"Cole", b"Gale"),
    "renamed.csv": OFFERS.replace(b"price", b"cost").replace(b"kind", b"type"),
    "plain.csv": OFFERS.replace(b"Factor,-1,1,1,\n", b"").replace(b"speed", b"pace"),
    "suppliers.csv": (Path(__file__).parent.parent / "browser/suppliers.csv").read_bytes(),
    "factor.csv": b"name,mpg,Object,Rank\nFactor,1,-1,1\na,1,2,3\nb,2,1,3\nb,2,1,3\nc,,5,1\n",
    "tied.csv": b"name,a,b\nFactor,1,1\nx,1,2\ny,2,1\n",
    "one.csv": b"name,mpg\nx,1\n",
    "words.csv": b"name,mood,kind\nx,low,a\ny,high,b\nz,high,a\n",
    "broken.xlsx": b"PK\x03\x04 not a workbook",
    "study.toml": b"format = 1\n[[criteria]]\nname = 'mpg'\ndirection = 'min'\nweight = 300\n",
    "bad.toml": b"format = 1\nnonsense = 2\n",
}
LIKE_OFFERS = list(UPLOADS)[:4]
TEXTS = [
    *(
        "",
        "mpg",
        "1/hp",
        "hp > 100",
        "price < 28",
        "speed / quality",
        "0.6",
        "0:10",
        "-1",
        "((",
        "a",
    ),
    "name\tx\ty\np\t1\t2\nq\t3\t1\nr\t2\t2",
]
SLOW = {"diamonds", "car-evaluation", "credit", "auto-mpg", "asem", "gapminder", "automl"}
KINDS = [
    *("selectbox", "multiselect", "slider", "number_input", "text_input", "text_area"),
    *("checkbox", "toggle", "radio", "button"),
]
DATA_TABS = [remedies.LAYOUT, remedies.OBJECTS, remedies.GAPS, remedies.FORMULAS, remedies.CELLS]


def operate(app, widget, dice):
    if widget.type == "button":
        return widget.click()
    if widget.type in ("checkbox", "toggle"):
        return widget.set_value(not widget.value)
    if widget.type in ("text_input", "text_area"):
        return widget.set_value(dice.choice(TEXTS))
    if widget.type in ("slider", "number_input"):
        proto, kind = widget.proto, int if widget.proto.data_type == widget.proto.INT else float
        low = proto.min if getattr(proto, "has_min", True) and proto.min > -1e9 else -3
        high = min(proto.max if getattr(proto, "has_max", True) else 50, low + 50)
        value = kind(dice.choice([low, high, dice.uniform(low, high)]))
        return widget.set_value((low, value) if isinstance(widget.value, tuple) else value)
    chosen = list(widget.values) if widget.type == "multiselect" else None
    app.session_state[TESTING_KEY][widget.id] = str  # set by the words shown, as a browser does
    if not (options := [each for each in widget.options if each not in SLOW]):
        return widget
    option = dice.choice(options)
    if chosen is None:
        return widget.set_value(option)
    if option in chosen:
        return widget.set_value([each for each in chosen if each != option])
    return widget.set_value([*chosen, option])


def settings_of(study):
    """Every single setting, as (path, value), without the table's own name."""

    def leaves(value, path):
        if isinstance(value, dict):
            for key, each in value.items():
                yield from leaves(each, (*path, key))
        elif isinstance(value, list):
            for each in value:
                named = isinstance(each, dict) and each.get("name")
                yield from leaves(each, (*path, named or "item"))
        else:
            yield path, value

    unnamed = study.changed(input={"path": None, "example": None}, ignore=())
    return set(leaves(unnamed.model_dump(mode="json", exclude_defaults=True), ()))


@dataclass
class Walk:
    dice: random.Random
    folder: Path

    def __post_init__(self):
        space = Workspace.of_example("cars")
        if self.dice.random() < 0.7:
            space.open_table("offers.csv", OFFERS)
            space.change(title="Offers", objects={"exclude": ["Cole"]})
            space.correct({("Borg", "price"): "5"})
        self.app, self.screen, self.trail = opened(space=space), "ranking", []

    @property
    def space(self):
        return self.app.session_state.workspace

    def step(self):
        steps = {
            self.turn_page: 18,
            self.open_tab: 8,
            self.upload: 10,
            self.rename: 6,
            self.reload: 6,
            self.undo: 6,
            self.use_sidebar: 10,
            self.use_page: 32,
            self.edit_criteria: 8,
        }
        step = self.dice.choices(list(steps), list(steps.values()))[0]
        self.trail.append(step.__name__)
        step()
        self.check_replay()

    def turn_page(self):
        before, tab = self.space.work, None
        self.screen = self.dice.choice([*SCREENS, "data", "data", "data", "criteria"])
        if self.screen == "data":
            tab = self.dice.choice([None, *DATA_TABS])
        self.trail.append((self.screen, tab))
        go(self.app, self.screen, tab)
        assert self.space.work is before

    def open_tab(self):
        before = self.space.work
        if groups := [
            each for each in self.app.get("tab_container") if each.proto.tab_container.id
        ]:
            self.trail.append(tab := self.dice.choice(self.dice.choice(groups).tabs).label)
            go(self.app, self.screen, tab)
        assert self.space.work is before

    def upload(self):
        name = self.dice.choice(LIKE_OFFERS if self.dice.random() < 0.6 else list(UPLOADS))
        self.trail.append(name)
        before, was_example = self.space.study, self.space.origin.example
        with patch.object(Workspace, "tell", autospec=True, side_effect=Workspace.tell) as tell:
            upload(self.app, name, UPLOADS[name])
        told = [
            each for call in tell.call_args_list for each in call.args[1:] if "apply to" not in each
        ]
        if was_example or name.endswith(".toml"):
            return
        # Each setting is still in force, or is kept and listed, or the user is told of the change.
        lost = settings_of(before) - settings_of(self.space.study)
        if lost - settings_of(self.space.work.study):
            assert told and all(each in words(self.app) for each in told), lost
        elif lost:
            assert self.space.applied.misfits
            assert all(each.reason in words(self.app) for each in self.space.applied.misfits) or (
                self.screen == "work"
            )

    def rename(self):
        if offers := [each for each in self.app.selectbox if (each.key or "").startswith("match ")]:
            offer = self.dice.choice(offers)
            old, new = offer.key.removeprefix("match "), offer.options[0]
            weights = {each.name: each.weight for each in self.space.work.study.criteria}
            self.trail.append((old, new))
            offer.select(new)
            shown(self.app)
            after = {each.name: each.weight for each in self.space.work.study.criteria}
            expected = {new if name == old else name: each for name, each in weights.items()}
            if old in weights:
                expected[new] = weights[old]
            assert expected.items() <= after.items()

    def reload(self):
        before = self.space
        if before.stamp is not None:
            self.app = opened(self.screen, address=before.id)
            assert self.space.work.tables == before.work.tables
            assert settings_of(self.space.study) == settings_of(before.study)
            assert self.space.applied.misfits == before.applied.misfits
            assert (self.space.focus, len(self.space.history)) == (
                before.focus,
                len(before.history),
            )

    def undo(self):
        if history := self.space.history:
            click(self.app, "Undo")
            assert self.space.work is history[-1]

    def edit_criteria(self):
        self.screen = "criteria"
        if "criteria" not in sheets(go(self.app, "criteria")):
            return
        name = self.dice.choice(list(sheet(self.app, "criteria").index))
        edits = [("use", False), ("use", True), ("sense", "min"), ("sense", "max")]
        edits += [("weight", "2,5"), ("weight", "0"), ("weight", "x"), ("group", "pillar")]
        self.trail.append(change := (name, *self.dice.choice(edits)))
        before = self.space.study
        edit(self.app, "criteria", change)
        others = [each for each in before.criteria if each.name != name]
        is_told = "wb-warning" in words(self.app.main)
        assert is_told or all(each in self.space.study.criteria for each in others)

    def use_sidebar(self):
        self.use(self.app.sidebar)

    def use_page(self):
        self.use(self.app.main)

    def use(self, area):
        widgets = [each for kind in KINDS for each in getattr(area, kind) if not each.disabled]
        widgets = [each for each in widgets if each.key != echoes.COUNTER]
        if not widgets:
            return
        before, study = self.space.work, self.space.study
        widget = operate(self.app, self.dice.choice(widgets), self.dice)
        key = widget.key or ""
        self.trail.append((widget.label, widget.value))
        shown(self.app)
        if "Not changed." in words(self.app):
            assert self.space.work is before
        if key.startswith("weight ") and "drops settings" not in words(self.app):
            changed = settings_of(study) ^ settings_of(self.space.study)
            assert {path[1:] for path, _ in changed} <= {(key.removeprefix("weight "), "weight")}

    def check_replay(self):
        """The study that the Report page saves, beside its tables, gives what the page shows."""
        try:
            result = self.space.result
        except wb.WorkbenchError:
            return
        for origin in self.space.work.tables.values():
            (self.folder / origin.name).write_bytes(origin.content)
        (path := self.folder / "saved.toml").write_text(study_text(result.study), "utf-8")
        replayed = wb.compare(study=path)
        assert replayed.scores.equals(result.scores) and replayed.consensus.equals(result.consensus)
        if self.screen == "ranking" and len(result.kept) <= 100:
            page = sheet(self.app, "ranking")["Rank"]
            ranks = replayed.consensus["rank"].dropna()
            for name in page.index.intersection(ranks.index.astype("str")):
                assert int(page[name].lstrip("=")) == ranks.rename(index=str)[name]
            assert len(page) == len(result.kept) or self.app.main.text_input[0].value


@pytest.fixture(autouse=True)
def no_work_unasked(monkeypatch):
    monkeypatch.setattr(long_work, "AT_ONCE_SECONDS", 0.1)


@pytest.mark.parametrize(
    "seed", range(int(os.environ.get("FIRST", 0)), int(os.environ.get("WALKS", 4)))
)
def test_a_random_walk(seed, tmp_path):
    walk = Walk(random.Random(seed), tmp_path)
    for _ in range(int(os.environ.get("STEPS", 50))):
        try:
            walk.step()
        except Exception as error:
            error.add_note(f"After: {walk.trail[-24:]}")
            raise


@pytest.mark.parametrize(
    "table", ["cars", "template", "words.csv", "factor.csv", "tied.csv", "one.csv"]
)
def test_every_page_opens_with_a_sentence_and_draws_valid_charts(table, monkeypatch):
    def checked(chart, unchecked=Chart.spec):
        alt.Root.validate(json.loads(json.dumps(spec := unchecked(chart))))
        return spec

    monkeypatch.setattr(Chart, "spec", checked)
    app = upload(opened(), table, UPLOADS[table]) if table in UPLOADS else opened(address=table)
    for screen, tab in [
        *((each, None) for each in SCREENS),
        *(("data", each) for each in DATA_TABS),
    ]:
        text = words(go(app, screen, tab).main)
        assert "wb-finding" in text or "wb-error" in text, screen
