"""PROMETHEE net flows without visiting pairs: one sort and a sweep for each criterion."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.compiled import kernel
from workbench.kernels.executor import run_pieces

TOLERANCE = 1e-9  # a difference this close to a threshold, relatively, does not exceed it
CELLS_PER_PIECE = 200_000
TERMS, REACH = 24, 6.5  # enough for a Gaussian to the last digit of a float


class Preference(NamedTuple):
    """One of six shapes, its thresholds of indifference and preference, and its spread."""

    shape: str
    q: float
    p: float
    s: float


def promethee_flows(oriented: Floats, preferences: Sequence[Preference]) -> Floats:
    """Objects by criteria: the mean preference to the other objects, less that for them."""
    numbered, step = list(enumerate(preferences)), max(1, CELLS_PER_PIECE // len(oriented))
    pieces = [numbered[start : start + step] for start in range(0, len(numbered), step)]
    label = "PROMETHEE" if len(pieces) > 1 else ""
    return np.array(
        [flow for flows in run_pieces(_flows, oriented, pieces, label) for flow in flows]
    ).T


def _flows(oriented: Floats, criteria: list[tuple[int, Preference]]) -> list[Floats]:
    flows = []
    for j, preference in criteria:
        values, inverse, whole = np.unique(oriented[:, j], return_inverse=True, return_counts=True)
        counts = whole.astype(np.float64)
        ahead = _preferred(values, counts, preference)
        behind = _preferred(-values[::-1], counts[::-1].copy(), preference)[::-1]
        flows.append(((ahead - behind) / (len(oriented) - 1))[inverse])
    return flows


def _preferred(values: Floats, counts: Floats, preference: Preference) -> Floats:
    """For each of the rising `values`, its summed preference over the objects below it."""
    shape, q, p, s = preference
    total = np.zeros(len(values))
    if shape == "gaussian" and s > 0:
        _add_gaussian(values, counts, s * 2**0.5, np.empty(TERMS), total)
        return total
    ramps = {
        "ushape": [(q, q)],
        "vshape": [(0.0, p)],
        "level": [(q, q), (p, p)],
        "linear": [(q, p)],
    }
    for low, high in (parts := ramps.get(shape, [(0.0, 0.0)])):
        _add_ramp(values, counts, *ramp_ends(low, high), total)
    return total / len(parts)


def ramp_ends(low: float, high: float) -> tuple[float, float]:
    """Thresholds that coincide make a step, which rounding must not trip."""
    step = float(low) * (1 + TOLERANCE)
    return (step, step) if high <= step else (float(low), float(high))


@kernel
def _add_ramp(values: Floats, counts: Floats, low: float, high: float, total: Floats) -> None:
    """Preference rises in a straight line from 0 at a lead of `low` to 1 at a lead of `high`.

    The leads on the line are summed in a sliding window. Unlike prefix sums, that keeps its digits
    when the values are far larger than the thresholds.
    """
    tail = head = 0
    beyond = inside = excess = 0.0
    for i in range(1, len(values)):
        while values[i] - values[tail] > high:
            if tail < head:
                inside -= counts[tail]
                excess -= counts[tail] * (values[i - 1] - values[tail] - low)
            beyond += counts[tail]
            tail += 1
        head = max(head, tail)
        excess = excess + inside * (values[i] - values[i - 1]) if inside else 0.0
        while values[i] - values[head] > low:
            inside += counts[head]
            excess += counts[head] * (values[i] - values[head] - low)
            head += 1
        total[i] += beyond + excess / (high - low) if inside else beyond


@kernel
def _add_gaussian(
    values: Floats, counts: Floats, unit: float, moments: Floats, total: Floats
) -> None:
    """Preference is 1 - exp(-(lead / unit)^2), summed by the fast Gauss transform.

    Near a centre, exp(-(a - b)^2) = exp(-a^2) exp(-b^2) sum of a^k (2 b)^k / k!, so the lower
    values b enter through a few moments. The centre moves on whenever a would pass 0.5.
    """
    origin, below, source = values[0], 0.0, 0
    for i in range(len(values)):
        if i == 0 or values[i] - origin > unit:
            origin, source = values[i], i
            while source and origin - values[source - 1] < REACH * unit:
                source -= 1
            for k in range(TERMS):
                moments[k] = 0.0
        while source < i:
            b = (values[source] - origin) / unit - 0.5
            term = counts[source] * np.exp(-b * b)
            for k in range(TERMS):
                moments[k] += term
                term *= 2 * b
            source += 1
        a, series = (values[i] - origin) / unit - 0.5, 0.0
        for k in range(TERMS - 1, -1, -1):
            series = series * (a / (k + 1)) + moments[k]
        total[i] += below - np.exp(-a * a) * series
        below += counts[i]
