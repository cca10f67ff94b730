"""The ranking and consensus stages for many weightings at once, without details or notes."""

import hashlib
import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from workbench.arrays import Booleans, Floats
from workbench.core.comparison import Comparison
from workbench.core.method import Method
from workbench.core.problem import Problem
from workbench.core.ranking import CONSENSUS
from workbench.core.registry import find_method, method_names
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import NotApplicable, PluginError, StudyError, WorkbenchError
from workbench.messages.notes import Note
from workbench.pipeline.ballot import Ballot, combine, evenness
from workbench.pipeline.methods import settle_methods
from workbench.study.study import Study


class Ranked(NamedTuple):
    """Each field is weightings by objects."""

    scores: Floats
    ranks: Floats
    midranks: Floats


class _Methods(dict[str, Method]):
    """Built-in methods travel to a cluster by key. Plugins go by value, as workers lack them."""

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # comes with Dask

        plugins = {}
        for key, method in self.items():
            module = method.function.__module__
            if module.startswith("plugin:"):
                cloudpickle.register_pickle_by_value(sys.modules[module])
            if not method.built_in:
                plugins[key] = replace(method)  # without its cached model of the parameters
        return _unpack, (list(self), cloudpickle.dumps(plugins))


def _unpack(keys: list[str], packed: bytes) -> _Methods:
    plugins = pickle.loads(packed)
    return _Methods({key: plugins.get(key) or find_method(key) for key in keys})


@dataclass(frozen=True, eq=False)
class Ranker:
    """One method of a study, or its consensus. It can be sent to a cluster.

    `term_sizes` tell each method's ties from rounding. `held` has the rankings of methods that the
    change at hand cannot reach.
    """

    key: str
    methods: Mapping[str, Method]
    params: Mapping[str, Mapping[str, Any]]
    ballot: Ballot
    term_sizes: Mapping[str, float | None]
    held: Mapping[str, Ranked] = field(default_factory=dict)

    @classmethod
    def of(cls, result: Comparison, key: str, study: Study | None = None) -> Self:
        """The ranker of the result's own study, or of a changed `study`."""
        if reason := outside_reason(result, key):
            raise StudyError(
                f"{reason} Choose the consensus or a method.", settings=["robustness.ranking"]
            )
        study = settle_methods(study or result.settled)[0]
        run = [each for each in study.methods.run if each not in result.failed]
        methods = {each: find_method(each) for each in (run if key == CONSENSUS else [key])}
        params = {each: dict(study.methods.params.get(each, {})) for each in methods}
        ballot = Ballot.of(study, run)
        term_sizes = {name: ranking.term_size for name, ranking in result.rankings.items()}
        return cls(key, _Methods(methods), params, ballot, term_sizes)

    @property
    def members(self) -> tuple[str, ...]:
        """The methods that decide this ranking."""
        return self.ballot.keys if self.key == CONSENSUS else (self.key,)

    def holding(self, held: Mapping[str, Ranked]) -> Self:
        return replace(self, held=held)

    def with_scaling(self, key: str, parameter: str, scaling: str) -> Self:
        """With another value of one method's parameter."""
        if self.params[key].get(parameter) == scaling:
            return self
        params = {**self.params, key: {**self.params[key], parameter: scaling}}
        return replace(self, params=params, term_sizes={**self.term_sizes, key: None})

    def for_other_weights(self, result: Comparison) -> Self:
        """For the result's own problem: methods that ignore weights keep their rankings."""
        held = {
            key: Ranked(each.scores[None], each.ranks[None], each.midranks[None])
            for key, each in result.rankings.items()
            if key in self.methods and not self.methods[key].uses_weights
        }
        return self.holding(held)

    def under(self, problem: Problem, weights: Floats) -> Ranked:
        """The ranking under each row of `weights`."""
        return self.each_under(problem, weights, self.members)[self.key]

    def each_under(
        self, problem: Problem, weights: Floats, keys: tuple[str, ...]
    ) -> dict[str, Ranked]:
        """This ranking, and those of the methods `keys` that apply. They must hold its members."""
        found, reasons = {}, {}
        for key in keys:
            try:
                found[key] = self._by(key, problem, weights)
            except NotApplicable as reason:
                reasons[key] = f"{self.methods[key].name} does not apply: {reason.text}"
        if all(key in reasons for key in self.members):
            raise NotApplicable(reasons[self.members[0]])
        if self.key == CONSENSUS:
            found[CONSENSUS] = self._consensus(found, problem, weights)
        return found

    def votes(self, problem: Problem, weights: Floats, ties_all: Booleans) -> Floats:
        """Weightings by voters."""
        weightless = problem.weightless and not self.ballot.settings.format_1_votes
        return self.ballot.votes(evenness(weights, weightless), ties_all)

    def _by(self, key: str, problem: Problem, weights: Floats) -> Ranked:
        method, ranked = self.methods[key], self.held.get(key)
        if ranked is None:
            distinct = weights if method.uses_weights else problem.weights[None]
            try:
                scores = method.score_batch(problem, distinct, self.params[key])
                ranked = Ranked(scores, *rank_scores(scores, term_size=self.term_sizes.get(key)))
            except WorkbenchError:
                raise
            except (Exception, SystemExit) as error:
                raise PluginError(
                    f"The method '{key}' failed. {type(error).__name__}: {error}"
                ) from error
        if len(ranked.scores) == len(weights):
            return ranked
        return Ranked(*(np.repeat(each, len(weights), axis=0) for each in ranked))

    def _consensus(self, found: Mapping[str, Ranked], problem: Problem, weights: Floats) -> Ranked:
        keys, n = self.ballot.keys, problem.n
        if len(keys) == 1:
            return found[keys[0]]
        # A method that does not apply is given a tie of all objects, and so no vote.
        midranks = np.full((len(weights), len(keys), n), (n + 1) / 2)
        for place, key in enumerate(keys):
            if key in found:
                midranks[:, place] = found[key].midranks
        ties_all = midranks.min(axis=-1) == midranks.max(axis=-1)
        votes = self.votes(problem, weights, ties_all)
        scores = combine(midranks, votes, self.ballot.settings.rule)
        ranks, middles = rank_scores(scores)
        for draw in np.flatnonzero(np.count_nonzero(votes, axis=1) == 1):
            scores[draw] = found[keys[votes[draw].argmax()]].scores[draw]  # the one voter's own
        return Ranked(scores, ranks, middles)


