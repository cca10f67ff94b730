"""The choices that an analyst could have made otherwise, and the ranking under one draw of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from workbench.analyses.robustness.cells import Cells
from workbench.analyses.robustness.reranking import (
    Ranker,
    Ranks,
    voting_notes,
    why_weights_do_nothing,
)
from workbench.analyses.robustness.weight_draws import WeightDraws, in_use, weight_draws
from workbench.arrays import Floats, Integers
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.core.problem import Problem
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import count, listing
from workbench.pipeline.consensus import voter_weights
from workbench.study.robustness import Robustness, Source

SCALING_PARAMETERS = ("scaling", "normalization")
ONLY_ON_REQUEST = (
    "none",
    "goalposts",
)  # one adds up unlike units; the other is minmax wherever it applies


class Draw(NamedTuple):
    """One value for each source. None leaves the study's own."""

    method: str
    scaling: tuple[tuple[str, str, str], ...]  # method, parameter, value
    weights: tuple[float, ...] | None
    gaps: str | None
    noise: int | None  # its seed


@dataclass(frozen=True, eq=False)
class Choices:
    cells: Cells
    ranker: Ranker
    varied: dict[Source, str]  # in words
    methods: list[str]
    method_shares: Floats
    scalings: dict[tuple[str, str], list[str]]
    sampler: WeightDraws
    fillings: Mapping[str, Floats]
    noise: Floats  # by criterion
    noise_rows: Integers  # noise goes by an object's values and name, not by its row

    def draw(self, number: int, stream: int, weights: Floats) -> Draw:
        random = np.random.default_rng([self.sampler.seed, 2 + stream, number])
        method, scaling, gaps, noise = random.random(4)
        rules = list(self.fillings)
        return Draw(
            self.methods[int(np.searchsorted(np.cumsum(self.method_shares)[:-1], method))],
            tuple(
                (*where, options[int(scaling * len(options))])
                for where, options in self.scalings.items()
            ),
            tuple(weights) if "weights" in self.varied else None,
            rules[int(gaps * len(rules))] if rules else None,
            int(noise * 2**53) if "noise" in self.varied else None,
        )

    def problem(self, gaps: str | None, noise: int | None) -> Problem:
        present = self.cells.problem
        if gaps is None and noise is None:
            return present
        raw = present.raw if gaps is None else self.fillings[gaps]
        if noise is not None:
            errors = np.random.default_rng(noise).standard_normal(raw.shape)
            raw = raw * np.exp(errors[self.noise_rows][:, self.sampler.places] * self.noise)
        return self.cells.problem_of(raw)

    def rank(self, problem: Problem, draw: Draw) -> Ranks:
        params: dict[str, Any] = dict(self.ranker.params)
        for key, name, value in draw.scaling:
            params[key] = {**params[key], name: value}
        weights, present = problem.weights, self.cells.problem
        if draw.weights is not None:
            kept = [present.position(name) for name in problem.criteria]
            weights = np.array(draw.weights)[kept]
            if self.sampler.spread is not None:  # a weighting scheme may have moved the centre
                weights *= problem.weights / present.weights[kept]
            weights /= weights.sum()
        return replace(self.ranker, key=draw.method, params=params).under(problem, weights[None])


def open_choices(result: Comparison, settings: Robustness) -> tuple[Choices, list[str]]:
    """The sources in `settings.vary` that have alternatives in this study, and notes."""
    ranker, cells, problem = Ranker.of(result, settings.ranking), Cells.of(result), result.problem
    sampler, asked, notes = weight_draws(result, settings), settings.vary, []
    weighing = "weights" in asked and not why_weights_do_nothing(result, ranker.key)
    if "weights" in asked:
        notes += (
            voting_notes(result, ranker)
            if weighing
            else [why_weights_do_nothing(result, ranker.key)]
        )
    members = ranker.members(problem.has_equal_weights and not weighing)
    telling = [key for key in members if not result.rankings[key].ties_all] or members
    methods = sorted(telling) if "method" in asked and ranker.key == CONSENSUS else [ranker.key]
    if methods != [ranker.key] and (silent := [key for key in members if key not in telling]):
        notes.append(f"Not drawn, for tying every object: {listing(silent, 20, quote=False)}.")
    scalings = _scalings(ranker, members, settings) if "scaling" in asked else {}
    fillings = _fillings(cells) if "gaps" in asked else {}
    if "gaps" in asked and not fillings and result.unranked.str.startswith("no value").any():
        notes.append(
            "Objects with gaps are unranked and stay so. Choose a rule for gaps to vary their"
            " filling."
        )
    noise = _noise(result, settings.noise) if "noise" in asked else np.zeros(problem.p)
    noisy = [
        f"{name} {size:.1%}" for name, size in zip(problem.criteria, noise, strict=True) if size
    ]
    gaps = count(int(np.isnan(cells.raw).sum()), "gap")
    words: dict[Source, str] = {
        "method": ", ".join(methods) * (len(methods) > 1),
        "scaling": "; ".join(
            f"{key}: {', '.join(options)}" for (key, _), options in scalings.items()
        ),
        "weights": sampler.description * weighing,
        "gaps": f"{gaps} filled by {' or '.join(fillings)}" * bool(fillings),
        "noise": listing(noisy, quote=False),
    }
    varied = {source: text for source, text in words.items() if text}
    shares = voter_weights(methods, ranker.consensus) if len(methods) > 1 else np.ones(1)
    rows = _places_by_value(problem, sampler) if noisy else np.arange(0)
    return (
        Choices(
            cells,
            ranker,
            varied,
            methods,
            shares / shares.sum(),
            scalings,
            sampler,
            fillings,
            noise,
            rows,
        ),
        notes,
    )


def _scalings(
    ranker: Ranker, members: list[str], settings: Robustness
) -> dict[tuple[str, str], list[str]]:
    offered = {
        (key, each.name): each.choices
        for key in members
        for each in ranker.methods[key].parameters
        if each.name in SCALING_PARAMETERS and each.choices
    }
    known = dict.fromkeys(choice for choices in offered.values() for choice in choices)
    for name in settings.scalings:
        if known and name not in known:
            raise StudyError("Robustness, scalings: " + unknown("scaling", name, known))
    found = {}
    for (key, name), choices in offered.items():
        own = ranker.params[key].get(name)
        wanted = settings.scalings or [
            each for each in choices if each == own or each not in ONLY_ON_REQUEST
        ]
        if (options := [each for each in choices if each in wanted]) not in ([], [own]):
            found[key, name] = options
    return found


def _fillings(cells: Cells) -> dict[str, Floats]:
    if not np.isnan(cells.raw).any():
        return {}
    own = cells.study.objects
    rules = {rule: own.changed(gaps=rule, gap_group=None) for rule in ("median", "worst")} | {
        own.gaps: own
    }
    return {name: cells.filled(cells.raw, rule) for name, rule in rules.items()}


def _noise(result: Comparison, given: Mapping[str, float]) -> Floats:
    problem = result.problem
    for name in in_use(result, [name for name in given if name != "*"], "noise"):
        if problem.ordinal[problem.position(name)] and given[name]:
            raise StudyError(
                f"'{name}' has levels, which take no noise. Give noise to measured criteria only."
            )
    return np.where(
        problem.ordinal, 0.0, [given.get(name, given.get("*", 0.0)) for name in problem.criteria]
    )


def _places_by_value(problem: Problem, sampler: WeightDraws) -> Integers:
    by_name = np.argsort(np.argsort(problem.objects.astype("str")))
    return np.argsort(np.lexsort([by_name, *problem.raw.T[np.argsort(sampler.places)]]))
