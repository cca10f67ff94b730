import math
import pickle
import statistics

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.expressions import (
    ExpressionError,
    columns_in,
    depends_on_other_rows,
    doubts,
    evaluate,
    quoted,
)
from workbench.expressions.functions import FUNCTIONS, WINDOWS
from workbench.tables.frames import from_frame

GAP = math.nan
TABLE = from_frame(
    pd.DataFrame(
        {
            "x": [4.0, 1.0, 9.0, 4.0, 2.0],
            "holed": [1.0, GAP, 0.0, 3.0, 5.0],
            "origin": ["USA", "Japan", " usa", None, "Côte d'Ivoire"],
            "sold in": ["usa", "USA", "Japan", "USA", None],
            "a-b": [1, 2, 3, 4, 5],
            "2020": [5, 4, 3, 2, 1],
        }
    )
)
ONE_ARGUMENT = "sqrt exp log sin cos tan asin acos atan sinh cosh tanh asinh atanh erf erfc"
CONSTANTS = {
    **{f"{name}(0.3)": getattr(math, name)(0.3) for name in ONE_ARGUMENT.split()},
    "acosh(1.25)": math.log(2),
    "abs(-2.5)": 2.5,
    "pow(2, 10)": 1024,
    "factorial(5)": 120,
    "factorial(0.5)": math.sqrt(math.pi) / 2,
    "floor(-1.5)": -2,
    "ceil(-1.5)": -1,
    "round(2.5)": 3,
    "round(-2.5)": -3,
    "round(2.49)": 2,
    "round(1.005, 2)": 1.01,
    "round(1250, -2)": 1300,
    "round(1e15) - 1e15": 0,
    "min(3, 1, 2)": 1,
    "max(3, 1, 7)": 7,
    "mod(7, 3)": 1,
    "mod(-7, 3)": 2,
    "sgn(-4)": -1,
    "step(0)": 0,
    "step(0.1)": 1,
    "logistic(log(3))": 0.75,
    "logistic(-1000)": 0,
    "gauss(2)": math.exp(-4),
    "atan2(1, -1)": 3 * math.pi / 4,
    "if(-1, 10, 20)": 20,
    "if(0.1, 10, 20)": 10,
    "and(1, 2, -1)": 0,
    "and(1, 2)": 1,
    "or(0, -1)": 0,
    "or(0, -1, 2)": 1,
    "xor(1, 2)": 0,
    "xor(-1, 2)": 1,
    "not(-1)": 1,
    "not(3)": 0,
    "-2^2": -4,
    "2^-1": 0.5,
    "2^3^2": 512,
    "2^-1*4": 2,
    "1 + 2*3 - 8/4/2": 6,
    "5 - 2 - -1": 4,
    "1 + 1 < 3": 1,
    "1 or 0 and 0": 1,
    "1 < 2 and 2 != 2": 0,
    "(2 >= 2) + (2 > 2) + 2*(2 <= 2) + (2 < 2)": 3,
    "100 * 1.1 <= 110": 1,
    "0.1 + 0.2 == 0.3": 1,
    "123456789012345 == 123456789012346": 0,
    "1.5e3 + .5": 1500.5,
    "9^9^9^9": math.inf,
    "1/0 > 1e308": 1,
    "+".join(["1"] * 1000): 1000,
}
COLUMNS = {
    "<row>": [1, 2, 3, 4, 5],
    "0.5 + 0.5*(<row> <= 2)": [1, 1, 0.5, 0.5, 0.5],
    "x<<row>": [0, 1, 0, 0, 1],
    "occurrences(x)": [2, 1, 1, 2, 1],
    "occurrences(x > 3)": [3, 2, 3, 3, 2],
    "occurrences(origin)": [2, 1, 2, GAP, 1],
    "delay(x, 2)": [4, 4, 4, 1, 9],
    "delay(x, 99)": [4, 4, 4, 4, 4],
    "sma(x, 3)": [4, 5 / 2, 14 / 3, 14 / 3, 5],
    "wma(x, 3)": [4, 6 / 3, 33 / 6, 31 / 6, 23 / 6],
    "smm(x, 3)": [4, 2.5, 4, 4, 4],
    "sma(holed, 2)": [1, GAP, GAP, 1.5, 4],
    "smm(holed, 2)": [1, GAP, GAP, 1.5, 4],
    "origin == 'usa'": [1, 0, 1, GAP, 0],
    '"USA" != origin': [0, 1, 0, GAP, 1],
    "origin == 'Côte d''Ivoire'": [0, 0, 0, GAP, 1],
    "origin == `sold in`": [1, 0, 0, GAP, GAP],
    "x == '4'": [1, 0, 0, 1, 0],
    "a-b": [1, 2, 3, 4, 5],
    "`a-b` * `2020`": [5, 8, 9, 8, 5],
    "holed > 0": [1, GAP, 0, 1, 1],
    "holed ^ 0": [1, GAP, 1, 1, 1],
    "not(holed)": [0, GAP, 1, 0, 0],
    "holed and 0": [0, 0, 0, 0, 0],
    "holed and 1": [1, GAP, 0, 1, 1],
    "holed or 1": [1, 1, 1, 1, 1],
    "holed or 0": [1, GAP, 0, 1, 1],
    "if(holed, 1, 2)": [1, GAP, 2, 1, 1],
    "if(x > 1, holed, 7)": [1, 7, 0, 3, 5],
}


