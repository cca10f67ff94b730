"""Output on a full disk, with a closed stream, and under the limits of a shared server."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit and /dev/full")
RANK = "rank car-evaluation --method sar"


def run(folder, limits, arguments, **environment):
    command = f'{limits}; exec "$0" -m workbench {arguments}'
    settings = {name: each for name, each in os.environ.items() if name != "PYTHONUNBUFFERED"}
    return subprocess.run(
        ["bash", "-c", command, sys.executable],
        cwd=folder,
        env=settings | environment,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("limits", "arguments", "environment"),
    [
        ("ulimit -f 8", f"{RANK} --format csv > ranks.csv", {"PYTHONUNBUFFERED": "1"}),
        (":", f"{RANK} --top 3 > /dev/full", {}),
        ("ulimit -f 8", "report cars --section none -o ranks.xlsx", {}),
    ],
)
def test_output_that_is_cut_short_is_an_error_in_words(tmp_path, limits, arguments, environment):
    done = run(tmp_path, limits, arguments, **environment)
    assert done.returncode == 2 and "cannot be" in done.stderr and "Traceback" not in done.stderr
    assert [path.name for path in tmp_path.iterdir() if path.name != "ranks.csv"] == []


def test_a_file_is_written_with_stderr_closed(tmp_path):
    assert run(tmp_path, ":", f"{RANK} -o ranks.csv 2>&-").returncode == 0
    assert len((tmp_path / "ranks.csv").read_text().splitlines()) == 1729


def test_a_report_under_a_limit_on_address_space_comes_without_its_charts(tmp_path):
    assert (
        run(tmp_path, "ulimit -v 32000000", "report cars --section none -o cars.html").returncode
        == 0
    )
    report = (tmp_path / "cars.html").read_text("utf-8")
    assert "Lotus Europa" in report and "Charts cannot be drawn" in report


@pytest.mark.parametrize(
    "arguments",
    [
        ["--dpi", 300],
        ["--chart", "ranks"],
        ["--top", 3, "--format", "csv"],
        ["--format", "csv", "-o", "r.xlsx"],
    ],
)
def test_an_output_option_that_would_be_ignored_is_refused(cli, arguments):
    assert cli("rank", "cars", *arguments)[:2] == (2, "")
