"""Ranks when the method, the weights, the treatment of the data and the data all vary at once."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.robustness.choice_draws import COLUMNS, ChoiceDraws
from workbench.analyses.robustness.rank_distribution import RankDistribution, summarise, tiers_of
from workbench.analyses.robustness.ranker import deciding_methods
from workbench.analyses.robustness.run_time import (
    announce,
    few_draws_notes,
    number_of_draws,
    piece_size,
    refitting_seconds,
    rereading_seconds,
    weighting_seconds,
)
from workbench.analyses.robustness.settings import refuse_idle_weights, robustness_settings
from workbench.analyses.robustness.source_effects import effect_moments, effects_table
from workbench.analyses.robustness.uncertain_choices import Choices
from workbench.arrays import Floats
from workbench.core.comparison import Comparison, whole_numbers
from workbench.kernels.executor import one_blas_thread, run_pieces
from workbench.kernels.tally import Tally
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import count
from workbench.study.robustness import SOURCES, Robustness, Source
from workbench.views.blocks import View

LABEL = "Varying all choices"
MOST_REASONS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Uncertainty(RankDistribution):
    """Ranks under random draws of all choices.

    `summary` also has each object's `tier`: its interval overlaps that of the tier's leader.

    varied   what each source that has alternatives was drawn from
    effects  by such source, as shares of the variance of the ranks: the `first`-order effect,
             which is its own, and the `total` one, which includes its interplay with the others.
             `first_error` and `total_error` are their 95% Monte Carlo margins
    shares   the total effects, rescaled to sum to 1. All are NaN if no rank ever moved
    failed   how many draws could not run, by reason
    """

    varied: Mapping[Source, str]
    effects: pd.DataFrame
    shares: pd.Series
    failed: pd.Series

    def views(self) -> list[View]:
        from workbench.analyses.robustness.draws_view import choices_view

        return [choices_view(self)]


def uncertainty(
    result: Comparison,
    ranking: str | None = None,
    *,
    draws: int | None = None,
    seed: int | None = None,
    top: int | None = None,
    vary: Sequence[Source] | None = None,
    scalings: Sequence[str] | None = None,
    noise: float | Mapping[str, float] | None = None,
    weights: Literal["around", "any"] | None = None,
    spread: float | None = None,
    importance: Sequence[str] | None = None,
    bounds: Mapping[str, tuple[float, float]] | None = None,
) -> Uncertainty:
    """Rank again under random draws of all choices, and say which of them move the ranks.

    vary      the sources: "method", "scaling", "weights", "gaps", "noise", "aggregation" and
              "outliers". By default, all that have alternatives in the study
    scalings  the scalings to draw from; by default all that apply
    noise     the measurements' relative standard deviation, for all criteria or by name

    The other parameters are those of `robustness`. Returns an `Uncertainty`, with a `summary` by
    object and `effects` by source.

    >>> import workbench as wb
    >>> found = wb.uncertainty(wb.compare("cars"), draws=200)
    >>> list(found.effects.index)
    ['method', 'scaling', 'weights']

    Saisana, Saltelli and Tarantola (2005), Uncertainty and sensitivity analysis techniques as tools
    for the quality assessment of composite indicators, Journal of the Royal Statistical Society A.
    """
    given = {"weights": weights, "spread": spread, "importance": importance, "bounds": bounds}
    sources = {"vary": vary, "scalings": scalings, "noise": noise}
    settings = robustness_settings(
        result.settled, ranking=ranking, draws=draws, seed=seed, top=top, **given, **sources
    )
    refuse_idle_weights(settings, given)
    announce(result, LABEL, lambda group: uncertainty_seconds(group, settings))
    return under_drawn_choices(result, settings)


def uncertainty_seconds(result: Comparison, settings: Robustness) -> float:
    choices = Choices.of(result, settings)
    each = _seconds_a_draw(result, choices)
    tables = np.prod([len(names) for names in choices.rules.values()])
    batches = tables * (len(choices.methods) + 4 * len(choices.scalings))
    starting = batches * _mean_seconds(refitting_seconds, result, choices)
    return float(starting + number_of_draws(settings, each) * each)


@for_each_group
def under_drawn_choices(result: Comparison, settings: Robustness) -> Uncertainty:
    choices, n = Choices.of(result, settings), result.problem.n
    each = _seconds_a_draw(result, choices)
    draws, size = number_of_draws(settings, each), piece_size(n * len(choices.varied), each)
    tally, moments = Tally(n, settings.top), np.zeros((2 + 2 * len(choices.varied),) * 2)
    failed: Counter[str] = Counter()
    work = ChoiceDraws(choices, result.rows), draws, size
    with one_blas_thread():
        for piece in run_pieces(_draw_piece, work, range(0, draws, size), LABEL):
            tally.add(piece.ranks, piece.midranks)
            moments += piece.moments
            for reason in piece.reasons:
                has_room = reason in failed or len(failed) < MOST_REASONS
                failed[reason if has_room else "Other reasons"] += 1
    if not tally.draws:
        raise StudyError(f"None of the {draws:,} draws could run. {failed.most_common(1)[0][0]}")
    notes = choices.notes + few_draws_notes(settings, draws)
    if failed:
        text = (
            f"{count(failed.total(), 'draw')} of {draws:,} could not run, so the figures rest on"
            f" the other {tally.draws:,}."
        )
        notes.append(Note(text, "draws", "warning"))
    effects = effects_table(moments, list(choices.varied))
    totals = effects["total"].reindex(pd.Index(SOURCES, name="source"), fill_value=0.0)
    tiers = whole_numbers(tiers_of(tally, result.ranking(settings.ranking).ranks))
    summary, acceptability = summarise(result, settings.ranking, tally, {"tier": tiers})
    return Uncertainty(
        comparison=result,
        ranking=settings.ranking,
        summary=summary,
        acceptability=acceptability,
        draws=tally.draws,
        top=tally.top,
        notes=notes,
        varied=choices.varied,
        effects=effects,
        shares=(totals / (totals.sum() or np.nan)).rename("share"),
        failed=pd.Series(dict(failed.most_common()), dtype=int, name="draws").rename_axis("reason"),
    )


def _seconds_a_draw(result: Comparison, choices: Choices) -> float:
    """A draw takes a ranking of its own, one of its partner, and up to one for each source."""
    rankings = 1 + len(choices.varied)
    if choices.noise:
        tables = 2 + len(choices.rules)
        refitting = _mean_seconds(refitting_seconds, result, choices)
        return rankings * refitting + tables * rereading_seconds(result)
    if "weights" in choices.varied:
        return rankings * _mean_seconds(weighting_seconds, result, choices)
    # The few distinct draws are ranked once for each piece.
    return 1e-7 * result.problem.n + 0.01 * _mean_seconds(refitting_seconds, result, choices)


def _mean_seconds(
    seconds_of: Callable[[Comparison, list[str]], float], result: Comparison, choices: Choices
) -> float:
    """Over the methods that are drawn."""
    shares = choices.methods.items()
    return sum(share * seconds_of(result, deciding_methods(result, key)) for key, share in shares)


class _Piece(NamedTuple):
    """The ranks of the draws that ran, the sums for the effects, and why the others failed."""

    ranks: Floats
    midranks: Floats
    moments: Floats
    reasons: list[str]


def _draw_piece(work: tuple[ChoiceDraws, int, int], start: int) -> _Piece:
    drawer, draws, size = work
    first, partner, weights = drawer.pairs(range(start, min(start + size, draws)))
    sets = [first, partner]
    for source in drawer.choices.varied:
        sets.append(np.where(np.array(COLUMNS) == source, partner, first))
    ranked = drawer.rank(np.concatenate(sets), weights)
    midranks = ranked.midranks.reshape(len(sets), len(first), -1)
    reasons = ranked.reasons[: len(first)]
    ran = reasons == ""
    moments = effect_moments(midranks[0], midranks[1], midranks[2:])
    return _Piece(ranked.ranks[: len(first)][ran], midranks[0][ran], moments, list(reasons[~ran]))