@pytest.mark.parametrize("text", [*CONSTANTS, *COLUMNS], ids=lambda text: text[:30])
def test_values_worked_out_by_hand(text):
    expected = COLUMNS[text] if text in COLUMNS else [CONSTANTS[text]] * 5
    np.testing.assert_allclose(evaluate(text, TABLE), expected, rtol=1e-13)


def test_every_function_has_a_worked_value():
    tested = " " + " ".join([*CONSTANTS, *COLUMNS])
    assert not [
        name for name in (*FUNCTIONS, *WINDOWS) if name.isidentifier() and f" {name}(" not in tested
    ]


def test_counts_and_windows_see_only_the_given_rows_but_row_numbers_are_the_tables():
    rows = np.array([1, 2, 3])
    assert evaluate("occurrences(x)", TABLE, rows).tolist() == [1, 1, 1]
    assert evaluate("delay(x, 1)", TABLE, rows).tolist() == [1, 1, 9]
    assert evaluate("<row>", TABLE, rows).tolist() == [2, 3, 4]
    assert evaluate("sma(x, 2)", TABLE, rows[:0]).tolist() == []


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(-99, 99), min_size=1, max_size=12), st.integers(1, 14))
def test_windows_agree_with_a_loop(values, k):
    table = from_frame(pd.DataFrame({"x": values}))
    last = [values[max(0, end - k) : end] for end in range(1, len(values) + 1)]
    for name, summary in {
        "sma": statistics.fmean,
        "wma": lambda window: statistics.fmean(window, range(1, len(window) + 1)),
        "smm": statistics.median,
    }.items():
        assert evaluate(f"{name}(x, {k})", table) == pytest.approx([summary(each) for each in last])


@pytest.mark.parametrize(
    ("text", "position", "said"),
    [
        ("x.__class__", 2, "not '.'"),
        ("import os", 8, "not 'os'"),
        ("__import__('os')", 1, "no function '__import__'"),
        ("x[0]", 2, "not '['"),
        ("lambda: 1", 7, "not ':'"),
        ("(" * 500 + "1" + ")" * 500, 42, "nested more than 40"),
        ("-" * 500 + "1", 42, "nested more than 40"),
        ("2^" * 500 + "1", 83, "nested more than 40"),
        ("1+" * 5000 + "1", 2001, "limit is 2,000"),
        ("", 1, "ends where"),
        ("(x + 1", 7, "closing bracket"),
        ("x = 1", 3, "Compare with =="),
        ("x ** 2", 3, "power with ^"),
        ("x <= 1,000", 7, "thousands"),
        ("1 < x < 5", 7, "chained"),
        ("1 + holde", 5, "Did you mean 'holed'"),
        ("2 * sqr(x)", 5, "Did you mean 'sqrt'"),
        ("pow(x)", 1, "2 arguments, not 1"),
        ("sma(x, 0)", 1, "whole number from 1"),
        ("sma(x, x)", 1, "whole number from 1"),
        ("delay(x, 1.5)", 1, "whole number from 0"),
        ("1 + origin", 5, "holds text"),
        ("origin < 'USA'", 1, "holds text"),
        ("'sold in' + 1", 1, "`sold in`"),
        ("origin == 'USA", 11, "never closed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_expression_is_refused_with_its_position(text, position, said):
    with pytest.raises(ExpressionError) as caught:
        evaluate(text, TABLE)
    message = str(pickle.loads(pickle.dumps(caught.value)))
    assert f"at position {position}:" in message
    assert said in message
    assert len(message) < 600


WORDS = [
    *FUNCTIONS,
    *WINDOWS,
    "occurrences",
    "x",
    "holed",
    "origin",
    "'usa'",
    "<row>",
    "0",
    "2",
    "1e999",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.recursive(
        st.sampled_from(WORDS[-8:]),
        lambda inner: st.builds(
            lambda word, parts: (
                f"{word}({', '.join(parts)})" if word.isidentifier() else word.join(parts)
            ),
            st.sampled_from(WORDS[:-7]),
            st.lists(inner, min_size=1, max_size=3),
        ),
        max_leaves=6,
    )
)
def test_any_combination_gives_a_column_or_a_position(text):
    try:
        assert evaluate(text, TABLE).shape == (5,)
    except ExpressionError as error:
        assert 1 <= error.position <= len(text) + 1


@pytest.mark.parametrize("name", ["plain", "two words", "a`b", "2020", "and", "größe", "<row>"])
def test_any_name_can_be_quoted(name):
    table = from_frame(pd.DataFrame({name: [3.0, 5.0]}))
    assert evaluate(f"2 * {quoted(name)}", table).tolist() == [6, 10]


def test_what_an_expression_rests_on():
    assert columns_in("x / `a-b` + x * (origin == 'holed')", TABLE) == ["x", "a-b", "origin"]
    assert columns_in("sold in", TABLE) == ["sold in"]
    assert not depends_on_other_rows("log(x) + 1", TABLE)
    assert all(
        depends_on_other_rows(text, TABLE) for text in ("<row>", "occurrences(x)", "sma(x, 2)")
    )


def test_sure_slips_are_refused_and_likely_ones_pointed_out():
    with pytest.raises(ExpressionError, match="Did you mean 'Japan'"):
        doubts("origin != 'Japn'", TABLE)
    for text in ("2020 > 3", "x > 2020 / 2"):
        with pytest.raises(ExpressionError, match="`2020`"):
            doubts(text, TABLE)
    assert "`2020`" in doubts("x < 2020", TABLE)[0]
    assert "no value 'Mexico'" in doubts("origin != 'Mexico'", TABLE)[0]
    assert doubts("origin != 'japan' and `2020` > 3", TABLE) == []
