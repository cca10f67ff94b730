"""Driving the dashboard without a browser."""

from html import unescape
from unittest.mock import patch

import streamlit as st
from streamlit.testing.v1 import AppTest

from workbench.app.launch import SCRIPT


def opened(screen="ranking", space=None, tab=None, address=None):
    """A new tab on this screen: with this workspace, or with the work that `address` names."""
    app = AppTest.from_file(str(SCRIPT), default_timeout=300)
    if space is not None:
        app.session_state["workspace"] = space
    if address is not None:
        app.query_params["work"] = address
    return go(app, screen, tab)


def go(app, screen, tab=None):
    app.switch_page(f"screens/{screen}.py")
    app.session_state["test tab"] = tab
    return shown(app)


def shown(app):
    """Run the page. AppTest forgets the open tab, so it is opened again as a link would."""
    if "test tab" in app.session_state and (tab := app.session_state["test tab"]):
        app.query_params["tab"] = tab
        app.session_state["arrival"] = None
    app.run()
    assert not app.exception, (app.exception[0].value, app.exception[0].stack_trace[-4:])
    return app


def words(app):
    """All the text that the page, or a part of it, shows."""
    bodies = [each.proto.body for each in app.get("html")]
    return " ".join(unescape(each) for each in bodies if each.startswith("<p"))


def links(app):
    return [each.proto.label for each in app.get("page_link")]


def click(app, label):
    next(each for each in app.button if each.label == label).click()
    return shown(app)


def upload(app, name, content):
    app.sidebar.file_uploader[0].upload(name, content)
    return shown(app)


def downloaded(app, label):
    with patch.object(st, "download_button", wraps=st.download_button) as offer:
        click(app, label)
    assert offer.called, words(app)
    return offer.call_args.args[1]
