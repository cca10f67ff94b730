"""Jobs that are timed against an earlier release. Each side runs in a process of its own."""

import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tables import SHAPES, in_groups_of_ten, table
from timing import HERE, Row, in_new_process, run_python, seconds

COMMIT = "a304c11"
WARM_UP = """
for f, w in (table(12, 3), table(12, 3, "uneven")):
    result = wb.compare(f, **options(f, w))
    wb.uncertainty(result, draws=20), wb.tipping_points(result)
"""


def install(folder: Path) -> str:
    """Install the release in an empty folder, and give its interpreter."""
    for command in (
        ["git", "clone", "--quiet", "--no-checkout", HERE.parent, "."],
        ["git", "checkout", "--quiet", COMMIT],
        ["uv", "venv", "--quiet", "--python", sys.executable, ".venv"],
        ["uv", "export", "--quiet", "--frozen", "--no-dev", "--no-hashes", "-o", "locked.txt"],
        ["uv", "pip", "install", "--quiet", "--python", ".venv", "-r", "locked.txt"],
    ):
        subprocess.run(command, cwd=folder, check=True)
    return str(folder / ".venv/bin/python")


def versus(job: str, case: str, target: float, release: str, setup: str, work: str) -> Row:
    ours, theirs = (
        in_new_process(work, f"{WARM_UP}\n{setup}", repeats=5, python=python)[0]
        for python in (sys.executable, release)
    )
    return Row(job, case, ours, "release", theirs, target)


def drape(release: str) -> Iterator[Row]:
    for shape in SHAPES:
        setup = f"f, w = table(10_000, shape='{shape}')"
        work = "wb.compare(f, **options(f, w), methods='drape').ranks"
        yield versus("`drape`, 10,000", shape, 2, release, setup, work)


def uncertainty(release: str) -> Iterator[Row]:
    job, work = "`uncertainty`, 1,000 draws", "wb.uncertainty(result, draws=1000)"
    yield versus(job, "cars", 10, release, "result = wb.compare('cars')", work)
    for case, methods in (("ASEM, one method", "composite"), ("ASEM, six methods", "default")):
        setup = f"result = wb.compare({_asem()}, methods='{methods}')"
        yield versus(job, case, 10, release, setup, work)


def _asem() -> str:
    """The arguments for this example, which the release does not have."""
    example = HERE.parent / "datasets/asem"
    study = tomllib.loads(example.with_suffix(".toml").read_text(encoding="utf-8"))
    options: dict = {"maximize": [], "minimize": [], "groups": {}, "gaps": "median"}
    for each in study["criteria"]:
        options["minimize" if each.get("direction") == "min" else "maximize"].append(each["name"])
        options["groups"].setdefault(each["group"], []).append(each["name"])
    for each in study["groups"]:
        if "parent" in each:
            options["groups"].setdefault(each["parent"], []).append(each["name"])
    options["weights"] = dict.fromkeys(options["groups"], 1)
    return f"pd.read_csv({str(example.with_suffix('.csv'))!r}, index_col=0), **{options}"


def tipping_points(release: str) -> Iterator[Row]:
    def setup(criteria: int, shape: str) -> str:
        return f"f, w = table(200, {criteria}, '{shape}'); result = wb.compare(f, **options(f, w))"

    work = "wb.tipping_points(result)"
    for shape in SHAPES:
        yield versus("`tipping_points`, 200 x 30", shape, 5, release, setup(30, shape), work)
    time, _ = in_new_process(work, setup(300, "random"))
    yield Row("`tipping_points`, 200 x 300", "random", time, "limit", 600, 1)


def groups(release: str) -> Iterator[Row]:
    for shape in SHAPES:
        setup = f"f, w = table(10_000, shape='{shape}'); grouped = in_groups_of_ten(f)"
        work = "wb.compare(grouped, **options(f, w), by='group').ranks"
        yield versus("`--by`, 1,000 groups of 10", shape, 5, release, setup, work)


def robustness_of_groups(release: str) -> Iterator[Row]:
    def timed(python: str, folder: str) -> float:
        def run(objects: int) -> None:
            path = Path(folder, "groups.csv")
            frame = table(objects)[0]
            in_groups_of_ten(frame).to_csv(path, index_label="name")
            criteria = [f"--maximize={name}" for name in frame]
            words = ["robustness", path, *criteria, "--by=group", "--part=all"]
            run_python("-m", "workbench", *words, python=python)

        run(10)  # compiles
        return seconds(partial(run, 300), 1)

    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = timed(sys.executable, folder), timed(release, folder)
    yield Row("`robustness --part all`, 30 groups of 10", "", ours, "release", theirs, 10)


JOBS = (drape, uncertainty, tipping_points, groups, robustness_of_groups)
