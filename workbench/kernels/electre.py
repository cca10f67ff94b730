"""ELECTRE III: how credibly each object outranks the others, less how credibly they outrank it."""

import numpy as np

from workbench.arrays import Floats
from workbench.kernels.codes import Coded
from workbench.kernels.compiled import inlined, kernel
from workbench.kernels.promethee import ramp_ends
from workbench.kernels.tiles import PADDING, counts_as_x, in_batches, pair_sums

WIDTH = 256
BEYOND_RANGE = 1e100  # a threshold that no lead reaches
STEEP = 1e300  # the slope of a step


def electre_flows(
    coded: Coded, oriented: Floats, weights: Floats, q: Floats, p: Floats, v: Floats
) -> Floats:
    """Net credibility over n - 1, for one weighting or several. q <= p <= v are by criterion."""
    table = np.empty(coded.codes.shape)
    # Powers of two bring every criterion's range near 1, exactly, so that no unit is too small.
    powers = -np.frexp(np.ptp(oriented, axis=0))[1]
    table[:, coded.inverse] = np.ldexp(oriented, powers).T
    q, p, v = (np.minimum(np.ldexp(each, powers), BEYOND_RANGE) for each in (q, p, v))
    ends = np.array(
        [[ramp_ends(*pair) for pair in zip(*ramp, strict=True)] for ramp in ((q, p), (p, v))]
    )
    lows, slopes = ends[..., 0], 1 / np.maximum(ends[..., 1] - ends[..., 0], 1 / STEEP)

    def score(some: Floats) -> Floats:
        x = counts_as_x(coded, len(some))
        flows, _ = pair_sums(
            _add_flows, table, np.float64, x, some, lows, slopes, label="ELECTRE", slowness=4
        )
        return flows[:, 0] / (len(oriented) - 1)

    return in_batches(score, coded, weights)


@inlined
def _ramp(lead: float, low: float, slope: float) -> float:
    height = (lead - low) * slope
    height = height if height > 0 else 0.0
    return height if height < 1 else 1.0


@kernel
def _add_flows(
    left: Floats,
    right: Floats,
    diagonal: bool,
    x_left: Floats,
    x_right: Floats,
    y_left: Floats,
    y_right: Floats,
    weights: Floats,
    lows: Floats,
    slopes: Floats,
) -> None:
    """Cell m of `against` and `credible` is for "i outranks m", and m + WIDTH for the reverse."""
    against, credible, back = np.zeros(2 * WIDTH), np.zeros(2 * WIDTH), np.uintp(WIDTH)
    for w in range(len(weights)):
        for first in range(0, right.shape[1], WIDTH):
            last = min(first + WIDTH, right.shape[1])
            for i in range(last if diagonal else left.shape[1]):
                begin = max(first, i - i % PADDING) if diagonal else first
                start, width = np.uintp(begin), np.uintp(last - begin)
                for m in range(2 * WIDTH):
                    against[m] = 0.0
                for j in range(len(left)):
                    own, weight, low, slope = left[j, i], weights[w, j], lows[0, j], slopes[0, j]
                    for m in range(width):
                        lead = right[j, start + m] - own
                        against[m] += weight * _ramp(lead, low, slope)
                        against[m + back] += weight * _ramp(-lead, low, slope)
                for m in range(width):  # the concordance C, and 1 / (1 - C)
                    credible[m], credible[m + back] = 1 - against[m], 1 - against[m + back]
                    against[m] = 1 / (against[m] + 1 / STEEP)
                    against[m + back] = 1 / (against[m + back] + 1 / STEEP)
                for j in range(len(left)):
                    own, low, slope = left[j, i], lows[1, j], slopes[1, j]
                    for m in range(width):
                        lead = right[j, start + m] - own
                        credible[m] *= min(1.0, (1 - _ramp(lead, low, slope)) * against[m])
                        credible[m + back] *= min(
                            1.0, (1 - _ramp(-lead, low, slope)) * against[m + back]
                        )
                total, own_x = 0.0, x_left[w, 0, i]
                for m in range(np.uintp(max(0, i + 1 - begin) if diagonal else 0), width):
                    net = credible[m] - credible[m + back]
                    total += net * x_right[w, 0, start + m]
                    y_right[w, 0, start + m] -= net * own_x
                y_left[w, 0, i] += total
