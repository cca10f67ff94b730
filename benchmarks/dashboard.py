"""The dashboard in Chromium, against a Streamlit page of one table and one chart.

Each time is the median of several, from the key press or click until the run has been drawn.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from timing import Row

TIMES = 3
PAGES = {
    "Data": [],
    "What counts": ["Methods"],
    "Why": ["Relevance", "Pareto"],
    "How sure": ["Fragility", "Agreement"],
    "Report": [],
    "Ranking": [],
}
WATCH = """
window.marks = {}
for (const kind of ["keydown", "click"])
  addEventListener(kind, () => { window.marks = {start: performance.now()} }, true)
const mark = name => {
  const marks = window.marks
  requestAnimationFrame(() => setTimeout(() => { marks[name] ??= performance.now() - marks.start }))
}
new MutationObserver(changes => {
  for (const {target, attributeName} of changes)
    if (attributeName && target.getAttribute(attributeName) == "notRunning") mark("whole")
  if (document.querySelector(".st-key-early :is(canvas, table)")) mark("early")
}).observe(document, {subtree: true, childList: true, attributeFilter: ["data-test-script-state"]})
"""


@contextmanager
def serving(browser, folder, python, *arguments):
    """A tab on a server that `arguments`, which end with the option for a port, start."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"WORKBENCH_DATA": folder}
    if python != sys.executable:
        environment.pop("PYTHONPATH", None)
    command = [python, "-m", *arguments, str(port)]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL
    ) as server:
        try:
            while not answers(address := f"http://127.0.0.1:{port}"):
                assert server.poll() is None, "The server did not start."
                time.sleep(0.2)
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.set_default_timeout(300_000)
            page.add_init_script(WATCH)
            page.goto(address)
            page.get_by_role("slider").first.wait_for()
            page.wait_for_selector('[data-test-script-state="notRunning"]')
            yield page
            page.close()
        finally:
            server.kill()


def answers(address):
    try:
        urlopen(f"{address}/_stcore/health").close()
    except OSError:
        return False
    return True


def timed(page, action):
    page.wait_for_timeout(700)
    action()
    page.wait_for_function("window.marks.whole", polling=100)
    return page.evaluate("window.marks")


def move_a_weight(page, mark="whole"):
    slider = page.get_by_role("slider").first
    marks = [timed(page, lambda: slider.press("ArrowRight")) for _ in range(TIMES + 1)]
    return median(each[mark] for each in marks[1:]) / 1000


def open_pages(page):
    times = {}
    for _ in range(3):
        for section, others in PAGES.items():
            for row, title in [("sections", section), *(("pages", each) for each in others)]:
                link = page.locator(f".st-key-{row}").get_by_text(title, exact=True)
                times.setdefault(title, []).append(timed(page, link.click)["whole"] / 1000)
    return {title: median(each) for title, each in times.items()}


def write_table(path):
    dice = np.random.default_rng(0)
    frame = pd.DataFrame((dice.random((500, 30)) + dice.random((500, 1))).round(3)).add_prefix("c")
    frame.rename(index="object {}".format).rename_axis("name").to_csv(path)


def dashboard(release):
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-component-update", "--disable-gpu"],
        )
        plain = ["streamlit", "run", str(Path(__file__).absolute().with_name("plain_page.py"))]
        private = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
        ours = ["workbench", "ui", "--no-browser"]
        write_table(Path(folder, "table.csv"))

        arguments = *plain, *private, "--server.headless=true", "--server.port"
        with serving(browser, folder, sys.executable, *arguments) as page:
            baseline = move_a_weight(page)
        arguments = *ours, "table.csv", "--maximize", "*", "--port"
        with serving(browser, folder, sys.executable, *arguments) as page:
            times = {"move a weight": move_a_weight(page)} | open_pages(page)
        job = "dashboard, 500 x 30: a page or a weight"
        for case, seconds in times.items():
            yield Row(job, case, seconds, "one table and one chart", baseline, 1 / 3)

        with serving(browser, folder, sys.executable, *ours, "diamonds", "--port") as page:
            early = move_a_weight(page, "early")
        with serving(browser, folder, release, *ours, "diamonds", "--port") as page:
            before = move_a_weight(page)
        yield Row(
            "dashboard, `diamonds`: first ranks after a weight", "", early, "release", before, 5
        )
