"""Jobs timed against other libraries. Where both give the same numbers, that is checked."""

import importlib.metadata
import runpy
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import classing
import dense
import numpy as np
import pandas as pd
import repeats
from scipy.stats import rankdata, wilcoxon
from tables import SHAPES, options, table
from timing import Row, in_new_process, in_turns, run_python, seconds

import workbench as wb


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


def drape() -> Iterator[Row]:
    for shape in SHAPES:
        frame, weights = table(10_000, shape=shape)
        ours = ranking(frame, weights, "drape")
        pwr = ours().details["drape"].pwr
        peer = partial(dense.drape, frame.to_numpy(), weights, pwr.columns.to_numpy())
        theirs, expected = answered(peer)
        np.testing.assert_allclose(pwr, expected, rtol=1e-6)
        yield Row("`drape`, 10,000", shape, seconds(ours), "NumPy and ARPACK", theirs, 30)


def dom() -> Iterator[Row]:
    for shape in SHAPES:
        frame, weights = table(10_000, shape=shape)
        ours = ranking(frame, weights, "dom")
        theirs, expected = answered(partial(dense.dom, frame.to_numpy(), weights))
        np.testing.assert_allclose(ours().scores["dom"], expected)
        yield Row("`dom`, 10,000", shape, seconds(ours), "blocked NumPy", theirs, 20)
    frame, weights = table(10_000)
    ours = seconds(ranking(frame, weights, "dom"))
    theirs = seconds(partial(dense.dom, frame.to_numpy(), weights, count=True))
    yield Row("`dom`, 10,000, equal weights", "", ours, "NumPy that only counts", theirs, 2)


def core_memory() -> Iterator[Row]:
    time, megabytes = in_new_process("f, w = table(100_000); wb.compare(f, **options(f, w)).ranks")
    yield Row("six default methods, 100,000", f"{time:.0f} s", megabytes, "limit", 1000, 1, "MB")


def pareto() -> Iterator[Row]:
    import moocore

    cases = [(100_000, p, "random", 2) for p in (5, 10, 20)]
    cases += [(100_000, 10, "ties", 2), (100_000, 10, "correlated", 2), (1_000_000, 6, "ties", 10)]
    for n, p, shape, target in cases:
        frame, weights = table(n, p, shape)
        ours = ranking(frame, weights, "pareto")
        peer = partial(moocore.pareto_rank, np.ascontiguousarray(frame), maximise=True)
        theirs, layers = answered(peer)
        np.testing.assert_array_equal(ours().details["pareto"].layer, layers + 1)
        case = f"{p} criteria, {shape}"
        yield Row(f"`pareto`, {n:,}", case, seconds(ours), "moocore", theirs, target)


