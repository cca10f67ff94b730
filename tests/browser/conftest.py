"""The dashboard in real Chromium. With SCREENSHOTS=folder, every step leaves a picture there."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

from workbench.app.navigation import SECTIONS

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]
PATIENCE = int(os.environ.get("PATIENCE", 120_000))  # in milliseconds
expect.set_options(timeout=PATIENCE)

# Counts the runs that have ended, so that a step can wait for its own and not for the clock.
COUNT_RUNS = """
window.runsEnded = 0
new MutationObserver(changes => {
  for (const change of changes)
    if (change.target.getAttribute("data-test-script-state") == "notRunning") window.runsEnded++
}).observe(document, {subtree: true, attributeFilter: ["data-test-script-state"]})
"""
IDLE = """ended => window.runsEnded > ended
  && document.querySelector('[data-test-script-state="notRunning"]')
  && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""


class Server:
    """The dashboard on a free port, with its own folder of stored work."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "workbench", "ui", "--no-browser", f"--port={self.port}"]
        environment = os.environ | {"WORKBENCH_DATA": str(self.folder)}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        self.address = re.search(r"http://\S+", self.process.stdout.readline())[0]
        self.port = urlparse(self.address).port
        while self.process.poll() is None:
            try:
                urlopen(f"{self.address}/_stcore/health").close()
                return
            except OSError:
                time.sleep(0.1)
        raise RuntimeError("The dashboard did not start.")

    def stop(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("stored"))
    yield running
    running.stop()


@pytest.fixture
def address(server):
    return server.address


@pytest.fixture(scope="session")
def context(browser):
    """One for all tests, so that the page's scripts are fetched and compiled once."""
    made = browser.new_context(viewport={"width": 1280, "height": 1000}, reduced_motion="reduce")
    made.grant_permissions(["clipboard-read", "clipboard-write"])
    made.set_default_timeout(PATIENCE)
    made.add_init_script(COUNT_RUNS)
    return made


class Visitor:
    """Somebody at a tab of the dashboard, who finds things by the words on the screen."""

    def __init__(self, context, name, colours):
        self.page, self.name, self.steps = context.new_page(), name, 0
        self.requests, self.errors = [], []
        self.page.emulate_media(color_scheme=colours)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: self.requests.append(socket.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.finding = self.page.locator(".wb-finding").first
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def does(self, action, *arguments, **options):
        """Do something that makes the page run, and wait until that run has ended."""
        ended = self.page.evaluate("window.runsEnded")
        action(*arguments, **options)
        self._wait(ended)

    def settle(self):
        """Wait for the page after something that may or may not make it run."""
        self.page.wait_for_timeout(350)
        self._wait(-1)

    def _wait(self, ended):
        self.page.wait_for_function(IDLE, arg=ended)
        assert not self.page.get_by_test_id("stException").all_inner_texts()
        self.picture()

    def picture(self):
        if folder := os.environ.get("SCREENSHOTS"):
            self.steps += 1
            self.page.wait_for_timeout(1000)
            self.page.screenshot(path=Path(folder) / f"{self.name}-{self.steps:02}.png")

    def open(self, address):
        self.page.goto(address)
        self.page.locator(".wb-finding, .wb-error").first.wait_for()
        self._wait(-1)

    def reload(self):
        self.open(self.page.url)

    def go(self, title):
        """A page by its title, through the menu or else through the Add page."""
        section = next(
            name for name, screens in SECTIONS.items() if title in [each.title for each in screens]
        )
        sections, pages = self.page.locator(".st-key-sections"), self.page.locator(".st-key-pages")
        if self.page.title().startswith(f"{title} ·"):
            return
        if sections.get_by_text(section, exact=True).count():
            self.does(sections.get_by_text(section, exact=True).click)
        if self.page.title().startswith(f"{title} ·"):
            return
        if not pages.get_by_text(title, exact=True).count():
            self.does(sections.get_by_text("Add", exact=True).click)
            pages = self.page.locator(".st-key-offers")
        self.does(pages.get_by_test_id("stPageLink").get_by_text(title, exact=True).click)

    def click(self, name, role="button"):
        self.does(self.page.get_by_role(role, name=name).first.click)

    def choose(self, label, *options):
        for option in options:
            box = self.page.get_by_role("combobox", name=label).first
            box.click()
            box.fill(option)
            begins = re.compile("^" + re.escape(option).replace("/", r"\/"))
            self.does(self.page.get_by_role("option", name=begins).first.click)
            self.page.locator(".wb-brand").click()  # closes the list

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True).first
        field.fill(text)
        self.does(field.press, "Enter")

    def edit_cell(self, across, row, text, within=None):
        """Type into the first table: `across` is a share of its width, and rows count from 0."""
        grid = (within or self.main).get_by_test_id("data-grid-canvas").first
        editor = self.page.locator("#portal :is(input, textarea)")
        for _ in range(100):  # a table that is still being laid out misses the click
            grid.scroll_into_view_if_needed()
            box = grid.bounding_box()
            place = box["x"] + across * box["width"], box["y"] + 52 + 35 * row
            self.page.mouse.dblclick(*place, delay=60)
            self.page.wait_for_timeout(250)
            if editor.count():
                break
        editor.fill(text)
        self.page.wait_for_timeout(150)
        return editor

    def upload(self, path):
        self.does(self.sidebar.locator("input[type=file]").set_input_files, path)

    def paste(self, text):
        self.page.get_by_text("Or paste a table").click()
        self.page.get_by_role("textbox", name="Cells copied").fill(text)
        self.does(self.page.locator(".wb-brand").click)
        self.click("Use the pasted table")

    def download(self, name, path):
        with self.page.expect_download() as download:
            self.main.get_by_role("button", name=name).first.click(delay=50)
        download.value.save_as(path)
        return path


@pytest.fixture
def visit(context, server, request):
    """Opens a tab. Afterwards, nothing may have failed in it or have left the machine."""
    visitors = []

    def arrive(colours="light", address=None):
        visitor = Visitor(context, request.node.name[5:40] + "+" * len(visitors), colours)
        visitors.append(visitor)
        visitor.open(address or server.address)
        return visitor

    yield arrive
    for visitor in visitors:
        visitor.page.close()
        web = [url for url in visitor.requests if not url.startswith(("data:", "blob:", "file:"))]
        assert {urlparse(url).hostname for url in web} == {"127.0.0.1"}
        assert visitor.errors == []
