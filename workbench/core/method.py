"""A registered ranking method: its function, what is true of it, and its optional hooks."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.arrays import Floats
from workbench.core.details import Scored
from workbench.core.parameters import Parameter, describe, parameter_model
from workbench.core.problem import Problem
from workbench.messages.errors import NotApplicable, PluginError, StudyError, unknown
from workbench.study.base import Section

Hook = TypeVar("Hook", bound=Callable[..., Any])
Quadratic = bool | float | Callable[[Problem, Mapping[str, Any]], float]
ASSUMED_SECONDS_PER_BILLION_PAIRS = 10.0


@dataclass(eq=False)
class Method:
    key: str
    title: str
    name: str
    measures: bool
    takes_gaps: bool
    function: Callable[..., ArrayLike | Scored]
    ordinal_safe: bool
    uses_weights: bool
    uses_row_weights: bool
    uses_goalposts: bool
    uses_geometric_groups: bool
    quadratic: Quadratic
    suits: str
    references: tuple[str, ...]
    batch_hook: Callable[..., ArrayLike] | None = None
    contributions_hook: Callable[..., ArrayLike] | None = None

    def __call__(self, problem: Problem, **params: Any) -> ArrayLike | Scored:
        return self.function(problem, **params)

    def batch(self, hook: Hook) -> Hook:
        """Decorate `hook(problem, weights, **params)`: k rows of weights to k x n scores."""
        self.batch_hook = hook
        return hook

    def contributions(self, hook: Hook) -> Hook:
        """Decorate `hook(problem, **params)`: n x p terms that sum to score + a constant."""
        self.contributions_hook = hook
        return hook

    @property
    def built_in(self) -> bool:
        return self.function.__module__.startswith("workbench.methods.")

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.function) or self.title

    @property
    def summary(self) -> str:
        return " ".join(self.doc.split("\n\n")[0].split())

    @cached_property
    def _model(self) -> type[Section]:
        try:
            return parameter_model(self.function)
        except (NameError, TypeError) as error:
            raise PluginError(f"The parameters of '{self.key}' cannot be read: {error}") from error

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return describe(self._model)

    def settle(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Every parameter's value: those given, validated, and the defaults of the others."""
        for name in params:
            if name not in self._model.model_fields:
                raise StudyError(unknown(f"'{self.key}' parameter", name, self._model.model_fields))
        given = dict(params)
        for name, value in params.items():
            is_list = any(each.name == name and each.kind == "array" for each in self.parameters)
            if is_list and isinstance(value, str | float | int):  # as typed: "0.5, 0.6"
                given[name] = str(value).strip("[]").replace(",", " ").split()
        return dict(self._model.parse(given, f"Method '{self.key}'"))

    def seconds_per_billion_pairs(self, problem: Problem, params: Mapping[str, Any]) -> float:
        """An estimate of the pairwise work, 0 if there is none."""
        cost = self.quadratic(problem, params) if callable(self.quadratic) else self.quadratic
        return ASSUMED_SECONDS_PER_BILLION_PAIRS if cost is True else float(cost)

    def score(self, problem: Problem, params: Mapping[str, Any]) -> tuple[Floats, Scored]:
        """Run with settled parameters, and check that every object got a finite score."""
        if whole := self.scored_within(problem):
            scores, scored = self.score(whole, params)
            return scores[problem.places], scored.of_part(problem)
        answer = self.function(self._offered(problem), **params)
        scored = answer if isinstance(answer, Scored) else Scored(answer)
        if not self.built_in:  # its faults must show now, and not on some later page
            scored = replace(scored, details=scored.made_details())
            scored.check(self.key)
        given: Any = scored.scores
        if isinstance(given, pd.Series) and not given.index.equals(pd.RangeIndex(problem.n)):
            given = given.reindex(problem.objects)
        return self._checked(given, (problem.n,)), scored

    def score_batch(self, problem: Problem, weights: Floats, params: Mapping[str, Any]) -> Floats:
        """Scores under each row of positive `weights`, through the hook where there is one."""
        if whole := self.scored_within(problem):
            return self.score_batch(whole, weights, params)[:, problem.places]
        if not self.uses_weights:
            return np.broadcast_to(self.score(problem, params)[0], (len(weights), problem.n))
        if self.batch_hook is None:
            return np.array([self.score(problem.with_weights(row), params)[0] for row in weights])
        answer = self.batch_hook(self._offered(problem), weights.copy(), **params)
        return self._checked(answer, (len(weights), problem.n))

    def terms(self, problem: Problem, params: Mapping[str, Any]) -> Floats:
        """Objects x criteria: what each adds to the score. It needs the hook `contributions`."""
        if whole := self.scored_within(problem):
            return self.terms(whole, params)[problem.places]
        if self.contributions_hook is None:
            raise NotApplicable(f"{self.name} is not a sum of one term for each criterion.")
        answer = self.contributions_hook(self._offered(problem), **params)
        return self._checked(answer, (problem.n, problem.p))

    def scored_within(self, problem: Problem) -> Problem | None:
        """A score that measures is taken over all periods, so that it can rise and fall."""
        return problem.whole if self.measures else None

    def _offered(self, problem: Problem) -> Problem:
        if problem.gaps is not None and not self.takes_gaps:
            raise NotApplicable("It needs a value in every cell.")
        return problem if self.built_in else problem.detached()

    def _checked(self, answer: ArrayLike, shape: tuple[int, ...]) -> Floats:
        try:
            scores = np.asarray(answer, dtype=float)
        except (TypeError, ValueError):
            raise PluginError(f"'{self.key}' returned scores that are not numbers.") from None
        if scores.shape != shape:
            raise PluginError(f"'{self.key}' returned scores of shape {scores.shape}, not {shape}.")
        if not np.isfinite(scores).all():
            raise PluginError(f"'{self.key}' returned a score that is missing or infinite.")
        return scores
