"""Print each speed target beside its peer, both measured in this run.

uv run --group benchmarks python benchmarks/run.py [WORD ...]    only the jobs whose name has one of the words
"""

import importlib.metadata
import os
import platform
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import cycle
from pathlib import Path

import classing
import dense
import numpy as np
import pandas as pd
from scipy.stats import rankdata
from tables import SHAPES, in_new_process, options, seconds, table

import workbench as wb

HERE = Path(__file__).parent
Rows = Iterator[list[str]]


def versus(
    job: str, peer: str, ours: float, theirs: float, target: float, unit: str = "s"
) -> list[str]:
    verdict = "met" if theirs / ours >= target else "MISSED"
    return [
        job,
        f"{ours:.3g} {unit}",
        f"{peer}: {theirs:.3g} {unit}",
        f"{theirs / ours:.3g}",
        f"{target:.3g}",
        verdict,
    ]


def ranking(
    frame: pd.DataFrame, weights: np.ndarray, method: str, **params: object
) -> Callable[[], wb.Comparison]:
    """The whole call, validation and ranks included. It has run once, so that it is compiled."""

    def run() -> wb.Comparison:
        result = wb.compare(
            frame, **options(frame, weights), methods=method, params={method: params}
        )
        assert len(result.ranks) == len(frame)
        return result

    run()
    return run


