import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.linear_model import LinearRegression

import workbench as wb
from workbench.analyses.experts.view import experts_view

NAMES = list("abcd")
PLANTED, STATED = np.array([0.5, 0.3, 0, 0.2]), np.array([0.1, 0.2, 0.3, 0.4])
WEIGHTS = dict(zip(NAMES, 10 * STATED, strict=True))
CORNERS = pd.DataFrame(
    {"x": [1, 0, 0.4, 0.3, 0.3], "y": [0, 1, 0.7, 0.3, 0.3]}, index=list("pqrst")
)
SEEDS = st.integers(0, 10_000)
quickly = settings(max_examples=10, derandomize=True, deadline=None)


def sample(seed=0):
    """A table in odd units, whose d is a cost, and its scaled values."""
    scaled = np.random.default_rng(seed).random((20, 4))
    scaled = (scaled - scaled.min(axis=0)) / np.ptp(scaled, axis=0)
    return pd.DataFrame(scaled * [10, 2000, 0.1, -5] + 7, columns=NAMES), scaled


def compared(frame, row_weights=None, **experts):
    senses = {"maximize": NAMES[:3], "minimize": "d"} if "d" in frame else {"maximize": "*"}
    return wb.compare(frame, methods="uti", experts=experts, row_weights=row_weights, **senses)


@quickly
@given(SEEDS)
def test_planted_weights_are_recovered_from_some_scores(seed):
    frame, scaled = sample(seed)
    result = compared(frame, scores=dict(enumerate(40 + 55 * scaled[:9] @ PLANTED)))
    opinion = wb.expert_opinion(result)
    np.testing.assert_allclose(opinion.weights["implied"], PLANTED, atol=1e-9)
    np.testing.assert_allclose(result.scores["expert"], scaled @ PLANTED, atol=1e-9)
    assert opinion.explained == pytest.approx(1)
    assert result.voters == ["uti"]


@quickly
@given(SEEDS)
def test_noisy_marks_agree_with_scikit_learn_and_blend_by_trust(seed):
    frame, scaled = sample(seed)
    marks = np.random.default_rng(seed).normal(-scaled @ PLANTED, 0.2)
    peer = LinearRegression(positive=True).fit(scaled, -marks)
    result = compared(
        frame.assign(mark=marks), column="mark", direction="min", weights=WEIGHTS, trust=0.8
    )
    opinion, blend = wb.expert_opinion(result), 0.8 * peer.coef_ / peer.coef_.sum() + 0.2 * STATED
    np.testing.assert_allclose(result.scores["expert"], scaled @ blend, atol=1e-9)
    assert opinion.explained == pytest.approx(peer.score(scaled, -marks))
    for trust, name in ((0, "stated"), (0.8, "reconciled"), (1, "implied")):
        assert opinion.along_trust[trust].tolist() == opinion.ranks[name].tolist()


@pytest.mark.parametrize("gamma", [0, 0.3, 1, 30])
def test_the_ridge_form_minimises_its_objective(gamma):
    frame, scaled = sample()
    scores, index = 100 * scaled[:10] @ [0.9, 0.1, -0.5, 0.2], scaled[:10] @ STATED
    target = np.interp(scores, [scores.min(), scores.max()], [index.min(), index.max()])

    def objective(x):
        return np.sum((x[4] + scaled[:10] @ x[:4] - target) ** 2) + gamma**2 * np.sum(
            (x[:4] - STATED) ** 2
        )

    best = minimize(
        objective, np.r_[STATED, 0], bounds=[(0, None)] * 4 + [(None, None)], tol=1e-14
    ).x[:4]
    result = compared(
        frame, scores=dict(enumerate(scores)), weights=WEIGHTS, form="ridge", gamma=gamma
    )
    np.testing.assert_allclose(
        wb.expert_opinion(result).weights["reconciled"], best / best.sum(), atol=1e-5
    )


@quickly
@given(SEEDS, st.integers(2, 20))
def test_weights_fitted_to_an_order_reproduce_it(seed, length):
    frame, scaled = sample(seed)
    order = np.argsort(-scaled[:length] @ PLANTED).tolist()
    result = compared(frame, order=order)
    opinion = wb.expert_opinion(result)
    assert (np.diff(result.ranks["expert"][order].to_numpy(int)) > 0).all()
    assert opinion.violated.empty
    assert (opinion.weights["lowest"] - 1e-6 <= PLANTED).all()
    assert (opinion.weights["highest"] + 1e-6 >= PLANTED).all()


def test_margin_and_range_of_an_order_worked_by_hand():
    """With w on x: q - r = 0.3 - 0.7 w and r - p = 0.7 - 1.3 w, p - q = 2 w - 1."""
    weights = wb.expert_opinion(compared(CORNERS, order=list("qrp"))).weights
    assert weights.loc["x", ["implied", "lowest", "highest"]].tolist() == pytest.approx(
        [0, 0, 3 / 7], abs=1e-6
    )
    weights = wb.expert_opinion(compared(CORNERS, order=list("rpq"))).weights
    assert weights.loc["x", ["implied", "lowest", "highest"]].tolist() == pytest.approx(
        [17 / 33, 1 / 2, 7 / 13]
    )


