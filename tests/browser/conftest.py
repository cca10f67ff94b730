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

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]
PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if path is None:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def address(browser):
    command = [sys.executable, "-m", "workbench", "ui", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            for _ in range(600):
                try:
                    urlopen(f"{url}/_stcore/health").close()
                    break
                except OSError:
                    time.sleep(0.1)
            yield url
        finally:
            server.kill()


class Visitor:
    """Somebody at the dashboard, who finds things by the words on the screen."""

    def __init__(self, browser, name, colours):
        context = browser.new_context(
            viewport={"width": 1280, "height": 1400}, color_scheme=colours
        )
        context.set_default_timeout(PATIENCE)
        self.page, self.name, self.steps, self.requests, self.errors = (
            context.new_page(),
            name,
            0,
            [],
            [],
        )
        context.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: self.requests.append(socket.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.finding = self.page.locator(".wb-finding").first
        self.main = self.page.get_by_test_id("stMain")

    def settle(self):
        self.page.wait_for_timeout(350)
        self.page.wait_for_selector('[data-test-script-state="notRunning"]')
        assert not self.page.get_by_test_id("stException").all_inner_texts()
        self.picture()

    def picture(self):
        if folder := os.environ.get("SCREENSHOTS"):
            self.steps += 1
            self.page.wait_for_timeout(1000)
            self.page.screenshot(path=Path(folder) / f"{self.name}-{self.steps:02}.png")

    def go(self, *titles):
        """A page, or a menu and then a page in it."""
        self.page.get_by_test_id("stHeader").get_by_text(titles[0], exact=True).first.click()
        for title in titles[1:]:
            self.page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title).first.click()
        self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.settle()

    def choose(self, label, *options):
        for option in options:
            box = self.page.get_by_role("combobox", name=label).first
            box.click()
            box.fill(option)
            self.page.get_by_role(
                "option", name=re.compile("^" + re.escape(option).replace("/", r"\/"))
            ).first.click()
            self.page.locator(".wb-brand").click()  # closes the list
            self.page.wait_for_timeout(350)
            self.page.wait_for_selector('[data-test-script-state="notRunning"]')
        self.settle()

    def upload(self, path):
        self.page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)
        self.page.wait_for_timeout(700)
        self.settle()

    def paste(self, text):
        self.page.get_by_text("Or paste a table").click()
        self.page.get_by_role("textbox", name="Cells copied").fill(text)
        self.click("Use the pasted table")

    def download(self, name, path):
        with self.page.expect_download() as download:
            self.main.get_by_role("button", name=name).first.click()
        download.value.save_as(path)
        return path


@pytest.fixture
def visit(browser, address, request):
    """Opens the dashboard.

    Afterwards, nothing may have failed in the page or have left the machine.
    """
    visitors = []

    def arrive(colours="light"):
        visitors.append(
            visitor := Visitor(browser, request.node.name[5:40] + "+" * len(visitors), colours)
        )
        visitor.page.goto(address)
        expect(visitor.finding).to_be_visible()
        visitor.settle()
        return visitor

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()
        web = [
            urlparse(url)
            for url in visitor.requests
            if not url.startswith(("data:", "blob:", "file:"))
        ]
        assert {url.hostname for url in web} == {"127.0.0.1"}
        assert visitor.errors == []
