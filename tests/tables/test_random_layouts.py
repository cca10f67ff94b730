"""One random table, laid out as people lay out their worked sheets."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import workbench as wb
from tests.tables.sheets import as_csv, beside
from workbench.tables.draft import RowQuestion

NAMES = [
    "Alder",
    "Birch",
    "Cedar",
    "Damson",
    "Elm",
    "Fir",
    "Ginkgo",
    "Hazel",
    "Ironwood",
    "Juniper",
    "Kapok",
    "Larch",
]
HEADINGS = ["hinta", "laatu", "aika", "takuu", "huolto", "teho"]
SIGNS = [("1", "-1"), ("+", "-"), ("max", "min"), ("benefit", "cost"), ("b", "nb")]
STATISTICS = [
    lambda x, signs: x.sum(axis=0),
    lambda x, signs: x.mean(axis=0),
    lambda x, signs: np.sqrt((x**2).sum(axis=0)),
    lambda x, signs: (x**2).sum(axis=0),
    lambda x, signs: x.std(axis=0, ddof=1),
]


def random_table(random):
    height, width = random.integers(4, 13), random.integers(3, 7)
    kinds = [
        lambda: random.integers(1, 10, height),
        lambda: random.integers(30, 90, height) * 10,
        lambda: random.uniform(2, 9, height).round(1),
        lambda: random.lognormal(5, 1, height).round(2),
    ]
    values = np.column_stack([kinds[random.integers(4)]() for _ in range(width)]).astype(float)
    names = NAMES[:height] if random.random() < 0.6 else [f"A{row + 1}" for row in range(height)]
    return names, HEADINGS[:width], values


def rows_of(names, values):
    return [[name, *(f"{v:.10g}" for v in row)] for name, row in zip(names, values, strict=True)]


def laid_out(random, names, headings, values, signs, weights):
    """The sheet, and whether it gives directions and weights."""

    def pick(*choices):
        return choices[random.integers(len(choices))]

    up, down = pick(*SIGNS)
    sign_row = [pick("Type", "Suunta", ""), *(up if sign > 0 else down for sign in signs)]
    weight_row = [pick("Weights", "Merkitys", "w", ""), *(weights * pick(1, 100)).round(4)]
    places = {place: [] for place in ("above", "top", "foot", "side", "list", "heading", "none")}
    places[pick(*places)].append(sign_row)
    places[pick("above", "top", "foot", "side", "list", "none")].append(weight_row)

    header = [pick("Toimittaja", ""), *headings]
    if places["heading"]:
        header[1:] = [
            f"{a} ({'max' if b > 0 else 'min'})" for a, b in zip(headings, signs, strict=True)
        ]
    working = [
        [pick("Kaikki", "Avarage", "Sum", "", "xx"), *pick(*STATISTICS)(values, signs).round(4)]
        for _ in range(pick(0, 0, 1, 2))
    ]
    if pick(False, False, True):
        best, worst = (np.where(signs * side > 0, values.max(0), values.min(0)) for side in (1, -1))
        working += [[pick("A+", "Paras"), *best], [pick("A-", "Huonoin"), *worst]]
    foot = pick(working + places["foot"], places["foot"] + working)
    rows = [*places["above"], header, *places["top"], *rows_of(names, values)]
    rows = pick([], [["Tarjoukset"]], [["Tarjoukset"], []]) + rows + pick([], [[]]) + foot

    normalised = [header, *rows_of(names, values / np.sqrt((values**2).sum(axis=0)))]
    if places["side"]:
        rows = beside(rows, [["", *headings], *places["side"]], pick(1, 2), pick(0, 1))
    if places["list"]:
        titled = [[row[0] or f"x{at}", *row[1:]] for at, row in enumerate(places["list"])]
        listed = [list(each) for each in zip(["Kriteeri", *headings], *titled, strict=True)]
        rows = pick(beside(rows, listed), [*rows, [], *listed], [*listed, [], *rows])
    if pick(True, False):
        below = [*rows, *pick([[]], [[], ["Normalisoitu"]], [[], []]), *normalised]
        rows = pick(below, below, beside(rows, normalised))
    return (
        rows,
        not places["none"] or sign_row not in places["none"],
        weight_row not in places["none"],
    )


def outcome(seed):
    """'read' or 'asked'. Anything else fails."""
    random = np.random.default_rng(seed)
    names, headings, values = random_table(random)
    signs = random.permutation([1, -1, *random.choice([1, -1], len(headings) - 2)])
    weights = (random.multinomial(20 - len(headings), [1 / len(signs)] * len(signs)) + 1) / 20
    rows, has_signs, has_weights = laid_out(random, names, headings, values, signs, weights)
    try:
        table = wb.read(as_csv(rows))
    except RowQuestion:
        return "asked"
    columns = [table.resolve(each) for each in headings]
    assert (list(table.frame.index), list(table.frame)) == (names, columns)
    assert_allclose(table.frame, values)
    assert table.directions == (dict(zip(columns, signs, strict=True)) if has_signs else {})
    assert list(table.weights) == (columns if has_weights else [])
    if has_weights:
        found = np.array([*table.weights.values()])
        assert_allclose(found / found.sum(), weights)
    return "read"


def test_a_worked_sheet_gives_the_clean_table_or_a_question():
    outcomes = [outcome(seed) for seed in range(80)]
    assert outcomes.count("read") >= 68


@pytest.mark.parametrize("named", [True, False])
def test_a_table_of_objects_keeps_every_row(named):
    asked = 0
    for seed in range(60):
        names, headings, values = random_table(np.random.default_rng(seed))
        rows = [["name", *headings], *rows_of(names, values)]
        try:
            table = wb.read(as_csv(rows if named else [row[1:] for row in rows]))
            assert_allclose(table.frame, values)
        except RowQuestion:
            asked += 1
    assert asked <= 1
