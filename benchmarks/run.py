"""Print each speed target beside what it is measured against, both timed in this run (Linux).

    uv run --group benchmarks python benchmarks/run.py [WORD ...]

A job's row shows its worst case. Its ratio is above 1 where we do better.
"""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import against_peers
import against_release
from dashboard import dashboard
from timing import Row


def ratio(row: Row) -> float:
    """More information is better, and less of everything else."""
    return row.ours / row.theirs if row.unit == "IV" else row.theirs / row.ours


def amount(value: float, unit: str) -> str:
    if unit == "IV":
        return f"{value:.4f}"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def print_rows(rows: Iterator[Row], every_case: bool) -> None:
    for _, cases in groupby(rows, key=lambda row: row.job):
        for row in cases if every_case else [min(cases, key=ratio)]:
            cells = [
                row.job,
                row.case,
                amount(row.ours, row.unit),
                f"{row.peer}: {amount(row.theirs, row.unit)}",
                f"{ratio(row):,.0f}" if ratio(row) >= 100 else f"{ratio(row):.3g}",
                f"{row.target:.2f}".rstrip("0").rstrip("."),
                "met" if ratio(row) >= row.target else "**missed**",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", help="only jobs whose module.function has one of these")
    parser.add_argument("--every-case", action="store_true", help="a row for each case of a job")
    parser.add_argument(
        "--release",
        metavar="PYTHON",
        type=os.path.abspath,
        help=f"an interpreter that has commit {against_release.COMMIT}; by default it is installed",
    )
    asked = parser.parse_args()

    def wanted(job: Callable[..., Iterator[Row]]) -> bool:
        name = f"{job.__module__}.{job.__name__}"
        return not asked.words or any(word in name for word in asked.words)

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Job | Worst case | Ours | Against | Ratio | Target | |\n|---|---|---|---|---|---|---|")
    for job in filter(wanted, against_peers.JOBS):
        print_rows(job(), asked.every_case)
    with tempfile.TemporaryDirectory() as folder:
        release = cache(lambda: asked.release or against_release.install(Path(folder)))
        for job in filter(wanted, [*against_release.JOBS, dashboard]):
            print_rows(job(release()), asked.every_case)


if __name__ == "__main__":
    main()
