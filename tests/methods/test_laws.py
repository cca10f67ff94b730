"""Every registered method keeps the laws, and the check of the laws catches those that do not."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import workbench as wb

METHODS = wb.list_methods()
CHOICES = [
    (key, parameter.name, choice)
    for key, method in METHODS.items()
    for parameter in method.parameters
    for choice in parameter.choices
    if choice not in (parameter.default, "goalposts")
]


def test_the_sixteen_methods_are_registered():
    further = "desirability wpm topsis vikor promethee electre copeland poset bod composite"
    assert list(METHODS)[:6] == ["pca", "drape", "uti", "sar", "dom", "pareto"]
    assert set(further.split()) <= set(METHODS)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("key", METHODS)
def test_method_keeps_the_laws(key, seed):
    wb.check_method(key, seed=seed)


@pytest.mark.parametrize(("key", "name", "choice"), CHOICES)
def test_every_choice_of_a_parameter_keeps_the_laws(key, name, choice):
    wb.check_method(key, {name: choice}, seed=2)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, max_side=6),
        elements=st.sampled_from([-2, 0, 0.1, 0.3, 1, 1e6]),
    ),
    st.lists(st.sampled_from([0.1, 0.2, 0.3, 1, 50]), min_size=6, max_size=6),
)
def test_awkward_tables_never_rank_an_object_below_one_it_dominates(values, weights):
    frame = pd.DataFrame(values).add_prefix("c")
    options = {
        "maximize": "*",
        "weights": dict(zip(frame, weights, strict=False)),
        "methods": "all",
    }
    if not np.ptp(values, axis=0).any():
        with pytest.raises(wb.StudyError, match=r"two objects|tells the objects apart"):
            wb.compare(frame, **options)
        return
    result = wb.compare(frame, **options)
    assert not result.failed
    no_worse = (values[:, None] >= values).all(axis=2)
    for key, ranks in result.ranks.assign(consensus=result.consensus["rank"]).items():
        assert (ranks.to_numpy(int)[:, None] <= ranks.to_numpy(int))[no_worse].all(), key


def write_into(problem):
    problem.scaled[0] = 0
    return problem.scaled.sum(axis=1)


@pytest.mark.parametrize(
    ("function", "declared", "law"),
    [
        (
            lambda problem: problem.scaled.sum(axis=1) + 1e-5 * np.arange(problem.n),
            {},
            "order of the rows",
        ),
        (
            lambda problem: problem.scaled.sum(axis=1) + 1e-5 * np.arange(problem.n),
            {},
            "Identical objects",
        ),
        (lambda problem: problem.scaled[:, 0], {}, "order of the columns"),
        (lambda problem: problem.values.sum(axis=1), {}, "below one that it dominates"),
        (
            lambda problem: problem.scaled.sum(axis=1),
            {"ordinal_safe": True},
            "increasing transform",
        ),
        (lambda problem: problem.scaled @ problem.weights, {}, "declare uses_weights"),
        (
            lambda problem: problem.scaled @ (problem.row_weights @ problem.scaled),
            {},
            "declare uses_row_weights",
        ),
        (lambda problem: np.full(problem.n, np.nan), {}, "missing or infinite"),
        (write_into, {}, "read-only"),
    ],
)
def test_the_check_names_the_broken_law(plugins, function, declared, law):
    wb.method("wrong", **declared)(function)
    with pytest.raises(wb.PluginError, match=law):
        wb.check_method("wrong")


def test_the_check_catches_hooks_that_disagree_with_the_method(plugins):
    method = wb.method("hooked", uses_weights=True)(
        lambda problem: problem.scaled @ problem.weights
    )
    method.batch(lambda problem, weights: weights**2 @ problem.scaled.T)
    method.contributions(lambda problem: problem.scaled)
    with pytest.raises(
        wb.PluginError, match=r"(?s)(?=.*batch hook)(?=.*contributions must add up)"
    ):
        wb.check_method("hooked")
