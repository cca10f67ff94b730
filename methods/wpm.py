import numpy as np

import workbench as wb


@wb.method(
    "wpm",
    title="Weighted product",
    name="Weighted product",
    uses_weights=True,
    suits=(
        "Positive amounts with a true zero, such as prices,"
        " where twice as much means the same everywhere."
    ),
    references=[
        wb.Reference(
            ["Triantaphyllou, E."],
            2000,
            "Multi-Criteria Decision Making Methods: A Comparative Study",
            "Kluwer",
            kind="book",
        )
    ],
)
def wpm(problem: wb.Problem) -> wb.Scored:
    """Multiply each object's ratios to the best value, each raised to its weight.

        score(i) = product over j of (x(i, j) / max x) ^ w(j), with min x / x(i, j) for a cost

    The order of two objects depends neither on the units nor on the other objects. All values must
    be positive, and none a logarithm.
    """
    logs = wb.kernels.scaled_sum(_log_ratios(problem), 0.0, 1.0, problem.weights)
    return wb.Scored(np.exp(logs), term_size=0.0)


@wpm.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(weights @ _log_ratios(problem).T))


def _log_ratios(problem: wb.Problem) -> np.ndarray:
    if problem.zeroless.any():
        j = problem.zeroless.argmax()
        what = "logarithm of" if problem.logged[j] else "date in"
        raise wb.NotApplicable(
            f"It needs a true zero, and the {what} '{problem.criteria[j]}' has none."
        )
    least = np.minimum(problem.values.min(axis=0), problem.best)
    if least.min() <= 0:
        each = problem.settings[least.argmin()]
        what = "value" if each.target is None else "distance from the target"
        raise wb.NotApplicable(
            f"It needs positive values, and the lowest {what} of '{each.name}' is {least.min():g}."
        )
    ratios = np.log(problem.values)
    ratios -= np.log(problem.best)
    ratios *= problem.directions
    return np.asarray(ratios)
