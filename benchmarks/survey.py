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
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from tables import options, table

import workbench as wb
from workbench.analyses.agreement.measures import MEASURES
from workbench.analyses.inspection.view import inspection_view
from workbench.analyses.pareto.view import pareto_view
from workbench.analyses.ranking.view import ranking_view
from workbench.export.files import comparison_bytes

TABLES = {
    "30": (30, 10, "random"),
    "1k": (1_000, 10, "random"),
    "20k": (20_000, 10, "random"),
    "100k": (100_000, 10, "random"),
    "1M": (1_000_000, 10, "random"),
    "2k x 200": (2_000, 200, "random"),
    **{f"20k {shape}": (20_000, 10, shape) for shape in ("ties", "correlated", "chain", "uneven")},
}
QUICK = ["sar", "uti", "topsis"]
COMMAND = """
import atexit, sys, workbench.cli.main
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
workbench.cli.main.main()
"""


class Case:
    """A table with an outcome and groups of 20 objects."""

    command_megabytes = 0.0

    def __init__(self, folder: Path, n: int, p: int, shape: str) -> None:
        frame, weights = table(n, p, shape)
        random = np.random.default_rng(1)
        self.folder, self.criteria = folder, list(frame)
        self.options = options(frame, weights) | {"methods": QUICK if n > 20_000 else ["default"]}
        self.gappy = frame.mask(random.random(frame.shape) < 0.2 / p).assign(
            group=np.arange(n) // 20
        )
        merit = frame.mean(axis=1) + random.normal(0, 0.1, n)
        self.frame = frame.assign(
            merit=merit, good=(merit > merit.median()).astype(int), group=self.gappy["group"]
        )

    def compare(self, frame: object = None, **more: object) -> wb.Comparison:
        return wb.compare(self.frame if frame is None else frame, **self.options | more)

    def quickly(self, frame: object = None, **more: object) -> wb.Comparison:
        return self.compare(frame, **{"methods": QUICK} | more)

    @cached_property
    def result(self) -> wb.Comparison:
        return self.compare()

    @cached_property
    def file(self) -> Path:
        path = self.folder / f"{len(self.frame)}.csv"
        self.frame.round(6).to_csv(path, index_label="name")
        return path

    def command(self, name: str, *more: str) -> None:
        words = [word for column in self.criteria for word in ("--maximize", column)]
        words += [
            f"--weight={column}={weight}" for column, weight in self.options["weights"].items()
        ]
        words += [f"--method={key}" for key in self.options["methods"] if name != "pareto"]
        line = [
            sys.executable,
            "-c",
            COMMAND,
            name,
            self.file,
            *more,
            *(words if name != "inspect" else []),
        ]
        done = subprocess.run(line, capture_output=True, cwd=self.folder, text=True, check=False)
        if done.returncode:
            raise (wb.WorkbenchError if done.returncode == 2 else RuntimeError)(done.stderr)
        self.command_megabytes = megabytes("VmHWM", done.stderr)


def weighting(case: Case, scheme: str) -> dict:
    judgements = [
        {"more": more, "less": less, "times": 1.05} for more, less in pairwise(case.criteria)
    ]
    return {"scheme": scheme} | {
        "roc": {"importance": case.criteria},
        "ahp": {"judgements": judgements},
    }.get(scheme, {})


def each(name: str, variants: object, work: Callable[[Case, str], object]) -> dict:
    return {
        f"{name} {variant}": lambda case, variant=variant: work(case, variant)
        for variant in variants
    }


