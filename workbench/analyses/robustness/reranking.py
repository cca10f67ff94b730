"""Ranking again under other weights, values or parameters, exactly as `compare` would."""

import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from workbench.arrays import Floats
from workbench.core.comparison import CONSENSUS, Comparison
from workbench.core.method import Method
from workbench.core.problem import Problem
from workbench.core.registry import find_method
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import NotApplicable, PluginError, StudyError, WorkbenchError
from workbench.messages.wording import listing
from workbench.pipeline.consensus import choose_voters, combine, voter_weights
from workbench.study.consensus import Consensus
from workbench.study.robustness import Robustness
from workbench.study.study import Study

Ranks = tuple[Floats, Floats]  # ranks and mid-ranks, weightings by objects


def robustness_settings(study: Study, **given: Any) -> Robustness:
    """The study's section, or the defaults, under the arguments that are not None."""
    given = {name: value for name, value in given.items() if value is not None}
    if given.get("weights") == "around" and (given.get("importance") or given.get("bounds")):
        raise StudyError(
            "Weights are drawn around yours, or within an order or bounds, but not both."
        )
    if "weights" in given:
        given = {"importance": (), "bounds": {}} | given
    return (study.robustness or Robustness()).changed(**given)


class _Methods(dict[str, Method]):
    """Built-in methods travel to a cluster by key.

    Plugins go by value: workers may lack their files.
    """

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
    """One method, or the consensus, of a comparison. It can be sent to a cluster."""

    key: str
    methods: Mapping[str, Method]
    params: Mapping[str, Mapping[str, Any]]
    voters: Mapping[bool, list[str]]  # by whether the weights are equal
    consensus: Consensus
    held: Mapping[str, Ranks]

    @classmethod
    def of(cls, result: Comparison, key: str) -> Self:
        if reason := outside_reason(result, key):
            raise StudyError(f"{reason} Choose the consensus or a method.")
        ran = [name for name, each in result.rankings.items() if each.kind == "method"]
        settings = result.study.consensus
        return cls(
            key,
            _Methods({name: find_method(name) for name in ran if key in (name, CONSENSUS)}),
            {name: dict(result.study.methods.params.get(name, {})) for name in ran},
            {equal: choose_voters(ran, equal, settings)[0] for equal in (False, True)},
            settings,
            {},
        )

    def for_weights_only(self, result: Comparison) -> Self:
        """For the same data: methods that ignore weights keep the ranks that they gave."""
        deaf = [
            result.rankings[key] for key, method in self.methods.items() if not method.uses_weights
        ]
        return replace(
            self, held={each.key: (each.ranks[None], each.midranks[None]) for each in deaf}
        )

    def members(self, equal_weights: bool = False) -> list[str]:
        """The methods that decide this ranking."""
        return self.voters[equal_weights] if self.key == CONSENSUS else [self.key]

    def under(self, problem: Problem, weights: Floats) -> Ranks:
        """The ranking under each row of `weights`."""
        equal = all(problem.with_weights(row).has_equal_weights for row in weights)
        return self._combined({key: self._by(key, problem, weights) for key in self.members(equal)})

    def every_ranking(self, problem: Problem) -> dict[str, Floats]:
        """The ranks by this ranking and, for the consensus, by every method."""
        found = {key: self._by(key, problem, problem.weights[None]) for key in self.methods}
        found[self.key] = self._combined(
            {key: found[key] for key in self.members(problem.has_equal_weights)}
        )
        return {key: ranks[0] for key, (ranks, _) in found.items()}

    def _by(self, key: str, problem: Problem, weights: Floats) -> Ranks:
        if key in self.held:
            ranks, midranks = (np.repeat(each, len(weights), axis=0) for each in self.held[key])
            return ranks, midranks
        try:
            return rank_scores(self.methods[key].score_batch(problem, weights, self.params[key]))
        except NotApplicable as reason:
            raise NotApplicable(f"{key} does not apply: {reason}") from reason
        except WorkbenchError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"The method '{key}' failed. {type(error).__name__}: {error}"
            ) from error

    def _combined(self, votes: Mapping[str, Ranks]) -> Ranks:
        if len(votes) == 1:
            return next(iter(votes.values()))
        midranks = np.stack([each[1] for each in votes.values()], axis=1)
        return rank_scores(
            combine(midranks, voter_weights(votes, self.consensus), self.consensus.rule)
        )


def outside_reason(result: Comparison, key: str) -> str:
    outside = result.ranking(key).kind not in ("method", "consensus")
    return f"'{key}' is an outside ranking, so it is held fixed." if outside else ""


def why_weights_do_nothing(result: Comparison, key: str) -> str:
    """Empty if the criterion weights can move this ranking."""
    if reason := outside_reason(result, key):
        return reason
    if result.problem.p == 1:
        return (
            f"'{result.problem.criteria[0]}' is the only criterion, so there are no weights to"
            " vary."
        )
    ranker = Ranker.of(result, key)
    members = ranker.members()
    if any(ranker.methods[member].uses_weights for member in members):
        return ""
    return (
        f"The weights are ignored by {listing(members, 20, quote=False)}, so varying them tells"
        " nothing."
    )


def voting_notes(result: Comparison, ranker: Ranker) -> list[str]:
    """Who stops voting, and who cannot move, once the weights vary."""
    voters, notes = ranker.members(), []
    if dropped := [key for key in ranker.members(True) if key not in voters]:
        note = (
            f"Under unequal weights there is no vote for {listing(dropped, 20, quote=False)}, so"
            f" these figures rest on {listing(voters, 20, quote=False)}, as they would if you set"
            " those weights."
        )
        jump = " Your weights are equal, so the present ranks can shift at the smallest change."
        notes.append(note + jump * result.problem.has_equal_weights)
    if deaf := [key for key in voters if not ranker.methods[key].uses_weights]:
        notes.append(
            f"The weights are ignored by {listing(deaf, 20, quote=False)}, whose unchanging votes"
            " make the consensus look steadier."
        )
    return notes
