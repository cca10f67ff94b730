"""Slow, readable twins of the kernels, on dense n x n tables, and the tables to try them on.

Every twin takes oriented values (objects by criteria, more is better) and weights that sum to 1.
"""

from itertools import permutations

import numpy as np

SHAPES = ("random", "ties", "duplicates", "correlated", "chain", "opposed", "two_blocks")


def table(shape, n, p, seed=0):
    random = np.random.default_rng([seed, n, p])
    noise, trend = random.normal(size=(n, p)), random.normal(size=(n, 1))
    return {
        "random": noise,
        "ties": random.integers(0, 4, (n, p)).astype(float),
        "duplicates": noise[random.integers(0, max(2, n // 3), n)],
        "correlated": trend + 0.1 * noise,
        "chain": np.tile(trend, p),
        "opposed": trend * (-1) ** np.arange(p) + 0.01 * noise,
        "two_blocks": noise + 100 * (np.arange(n) % 2)[:, None],
    }[shape]


def weighting(kind, p, seed=0):
    random = np.random.default_rng([seed, p])
    weights = {
        "equal": np.ones(p),
        "whole": random.integers(1, 6, p) / 10,
        "uneven": random.random(p) + 0.01,
    }
    return weights[kind] / weights[kind].sum()


def won(x, weights):
    """The weight of the criteria on which the row's object beats the column's."""
    return sum(
        weight * (column[:, None] > column) for weight, column in zip(weights, x.T, strict=True)
    )


def tournament(x, weights):
    wins = won(x, weights)
    return wins + (1 - wins - wins.T) / 2


def dom(x, weights):
    wins = won(x, weights)
    terms = ((1 + wins) / (1 + wins.T) - 0.5) / 1.5
    return (terms.sum(axis=1) - terms.diagonal()) / (len(x) - 1)


def copeland(x, weights):
    beats = tournament(x, weights) > 0.5 + 1e-9
    return beats.sum(axis=1) - beats.sum(axis=0)


def perron(matrix):
    """By repeated squaring: nothing is subtracted, so even the smallest entries are accurate."""
    previous = np.zeros(len(matrix))
    for _ in range(60):
        matrix = matrix @ matrix
        matrix /= matrix.max()
        vector = matrix.sum(axis=1) / np.linalg.norm(matrix.sum(axis=1))
        if np.allclose(vector, previous, rtol=1e-13, atol=0):
            break
        previous = vector
    return vector


def drape_thresholds(t):
    entries = t[t >= 0.5]
    bands = np.floor(46 * (entries - 0.5) + 1e-9)
    thresholds = np.array([0.5] + [entries[bands == band].max() for band in np.unique(bands)[1:-1]])
    shares = np.diff([*thresholds, entries.max()]) if len(thresholds) > 1 else np.ones(1)
    return thresholds, shares / shares.sum()


def drape(x, weights, alpha=None, thresholds=None):
    """The scores, the thresholds, PWR by threshold and the share of pairs drawn."""
    t, n = tournament(x, weights), len(x)
    alpha = 1 / n if alpha is None else alpha
    thresholds, shares = (
        drape_thresholds(t) if thresholds is None else (thresholds, np.ones(len(thresholds)))
    )
    pwr, drawn = [], []
    for threshold in thresholds:
        draws = np.abs(t - 0.5) <= threshold - 0.5 + 1e-9
        smoothed = 0.5 + (1 - 1e-6) * np.where(draws, 0, t - 0.5)
        pwr.append((alpha + perron(smoothed)) / (alpha + perron(smoothed.T)))
        drawn.append((draws.sum() - n) / (n * (n - 1)))
    return (
        drape_consensus(np.array(pwr).T, shares),
        np.array(thresholds),
        np.array(pwr),
        np.array(drawn),
    )


def drape_consensus(pwr, shares):
    kept = pwr.std(axis=0) > 1e-9
    if not kept.any():
        return np.zeros(len(pwr))
    pwr, s = pwr[:, kept], np.sqrt(shares[kept] / shares[kept].sum())
    z = (pwr - pwr.mean(axis=0)) / pwr.std(axis=0) * s
    _, singular, axes = np.linalg.svd(z, full_matrices=False)
    axis = axes[0] * np.sign(axes[0] @ s)
    repeated = len(singular) > 1 and singular[1] >= singular[0] * (1 - 1e-6)
    return z @ (s if repeated or (axis <= 1e-6).any() else axis)


def dominates(x):
    """Whether the row's object dominates the column's."""
    no_worse = np.ones((len(x), len(x)), bool)
    for column in x.T:
        no_worse &= column[:, None] >= column
    return no_worse & ~no_worse.T


def pareto_layers(x):
    over = dominates(x)
    layers, dominators = np.zeros(len(x), int), over.sum(axis=0)
    while (layers == 0).any():
        front = (layers == 0) & (dominators == 0)
        layers[front] = layers.max() + 1
        dominators -= over[front].sum(axis=0)
    return layers


def exceeds(difference, threshold):
    return difference > threshold * (1 + 1e-9)


def ramp(difference, q, p):
    """0 up to q, 1 from p, straight between them; a step where they coincide."""
    return np.clip((difference - q) / (p - q), 0, 1) if p > q else exceeds(difference, q) * 1.0


def promethee(x, weights, preferences, q, p, s):
    total = np.zeros((len(x), len(x)))
    for j, column in enumerate(x.T):
        d = column[:, None] - column
        total += (
            weights[j]
            * {
                "usual": d > 0,
                "ushape": exceeds(d, q[j]),
                "vshape": ramp(d, 0, p[j]),
                "level": 0.5 * exceeds(d, q[j]) + 0.5 * exceeds(d, p[j]),
                "linear": ramp(d, q[j], p[j]),
                "gaussian": (d > 0) * (1 - np.exp(-(d**2) / (2 * s[j] ** 2))),
            }[preferences[j]]
        )
    return (total.sum(axis=1) - total.sum(axis=0)) / (len(x) - 1)


def electre(x, weights, q, p, v):
    shortfalls = [column - column[:, None] for column in x.T]
    concordance = sum(weights[j] * (1 - ramp(d, q[j], p[j])) for j, d in enumerate(shortfalls))
    credibility = concordance.copy()
    for j, d in enumerate(shortfalls):
        discordance = ramp(d, p[j], v[j])
        strong = discordance > concordance + 1e-12
        credibility[strong] *= (1 - discordance[strong]) / (1 - concordance[strong])
    return (credibility.sum(axis=1) - credibility.sum(axis=0)) / (len(x) - 1)


def average_heights(x):
    """Over every linear extension of distinct rows, by trying all orders."""
    above, below = np.nonzero(dominates(x))
    heights = np.array(list(permutations(range(1, len(x) + 1))))
    return heights[(heights[:, above] > heights[:, below]).all(axis=1)].mean(axis=0)


def lpom(x):
    """LPOM0 and LPOMext of distinct rows."""
    n, over = len(x), dominates(x)
    down = [{i, *np.flatnonzero(over[i])} for i in range(n)]
    up = [{i, *np.flatnonzero(over[:, i])} for i in range(n)]
    apart = [set(range(n)) - down[i] - up[i] for i in range(n)]
    plain = [len(down[i]) * (n + 1) / (n + 1 - len(apart[i])) for i in range(n)]
    extended = []
    for i in range(n):
        counts = [(len(down[i] & apart[y]), len(up[i] & apart[y])) for y in apart[i]]
        extended.append(len(down[i]) + sum(a / (a + b) for a, b in counts))
    return np.array(plain), np.array(extended)


def table_contents(table):
    """All that a table holds, for comparing two of them."""
    frames = [(frame.to_csv(), list(frame.dtypes)) for frame in (table.frame, table.names)]
    typed = {name: cells.text.to_pylist() for name, cells in table.typed.items()}
    return frames, typed, table.directions, table.weights, table.convention
