"""Offer pymcdm's methods in the workbench, as pymcdm-aras, pymcdm-copras and so on."""

import numpy as np

import workbench as wb

NAMES = ("ARAS", "CODAS", "COPRAS", "EDAS", "MABAC", "MARCOS", "MOORA", "OCRA", "WASPAS")


def offer(name: str) -> None:
    def rank(problem: wb.Problem) -> np.ndarray:
        from pymcdm import methods  # slow to import, so only when a method runs

        if problem.values.min() <= 0:
            raise wb.NotApplicable("It needs positive values.")
        if name in ("COPRAS", "MOORA") and (problem.directions > 0).all():
            raise wb.NotApplicable("It needs a criterion to minimize.")
        method = getattr(methods, name)()
        scores = method(
            problem.values.copy(),
            problem.weights.copy(),
            problem.directions.copy(),
            validation=False,
        )
        return np.asarray(scores)

    rank.__doc__ = f"{name}, as pymcdm computes it."
    wb.method(f"pymcdm-{name.lower()}", title=f"{name} (pymcdm)", uses_weights=True)(rank)


for name in NAMES:
    offer(name)
