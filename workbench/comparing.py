"""`compare`: the pipeline, with the rankings that experts and scorecards add to it."""

from pathlib import Path
from typing import Unpack

from workbench.arrays import Integers
from workbench.core.comparison import Comparison
from workbench.core.prepared import Prepared
from workbench.core.ranking import Ranking
from workbench.pipeline import compare as pipeline
from workbench.pipeline.rank import Cache
from workbench.pipeline.sources import Data
from workbench.study.options import Options
from workbench.study.study import Study
from workbench.tables.table import Table


def compare(
    data: Data = None,
    *,
    study: Study | str | Path | None = None,
    cache: Cache = None,
    **options: Unpack[Options],
) -> Comparison:
    """Rank a table's objects by several methods, and form their consensus.

    Args:
        data: A path, an example's name, a Table, or a DataFrame whose index names the objects.
            It can be left out when `study` names the table.
        study: A Study, or the path of a study file.
        cache: Pass the same dict to several calls, and a method runs again only when its input
            changes.
        options: Settings that override the study's, such as `maximize`, `minimize`, `order`,
            `weights` and `methods`. The manual's page on Python lists them all.

    Returns:
        The scores, ranks and consensus, with notes and the study that repeats them.

    >>> result = compare("cars", weights={"mpg": 2}, methods=["drape", "sar"])
    >>> result.ranks.shape
    (32, 2)
    """
    return pipeline.compare(data, study=study, cache=cache, outside=[_fitted_rankings], **options)


def _fitted_rankings(
    table: Table, prepared: Prepared, study: Study, admitted: Integers
) -> list[tuple[Ranking, list[str]]]:
    rows, problem, found = prepared.rows, prepared.problem, []
    if study.experts:
        from workbench.analyses.experts.ranking import expert_ranking

        found.append(expert_ranking(table, rows, problem, study))
    if study.scorecard:
        from workbench.analyses.scorecard.ranking import scorecard_ranking

        found.append(scorecard_ranking(table, rows, problem, study, admitted))
    return found
