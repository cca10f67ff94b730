"""Work on disk: it comes back whole, is private, stays within its limits, and is data only."""

import io
import json
import os
import sys
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.app import launch
from workbench.app.state import store
from workbench.app.state.packing import packed, unpacked
from workbench.app.state.shares import top_shares, with_share
from workbench.app.workspace import Workspace
from workbench.messages.notes import Note

TABLE = b"name,x,y\nFactor,1,-1\nWeight,3,2\na,1,2\nb,2,4\nc,3,1\n"


def saved(content=TABLE, name="t.csv"):
    space = Workspace.of_example("cars")
    space.open_table(name, content)
    space.save()
    return space


def resumed(space):
    other = Workspace.of_example("cars")
    other.resume(space.id)
    return other


def test_work_comes_back_with_its_history_tables_and_highlight():
    space = saved()
    space.change_criterion("x", weight=1)  # the default weight, which must still beat the file's
    space.hold("later", "next.csv", TABLE.replace(b"c,3", b"d,4"))
    space.highlight("b")
    space.save()
    again = resumed(space)
    assert (again.study, again.focus) == (space.study, "b")
    assert list(again.later.frame.index) == ["a", "b", "d"]
    again.undo()
    again.undo()
    assert [each.weight for each in again.study.criteria] == [3, 2]
    again.undo()
    assert again.origin.example == "cars" and not again.history


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_only_its_owner_can_read_it(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_DATA", str(tmp_path / "data"))
    before = os.umask(0)
    try:
        store.save_result(saved().id, "draws", b"result")
    finally:
        os.umask(before)
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in tmp_path.rglob("*")}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_two_tabs_on_one_piece_of_work_do_not_overwrite_each_other():
    first = saved()
    second = resumed(first)
    for space, weight in ((first, 5), (second, 7)):
        space.change_criterion("x", weight=weight)
        space.save()
    assert [resumed(each).study.criteria[0].weight for each in (first, second)] == [5, 7]


def test_the_work_on_an_earlier_table_stays_until_it_is_forgotten():
    space = saved()
    earlier = space.id
    space.open_table("next.csv", TABLE)
    space.save()
    assert {each.table for each in store.recent()} == {"t.csv", "next.csv"}
    store.forget(earlier)
    assert [each.table for each in store.recent()] == ["next.csv"]
    store.forget_all()
    assert not list(store.folder().iterdir())


def test_the_oldest_work_makes_room_and_too_large_a_table_is_refused(monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 25_000)
    monkeypatch.setattr(store, "MOST_BYTES_EACH", 12_000)
    rows = b"name,x\n" + b"".join(b"row%04d" % each + b"x" * 390 + b",1\n" for each in range(20))
    for age, name in enumerate("abc"):
        os.utime(store.folder() / saved(rows, name).id, (age, age))
    assert [each.table for each in store.recent()] == ["c", "b"]
    with pytest.raises(wb.WorkbenchError, match="over the limit"):
        saved(rows + rows.replace(b"row", b"object"))


def test_damaged_work_is_reported_and_not_opened():
    space = saved()
    table = store.folder() / space.id / f"{space.origin.digest}.table"
    table.write_bytes(TABLE.replace(b"a,1", b"a,9"))
    with pytest.raises(wb.WorkbenchError, match="no longer kept"):
        resumed(space)


@pytest.mark.parametrize("analysis", ["robustness", "uncertainty", "fragility", "tipping_points"])
def test_a_finished_result_comes_back_as_it_was(analysis):
    result = wb.compare("strijov", robustness={"draws": 20})
    found = getattr(wb, analysis)(result)
    content = packed(found, "key", result)
    again = unpacked(content, "key", result)
    assert type(again) is type(found) and unpacked(content, "another key", result) is None
    assert wb.view(again).findings == wb.view(found).findings
    for title, frame in wb.view(found).tables.items():
        pd.testing.assert_frame_equal(wb.view(again).tables[title], frame)


def test_frames_keep_their_types_and_notes_their_topics():
    frame = pd.DataFrame(
        {
            0.5: pd.array([1, None], "Int64"),
            "text": ["a", None],
            "level": pd.Categorical(["low", "high"], ["low", "high"], ordered=True),
            "mixed": [(1, 2), "x"],
        },
        pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["name", None]),
    )
    again, note = unpacked(packed((frame, Note("Look.", "gaps")), "", object()), "", None)
    pd.testing.assert_frame_equal(again, frame)
    assert (note, note.topic) == ("Look.", "gaps")


def test_only_data_is_packed_and_only_our_own_classes_are_unpacked():
    assert packed({"call": print}, "", object()) is None
    tree = json.dumps(["named", ["urllib.parse", "DefragResult"], ["a", "b"]])
    file = io.BytesIO()
    np.savez(file, key=np.zeros(0, np.uint8), tree=np.frombuffer(tree.encode(), np.uint8))
    assert unpacked(file.getvalue(), "", None) is None
    assert unpacked(b"no zip", "", None) is None


def test_the_sliders_shares_are_those_that_the_ranking_uses():
    groups = {"speed": ["hp", "qsec"], "thrift": ["mpg", "wt"]}
    study = wb.compare("cars", groups=groups, weights={"hp": 3}).study
    (speed, share), _ = top_shares(study)
    assert (speed.name, share) == ("speed", pytest.approx(4 / 6))
    problem = wb.compare("cars", study=with_share(study, speed, 0.2, 0.01)).problem
    expected = {"hp": 0.15, "qsec": 0.05, "mpg": 0.4, "wt": 0.4}
    assert dict(zip(problem.criteria, problem.weights, strict=True)) == pytest.approx(expected)


def test_a_slider_at_33_makes_three_weights_exactly_equal():
    study = wb.compare("cars", ignore="qsec", weights={"mpg": 4}).study
    moved = with_share(study, study.criteria[0], 0.33, 0.01)
    assert [each.weight for each in moved.criteria] == [1, 1, 1]


def test_a_foreign_origin_is_refused_without_a_look_outside():
    from streamlit import net_util
    from streamlit.web.server.server_util import is_url_from_allowed_origins

    with (
        patch.object(net_util, "get_external_ip", return_value=None) as external,
        patch.object(net_util, "get_internal_ip", return_value=None) as internal,
        patch("streamlit.web.cli.main"),
        patch.object(launch, "start"),
    ):
        assert not is_url_from_allowed_origins("http://foreign.invalid")
        assert (external.call_count, internal.call_count) == (1, 1)
        launch.launch(launch.Start(), 0, open_browser=False)
        assert not is_url_from_allowed_origins("http://foreign.invalid")
        assert (external.call_count, internal.call_count) == (1, 1)


def test_the_next_port_is_taken_if_the_default_is_in_use(monkeypatch):
    import socket

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(launch, "PORTS", range(port, port + 50))
        assert launch.free_port(None) > port
        with pytest.raises(wb.WorkbenchError, match=f"Port {port} is not free"):
            launch.free_port(port)
