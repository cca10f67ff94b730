"""How often `significance` finds no difference between equal objects, in several designs.

python benchmarks/repeats.py [TABLES]
"""

import sys

import numpy as np
import pandas as pd

import workbench as wb

LONG = {"long": ("task", "value"), "repeat": "run"}
WIDE_RUNS = {"repeat": "run"}
RATERS = {"rater": "run"}
TASKS = ["t0", "t1", "t2", "t3"]


def equal_objects(
    rng, objects=6, criteria=4, runs=5, *, kept=1.0, cells_kept=1.0, shared=0.0, leniency=0.0
):
    """A long table of objects that do not differ.

    `kept` is the share of (object, run) pairs that exist and `cells_kept` that of single values;
    `shared` is the noise that a run has on all criteria, and `leniency` that on all objects.
    """
    values = rng.normal(size=(objects, criteria, runs)) * rng.uniform(0.5, 2, (1, criteria, 1))
    values += shared * rng.normal(size=(objects, 1, runs)) + leniency * rng.normal(size=runs)
    present = (rng.random((objects, 1, runs)) < kept) & (rng.random(values.shape) < cells_kept)
    which, task, run = np.nonzero(present)
    table = {"task": [f"t{each}" for each in task], "run": run, "value": values[present]}
    return pd.DataFrame(table, pd.Index([f"o{each}" for each in which], name="object"))


def sparse_panel(rng, objects, raters, each=3, criteria=1):
    """Each of `objects` equal objects is marked by `each` of the raters."""
    who = np.concatenate([rng.choice(raters, each, replace=False) for _ in range(objects)])
    marks = rng.normal(size=(len(who), criteria)) + rng.normal(size=raters)[who, None]
    names = pd.Index(np.repeat([f"o{at}" for at in range(objects)], each), name="object")
    return pd.DataFrame(marks, names).add_prefix("t").assign(run=who)


def wide(table):
    return table.set_index(["run", "task"], append=True)["value"].unstack().reset_index("run")


def with_empty_cells(table, rng, share):
    cells = table.groupby(["object", "task"]).ngroup().to_numpy()
    return table[(rng.random(cells.max() + 1) >= share)[cells]]


def benchmark_with_gaps(rng):
    return with_empty_cells(equal_objects(rng, 8, 40, 3, cells_kept=0.8), rng, 0.02)


# name: (a table, the options of `compare`, those of `significance`)
DESIGNS = {
    "40 criteria, gaps, sign test": (benchmark_with_gaps, LONG, {"test": "sign"}),
    "40 criteria, gaps, Wilcoxon": (benchmark_with_gaps, LONG, {"test": "wilcoxon"}),
    "5 runs for each criterion": (equal_objects, LONG, {"over": "repeats"}),
    "the same, 30% of runs missing": (
        lambda rng: equal_objects(rng, cells_kept=0.7),
        LONG,
        {"over": "repeats"},
    ),
    "3 runs, 30% missing, empty cells filled": (
        lambda rng: equal_objects(rng, runs=3, cells_kept=0.7),
        {**LONG, "gaps": "median"},
        {"over": "repeats"},
    ),
    "long, each run yields all criteria": (
        lambda rng: equal_objects(rng, shared=1.5),
        LONG,
        {"over": "repeats"},
    ),
    "the same, said to be whole": (
        lambda rng: equal_objects(rng, shared=1.5),
        LONG,
        {"independent": False},
    ),
    "wide, 8 runs, 40% missing": (
        lambda rng: wide(equal_objects(rng, runs=8, kept=0.6, shared=1)),
        WIDE_RUNS,
        {},
    ),
    "5 raters": (lambda rng: wide(equal_objects(rng, shared=1, leniency=1)), RATERS, {}),
    "5 raters, 10% recusals, 5% blanks": (
        lambda rng: wide(equal_objects(rng, kept=0.9, cells_kept=0.95, shared=1, leniency=1)),
        RATERS,
        {},
    ),
    "5 raters, a geometric mean": (
        lambda rng: wide(equal_objects(rng, shared=1, leniency=1)),
        {**RATERS, "groups": {"all": TASKS}, "geometric": ["all"], "methods": ["composite"]},
        {},
    ),
    "30 objects, 3 of 15 raters each": (lambda rng: sparse_panel(rng, 30, 15), RATERS, {}),
    "the same, corrected for leniency": (
        lambda rng: sparse_panel(rng, 30, 15),
        {**RATERS, "correct_leniency": True},
        {},
    ),
}


def false_findings(design, tables, seed=0):
    """The share of tables in which any two of the equal objects are told apart."""
    make, shape, settings = DESIGNS[design]
    rng, found = np.random.default_rng(seed), []
    while len(found) < tables:
        try:
            result = wb.compare(make(rng), maximize="*", **{"methods": ["uti"], **shape})
        except wb.StudyError:
            continue  # the gaps left nothing to rank
        found.append(wb.significance(result, **settings).pairs["significant"].any())
    return float(np.mean(found))


if __name__ == "__main__":
    for design in DESIGNS:
        share = false_findings(design, int(sys.argv[1]) if sys.argv[1:] else 1_000)
        print(f"{design}: {1 - share:.3f}", flush=True)
