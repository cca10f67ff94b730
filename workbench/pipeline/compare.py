"""`compare`: the one way from a table and its settings to a Comparison."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from workbench.arrays import Integers
from workbench.core.comparison import Comparison, Part
from workbench.core.prepared import Prepared
from workbench.core.problem import Problem
from workbench.core.registry import plugin_failures
from workbench.expressions import doubts
from workbench.kernels.executor import report, running
from workbench.messages.errors import NotApplicable, NothingToRank
from workbench.messages.wording import count, listing
from workbench.pipeline.consensus import check_voters, form_consensus, refuse_rule_early
from workbench.pipeline.corrections import with_corrected_cells
from workbench.pipeline.fit.criteria import settle_criteria
from workbench.pipeline.fit.prepare import prepare
from workbench.pipeline.long_work import FEW_OBJECTS, refuse_long_ranking, say_if_long
from workbench.pipeline.outside import outside_rankings
from workbench.pipeline.rank import Cache, run_methods, settle_methods, with_passed_over
from workbench.pipeline.select import failed_requirements, kept_rows
from workbench.pipeline.sources import Data, load_table, name_source, working_table
from workbench.study.file import load_study
from workbench.study.options import Options, given_options, with_options
from workbench.study.study import Study
from workbench.tables.table import Table

GROUPS = "Ranking the groups"


def compare(
    data: Data = None,
    *,
    study: Study | str | Path | None = None,
    cache: Cache = None,
    **options: Unpack[Options],
) -> Comparison:
    """Rank a table's objects by several methods, and form their consensus.

    `data` is a path, an example's name, a Table, or a DataFrame whose index names the objects. It
    can be left out when `study` (a Study or a study file) names the table. Options override the
    study. Pass the same dict as `cache` to several calls, and a method runs again only when its
    input changes.

    >>> result = compare("cars", weights={"mpg": 2}, methods=["drape", "sar"])
    >>> result.ranks.shape
    (32, 2)
    """
    given = given_options(options)
    study = load_study(study) if isinstance(study, str | Path) else study
    study = with_options(name_source(data, study), given)
    source = load_table(data, study.input)
    table = working_table(source, study)
    study, criteria_notes = settle_criteria(table, with_corrected_cells(study, source), given)
    study, passed_over, method_notes = settle_methods(study)
    check_voters(study.consensus, study.methods.run)

    kept, filter_notes = kept_rows(table, study.objects)
    refused, requirement_notes = failed_requirements(table, kept, study.objects)
    rows = np.setdiff1d(kept, refused.index, assume_unique=True) if len(refused) else kept
    if study.objects.by:
        result = _rank_within_groups(source, table, study, rows, cache)
    else:
        prepared = prepare(table, study, rows)
        _announce(prepared.problem, study, [prepared.problem.n], cache)
        result = _rank(source, table, study, rows, prepared, cache)
    if len(refused):
        reasons = pd.concat([result.unranked, refused.set_axis(table.frame.index[refused.index])])
        result = replace(result, unranked=_in_table_order(reasons, table))
    broken = plugin_failures()
    notes = [
        *table.notes,
        *(note for text in study.expressions for note in doubts(text, table)),
        *criteria_notes,
        *filter_notes,
        *requirement_notes,
        *method_notes,
        *broken.values(),
    ]
    return replace(
        result,
        study=with_passed_over(study, passed_over),
        kept=kept,
        notes=notes + result.notes,
        skipped=passed_over | broken | result.skipped,
        failed=broken | result.failed,
    )


def _announce(problem: Problem, study: Study, sizes: Sequence[int], cache: Cache) -> None:
    seconds = refuse_long_ranking(problem, study, sizes)
    if seconds > 1:
        refuse_rule_early(problem, study, cache)
    say_if_long("Ranking", seconds)


def _rank(
    source: Table, table: Table, study: Study, rows: Integers, prepared: Prepared, cache: Cache
) -> Comparison:
    problem = prepared.problem
    outside, outside_notes = outside_rankings(table, prepared.rows, problem, study)
    done = run_methods(problem, study, cache)
    methods, consensus, consensus_notes = form_consensus(done.rankings, problem, study)
    return Comparison(
        source=source,
        table=table,
        study=study,
        kept=rows,
        parts=(
            Part(problem, prepared.rows, methods | {each.key: each for each in outside}, consensus),
        ),
        unranked=prepared.unranked.set_axis(table.frame.index[prepared.unranked.index.astype(int)]),
        filled=prepared.filled,
        notes=[*prepared.notes, *done.notes, *consensus_notes, *outside_notes],
        skipped=done.skipped,
        failed=done.failed,
    )


def _rank_within_groups(
    source: Table, table: Table, study: Study, rows: Integers, cache: Cache
) -> Comparison:
    by = str(study.objects.by)
    groups: dict[str, Comparison] = {}
    reasons, gap_notes, groups_by_note = [], [], defaultdict(list)
    members_of = _members(table, by, rows)
    if sizes := [len(members) for name, members in members_of if not pd.isna(name)]:
        largest = next(
            members
            for name, members in members_of
            if len(members) == max(sizes) and not pd.isna(name)
        )
        with suppress(NothingToRank, NotApplicable):  # said below, with the group's name
            _announce(prepare(table, study, largest).problem, study, sizes, cache)
    for done, (name, members) in enumerate(members_of):
        report(GROUPS, done, len(members_of))
        labels = table.frame.index[members]
        if pd.isna(name):
            reasons.append(pd.Series(f"no value for '{by}'", index=labels))
            gap_notes.append(
                f"Gaps in '{by}' leave {count(len(labels), 'object')} unranked: {listing(labels)}."
            )
            continue
        alone = study.changed(objects={"by": None, "keep": {**study.objects.keep, by: [name]}})
        try:
            with (
                running(progress=lambda *_: None) if len(members) <= FEW_OBJECTS else nullcontext()
            ):
                groups[name] = _rank(
                    source, table, alone, members, prepare(table, alone, members), cache
                )
        except (NothingToRank, NotApplicable) as error:
            reasons.append(pd.Series(f"its group '{name}' cannot be ranked", index=labels))
            groups_by_note[f"Nothing is ranked. {error}"].append(name)
        else:
            reasons.append(groups[name].unranked)
            for note in groups[name].notes:
                groups_by_note[note].append(name)
    report(GROUPS, len(members_of), len(members_of))
    notes = [f"In {listing(names)}: {note}" for note, names in groups_by_note.items()]
    if not groups:
        raise NothingToRank(" ".join([f"No group of '{by}' can be ranked.", *notes[:1]]))
    return Comparison(
        source=source,
        table=table,
        study=study,
        kept=rows,
        parts=tuple(each.parts[0] for each in groups.values()),
        unranked=_in_table_order(pd.concat(reasons), table),
        filled=pd.concat([each.filled for each in groups.values()], ignore_index=True),
        notes=[
            f"Ranks and scales hold within each '{by}': {count(len(groups), 'group')}.",
            *gap_notes,
            *notes,
        ],
        skipped={key: why for each in groups.values() for key, why in each.skipped.items()},
        failed={key: why for each in groups.values() for key, why in each.failed.items()},
        groups=groups,
    )


def _members(table: Table, by: str, rows: Integers) -> list[tuple[str, Integers]]:
    grouped = pd.Series(rows).groupby(table.categories(by)[rows], observed=True, dropna=False)
    return [(name, members.to_numpy()) for name, members in grouped]


def _in_table_order(reasons: pd.Series, table: Table) -> pd.Series:
    return reasons.iloc[np.argsort(table.frame.index.get_indexer(reasons.index))].astype("str")
