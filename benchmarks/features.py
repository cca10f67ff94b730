"""What the survey times: every feature, as a function of a table."""

import subprocess
import sys
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from tables import options, table

import workbench as wb
from workbench.analyses.agreement.measures import MEASURES
from workbench.analyses.inspection.view import inspection_view
from workbench.analyses.pareto.view import pareto_view
from workbench.analyses.ranking.view import ranking_view

QUICK = ["sar", "uti", "topsis"]
WITHOUT_METHODS = ("pareto", "criteria")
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

    def index(self, frame: object = None, **more: object) -> wb.Comparison:
        pillars = {f"pillar {k}": self.criteria[k::2] for k in range(2)}
        return self.compare(frame, methods=["composite"], groups=pillars, **more)

    def stacked(self, column: str) -> pd.DataFrame:
        """The same rows, as a fifth of the objects seen five times: by raters, or in years."""
        rows = np.arange(len(self.frame))
        stacked = self.frame[self.criteria].assign(**{column: 2020 + rows % 5})
        return stacked.set_axis(pd.Index(rows // 5, name="name").astype(str))

    def save(self, name: str, result: object = None) -> None:
        wb.save(result or self.result, self.folder / name)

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
        words += [
            f"--method={key}" for key in self.options["methods"] if name not in WITHOUT_METHODS
        ]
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
    "outliers": lambda case: wb.preparation(case.quickly(outliers="auto")).views(),
    "index pillars": lambda case: wb.pillars(case.index()).views(),
    "index coherence": lambda case: wb.coherence(case.index()).views(),
    "index trends": lambda case: wb.trends(case.index(case.stacked("year"), period="year")).views(),
    "repeats": lambda case: case.quickly(case.stacked("run"), repeat="run"),
    "repeats raters": lambda case: wb.raters(
        case.quickly(case.stacked("rater"), rater="rater", correct_leniency=True)
    ).views(),
    "repeats significance": lambda case: wb.significance(
        case.quickly(case.stacked("run"), repeat="run")
    ).views(),
    "significance": lambda case: wb.significance(case.result).views(),
    "decide select": lambda case: wb.decide(case.result, select=3).views(),
    "view": lambda case: wb.view(case.result).findings,
    **each(
        "export",
        ["csv", "json", "xlsx", "html", "docx", "png"],
        lambda case, kind: case.save(f"result.{kind}"),
    ),
    "export by groups of 20": lambda case: case.save("groups.html", case.compare(by="group")),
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
            "explain 1 2",
            "criteria",
            "preparation",
            "decide --select 3",
            "report",
            "report -o report.docx",
            "robustness",
            "significance",
        ],
        lambda case, line: case.command(*line.split()),
    ),
}


def megabytes(field: str, status: str = "") -> float:
    return (
        int((status or Path("/proc/self/status").read_text()).split(field + ":")[1].split()[0])
        / 1024
    )
