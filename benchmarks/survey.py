"""The time and memory of every feature, on tables of several sizes and shapes (Linux).

    python benchmarks/survey.py                       # everything
    # features with all these words, on tables with any of those
    python benchmarks/survey.py export xlsx --on 20k

A cell gives the seconds of one warm run, and the megabytes that it added at its peak. Analyses
start from a finished comparison: of the default methods, or past 20,000 objects of those that
compare no pairs. Commands start from a CSV file in a new process, and give its whole memory.
"""

import argparse
import multiprocessing
import os
import signal
import tempfile
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

from features import FEATURES, Case, megabytes

import workbench as wb

TABLES = {
    "30": (30, 10, "random"),
    "1k": (1_000, 10, "random"),
    "20k": (20_000, 10, "random"),
    "100k": (100_000, 10, "random"),
    "1M": (1_000_000, 10, "random"),
    "2k x 200": (2_000, 200, "random"),
    **{f"20k {shape}": (20_000, 10, shape) for shape in ("ties", "correlated", "chain", "uneven")},
}


def measure(name: str, case: Case, small: Case, answers: Connection) -> None:
    os.setpgrp()
    tempfile.tempdir = str(case.folder)  # what a stopped cell leaves there is removed with it
    try:
        if not name.startswith("command"):
            FEATURES[name](small)
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
        answers.send("started")
        before, start = megabytes("VmRSS"), time.perf_counter()
        FEATURES[name](case)
        seconds = time.perf_counter() - start
        peak = case.command_megabytes or megabytes("VmHWM") - before
        answers.send(f"{seconds:.{3 if seconds < 1 else 1}f} {peak:4.0f}")
    except wb.WorkbenchError:
        answers.send("refused")
    except Exception as error:
        answers.send(type(error).__name__)
        raise


def cell(name: str, case: Case, small: Case, limit: float) -> str:
    """Measure in a copy of this process, which can be stopped, and leaves nothing cached."""
    # Made once, outside the clock.
    getattr(case, "file" if name.startswith("command") else "result")
    answers, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(
        target=measure, args=(name, case, small, theirs)
    )
    process.start()
    try:
        answer = answers.recv() if answers.poll(120) else "no start"
        if answer == "started":
            answer = answers.recv() if answers.poll(limit) else f"over {limit:g} s"
        return answer
    finally:
        process.join(0.1)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "words", nargs="*", help="only features with all of these words; a,b is either"
    )
    parser.add_argument(
        "--on", nargs="+", default=[""], metavar="WORD", help=f"only these of: {', '.join(TABLES)}"
    )
    parser.add_argument(
        "--limit", type=float, default=10, metavar="SECONDS", help="for each cell (10)"
    )
    asked = parser.parse_args()
    names = [
        name
        for name in FEATURES
        if all(any(x in name for x in word.split(",")) for word in asked.words)
    ]
    titles = [
        title
        for title in TABLES
        if any(word in ("", title, title.split()[-1]) for word in asked.on)
    ]
    for module in (
        "scipy.stats",
        "scipy.optimize",
        "scipy.cluster.hierarchy",
        "altair",
        "networkx",
    ):
        import_module(module)
    with tempfile.TemporaryDirectory() as folder:
        small = Case(Path(folder), 40, 4, "random")
        # This loads the kernels.
        wb.dominance_audit(Case(Path(folder), 2_100, 4, "uneven").compare(methods="all"))
        cases = {
            title: Case(Path(tempfile.mkdtemp(dir=folder)), *TABLES[title]) for title in titles
        }
        print(f"{'seconds, megabytes':26}", *(f"{title:>14}" for title in titles))
        for name in names:
            print(
                f"{name:26}",
                *(f"{cell(name, case, small, asked.limit):>14}" for case in cases.values()),
                flush=True,
            )


if __name__ == "__main__":
    main()
