import numpy as np

import workbench as wb


@wb.method(
    "wpm",
    title="Weighted product",
    uses_weights=True,
    suits=(
        "Positive amounts with a true zero, such as prices, where twice as much means the same"
        " everywhere."
    ),
    references=[
        "Triantaphyllou (2000), Multi-Criteria Decision Making Methods: A Comparative Study."
    ],
)
def wpm(problem: wb.Problem) -> np.ndarray:
    """Multiply each object's ratios to the best value, each raised to its weight.

        score(i) = product over j of (x(i, j) / max x) ^ w(j), with min x / x(i, j) for a cost

    The order of two objects depends neither on the units nor on the other objects. All values must
    be positive.
    """
    return np.exp(wb.kernels.scaled_sum(_log_ratios(problem), 0.0, 1.0, problem.weights))


@wpm.batch
def under_many_weights(problem: wb.Problem, weights: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(weights @ _log_ratios(problem).T))


def _log_ratios(problem: wb.Problem) -> np.ndarray:
    least = np.minimum(problem.worst, problem.best)
    if least.min() <= 0:
        each = problem.settings[least.argmin()]
        treated = (
            "distance from the target"
            if each.target is not None
            else "logarithm"
            if each.log
            else "value"
        )
        raise wb.NotApplicable(
            f"It needs positive values, and the lowest {treated} of '{each.name}' is"
            f" {least.min():g}."
        )
    ratios = np.log(problem.values)
    ratios -= np.log(problem.best)
    ratios *= problem.directions
    return np.asarray(ratios)