FEATURES: dict[str, Callable[[Case], object]] = {
    **each("method", [*wb.list_methods(), "all"], lambda case, key: case.compare(methods=[key])),
    **each(
        "weighting",
        ["roc", "ahp", "entropy", "critic", "sd", "pca"],
        lambda case, scheme: case.compare(methods=["uti"], weighting=weighting(case, scheme)),
    ),
    **each(
        "consensus",
        ["borda", "median", "copeland", "kemeny", "pca"],
        lambda case, x: case.quickly(consensus=x),
    ),
    **each(
        "gaps",
        ["unranked", "median", "worst"],
        lambda case, rule: case.quickly(case.gappy, gaps=rule),
    ),
    "gaps group-median": lambda case: case.quickly(case.gappy, gap_group="group"),
    "expressions": lambda case: case.quickly(
        derive={"d": "log(c0) / c1"}, where="d > 0.1 and c2 < 9"
    ),
    "row weights": lambda case: wb.correlation(case.quickly(row_weights="c0 * c1"), "kendall"),
    "by groups of 20": lambda case: ranking_view(case.compare(by="group")),
    **each(
        "agreement",
        MEASURES,
        lambda case, measure: wb.correlation(case.result, measure, consensus=True),
    ),
    "agreement differences": lambda case: wb.ranking_differences(case.result),
    "agreement kendall-w": lambda case: wb.kendall_w(case.result),
    "audit": lambda case: wb.dominance_audit(case.result),
    "relevance": lambda case: wb.relevance(case.result),
    "pareto view": lambda case: pareto_view(case.result),
    "inspect": lambda case: inspection_view(case.result.table, case.criteria),
    "model fit": lambda case: wb.fit_model(case.compare(methods=["pca"])),
    "model fit and apply": lambda case: wb.apply_model(
        wb.fit_model(case.compare(methods=["pca"])), case.frame
    ),
    "experts scores": lambda case: wb.expert_opinion(case.quickly(experts={"column": "merit"})),
    "experts order": lambda case: wb.expert_opinion(
        case.quickly(
            experts={
                "order": [str(label) for label in case.frame["merit"].head(1000).argsort()[::-1]]
            }
        )
    ),
    "movement": lambda case: wb.movement(case.result, case.result),
    "validate good": lambda case: wb.validate(case.result, "good", good=1),
    "validate ordered": lambda case: wb.validate(case.result, "merit"),
    "classes": lambda case: wb.information_values(case.frame, "good", good=1),
    **each(
        "scorecard",
        ["least-squares", "logistic"],
        lambda case, fit: wb.fit_scorecard(
            case.frame, "good", good=1, columns=case.criteria, fit=fit
        ),
    ),
    **each(
        "robustness",
        ["uti", "consensus"],
        lambda case, key: wb.robustness(case.result, key, draws=100),
    ),
    **each(
        "uncertainty",
        ["uti", "consensus"],
        lambda case, key: wb.uncertainty(case.result, key, draws=100),
    ),
    **each("fragility", ["uti", "consensus"], lambda case, key: wb.fragility(case.result, key)),
    **each("tipping", ["uti", "consensus"], lambda case, key: wb.tipping_points(case.result, key)),
    "explain one": lambda case: wb.explain(case.result, 0),
    "explain two": lambda case: wb.explain(case.result, 0, 1),
    "explain changes": lambda case: wb.smallest_changes(
        case.result, *case.result.scores["uti"][:2].argsort(), "uti"
    ),
    **each(
        "export",
        ["csv", "json", "xlsx", "html"],
        lambda case, kind: comparison_bytes(case.result, kind),
    ),
    **each(
        "command",
        [
            "inspect",
            "rank",
            "rank -o ranks.csv",
            "pareto",
            "agreement",
            "relevance",
            "weights",
            "details",
            "explain 1",
        ],
        lambda case, line: case.command(*line.split()),
    ),
}


def megabytes(field: str, status: str = "") -> float:
    return (
        int((status or Path("/proc/self/status").read_text()).split(field + ":")[1].split()[0])
        / 1024
    )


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
    getattr(
        case, "file" if name.startswith("command") else "result"
    )  # made once, outside the clock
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
        small = Case(Path(folder), 12, 3, "random")
        wb.dominance_audit(
            Case(Path(folder), 2_100, 4, "uneven").compare(methods="all")
        )  # loads the kernels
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
