"""The ranking stage: running the methods, so that one's failure does not stop the others."""

from collections.abc import Collection, Hashable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.arrays import Floats
from workbench.core.details import Scored
from workbench.core.method import Method
from workbench.core.problem import Problem
from workbench.core.ranking import Ranking
from workbench.core.registry import FORMULA_METHOD, find_method, method_names
from workbench.messages.errors import NotApplicable, PluginError, WorkbenchError
from workbench.messages.notes import Note
from workbench.pipeline.ballot import formula_decides
from workbench.study.study import Study

Ranked = tuple[Ranking, Scored]
Cache = MutableMapping[Hashable, Ranked] | None


@dataclass
class MethodsRun:
    rankings: dict[str, Ranking] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)


def run_methods(
    problem: Problem, study: Study, keys: Sequence[str], cache: Cache = None
) -> MethodsRun:
    done = MethodsRun()
    for key in keys:
        _run_method(find_method(key), problem, study.methods.params.get(key, {}), cache, done)
    _refuse_without_a_voter(done, study)
    done.notes += _row_weight_notes(problem, done.rankings)
    return done


def _refuse_without_a_voter(done: MethodsRun, study: Study) -> None:
    """No other method may stand in for the formula or the voters that the user stated."""
    voters = study.consensus.voters
    if not done.rankings:
        what, setting = "No method could rank the table.", "methods.run"
    elif FORMULA_METHOD in done.skipped and formula_decides(study):
        what, setting = "The formula cannot be applied.", "methods.run"
    elif voters and all(key in done.skipped for key in voters):
        what, setting = "No voter could rank the table.", "consensus.voters"
    else:
        return
    reasons = " ".join(f"{key}: {reason}" for key, reason in done.skipped.items())
    kind = PluginError if done.failed else NotApplicable
    raise kind(f"{what} {reasons}", settings=[setting])


def _run_method(
    method: Method, problem: Problem, params: Mapping[str, Any], cache: Cache, done: MethodsRun
) -> None:
    key = method.key
    try:
        ranking, scored = _rank_by(method, problem, params, cache)
    except NotApplicable as reason:
        done.skipped[key] = reason.text
        done.notes.append(Note(f"{method.name} does not apply: {reason.text}", "methods"))
    except (Exception, SystemExit) as error:
        if isinstance(error, WorkbenchError) and not isinstance(error, PluginError):
            raise
        done.skipped[key] = done.failed[key] = f"{type(error).__name__}: {error}"
        text = f"The method '{key}' failed and is left out. {done.failed[key]}"
        done.notes.append(Note(text, "plugins", "warning"))
    else:
        done.rankings[key] = ranking
        done.notes += scored.notes
        if ranking.ties_all and not scored.notes:
            text = (
                f"{method.name} cannot separate the objects: all {problem.n:,} tie. It has no "
                "vote, and its correlations and coefficients are undefined."
            )
            done.notes.append(Note(text, "methods"))


def _rank_by(method: Method, problem: Problem, params: Mapping[str, Any], cache: Cache) -> Ranked:
    if whole := method.scored_within(problem):
        pooled, scored = _cached(method, whole, params, cache)
        scores, scored = pooled.scores[problem.places], scored.of_part(problem)
        return _ranking(method, scores, scored), scored
    return _cached(method, problem, params, cache)


def _cached(method: Method, problem: Problem, params: Mapping[str, Any], cache: Cache) -> Ranked:
    if cache is None:
        scores, scored = method.score(problem, params)
        return _ranking(method, scores, scored), scored
    # A plugin may use the weights without declaring it, and must not get a stale ranking for that.
    weights = None if method.built_in and not method.uses_weights else problem.weights.tobytes()
    key = (method, repr(params), problem.digest, weights)
    if key not in cache:
        cache[key] = _cached(method, problem, params, None)
    return cache[key]


def _ranking(method: Method, scores: Floats, scored: Scored) -> Ranking:
    return Ranking.of(method.key, "method", method.title, scores, scored.details, scored.term_size)


def _row_weight_notes(problem: Problem, ran: Collection[str]) -> list[str]:
    deaf = [key for key in ran if not find_method(key).uses_row_weights]
    if not deaf or not problem.has_row_weights:
        return []
    text = (
        "Row weights enter only what is fitted to the rows, such as the PCA index, the "
        f"correlations and the retro-regression. They are ignored by {method_names(deaf)}."
    )
    return [Note(text, "row weights")]
