"""Ranks when method, scaling, weights, the filling of gaps and the data all vary at once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd

from workbench.analyses.robustness.acceptability import RankDistribution, summarise
from workbench.analyses.robustness.choices import Choices, Draw, open_choices
from workbench.analyses.robustness.effort import (
    announce,
    piece_size,
    ranking_seconds,
    rebuilding_seconds,
)
from workbench.analyses.robustness.reranking import Ranks, robustness_settings
from workbench.arrays import Floats
from workbench.core.comparison import Comparison, whole_numbers
from workbench.kernels.executor import run_pieces
from workbench.kernels.tally import Tally
from workbench.messages.errors import StudyError, WorkbenchError
from workbench.messages.wording import count
from workbench.study.robustness import SOURCES, Robustness, Source

LABEL = "Varying all choices"
MOST_REASONS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Uncertainty(RankDistribution):
    """`summary` also has each object's `tier`: those in one tier cannot be told apart from its
    leader.

    varied  what each source that has alternatives was drawn from
    shares  each source's share of the variation in ranks. NaN if no rank ever moved
    failed  how many draws could not run, by reason
    """

    varied: Mapping[Source, str]
    shares: pd.Series
    failed: pd.Series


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
    """Rank again under random draws of every choice in `vary`, and apportion the variation among
    them.

    For the consensus, each draw takes one of its voters. `noise` is the relative standard deviation
    of the measurements, for all criteria or by name. Weights are drawn as in `robustness`.

    A source's share is its total effect: the mean squared change of the mid-ranks when it alone is
    drawn again (Jansen 1999). The effects are rescaled to sum to 1.
    """
    given = {"weights": weights, "spread": spread, "importance": importance, "bounds": bounds}
    sources = {"vary": vary, "scalings": scalings, "noise": noise}
    settings = robustness_settings(
        result.study, ranking=ranking, draws=draws, seed=seed, top=top, **given, **sources
    )
    choices, notes = open_choices(result, settings)
    if not choices.varied:
        nothing = (
            "No source has alternatives here, so nothing varies. Add methods or sources, or give"
            " noise."
        )
        raise StudyError(" ".join([nothing, *notes]))
    seconds = _seconds(result, choices, settings.draws)
    announce(result, LABEL, seconds)
    size = piece_size(result.problem.n, seconds / settings.draws)
    tally, changes = Tally(result.problem.n, settings.top), np.zeros((2, len(SOURCES)))
    failed: Counter[str] = Counter()
    work = choices, settings.draws, size
    for ranked, changed, reasons in run_pieces(
        _draw_piece, work, range(0, settings.draws, size), LABEL
    ):
        if ranked:
            tally.add(*(np.concatenate(each) for each in zip(*ranked, strict=True)))
        changes += changed
        for reason in reasons:
            failed[
                reason if reason in failed or len(failed) < MOST_REASONS else "Other reasons"
            ] += 1
    if not tally.draws:
        raise StudyError(
            f"None of the {settings.draws:,} draws could run. {failed.most_common(1)[0][0]}"
        )
    if failed:
        notes.append(
            f"{count(failed.total(), 'draw')} of {settings.draws:,} could not run, so the figures"
            f" rest on the other {tally.draws:,}."
        )
    effects = changes[0] / np.maximum(changes[1], 1)
    shares = pd.Series(
        effects / (effects.sum() or np.nan), pd.Index(SOURCES, name="source"), name="share"
    )
    summary, acceptability = summarise(
        result, settings.ranking, tally, {"tier": whole_numbers(_tiers(tally))}
    )
    failures = pd.Series(dict(failed.most_common()), dtype=int, name="draws").rename_axis("reason")
    return Uncertainty(
        settings.ranking,
        summary,
        acceptability,
        tally.draws,
        tally.top,
        notes,
        choices.varied,
        shares,
        failures,
    )


def expected_seconds(result: Comparison, settings: Robustness) -> float:
    return _seconds(result, open_choices(result, settings)[0], settings.draws)


def _seconds(result: Comparison, choices: Choices, draws: int) -> float:
    weighing = "weights" in choices.varied
    deciding = [replace(choices.ranker, key=key).members(not weighing) for key in choices.methods]
    ranking = 1e-3 + sum(ranking_seconds(result, keys, weighing) for keys in deciding) / len(
        deciding
    )
    rebuilding = rebuilding_seconds(result) * bool({"gaps", "noise"} & choices.varied.keys())
    return draws * ((1 + len(choices.varied)) * ranking + 2 * rebuilding)


def _draw_piece(
    work: tuple[Choices, int, int], start: int
) -> tuple[list[Ranks], Floats, list[str]]:
    """Each draw's ranks; by source, the summed squared changes and their number; and why draws
    failed.
    """
    choices, draws, size = work
    numbers = range(start, min(start + size, draws))
    problem_of = cache(choices.problem)

    def attempt(draw: Draw) -> Ranks | str:
        try:
            return choices.rank(problem_of(draw.gaps, draw.noise), draw)
        except WorkbenchError as error:
            return str(error)

    ranked, changes, reasons = [], np.zeros((2, len(SOURCES))), []
    weights = [choices.sampler.take(numbers, stream) for stream in (0, 1)]
    for place, number in enumerate(numbers):
        draw, other = (choices.draw(number, stream, weights[stream][place]) for stream in (0, 1))
        if isinstance(ranks := attempt(draw), str):
            reasons.append(ranks)
            continue
        ranked.append(ranks)
        for source in choices.varied:
            varied = draw._replace(**{source: getattr(other, source)})
            if not isinstance(again := ranks if varied == draw else attempt(varied), str):
                changes[:, SOURCES.index(source)] += np.square(again[1] - ranks[1]).sum(), 1
    return ranked, changes, reasons


def _tiers(tally: Tally) -> Floats:
    """Going down by median rank, a new tier starts at an interval wholly below the last tier's
    leader's.
    """
    low, median, high = tally.quantiles()
    tiers, tier, reach = np.empty(len(low)), 0, 0.0
    for place in np.lexsort([low, high, median]):
        if low[place] > reach:
            tier, reach = tier + 1, high[place]
        tiers[place] = tier
    return tiers