class OrderMemory:
    """Ranks tables that differ in a value, and runs ordinal-safe methods once for each order."""

    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker
        self._ordinal = [key for key in ranker.members if ranker.methods[key].ordinal_safe]
        self._known: dict[bytes, dict[str, Ranked]] = {}

    def ranks(self, problem: Problem) -> Floats:
        order = self._order_of(problem) if self._ordinal else b""
        ranker = self._ranker.holding(self._known.get(order, {}))
        found = ranker.each_under(problem, problem.weights[None], ranker.members)
        self._known[order] = {key: found[key] for key in self._ordinal if key in found}
        return np.asarray(found[ranker.key].ranks[0])

    @staticmethod
    def _order_of(problem: Problem) -> bytes:
        """A hash of all that an ordinal-safe method may go by."""
        digest = hashlib.sha1(repr(problem.criteria).encode(), usedforsecurity=False)
        gaps = np.isnan(problem.raw)
        for array in (problem.basis.ranks.T, problem.weights, problem.row_weights, gaps.T):
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()


def outside_reason(result: Comparison, key: str) -> str:
    """Empty for the consensus and the methods, which are all that can be ranked again."""
    if result.ranking(key).kind in ("method", "consensus"):
        return ""
    return f"'{key}' is an outside ranking, so it is held fixed."


def deciding_methods(result: Comparison, key: str) -> list[str]:
    """The methods that ran and can have a say in this ranking, under some weights."""
    if key != CONSENSUS:
        return [key]
    ran = [each.key for each in result.rankings.values() if each.kind == "method"]
    return list(Ballot.of(result.settled, ran).keys)


def why_weights_do_nothing(result: Comparison, key: str) -> str:
    """Empty if the criterion weights can move this ranking."""
    if reason := outside_reason(result, key):
        return reason
    if result.problem.p == 1:
        only = result.settled.label_of(result.problem.criteria[0])
        return f"'{only}' is the only criterion, so there are no weights to vary."
    members = deciding_methods(result, key)
    if any(find_method(each).uses_weights for each in members):
        return ""
    return f"The weights are ignored by {method_names(members)}, so varying them tells nothing."


def steady_voter_notes(ranker: Ranker) -> list[str]:
    """Voters that ignore the weights, and yet keep their full say as those change."""
    if ranker.key != CONSENSUS or ranker.ballot.fading.any():
        return []
    deaf = [key for key in ranker.members if not ranker.methods[key].uses_weights]
    if not deaf:
        return []
    text = (
        f"The weights are ignored by {method_names(deaf)}, whose unchanging votes make the"
        " consensus look steadier."
    )
    return [Note(text, "votes", "warning", ["consensus.voters"])]