def answered(work: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    answers = []
    return seconds(lambda: answers.append(work())), answers[0]


def drape() -> Rows:
    for shape in SHAPES:
        frame, weights = table(10_000, shape=shape)
        ours = ranking(frame, weights, "drape")
        pwr = ours().details["drape"].pwr
        theirs, expected = answered(
            partial(dense.drape, frame.to_numpy(), weights, pwr.columns.to_numpy())
        )
        np.testing.assert_allclose(pwr, expected, rtol=1e-6)
        yield versus(f"drape, 10,000, {shape}", "NumPy and ARPACK", seconds(ours), theirs, 30)


def dom() -> Rows:
    for shape in SHAPES:
        frame, weights = table(10_000, shape=shape)
        ours = ranking(frame, weights, "dom")
        theirs, expected = answered(partial(dense.dom, frame.to_numpy(), weights))
        np.testing.assert_allclose(ours().scores["dom"], expected)
        yield versus(f"dom, 10,000, {shape}", "blocked NumPy", seconds(ours), theirs, 20)
        if shape == "random":
            theirs = seconds(partial(dense.dom, frame.to_numpy(), weights, count=True))
            yield versus("the same", "NumPy for equal weights only", seconds(ours), theirs, 2)


def core_memory() -> Rows:
    time, megabytes = in_new_process("f, w = table(100_000); wb.compare(f, **options(f, w)).ranks")
    yield versus(f"six core methods, 100,000 ({time:.0f} s)", "limit", megabytes, 1000, 1, "MB")


def pareto() -> Rows:
    import moocore

    sizes = [(100_000, p, "random", 2) for p in (5, 10, 20)] + [
        (100_000, 10, each, 2) for each in ("ties", "correlated")
    ]
    for n, p, shape, target in [*sizes, (1_000_000, 6, "ties", 10)]:
        frame, weights = table(n, p, shape)
        ours = ranking(frame, weights, "pareto")
        theirs, layers = answered(
            partial(moocore.pareto_rank, np.ascontiguousarray(frame), maximise=True)
        )
        np.testing.assert_array_equal(ours().details["pareto"].layer, layers + 1)
        yield versus(f"pareto, {n:,} x {p}, {shape}", "moocore", seconds(ours), theirs, target)


def promethee() -> Rows:
    from pymcdm.methods import PROMETHEE_II

    for preference, shape in (
        ("usual", "random"),
        ("vshape", "random"),
        ("usual", "ties"),
        ("vshape", "uneven"),
    ):
        frame, weights = table(5000, shape=shape)
        ours, values = ranking(frame, weights, "promethee", preference=preference), frame.to_numpy()
        peer = PROMETHEE_II(preference, p=values.std(axis=0) if preference == "vshape" else None)
        theirs, flows = answered(partial(peer, values, weights, np.ones(10), validation=False))
        np.testing.assert_allclose(ours().scores["promethee"], flows, atol=1e-9)
        yield versus(
            f"promethee {preference}, 5,000, {shape}", "pymcdm", seconds(ours), theirs, 200
        )
    yield [
        "promethee vshape, 1,000,000",
        f"{seconds(ranking(*table(1_000_000), 'promethee')):.3g} s",
        "",
        "",
        "runs",
        "met",
    ]


def uti_topsis_vikor() -> Rows:
    def peer(
        name: str,
    ) -> Callable[..., np.ndarray]:  # by file: the package's import needs web clients
        file = importlib.metadata.distribution("pydecision").locate_file(
            f"pyDecision/algorithm/{name}.py"
        )
        return partial(runpy.run_path(str(file))[f"{name}_method"], graph=False, verbose=False)

    saw, topsis, vikor, senses = peer("saw"), peer("topsis"), peer("vikor"), ["max"] * 10
    peers = {
        "uti": lambda values, weights: rankdata(-saw(values, senses, weights)[:, 1], "min"),
        "topsis": lambda values, weights: rankdata(-topsis(values, weights, senses), "min"),
        "vikor": lambda values, weights: rankdata(vikor(values, weights, senses)[2][:, 1], "min"),
    }
    for key, work in peers.items():
        for shape in SHAPES:
            frame, weights = table(1_000_000, shape=shape)
            theirs = seconds(partial(work, frame.to_numpy(), weights))
            yield versus(
                f"{key}, 1,000,000, {shape}",
                "pyDecision",
                seconds(ranking(frame, weights, key)),
                theirs,
                2,
            )


def robustness() -> Rows:
    ours = (
        "wb.robustness(wb.compare(f, maximize='*', methods='topsis'), 'topsis', draws=1000,"
        " weights='any')"
    )
    theirs = (
        "smaa2(TOPSIS(vector_normalization), f.to_numpy(), np.ones(10), num_samples=1000, seed=0)"
    )
    imports = (
        "import warnings; warnings.simplefilter('ignore'); from pysensmcda.smaa import smaa2; from"
        " pymcdm.methods import TOPSIS; from pymcdm.normalizations import vector_normalization; "
    )
    found = [
        in_new_process(work, f"{setup}f, w = table(5000)", warm=True)
        for work, setup in ((ours, ""), (theirs, imports))
    ]
    yield versus(
        "robustness of topsis, 5,000 x 1,000 draws", "pysensmcda", found[0][0], found[1][0], 10
    )
    yield versus("the same, peak memory", "pysensmcda", found[0][1], found[1][1], 4, "MB")

    countries = HERE.parent.parent / "shared/data/ssi_2016.csv"
    result = wb.compare(countries if countries.exists() else table(154, 21)[0], maximize="*")
    result = wb.compare(result.source, study=result.study, voters=result.keys)
    draws = np.random.default_rng(0).uniform(0.5, 1.5, (1000, 21))
    dense_draws = partial(
        dense.draws_of_the_core_methods, result.problem.values, draws / draws.sum(axis=1)[:, None]
    )
    wb.robustness(result, draws=20)
    time = seconds(partial(wb.robustness, result, draws=1000))
    yield versus(
        "six core methods, 154 x 21, 1,000 draws",
        "NumPy and ARPACK",
        time,
        seconds(dense_draws),
        10,
    )


def classes() -> Rows:
    def at_least(job: str, ours: float, theirs: float, share: float) -> list[str]:
        verdict = "met" if ours >= share * theirs else "MISSED"
        return [job, f"{ours:.4f}", f"optbinning: {theirs:.4f}", "", f"{share:.0%} of it", verdict]

    ours, theirs, our_value, their_value = classing.speed()
    yield versus("coarse classing, 1,000,000", "optbinning", ours, theirs, 2)
    yield at_least("the same, information value", our_value, their_value, 0.99)
    name, (ours, theirs) = min(
        classing.credit_information_values().items(), key=lambda each: each[1][0] - each[1][1]
    )
    yield at_least(f"information value on credit, at worst ({name})", ours, theirs, 1 - 1e-12)


def reading() -> Rows:
    frame = table(1_000_000)[0]
    named = frame.rename(index="object {}".format).rename_axis("name").reset_index()
    with tempfile.TemporaryDirectory() as folder:
        for about, content in (
            ("numbers", frame),
            ("names", named),
            ("names, 3 decimals", named.round(3)),
        ):
            content.to_csv(path := Path(folder, "table.csv"), index=False)
            times = [seconds(partial(read, path), 7) for read in (wb.read, pd.read_csv)]
            yield versus(f"reading a CSV, 1,000,000, {about}", "pandas", *times, 1)


def start_up() -> Rows:
    commands = (
        [sys.executable, "-m", "workbench", "rank", "cars"],
        [
            sys.executable,
            "-c",
            "import pandas, scipy.stats",
        ],
    )
    times = [
        seconds(partial(subprocess.run, each, capture_output=True, check=True), 7, 15)
        for each in commands
    ]
    yield versus("workbench rank cars", "import pandas, scipy.stats", *times, 1 / 1.5)


def dashboard() -> Rows:
    from streamlit import config
    from streamlit.testing.v1 import AppTest, app_test, local_script_runner

    from workbench.app.launch import SCRIPT

    # For both pages, as on a real server: scripts are compiled once, and no usage statistics are
    # gathered.
    app_test.ScriptCache = local_script_runner.ScriptCache = cache(local_script_runner.ScriptCache)
    config.set_option("browser.gatherUsageStats", False)
    frame = table(500)[0]
    frame = pd.concat(
        [
            frame.head(1).map(lambda _: 1).set_axis(["Factor"]),
            frame.rename(index="object {}".format),
        ]
    )
    ours, plain = (
        AppTest.from_file(str(each), default_timeout=100).run()
        for each in (SCRIPT, HERE / "plain_page.py")
    )
    ours.sidebar.file_uploader[0].upload("table.csv", frame.to_csv().encode()).run()
    weights = cycle(np.arange(11, 50) / 10)  # never one that is still cached
    times = [
        seconds(lambda page=page: page.slider[0].set_value(next(weights)).run(), 35)
        for page in (ours, plain)
    ]
    assert not ours.exception and len(ours.dataframe[0].value) == 500
    yield versus("dashboard, move a weight, 500 objects", "one table, one chart", *times, 1 / 3)


JOBS = (
    drape,
    dom,
    core_memory,
    pareto,
    promethee,
    uti_topsis_vikor,
    robustness,
    classes,
    reading,
    start_up,
    dashboard,
)

if __name__ == "__main__":
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Job | Ours | Peer | Peer / ours | Target | |\n|---|---|---|---|---|---|")
    for job in JOBS:
        if not sys.argv[1:] or any(word in job.__name__ for word in sys.argv[1:]):
            for row in job():
                print("| " + " | ".join(row) + " |", flush=True)
