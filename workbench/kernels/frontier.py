"""Each row's best weighted sum, under non-negative weights that give no row more than 1.

That is one small linear programme a row, all over the same constraints. Calling a solver for each
costs milliseconds, so they are solved here by walking from corner to corner of the weights'
polytope.
"""

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.kernels.codes import encode
from workbench.kernels.compiled import kernel
from workbench.kernels.dominance import dominance_cost, pareto_layers
from workbench.kernels.executor import report, run_pieces

LABEL = "Benefit of the doubt"
STEPS_PER_PIECE = 2**26
SUMS_AT_ONCE = 2**21
FIRST_BATCH = 128
FLAT = 1e-11  # a slope below this, along an edge of unit length, is rounding


def best_weighted_sums(table: Floats) -> tuple[Floats, Floats]:
    """The best sums of a table of values from 0 to 1, and the weights that reach each."""
    coded = encode(table)
    rows, outer = np.empty((coded.size, table.shape[1])), np.empty(coded.size, dtype=bool)
    rows[coded.inverse], outer[coded.inverse] = table, pareto_layers(coded) == 1
    weights = np.empty(rows.shape)
    weights[outer] = _solve_among_themselves(rows[outer])
    if not outer.all():  # only rows that reach 1 can hold another back
        frontier = np.einsum("ij,ij->i", rows[outer], weights[outer]) > 1 - 1e-6
        weights[~outer] = _solve(rows[~outer], rows[outer][frontier], LABEL)
    sums = np.einsum("ij,ij->i", rows, weights)
    return np.where(sums > 1 - 1e-9, 1.0, sums)[coded.inverse], weights[coded.inverse]


def frontier_cost(sample: Floats, rows: int) -> float:
    """At most the seconds for a billion pairs, for so many `rows` like the shuffled `sample`.

    Nearly all of it goes on the rows that nothing dominates. Their share falls like a power of the
    table's size.
    """
    quarter = sample[: len(sample) // 4 + 1]
    fewer, share = (np.mean(pareto_layers(encode(part)) == 1) for part in (quarter, sample))
    share *= min(1, share / fewer) ** (np.log(rows / len(sample)) / np.log(4))
    p = sample.shape[1]
    pairs = share**2 + (1 - share) * min(share, 10 * p / rows)
    return float(dominance_cost(p) + (90 + 6 * p) * pairs)


def _solve_among_themselves(rows: Floats) -> Floats:
    """Few rows ever hold another back, so the programmes start with only those known to.

    Weights that lift some other row past 1 reveal one more such row, and are worked out again.
    """
    if len(rows) <= 2 * FIRST_BATCH:
        return _solve(rows, rows, LABEL)
    limiting = np.zeros(len(rows), dtype=bool)
    limiting[rows.argmax(axis=0)] = True
    weights, waiting = np.empty(rows.shape), np.argsort(-rows.sum(axis=1))
    while len(waiting):
        report(LABEL, len(rows) - len(waiting), len(rows))
        batch, waiting = np.split(waiting, [max(FIRST_BATCH, int(limiting.sum()))])
        weights[batch] = _solve(rows[batch], rows[limiting])
        highest = _highest_rows(weights[batch], rows)
        lifted = np.einsum("ij,ij->i", weights[batch], rows[highest]) > 1 + 1e-14
        again = lifted & ~limiting[highest]
        limiting[highest[again]] = True
        waiting = np.r_[waiting, batch[again]]
    report(LABEL, len(rows), len(rows))
    return weights


def _highest_rows(weights: Floats, rows: Floats) -> Integers:
    """Under each row of `weights`, which of `rows` has the largest sum."""
    step = max(1, SUMS_AT_ONCE // len(rows))
    parts = np.split(weights, range(step, len(weights), step))
    return np.concatenate([(part @ rows.T).argmax(axis=1) for part in parts])


def _solve(rows: Floats, limiting: Floats, label: str = "") -> Floats:
    p = rows.shape[1]
    normals = np.ascontiguousarray(np.vstack([-np.eye(p), limiting]).T)
    turns = max(p, 30)  # a dense frontier takes many, however few the criteria
    step = max(1, STEPS_PER_PIECE // (turns * normals.size))
    pieces = [rows[start : start + step] for start in range(0, len(rows), step)]
    return np.vstack(list(run_pieces(_solve_piece, normals, pieces, label)))


def _solve_piece(normals: Floats, rows: Floats) -> Floats:
    p, m = normals.shape
    weights = np.empty(rows.shape)
    room = np.empty((p, p)), np.empty(p, np.int64), np.empty(m), np.empty(m)
    _walk(normals, rows, weights, *room)
    return weights


@kernel
def _walk(
    normals: Floats,
    rows: Floats,
    weights: Floats,
    edges: Floats,
    tight: Integers,
    slack: Floats,
    rate: Floats,
) -> None:
    """The simplex method from the origin.

    Edge r has unit length, and leaves only the constraint `tight[r]`.

    The first p constraints keep the weights non-negative. Long walks turn to Bland's rule, lest
    they cycle.
    """
    p, m = normals.shape
    for i in range(len(rows)):
        for k in range(m):
            slack[k] = k >= p
        for r in range(p):
            tight[r] = r
            for j in range(p):
                edges[r, j] = r == j
        for turn in range(1000 * (p + 10)):
            bland = turn > 10 * (p + 10)
            edge, steepest = -1, FLAT
            for r in range(p):
                gain = 0.0
                for j in range(p):
                    gain += rows[i, j] * edges[r, j]
                if gain > FLAT and (
                    edge < 0 or (tight[r] < tight[edge] if bland else gain > steepest)
                ):
                    edge, steepest = r, gain
            if edge < 0:
                break
            for k in range(m):
                rate[k] = 0.0
            for j in range(p):
                along = edges[edge, j]
                for k in range(m):
                    rate[k] += normals[j, k] * along
            reach = np.inf
            for k in range(m):
                if slack[k] + 1e-14 < reach * rate[k] and rate[k] > FLAT / 2:
                    reach = (slack[k] + 1e-14) / rate[k]
            if reach == np.inf:
                break
            hit = -1  # of the constraints met at once, the one met most squarely
            for k in range(m):
                met = slack[k] <= reach * rate[k] and rate[k] > FLAT / 2
                if met and (hit < 0 or (not bland and rate[k] > rate[hit])):
                    hit = k
            length = slack[hit] / rate[hit]
            for k in range(m):
                slack[k] = max(slack[k] - length * rate[k], 0.0)
            slack[hit], tight[edge] = 0.0, hit
            for r in range(p):
                if r != edge:
                    lean, size = 0.0, 0.0
                    for j in range(p):
                        lean += normals[j, hit] * edges[r, j]
                    for j in range(p):
                        edges[r, j] -= lean / rate[hit] * edges[edge, j]
                        size += edges[r, j] ** 2
                    for j in range(p):
                        edges[r, j] /= np.sqrt(size)
            for j in range(p):
                edges[edge, j] = -edges[edge, j]
        else:
            slack[0] = np.nan  # no answer is better than a wrong one
        for j in range(p):
            weights[i, j] = slack[j]
