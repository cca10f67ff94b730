"""Reading and editing the dashboard's own tables without a browser."""

import json
from itertools import count

import pandas as pd
from streamlit.components.v2.bidi_component.main import _make_trigger_id

_EDIT_IDS = count(1)


def sheets(app):
    """The page's sheets by key. A widget's id is a prefix, a hash and then its key."""
    return {each.proto.id.split("-", 2)[2]: each.proto for each in app.get("bidi_component")}


def data_of(app, key):
    proto = sheets(app)[key]
    return json.loads(proto.json or proto.mixed.json)


def sheet(app, key):
    """What the sheet shows, by the keys of its rows and the names of its columns."""
    data = data_of(app, key)
    rows = {
        row["key"]: {name: _text(cell) for name, cell in row["cells"].items()}
        for row in data["rows"]
    }
    columns = [each["name"] for each in data["columns"]]
    return pd.DataFrame(list(rows.values()), list(rows), columns, dtype=object)


def _text(cell):
    return cell[0] if isinstance(cell, list) else cell


def edit(app, key, *edits):
    """Send edits, each a row, a column and a value, at once as the browser would."""
    sent = [
        {"id": next(_EDIT_IDS), "row": row, "column": column, "value": value}
        for row, column, value in edits
    ]
    states = app._tree.get_widget_states()
    trigger = states.widgets.add(id=_make_trigger_id(sheets(app)[key].id, "events"))
    trigger.json_trigger_value = json.dumps([{"event": "edits", "value": sent}])
    app._run(states)
    assert not app.exception, (app.exception[0].value, app.exception[0].stack_trace[-4:])
    return app