def test_an_order_that_cannot_be_met_lists_its_violations():
    result = compared(CORNERS, order=list("sr"))
    opinion = wb.expert_opinion(result)
    assert opinion.weights["implied"].tolist() == pytest.approx([1, 0])
    assert opinion.violated.to_numpy().tolist() == [["s", "r", pytest.approx(0.1)]]
    assert opinion.dominated.to_numpy().tolist() == [["s", "r"]]
    assert [grid.title for grid in experts_view(result).grids[-2:]] == [
        "Pairs still violated",
        "Against the data",
    ]


def test_identical_objects_do_not_spoil_the_rest_of_an_order():
    opinion = wb.expert_opinion(compared(CORNERS, order=list("rpqst")))
    assert opinion.weights.loc["x", "implied"] == pytest.approx(17 / 33)
    assert opinion.violated.to_numpy().tolist() == [["s", "t", 0]]


@pytest.mark.parametrize(("heavy", "x"), [("p", 1 / 2), ("r", 3 / 7)])
def test_row_weights_decide_which_violation_counts(heavy, x):
    """p - q = 2 w - 1 and q - r = 0.3 - 0.7 w cannot both be positive."""
    frame = CORNERS.assign(times=np.where(CORNERS.index == heavy, 9, 1))
    weights = wb.expert_opinion(compared(frame, "times", order=list("pqr"))).weights
    assert weights.loc["x", "implied"] == pytest.approx(x)


def test_too_few_scores_give_even_weights_whatever_the_order_of_columns():
    frame = pd.DataFrame({"x": [0, 1, 0.2], "y": [0, 1, 0.9]})
    result = compared(frame, scores={0: 1, 1: 5})
    assert wb.expert_opinion(result).weights["implied"].tolist() == pytest.approx(
        [0.5, 0.5], abs=1e-3
    )
    assert any("do not pin down" in note for note in result.notes)


@pytest.mark.parametrize("scores", [{"s": 9, "r": 1}, {"s": 2, "r": 2}, {"s": 2}, {"s": 1, "t": 2}])
def test_scores_that_imply_nothing_leave_the_stated_weights_or_no_ranking(scores):
    result = compared(CORNERS, scores=scores, weights={"x": 3, "y": 1})
    np.testing.assert_allclose(result.scores["expert"], CORNERS @ [0.75, 0.25])
    assert any("all 0" in note or "takes two" in note for note in result.notes)
    assert "stated weights, p ranks first" in experts_view(result).finding
    alone = compared(CORNERS, scores=scores)
    assert alone.ranking("expert").ties_all
    assert "gives no weights" in experts_view(alone).finding


def test_the_finding_names_the_widest_contradiction():
    frame, scaled = sample()
    view = experts_view(
        compared(frame, scores=dict(enumerate(scaled @ PLANTED)), weights=WEIGHTS), focus=3
    )
    assert "least consistent on a: they give it 10%, but their scores imply 50%" in view.finding


@pytest.mark.parametrize(
    ("x", "said"),
    [(53, "weights reproduce their order"), (80, "give it 80%, but their order needs at most 54%")],
)
def test_an_order_contradicts_only_weights_outside_its_range(x, said):
    result = compared(CORNERS, order=list("rpq"), weights={"x": x, "y": 100 - x})
    assert said in experts_view(result).finding


@pytest.mark.parametrize(
    ("experts", "said"),
    [
        ({"trust": 1}, "Give the experts' scores"),
        ({"scores": {"p": 1}, "order": ["p"]}, "only one"),
        ({"scores": {"p": 1, "zebra": 2}}, "no object 'zebra'"),
        ({"order": ["p", "q", "p"]}, "twice"),
        ({"order": ["p", "q"], "form": "ridge"}, "needs scores"),
        ({"weights": {"xx": 1}}, "Did you mean 'x'"),
        ({"weights": {"x": 0}}, "all 0"),
        ({"weights": {"x": 1}, "trust": 2}, "trust"),
    ],
)
def test_a_faulty_opinion_is_refused(experts, said):
    with pytest.raises(wb.StudyError, match=said):
        compared(CORNERS, **experts)


def test_an_object_that_the_table_lacks_is_passed_over():
    result = compared(CORNERS, order=["r", "gone", "p", "q"])
    assert result.scores.equals(compared(CORNERS, order=list("rpq")).scores)
    [note] = wb.expert_opinion(result).notes
    assert ("'gone'" in note, note.level, note.settings) == (True, "warning", ("experts.order",))


@pytest.mark.parametrize(
    ("experts", "idle"),
    [
        ({"weights": {"x": 1}, "trust": 0.2}, "trust"),
        ({"scores": {"p": 1, "q": 2}, "form": "ridge"}, "form"),
        ({"scores": {"p": 1, "q": 2}, "weights": {"x": 1}, "gamma": 3}, "gamma"),
        ({"scores": {"p": 1, "q": 2}, "weights": {"x": 1}, "form": "ridge", "trust": 1}, "trust"),
        ({"weights": {"x": 1}, "direction": "min"}, "direction"),
    ],
)
def test_a_setting_without_effect_is_refused(experts, idle):
    with pytest.raises(wb.StudyError) as refusal:
        compared(CORNERS, **experts)
    assert refusal.value.settings == (f"experts.{idle}",)