def promethee() -> Iterator[Row]:
    from pymcdm.methods import PROMETHEE_II

    def peer(preference: str, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """An instance that has thresholds can be called only once."""
        method = PROMETHEE_II(preference, p=values.std(axis=0) if preference == "vshape" else None)
        return method(values, weights, np.ones(len(weights)), validation=False)

    cases = [("usual", "random"), ("vshape", "random"), ("usual", "ties"), ("vshape", "uneven")]
    for preference, shape in cases:
        frame, weights = table(5000, shape=shape)
        ours = ranking(frame, weights, "promethee", preference=preference)
        theirs, flows = answered(partial(peer, preference, frame.to_numpy(), weights))
        np.testing.assert_allclose(ours().scores["promethee"], flows, atol=1e-9)
        case = f"{preference}, {shape}"
        yield Row("`promethee`, 5,000", case, seconds(ours, 25), "pymcdm", theirs, 200)
    time = seconds(ranking(*table(1_000_000), "promethee"))
    yield Row("`promethee`, 1,000,000", "", time, "limit", 600, 1)


def uti_topsis_vikor() -> Iterator[Row]:
    def peer(name: str) -> Callable[..., np.ndarray]:
        """Loaded by file, since importing the package needs web clients."""
        package = importlib.metadata.distribution("pydecision")
        file = package.locate_file(f"pyDecision/algorithm/{name}.py")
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
            jobs = ranking(frame, weights, key), partial(work, frame.to_numpy(), weights)
            ours, theirs = in_turns(*jobs, turns=5)
            yield Row(f"`{key}`, 1,000,000", shape, ours, "pyDecision", theirs, 2)


def robustness() -> Iterator[Row]:
    ours = "wb.robustness(wb.compare(f, maximize='*', methods='topsis'), draws=1000, weights='any')"
    theirs = "smaa2(TOPSIS(vector_normalization), f.values, np.ones(10), num_samples=1000, seed=0)"
    imports = """
from pysensmcda.smaa import smaa2
from pymcdm.methods import TOPSIS
from pymcdm.normalizations import vector_normalization
"""
    (our_time, our_memory), (their_time, their_memory) = (
        in_new_process(work, f"{setup}f, w = table(5000)", warm_up=work, repeats=3)
        for work, setup in ((ours, ""), (theirs, imports))
    )
    job = "`robustness` of `topsis`, 5,000, 1,000 draws"
    yield Row(job, "", our_time, "pysensmcda", their_time, 10)
    yield Row("the same, peak memory", "", our_memory, "pysensmcda", their_memory, 4, "MB")

    result = wb.compare(table(154, 21)[0], maximize="*")
    result = wb.compare(result.source, study=result.study, voters=result.keys)
    draws = np.random.default_rng(0).uniform(0.5, 1.5, (1000, 21))
    draws /= draws.sum(axis=1, keepdims=True)
    wb.robustness(result, draws=20)
    our_time = seconds(partial(wb.robustness, result, draws=1000))
    their_time = seconds(partial(dense.draws_of_the_core_methods, result.problem.values, draws))
    job = "`robustness` of six methods, 154 x 21, 1,000 draws"
    yield Row(job, "", our_time, "NumPy and ARPACK", their_time, 10)


def classes() -> Iterator[Row]:
    ours, theirs, our_value, their_value = classing.speed()
    yield Row("coarse classes, 1,000,000", "", ours, "optbinning", theirs, 2)
    yield Row("their information value", "", our_value, "optbinning", their_value, 0.99, "IV")
    for name, (ours, theirs) in classing.credit_information_values().items():
        if theirs:
            yield Row("the same on `credit`", name, ours, "optbinning", theirs, 1 - 1e-12, "IV")


def all_pairs() -> Iterator[Row]:
    first, second = np.triu_indices(200, 1)
    for shape in ("random", "ties", "correlated"):
        frame = table(200, 100, shape)[0]
        result, values = wb.compare(frame, maximize="*", methods="uti"), frame.to_numpy()
        ours, theirs = in_turns(
            partial(wb.significance, result, test="wilcoxon"),
            partial(wilcoxon, values[first], values[second], zero_method="pratt", axis=1),
        )
        yield Row("Wilcoxon and Holm, 200 x 100", shape, ours, "SciPy", theirs, 2)


def long_to_wide() -> Iterator[Row]:
    def pivoted(long: pd.DataFrame) -> pd.Series:
        wide = long.pivot_table(index="object", columns="task", values="value")
        return wide @ np.ones(wide.shape[1])

    for objects, criteria, runs in ((10_000, 10, 10), (20_000, 10, 5), (1_000, 100, 10)):
        ordered = repeats.equal_objects(np.random.default_rng(0), objects, criteria, runs)
        shuffled = ordered.sample(frac=1, random_state=0)
        for order, long in (("in order", ordered), ("shuffled", shuffled)):
            ours, theirs = in_turns(
                partial(wb.compare, long, maximize="*", methods="uti", **repeats.LONG),
                partial(pivoted, long),
            )
            case = f"{runs} runs, {order}"
            yield Row(
                f"1,000,000 long rows of {criteria} criteria to `uti`",
                case,
                ours,
                "`pivot_table`",
                theirs,
                1,
            )


def reading() -> Iterator[Row]:
    frame = table(1_000_000)[0]
    named = frame.rename(index="object {}".format).rename_axis("name").reset_index()
    cases = {"numbers": frame, "names": named, "names, 3 decimals": named.round(3)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for case, content in cases.items():
            content.to_csv(path, index=False)
            ours, theirs = in_turns(partial(wb.read, path), partial(pd.read_csv, path), turns=3)
            yield Row("reading a CSV, 1,000,000", case, ours, "pandas", theirs, 1 / 3)


def start_up() -> Iterator[Row]:
    rank = partial(run_python, "-m", "workbench", "rank", "cars")
    ours, theirs = in_turns(rank, partial(run_python, "-c", "import pandas, scipy.stats"))
    yield Row("`workbench rank cars`", "", ours, "importing pandas and SciPy", theirs, 1 / 1.5)
    times = []
    for _ in range(2):
        with tempfile.TemporaryDirectory() as folder:
            times.append([seconds(partial(rank, NUMBA_CACHE_DIR=folder), 1) for _ in range(2)])
    first, second = np.min(times, axis=0)
    yield Row("its first run after installing", "", first, "its second run", second, 1 / 4)


JOBS = (
    drape,
    dom,
    core_memory,
    pareto,
    promethee,
    uti_topsis_vikor,
    robustness,
    classes,
    all_pairs,
    long_to_wide,
    reading,
    start_up,
)
